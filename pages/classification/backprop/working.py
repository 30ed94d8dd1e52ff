"""Backpropagation in words, formulas and tables."""

from math import ceil

import numpy as np

from dm_core.classification.backprop import Adjusted, Blamed, Consulted, Ended, Fed, Fired, Learned, Started, Swept
from dm_core.classification.backprop_network import Network, Signals, decode
from dm_core.steps import Floats
from dm_viz.lesson.accuracy import ClassifierWorking
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num, point
from dm_viz.views.grid import Cell, Entry, Grid, greatest
from dm_viz.views.shapes import clipped

from .settings import STANDARDISE
from .view import BackpropView

ROWS = 7
OUTPUTS = {
    "logistic": r"\frac{{1}}{{1 + e^{{-{0}}}}}",
    "tanh": r"\tanh {0}",
    "relu": r"\max(0, {0})",
    "linear": "{0}",
}
SLOPES = {"logistic": r"{0}\,(1 - {0})", "tanh": "(1 - {0}^2)", "relu": "[{0} > 0]", "linear": "1"}
ERR = r"\mathit{Err}"


class BackpropWorking(ClassifierWorking[BackpropView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        view, say, key = self.view, self.say, "started.standardised" if self.job[STANDARDISE] else "started"
        sliced = say("slice") if view.encoding.classifies and view.sizes[0] > 2 else ""
        return self._with_loss(step, say(key, sizes=view.shape, loss=num(step.loss, 4)), sliced)

    @for_step
    def fed(self, step: Fed) -> Explanation:
        say, encoding, rows = self.say, self.view.encoding, step.update.rows
        raw, target = self.job.samples.x[rows[0]], point(step.update.targets[0], most=4).strip("()")
        text = say.sentences(
            say("fed", name=self.names[rows[0]], at=point(raw, most=4), target=target),
            say("fed.batch", count=len(rows)) if len(rows) > 1 else "",
        )
        formulas, sources = [], [f"x_{{{i + 1}}}" for i in range(len(raw))]
        if self.job[STANDARDISE]:
            formulas = [rf"O_i = \frac{{x_i - {tex.text(say('mean'))}}}{{{tex.text(say('deviation'))}}}"]
            columns = zip(raw, encoding.mean, encoding.deviation, strict=True)
            sources = [tex.frac(f"{tex.n(x)} - {tex.term(mean)}", deviation) for x, mean, deviation in columns]
        inputs = step.update.signals.outputs[0][0]
        formulas += [f"O_{{{i + 1}}} = {sources[i]} = {tex.n(value)}" for i, value in enumerate(inputs[:4])]
        return Explanation(self.heading(step), text, formulas)

    @for_step
    def fired(self, step: Fired) -> Explanation:
        j, general = self.view.number(step.layer, step.unit), OUTPUTS[step.net.activations[step.layer - 1]]
        text = self.say("fired" if step.layer < len(step.net.weights) else "fired.output", j=j)
        formula = rf"I_j = \sum_i w_{{ij}} O_i + \theta_j \qquad O_j = {general.format('I_j')}"
        numbers = self._sum(step.net, step.update.signals, step.layer, step.unit)
        return Explanation(self.heading(step, j=j), text, [formula, *numbers])

    @for_step
    def blamed(self, step: Blamed) -> Explanation:
        back, layer, unit, j = step.update.back, step.layer, step.unit, self.view.number(step.layer, step.unit)
        output, slope = step.update.signals.outputs[layer][0, unit], SLOPES[step.net.activations[layer - 1]]
        steepness, received = back.slopes[layer - 1][0, unit], back.received[layer - 1][0, unit]
        if layer == len(step.net.weights):
            target = step.update.targets[0, unit]
            text = self.say("blamed.output", j=j, output=output, target=target)
            general, numbers = "(T_j - O_j)", f"{tex.n(target)} - {tex.term(output, 4)}"
        else:
            text = self.say("blamed" if abs(steepness) > 0.01 else "blamed.flat", j=j)
            numbers = products(step.net.weights[layer][unit], back.errors[layer][0], 4)
            general = rf"\sum_k w_{{jk}}\,{ERR}_k"
        # Four significant digits of a small error are more than its printed factors can give.
        error = back.errors[layer - 1][0, unit]
        formulas = [
            rf"{ERR}_j = {slope.format('O_j')}\,{general}",
            rf"{tex.text(self.say('slope'))} = {slope.format(tex.term(output, 4))} = {tex.n(steepness, 4)}",
            f"{general.strip('()')} = {numbers} = {tex.n(received, 4)}",
            rf"{ERR}_{{{j}}} = {tex.n(steepness, 4)} \times {tex.term(received, 4)}"
            f" = {tex.n(error, 2 if abs(error) < 0.01 else 4)}",
        ]
        return Explanation(self.heading(step, j=j), text, formulas)

    @for_step
    def adjusted(self, step: Adjusted) -> Explanation:
        view, say, update, unit = self.view, self.say, step.update, (step.layer, step.unit)
        j, names, count = view.number(*unit), view.trained(*unit), len(update.rows)
        old, new = update.before.into(*unit), step.net.into(*unit)
        inputs = np.append(update.signals.outputs[step.layer - 1][0], 1)
        error = update.back.errors[step.layer - 1][0, step.unit]
        rows: list[list[Entry]] = []
        for i in range(len(names)) if len(names) <= ROWS else [*range(ROWS - 1), len(names) - 1]:
            pull = f"{num(error, 4)} × {num(inputs[i])}" if count == 1 else num(step.pulls[i], 4)
            change = [f"{num(view.training.rate)} × {pull}", fixed(step.changes[i], 4)]
            rows.append([names[i], fixed(old[i], 4), *change, Cell(fixed(new[i], 4), bold=True)])
        mean = "" if count == 1 else rf"\tfrac{{1}}{{{count}}} \sum "
        formula = rf"\Delta w_{{ij}} = l \cdot {mean}{ERR}_j\,O_i"
        if view.training.update_biases:
            formula += rf" \qquad \Delta\theta_j = l \cdot {mean}{ERR}_j"
        head = ["", say("old"), "l × Err × O" if count == 1 else say("pull"), "Δ", say("new")]
        text = say("adjusted" if count == 1 else "adjusted.batch", j=j, count=count)
        return Explanation(self.heading(step, j=j), text, [formula], Grid(head, rows).part_of(len(names), say))

    @for_step
    def learned(self, step: Learned) -> Explanation:
        """The book's table for one row; for a batch, each row's outputs and errors at the output layer."""
        say, update, names = self.say, step.update, self.named(step.update.rows)
        signals, errors = update.signals, update.back.errors
        rows: list[list[Entry]] = []
        if len(names) == 1:
            key, head = "learned", [say("unit", j="j"), "I", "O", "Err"]
            for layer, j in step.net.units:
                forward = signals.nets[layer][0, j], signals.outputs[layer][0, j]
                rows.append([self.view.number(layer, j), *forward, fixed(errors[layer - 1][0, j], 4)])
            grid = Grid(head, rows[-ROWS:]).part_of(len(rows), say)
        else:
            key, head = "learned.batch", [say("column.row"), "T", "O", "Err"]
            columns = (update.targets, signals.outputs[-1], errors[-1])
            rows = [[clipped(name, 70), *(brief(c[at]) for c in columns)] for at, name in enumerate(names[:ROWS])]
            grid = Grid(head, rows).part_of(len(names), say)
        text = say(key, name=names[0], count=len(names), before=num(step.loss_before, 4), after=num(step.loss_after, 4))
        return Explanation(self.heading(step), text, grid=grid)

    @for_step
    def swept(self, step: Swept) -> Explanation:
        say, before, loss = self.say, num(step.previous, 4), num(step.loss, 4)
        trend = "swept.down" if step.loss < step.previous else "swept.up"
        key = "swept.flat" if before == loss else trend
        updates = step.epochs * ceil(len(self.names) / self.view.training.batch)
        text = say(key, epochs=step.epochs, updates=updates, before=before, loss=loss)
        if not self.view.encoding.classifies:
            return self._with_loss(step, text)
        right = int((decode(step.outputs) == self.job.samples.y).sum())
        return self._with_loss(step, text, say("swept.right", right=right, rows=len(self.names)))

    @for_step
    def ended(self, step: Ended) -> Explanation:
        t, loss = step.epochs, num(step.loss, 4)
        return self._with_loss(step, self.say(step.kind, epochs=t, next=t + 1, updates=step.updates, loss=loss))

    @for_step
    def consulted(self, step: Consulted) -> Explanation:
        outputs = step.signals.outputs[step.layer]
        values, unit = point(outputs[0], most=8), 0
        if step.layer < len(step.net.weights):
            text = self.say("consulted", layer=step.layer, values=values)
        elif not self.view.encoding.classifies:
            text = self.say("consulted.numbers", values=point(self.view.encoding.answers(outputs[0]), most=8))
        else:
            label, single = int(decode(outputs)[0]), outputs.shape[1] == 1
            key = ("consulted.low", "consulted.high")[label] if single else "consulted.largest"
            unit = 0 if single else label
            text = self.say(key, value=outputs[0, unit], name=self.view.classes[label])
        return Explanation(self.heading(step), text, self._sum(step.net, step.signals, step.layer, unit))

    def _sum(self, net: Network, signals: Signals, layer: int, unit: int) -> list[str]:
        j, total = self.view.number(layer, unit), signals.nets[layer][0, unit]
        terms = products(net.weights[layer - 1][:, unit], signals.outputs[layer - 1][0])
        name = net.activations[layer - 1]
        applied = OUTPUTS[name].format(tex.n(total) if name in ("relu", "linear") else tex.term(total))
        return [
            f"I_{{{j}}} = {terms} + {tex.term(net.biases[layer - 1][unit])} = {tex.n(total)}",
            f"O_{{{j}}} = {applied} = {tex.n(signals.outputs[layer][0, unit])}",
        ]

    def _with_loss(self, step: Started | Swept | Ended, *sentences: str) -> Explanation:
        targets, n = self.view.encoding.train.t, len(self.names)
        each = ((targets - step.outputs) ** 2).sum(axis=1) / 2
        shown = np.arange(n) if n <= 4 else greatest(each, 4)
        total = tex.added(each, places=4) if n <= 4 else each.sum()
        formula = rf"E = \frac{{1}}{{n}} \sum \tfrac{{1}}{{2}} (T - O)^2 = {tex.frac(total, n)} = {tex.n(step.loss, 4)}"
        rows: list[list[Entry]] = [
            [clipped(self.names[i], 70), brief(targets[i]), brief(step.outputs[i]), fixed(each[i], 4)] for i in shown
        ]
        foot = self.say("worst", count=n) if n > 4 else ""
        grid = Grid([self.say("column.row"), "T", "O", "½(T − O)²"], rows, foot=foot)
        return Explanation(self.heading(step), self.say.sentences(*sentences), [formula], grid)


def products(weights: Floats, values: Floats, places: int = 3) -> str:
    return tex.total([rf"{tex.term(w)} \times {tex.term(x, places)}" for w, x in zip(weights, values, strict=True)], 8)


def brief(values: Floats) -> str:
    return num(values[0]) if len(values) == 1 else point(values.round(2), 2, 3)
