"""The base learners: each takes row weights and returns a tree, with the evidence for its first splits."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from dm_core.numeric import TOLERANCE
from dm_core.steps import Facts, Floats
from dm_core.trees.grow import OVERHEAD, Chose, Grown, Policy, grow
from dm_core.trees.splits import Candidate
from dm_core.trees.stump import best_stump
from dm_core.trees.tree import Node, Problem

MOST_WORK = 10_000_000
"""For a whole ensemble, in the grower's units: a few seconds."""
KEPT_SPLITS = 7


class Fit(Facts):
    tree: Node
    candidates: tuple[Candidate, ...]
    """Every split that the root could have made."""
    splits: tuple[Chose, ...]
    """The grower's first choices, parents first."""
    work: int

    def tied(self) -> list[Candidate]:
        """The other splits that score as well as the root's own."""
        if not (test := self.tree.test):
            return []
        best = max(float(c.gains.max()) for c in self.candidates)
        equal = (replace(c, best=int(i)) for c in self.candidates for i in np.flatnonzero(c.gains >= best - TOLERANCE))
        return [c for c in equal if vars(c.test) != vars(test)]


Learner: TypeAlias = Callable[[Problem, Floats], Fit]


def stumps(problem: Problem, weights: Floats) -> Fit:
    """The single test with the least weighted error."""
    tree, candidates = best_stump(problem, weights)
    return Fit(tree, candidates, (), (len(weights) + OVERHEAD) * len(problem.levels))


def trees(policy: Policy) -> Learner:
    def learn(problem: Problem, weights: Floats) -> Fit:
        splits: list[Chose] = []
        work = 0
        for step in grow(problem, policy, weights):
            if isinstance(step, Chose):
                work += (len(step.at.sample.rows) + OVERHEAD) * len(step.features)
                splits += [step][: KEPT_SPLITS - len(splits)]
        assert isinstance(step, Grown)
        return Fit(step.tree, splits[0].candidates if splits else (), tuple(splits), work)

    return learn
