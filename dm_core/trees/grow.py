"""Grow a decision tree from the top: at each node stop, or take the best split and do the same in every branch.

ID3, C4.5, CART and the ensembles' trees differ only in their `Policy`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from dm_core.numeric import tied_greatest
from dm_core.steps import Bools, Facts, Floats, Grain, Step, Steps
from dm_core.trees.splits import Candidate, Impurity, Splitter, entropy, multiway, scored, splits_of
from dm_core.trees.tree import Node, Path, Problem, Sample, Stop, Test, divide, node_of

DEEPEST = 100
MOST_NODES = 10_000
MOST_WORK = 15_000_000
"""In values looked at; taking up a feature at a node costs as much as OVERHEAD values."""
OVERHEAD = 300
MOST_TRIED = 20
KEPT = 4000
"""A node remembers about this many class counts of the splits that lost."""

Candidates: TypeAlias = tuple[Candidate, ...]


class Choice(Facts):
    """The features that tie for best, none if no split is worth making; and those that a filter let compete."""

    tied: tuple[int, ...]
    eligible: tuple[int, ...] | None = None
    mean_gain: float | None = None


def greatest(candidates: Sequence[Candidate], merit: Callable[[Candidate], float]) -> tuple[int, ...]:
    real = [c for c in candidates if c.separates]
    return tuple(real[i].feature for i in tied_greatest(np.array([merit(c) for c in real]))) if real else ()


def by_gain(candidates: Candidates) -> Choice:
    """A gain of 0 still splits, as the next level may need it (XOR)."""
    return Choice(greatest(candidates, lambda c: c.gain))


class Place(Facts):
    """The tree so far, the node in hand and its rows."""

    tree: Node = field(repr=False)
    path: Path
    sample: Sample

    @cached_property
    def node(self) -> Node:
        return self.tree.at(self.path)


class Validated(Step):
    """Held-out rows that the tree gets right with this node as a leaf, and with its `split`. `at` is the outcome."""

    at: Place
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
    choose: Callable[[Candidates], Choice] = by_gain
    features: Callable[[tuple[int, ...]], Sequence[int]] = tuple
    """Which of the unused features a node may look at."""
    gap: float = 0
    """No cut is made between two values that are this close."""
    amend: Callable[[Candidate], Candidate | None] | None = None
    """Corrects or rules out a candidate."""
    validate: Callable[[Place, Node], Validated] | None = None
    """Judges a split before it is made."""
    max_depth: int | None = None
    min_rows: float = 0
    """A node with less weight than this is not split."""
    overrule: Mapping[int, int] = field(default_factory=dict)
    """The feature to split on at the t-th node, if it separates the rows there."""


class Started(Step):
    grain = Grain.KEY
    at: Place


class Opened(Step):
    """No stop test applies to this node. Of the `features` that it may use, `candidates` are those with a split."""

    grain = Grain.DETAIL
    at: Place
    counts: Floats
    impurity: float
    features: tuple[int, ...]
    candidates: Candidates = field(repr=False)


class Scored(Opened):
    """The candidate at `index`, with its best split."""

    index: int
    candidate: Candidate
    gain: float


class Tried(Scored):
    """One of a feature's several splits: `candidate.best` is the split in hand."""


class Chose(Opened):
    """The first of the tied features wins, unless it is overruled."""

    grain = Grain.MOVE
    gains: tuple[float, ...]
    choice: Choice
    winner: Candidate = field(repr=False)


class Branched(Step):
    at: Place
    test: Test
    parts: tuple[Sample, ...]


class Leaf(Step):
    """The node takes its majority class."""

    at: Place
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


