"""What the lesson on self-organising maps asks, and its statement as an exam problem."""

from functools import cached_property

import numpy as np

from dm_core.clustering import som
from dm_core.clustering.som import Competed, Diverged, Ended, Pulled, Swept
from dm_core.numeric import tied_least
from dm_core.steps import Floats, Ints
from dm_viz.lesson.arithmetic import outcomes, squares
from dm_viz.lesson.blanks import blanks, least, named_rows
from dm_viz.lesson.hand import PLAIN, SETTLED, SMALL, Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Bound, Question, Row
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import num
from dm_viz.views.grid import Grid

from ..common.questions import FEATURES, in_full, long_run
from .settings import DECAY, EPOCHS, GRID, NEIGHBOURHOOD, RADIUS, RATE, SHUFFLE, has_radius
from .view import FEW_UNITS, MapView, least_few

UNITS = 9
"""A map of up to this many units can be trained by hand."""
CALLS = 8
"""The result's prompt can name so many winners that rounding leaves in doubt."""


class MapQuestions(Questions[MapView]):
    def set_up(self) -> None:
        self.points, self.units, self.end = self.view.points, self.view.units, self.view.model
        self.features = [self.say("unit"), *self.job.samples.titles]
        self.is_whole = len(self.points) <= BY_HAND and len(self.units) <= UNITS
        """The student trains the map from its start. Otherwise each table gives the figures that it needs."""
        self.has_epochs = self.is_whole and not self.job[SHUFFLE] and not isinstance(self.end, Diverged)
        """The student can go on beyond the turns that are asked one by one."""

    def bounds(self) -> list[Bound]:
        return [Bound("features", self.points.shape[1], FEATURES)]

    def statement(self) -> Explanation:
        say, job, (rows, columns) = self.say, self.job, self.job[GRID]
        listed = [[name, in_full(weights)] for name, weights in zip(self.units[:UNITS], self.view.start, strict=False)]
        return self.pose(
            say("statement", rows=rows, columns=columns, t=job[EPOCHS], rate=job[RATE]),
            say("statement.shuffled" if job[SHUFFLE] else "statement.order"),
            say("statement.radius", radius=job[RADIUS]) if has_radius(job) else say("statement.winner"),
            self.view.fence,
            say("statement.decay", decay=job[DECAY]) if job[DECAY] != 1 and job[EPOCHS] > 1 else "",
            long_run(say, self.end.epochs) if self.has_epochs else "",
            say("statement.small") if self.has_epochs and self.end.rate < SMALL else "",
            "" if self.is_whole else say("tables.given"),
            formulas=self.view.rules,
            grid=Grid([say("unit"), say("weights")], listed).part_of(len(self.units), say),
        )

    @for_step
    def competed(self, step: Competed) -> Question | None:
        if not self.has_tables:
            return None
        x, hand = self.points[step.point], Hand()
        shown = np.arange(len(self.units)) if self.is_whole else np.sort(least_few(step.squares, FEW_UNITS))
        held = self._by_hand[self.view.contests.index(step)] if self.is_whole else hand.copy(step.weights[shown])
        rows = self._contest(shown, step.weights, step.squares, squares(hand, hand.copy([x]) - held), self.view.is_tiny)
        prompt = self.say("ask.competed", name=self.names[step.point], at=in_full(x), t=step.round)
        return Question(prompt, rows, self.say("hint.contest"))

    @for_step
    def pulled(self, step: Pulled) -> Question | None:
        if not self.has_tables or not self.view.is_worked(step):
            return None
        say, x, is_bare = self.say, self.points[step.point], self.view.is_tiny
        if self.is_whole:
            shown, worked = np.arange(len(self.units)), self._by_hand[step.turn + 1]
        else:
            hand, shown = Hand(), np.unique(step.apart, return_index=True)[1][:2]
            strides = hand.write(hand.copy([step.rate]) * hand.copy(step.pulls[shown]))
            worked = self._pulled(hand, hand.copy(step.previous[shown]), hand.copy([x]), strides)
        rows: list[Row] = []
        for at, j in enumerate(shown):
            old, new = step.previous[j], step.weights[j]
            slips = {"full-pull": old + step.rate * (x - old), "backwards": 2 * old - new, "left-out": old}
            label = self.units[j] if is_bare else f"{self.units[j]} {in_full(old)}, h = {num(step.pulls[j])}"
            rows.append([label, *blanks(new, worked[:, at], slips)])
        prompt = say.sentences(
            say("ask.pulled", rate=step.rate, name=self.names[step.point], at=in_full(x), t=step.round),
            say("statement.radius", radius=step.radius) if has_radius(self.job) and is_bare else "",
            self.view.fence,
        )
        return Question(prompt, rows, say("hint.pull"), head=self.features)

    @for_step
    def swept(self, step: Swept) -> Question | None:
        t, n = step.round, len(self.points)
        one_by_one, is_result = len(self.view.contests) // n, t == self.end.epochs and t > FIRST_ROUNDS
        if not self.has_tables or not self.has_epochs or is_result or not one_by_one < t <= MOST_ROUNDS:
            return None
        prompt = self.say.sentences(self.say("ask.swept", t=t), self._close(t))
        return self._map(prompt, step.weights, self._by_hand[t * n])

    @for_step
    def ended(self, step: Ended) -> Question | None:
        if not self.has_tables or step.epochs <= FIRST_ROUNDS:
            return None
        if not self.has_epochs or len(self._calls) > CALLS:
            return self._last_point()
        worked = outcomes(self._by_hand[:: len(self.points)], step.weights)
        prompt = self.say.sentences(self.say("ask.result", t=step.epochs), self._close())
        return self._map(prompt, step.weights, worked, is_result=True)

    def _last_point(self) -> Question:
        """Nobody reaches this ending by hand, so the weights of the first point's nearest units are given."""
        hand, x, weights = Hand(), self.points[0], self.end.weights
        exact = ((x - weights) ** 2).sum(axis=1)
        shown = np.sort(least_few(exact, FEW_UNITS))
        rows = self._contest(shown, weights, exact, squares(hand, hand.copy([x]) - hand.copy(weights[shown])), False)
        prompt = self.say("ask.last", name=self.names[0], at=in_full(x))
        return Question(prompt, rows, self.say("hint.contest"), use="sheet", is_result=True)

    def _contest(self, shown: Ints, weights: Floats, exact: Floats, worked: Floats, is_bare: bool) -> list[Row]:
        """A small map's weights are in the picture and in the student's last table, so its labels are bare."""
        options, gaps = [self.units[j] for j in shown], exact[shown]
        rows: list[Row] = [
            [name if is_bare else f"{name} {in_full(weights[j])}", blank]
            for j, name, blank in zip(shown, options, blanks(gaps, worked, {"root": gaps**0.5}), strict=True)
        ]
        return [*rows, [self.say("winner"), least(options, gaps, worked)]]

    def _close(self, epoch: int | None = None) -> str:
        """The doubtful winners of an epoch, or of them all."""
        calls = [call for t, call in self._calls if epoch in (None, t)]
        return self.say("ask.close", calls=self.say.commas(calls)) if calls else ""

    @cached_property
    def _calls(self) -> list[tuple[int, str]]:
        """The epoch and the words for each turn that is not asked by itself, and whose winner rounding can change."""
        calls = []
        for turn in range(len(self.view.contests), len(self._by_hand) - 1):
            epoch, i = divmod(turn, len(self.points))
            gaps = self.points[i] - self._by_hand[turn]
            winner, worked = tied_least((gaps[0] ** 2).sum(axis=1))[0], squares(Hand(), gaps)[:-PLAIN]
            if (np.delete(worked, winner, axis=1) <= worked[:, [winner]]).any():
                call = self.say("ask.call", t=epoch + 1, name=self.names[i], unit=self.units[winner])
                calls.append((epoch + 1, call))
        return calls

    def _map(self, prompt: str, weights: Floats, worked: Floats, is_result: bool = False) -> Question:
        rows = named_rows(self.units, weights, worked)
        return Question(prompt, rows, self.say("hint.pull"), head=self.features, use="sheet", is_result=is_result)

    def _pulled(self, hand: Hand, weights: Floats, x: Floats, strides: Floats) -> Floats:
        """The weights (students, u, d) after each has gone its stride (students, u) of the way to x."""
        moved = hand.write(weights + hand.write(strides[..., None] * (x - weights)))
        return moved.clip(*som.box(self.points, self.view.start)) if self.view.fence else moved

    def _epochs(self) -> list[list[int]]:
        """The rows that the student presents, epoch by epoch."""
        n = len(self.points)
        if self.has_epochs:
            return [list(range(n))] * min(self.end.epochs, SETTLED)
        rows = [step.point for step in self.view.contests]
        return [rows[at : at + n] for at in range(0, len(rows), n)]

    @cached_property
    def _by_hand(self) -> list[Floats]:
        """The students' weights (students, u, d) at the start and after each turn. They keep to the run's winners."""
        hand, job = Hand(), self.job
        points, weights = hand.copy(self.points), [hand.copy(self.view.start)]
        apart, neighbourhood = som.grid_squares(job[GRID]), som.NEIGHBOURHOODS[job[NEIGHBOURHOOD]]
        rate, radius = hand.copy([[job[RATE]]]), hand.copy([[job[RADIUS]]])
        for rows in hand.each(self._epochs()):
            pulls = hand.write(neighbourhood(apart / radius.clip(som.LEAST_RADIUS) ** 2))
            strides = hand.significant(rate * pulls)
            rate, radius = hand.significant(rate * job[DECAY]), hand.write(radius * job[DECAY])
            for i in hand.each(rows):
                winner = tied_least(((self.points[i] - weights[-1][0]) ** 2).sum(axis=1))[0]
                weights.append(self._pulled(hand, weights[-1], points[:, [i]], strides[:, winner]))
        return weights
