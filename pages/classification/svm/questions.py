"""What the SVM lesson asks: the stages of an update, the line that it gives, and the finished machine."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from dm_core.classification.svm import Clipped, Converged, Moving, Solved, Started, Updated
from dm_core.classification.svm_model import Machine
from dm_core.steps import Floats
from dm_viz.lesson.blanks import blanks
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import MOST_ROUNDS, Blank, Bound, Question, Row
from dm_viz.spec.common import SCALE
from dm_viz.text.numbers import num, point, subscript

from . import questions_by_hand as by_hand
from .view import BEST, ETA, STAGED, SvmView, is_flat, kernel_formula, signed

MOST_FEATURES = 10
KERNEL_ROWS = 5
"""The kernel matrix is asked for up to this many rows."""
LISTED = 12
"""The result asks for each row's α up to this many."""
ON_MARGIN = 1e-3
"""Training stops this close to the optimum, in f."""


class SvmQuestions(Questions[SvmView]):
    def set_up(self) -> None:
        self.machine, self.problem = self.view.model[-1], self.view.model[-1].problem
        self.is_linear, self.is_binary = self.view.is_linear, len(self.view.classes) == 2
        self.updates = [step for step in self.view.updates if step.round <= MOST_ROUNDS]
        self.is_short = len(self.view.updates) <= STAGED
        """Every update is worked stage by stage, and the result comes from them."""
        self.touching = np.flatnonzero(self.machine.margins < 1 + ON_MARGIN)
        """The rows on the margin or inside it. Which of them have α > 0 can depend on the order of the updates."""
        is_in_reach = len(self.touching) <= (LISTED if self.is_linear else LISTED // 2)
        is_solvable = (is_in_reach or len(self.view.updates) <= MOST_ROUNDS) and not is_flat(self.machine)
        has_converged = bool(self.view.every(Converged))
        self.has_result = has_converged and (bool(self.machine.norm) if self.is_short else is_solvable)

    def bounds(self) -> list[Bound]:
        classes, features = len(self.view.classes), self.problem.x.shape[1]
        return [*super().bounds(), Bound("classes", classes, 2), Bound("features", features, MOST_FEATURES)]

    def statement(self) -> Explanation:
        say, problem = self.say, self.problem
        negative, positive = (self.view.classes[label] for label in problem.classes)
        task = say("statement", c=num(problem.c), positive=positive, negative=negative)
        pairs = ("({}, {})".format(*self.view.pair_names(step)) for step in self.updates)
        order = say("statement.pairs" if self.is_short else "statement.first", pairs=say.commas(pairs))
        ending = say("statement.reached" if self.is_short else "statement.optimum")
        plan = say.sentences(order, ending if self.has_result else "", say("tables.small"))
        return self.pose(
            say("scaled") if self.job[SCALE] else "",
            task,
            say("used", features=self.job.samples.titles),
            plan if self.is_binary else say("combined"),
            formulas=[kernel_formula(problem.kernel), BEST, ETA, "E = f(x) - y"],
        )

    @for_step
    def started(self, step: Started) -> Question | None:
        problem, names = self.problem, self.names
        if not self.has_tables or self.is_linear or len(names) > KERNEL_ROWS:
            return None
        gram, worked = problem.kernel(problem.x, problem.x), by_hand.gram(problem)
        rows: list[Row] = [
            [name, *(Blank(gram[i, j], worked=worked[:, i, j]) if j >= i else "" for j in range(len(names)))]
            for i, name in enumerate(names)
        ]
        return Question(self.say("ask.matrix"), rows, self.say("hint.matrix"), head=["K", *names], use="sheet")

    @for_step
    def solved(self, step: Solved) -> Question | None:
        if not self.is_binary or not np.isfinite(step.move.wanted):
            return None
        say, machine, pair, worked = self.say, step.machine, step.pair.rows, self._stages(step)
        old, wanted, (kii, kjj, kij) = machine.alpha[step.pair.j], step.move.wanted, step.move.k
        slips = {"direction": 2 * old - wanted, "change": wanted - old}
        rows: list[Row] = [
            ["η", Blank(step.pair.etas[step.pair.j], slips={"no-two": kii + kjj - kij}, worked=worked.eta)],
            ["αⱼ*", Blank(wanted, slips=slips, worked=worked.wanted)],
        ]
        first, second = self.view.pair_names(step)
        prompt, kernel = say("ask.solved", t=step.round, i=first, j=second), say("ask.kernel", k=point(step.move.k))
        if not self.has_tables:
            prompt = say.sentences(prompt, self._given(step), say("ask.errors", errors=[*machine.errors[pair]]), kernel)
            return Question(prompt, rows, say("hint.solved"), use="quiz")
        gap = machine.errors[step.pair.i] - machine.errors[step.pair.j]
        rows.insert(0, ["Eᵢ − Eⱼ", Blank(gap, slips={"direction": -gap}, worked=worked.gap)])
        places = [point(x, 4, MOST_FEATURES) for x in self.problem.x[pair]]
        where = say("ask.rows", x=places, y=list(map(signed, self.problem.y[pair])))
        return Question(say.sentences(prompt, where, "" if self.is_linear else kernel), rows, say("hint.solved"))

    @for_step
    def clipped(self, step: Clipped) -> Question | None:
        if not self.is_binary or not np.isfinite(step.move.wanted):
            return None
        say, move, worked = self.say, step.move, self._stages(step)
        ends = ("L", move.low, worked.low), ("H", move.high, worked.high)
        rows: list[Row] = [[name, Blank(end, worked=got)] for name, end, got in ends if end < np.inf]
        rows += self._alphas(step, step.machine)
        same = self.problem.y[step.pair.i] == self.problem.y[step.pair.j]
        prompt, hint = say("ask.clipped", t=step.round), say("hint.same" if same else "hint.different")
        if self.has_tables:
            return Question(prompt, rows, hint)
        wanted = say("ask.wanted", wanted=move.wanted, c=self.problem.c)
        return Question(say.sentences(prompt, self._given(step), wanted), rows, hint, use="quiz")

    @for_step
    def updated(self, step: Updated) -> Question | None:
        is_staged = step.round <= STAGED
        if not self.has_tables or step.round > MOST_ROUNDS or (is_staged and not self.is_linear):
            return None
        say, machine, (_, alpha) = self.say, step.machine, self._carried[step.round - 1]
        rows = self._weights(machine, by_hand.weights(Hand(), machine, alpha)) if self.is_linear else []
        if is_staged:
            return Question(say("ask.updated", t=step.round), rows, say("hint.updated"), use="sheet")
        first, second = self.view.pair_names(step)
        prompt = say("ask.whole", t=step.round, i=first, j=second)
        return Question(prompt, self._alphas(step, step.before) + rows, say("hint.whole"), use="sheet")

    @for_step
    def converged(self, step: Converged) -> Question | None:
        if not self.has_tables or not self.has_result:
            return None
        say, machine = self.say, self.machine
        alphas = self._carried[-1][1] if self.is_short else by_hand.solved(machine)
        ws, bs, widths = by_hand.optimum(machine, alphas)
        support = self.view.row_names(machine, machine.support if self.is_short else self.touching)
        rows: list[Row] = [[say("support.count"), Blank(frozenset(support), self.names)]]
        if not self.is_short:
            rows += self._weights(machine, ws) if self.is_linear else self._every_alpha(alphas)
        if machine.free.any():
            rows.append(["b", Blank(machine.b, worked=bs)])
        width = 2 / machine.norm
        label = say("width" if self.is_linear else "width.lifted")
        rows.append([label, Blank(width, slips={"half": width / 2}, worked=widths)])
        prompt = say("ask.converged" if self.is_short else "ask.optimum")
        hint = say("hint.converged" if self.is_linear else "hint.lifted")
        return Question(prompt, rows, hint, use="sheet", is_result=True)

    def _given(self, step: Moving) -> str:
        pair = step.pair.rows
        return self.say("ask.given", y=list(map(signed, self.problem.y[pair])), alpha=list(step.machine.alpha[pair]))

    def _alphas(self, step: Moving, before: Machine) -> list[Row]:
        move, worked, (old_i, old_j) = step.move, self._stages(step), before.alpha[step.pair.rows]
        new_j = Blank(move.alpha_j, slips={"unclipped": move.wanted}, worked=worked.alpha_j, rivals=[old_j])
        new_i = Blank(move.alpha_i, slips={"balance": 2 * old_i - move.alpha_i}, worked=worked.alpha_i, rivals=[old_i])
        # Large kernel values make every α tiny.
        return [[name, replace(blank, never_zero=True)] for name, blank in (("αⱼ", new_j), ("αᵢ", new_i))]

    def _weights(self, machine: Machine, worked: Floats) -> list[Row]:
        weights = blanks(machine.w, worked, {"no-y": machine.alpha @ self.problem.x})
        return [[f"w{subscript(at)}", blank] for at, blank in enumerate(weights, 1)]

    def _every_alpha(self, worked: Floats) -> list[Row]:
        """Unless other α would give the same machine."""
        x = self.problem.x[self.touching]
        if len(self.names) > LISTED or np.linalg.matrix_rank(self.problem.kernel(x, x) + 1) < len(x):
            return []
        return [[f"α({name})", Blank(self.machine.alpha[i], worked=worked[:, i])] for i, name in enumerate(self.names)]

    def _stages(self, step: Moving) -> by_hand.UpdateByHand:
        return self._carried[step.round - 1][0] if self.has_tables else by_hand.from_prompt(step)

    @cached_property
    def _carried(self) -> list[tuple[by_hand.UpdateByHand, Floats]]:
        return by_hand.carried(self.updates)
