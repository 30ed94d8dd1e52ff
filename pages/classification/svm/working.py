"""SMO in words, formulas and tables."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dm_core.classification.svm import Clipped, Ended, Inseparable, Paired, Solved, Started, Updated
from dm_core.classification.svm_model import Consulted, Kernel, Lifted, Machine, Voted
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.accuracy import explain_accuracy
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.shapes import clipped

ROWS = 5
ALPHA_I, ALPHA_J = r"\alpha_i", r"\alpha_j"


def kernel_formula(kernel: Kernel) -> str:
    gamma = tex.n(kernel.gamma)
    forms = {"poly": rf"({gamma}\,x \cdot z + 1)^{kernel.degree}", "rbf": rf"\exp(-{gamma}\,\lVert x - z \rVert^2)"}
    return "K(x, z) = " + forms.get(kernel.name, r"x \cdot z")


def is_flat(machine: Machine) -> bool:
    """f is all but the same for every row, so there is no boundary to speak of."""
    return bool(np.ptp(machine.sums) < 1e-3 or not machine.norm)


def is_zero(machine: Machine) -> bool:
    """Nothing but rounding is left of w, so there is no margin to measure."""
    return bool(machine.norm < 1e-9 * np.sqrt(machine.alpha.sum()) or not machine.norm)


def signed(y: float) -> str:
    return "+1" if y > 0 else "−1"


class Working:
    def __init__(self, job: Job, steps: Sequence[Step]) -> None:
        self.job, self.say, self.classes = job, job.words, job.samples.classes
        self.updates = [step for step in steps if isinstance(step, Updated)]
        self.last = next(step.machine for step in reversed(steps) if isinstance(step, Ended))
        self.skipped = {after: after.round - before.round - 1 for before, after in pairwise(self.updates)}

    def named(self, machine: Machine, rows: Ints | Sequence[int]) -> list[str]:
        return [self.job.samples.names[row] for row in machine.problem.rows[rows]]

    def versus(self, machine: Machine) -> str:
        negative, positive = (clipped(self.classes[label], 90) for label in machine.problem.classes)
        return self.say("versus", positive=positive, negative=negative)

    def explain(self, step: Step) -> Explanation:
        say = self.say
        if isinstance(step, Evaluated):
            lead = say("combined") if len(self.classes) > 2 else say("flat") if is_flat(self.last) else ""
            return explain_accuracy(self.job, step, lead)
        heading = say(f"heading.{step.kind}", t=step.round)
        match step:
            case Started():
                negative, positive = (self.classes[label] for label in step.machine.problem.classes)
                c = step.machine.problem.c
                dual = r"W = \sum_i \alpha_i - \tfrac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j K_{ij}"
                bounds = rf"0 \le \alpha_i \le C = {tex.n(c)} \qquad \sum_i \alpha_i y_i = 0"
                f = r"f(x) = \sum_i \alpha_i y_i K(x_i, x) + b"
                text = say("started", positive=positive, negative=negative)
                text = say.sentences(text, say("slice") if step.machine.problem.x.shape[1] > 2 else "")
                return Explanation(heading, text, [dual, bounds, f, kernel_formula(step.machine.problem.kernel)])
            case Updated():
                return Explanation(heading, *self._updated(step))
            case Clipped():
                return Explanation(heading, *self._clipped(step))
            case Solved():
                return Explanation(heading, *self._solved(step))
            case Paired():
                return Explanation(heading, *self._paired(step))
            case Ended():
                return Explanation(heading, *self._ended(step))
            case Lifted():
                formulas = [
                    r"K(x, z) = \varphi(x) \cdot \varphi(z)",
                    r"f(x) = w \cdot \varphi(x) + b = \sum_i \alpha_i y_i K(x_i, x) + b",
                ]
                return Explanation(
                    heading, say(f"lifted.{step.stage}"), [kernel_formula(step.machine.problem.kernel), *formulas]
                )
            case Consulted():
                return Explanation(heading, *self._consulted(step))
        assert isinstance(step, Voted)
        leaders = np.argsort(-step.votes, kind="stable")[:ROWS]
        rows: list[list[Entry]] = [
            [Cell(clipped(self.classes[at], 200), colour(at), True), step.votes[at]] for at in leaders
        ]
        text = say("voted.tie" if len(step.tied) > 1 else "voted", name=self.classes[step.prediction])
        return Explanation(heading, text, grid=Grid([say("column.class"), say("column.votes")], rows))

    def _paired(self, step: Paired) -> tuple[str, list[str], Grid]:
        say, machine, pair = self.say, step.machine, step.pair
        i, j = self.named(machine, [pair.i, pair.j])
        text = say("paired.tie" if len(pair.tied_i) > 1 else "paired", i=i, j=j)
        partners = [
            pair.j,
            *(row for row in np.argsort(-pair.gains, kind="stable")[:ROWS] if row != pair.j and pair.gains[row]),
        ]
        shown = [pair.i, *partners[: ROWS - 2]]
        errors = machine.errors
        rows: list[list[Entry]] = [
            [clipped(name, 60), signed(machine.problem.y[row]), machine.alpha[row], errors[row]]
            + ([pair.etas[row], pair.gains[row] if pair.etas[row] else np.inf] if row != pair.i else ["", ""])
            for row, name in zip(shown, self.named(machine, shown), strict=True)
        ]
        formula = rf"E = f(x) - y \qquad {tex.text(say('gain'))} = \frac{{(E_j - E_i)^2}}{{2\eta}}"
        eta = r"\eta = K_{ii} + K_{jj} - 2K_{ij} \qquad K_{ij} = K(x_i, x_j)"
        return text, [formula, eta], Grid([say("column.row"), "y", "α", "E", "η", say("gain")], rows, lit=[0, 1])

    def _solved(self, step: Solved) -> tuple[str, list[str]]:
        machine, move, (i, j) = step.machine, step.move, (step.pair.i, step.pair.j)
        eta, errors, (kii, kjj, kij) = step.pair.etas[j], machine.errors, move.k
        top = rf"{tex.term(machine.problem.y[j])} \times ({tex.n(errors[i])} - {tex.term(errors[j])})"
        first, second = self.named(machine, [i, j])
        return self.say("solved" if eta else "solved.flat", i=first, j=second), [
            rf"\eta = K_{{ii}} + K_{{jj}} - 2K_{{ij}}"
            rf" = {tex.n(kii)} + {tex.n(kjj)} - 2 \times {tex.term(kij)} = {tex.n(eta)}",
            rf"\alpha_j^* = \alpha_j + \frac{{y_j (E_i - E_j)}}{{\eta}}"
            f" = {tex.n(machine.alpha[j])} + {tex.frac(top, eta)} = {tex.n(move.wanted)}",
        ]

    def _clipped(self, step: Clipped) -> tuple[str, list[str]]:
        machine, move, (i, j) = step.machine, step.move, (step.pair.i, step.pair.j)
        y, c = machine.problem.y, tex.n(machine.problem.c)
        a, b = tex.n(machine.alpha[i]), tex.n(machine.alpha[j])
        low, high, sign = (
            ("{j} + {i} - {c}", "{j} + {i}", "+") if y[i] == y[j] else ("{j} - {i}", "{c} + {j} - {i}", "-")
        )

        def bound(name: str, form: str, value: float) -> str:
            return (
                f"{name} = {form.format(i=ALPHA_I, j=ALPHA_J, c='C')} = {form.format(i=a, j=b, c=c)} = {tex.n(value)}"
            )

        key = "clipped.inside" if move.low <= move.wanted <= move.high else "clipped"
        return self.say(key, wanted=move.wanted, low=move.low, high=move.high, value=move.alpha_j), [
            bound("L", rf"\max(0,\ {low})", move.low),
            bound("H", rf"\min({{c}},\ {high})", move.high),
            rf"\alpha_j' = {tex.n(move.alpha_j)}",
            rf"\alpha_i' = \alpha_i + y_i y_j (\alpha_j - \alpha_j') = {a} {sign} ({b} - {tex.n(move.alpha_j)})"
            f" = {tex.n(move.alpha_i)}",
        ]

    def _updated(self, step: Updated) -> tuple[str, list[str], Grid]:
        say, machine, both = self.say, step.machine, [step.pair.i, step.pair.j]
        i, j = self.named(machine, both)
        skipped = self.skipped.get(step, 0)
        text = say("updated", i=i, j=j, objective=num(machine.objective, 4))
        rows: list[list[Entry]] = [
            [
                clipped(name, 80),
                signed(machine.problem.y[row]),
                step.before.errors[row],
                step.before.alpha[row],
                Cell(machine.alpha[row], bold=True),
            ]
            for row, name in zip(both, (i, j), strict=True)
        ]
        grid = Grid([say("column.row"), "y", say("old", name="E"), say("old", name="α"), say("new", name="α")], rows)
        return say.sentences(say("skipped", count=skipped) if skipped > 0 else "", text), self._line(machine), grid

    def _line(self, machine: Machine) -> list[str]:
        """w for a linear kernel, and b."""
        problem, formulas = machine.problem, []
        if problem.kernel.name == "linear":
            terms = [
                rf"{'-' if problem.y[row] < 0 else '+'} {tex.n(machine.alpha[row])}\,{tex.vector(problem.x[row])}"
                for row in machine.support[:4]
            ]
            spelt = (
                f" = {' '.join(terms).removeprefix('+ ')}" if 0 < len(machine.support) * problem.x.shape[1] <= 8 else ""
            )
            formulas.append(rf"w = \sum \alpha y\,x{spelt} = {tex.vector(machine.w)}")
        part = r"w \cdot x" if formulas else r"\sum \alpha y K"
        free = np.flatnonzero(machine.free)
        if not len(free):
            return [*formulas, rf"b = {tex.n(machine.b)} \quad {tex.text(self.say('midway'))}"]
        wishes = [f"({tex.n(problem.y[row])} - {tex.term(machine.sums[row])})" for row in free[:8]]
        top = tex.total(wishes) if len(free) <= 2 else machine.b * len(free)
        mean = rf"\operatorname*{{mean}}_{{0 < \alpha < C}} (y - {part})"
        return [*formulas, f"b = {mean} = {tex.frac(top, len(free))} = {tex.n(machine.b)}"]

    def _ended(self, step: Ended) -> tuple[str, list[str], Grid | None]:
        say, machine, support = self.say, step.machine, step.machine.support
        if isinstance(step, Inseparable):
            return say("inseparable" if step.room else "inseparable.twins", room=num(step.room, 2)), [], None
        text = say(step.kind, updates=step.updates, count=len(support), gap=step.gap)
        title = say("width" if machine.problem.kernel.name == "linear" else "width.lifted")
        width = rf"{tex.text(title)} = \frac{{2}}{{\lVert w \rVert}} = {tex.frac(2, machine.norm)}"
        formulas = [] if is_zero(machine) else [f"{width} = {tex.n(2 / machine.norm)}"]
        text = say.sentences(text, say("width.none") if is_zero(machine) else "")
        if machine.problem.kernel.name == "linear":
            formulas.insert(0, rf"w = {tex.vector(machine.w)} \qquad b = {tex.n(machine.b)}")
        columns = {"y f(x)": machine.margins[support].round(3), say("slack"): machine.slack[support].round(3)}
        return (
            text,
            formulas,
            self._support(machine, np.argsort(-machine.slack[support].round(3), kind="stable"), columns),
        )

    def _support(self, machine: Machine, order: Ints, columns: dict[str, Floats]) -> Grid:
        """The first support vectors in this order, with more columns for each."""
        support, shown = machine.support, order[:ROWS]
        rows: list[list[Entry]] = [
            [
                clipped(name, 70),
                signed(machine.problem.y[support[at]]),
                num(machine.alpha[support[at]], 5),
                *(fixed(values[at]) for values in columns.values()),
            ]
            for at, name in zip(shown, self.named(machine, support[shown]), strict=True)
        ]
        foot = self.say("grid.more", shown=ROWS, count=len(support)) if len(support) > ROWS else ""
        return Grid([self.say("support"), "y", "α", *columns], rows, foot=foot)

    def _consulted(self, step: Consulted) -> tuple[str, list[str], Grid]:
        machine = step.machine
        key = "consulted" if len(self.classes) == 2 else "consulted.vote"
        text = self.say(key, value=step.value, name=self.classes[step.winner], versus=self.versus(machine))
        formula = rf"f(q) = \sum \alpha y K(x, q) + b = {tex.n(step.terms.sum())} + {tex.term(machine.b)}"
        formula += f" = {tex.n(step.value)}"
        order = np.argsort(-np.abs(step.terms), kind="stable")
        return text, [formula], self._support(machine, order, {"K(x, q)": step.similarities, "α y K": step.terms})
