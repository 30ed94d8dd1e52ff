"""What the lesson on fuzzy c-means asks, and its statement as an exam problem."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from dm_core.clustering.fuzzy_cmeans import Averaged, Measured, Moved, Shared, memberships
from dm_core.steps import Floats, Step
from dm_viz.lesson.arithmetic import between, drifted, outcomes, shares_of
from dm_viz.lesson.blanks import Row, blanks, named_rows
from dm_viz.lesson.hand import PLAIN, SETTLED, Hand
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Blank, Question, within
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import num, subscript
from dm_viz.views.grid import Grid

from ..common.questions import CLUSTERS, feature_titles, first_rows, limits, long_run, positions
from ..common.soft import WORKED
from .working import MEMBERSHIP, Working

FEW = 4
"""With few points, and up to this many clusters and features, each centre has its own table in the first rounds."""


class Round(NamedTuple):
    """The students' squared distances and memberships (students, n, k), and their new centres (students, k, d)."""

    squares: Floats
    shares: Floats
    centres: Floats


class Questions:
    def __init__(self, working: Working) -> None:
        self.working, self.job, self.say, self.m = working, working.job, working.say, working.m
        self.points, self.centres = working.points, working.centres
        self.bounds = limits(self.job, BY_HAND, len(self.centres))
        self.is_few = len(self.points) <= WORKED and max(len(self.centres), self.points.shape[1]) <= FEW

    def statement(self) -> Explanation:
        say, working, start = self.say, self.working, self.working.start
        task = say("statement", k=len(self.centres), m=self.m, t=working.rounds)
        task = say.sentences(task, long_run(say, working.rounds), say("tables.small"))
        if len(start.centres):
            given = say("statement.centres", centres=positions(self.centres, start.centres))
            return Explanation(say("title"), say.sentences(task, given), [MEMBERSHIP])
        rows = [[name, *shares] for name, shares in zip(working.names[:BY_HAND], start.memberships, strict=False)]
        foot = say("grid.more", shown=len(rows), count=len(self.points)) if len(rows) < len(self.points) else ""
        grid = Grid([say("cluster.point"), *self.centres], rows, foot=foot)
        return Explanation(say("title"), say.sentences(task, say("statement.memberships")), [MEMBERSHIP], grid)

    def ask(self, step: Step) -> Question | None:
        if isinstance(step, Measured) and len(self.centres) <= CLUSTERS and step.squares[step.point].all():
            return self._one_point(step)
        if not within(self.bounds) or step.round > MOST_ROUNDS:
            return None
        is_one_by_one = self.is_few and step.round <= FIRST_ROUNDS
        match step:
            case Shared():
                return self._memberships(step)
            case Averaged() if is_one_by_one and step.mass:
                return self._centre(step)
            case Moved() if not step.round:
                return self._result(step)
            case Moved() if not is_one_by_one and step.round < self.working.rounds:
                rows = named_rows(self.centres, step.state.centres, self._by_hand[step.round - 1].centres)
                prompt, head = self.say("ask.moved", t=step.round), ["", *feature_titles(self.job)]
                return Question(prompt, rows, self.say("hint.centre"), head=head, use="sheet")
        return None

    def _one_point(self, step: Measured) -> Question:
        say, hand, given = self.say, Hand(), step.squares[step.point]
        shares = self._shares(step, step.point, _shared(hand, hand.copy(given), self.m))
        prompt = say("ask.measured", name=self.working.names[step.point], m=self.m)
        rows = list(zip(self.centres, map(num, given), shares, strict=True))
        head = [say("centre"), "d²", "u"]
        return Question(say.sentences(prompt, say("tables.small")), rows, say("hint.shares"), head=head, use="quiz")

    def _memberships(self, step: Shared) -> Question:
        """A large table leaves out the squared distances."""
        say, worked, k = self.say, self._by_hand[step.round - 1], len(self.centres)
        count, remark = first_rows(say, len(self.points), k)
        has_squares = step.squares.size <= WORKED * FEW
        shares = drifted(worked.shares, step.round)
        rows: list[Row] = []
        for i, name in enumerate(self.working.names[:count]):
            gaps = blanks(step.squares[i], worked.squares[:, i]) if has_squares else []
            rows.append([name, *gaps, *self._shares(step, i, shares[:, i])])
        marks = [subscript(j + 1) for j in range(k)]
        head = [say("cluster.point"), *(f"d{j}²" for j in marks if has_squares), *(f"u{j}" for j in marks)]
        prompt = say.sentences(say("ask.shared" if has_squares else "ask.memberships", t=step.round), remark)
        return Question(prompt, rows, say("hint.shares"), head=head, use="sheet")

    def _shares(self, step: Measured | Shared, row: int, worked: Floats) -> list[Blank]:
        gaps = step.squares[row]
        slips = {"unsquared": memberships(np.sqrt(gaps)[None], self.m)[0], "inverted": gaps / (gaps.sum() or 1)}
        return blanks(step.state.memberships[row], worked, slips)

    def _centre(self, step: Averaged) -> Question:
        """The picture has the memberships to two decimals only, so the prompt gives them."""
        say, j, shares = self.say, step.cluster, step.state.memberships[:, step.cluster]
        slips = {"no-power": shares @ self.points / shares.sum(), "over-n": step.total / len(shares)}
        row: Row = [self.centres[j], *blanks(step.state.centres[j], self._by_hand[step.round - 1].centres[:, j], slips)]
        listed = say("list.comma").join(map(num, shares))
        prompt = say("ask.averaged", t=step.round, centre=self.centres[j], m=self.m, shares=listed)
        return Question(prompt, [row], say("hint.centre"), head=["", *feature_titles(self.job)])

    def _result(self, step: Moved) -> Question:
        say, hand, last = self.say, Hand(), self._by_hand[-1]
        gaps = _squares(hand, hand.copy(self.points), last.centres)
        worked = hand.significant(hand.significant(last.shares**self.m) * gaps).sum(axis=(1, 2))
        objective: Row = ["J", Blank(step.objective, worked=step.objective + worked - worked[0])]
        if self.is_few and self.working.rounds <= FIRST_ROUNDS:
            return Question(say("ask.objective"), [objective], say("hint.objective"), use="sheet", is_result=True)
        centres, head = step.state.centres, ["", *feature_titles(self.job)]
        rows = named_rows(self.centres, centres, outcomes([done.centres for done in self._by_hand], centres))
        rows.append([*objective, *[""] * (len(head) - 2)])
        hint = say.sentences(say("hint.centre"), say("hint.objective"))
        return Question(say("ask.result", t=self.working.rounds), rows, hint, head=head, use="sheet", is_result=True)

    @cached_property
    def _by_hand(self) -> list[Round]:
        hand, start, done = Hand(), self.working.start, []
        points, centres, shares = hand.copy(self.points), hand.copy(start.centres), hand.copy(start.memberships)
        if not len(start.centres):
            centres = _centres(hand, points, shares**self.m, 0 * points[:, :1])
            done.append(Round(0 * shares, shares, centres))
        for _ in hand.rounds(min(self.working.rounds, SETTLED) - len(done)):
            written = _squares(hand, points, centres)
            shares = _shared(hand, written, self.m)
            centres = _centres(hand, points, shares**self.m, centres)
            done.append(Round(written, shares, centres))
        return done


def _squares(hand: Hand, points: Floats, centres: Floats) -> Floats:
    return hand.significant(hand.significant(between(points, centres) ** 2, PLAIN // 4).sum(axis=-1)).clip(0)


def _shared(hand: Hand, gaps: Floats, m: float) -> Floats:
    """Memberships from squared distances, by way of the pulls (1/d²)^(1/(m − 1))."""
    return shares_of(hand, -np.log(gaps.clip(1e-300)) / (m - 1))


def _centres(hand: Hand, points: Floats, weights: Floats, before: Floats) -> Floats:
    """The means with weights (students, n, k). A centre with no weight stays where it was `before`."""
    written = hand.significant(np.swapaxes(weights, 1, 2))
    masses = written.sum(axis=2, keepdims=True)
    totals = hand.significant(written[..., None] * points[:, None]).sum(axis=2)
    return hand.write(np.where(masses > 0, totals / masses.clip(1e-300), before))
