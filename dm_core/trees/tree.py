"""A decision tree, and how rows travel down it.

x (n, d) holds numbers, or level numbers in a nominal column; NaN is missing. A path is the branch taken at each depth.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from dm_core.numeric import TOLERANCE, first_least
from dm_core.steps import Facts, Floats, Ints

Path: TypeAlias = tuple[int, ...]
Stop: TypeAlias = Literal["empty", "pure", "used_up", "depth", "few", "alike", "no_gain", "budget", "pruned"]


class Problem(Facts):
    """Training rows x (n, d), their classes y (n,), and each column's number of levels: 0 for a numeric one."""

    x: Floats
    y: Ints
    levels: tuple[int, ...]
    classes: int

    def counts(self, sample: "RowSample") -> Floats:
        return np.bincount(self.y[sample.rows], sample.weights, self.classes).astype(float)


class RowSample(Facts):
    """The rows at a node, and how much of each is there."""

    rows: Ints
    weights: Floats


def whole(n: int) -> RowSample:
    return RowSample(np.arange(n), np.ones(n))


def weighted(weights: Floats) -> RowSample:
    """The rows that have any weight."""
    return RowSample(np.flatnonzero(weights), weights[weights != 0].astype(float))


class Test(Facts):
    """Branch 0 takes values <= `cut`, or the levels in `subset`. With neither, each level has its own branch."""

    feature: int
    cut: float | None = None
    subset: tuple[int, ...] | None = None
    ways: int = 2

    @property
    def multiway(self) -> bool:
        return self.cut is None and self.subset is None

    def branches(self, values: Floats) -> Ints:
        """The branch of each value; -1 for a missing one."""
        if self.cut is not None:
            taken = values > self.cut
        elif self.subset is not None:
            taken = ~np.isin(values, self.subset)
        else:
            return np.nan_to_num(values, nan=-1).astype(np.intp)
        return np.where(np.isnan(values), -1, taken)


class Node(Facts):
    """A leaf has a reason to `stop`; an inner node has a `test`; a node with neither is waiting to be grown."""

    counts: Floats
    """The weight of each class among the training rows here."""
    shares: Floats
    """The same as fractions. An empty node has its parent's."""
    test: Test | None = None
    children: tuple["Node", ...] = ()
    stop: Stop | None = None

    @cached_property
    def label(self) -> int:
        """The majority class. A tie goes to the earlier class."""
        return int(self.majority[0])

    @property
    def majority(self) -> Ints:
        return np.flatnonzero(self.shares >= max(self.shares.tolist()) - TOLERANCE)

    @property
    def weight(self) -> float:
        return float(self.counts.sum())

    @property
    def errors(self) -> float:
        """The weight that this node gets wrong as a leaf."""
        return self.weight - float(self.counts.max())

    @property
    def branch_shares(self) -> Floats:
        """How a row with a missing value is divided among the branches."""
        sizes: Floats = np.array([child.weight for child in self.children])
        return sizes / float(sizes.sum() or 1)

    @cached_property
    def leaf_count(self) -> int:
        return sum(child.leaf_count for child in self.children) or 1

    @cached_property
    def leaf_errors(self) -> float:
        """The weight that this subtree's leaves get wrong."""
        return sum(child.leaf_errors for child in self.children) if self.children else self.errors

    def leaf(self, stop: Stop) -> "Node":
        return Node(self.counts, self.shares, stop=stop)

    def at(self, path: Path) -> "Node":
        for branch in path:
            self = self.children[branch]
        return self

    def grafted(self, path: Path, new: "Node") -> "Node":
        """This tree with `new` at `path`. All the other subtrees are shared."""
        if not path:
            return new
        children = list(self.children)
        children[path[0]] = children[path[0]].grafted(path[1:], new)
        return Node(self.counts, self.shares, self.test, tuple(children))

    def walk(self) -> Iterator[tuple[Path, "Node"]]:
        """Every node, parents first."""
        waiting: list[tuple[Path, Node]] = [((), self)]
        while waiting:
            path, node = waiting.pop()
            yield path, node
            waiting += reversed([((*path, branch), child) for branch, child in enumerate(node.children)])

    def leaves(self) -> list["Node"]:
        return [node for _, node in self.walk() if not node.children]

    def probabilities(self, x: Floats) -> Floats:
        """Class shares (n, classes) at each row's leaf; a weighted mean where a missing value leads to several."""
        total = np.zeros((len(x), len(self.counts)))
        for _, node, sample in self.route(x):
            if not node.children:
                total[sample.rows] += sample.weights[:, None] * node.shares
        return total

    def predict(self, x: Floats) -> Ints:
        if np.isnan(x).any():
            return first_least(-self.probabilities(x))
        # Complete rows reach one leaf each, so they need no weights.
        labels, waiting = np.empty(len(x), dtype=np.intp), [(self, np.arange(len(x)))]
        for node, rows in waiting:
            if not node.test:
                labels[rows] = node.label
            elif len(rows):
                taken = node.test.branches(x[rows, node.test.feature])
                waiting += [(child, rows[taken == b]) for b, child in enumerate(node.children)]
        return labels

    def route(self, x: Floats, sample: RowSample | None = None) -> Iterator[tuple[Path, "Node", RowSample]]:
        """Each node that some row of x reaches, parents first, with those rows."""
        waiting: list[tuple[Path, Node, RowSample]] = [((), self, sample or whole(len(x)))]
        while waiting:
            path, node, here = waiting.pop()
            yield path, node, here
            if node.test:
                parts = enumerate(zip(node.children, divide(x, here, node.test, node), strict=True))
                waiting += reversed([((*path, b), child, part) for b, (child, part) in parts if len(part.rows)])


def node_of(counts: Floats, parent: Node | None = None) -> Node:
    total = counts.sum()
    return Node(counts, parent.shares if parent and not total else counts / total)


def divide(x: Floats, sample: RowSample, test: Test, trained: Node | None = None) -> list[RowSample]:
    """Each branch's rows. A missing value goes down all of them, shared as the known or the `trained` rows are."""
    rows, weights = sample.rows, sample.weights
    taken = test.branches(x[rows, test.feature])
    missing = taken < 0
    if not missing.any():
        return [RowSample(rows[here], weights[here]) for here in (taken == b for b in range(test.ways))]
    sizes = np.bincount(taken[~missing], weights[~missing], test.ways)
    if trained:
        shares = trained.branch_shares
    elif sizes.any():
        shares = sizes / sizes.sum()
    else:
        shares = np.full(test.ways, 1 / test.ways)
    parts = (weights * np.where(missing, share, taken == b) for b, share in enumerate(shares))
    return [RowSample(rows[part > 0], part[part > 0]) for part in parts]


def refitted(node: Node, problem: Problem, sample: RowSample, parent: Node | None = None) -> Node:
    """The same tests, with the counts of other rows."""
    fresh = node_of(problem.counts(sample), parent)
    if not node.test:
        return replace(fresh, stop=node.stop)
    parts = zip(node.children, divide(problem.x, sample, node.test), strict=True)
    return replace(fresh, test=node.test, children=tuple(refitted(c, problem, part, fresh) for c, part in parts))
