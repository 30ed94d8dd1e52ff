"""What the SVM lesson asks: the stages of an update, the line that it gives, and the finished machine."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from dm_core.classification.svm import Clipped, Converged, Solved, Started, Updated
from dm_core.classification.svm_model import Machine
from dm_core.steps import Floats, Step
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import MOST_ROUNDS, Blank, Bound, Question, within
from dm_viz.spec.common import SCALE
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import num, point, subscript

from . import by_hand
from .working import Working, is_flat, kernel_formula, signed

WORKED = 4
"""So many updates are shown stage by stage."""
MOST_FEATURES = 10
KERNEL_ROWS = 5
"""The kernel matrix is asked for up to this many rows."""
LISTED = 12
"""The result asks for each row's α up to this many."""
ON_MARGIN = 1e-3
"""Training stops this close to the optimum, in f."""


class Questions:
    def __init__(self, working: Working, has_converged: bool) -> None:
        self.working, self.say, self.machine = working, working.say, working.last
        self.problem = problem = self.machine.problem
        self.is_linear = problem.kernel.name == "linear"
        self.bounds = [
            Bound("table", len(working.job.samples.y), BY_HAND),
            Bound("classes", len(working.classes), 2),
            Bound("features", problem.x.shape[1], MOST_FEATURES),
        ]
        self.has_tables = within(self.bounds)
        self.updates = [step for step in working.updates if step.round <= MOST_ROUNDS]
        self.is_short = len(working.updates) <= WORKED
        """Every update is worked stage by stage, and the result comes from them."""
        self.touching = np.flatnonzero(self.machine.margins < 1 + ON_MARGIN)
        """The rows on the margin or inside it. Which of them have α > 0 can depend on the order of the updates."""
        is_in_reach = len(self.touching) <= (LISTED if self.is_linear else LISTED // 2)
        is_solvable = (is_in_reach or len(working.updates) <= MOST_ROUNDS) and not is_flat(self.machine)
        self.has_result = has_converged and (bool(self.machine.norm) if self.is_short else is_solvable)

    def statement(self) -> Explanation:
        say, problem, working = self.say, self.problem, self.working
        negative, positive = (working.classes[label] for label in problem.classes)
        task = say("statement", c=num(problem.c), positive=positive, negative=negative)
        pairs = ("({}, {})".format(*working.named(step.machine, [step.pair.i, step.pair.j])) for step in self.updates)
        order = say("statement.pairs" if self.is_short else "statement.first", pairs=say("list.comma").join(pairs))
        ending = say("statement.reached" if self.is_short else "statement.optimum") if self.has_result else ""
        rule = r"\alpha_j^* = \alpha_j + \frac{y_j (E_i - E_j)}{\eta}"
        terms = r"\eta = K_{ii} + K_{jj} - 2K_{ij}", "E = f(x) - y"
        text = say.sentences(
            say("scaled") if working.job[SCALE] else "",
            task,
            say("used", features=[feature.title for feature in working.job.samples.features]),
            say("combined") if len(working.classes) > 2 else say.sentences(order, ending, say("tables.small")),
        )
        return Explanation(say("title"), text, [kernel_formula(problem.kernel), rule, *terms])

    def ask(self, step: Step) -> Question | None:
        if step.round > MOST_ROUNDS or len(self.working.classes) > 2:
            return None
        if isinstance(step, Solved) and not isinstance(step, Updated):
            if not np.isfinite(step.move.wanted):
                return None
            return self._clip(step) if isinstance(step, Clipped) else self._best(step)
        if not self.has_tables:
            return None
        match step:
            case Started() if not self.is_linear and len(self.problem.y) <= KERNEL_ROWS:
                return self._kernel()
            case Updated() if self.is_linear or step.round > WORKED:
                return self._updated(step)
            case Converged() if self.has_result:
                return self._result()
        return None

    def _kernel(self) -> Question:
        problem, names = self.problem, self.working.job.samples.names
        gram, worked = problem.kernel(problem.x, problem.x), by_hand.gram(problem)
        rows: list[list[str | Blank]] = [
            [name, *(Blank(gram[i, j], worked=worked[:, i, j]) if j >= i else "" for j in range(len(names)))]
            for i, name in enumerate(names)
        ]
        return Question(self.say("ask.matrix"), rows, self.say("hint.matrix"), head=["K", *names], use="sheet")

    def _best(self, step: Solved) -> Question:
        say, machine, pair, worked = self.say, step.machine, [step.pair.i, step.pair.j], self._stages(step)
        old, wanted, (kii, kjj, kij) = machine.alpha[step.pair.j], step.move.wanted, step.move.k
        slips = {"direction": 2 * old - wanted, "change": wanted - old}
        rows: list[list[str | Blank]] = [
            ["η", Blank(step.pair.etas[step.pair.j], slips={"no-two": kii + kjj - kij}, worked=worked.eta)],
            ["αⱼ*", Blank(wanted, slips=slips, worked=worked.wanted)],
        ]
        first, second = self.working.named(machine, pair)
        prompt, kernel = say("ask.solved", t=step.round, i=first, j=second), say("ask.kernel", k=point(step.move.k))
        if not self.has_tables:
            prompt = say.sentences(prompt, self._given(step), say("ask.errors", errors=[*machine.errors[pair]]), kernel)
            return Question(prompt, rows, say("hint.solved"), use="quiz")
        gap = machine.errors[step.pair.i] - machine.errors[step.pair.j]
        rows.insert(0, ["Eᵢ − Eⱼ", Blank(gap, slips={"direction": -gap}, worked=worked.gap)])
        places = [point(x, 4, MOST_FEATURES) for x in self.problem.x[pair]]
        where = say("ask.rows", x=places, y=list(map(signed, self.problem.y[pair])))
        return Question(say.sentences(prompt, where, "" if self.is_linear else kernel), rows, say("hint.solved"))

    def _clip(self, step: Clipped) -> Question:
        say, move, worked = self.say, step.move, self._stages(step)
        ends = ("L", move.low, worked.low), ("H", move.high, worked.high)
        rows: list[list[str | Blank]] = [[name, Blank(end, worked=got)] for name, end, got in ends if end < np.inf]
        rows += self._alphas(step, step.machine)
        same = self.problem.y[step.pair.i] == self.problem.y[step.pair.j]
        prompt, hint = say("ask.clipped", t=step.round), say("hint.same" if same else "hint.different")
        if self.has_tables:
            return Question(prompt, rows, hint)
        wanted = say("ask.wanted", wanted=move.wanted, c=self.problem.c)
        return Question(say.sentences(prompt, self._given(step), wanted), rows, hint, use="quiz")

    def _given(self, step: Solved) -> str:
        pair = [step.pair.i, step.pair.j]
        return self.say("ask.given", y=list(map(signed, self.problem.y[pair])), alpha=list(step.machine.alpha[pair]))

    def _alphas(self, step: Solved, before: Machine) -> list[list[str | Blank]]:
        move, worked, (old_i, old_j) = step.move, self._stages(step), before.alpha[[step.pair.i, step.pair.j]]
        new_j = Blank(move.alpha_j, slips={"unclipped": move.wanted}, worked=worked.alpha_j, rivals=[old_j])
        new_i = Blank(move.alpha_i, slips={"balance": 2 * old_i - move.alpha_i}, worked=worked.alpha_i, rivals=[old_i])
        # Large kernel values make every α tiny.
        return [[name, replace(blank, never_zero=True)] for name, blank in (("αⱼ", new_j), ("αᵢ", new_i))]

    def _updated(self, step: Updated) -> Question:
        say, machine, (_, alpha) = self.say, step.machine, self._carried[step.round - 1]
        rows = self._weights(machine, by_hand.weights(Hand(), machine, alpha)) if self.is_linear else []
        if step.round <= WORKED:
            return Question(say("ask.updated", t=step.round), rows, say("hint.updated"), use="sheet")
        first, second = self.working.named(machine, [step.pair.i, step.pair.j])
        prompt = say("ask.whole", t=step.round, i=first, j=second)
        return Question(prompt, self._alphas(step, step.before) + rows, say("hint.whole"), use="sheet")

    def _weights(self, machine: Machine, worked: Floats) -> list[list[str | Blank]]:
        unsigned = machine.alpha @ self.problem.x
        return [
            [f"w{subscript(at + 1)}", Blank(value, slips={"no-y": unsigned[at]}, worked=worked[:, at])]
            for at, value in enumerate(machine.w)
        ]

    def _result(self) -> Question:
        say, machine, names = self.say, self.machine, self.working.job.samples.names
        worked = by_hand.solution(machine, self._carried[-1][1] if self.is_short else by_hand.solved(machine))
        support = self.working.named(machine, machine.support if self.is_short else self.touching)
        rows: list[list[str | Blank]] = [[say("support.count"), Blank(frozenset(support), names)]]
        if not self.is_short:
            rows += self._weights(machine, worked.w) if self.is_linear else self._every_alpha(names, worked.alpha)
        if machine.free.any():
            rows.append(["b", Blank(machine.b, worked=worked.b)])
        width = 2 / machine.norm
        label = say("width" if self.is_linear else "width.lifted")
        rows.append([label, Blank(width, slips={"half": width / 2}, worked=worked.width)])
        prompt = say("ask.converged" if self.is_short else "ask.optimum")
        hint = say("hint.converged" if self.is_linear else "hint.lifted")
        return Question(prompt, rows, hint, use="sheet", is_result=True)

    def _every_alpha(self, names: Sequence[str], worked: Floats) -> list[list[str | Blank]]:
        """Unless other α would give the same machine."""
        x = self.problem.x[self.touching]
        if len(names) > LISTED or np.linalg.matrix_rank(self.problem.kernel(x, x) + 1) < len(x):
            return []
        return [[f"α({name})", Blank(self.machine.alpha[i], worked=worked[:, i])] for i, name in enumerate(names)]

    def _stages(self, step: Solved) -> by_hand.Stages:
        return self._carried[step.round - 1][0] if self.has_tables else by_hand.from_prompt(step)

    @cached_property
    def _carried(self) -> list[tuple[by_hand.Stages, Floats]]:
        return by_hand.carried(self.updates)
