"""Three ways to cut a tree back: by estimated error (C4.5), on held-out rows, and by cost and complexity (CART)."""

from dataclasses import field, replace
from math import sqrt
from statistics import NormalDist
from typing import Literal

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.numeric import TOLERANCE, first_least
from dm_core.steps import Facts, Floats, Grain, Ints, Step, Steps
from dm_core.trees.grow import TreePosition, Validated
from dm_core.trees.splits import Impurity, error
from dm_core.trees.tree import Node, Path, Problem, RowSample, divide, refitted, whole


class Estimate(Facts):
    """A leaf gets `errors` of its `weight` wrong; its true error rate may be as high as `rate`."""

    weight: float
    errors: float
    rate: float

    @property
    def expected(self) -> float:
        return self.weight * self.rate


class Estimated(Step):
    """The subtree `split` against a leaf, and against its largest branch if raising is on. `at` is the outcome."""

    at: TreePosition
    split: Node = field(repr=False)
    z: float
    leaf: Estimate
    leaves: tuple[Estimate, ...]
    as_split: float
    largest: int
    as_branch: float | None
    slack: float
    action: Literal["keep", "leaf", "raise"]


def upper_rate(n: float, e: float, confidence: float) -> float:
    """C4.5's upper confidence limit for e errors in n: exact for none, otherwise the corrected normal approximation."""
    if not n:
        return 0.0
    if e < 1:
        flawless = float(1 - confidence ** (1 / n))
        return flawless + e * (upper_rate(n, 1, confidence) - flawless) if e else flawless
    if e + 0.5 >= n:
        return max(n, e) / n
    z, f = NormalDist().inv_cdf(1 - confidence), (e + 0.5) / n
    return (f + z * z / (2 * n) + z * sqrt(f / n - f * f / n + z * z / (4 * n * n))) / (1 + z * z / n)


def prune_by_error(
    tree: Node, problem: Problem, confidence: float, raising: bool = False, slack: float = 0.0
) -> Steps[Node]:
    """Children first. The simpler tree wins if its estimate is at most `slack` higher."""
    z = NormalDist().inv_cdf(1 - confidence)

    def estimate(node: Node) -> Estimate:
        return Estimate(node.weight, node.errors, upper_rate(node.weight, node.errors, confidence))

    def visit(path: Path, sample: RowSample) -> Steps[tuple[Estimate, ...]]:
        nonlocal tree
        leaf, test = estimate(tree.at(path)), tree.at(path).test
        if not test:
            return (leaf,)
        leaves: tuple[Estimate, ...] = ()
        for branch, part in enumerate(divide(problem.x, sample, test)):
            leaves += yield from visit((*path, branch), part)
        split, as_split = tree.at(path), sum(each.expected for each in leaves)
        largest = max(reversed(range(test.ways)), key=lambda branch: round(split.children[branch].weight, 6))
        raised = refitted(split.children[largest], problem, sample) if raising else split
        as_branch = sum(estimate(node).expected for node in raised.leaves()) if raising else None
        rival = as_split if as_branch is None else as_branch
        action: Literal["keep", "leaf", "raise"] = "keep"
        if leaf.expected <= min(as_split, rival) + slack + TOLERANCE:
            tree, action = tree.grafted(path, split.leaf("pruned")), "leaf"
        elif raising and rival <= as_split + slack + TOLERANCE:
            tree, action = tree.grafted(path, raised), "raise"
        at = TreePosition(tree, path, sample)
        yield Estimated(at, split, z, leaf, leaves, as_split, largest, as_branch, slack, action)
        # A raised branch holds more rows than before, so it is pruned again.
        return leaves if action == "keep" else (yield from visit(path, sample))

    yield from visit((), whole(len(problem.y)))
    return tree


