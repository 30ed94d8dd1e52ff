"""Grow a decision tree from the top: at each node stop, or take the best split and do the same in every branch.

ID3, C4.5, CART and the ensembles' trees differ only in their `Policy`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from dm_core.numeric import tied_greatest
from dm_core.steps import Bools, Facts, Floats, Grain, Step, Steps
from dm_core.trees.splits import Impurity, SplitCandidate, Splitter, entropy, multiway, scored, splits_of
from dm_core.trees.tree import Node, Path, Problem, RowSample, Stop, Test, divide, node_of, weighted

DEEPEST = 100
"""Growing, grafting and pruning all recurse, so this keeps them well within Python's limit."""
MOST_NODES = 10_000
MOST_WORK = 15_000_000
"""In values looked at; taking up a feature at a node costs as much as OVERHEAD values."""
OVERHEAD = 300
KEPT = 4000
"""A node remembers about this many class counts of the splits that lost."""

Candidates: TypeAlias = tuple[SplitCandidate, ...]


class FeatureChoice(Facts):
    """The features that tie for best, none if no split is worth making; and those that a filter let compete."""

    tied: tuple[int, ...]
    eligible: tuple[int, ...] | None = None
    mean_gain: float | None = None


def greatest(candidates: Sequence[SplitCandidate], merit: Callable[[SplitCandidate], float]) -> tuple[int, ...]:
    real = [c for c in candidates if c.separates]
    return tuple(real[i].feature for i in tied_greatest(np.array([merit(c) for c in real]))) if real else ()


def by_gain(candidates: Candidates) -> FeatureChoice:
    """A gain of 0 still splits, as the next level may need it (XOR)."""
    return FeatureChoice(greatest(candidates, lambda c: c.gain))


class TreePosition(Facts):
    """The tree so far, the node in hand and its rows."""

    tree: Node = field(repr=False)
    path: Path
    sample: RowSample

    @cached_property
    def node(self) -> Node:
        return self.tree.at(self.path)


class Validated(Step):
    """Held-out rows that the tree gets right with this node as a leaf, and with its `split`. `at` is the outcome."""

    at: TreePosition
    split: Node = field(repr=False)
    leaf_right: Bools
    split_right: Bools
    pruned: bool

    @property
    def as_leaf(self) -> int:
        return int(self.leaf_right.sum())

    @property
    def as_split(self) -> int:
        return int(self.split_right.sum())

    @property
    def rows(self) -> int:
        return len(self.leaf_right)


class Policy(Facts):
    impurity: Impurity = entropy
    nominal: Splitter = multiway
    choose: Callable[[Candidates], FeatureChoice] = by_gain
    features: Callable[[tuple[int, ...]], Sequence[int]] = tuple
    """Which of the unused features a node may look at."""
    gap: float = 0
    """No cut is made between two values that are this close."""
    amend: Callable[[SplitCandidate], SplitCandidate | None] | None = None
    """Corrects or rules out a candidate."""
    validate: Callable[[TreePosition, Node], Validated] | None = None
    """Judges a split before it is made."""
    max_depth: int | None = None
    min_rows: float = 0
    """A node with less weight than this is not split."""
    overrule: Mapping[int, int] = field(default_factory=dict)
    """The feature to split on at the t-th node, if it separates the rows there."""


class Started(Step):
    grain = Grain.KEY
    at: TreePosition


class Opened(Step):
    """No stop test applies to this node. Of the `features` that it may use, `candidates` are those with a split."""

    grain = Grain.DETAIL
    at: TreePosition
    counts: Floats
    impurity: float
    features: tuple[int, ...]
    candidates: Candidates = field(repr=False)


class Scored(Opened):
    """The candidate at `index`, with its best split."""

    index: int
    candidate: SplitCandidate
    gain: float


class Tried(Scored):
    """One of a feature's several splits: `candidate.best` is the split in hand."""


class Chose(Opened):
    """The first of the tied features wins, unless it is overruled."""

    grain = Grain.MOVE
    gains: tuple[float, ...]
    choice: FeatureChoice
    winner: SplitCandidate = field(repr=False)


class Branched(Step):
    at: TreePosition
    test: Test
    parts: tuple[RowSample, ...]


class Leaf(Step):
    """The node takes its majority class."""

    at: TreePosition
    stop: Stop


class Pure(Leaf):
    """All its rows have one class."""


class Empty(Leaf):
    """No row came here, so it takes its parent's majority."""


class Grown(Step):
    """`cut_short`: the work budget made leaves of some nodes."""

    grain = Grain.KEY
    tree: Node
    cut_short: bool


