"""The one-test tree with the least weighted error, as boosting asks for."""

from dataclasses import replace

import numpy as np

from dm_core.numeric import TOLERANCE
from dm_core.steps import Floats
from dm_core.trees.splits import SplitCandidate, error, one_vs_rest, scored, splits_of
from dm_core.trees.tree import Node, Problem, divide, node_of, weighted


def best_stump(problem: Problem, weights: Floats) -> tuple[Node, tuple[SplitCandidate, ...]]:
    """The stump, and every feature's splits. Ties go to the first feature, then the lowest cut.

    The constant stump, a bare leaf, wins only if it beats every stump that answers differently on its two sides.
    """
    sample = weighted(weights)
    root = node_of(problem.counts(sample))
    found = (scored(f, *splits_of(problem, sample, f, one_vs_rest), error) for f in range(len(problem.levels)))
    candidates = tuple(filter(None, found))
    gains = [np.where(_two_sided(c.splits.tables), c.gains, -1) for c in candidates]
    top = max((float(gain.max()) for gain in gains), default=-1.0)
    if top < 0:
        return root.leaf("no_gain"), candidates
    winner, gain = next((c, gain) for c, gain in zip(candidates, gains, strict=True) if gain.max() >= top - TOLERANCE)
    test = replace(winner, best=int(np.argmax(gain >= top - TOLERANCE))).test
    sides = [node_of(problem.counts(part), root).leaf("depth") for part in divide(problem.x, sample, test)]
    if sides[0].label == sides[1].label:
        # A side with two majority classes may take either at no cost: the one that makes this a real test.
        i = 1 if len(sides[1].majority) > 1 else 0
        sides[i] = replace(sides[i], shares=np.eye(problem.classes)[sides[i].majority[-1]])
    return replace(root, test=test, children=tuple(sides)), candidates


def _two_sided(tables: Floats) -> Floats:
    """For each split (m, 2, classes), whether its sides have more than one majority class between them."""
    majority = tables >= tables.max(axis=2, keepdims=True) * (1 - TOLERANCE)
    differ: Floats = majority.any(axis=1).sum(axis=1) > 1
    return differ
