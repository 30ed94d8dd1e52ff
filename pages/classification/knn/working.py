"""k-NN in words, formulas and tables."""

from collections.abc import Sequence

import numpy as np

from dm_core.classification.knn import Circled, Compared, Counted, Measured, Sorted, Started, Voted
from dm_core.numeric import tied_least
from dm_viz.lesson.accuracy import ClassifierWorking
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import measured, percent, point
from dm_viz.views.grid import Entry, Grid, greatest, shortened
from dm_viz.views.shapes import clipped

from .view import KnnView

WEIGHTS = "1", r"\frac{1}{d}", r"\frac{1}{d^2}"


class KnnWorking(ClassifierWorking[KnnView]):
    def set_up(self) -> None:
        self.model, self.x, self.y, self.classes = self.view.model, self.view.x, self.view.y, self.view.classes

    @for_step
    def started(self, step: Started) -> Explanation:
        given = self.say("started.mean" if self.job.samples.query is None else "started", at=point(step.query, most=4))
        return Explanation(self.heading(step), self.say.sentences(given, self.say("started.lazy", n=len(self.x))))

    @for_step
    def measured(self, step: Measured) -> Explanation:
        name, d = self.names[step.row], step.distances[step.row]
        text = self.say("measured", name=name, at=point(self.x[step.row], most=4), d=d)
        general, numbers = self._distance(step)
        formulas = [f"d(x, q) = {general}", f"d({tex.short(name)}, q) = {numbers} = {tex.n(d)}"]
        return Explanation(self.heading(step), text, formulas)

    @for_step
    def ranked(self, step: Sorted) -> Explanation:
        text = self.say("sorted", n=len(self.x), name=self.names[step.order[0]], d=step.distances[step.order[0]])
        return Explanation(self.heading(step), text, grid=self._table(step, len(self.x)))

    @for_step
    def circled(self, step: Circled) -> Explanation:
        text = self.say("circled", k=self.model.k, names=self.named(step.nearest), radius=step.radius)
        tie = self.say("circled.tie", names=self.named(step.left_out)) if len(step.left_out) else ""
        return Explanation(self.heading(step), self.say.sentences(text, tie), grid=self._table(step, self.model.k))

    @for_step
    def counted(self, step: Counted) -> Explanation:
        row, weights = step.nearest[step.cast - 1], step.weights[: step.cast].tolist()
        label, key = self.y[row], "counted.weighted" if self.model.power else "counted"
        facts = {"name": self.names[row], "label": self.classes[label], "d": step.distances[row], "weight": weights[-1]}
        text = self.say("counted.exact" if self.view.is_exact else key, **facts)
        grid = self._table(step, self.model.k, weights)
        return Explanation(self.heading(step), text, [self._tally(step, label)], grid)

    @for_step
    def voted(self, step: Voted) -> Explanation:
        name, tied = self.classes[step.prediction], [self.classes[label] for label in step.tied]
        key = "voted.tie" if len(tied) > 1 else "voted"
        text = self.say(key, name=name, names=tied, votes=step.votes.max(), total=step.votes.sum())
        leading = [label for label in greatest(step.votes, 3) if step.votes[label]]
        general = rf"\hat y = \operatorname*{{arg\,max}}_v \sum_{{i:\ y_i = v}} {WEIGHTS[self.model.power]}"
        return Explanation(self.heading(step), text, [general, *(self._tally(step, label) for label in leading)])

    @for_step
    def compared(self, step: Compared) -> Explanation:
        say, n, shares = self.say, len(self.x), step.left_one_out
        best = int(tied_least(shares)[0])
        text = say("compared", best=best + 1, error=percent(shares[best]))
        shading = say("slice" if self.x.shape[1] > 2 else "compared.regions")
        formulas = [
            f"{tex.text(say('compared.error', k=at + 1))} = {tex.quotient(round(shares[at] * n), n)}"
            for at in sorted({best, min(self.model.k, len(shares)) - 1})
        ]
        return Explanation(self.heading(step), say.sentences(shading if self.view.is_shaded else "", text), formulas)

    def verdict(self) -> str:
        return self.say("verdict", k=self.model.k, name=self.classes[self.view.voted.prediction])

    def _distance(self, step: Measured) -> tuple[str, str]:
        """The formula, and the same with this row's numbers."""
        p, x, query = self.model.p, self.x[step.row], self.view.query
        bars = [rf"\lvert {tex.n(a)} - {tex.term(b)} \rvert" for a, b in zip(x, query, strict=True)]
        if p == 2:
            return r"\sqrt{\sum_i (x_i - q_i)^2}", rf"{tex.euclidean(x, query)} = \sqrt{{{tex.added(step.gaps**2)}}}"
        if p == 1:
            return r"\sum_i \lvert x_i - q_i \rvert", tex.total(bars)
        if np.isinf(p):
            return r"\max_i \lvert x_i - q_i \rvert", rf"\max({tex.total(bars, 4, ',')})"
        power, root = f"^{{{tex.n(p)}}}", f"^{{1/{tex.n(p)}}}"
        powers = tex.total([bar + power for bar in bars], 3)
        return rf"\Big(\sum_i \lvert x_i - q_i \rvert{power}\Big){root}", f"({powers}){root}"

    def _tally(self, step: Counted, label: int) -> str:
        voters = np.flatnonzero(self.y[step.nearest[: step.cast]] == label)
        if self.model.power and not self.view.is_exact:
            square = "^2" if self.model.power == 2 else ""
            terms = [tex.frac(1, tex.term(d) + square) for d in step.distances[step.nearest[voters]]]
        else:
            terms = [tex.n(weight) for weight in step.weights[voters]]
        sides = dict.fromkeys([tex.total(terms), tex.n(step.votes[label])])
        return f"{tex.text(self.say('tally', name=clipped(self.classes[label], 90)))} = {' = '.join(sides)}"

    def _table(self, step: Sorted, kept: int, weights: Sequence[float] = ()) -> Grid:
        """The rows by distance, with those beyond the `kept` dimmed, and the weights of any that have voted."""
        say, n = self.say, len(self.x)
        head = [say("rank"), say("column.row"), say("distance"), say("column.class")]
        if weights:
            head.append(say("column.votes"))

        def entries(place: int) -> list[Entry]:
            row = step.order[place]
            label = self.view.class_cell(self.y[row], 80)
            cells: list[Entry] = [place + 1, clipped(self.names[row], 80), measured(step.distances[row]), label]
            if weights:
                cells.append(weights[place] if place < len(weights) else "")
            return cells

        return shortened(say, head, n, entries, most=7, lit=len(weights) - 1, dim=range(kept, n))
