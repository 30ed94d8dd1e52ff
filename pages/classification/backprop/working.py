"""Backpropagation in words, formulas and tables. Units are numbered from 1 through the layers, as Han does."""

from math import ceil

import numpy as np

from dm_core.classification.backprop import (
    Adjusted,
    Blamed,
    Consulted,
    Ended,
    Fed,
    Fired,
    Learned,
    Measured,
    Started,
    Swept,
)
from dm_core.classification.backprop_network import Network, Signals, decode
from dm_core.evaluation import Evaluated
from dm_viz.lesson.accuracy import explain_accuracy
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num, point, subscript
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.shapes import clipped

from .setup import BATCH, RATE, STANDARDISE, UPDATE_BIASES, Task

ROWS = 7
OUTPUTS = {
    "logistic": r"\frac{{1}}{{1 + e^{{-{0}}}}}",
    "tanh": r"\tanh {0}",
    "relu": r"\max(0, {0})",
    "linear": "{0}",
}
SLOPES = {"logistic": r"{0}\,(1 - {0})", "tanh": "(1 - {0}^2)", "relu": "[{0} > 0]", "linear": "1"}
ERR = r"\mathit{Err}"


def product(a: float, b: float, places: int = 3) -> str:
    return rf"{tex.term(a)} \times {tex.term(b, places)}"


def weight_name(i: int, j: int) -> str:
    return f"w{subscript(i)}{',' * (j > 9)}{subscript(j)}"


