"""What the k-medoids lesson asks, and its statement as an exam problem."""

from functools import cached_property

import numpy as np

from dm_core.clustering.kmedoids import Compared, Converged, Medoids, Started, Swapped, Tried, assign, swap
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.arithmetic import written_matrix
from dm_viz.lesson.blanks import Row
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Blank, Question, within
from dm_viz.spec.sizes import PAIRS_BY_HAND
from dm_viz.views.matrix import SHOWN, as_shown

from ..common.questions import limits, long_run
from .working import Working

SWAPS, CANDIDATES = 60, 4
"""Of more swaps than this, a round asks only for those that bring in one of a few objects."""


class Questions:
    def __init__(self, working: Working) -> None:
        self.working, self.job, self.say, self.names = working, working.job, working.say, working.names
        self.is_few = len(self.names) <= SHOWN
        """The picture has the distances, so the player can ask too."""
        self.bounds = [] if self.is_few else limits(self.job, PAIRS_BY_HAND, len(working.start.medoids))

    def statement(self) -> Explanation:
        say, medoids = self.say, self.working.named(self.working.start.medoids)
        task = say("statement", k=len(medoids), medoids=medoids)
        text = say.sentences(task, say(f"hierarchy.{self.job.data.kind}"), long_run(say, len(self.working.rounds)))
        return Explanation(say("title"), text)

    def ask(self, step: Step) -> Question | None:
        say = self.say
        if not within(self.bounds) or step.round > MOST_ROUNDS:
            return None
        match step:
            case Started():
                slips = {"squared": (step.state.gaps**2).sum()}
                cost = Blank(step.state.cost, slips=slips, worked=_cost(self._by_hand, step.state.medoids))
                return Question(say("ask.started"), [["E", cost]], say("hint.cost"), use="sheet")
            case Tried() if self.is_few and step.round == 1:
                return self._one_swap(step)
            case Compared():
                return self._swaps(step)
            case Swapped():
                return self._swapped(step)
            case Converged() if not self.is_few or len(self.working.rounds) > FIRST_ROUNDS:
                return self._result(step.state)
        return None

    def _one_swap(self, step: Tried) -> Question:
        """Two more students read the picture's matrix, and take the old cost from it or from the prompt."""
        state, shown = step.state, as_shown(self.working.distances)[None]
        read = _cost(shown, swap(state.medoids, step.slot, step.new)) - [*_cost(shown, state.medoids), state.cost]
        prompt = self.say("ask.tried", swap=self.working.swap_name(state, step.slot, step.new), cost=state.cost)
        row: Row = ["ΔE", self._change(state, step.slot, step.new, read)]
        return Question(prompt, [row], self.say("hint.change"), use="quiz")

    def _swaps(self, step: Compared) -> Question:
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
        head = ["", *(say("out", name=name) for name in self.working.named(medoids))]
        return Question(prompt, rows, say("hint.change"), head=head, use="sheet")

    def _swapped(self, step: Swapped) -> Question:
        before, cost, worked = step.before.cost, step.state.cost, _cost(self._by_hand, step.state.medoids)
        if self.is_few:
            # The picture has the old cost and the change to two decimals.
            worked = np.append(worked, round(before, 2) + round(cost - before, 2))
        row: Row = ["E", Blank(cost, worked=worked, rivals=[before])]
        prompt = self.say("ask.swapped", t=step.round)
        return Question(prompt, [row], self.say("hint.swapped"), use="both" if self.is_few else "sheet")

    def _result(self, state: Medoids) -> Question:
        rows: list[Row] = [
            [self.say("ask.medoids"), Blank(frozenset(self.working.named(state.medoids)), self.names)],
            ["E", Blank(state.cost, worked=_cost(self._by_hand, state.medoids))],
        ]
        return Question(self.say("ask.result"), rows, self.say("hint.result"), use="sheet", is_result=True)

    def _change(self, state: Medoids, slot: int, new: int, others: Floats | tuple[()] = ()) -> Blank:
        distances = self.working.distances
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
