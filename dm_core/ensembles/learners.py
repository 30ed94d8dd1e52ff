"""The base learners: each takes row weights and returns a tree, with the evidence for its first splits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, starmap
from typing import TypeAlias

import numpy as np

from dm_core.numeric import TOLERANCE
from dm_core.steps import Facts, Floats
from dm_core.trees.grow import OVERHEAD, Chose, Grown, Policy, grow
from dm_core.trees.splits import Candidate
from dm_core.trees.stump import best_stump
from dm_core.trees.tree import Node, Path, Problem, Test

MOST_WORK = 10_000_000
"""For a whole ensemble, in the grower's units: a few seconds."""
KEPT_SPLITS = 7
KEPT_TIES = 8


class Split(Facts):
    """How a node chose its test. A score is the weighted mean of the branches' impurities, or the weighted error."""

    path: Path
    features: tuple[int, ...]
    """Those that the node could look at."""
    offers: tuple[tuple[Test, float], ...]
    """Each one's best test and score, if it can part the rows."""
    winner: Candidate
    tied: tuple[Test, ...]
    """Other tests that score as well."""


Decision: TypeAlias = tuple[Path, tuple[int, ...], Sequence[Candidate], Candidate]
"""A node's path, features, candidates and winner."""


class Fit(Facts):
    tree: Node
    choices: Sequence[Decision]
    """The first few, parents first."""
    work: int

    @cached_property
    def splits(self) -> tuple[Split, ...]:
        """Only the rounds that are worked in full ask for these."""
        return tuple(starmap(split_of, self.choices))


Learner: TypeAlias = Callable[[Problem, Floats], Fit]


def stumps(problem: Problem, weights: Floats) -> Fit:
    """The single test with the least weighted error."""
    tree, candidates = best_stump(problem, weights)
    features, choices = tuple(range(len(problem.levels))), []
    if test := tree.test:
        own = next(c for c in candidates if c.feature == test.feature)
        cuts, sides = own.splits.cuts, own.splits.subsets or ()
        best = sides.index(test.subset) if cuts is None else cuts.tolist().index(test.cut)
        choices.append(((), features, candidates, replace(own, best=best)))
    return Fit(tree, choices, cost(problem, len(weights), len(features)))


def trees(policy: Policy) -> Learner:
    def learn(problem: Problem, weights: Floats) -> Fit:
        choices: list[Decision] = []
        work = 0
        for step in grow(problem, policy, weights):
            if isinstance(step, Chose):
                work += cost(problem, len(step.at.sample.rows), len(step.features))
                if len(choices) < KEPT_SPLITS:
                    choices.append((step.at.path, step.features, step.candidates, step.winner))
        assert isinstance(step, Grown)
        return Fit(step.tree, choices, work)

    return learn


def cost(problem: Problem, rows: int, features: int) -> int:
    """The work of choosing one split. Its tables have a column for each class."""
    return (rows * max(problem.classes // 3, 1) + OVERHEAD) * features


def split_of(path: Path, features: tuple[int, ...], candidates: Sequence[Candidate], winner: Candidate) -> Split:
    least = winner.gains[winner.best] - TOLERANCE
    tied = (
        replace(c, best=int(i)).test
        for c in candidates
        for i in np.flatnonzero(c.gains >= least)
        if (c.feature, int(i)) != (winner.feature, winner.best)
    )
    offers = (winner if c.feature == winner.feature else c for c in candidates)
    return Split(path, features, tuple((c.test, c.after) for c in offers), winner, tuple(islice(tied, KEPT_TIES)))
