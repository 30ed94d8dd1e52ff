"""A committee of trees and its vote: what bagging, boosting and random forests all build.

votes (n, classes) holds, for each row, the total say of the members that chose each class.
"""

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.numeric import TOLERANCE
from dm_core.steps import Bools, Facts, Floats, Grain, Ints, Step, Steps
from dm_core.trees.tree import Node, Problem


class Member(Facts):
    """The tree of one round, the row weights or counts that it was given, and its class for each row and test row."""

    number: int
    tree: Node
    weights: Floats
    predicted: Ints
    tested: Ints
    say: float = 1.0


class Tally(Facts):
    """The votes of the first `size` members, and the shares of rows that they get wrong: NaN where there is none."""

    size: int
    votes: Floats
    test_votes: Floats
    train_error: float = np.nan
    test_error: float = np.nan
    alone: float = np.nan
    """The mean test error of the members, each on its own."""

    @property
    def predicted(self) -> Ints:
        return winners(self.votes)


class Committee(Facts):
    members: tuple[Member, ...]
    tally: Tally


def empty_committee(problem: Problem, test: Labelled) -> Committee:
    return Committee(
        (), Tally(0, np.zeros((len(problem.y), problem.classes)), np.zeros((len(test.y), problem.classes)))
    )


def member_of(number: int, tree: Node, weights: Floats, problem: Problem, test: Labelled) -> Member:
    predicted, n = tree.predict(np.vstack([problem.x, test.x])), len(problem.y)
    return Member(number, tree, weights, predicted[:n], predicted[n:])


def joined(committee: Committee, member: Member, problem: Problem, test: Labelled) -> tuple[Committee, Ints]:
    """The committee with one more member, and the rows whose class that changes."""
    old, own = committee.tally, share(member.tested != test.y)
    votes = counted(old.votes, member.predicted, member.say)
    test_votes = counted(old.test_votes, member.tested, member.say)
    errors = share(winners(votes) != problem.y), share(winners(test_votes) != test.y)
    alone = (old.size * old.alone + own) / (old.size + 1) if old.size else own
    new = Tally(old.size + 1, votes, test_votes, *errors, alone)
    changed = (new.predicted != old.predicted) & (old.size > 0)
    return Committee((*committee.members, member), new), np.flatnonzero(changed)


def counted(votes: Floats, predicted: Ints, say: Floats | float) -> Floats:
    """The votes after one more member has spoken."""
    votes = votes.copy()
    votes[np.arange(len(votes)), predicted] += say
    return votes


def leading(votes: Floats) -> Bools:
    """Which classes have the most votes. A say may be infinite."""
    most: Bools = votes >= votes.max(axis=-1, keepdims=True) * (1 - TOLERANCE)
    return most


def winners(votes: Floats) -> Ints:
    """A tie goes to the earlier class."""
    first: Ints = leading(votes).argmax(axis=-1)
    return first


def share(wrong: Bools) -> float:
    return float(wrong.mean()) if len(wrong) else np.nan


class Voting(Step):
    """A step of training, with the vote as it stands."""

    tally: Tally


class OutOfWork(Voting):
    """The rounds asked for would take too long, so the committee stays as it is."""

    grain = Grain.KEY


class Consulting(Step):
    """The first len(answers) members have classified the query; votes (classes,) is their tally."""

    answers: Ints
    votes: Floats


class Asked(Consulting):
    grain = Grain.MOVE


class Answered(Consulting):
    """The first of the leading classes wins."""

    grain = Grain.KEY
    leaders: Ints


def consult(committee: Committee, query: Floats) -> Steps[int]:
    """The class with the most votes for one row (d,)."""
    answers = np.array([member.tree.predict(query[None])[0] for member in committee.members], dtype=np.intp)
    votes = np.zeros(committee.tally.votes.shape[1])
    for i, member in enumerate(committee.members):
        votes[answers[i]] += member.say
        yield Asked(answers[: i + 1], votes)
    leaders = np.flatnonzero(leading(votes))
    yield Answered(answers, votes, leaders)
    return int(leaders[0])
