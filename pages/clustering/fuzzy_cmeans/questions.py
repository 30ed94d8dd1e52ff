"""What the lesson on fuzzy c-means asks, and its statement as an exam problem."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from dm_core.clustering.fuzzy_cmeans import Averaged, Converged, GaveUp, Measured, Moved, Shared, memberships
from dm_core.steps import Floats, Step
from dm_viz.lesson.arithmetic import between, drifted, outcomes, shares_of
from dm_viz.lesson.blanks import blanks, named_rows
from dm_viz.lesson.hand import PLAIN, SETTLED, Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Blank, Bound, Question, Row
from dm_viz.spec.sizes import BY_HAND, ONE_BY_ONE
from dm_viz.text.numbers import num
from dm_viz.views.grid import Grid

from ..common.questions import CLUSTERS, first_rows, in_order, limits, long_run, positions
from ..common.view import subscripted
from .view import MEMBERSHIP, FuzzyView

FEW_CLUSTERS = 4
"""With few points, and up to this many clusters and features, each centre has its own table in the first rounds."""


class FuzzyRound(NamedTuple):
    """The students' squared distances and memberships (students, n, k), and their new centres (students, k, d)."""

    squares: Floats
    shares: Floats
    centres: Floats


class FuzzyQuestions(Questions[FuzzyView]):
    def set_up(self) -> None:
        self.points, self.centres, self.m = self.view.points, self.view.centres, self.view.m
        self.features = ["", *self.job.samples.titles]
        self.is_few = len(self.points) <= ONE_BY_ONE and max(len(self.centres), self.points.shape[1]) <= FEW_CLUSTERS

    def bounds(self) -> list[Bound]:
        return limits(self.job, BY_HAND, len(self.centres))

    def statement(self) -> Explanation:
        say, start, t = self.say, self.view.start, self.view.rounds
        sentences = say("statement", k=len(self.centres), m=self.m, t=t), long_run(say, t), say("tables.small")
        if len(start.centres):
            given = say("statement.centres", centres=positions(self.centres, start.centres))
            return self.pose(*sentences, given, formulas=[MEMBERSHIP])
        rows = [[name, *shares] for name, shares in zip(self.names[:BY_HAND], start.memberships, strict=False)]
        grid = Grid([say("cluster.point"), *self.centres], rows).part_of(len(self.points), say)
        return self.pose(*sentences, say("statement.memberships"), formulas=[MEMBERSHIP], grid=grid)

    @for_step
    def measured(self, step: Measured) -> Question | None:
        say, hand, given = self.say, Hand(), step.squares[step.point]
        if len(given) > CLUSTERS or not given.all():
            return None
        shares = self._shares(step, step.point, _shared(hand, hand.copy(given), self.m))
        prompt = say.sentences(say("ask.measured", name=self.names[step.point], m=self.m), say("tables.small"))
        rows = list(zip(self.centres, map(num, given), shares, strict=True))
        return Question(prompt, rows, say("hint.shares"), head=[say("centre"), "d²", "u"], use="quiz")

    @for_step
    def shared(self, step: Shared) -> Question | None:
        """A large table leaves out the squared distances."""
        if not self._is_tabled(step):
            return None
        say, worked, k = self.say, self._by_hand[step.round - 1], len(self.centres)
        count, remark = first_rows(say, len(self.points), k)
        has_squares = step.squares.size <= ONE_BY_ONE * FEW_CLUSTERS
        shares = drifted(worked.shares, step.round)
        rows: list[Row] = []
        for i, name in enumerate(self.names[:count]):
            gaps = blanks(step.squares[i], worked.squares[:, i]) if has_squares else []
            rows.append([name, *gaps, *self._shares(step, i, shares[:, i])])
        head = [say("cluster.point"), *(f"{d}²" for d in subscripted("d", k) if has_squares), *subscripted("u", k)]
        prompt = say.sentences(say("ask.shared" if has_squares else "ask.memberships", t=step.round), remark)
        return Question(prompt, rows, say("hint.shares"), head=head, use="sheet")

    @for_step
    def averaged(self, step: Averaged) -> Question | None:
        """The picture has the memberships to two decimals only, so the prompt gives them."""
        if not self._is_one_by_one(step.round) or not step.mass:
            return None
        say, j, shares = self.say, step.cluster, step.state.memberships[:, step.cluster]
        slips = {"no-power": shares @ self.points / shares.sum(), "over-n": step.total / len(shares)}
        row: Row = [self.centres[j], *blanks(step.state.centres[j], self._by_hand[step.round - 1].centres[:, j], slips)]
        prompt = say("ask.averaged", t=step.round, centre=self.centres[j], m=self.m, shares=in_order(say, shares))
        return Question(prompt, [row], say("hint.centre"), head=self.features)

    @for_step
    def moved(self, step: Moved) -> Question | None:
        say, t = self.say, step.round
        if not self._is_tabled(step) or self._is_one_by_one(t) or t >= self.view.rounds:
            return None
        rows = named_rows(self.centres, step.state.centres, self._by_hand[t - 1].centres)
        return Question(say("ask.moved", t=t), rows, say("hint.centre"), head=self.features, use="sheet")

    @for_step
    def ended(self, step: Converged | GaveUp) -> Question | None:
        if not self.has_tables:
            return None
        say, hand, last, centres = self.say, Hand(), self._by_hand[-1], step.state.centres
        gaps = _squares(hand, hand.copy(self.points), last.centres)
        worked = hand.significant(hand.significant(last.shares**self.m) * gaps).sum(axis=(1, 2))
        objective: Row = ["J", Blank(step.objective, worked=step.objective + worked - worked[0])]
        if self._is_one_by_one(self.view.rounds):
            return Question(say("ask.objective"), [objective], say("hint.objective"), use="sheet", is_result=True)
        rows = named_rows(self.centres, centres, outcomes([done.centres for done in self._by_hand], centres))
        rows.append([*objective, *[""] * (len(self.features) - 2)])
        prompt, hint = say("ask.result", t=self.view.rounds), say.sentences(say("hint.centre"), say("hint.objective"))
        return Question(prompt, rows, hint, head=self.features, use="sheet", is_result=True)

    def _is_tabled(self, step: Step) -> bool:
        return self.has_tables and step.round <= MOST_ROUNDS

    def _is_one_by_one(self, t: int) -> bool:
        return self.is_few and t <= FIRST_ROUNDS

    def _shares(self, step: Measured | Shared, row: int, worked: Floats) -> list[Blank]:
        gaps = step.squares[row]
        slips = {"unsquared": memberships(np.sqrt(gaps)[None], self.m)[0], "inverted": gaps / (gaps.sum() or 1)}
        return blanks(step.state.memberships[row], worked, slips)

    @cached_property
    def _by_hand(self) -> list[FuzzyRound]:
        hand, start, done = Hand(), self.view.start, []
        points, centres, shares = hand.copy(self.points), hand.copy(start.centres), hand.copy(start.memberships)
        if not len(start.centres):
            centres = _centres(hand, points, shares**self.m, 0 * points[:, :1])
            done.append(FuzzyRound(0 * shares, shares, centres))
        for _ in hand.rounds(min(self.view.rounds, SETTLED) - len(done)):
            written = _squares(hand, points, centres)
            shares = _shared(hand, written, self.m)
            centres = _centres(hand, points, shares**self.m, centres)
            done.append(FuzzyRound(written, shares, centres))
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
