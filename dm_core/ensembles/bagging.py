"""Bagging: train each model on its own bootstrap sample, and let the models vote.

A row is out of bag for a model whose sample does not hold it, so that model can be tested on it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dm_core.ensembles.committee import (
    Committee,
    Member,
    OutOfWork,
    counted,
    empty_committee,
    joined,
    member_of,
    share,
    winners,
)
from dm_core.ensembles.learners import MOST_WORK, Fit, Learner
from dm_core.evaluation import Labelled
from dm_core.steps import Facts, Floats, Grain, Ints, Run, Step
from dm_core.trees.tree import Problem


class OutOfBag(Facts):
    """votes (n, classes) of the models that never saw each row; the rows with such a vote, and those it gets wrong."""

    votes: Floats
    judged: Ints
    wrong: Ints
    error: float


class Bag(Facts):
    committee: Committee
    out_of_bag: OutOfBag


class Started(Step):
    grain = Grain.KEY
    state: Bag


class Picked(Step):
    """The rows drawn so far, in order, and how often each row (n,) is among them."""

    grain = Grain.DETAIL
    state: Bag
    draws: Ints
    counts: Ints


class Drew(Picked):
    """The whole sample, the rows left out, and the chance of that for any one row."""

    grain = Grain.MOVE
    out: Ints
    chance: float


class Trained(Step):
    grain = Grain.MOVE
    state: Bag
    member: Member
    fit: Fit


class Voted(Step):
    """The newest member has voted, which `changed` the committee's answer for some rows."""

    state: Bag
    changed: Ints


class Checked(Step):
    """The finished committee's out-of-bag error."""

    grain = Grain.KEY
    state: Bag


def bootstraps(n: int, size: int, rounds: int, rng: np.random.Generator, given: Sequence[Ints] = ()) -> Iterator[Ints]:
    """A sample of `size` rows, drawn with replacement, for each round. The `given` ones come first."""
    return (given[t] if t < len(given) else rng.integers(n, size=size) for t in range(rounds))


def bagging(
    problem: Problem, test: Labelled, learn: Learner, samples: Iterator[Ints], worked: int = 0, spent: int = 0
) -> Run[Bag]:
    """Breiman's algorithm. Round 1 shows its first `worked` draws one by one. `spent` work counts to the budget."""
    n = len(problem.y)
    committee = replace(empty_committee(problem, test), work=spent)
    state = Bag(committee, out_of_bag(committee.votes, problem.y))
    yield Started(state)
    for t, draws in enumerate(samples, 1):
        if committee.members and committee.work > MOST_WORK:
            yield OutOfWork(committee)
            break
        for i in range(1, min(worked, len(draws) - 1) + 1 if t == 1 else 0):
            yield Picked(state, draws[:i], np.bincount(draws[:i], minlength=n), round=t)
        counts = np.bincount(draws, minlength=n)
        yield Drew(state, draws, counts, np.flatnonzero(counts == 0), (1 - 1 / n) ** len(draws), round=t)
        fit = learn(problem, counts.astype(float))
        member = member_of(t, fit.tree, problem, test, counts)
        yield Trained(state, member, fit, round=t)
        before, committee = committee, joined(committee, member, fit.work, problem, test)
        unseen = counted(state.out_of_bag.votes, member.predicted, (counts == 0).astype(float))
        state = Bag(committee, out_of_bag(unseen, problem.y))
        yield Voted(state, np.flatnonzero((committee.predicted != before.predicted) & (t > 1)), round=t)
    yield Checked(state)
    return state


def out_of_bag(votes: Floats, y: Ints) -> OutOfBag:
    judged = np.flatnonzero(votes.any(axis=1))
    wrong = winners(votes[judged]) != y[judged]
    return OutOfBag(votes, judged, judged[wrong], share(wrong))
