"""Boosting: train each model on rows weighted towards the last one's mistakes, and let better models say more.

weights (n,) sum to 1; ε is a model's weighted error, α its say in the vote, and K the number of classes.
Two classes take AdaBoost's formulas, and more take SAMME's.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from dm_core.ensembles.bagging import times_drawn
from dm_core.ensembles.committee import Committee, Member, OutOfWork, Voting, empty_committee, joined, member_of
from dm_core.ensembles.learners import MOST_WORK, Learner, Split
from dm_core.evaluation import Labelled
from dm_core.numeric import TOLERANCE
from dm_core.steps import Facts, Floats, Grain, Ints, Steps, frozen
from dm_core.trees.tree import Problem

LIGHTEST = 1e-200
"""No weight underflows to 0, so ε is 0 only when no row is wrong."""
Sampler: TypeAlias = Callable[[int, Floats], Ints]
"""From the round and the weights to the rows drawn."""


class Mistakes(Facts):
    """The rows that a model gets wrong, their total weight, and ε."""

    rows: Ints
    weight: float
    error: float


class Update(Facts):
    """scaled (n,) is the `previous` weights times `up` for a wrong row and `down` for a right one; z is its sum."""

    previous: Floats
    up: float
    down: float
    scaled: Floats
    z: float


class Weighted(Voting):
    weights: Floats


class Started(Weighted):
    grain = Grain.KEY
    classes: int
    """K: the classes among the training rows, at least 2."""


class Resampled(Weighted):
    """Rows drawn with their weights as probabilities, and how often each row (n,) came up."""

    grain = Grain.MOVE
    draws: Ints
    counts: Floats


class Trained(Weighted):
    """`split` is the root's, if it has one."""

    grain = Grain.MOVE
    member: Member
    split: Split | None


class Measured(Weighted):
    grain = Grain.MOVE
    member: Member
    wrong: Mistakes


class Perfect(Measured):
    """ε = 0: α is infinite, so this model alone decides."""

    grain = Grain.KEY


class TooWeak(Measured):
    """The model is no better than guessing, and the same weights would only give it again."""

    grain = Grain.KEY


class Reset(Measured):
    """The model is no better than guessing: it is thrown away, and the `previous` weights are made equal again."""

    grain = Grain.ROUND
    previous: Floats


class Trusted(Measured):
    """The member now has its say, α."""


class Reweighted(Measured):
    update: Update


class Normalised(Reweighted):
    """The weights are now scaled / z."""


class Voted(Reweighted):
    """The new member has voted, which `changed` the committee's answer for some rows."""

    grain = Grain.ROUND
    changed: Ints


def resampler(rng: np.random.Generator, given: Sequence[Ints] = ()) -> Sampler:
    """n draws with replacement. The `given` samples serve the first rounds."""
    return lambda t, weights: given[t - 1] if t <= len(given) else rng.choice(len(weights), len(weights), p=weights)


def boosting(
    problem: Problem,
    test: Labelled,
    learn: Learner,
    rounds: int,
    draw: Sampler | None = None,
    over_n: bool = False,
    worked: int = 10,
) -> Steps[Committee]:
    """Train on the weights, or on a sample from `draw`. The first `worked` rounds are shown line by line.

    `over_n` divides ε by n again, as Tan's figures do.
    """
    n, k = len(problem.y), max(len(np.unique(problem.y)), 2)
    committee, work = empty_committee(problem, test), 0
    weights = equal = frozen(np.full(n, 1 / n))
    yield Started(committee.tally, weights, k)
    for t in range(1, rounds + 1):
        tally, given, shown = committee.tally, weights, t <= worked
        if work > MOST_WORK:
            yield OutOfWork(tally)
            break
        if draw:
            given = times_drawn(draws := draw(t, weights), n)
            if shown:
                yield Resampled(tally, weights, draws, given, round=t)
        fit = learn(problem, given)
        member, work = member_of(t, fit.tree, given, problem, test), work + fit.work

        missed = member.predicted != problem.y
        weight = float(weights[missed].sum())
        wrong = Mistakes(np.flatnonzero(missed), weight, weight / n if over_n else weight)
        if shown:
            yield Trained(tally, weights, member, fit.splits[0] if fit.splits else None, round=t)
            yield Measured(tally, weights, member, wrong, round=t)
        if not missed.any():
            committee, _ = joined(committee, member := replace(member, say=math.inf), problem, test)
            yield Perfect(committee.tally, weights, member, wrong, round=t)
            break
        if wrong.error >= 1 - 1 / k - TOLERANCE:
            if not draw:
                yield TooWeak(tally, weights, member, wrong, round=t)
                break
            yield Reset(tally, equal, member, wrong, weights, round=t)
            weights = equal
            continue

        member = replace(member, say=importance(wrong.error, k))
        up, down = math.exp(member.say), math.exp(-member.say) if k == 2 else 1.0
        scaled = weights * np.where(missed, up, down)
        update = Update(weights, up, down, scaled, float(scaled.sum()))
        weights = frozen(np.maximum(scaled / update.z, LIGHTEST))
        if shown:
            yield Trusted(tally, update.previous, member, wrong, round=t)
            yield Reweighted(tally, scaled, member, wrong, update, round=t)
            yield Normalised(tally, weights, member, wrong, update, round=t)
        committee, changed = joined(committee, member, problem, test)
        yield Voted(committee.tally, weights, member, wrong, update, changed, round=t)
    return committee


def importance(error: float, classes: int) -> float:
    """α. SAMME's ln(K − 1) keeps it positive for any model that beats guessing among K classes."""
    log_odds = math.log((1 - error) / error)
    return log_odds / 2 if classes == 2 else log_odds + math.log(classes - 1)
