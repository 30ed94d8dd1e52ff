"""Boosting: train each model on rows weighted towards the last one's mistakes, and let better models say more.

weights (n,) sum to 1; ε is a model's weighted error and α its say in the vote.
Two classes take AdaBoost's formulas, and more take SAMME's.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from dm_core.ensembles.committee import Committee, Member, OutOfWork, empty_committee, joined, member_of
from dm_core.ensembles.learners import MOST_WORK, Fit, Learner
from dm_core.evaluation import Labelled
from dm_core.numeric import TOLERANCE
from dm_core.steps import Facts, Floats, Grain, Ints, Run, Step
from dm_core.trees.tree import Problem

LIGHTEST = 1e-200
"""No weight underflows to 0, so ε is 0 only when no row is wrong."""
Sampler: TypeAlias = Callable[[int, Floats], Ints]
"""From the round and the weights to the rows drawn."""


class Boost(Facts):
    committee: Committee
    weights: Floats
    classes: int
    """K: the classes among the training rows, at least 2."""

    @property
    def chance(self) -> float:
        """The error of guessing."""
        return 1 - 1 / self.classes


class Started(Step):
    grain = Grain.KEY
    state: Boost


class Resampled(Step):
    """Rows drawn with their weights as probabilities, and how often each row (n,) came up."""

    grain = Grain.MOVE
    state: Boost
    draws: Ints
    counts: Ints


class Trained(Step):
    grain = Grain.MOVE
    state: Boost
    member: Member
    fit: Fit


class Measured(Trained):
    """The rows that the model gets wrong, their total weight, and ε."""

    wrong: Ints
    weight: float
    error: float


class Perfect(Measured):
    """ε = 0: α is infinite, so this model alone decides."""

    grain = Grain.KEY


class TooWeak(Measured):
    """The model is no better than guessing, and the same weights would only give it again."""

    grain = Grain.KEY


class Reset(Measured):
    """The model is no better than guessing: it is thrown away, and the weights are equal again."""

    grain = Grain.ROUND


class Trusted(Measured):
    """The member now has its say, α."""


class Reweighted(Measured):
    """scaled (n,) is the `previous` weights times `up` for a wrong row and `down` for a right one."""

    previous: Floats
    up: float
    down: float
    scaled: Floats


class Normalised(Reweighted):
    """The new weights are scaled / z."""

    z: float


class Voted(Step):
    """The newest member has voted, which `changed` the committee's answer for some rows."""

    state: Boost
    changed: Ints
    error: float


def resampler(rng: np.random.Generator, given: Sequence[Ints] = ()) -> Sampler:
    """n draws with replacement. The `given` samples serve the first rounds."""
    return lambda t, weights: given[t - 1] if t <= len(given) else rng.choice(len(weights), len(weights), p=weights)


def boosting(
    problem: Problem, test: Labelled, learn: Learner, rounds: int, draw: Sampler | None = None, over_n: bool = False
) -> Run[Boost]:
    """Train on the weights, or on a sample from `draw`. `over_n` divides ε by n again, as Tan's figures do."""
    n, k = len(problem.y), max(len(np.unique(problem.y)), 2)
    equal = np.full(n, 1 / n)
    state = Boost(empty_committee(problem, test), equal, k)
    yield Started(state)
    for t in range(1, rounds + 1):
        before, weights, counts = state.committee, state.weights, None
        if before.work > MOST_WORK:
            yield OutOfWork(before)
            break
        if draw:
            counts = np.bincount(draws := draw(t, weights), minlength=n)
            yield Resampled(state, draws, counts, round=t)
        fit = learn(problem, weights if counts is None else counts.astype(float))
        member = member_of(t, fit.tree, problem, test, counts)
        yield Trained(state, member, fit, round=t)

        missed = member.predicted != problem.y
        weight = float(weights[missed].sum())
        error = weight / n if over_n else weight
        measures = np.flatnonzero(missed), weight, error
        yield Measured(state, member, fit, *measures, round=t)
        if not missed.any():
            member = replace(member, say=math.inf)
            state = replace(state, committee=joined(before, member, fit.work, problem, test))
            yield Perfect(state, member, fit, *measures, round=t)
            break
        if error >= state.chance - TOLERANCE:
            if not draw:
                yield TooWeak(state, member, fit, *measures, round=t)
                break
            state = Boost(replace(before, work=before.work + fit.work), equal, k)
            yield Reset(state, member, fit, *measures, round=t)
            continue

        member = replace(member, say=importance(error, k))
        yield Trusted(state, member, fit, *measures, round=t)
        up, down = math.exp(member.say), math.exp(-member.say) if k == 2 else 1.0
        scaled = weights * np.where(missed, up, down)
        yield Reweighted(state, member, fit, *measures, weights, up, down, scaled, round=t)
        z = float(scaled.sum())
        state = replace(state, weights=np.maximum(scaled / z, LIGHTEST))
        yield Normalised(state, member, fit, *measures, weights, up, down, scaled, z, round=t)
        state = replace(state, committee=joined(before, member, fit.work, problem, test))
        changed = (state.committee.predicted != before.predicted) & bool(before.members)
        yield Voted(state, np.flatnonzero(changed), error, round=t)
    return state


def importance(error: float, classes: int) -> float:
    """α. SAMME's ln(K − 1) keeps it positive for any model that beats guessing among K classes."""
    log_odds = math.log((1 - error) / error)
    return log_odds / 2 if classes == 2 else log_odds + math.log(classes - 1)
