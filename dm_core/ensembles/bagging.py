"""Bagging: train each model on its own bootstrap sample, and let the models vote.

A row is out of bag for a model whose sample does not hold it, so that model can be tested on it.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from dm_core.ensembles.committee import (
    Committee,
    Member,
    OutOfWork,
    Voting,
    counted,
    empty_committee,
    joined,
    member_of,
    share,
    winners,
)
from dm_core.ensembles.learners import MOST_WORK, Learner, NodeSplit
from dm_core.evaluation import Labelled
from dm_core.steps import Facts, Floats, Grain, Ints, Steps
from dm_core.trees.tree import Problem


class OutOfBag(Facts):
    """votes (n, classes) of the models that never saw each row; the rows with such a vote, and those it gets wrong."""

    votes: Floats
    judged: Ints
    wrong: Ints
    error: float


class Bag(Committee):
    out_of_bag: OutOfBag
    work: int


class Started(Voting):
    grain = Grain.KEY


class Sampling(Voting):
    """The rows drawn so far, in order, and how often each row (n,) is among them."""

    draws: Ints
    counts: Floats


class Picked(Sampling):
    grain = Grain.DETAIL


class Drew(Sampling):
    """The whole sample, the rows left out, and the chance of that for any one row."""

    grain = Grain.MOVE
    out: Ints
    chance: float


class Offered(Voting):
    """One node of the new member chose its test."""

    grain = Grain.DETAIL
    member: Member
    split: NodeSplit


class Trained(Voting):
    """`split` is the root's, if it has one."""

    grain = Grain.MOVE
    member: Member
    split: NodeSplit | None


class Voted(Voting):
    """The new member has voted, which `changed` the committee's answer for some rows."""

    member: Member
    changed: Ints
    out_of_bag: OutOfBag


class Checked(Voting):
    grain = Grain.KEY
    out_of_bag: OutOfBag


def bagging(problem: Problem, test: Labelled, learn: Learner, samples: Iterable[Ints], work: int = 0) -> Steps[Bag]:
    """Breiman's algorithm. `work` has already been spent from the budget."""
    n, committee = len(problem.y), empty_committee(problem, test)
    unseen = out_of_bag(committee.tally.votes, problem.y)
    yield Started(committee.tally)
    for t, draws in enumerate(samples, 1):
        tally = committee.tally
        if tally.size and work > MOST_WORK:
            yield OutOfWork(tally)
            break
        counts = times_drawn(draws, n)
        yield Drew(tally, draws, counts, np.flatnonzero(counts == 0), (1 - 1 / n) ** len(draws), round=t)
        fit = learn(problem, counts)
        member, work = member_of(t, fit.tree, counts, problem, test), work + fit.work
        for split in fit.splits:
            yield Offered(tally, member, split, round=t)
        yield Trained(tally, member, fit.root, round=t)
        committee, changed = joined(committee, member, problem, test)
        unseen = out_of_bag(counted(unseen.votes, member.predicted, np.where(counts == 0, 1.0, 0.0)), problem.y)
        yield Voted(committee.tally, member, changed, unseen, round=t)
    yield Checked(committee.tally, unseen)
    return Bag(committee.members, committee.tally, unseen, work)


def bootstraps(n: int, size: int, rounds: int, rng: np.random.Generator, given: Sequence[Ints] = ()) -> Iterator[Ints]:
    """A sample of `size` rows, drawn with replacement, for each round. The `given` ones come first."""
    return (given[t] if t < len(given) else rng.integers(n, size=size) for t in range(rounds))


def draw_by_draw(step: Drew, count: int) -> Iterator[Picked]:
    """The first draws of a sample, one at a time, short of its last."""
    for i in range(1, min(count + 1, len(step.draws))):
        yield Picked(step.tally, step.draws[:i], times_drawn(step.draws[:i], len(step.counts)), round=step.round)


def times_drawn(draws: Ints, n: int) -> Floats:
    return np.bincount(draws, minlength=n).astype(float)


def out_of_bag(votes: Floats, y: Ints) -> OutOfBag:
    judged = np.flatnonzero(votes.any(axis=1))
    wrong = winners(votes[judged]) != y[judged]
    return OutOfBag(votes, judged, judged[wrong], share(wrong))