def validate_split(held_out: Labelled, at: TreePosition, split: Node) -> Validated:
    """Pre-pruning: split only if more held-out rows come out right."""
    grown = at.tree.grafted(at.path, split)
    as_leaf, as_split = (tree.predict(held_out.x) == held_out.y for tree in (at.tree, grown))
    pruned = bool(as_split.sum() <= as_leaf.sum())
    tree = at.tree.grafted(at.path, split.leaf("pruned")) if pruned else grown
    return Validated(replace(at, tree=tree), split, as_leaf, as_split, pruned)


class Revisited(Validated):
    """The same comparison, for a subtree of the grown tree."""


def prune_by_validation(
    tree: Node, problem: Problem, held_out: Labelled, grown_on: RowSample | None = None
) -> Steps[Node]:
    """Deepest node first; it becomes a leaf only if more held-out rows then come out right."""
    trained, reaching = (
        {path: rows for path, _, rows in each} for each in (tree.route(problem.x, grown_on), tree.route(held_out.x))
    )
    votes = tree.probabilities(held_out.x)
    right = first_least(-votes) == held_out.y
    for path in sorted((path for path, node in tree.walk() if node.test), key=len, reverse=True):
        split, here = tree.at(path), reaching.get(path, whole(0))
        new = votes[here.rows] + here.weights[:, None] * (split.shares - split.probabilities(held_out.x[here.rows]))
        as_split, as_leaf = right, right.copy()
        as_leaf[here.rows] = first_least(-new) == held_out.y[here.rows]
        if pruned := bool(as_leaf.sum() > as_split.sum()):
            tree, votes[here.rows], right = tree.grafted(path, split.leaf("pruned")), new, as_leaf
        yield Revisited(TreePosition(tree, path, trained[path]), split, as_leaf, as_split, pruned)
    return tree


class Weighed(Step):
    """Each inner node of `before`: its cost as a leaf and as a subtree (in rows), its leaves, and g, the price of one.

    `weakest` are the positions of the least g. In `tree` they are leaves.
    """

    tree: Node = field(repr=False)
    before: Node = field(repr=False)
    paths: tuple[Path, ...] = field(repr=False)
    as_leaf: Floats
    as_split: Floats
    leaves: Ints
    g: Floats
    weakest: Ints
    alpha: float


class Spared(Weighed):
    """Even the weakest link is worth more than alpha a leaf, so `tree` is `before`."""

    grain = Grain.KEY


def prune_by_cost(tree: Node, alpha: float, cost: Impurity = error) -> Steps[Node]:
    """Cut the weakest links, all that tie at once, while they save no more than alpha for each leaf."""
    paths, nodes = zip(*tree.walk(), strict=True)
    own = np.array([node.weight * cost(node.shares) for node in nodes])
    is_leaf, alive = np.array([not node.test for node in nodes]), np.ones(len(nodes), dtype=bool)
    # In pre-order a subtree is a run of nodes, so one running total gives the sums of all the subtrees.
    ends = np.arange(1, len(nodes) + 1)
    position = {path: i for i, path in enumerate(paths)}
    for i in np.flatnonzero(~is_leaf)[::-1]:
        ends[i] = ends[position[(*paths[i], len(nodes[i].children) - 1)]]
    while len(inner := np.flatnonzero(alive & ~is_leaf)):
        costs, leaves = (np.append(0, each.cumsum()) for each in (own * is_leaf * alive, is_leaf & alive))
        as_split, size = costs[ends[inner]] - costs[inner], leaves[ends[inner]] - leaves[inner]
        g = np.maximum(own[inner] - as_split, 0) / tree.weight / (size - 1)
        weakest, before = np.flatnonzero(g <= g.min() + 1e-12), tree
        evidence = (tuple(paths[i] for i in inner), own[inner], as_split, size, g, weakest, alpha)
        if g.min() > alpha + 1e-12:
            yield Spared(tree, before, *evidence)
            break
        for i in inner[weakest]:
            if alive[i]:
                tree = tree.grafted(paths[i], nodes[i].leaf("pruned"))
                is_leaf[i], alive[i + 1 : ends[i]] = True, False
        yield Weighed(tree, before, *evidence)
    return tree
