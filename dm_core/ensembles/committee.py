"""A committee of trees and its vote: what bagging, boosting and random forests all build.

votes (n, classes) holds, for each row, the total say of the members that chose each class.
"""

from dataclasses import replace

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.numeric import TOLERANCE
from dm_core.steps import Bools, Facts, Floats, Grain, Ints, Run, Step
from dm_core.trees.tree import Node, Problem


class Member(Facts):
    """The tree of one round, and the class that it gives each training row and each test row."""

    number: int
    tree: Node
    predicted: Ints
    tested: Ints
    counts: Ints | None
    """How often each row was drawn; None if the tree was trained on weights."""
    say: float = 1.0


class Errors(Facts):
    """The shares of rows that the vote gets wrong; NaN where there are no such rows."""

    train: float
    test: float
    alone: float
    """The mean test error of the members, each on its own."""


class Committee(Facts):
    members: tuple[Member, ...]
    votes: Floats
    test_votes: Floats
    errors: Errors
    work: int = 0

    @property
    def classes(self) -> int:
        return int(self.votes.shape[1])

    @property
    def predicted(self) -> Ints:
        return winners(self.votes)

    def predict(self, x: Floats) -> Ints:
        votes = np.zeros((len(x), self.classes))
        for member in self.members:
            votes = counted(votes, member.tree.predict(x), member.say)
        return winners(votes)


def empty_committee(problem: Problem, test: Labelled) -> Committee:
    votes, test_votes = (np.zeros((len(y), problem.classes)) for y in (problem.y, test.y))
    return Committee((), votes, test_votes, Errors(np.nan, np.nan, np.nan))


def member_of(number: int, tree: Node, problem: Problem, test: Labelled, counts: Ints | None) -> Member:
    predicted, n = tree.predict(np.vstack([problem.x, test.x])), len(problem.y)
    return Member(number, tree, predicted[:n], predicted[n:], counts)


def joined(committee: Committee, member: Member, work: int, problem: Problem, test: Labelled) -> Committee:
    votes = counted(committee.votes, member.predicted, member.say)
    test_votes = counted(committee.test_votes, member.tested, member.say)
    own, m = share(member.tested != test.y), len(committee.members)
    alone = (m * committee.errors.alone + own) / (m + 1) if m else own
    errors = Errors(share(winners(votes) != problem.y), share(winners(test_votes) != test.y), alone)
    members = (*committee.members, member)
    return replace(
        committee, members=members, votes=votes, test_votes=test_votes, errors=errors, work=committee.work + work
    )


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


class OutOfWork(Step):
    """The rounds asked for would take too long, so the committee stays as it is."""

    grain = Grain.KEY
    committee: Committee


class Asked(Step):
    """The first len(answers) members have classified the query; votes (classes,) is their tally."""

    grain = Grain.MOVE
    committee: Committee
    answers: Ints
    votes: Floats


class Answered(Asked):
    """The first of the leading classes wins."""

    grain = Grain.KEY
    leaders: Ints


def consult(committee: Committee, query: Floats) -> Run[int]:
    """Ask each member in turn about one row (d,), and return the class with the most votes."""
    answers = np.array([member.tree.predict(query[None])[0] for member in committee.members], dtype=np.intp)
    votes = np.zeros((1, committee.classes))
    for i, member in enumerate(committee.members):
        votes = counted(votes, answers[i : i + 1], member.say)
        yield Asked(committee, answers[: i + 1], votes[0])
    leaders = np.flatnonzero(leading(votes[0]))
    yield Answered(committee, answers, votes[0], leaders)
    return int(leaders[0])
