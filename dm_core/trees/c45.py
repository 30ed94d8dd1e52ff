"""C4.5: choose by gain ratio among the features of at least average gain; and the refinements of Weka's J48."""

from dataclasses import field, replace
from functools import partial
from math import log2

import numpy as np

from dm_core.numeric import TOLERANCE
from dm_core.steps import Grain, Step, Steps
from dm_core.trees.grow import Candidates, FeatureChoice, Policy, Scored, greatest
from dm_core.trees.splits import SplitCandidate, Splits, entropy, scored
from dm_core.trees.tree import Node, Path, Problem

SMALL = 1e-6
"""J48's own tolerance."""
GAP = 1e-5
"""J48 makes no cut between two values that are this close."""


def by_ratio(candidates: Candidates) -> FeatureChoice:
    return FeatureChoice(greatest(candidates, lambda c: c.ratio))


def by_filtered_ratio(candidates: Candidates) -> FeatureChoice:
    """A tiny split information inflates the ratio, so only features of at least average gain compete."""
    return _filtered(candidates, candidates, TOLERANCE)


def _filtered(candidates: Candidates, averaged: Candidates, slack: float) -> FeatureChoice:
    if not averaged:
        return FeatureChoice(())
    mean = sum(c.gain for c in averaged) / len(averaged)
    eligible = [c for c in candidates if c.gain >= mean - slack]
    return FeatureChoice(greatest(eligible, lambda c: c.ratio), tuple(c.feature for c in eligible), mean)


class Rated(Scored):
    split_info: float
    ratio: float


def rated(step: Scored) -> Rated:
    """A feature's gain ratio, worked out from its gain."""
    return Rated(**vars(step), split_info=step.candidate.split_info, ratio=step.candidate.ratio)


def j48(problem: Problem, min_leaf: int = 2) -> Policy:
    """C4.5 release 8, as Weka grows it. `collapse` and error-based pruning follow."""
    return Policy(choose=partial(_j48_choice, problem), gap=GAP, amend=partial(_j48_candidate, problem, min_leaf))


def _j48_choice(problem: Problem, candidates: Candidates) -> FeatureChoice:
    """Features with nearly as many levels as there are rows stay out of the average, and a split must gain."""
    many = [levels >= 0.3 * len(problem.y) for levels in problem.levels]
    choice = _filtered(candidates, tuple(c for c in candidates if all(many) or not many[c.feature]), 1e-3)
    return replace(choice, tied=tuple(c.feature for c in candidates if c.feature in choice.tied and c.ratio > SMALL))


def _j48_candidate(problem: Problem, min_leaf: int, candidate: SplitCandidate) -> SplitCandidate | None:
    """Two branches need `min_leaf` rows. A cut pays for having been picked from many, and sits on a real value."""
    tables, cuts = candidate.splits.tables, candidate.splits.cuts
    if cuts is None:
        return candidate if (candidate.sizes >= min_leaf - SMALL).sum() >= 2 else None
    least = max(min_leaf, min(0.1 * candidate.known / problem.classes, 25))
    allowed = tables.sum(axis=2).min(axis=1) >= least - SMALL
    seen = np.sort(problem.x[:, candidate.feature])
    # A midpoint can round to just under a value that it equals.
    lowered = seen[np.searchsorted(seen, cuts + SMALL, side="right") - 1]
    splits = Splits(tables[allowed], lowered[allowed])
    if not (best := scored(candidate.feature, splits, candidate.missing, entropy)):
        return None
    best = replace(best, penalty=log2(allowed.sum()) / (best.known + best.missing))
    return best if best.gain > SMALL else None


class Collapsed(Step):
    """The subtrees of `before` at `paths` made no fewer training errors than a leaf."""

    grain = Grain.KEY
    tree: Node = field(repr=False)
    before: Node = field(repr=False)
    paths: tuple[Path, ...]


def collapse(before: Node) -> Steps[Node]:
    tree, paths = before, list[Path]()
    for path, node in before.walk():
        gone = bool(paths) and path[: len(paths[-1])] == paths[-1]
        if node.test and not gone and node.leaf_errors >= node.errors - 1e-3:
            tree = tree.grafted(path, node.leaf("pruned"))
            paths.append(path)
    if paths:
        yield Collapsed(tree, before, tuple(paths))
    return tree
