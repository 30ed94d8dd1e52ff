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
from dm_core.ensembles.committee import Committee, Member, OutOfWork, Tally, Voting, empty_committee, joined, member_of
from dm_core.ensembles.learners import MOST_WORK, Learner, NodeSplit
from dm_core.evaluation import Labelled
from dm_core.numeric import TOLERANCE
from dm_core.steps import Bools, Facts, Floats, Grain, Ints, Steps, frozen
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

    @property
    def is_over_n(self) -> bool:
        """ε is the weight divided by n."""
        return self.error != self.weight


class Reweighting(Facts):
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
    split: NodeSplit | None


class Judged(Weighted):
    """A step after the new member's mistakes are known."""

    grain = Grain.MOVE
    member: Member
    wrong: Mistakes


class Measured(Judged):
    """ε has been found."""


class Perfect(Judged):
    """ε = 0: α is infinite, so this model alone decides."""

    grain = Grain.KEY


class TooWeak(Judged):
    """The model is no better than guessing, and the same weights would only give it again."""

    grain = Grain.KEY


class Reset(Judged):
    """The model is no better than guessing: it is thrown away, and the `previous` weights are made equal again."""

    grain = Grain.ROUND
    previous: Floats


class Trusted(Judged):
    """The member now has its say, α."""


class Updating(Judged):
    update: Reweighting


class Reweighted(Updating):
    """The weights are now the scaled ones."""


class Normalised(Updating):
    """The weights are now scaled / z."""


class Voted(Updating):
    """The new member has voted, which `changed` the committee's answer for some rows."""

    grain = Grain.ROUND
    changed: Ints


def boosting(
    problem: Problem, test: Labelled, learn: Learner, rounds: int, draw: Sampler | None = None, over_n: bool = False
) -> Steps[Committee]:
    """Train on the weights, or on a sample from `draw`. `over_n` divides ε by n again, as Tan's figures do."""
    n, k = len(problem.y), max(len(np.unique(problem.y)), 2)
    committee, work = empty_committee(problem, test), 0
    weights = equal = frozen(np.full(n, 1 / n))
    yield Started(committee.tally, weights, k)
    for t in range(1, rounds + 1):
        tally = committee.tally
        if work > MOST_WORK:
            yield OutOfWork(tally)
            break
        given = (yield from resample(draw, t, weights, tally)) if draw else weights
        fit = learn(problem, given)
        member, work = member_of(t, fit.tree, given, problem, test), work + fit.work
        yield Trained(tally, weights, member, fit.root, round=t)
        wrong = mistakes(member.predicted != problem.y, weights, over_n)
        yield Measured(tally, weights, member, wrong, round=t)
        if wrong.error < 1 - 1 / k - TOLERANCE:
            member = replace(member, say=importance(wrong.error, k))
            committee, changed = joined(committee, member, problem, test)
            if not len(wrong.rows):
                yield Perfect(committee.tally, weights, member, wrong, round=t)
                break
            yield Trusted(tally, weights, member, wrong, round=t)
            update = reweighting(weights, wrong.rows, member.say, k)
            yield Reweighted(tally, update.scaled, member, wrong, update, round=t)
            weights = frozen(np.maximum(update.scaled / update.z, LIGHTEST))
            yield Normalised(tally, weights, member, wrong, update, round=t)
            yield Voted(committee.tally, weights, member, wrong, update, changed, round=t)
        elif draw:
            yield Reset(tally, equal, member, wrong, weights, round=t)
            weights = equal
        else:
            yield TooWeak(tally, weights, member, wrong, round=t)
            break
    return committee


def mistakes(is_wrong: Bools, weights: Floats, over_n: bool) -> Mistakes:
    weight = float(weights[is_wrong].sum())
    return Mistakes(np.flatnonzero(is_wrong), weight, weight / len(weights) if over_n else weight)


def importance(error: float, classes: int) -> float:
    """α. SAMME's ln(K − 1) keeps it positive for any model that beats guessing among K classes."""
    if error == 0:
        return math.inf
    log_odds = math.log((1 - error) / error)
    return log_odds / 2 if classes == 2 else log_odds + math.log(classes - 1)


def reweighting(weights: Floats, wrong: Ints, say: float, classes: int) -> Reweighting:
    """Wrong rows grow by e^α. Right ones shrink by as much, except in SAMME."""
    up = math.exp(say)
    down = math.exp(-say) if classes == 2 else 1.0
    scaled = weights * down
    scaled[wrong] = weights[wrong] * up
    return Reweighting(weights, up, down, scaled, float(scaled.sum()))


def resample(draw: Sampler, t: int, weights: Floats, tally: Tally) -> Steps[Floats]:
    """How often each row (n,) comes up in round t's sample."""
    draws = draw(t, weights)
    counts = times_drawn(draws, len(weights))
    yield Resampled(tally, weights, draws, counts, round=t)
    return counts


def resampler(rng: np.random.Generator, given: Sequence[Ints] = ()) -> Sampler:
    """n draws with replacement. The `given` samples serve the first rounds."""
    return lambda t, weights: given[t - 1] if t <= len(given) else rng.choice(len(weights), len(weights), p=weights)