def grow(problem: Problem, policy: Policy, weights: Floats | None = None, worked: int = 0) -> Steps[Node]:
    """Depth first. The first `worked` splits are scored feature by feature, and the root's first few cut by cut."""
    weights = np.ones(len(problem.y)) if weights is None else weights.astype(float)
    sample = Sample(np.flatnonzero(weights), weights[weights != 0])
    tree = node_of(problem.counts(sample))
    yield Started(Place(tree, (), sample))
    waiting: list[tuple[Path, Sample, tuple[int, ...]]] = [((), sample, tuple(range(len(problem.levels))))]
    t, work, cut_short = 0, 0, False
    while waiting:
        path, sample, unused = waiting.pop()
        at, t = Place(tree, path, sample), t + 1
        spent = work > MOST_WORK or t + len(waiting) > MOST_NODES or len(path) >= DEEPEST
        outcome: Stop | Candidate | None = stop_test(at, unused, policy) or ("budget" if spent else None)
        if outcome is None:
            features = tuple(sorted(int(feature) for feature in policy.features(unused)))
            work += (len(sample.rows) * (1 + problem.classes // 8) + OVERHEAD) * len(features)
            outcome = yield from best_split(problem, policy, at, features, t, worked > 0)
            worked -= 1
        if isinstance(outcome, str):
            tree, cut_short = tree.grafted(path, at.node.leaf(outcome)), cut_short or outcome == "budget"
            yield {"pure": Pure, "empty": Empty}.get(outcome, Leaf)(Place(tree, path, sample), outcome, round=t)
            continue
        node, test = at.node, outcome.test
        parts = divide(problem.x, sample, test)
        split = Node(node.counts, node.shares, test, tuple(node_of(problem.counts(part), node) for part in parts))
        if policy.validate:
            yield (verdict := replace(policy.validate(at, split), round=t))
            if verdict.pruned:
                tree = verdict.at.tree
                continue
        tree = tree.grafted(path, split)
        yield Branched(Place(tree, path, sample), test, tuple(parts), round=t)
        # A multiway split has nothing more to say below; a cut or a subset may.
        left = tuple(feature for feature in unused if feature != test.feature or not test.multiway)
        waiting += reversed([((*path, branch), part, left) for branch, part in enumerate(parts)])
    yield Grown(tree, cut_short)
    return tree


def stop_test(at: Place, unused: tuple[int, ...], policy: Policy) -> Stop | None:
    node = at.node
    if (present := np.count_nonzero(node.counts)) < 2:
        return "pure" if present else "empty"
    if not unused:
        return "used_up"
    if policy.max_depth is not None and len(at.path) >= policy.max_depth:
        return "depth"
    return "few" if node.weight < policy.min_rows - 1e-6 else None


def best_split(
    problem: Problem, policy: Policy, at: Place, features: tuple[int, ...], t: int, worked: bool
) -> Steps[Candidate | Stop]:
    candidates: Candidates = ()
    separable, most = False, min(150, max(8, KEPT // (len(features) * problem.classes or 1)))
    for feature in features:
        found = scored(feature, *splits_of(problem, at.sample, feature, policy.nominal, policy.gap), policy.impurity)
        separable = separable or bool(found and found.separates)
        if found and (found := policy.amend(found) if policy.amend else found):
            candidates += (found.thinned(most),)
    if not separable:
        return "alike"
    facts = (at, at.node.counts, float(policy.impurity(at.node.shares)), features, candidates)
    if worked and candidates:
        yield Opened(*facts, round=t)
        tries = 0 if at.path else MOST_TRIED
        for i, candidate in enumerate(candidates):
            if 1 < candidate.count <= min(tries, most):
                tries -= candidate.count
                for split in (replace(candidate, best=j) for j in range(candidate.count)):
                    yield Tried(*facts, i, split, split.gain, round=t)
            yield Scored(*facts, i, candidate, candidate.gain, round=t)
    choice = policy.choose(candidates)
    wishes = (policy.overrule.get(t), *choice.tied)
    winner = next((c for wish in wishes for c in candidates if c.feature == wish and c.separates), None)
    if winner is None:
        return "no_gain"
    yield Chose(*facts, tuple(c.gain for c in candidates), choice, winner, round=t)
    return winner
