"""A self-organising map in words, formulas and tables."""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.som import Competed, Decayed, Finished, Pulled, Started, Swept
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, point, subscript
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell, Entry, Grid

from ..common.soft import WORKED
from .settings import FENCE, GRID, NEIGHBOURHOOD

FEW = 4
"""Up to this many units have names in the picture, and are all worked by hand."""
ROWS = 5
PULLS = {
    "gaussian": r"h = \exp(-g^2 / 2\sigma^2)",
    "mexican-hat": r"h = (1 - g^2/\sigma^2) \exp(-g^2 / 2\sigma^2)",
}
UPDATE = r"w \leftarrow w + \eta\, h\, (x - w)"


class Working:
    def __init__(self, job: Job, steps: Sequence[Step], start: Floats) -> None:
        self.job, self.say, self.start = job, job.words, start
        self.points, self.names, self.shape = job.samples.x, job.samples.names, job[NEIGHBOURHOOD]
        self.units = [f"w{subscript(j + 1)}" for j in range(len(start))]
        self.contests = [step for step in steps if isinstance(step, Competed)]
        self.rules = [PULLS[self.shape]] if self.shape in PULLS else []
        self.fence = self.say("fenced") * (self.shape == "mexican-hat" and job[FENCE])
        self.small = len(start) <= FEW and len(self.points) <= WORKED and start.shape[1] <= 4

    def is_worked(self, step: Pulled) -> bool:
        return step.turn < len(self.contests)

    def explain(self, step: Step) -> Explanation:
        say, n = self.say, len(self.points)
        heading = say(f"heading.{step.kind}", t=step.round, at=getattr(step, "turn", 0) % n + 1, n=n)
        match step:
            case Started():
                rows, columns = self.job[GRID]
                shown = np.arange(min(ROWS, len(self.units)))
                grid = self._table([say("weights")], shown, [[point(step.weights[j], most=4)] for j in shown])
                return Explanation(heading, say("started", rows=rows, columns=columns), grid=grid)
            case Competed():
                x, j, shown = self.points[step.point], step.nearest[0], least_few(step.squares)
                key = "competed.tie" if len(step.nearest) > 1 else "competed"
                text = say(
                    key, name=self.names[step.point], at=point(x, most=4), units=[self.units[u] for u in step.nearest]
                )
                gaps = tex.squared_gaps(x, step.weights[j])
                formula = rf"d^2 = \lVert x - w_{{{j + 1}}} \rVert^2 = {gaps} = {tex.n(step.squares[j])}"
                cells: list[list[Entry]] = [[point(step.weights[u], most=4), step.squares[u]] for u in shown]
                return Explanation(heading, text, [formula], self._table([say("weights"), "d²"], shown, cells, j))
            case Pulled():
                return Explanation(heading, *self._pulled(step))
            case Decayed():
                shrunk = [("eta", step.rate), ("sigma", step.radius)][: 1 + len(self.rules)]
                formulas = [
                    rf"\{name} \leftarrow {tex.n(step.decay)} \times {tex.n(value / step.decay)} = {tex.n(value)}"
                    for name, value in shrunk
                ]
                return Explanation(heading, say("decayed" if self.rules else "decayed.rate"), formulas)
        assert isinstance(step, Swept)
        wins = np.bincount(step.winners, minlength=len(self.units))
        facts = {"error": step.error, "used": np.count_nonzero(wins), "units": len(wins)}
        text = say(step.kind, t=step.epochs if isinstance(step, Finished) else step.round, **facts)
        twist = (
            say("swept.twisted", count=step.twisted)
            if step.twisted > n / 10 and step.kind in ("swept", "finished")
            else ""
        )
        formula = (
            rf"\frac{{1}}{{n}} \sum_x \min_w \lVert x - w \rVert = {tex.frac(step.error * n, n)} = {tex.n(step.error)}"
        )
        shown = least_few(-wins.astype(float), FEW)
        cells = [[point(step.weights[j], most=4), self._won(step.winners, int(j))] for j in shown]
        return Explanation(
            heading, say.sentences(text, twist), [formula], self._table([say("weights"), say("wins")], shown, cells)
        )

    def _won(self, winners: Ints, unit: int) -> str:
        won = np.flatnonzero(winners == unit)
        return (
            ", ".join(self.names[i] for i in won)
            if self.small and 0 < len(won) <= 4
            else self.say("points", count=len(won))
        )

    def _pulled(self, step: Pulled) -> tuple[str, list[str], Grid]:
        x, j = self.points[step.point], step.winner
        # A unit at each distance on the grid shows the neighbourhood's shape better than the nearest few.
        shown = (
            np.unique(step.apart, return_index=True)[1][:ROWS] if len(self.units) > FEW else np.arange(len(self.units))
        )
        old, gap, new = map(tex.vector, (step.previous[j], x - step.previous[j], step.weights[j]))
        numbers = rf"w_{{{j + 1}}} = {old} + {tex.n(step.rate)} \times 1 \times {gap} = {new}"
        facts = {"name": self.names[step.point], "at": point(x, most=4), "unit": self.units[j]}
        text = self.say(f"pulled.{self.shape}", rate=step.rate, radius=step.radius, **facts)
        text = self.say.sentences(text, self.fence)
        narrow = len(x) <= 2
        cells: list[list[Entry]] = [
            [step.apart[u], fixed(step.pulls[u]), *[point(step.previous[u])] * narrow, point(step.weights[u], most=4)]
            for u in shown
        ]
        head = ["g²", "h", *[self.say("before")] * narrow, self.say("after")]
        return text, [r", \quad ".join([UPDATE, *self.rules]), numbers], self._table(head, shown, cells, j)

    def _table(self, head: Sequence[str], shown: Ints, cells: Sequence[Sequence[Entry]], lit: int = -1) -> Grid:
        count = len(self.units)
        rows = [
            [Cell(self.units[j], colour(j) if count <= FEW else "", True), *line]
            for j, line in zip(shown, cells, strict=True)
        ]
        foot = self.say("grid.more", shown=len(shown), count=count) if len(shown) < count else ""
        return Grid([self.say("unit"), *head], rows, lit=np.flatnonzero(shown == lit).tolist(), foot=foot)


def least_few(values: Floats, count: int = ROWS) -> Ints:
    """The positions of the least values; of all, in order, when there are few."""
    return np.arange(len(values)) if len(values) <= count else np.argsort(values, kind="stable")[:count]
