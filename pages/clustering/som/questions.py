"""What the lesson on self-organising maps asks, and its statement as an exam problem."""

from functools import cached_property

import numpy as np

from dm_core.clustering.som import NEIGHBOURHOODS, Competed, Diverged, Finished, Pulled, Swept, places
from dm_core.numeric import squared_distances, tied_least
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.arithmetic import outcomes, squares
from dm_viz.lesson.blanks import Row, blanks, least, named_rows
from dm_viz.lesson.hand import PLAIN, SETTLED, SMALL, Hand
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Bound, Question, within
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import num
from dm_viz.views.grid import Grid

from ..common.questions import FEATURES, feature_titles, in_full, long_run
from .settings import DECAY, EPOCHS, GRID, RADIUS, RATE, SHUFFLE
from .working import FEW, UPDATE, Working, least_few

UNITS = 9
"""A map of up to this many units can be trained by hand."""
CALLS = 8
"""The result's prompt can name so many winners that rounding leaves in doubt."""


class Questions:
    def __init__(self, working: Working, end: Finished) -> None:
        self.working, self.end, self.job, self.say = working, end, working.job, working.say
        self.points, self.units = working.points, working.units
        self.bounds = [Bound("features", self.points.shape[1], FEATURES)]
        self.is_whole = len(self.points) <= BY_HAND and len(self.units) <= UNITS
        """The student trains the map from its start. Otherwise each table gives the figures that it needs."""
        self.has_epochs = self.is_whole and not self.job[SHUFFLE] and not isinstance(end, Diverged)
        """The student can go on beyond the turns that are asked one by one."""

    def statement(self) -> Explanation:
        say, job, working, (rows, columns) = self.say, self.job, self.working, self.job[GRID]
        text = say.sentences(
            say("statement", rows=rows, columns=columns, t=job[EPOCHS], rate=job[RATE]),
            say("statement.shuffled" if job[SHUFFLE] else "statement.order"),
            say("statement.radius", radius=job[RADIUS]) if working.rules else say("statement.winner"),
            working.fence,
            say("statement.decay", decay=job[DECAY]) if job[DECAY] != 1 and job[EPOCHS] > 1 else "",
            long_run(say, self.end.epochs) if self.has_epochs else "",
            say("statement.small") if self.has_epochs and self.end.rate < SMALL else "",
            "" if self.is_whole else say("tables.given"),
        )
        listed = [[name, in_full(weights)] for name, weights in zip(self.units[:UNITS], working.start, strict=False)]
        foot = say("grid.more", shown=UNITS, count=len(self.units)) if len(self.units) > UNITS else ""
        grid = Grid([say("unit"), say("weights")], listed, foot=foot)
        return Explanation(say("title"), text, [UPDATE, *working.rules], grid)

    def ask(self, step: Step) -> Question | None:
        if not within(self.bounds):
            return None
        one_by_one, is_long = len(self.working.contests) // len(self.points), self.end.epochs > FIRST_ROUNDS
        match step:
            case Competed():
                return self._winner(step)
            case Pulled() if self.working.is_worked(step):
                return self._weights(step)
            case Finished() if is_long:
                return self._trained() if self.has_epochs and len(self._calls) <= CALLS else self._last_point()
            case Swept() if is_long and step.round == self.end.epochs:
                return None
            case Swept() if self.has_epochs and one_by_one < step.round <= MOST_ROUNDS:
                worked = self._by_hand[step.round * len(self.points)]
                prompt = self.say.sentences(self.say("ask.swept", t=step.round), self._close(step.round))
                return self._map(prompt, step.weights, worked)
        return None

    def _winner(self, step: Competed) -> Question:
        hand, x = Hand(), self.points[step.point]
        shown = np.arange(len(self.units)) if self.is_whole else np.sort(least_few(step.squares, FEW))
        turn = self.working.contests.index(step)
        held = self._by_hand[turn] if self.is_whole else hand.copy(step.weights[shown])
        worked = squares(hand, hand.copy([x]) - held)
        rows = self._contest(shown, step.weights, step.squares, worked, self.working.small)
        prompt = self.say("ask.competed", name=self.working.names[step.point], at=in_full(x), t=step.round)
        return Question(prompt, rows, self.say("hint.contest"))

    def _last_point(self) -> Question:
        """Nobody reaches this ending by hand, so the weights of the first point's nearest units are given."""
        hand, x, weights = Hand(), self.points[0], self.end.weights
        exact = ((x - weights) ** 2).sum(axis=1)
        shown = np.sort(least_few(exact, FEW))
        rows = self._contest(shown, weights, exact, squares(hand, hand.copy([x]) - hand.copy(weights[shown])), False)
        prompt = self.say("ask.last", name=self.working.names[0], at=in_full(x))
        return Question(prompt, rows, self.say("hint.contest"), use="sheet", is_result=True)

    def _contest(self, shown: Ints, weights: Floats, exact: Floats, worked: Floats, is_bare: bool) -> list[Row]:
        """A small map's weights are in the picture and in the student's last table, so its labels are bare."""
        options, gaps = [self.units[j] for j in shown], exact[shown]
        rows: list[Row] = [
            [name if is_bare else f"{name} {in_full(weights[j])}", blank]
            for j, name, blank in zip(shown, options, blanks(gaps, worked, {"root": gaps**0.5}), strict=True)
        ]
        return [*rows, [self.say("winner"), least(options, gaps, worked)]]

    def _weights(self, step: Pulled) -> Question:
        say, x, is_bare = self.say, self.points[step.point], self.working.small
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
            say("ask.pulled", rate=step.rate, name=self.working.names[step.point], at=in_full(x), t=step.round),
            say("statement.radius", radius=step.radius) if self.working.rules and is_bare else "",
            self.working.fence,
        )
        return Question(prompt, rows, say("hint.pull"), head=[say("unit"), *feature_titles(self.job)])

    def _trained(self) -> Question:
        worked = outcomes(self._by_hand[:: len(self.points)], self.end.weights)
        prompt = self.say.sentences(self.say("ask.result", t=self.end.epochs), self._close())
        return self._map(prompt, self.end.weights, worked, is_result=True)

    def _close(self, epoch: int | None = None) -> str:
        """The doubtful winners of an epoch, or of them all."""
        calls = [call for t, call in self._calls if epoch in (None, t)]
        return self.say("ask.close", calls=self.say("list.comma").join(calls)) if calls else ""

    @cached_property
    def _calls(self) -> list[tuple[int, str]]:
        """The epoch and the words for each turn that is not asked by itself, and whose winner rounding can change."""
        calls = []
        for turn in range(len(self.working.contests), len(self._by_hand) - 1):
            epoch, i = divmod(turn, len(self.points))
            gaps = self.points[i] - self._by_hand[turn]
            winner, worked = tied_least((gaps[0] ** 2).sum(axis=1))[0], squares(Hand(), gaps)[:-PLAIN]
            if (np.delete(worked, winner, axis=1) <= worked[:, [winner]]).any():
                call = self.say("ask.call", t=epoch + 1, name=self.working.names[i], unit=self.units[winner])
                calls.append((epoch + 1, call))
        return calls

    def _map(self, prompt: str, weights: Floats, worked: Floats, is_result: bool = False) -> Question:
        rows, head = named_rows(self.units, weights, worked), [self.say("unit"), *feature_titles(self.job)]
        return Question(prompt, rows, self.say("hint.pull"), head=head, use="sheet", is_result=is_result)

    def _pulled(self, hand: Hand, weights: Floats, x: Floats, strides: Floats) -> Floats:
        """The weights (students, u, d) after each has gone its stride (students, u) of the way to x."""
        moved = hand.write(weights + hand.write(strides[..., None] * (x - weights)))
        return moved.clip(*self._box) if self.working.fence else moved

    @cached_property
    def _box(self) -> tuple[Floats, Floats]:
        everything = np.vstack([self.points, self.working.start])
        return everything.min(axis=0), everything.max(axis=0)

    def _epochs(self) -> list[list[int]]:
        """The rows that the student presents, epoch by epoch."""
        n = len(self.points)
        if self.has_epochs:
            return [list(range(n))] * min(self.end.epochs, SETTLED)
        rows = [step.point for step in self.working.contests]
        return [rows[at : at + n] for at in range(0, len(rows), n)]

    @cached_property
    def _by_hand(self) -> list[Floats]:
        """The students' weights (students, u, d) at the start and after each turn. They keep to the run's winners."""
        hand, job, epochs = Hand(), self.job, self._epochs()
        points, weights = hand.copy(self.points), [hand.copy(self.working.start)]
        apart = squared_distances(places(job[GRID]), places(job[GRID]))
        rate, radius = hand.copy([[job[RATE]]]), hand.copy([[job[RADIUS]]])
        for t in hand.rounds(len(epochs)):
            pulls = hand.write(NEIGHBOURHOODS[self.working.shape](apart / radius.clip(1e-3) ** 2))
            strides = hand.significant(rate * pulls)
            rate, radius = hand.significant(rate * job[DECAY]), hand.write(radius * job[DECAY])
            for i, _ in zip(epochs[t - 1], hand.rounds(len(self.points)), strict=False):
                winner = tied_least(((self.points[i] - weights[-1][0]) ** 2).sum(axis=1))[0]
                weights.append(self._pulled(hand, weights[-1], points[:, [i]], strides[:, winner]))
        return weights
