"""SMO in words, formulas and tables."""

import numpy as np

from dm_core.classification.svm import Clipped, Ended, Inseparable, Paired, Solved, Started, Updated
from dm_core.classification.svm_model import Consulted, Lifted, Machine, Voted
from dm_core.steps import Floats
from dm_viz.lesson.accuracy import ClassifierWorking
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num
from dm_viz.views.grid import Cell, Entry, Grid, greatest, shortened
from dm_viz.views.shapes import clipped

from .view import BEST, ETA, SvmView, is_flat, is_zero, kernel_formula, signed

ROWS = 5


class SvmWorking(ClassifierWorking[SvmView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        say, problem = self.say, step.machine.problem
        negative, positive = (self.view.classes[label] for label in problem.classes)
        dual = r"W = \sum_i \alpha_i - \tfrac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j K_{ij}"
        bounds = rf"0 \le \alpha_i \le C = {tex.n(problem.c)} \qquad \sum_i \alpha_i y_i = 0"
        f = r"f(x) = \sum_i \alpha_i y_i K(x_i, x) + b"
        text = say("started", positive=positive, negative=negative)
        text = say.sentences(text, say("slice") if problem.x.shape[1] > 2 else "")
        return Explanation(self.heading(step), text, [dual, bounds, f, kernel_formula(problem.kernel)])

    @for_step
    def paired(self, step: Paired) -> Explanation:
        say, machine, pair, (i, j) = self.say, step.machine, step.pair, self.view.pair_names(step)
        rivals = [row for row in greatest(pair.gains, ROWS) if row != pair.j and pair.gains[row]]
        rows = [[*self._row(machine, pair.i, 60), machine.alpha[pair.i], machine.errors[pair.i], "", ""]]
        for row in (pair.j, *rivals[:2]):
            gain = pair.gains[row] if pair.etas[row] else np.inf
            rows.append([*self._row(machine, row, 60), machine.alpha[row], machine.errors[row], pair.etas[row], gain])
        formula = rf"E = f(x) - y \qquad {tex.text(say('gain'))} = \frac{{(E_j - E_i)^2}}{{2\eta}}"
        text = say("paired.tie" if len(pair.tied_i) > 1 else "paired", i=i, j=j)
        grid = Grid([say("column.row"), "y", "α", "E", "η", say("gain")], rows, lit=[0, 1])
        return Explanation(self.heading(step), text, [formula, ETA + r" \qquad K_{ij} = K(x_i, x_j)"], grid)

    @for_step
    def solved(self, step: Solved) -> Explanation:
        machine, move, (i, j) = step.machine, step.move, step.pair.rows
        eta, errors, (kii, kjj, kij) = step.pair.etas[j], machine.errors, move.k
        top = rf"{tex.term(machine.problem.y[j])} \times ({tex.n(errors[i])} - {tex.term(errors[j])})"
        formulas = [
            rf"{ETA} = {tex.n(kii)} + {tex.n(kjj)} - 2 \times {tex.term(kij)} = {tex.n(eta)}",
            f"{BEST} = {tex.n(machine.alpha[j])} + {tex.frac(top, eta)} = {tex.n(move.wanted)}",
        ]
        first, second = self.view.pair_names(step)
        text = self.say("solved" if eta else "solved.flat", i=first, j=second)
        return Explanation(self.heading(step), text, formulas)

    @for_step
    def bounded(self, step: Clipped) -> Explanation:
        move, (y_i, y_j) = step.move, step.machine.problem.y[step.pair.rows]
        i, j, c, new = map(tex.n, (*step.machine.alpha[step.pair.rows], step.machine.problem.c, move.alpha_j))
        if y_i == y_j:
            low = rf"\max(0,\ \alpha_j + \alpha_i - C) = \max(0,\ {j} + {i} - {c})"
            high = rf"\min(C,\ \alpha_j + \alpha_i) = \min({c},\ {j} + {i})"
        else:
            low = rf"\max(0,\ \alpha_j - \alpha_i) = \max(0,\ {j} - {i})"
            high = rf"\min(C,\ C + \alpha_j - \alpha_i) = \min({c},\ {c} + {j} - {i})"
        follows = f"{i} {'+' if y_i == y_j else '-'} ({j} - {new}) = {tex.n(move.alpha_i)}"
        formulas = [f"L = {low} = {tex.n(move.low)}", f"H = {high} = {tex.n(move.high)}", rf"\alpha_j' = {new}"]
        formulas.append(rf"\alpha_i' = \alpha_i + y_i y_j (\alpha_j - \alpha_j') = {follows}")
        key = "clipped.inside" if move.low <= move.wanted <= move.high else "clipped"
        text = self.say(key, wanted=move.wanted, low=move.low, high=move.high, value=move.alpha_j)
        return Explanation(self.heading(step), text, formulas)

    @for_step
    def updated(self, step: Updated) -> Explanation:
        say, machine, before, (i, j) = self.say, step.machine, step.before, self.view.pair_names(step)
        skipped = say("skipped", count=self.view.skipped[step]) if self.view.skipped.get(step, 0) > 0 else ""
        text = say.sentences(skipped, say("updated", i=i, j=j, objective=num(machine.objective, 4)))
        rows = [
            [*self._row(machine, row, 80), before.errors[row], before.alpha[row], Cell(machine.alpha[row], bold=True)]
            for row in step.pair.rows
        ]
        grid = Grid([say("column.row"), "y", say("old", name="E"), say("old", name="α"), say("new", name="α")], rows)
        formulas = [self._w(machine), self._b(machine)] if self.view.is_linear else [self._b(machine)]
        return Explanation(self.heading(step), text, formulas, grid)

    @for_step
    def ended(self, step: Ended) -> Explanation:
        say, machine, support = self.say, step.machine, step.machine.support
        text = say(step.kind, updates=step.updates, count=len(support), gap=step.gap)
        formulas = [rf"w = {tex.vector(machine.w)} \qquad b = {tex.n(machine.b)}"] if self.view.is_linear else []
        if is_zero(machine):
            text = say.sentences(text, say("width.none"))
        else:
            width = rf"\frac{{2}}{{\lVert w \rVert}} = {tex.quotient(2, machine.norm)}"
            formulas.append(f"{tex.text(say('width' if self.view.is_linear else 'width.lifted'))} = {width}")
        slack = machine.slack[support].round(3)
        grid = self._support(machine, slack, {"y f(x)": machine.margins[support].round(3), say("slack"): slack})
        return Explanation(self.heading(step), text, formulas, grid)

    @for_step
    def inseparable(self, step: Inseparable) -> Explanation:
        text = self.say("inseparable" if step.room else "inseparable.twins", room=num(step.room, 2))
        return Explanation(self.heading(step), text)

    @for_step
    def lifted(self, step: Lifted) -> Explanation:
        product = r"K(x, z) = \varphi(x) \cdot \varphi(z)"
        f = r"f(x) = w \cdot \varphi(x) + b = \sum_i \alpha_i y_i K(x_i, x) + b"
        formulas = [kernel_formula(step.machine.problem.kernel), product, f]
        return Explanation(self.heading(step), self.say(f"lifted.{step.stage}"), formulas)

    @for_step
    def consulted(self, step: Consulted) -> Explanation:
        machine, key = step.machine, "consulted" if len(self.view.classes) == 2 else "consulted.vote"
        text = self.say(key, value=step.value, name=self.view.classes[step.winner], versus=self.view.versus(machine))
        formula = rf"f(q) = \sum \alpha y K(x, q) + b = {tex.n(step.terms.sum())} + {tex.term(machine.b)}"
        grid = self._support(machine, np.abs(step.terms), {"K(x, q)": step.similarities, "α y K": step.terms})
        return Explanation(self.heading(step), text, [f"{formula} = {tex.n(step.value)}"], grid)

    @for_step
    def voted(self, step: Voted) -> Explanation:
        say, classes = self.say, self.view.classes
        rows = [[self.view.class_cell(at, 200), step.votes[at]] for at in greatest(step.votes, ROWS)]
        text = say("voted.tie" if len(step.tied) > 1 else "voted", name=classes[step.prediction])
        return Explanation(self.heading(step), text, grid=Grid([say("column.class"), say("column.votes")], rows))

    def verdict(self) -> str:
        if len(self.view.classes) > 2:
            return self.say("combined")
        return self.say("flat") if is_flat(self.view.model[-1]) else ""

    def _w(self, machine: Machine) -> str:
        x, y, support = machine.problem.x, machine.problem.y, machine.support
        terms = [rf"{'-' if y[i] < 0 else '+'} {tex.n(machine.alpha[i])}\,{tex.vector(x[i])}" for i in support[:4]]
        spelt = f" = {' '.join(terms).removeprefix('+ ')}" if 0 < len(support) * x.shape[1] <= 8 else ""
        return rf"w = \sum \alpha y\,x{spelt} = {tex.vector(machine.w)}"

    def _b(self, machine: Machine) -> str:
        free = np.flatnonzero(machine.free)
        if not len(free):
            return rf"b = {tex.n(machine.b)} \quad {tex.text(self.say('midway'))}"
        wishes = [f"({tex.n(machine.problem.y[row])} - {tex.term(machine.sums[row])})" for row in free[:2]]
        top = tex.total(wishes) if len(free) <= 2 else machine.b * len(free)
        part = r"w \cdot x" if self.view.is_linear else r"\sum \alpha y K"
        mean = rf"\operatorname*{{mean}}_{{0 < \alpha < C}} (y - {part})"
        return f"b = {mean} = {tex.frac(top, len(free))} = {tex.n(machine.b)}"

    def _row(self, machine: Machine, row: int, width: int) -> list[Entry]:
        """A row's name and y, with which each table starts."""
        return [clipped(self.names[machine.problem.rows[row]], width), signed(machine.problem.y[row])]

    def _support(self, machine: Machine, sizes: Floats, columns: dict[str, Floats]) -> Grid:
        """The support vectors with the greatest sizes, with more columns for each."""
        support, order = machine.support, greatest(sizes)

        def entries(place: int) -> list[Entry]:
            at = order[place]
            more = (fixed(values[at]) for values in columns.values())
            return [*self._row(machine, support[at], 70), num(machine.alpha[support[at]], 5), *more]

        return shortened(self.say, [self.say("support"), "y", "α", *columns], len(support), entries, most=ROWS)