class Working:
    def __init__(self, job: Job, task: Task, net: Network) -> None:
        self.job, self.say, self.task, self.sizes = job, job.words, task, net.sizes
        self.names = job.samples.names

    def number(self, layer: int, unit: int) -> int:
        return sum(self.sizes[:layer]) + unit + 1

    def parameters(self, layer: int, unit: int) -> list[str]:
        """The names of a unit's incoming weights, and then of its bias."""
        j = self.number(layer, unit)
        weights = [weight_name(self.number(layer - 1, i), j) for i in range(self.sizes[layer - 1])]
        return weights + [f"θ{subscript(j)}"] * self.job[UPDATE_BIASES]

    def explain(self, step: Fed | Learned | Measured | Consulted | Evaluated) -> Explanation:
        if isinstance(step, Evaluated):
            return explain_accuracy(self.job, step)
        j = self.number(step.layer, step.unit) if isinstance(step, Fired) else 0
        heading = self.say(f"heading.{step.kind}", t=step.round, j=j)
        match step:
            case Adjusted():
                return Explanation(heading, *self._adjusted(step, j))
            case Blamed():
                return Explanation(heading, *self._blamed(step, j))
            case Fired():
                text = self.say("fired" if step.layer < len(self.sizes) - 1 else "fired.output", j=j)
                general = OUTPUTS[step.net.activations[step.layer - 1]].format("I_j")
                formula = rf"I_j = \sum_i w_{{ij}} O_i + \theta_j \qquad O_j = {general}"
                return Explanation(
                    heading, text, [formula, *self._sum(step.net, step.update.signals, step.layer, step.unit)]
                )
            case Fed():
                return Explanation(heading, *self._fed(step))
            case Learned():
                rows = [self.names[row] for row in step.update.rows]
                key = "learned" if len(rows) == 1 else "learned.batch"
                text = self.say(
                    key, name=rows[0], count=len(rows), before=num(step.loss_before, 4), after=num(step.loss_after, 4)
                )
                return Explanation(heading, text, grid=self._errors(step))
            case Consulted():
                return Explanation(heading, *self._consulted(step))
        return Explanation(heading, self._progress(step), *self._loss(step))

    def _fed(self, step: Fed) -> tuple[str, list[str]]:
        say, task, rows = self.say, self.task, step.update.rows
        raw, inputs = self.job.samples.x[rows[0]], step.update.signals.outputs[0][0]
        text = say(
            "fed",
            name=self.names[rows[0]],
            at=point(raw, most=4),
            target=point(step.update.targets[0], most=4).strip("()"),
        )
        text = say.sentences(text, say("fed.batch", count=len(rows)) if len(rows) > 1 else "")
        if not self.job[STANDARDISE]:
            return text, [f"O_{{{i + 1}}} = x_{{{i + 1}}} = {tex.n(value)}" for i, value in enumerate(inputs[:4])]
        return text, [rf"O_i = \frac{{x_i - {tex.text(say('mean'))}}}{{{tex.text(say('deviation'))}}}"] + [
            f"O_{{{i + 1}}} = {tex.frac(f'{tex.n(raw[i])} - {tex.term(task.mean[i])}', task.deviation[i])}"
            f" = {tex.n(value)}"
            for i, value in enumerate(inputs[:4])
        ]

    def _sum(self, net: Network, signals: Signals, layer: int, unit: int) -> list[str]:
        j, total = self.number(layer, unit), signals.nets[layer][0, unit]
        terms = map(product, net.weights[layer - 1][:, unit], signals.outputs[layer - 1][0])
        name = net.activations[layer - 1]
        applied = OUTPUTS[name].format(tex.n(total) if name in ("relu", "linear") else tex.term(total))
        return [
            f"I_{{{j}}} = {tex.total(list(terms), 8)} + {tex.term(net.biases[layer - 1][unit])} = {tex.n(total)}",
            f"O_{{{j}}} = {applied} = {tex.n(signals.outputs[layer][0, unit])}",
        ]

    def _blamed(self, step: Blamed, j: int) -> tuple[str, list[str]]:
        back, layer, unit = step.update.back, step.layer, step.unit
        output, slope = step.update.signals.outputs[layer][0, unit], SLOPES[step.net.activations[layer - 1]]
        factors = (back.slopes[layer - 1][0, unit], back.received[layer - 1][0, unit])
        if layer == len(self.sizes) - 1:
            target = step.update.targets[0, unit]
            text = self.say("blamed.output", j=j, output=output, target=target)
            general, numbers = "(T_j - O_j)", f"{tex.n(target)} - {tex.term(output, 4)}"
        else:
            text = self.say("blamed" if abs(factors[0]) > 0.01 else "blamed.flat", j=j)
            terms = [
                product(w, e, 4) for w, e in zip(step.net.weights[layer][unit], back.errors[layer][0], strict=True)
            ]
            general, numbers = rf"\sum_k w_{{jk}}\,{ERR}_k", tex.total(terms, 8)
        # Four significant digits of a small error are more than its printed factors can give.
        error = back.errors[layer - 1][0, unit]
        return text, [
            rf"{ERR}_j = {slope.format('O_j')}\,{general}",
            rf"{tex.text(self.say('slope'))} = {slope.format(tex.term(output, 4))} = {tex.n(factors[0], 4)}",
            f"{general.strip('()')} = {numbers} = {tex.n(factors[1], 4)}",
            rf"{ERR}_{{{j}}} = {tex.n(factors[0], 4)} \times {tex.term(factors[1], 4)}"
            f" = {tex.n(error, 2 if abs(error) < 0.01 else 4)}",
        ]

    def _adjusted(self, step: Adjusted, j: int) -> tuple[str, list[str], Grid]:
        say, update, into = self.say, step.update, step.layer - 1
        old, new = (
            np.append(net.weights[into][:, step.unit], net.biases[into][step.unit]) for net in (update.before, step.net)
        )
        inputs, error = np.append(update.signals.outputs[into][0], 1), update.back.errors[into][0, step.unit]
        names, count, rate = self.parameters(step.layer, step.unit), len(update.rows), self.job[RATE]
        shown = [*range(len(names))] if len(names) <= ROWS else [*range(ROWS - 1), len(names) - 1]
        rows: list[list[Entry]] = [
            [
                names[i],
                fixed(old[i], 4),
                f"{num(rate)} × " + (f"{num(error, 4)} × {num(inputs[i])}" if count == 1 else num(step.pulls[i], 4)),
                fixed(step.changes[i], 4),
                Cell(fixed(new[i], 4), bold=True),
            ]
            for i in shown
        ]
        mean = "" if count == 1 else rf"\tfrac{{1}}{{{count}}} \sum "
        formula = rf"\Delta w_{{ij}} = l \cdot {mean}{ERR}_j\,O_i"
        formula += rf" \qquad \Delta\theta_j = l \cdot {mean}{ERR}_j" * self.job[UPDATE_BIASES]
        head = ["", say("old"), "l × Err × O" if count == 1 else say("pull"), "Δ", say("new")]
        foot = say("grid.more", shown=len(shown), count=len(names)) if len(shown) < len(names) else ""
        return (
            say("adjusted" if count == 1 else "adjusted.batch", j=j, count=count),
            [formula],
            Grid(head, rows, foot=foot),
        )

    def _errors(self, step: Learned) -> Grid:
        """The book's table for one row; for a batch, each row's outputs and errors at the output layer."""
        update, last = step.update, len(self.sizes) - 1
        signals, errors = update.signals, update.back.errors
        rows: list[list[Entry]]
        if len(update.rows) == 1:
            head, count = [self.say("unit", j="j"), "I", "O", "Err"], sum(self.sizes[1:])
            rows = [
                [
                    self.number(layer, j),
                    signals.nets[layer][0, j],
                    signals.outputs[layer][0, j],
                    fixed(errors[layer - 1][0, j], 4),
                ]
                for layer in range(1, last + 1)
                for j in range(self.sizes[layer])
            ][-ROWS:]
        else:
            head, count = [self.say("column.row"), "T", "O", "Err"], len(update.rows)
            columns = (update.targets, signals.outputs[-1], errors[-1])
            rows = [
                [clipped(self.names[row], 70), *(_brief(c[at]) for c in columns)]
                for at, row in enumerate(update.rows[:ROWS])
            ]
        return Grid(head, rows, foot=self.say("grid.more", shown=len(rows), count=count) if count > len(rows) else "")

    def _progress(self, step: Measured) -> str:
        say, loss = self.say, num(step.loss, 4)
        if isinstance(step, Started):
            key = "started.standardised" if self.job[STANDARDISE] else "started"
            sliced = say("slice") if self.task.classifies and self.sizes[0] > 2 else ""
            return say.sentences(say(key, sizes="-".join(map(str, self.sizes)), loss=loss), sliced)
        if isinstance(step, Ended):
            return say(step.kind, epochs=step.epochs, next=step.epochs + 1, updates=step.updates, loss=loss)
        assert isinstance(step, Swept)
        updates = step.epochs * ceil(len(self.names) / self.job[BATCH])
        before = num(step.previous, 4)
        key = "swept.flat" if before == loss else "swept.down" if step.loss < step.previous else "swept.up"
        text = say(key, epochs=step.epochs, updates=updates, before=before, loss=loss)
        if not self.task.classifies:
            return text
        right = int((decode(step.outputs) == self.job.samples.y).sum())
        return say.sentences(text, say("swept.right", right=right, rows=len(self.names)))

    def _loss(self, step: Measured) -> tuple[list[str], Grid]:
        targets, n = self.task.train.t, len(self.names)
        each = ((targets - step.outputs) ** 2).sum(axis=1) / 2
        shown = np.arange(n) if n <= 4 else np.argsort(-each, kind="stable")[:4]
        total = tex.total([tex.n(value, 4) for value in each]) if n <= 4 else each.sum()
        formula = rf"E = \frac{{1}}{{n}} \sum \tfrac{{1}}{{2}} (T - O)^2 = {tex.frac(total, n)} = {tex.n(step.loss, 4)}"
        rows: list[list[Entry]] = [
            [clipped(self.names[i], 70), _brief(targets[i]), _brief(step.outputs[i]), fixed(each[i], 4)] for i in shown
        ]
        foot = self.say("worst", count=n) if n > 4 else ""
        return [formula], Grid([self.say("column.row"), "T", "O", "½(T − O)²"], rows, foot=foot)

    def _consulted(self, step: Consulted) -> tuple[str, list[str]]:
        outputs = step.signals.outputs[step.layer]
        values, unit = point(outputs[0], most=8), 0
        if step.layer < len(self.sizes) - 1:
            text = self.say("consulted", layer=step.layer, values=values)
        elif not self.task.classifies:
            text = self.say("consulted.numbers", values=point(self.task.answers(outputs[0]), most=8))
        else:
            label, single = int(decode(outputs)[0]), outputs.shape[1] == 1
            key = ("consulted.low", "consulted.high")[label] if single else "consulted.largest"
            unit = 0 if single else label
            text = self.say(key, value=outputs[0, unit], name=self.job.samples.classes[label])
        return text, self._sum(step.net, step.signals, step.layer, unit)


def _brief(values: np.ndarray) -> str:
    return num(values[0]) if len(values) == 1 else point(values.round(2), 2, 3)
