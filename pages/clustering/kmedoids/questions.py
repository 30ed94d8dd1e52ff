"""What the k-medoids lesson asks, and its statement as an exam problem."""

from functools import cached_property

import numpy as np

from dm_core.clustering.kmedoids import Compared, Converged, Medoids, Started, Swapped, Tried, assign, swap
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.arithmetic import written_matrix
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Blank, Bound, Question, Row
from dm_viz.spec.sizes import PAIRS_BY_HAND
from dm_viz.views.matrix import as_shown

from ..common.questions import limits, long_run
from .view import KMedoidsView

SWAPS, CANDIDATES = 60, 4
"""Of more swaps than this, a round asks only for those that bring in one of a few objects."""


class KMedoidsQuestions(Questions[KMedoidsView]):
    def bounds(self) -> list[Bound]:
        return [] if self.view.has_matrix else limits(self.job, PAIRS_BY_HAND, len(self.view.model.medoids))

    def statement(self) -> Explanation:
        say, medoids = self.say, self.named(self.view.first(Started).state.medoids)
        task = say("statement", k=len(medoids), medoids=medoids)
        return self.pose(task, say(f"hierarchy.{self.job.data.kind}"), long_run(say, self.view.rounds))

    def at(self, step: Step) -> Question | None:
        return super().at(step) if self.has_tables and step.round <= MOST_ROUNDS else None

    @for_step
    def started(self, step: Started) -> Question:
        slips = {"squared": (step.state.gaps**2).sum()}
        cost = Blank(step.state.cost, slips=slips, worked=_cost(self._by_hand, step.state.medoids))
        return Question(self.say("ask.started"), [["E", cost]], self.say("hint.cost"), use="sheet")

    @for_step
    def tried(self, step: Tried) -> Question | None:
        """Two more students read the picture's matrix, and take the old cost from it or from the prompt."""
        if not self.view.has_matrix or step.round > 1:
            return None
        state, shown = step.state, as_shown(self.view.distances)[None]
        read = _cost(shown, swap(state.medoids, step.slot, step.new)) - [*_cost(shown, state.medoids), state.cost]
        prompt = self.say("ask.tried", swap=self.view.swap_name(state, step.slot, step.new), cost=state.cost)
        row: Row = ["ΔE", self._change(state, step.slot, step.new, read)]
        return Question(prompt, [row], self.say("hint.change"), use="quiz")

    @for_step
    def compared(self, step: Compared) -> Question:
        say, medoids = self.say, step.state.medoids
        others, prompt = np.setdiff1d(np.arange(len(self.names)), medoids), say("ask.compared", t=step.round)
        if (count := len(others) * len(medoids)) > SWAPS:
            best = step.best[0][1] if step.best else step.changes.min(axis=0).argmin()
            rest = others[others != best]
            others = np.union1d([best], rest[np.linspace(0, len(rest) - 1, CANDIDATES + 1, dtype=int)[1:-1]])
            prompt = say("ask.some", t=step.round, count=count)
        rows: list[Row] = [
            [say("in", name=self.names[new]), *(self._change(step.state, j, new) for j in range(len(medoids)))]
            for new in others.tolist()
        ]
        head = ["", *(say("out", name=name) for name in self.named(medoids))]
        return Question(prompt, rows, say("hint.change"), head=head, use="sheet")

    @for_step
    def swapped(self, step: Swapped) -> Question:
        before, cost, worked = step.before.cost, step.state.cost, _cost(self._by_hand, step.state.medoids)
        if self.view.has_matrix:
            # The picture has the old cost and the change to two decimals.
            worked = np.append(worked, round(before, 2) + round(cost - before, 2))
        row: Row = ["E", Blank(cost, worked=worked, rivals=[before])]
        prompt = self.say("ask.swapped", t=step.round)
        return Question(prompt, [row], self.say("hint.swapped"), use="both" if self.view.has_matrix else "sheet")

    @for_step
    def converged(self, step: Converged) -> Question | None:
        if self.view.has_matrix and self.view.rounds <= FIRST_ROUNDS:
            return None
        state = step.state
        rows: list[Row] = [
            [self.say("ask.medoids"), Blank(frozenset(self.named(state.medoids)), self.names)],
            ["E", Blank(state.cost, worked=_cost(self._by_hand, state.medoids))],
        ]
        return Question(self.say("ask.result"), rows, self.say("hint.result"), use="sheet", is_result=True)

    def _change(self, state: Medoids, slot: int, new: int, others: Floats | tuple[()] = ()) -> Blank:
        distances = self.view.distances
        after = assign(distances, swap(state.medoids, slot, new))
        change, own = after.cost - state.cost, state.labels == slot
        slips = {
            "total": after.cost,
            "sign": -change,
            "old-medoid": change - after.gaps[state.medoids[slot]],
            "unmoved": (distances[own, new] - state.gaps[own]).sum(),
        }
        worked = _cost(self._by_hand, after.medoids) - _cost(self._by_hand, state.medoids)
        return Blank(change, slips=slips, worked=np.append(worked, others))

    @cached_property
    def _by_hand(self) -> Floats:
        return written_matrix(Hand(), self.job)


def _cost(distances: Floats, medoids: Ints) -> Floats:
    """From each student's distances (students, n, n)."""
    costs: Floats = distances[:, medoids].min(axis=1).sum(axis=1)
    return costs