@dataclass
class GrowthBudget:
    """What a tree has used so far. Once it is too large, too deep or too slow, the waiting nodes become leaves."""

    visited: int = 0
    nodes: int = 1
    work: int = 0
    ran_out: bool = False

    def next_number(self) -> int:
        self.visited += 1
        return self.visited

    def charge(self, problem: Problem, step: Opened) -> None:
        self.work += (len(step.at.sample.rows) * (1 + problem.classes // 8) + OVERHEAD) * len(step.features)

    def stop_test(self, at: TreePosition) -> Stop | None:
        if self.work > MOST_WORK or self.nodes > MOST_NODES or len(at.path) >= DEEPEST:
            self.ran_out = True
            return "budget"
        return None


def grow(problem: Problem, policy: Policy, weights: Floats | None = None) -> Steps[Node]:
    """Start with one node that holds all the rows, and every feature unused."""
    sample = weighted(np.ones(len(problem.y)) if weights is None else weights)
    root, budget = TreePosition(node_of(problem.counts(sample)), (), sample), GrowthBudget()
    yield Started(root)
    tree = yield from grow_node(problem, policy, root, tuple(range(len(problem.levels))), budget)
    yield Grown(tree, budget.ran_out)
    return tree


def grow_node(
    problem: Problem, policy: Policy, at: TreePosition, unused: tuple[int, ...], budget: GrowthBudget
) -> Steps[Node]:
    """Grow the node in hand and all below it, and return the whole tree."""
    t = budget.next_number()
    if stop := stop_test(at, unused, policy) or budget.stop_test(at):
        return (yield from make_leaf(at, stop, t))
    scores, are_alike = score_features(problem, policy, at, unused, t)
    budget.charge(problem, scores)
    yield scores
    chosen = choose(policy, scores)
    if chosen is None:
        return (yield from make_leaf(at, "alike" if are_alike else "no_gain", t))
    yield chosen
    test = chosen.winner.test
    split, parts = split_node(problem, at, test)
    if policy.validate:
        yield (verdict := replace(policy.validate(at, split), round=t))
        if verdict.pruned:
            return verdict.at.tree
    tree = at.tree.grafted(at.path, split)
    budget.nodes += len(parts)
    yield Branched(TreePosition(tree, at.path, at.sample), test, parts, round=t)
    unused = still_unused(unused, test)
    for branch, part in enumerate(parts):
        tree = yield from grow_node(problem, policy, TreePosition(tree, (*at.path, branch), part), unused, budget)
    return tree


def stop_test(at: TreePosition, unused: tuple[int, ...], policy: Policy) -> Stop | None:
    node = at.node
    present = np.count_nonzero(node.counts)
    if present == 0:
        return "empty"
    if present == 1:
        return "pure"
    if not unused:
        return "used_up"
    if policy.max_depth is not None and len(at.path) >= policy.max_depth:
        return "depth"
    return "few" if node.weight < policy.min_rows - 1e-6 else None


def make_leaf(at: TreePosition, stop: Stop, t: int) -> Steps[Node]:
    tree = at.tree.grafted(at.path, at.node.leaf(stop))
    kind = {"pure": Pure, "empty": Empty}.get(stop, Leaf)
    yield kind(TreePosition(tree, at.path, at.sample), stop, round=t)
    return tree


def score_features(
    problem: Problem, policy: Policy, at: TreePosition, unused: tuple[int, ...], t: int
) -> tuple[Opened, bool]:
    """Each feature's best split, and whether the rows are alike in all these features."""
    features = tuple(sorted(map(int, policy.features(unused))))
    most = min(150, max(8, KEPT // (len(features) * problem.classes or 1)))
    candidates, are_alike = [], True
    for feature in features:
        found = scored(feature, *splits_of(problem, at.sample, feature, policy.nominal, policy.gap), policy.impurity)
        if are_alike and found and found.separates:
            are_alike = False
        if found and policy.amend:
            found = policy.amend(found)
        if found:
            candidates.append(found.thinned(most))
    impurity = float(policy.impurity(at.node.shares))
    return Opened(at, at.node.counts, impurity, features, tuple(candidates), round=t), are_alike


def choose(policy: Policy, scores: Opened) -> Chose | None:
    """None if no split is worth making."""
    choice, gains = policy.choose(scores.candidates), tuple(c.gain for c in scores.candidates)
    for feature in (policy.overrule.get(scores.round), *choice.tied):
        for candidate in scores.candidates:
            if candidate.feature == feature and candidate.separates:
                return Chose(**vars(scores), gains=gains, choice=choice, winner=candidate)
    return None


def split_node(problem: Problem, at: TreePosition, test: Test) -> tuple[Node, tuple[RowSample, ...]]:
    """The node with this test and a waiting child on each branch, and each child's rows."""
    node, parts = at.node, tuple(divide(problem.x, at.sample, test))
    children = tuple(node_of(problem.counts(part), node) for part in parts)
    return Node(node.counts, node.shares, test, children), parts


def still_unused(unused: tuple[int, ...], test: Test) -> tuple[int, ...]:
    """A multiway split has nothing more to say below; a cut or a subset may."""
    return tuple(feature for feature in unused if feature != test.feature) if test.multiway else unused


def feature_by_feature(step: Opened, tries: int = 0) -> Iterator[Scored]:
    """A node's candidates one at a time. Each goes through all its splits first, while they fit within `tries`."""
    for index, candidate in enumerate(step.candidates):
        if 1 < candidate.count <= min(tries, len(candidate.afters)):
            tries -= candidate.count
            for best in range(candidate.count):
                split = replace(candidate, best=best)
                yield Tried(**vars(step), index=index, candidate=split, gain=split.gain)
        yield Scored(**vars(step), index=index, candidate=candidate, gain=candidate.gain)
