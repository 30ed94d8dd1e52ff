"""k-NN in words, formulas, tables and questions."""

import numpy as np

from dm_core.classification.knn import Circled, Compared, Counted, Measured, Neighbours, Sorted, Started, Voted
from dm_core.evaluation import Evaluated
from dm_core.numeric import tied_least
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.accuracy import explain_accuracy
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.numbers import measured, percent, point
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell, Entry, Grid, window
from dm_viz.views.shapes import clipped

ROWS = 7
SHADED = 40_000
"""Regions are drawn for up to this many values in the training table."""


class Working:
    def __init__(self, job: Job, model: Neighbours, query: Floats, voted: Voted) -> None:
        self.job, self.say, self.model, self.query, self.voted = job, job.words, model, query, voted
        self.x, self.y = model.train.x, model.train.y
        self.names, self.classes = job.samples.names, job.samples.classes
        self.weight = ("1", r"\frac{1}{d}", r"\frac{1}{d^2}")[model.power]
        self.is_exact = bool(model.power and not voted.distances.min())
        """A row sits on the query, so weighted votes come from such rows alone."""

    def explain(self, step: Step) -> Explanation:
        say, k, at = self.say, self.model.k, point(self.query, most=4)
        if isinstance(step, Evaluated):
            return explain_accuracy(self.job, step, say("verdict", k=k, name=self.classes[self.voted.prediction]))
        heading = say(f"heading.{step.kind}")
        match step:
            case Started():
                given = say("started.mean" if self.job.samples.query is None else "started", at=at)
                return Explanation(heading, say.sentences(given, say("started.lazy", n=len(self.x))))
            case Measured():
                text = say(
                    "measured",
                    name=self.names[step.row],
                    at=point(self.x[step.row], most=4),
                    d=step.distances[step.row],
                )
                return Explanation(heading, text, self._distance(step))
            case Voted():
                name, tied = self.classes[step.prediction], [self.classes[label] for label in step.tied]
                text = (
                    say("voted.tie", names=tied, name=name)
                    if len(tied) > 1
                    else say("voted", name=name, votes=step.votes.max(), total=step.votes.sum())
                )
                leading = np.argsort(-step.votes, kind="stable")[: min(3, np.count_nonzero(step.votes))]
                general = rf"\hat y = \operatorname*{{arg\,max}}_v \sum_{{i:\ y_i = v}} {self.weight}"
                return Explanation(heading, text, [general, *(self._tally(step, label) for label in leading)])
            case Counted():
                row = step.nearest[step.cast - 1]
                key = "counted.exact" if self.is_exact else "counted.weighted" if self.model.power else "counted"
                text = say(
                    key,
                    name=self.names[row],
                    label=self.classes[self.y[row]],
                    d=step.distances[row],
                    weight=step.weights[step.cast - 1],
                )
                return Explanation(heading, text, [self._tally(step, self.y[row])], self._table(step, step.cast - 1))
            case Circled():
                tie = say("circled.tie", names=self._named(step.left_out)) if len(step.left_out) else ""
                text = say("circled", k=k, names=self._named(step.nearest), radius=step.radius)
                return Explanation(heading, say.sentences(text, tie), grid=self._table(step))
            case Sorted():
                first = step.order[0]
                return Explanation(
                    heading,
                    say("sorted", n=len(self.x), name=self.names[first], d=step.distances[first]),
                    grid=self._table(step),
                )
        assert isinstance(step, Compared)
        best = int(tied_least(step.left_one_out)[0])
        text = say("compared", best=best + 1, error=percent(step.left_one_out[best]))
        shading = say("slice" if self.x.shape[1] > 2 else "compared.regions")
        n, shares = len(self.x), step.left_one_out
        formulas = [
            f"{tex.text(say('compared.error', k=at + 1))} = {tex.frac(round(shares[at] * n), n)} = {tex.n(shares[at])}"
            for at in sorted({best, min(k, len(shares)) - 1})
        ]
        return Explanation(heading, say.sentences(shading if self.x.size <= SHADED else "", text), formulas)

    def _distance(self, step: Measured) -> list[str]:
        p, gaps = (
            self.model.p,
            [f"{tex.n(a)} - {tex.term(b)}" for a, b in zip(self.x[step.row], self.query, strict=True)],
        )
        bars = [rf"\lvert {gap} \rvert" for gap in gaps]
        if p == 2:
            general, numbers = (
                r"\sqrt{\sum_i (x_i - q_i)^2}",
                rf"\sqrt{{{tex.squared_gaps(self.x[step.row], self.query, 3)}}}",
            )
            numbers += rf" = \sqrt{{{tex.total([tex.n(gap**2) for gap in step.gaps])}}}"
        elif p == 1:
            general, numbers = r"\sum_i \lvert x_i - q_i \rvert", tex.total(bars)
        elif np.isinf(p):
            general, numbers = r"\max_i \lvert x_i - q_i \rvert", rf"\max({tex.total(bars, 4, ',')})"
        else:
            power = f"^{{{tex.n(p)}}}"
            general = rf"\Big(\sum_i \lvert x_i - q_i \rvert{power}\Big)^{{1/{tex.n(p)}}}"
            numbers = f"({tex.total([bar + power for bar in bars], 3)})^{{1/{tex.n(p)}}}"
        name = tex.text(clipped(self.names[step.row], 60))
        return [f"d(x, q) = {general}", f"d({name}, q) = {numbers} = {tex.n(step.distances[step.row])}"]

    def _tally(self, step: Counted, label: int) -> str:
        voters = np.flatnonzero(self.y[step.nearest[: step.cast]] == label)
        if self.model.power and not self.is_exact:
            square = "^2" * (self.model.power - 1)
            terms = [tex.frac(1, tex.term(d) + square) for d in step.distances[step.nearest[voters]]]
        else:
            terms = [tex.n(weight) for weight in step.weights[voters]]
        total = tex.n(step.votes[label])
        sides = dict.fromkeys([tex.total(terms), total])
        return f"{tex.text(self.say('tally', name=clipped(self.classes[label], 90)))} = {' = '.join(sides)}"

    def _table(self, step: Sorted, focus: int = -1) -> Grid:
        say, k = self.say, self.model.k
        places = window(len(self.x), max(focus, 0), ROWS)
        head = [say("rank"), say("column.row"), say("distance"), say("column.class")]
        rows: list[list[Entry]] = []
        for place in places:
            row, label = step.order[place], self.y[step.order[place]]
            kind = Cell(clipped(self.classes[label], 80), colour(label), True)
            rows.append([place + 1, clipped(self.names[row], 80), measured(step.distances[row]), kind])
            if isinstance(step, Counted):
                rows[-1].append(step.weights[place] if place < step.cast else "")
        outside = [at for at, place in enumerate(places) if place >= k and isinstance(step, Circled)]
        foot = say("grid.more", shown=len(places), count=len(self.x)) if len(places) < len(self.x) else ""
        head += [say("column.votes")] * isinstance(step, Counted)
        return Grid(head, rows, lit=[focus - places.start], dim=outside, foot=foot)

    def _named(self, rows: Ints) -> list[str]:
        return [self.names[row] for row in rows]
