"""The base learners: each takes row weights and returns a tree, with the evidence for its first splits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeAlias

import numpy as np

from dm_core.numeric import TOLERANCE
from dm_core.steps import Facts, Floats
from dm_core.trees.grow import OVERHEAD, Chose, Grown, Policy, grow
from dm_core.trees.splits import SplitCandidate
from dm_core.trees.stump import best_stump
from dm_core.trees.tree import Node, Path, Problem, Test

MOST_WORK = 10_000_000
"""For a whole ensemble, in the grower's units: a few seconds."""
KEPT_SPLITS = 7
KEPT_TIES = 8


class NodeSplit(Facts):
    """How a node chose its test. A score is the weighted mean of the branches' impurities, or the weighted error."""

    path: Path
    features: tuple[int, ...]
    """Those that the node could look at."""
    offers: tuple[tuple[Test, float], ...]
    """Each one's best test and score, if it can part the rows."""
    winner: SplitCandidate
    tied: tuple[Test, ...]
    """Other tests that score as well."""


class FittedTree(Facts):
    """A tree, its first few splits with parents first, and what it cost."""

    tree: Node
    splits: Sequence[NodeSplit]
    work: int

    @property
    def root(self) -> NodeSplit | None:
        return self.splits[0] if self.splits else None


Learner: TypeAlias = Callable[[Problem, Floats], FittedTree]


def stumps(problem: Problem, weights: Floats) -> FittedTree:
    """The single test with the least weighted error."""
    tree, candidates = best_stump(problem, weights)
    features, splits = tuple(range(len(problem.levels))), []
    if test := tree.test:
        own = next(c for c in candidates if c.feature == test.feature)
        cuts, sides = own.splits.cuts, own.splits.subsets or ()
        best = sides.index(test.subset) if cuts is None else cuts.tolist().index(test.cut)
        splits.append(split_of((), features, candidates, replace(own, best=best)))
    return FittedTree(tree, splits, cost(problem, len(weights), len(features)))


def trees(policy: Policy) -> Learner:
    def learn(problem: Problem, weights: Floats) -> FittedTree:
        splits: list[NodeSplit] = []
        work = 0
        for step in grow(problem, policy, weights):
            if isinstance(step, Chose):
                work += cost(problem, len(step.at.sample.rows), len(step.features))
                if len(splits) < KEPT_SPLITS:
                    splits.append(split_of(step.at.path, step.features, step.candidates, step.winner))
        assert isinstance(step, Grown)
        return FittedTree(step.tree, splits, work)

    return learn


def cost(problem: Problem, rows: int, features: int) -> int:
    """The work of choosing one split. Its tables have a column for each class."""
    return (rows * max(problem.classes // 3, 1) + OVERHEAD) * features


def split_of(
    path: Path, features: tuple[int, ...], candidates: Sequence[SplitCandidate], winner: SplitCandidate
) -> NodeSplit:
    least = winner.gains[winner.best] - TOLERANCE
    tied = (
        replace(c, best=int(i)).test
        for c in candidates
        for i in np.flatnonzero(c.gains >= least)
        if (c.feature, int(i)) != (winner.feature, winner.best)
    )
    offers = (winner if c.feature == winner.feature else c for c in candidates)
    return NodeSplit(path, features, tuple((c.test, c.after) for c in offers), winner, tuple(islice(tied, KEPT_TIES)))
