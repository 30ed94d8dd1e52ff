"""A self-organising map in words, formulas and tables."""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.som import Competed, Decayed, Finished, Pulled, Started, Surveyed, Swept
from dm_core.steps import Ints
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, point
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell, Entry, Grid, keyed

from .settings import GRID, NEIGHBOURHOOD, has_radius
from .view import FEW_UNITS, MapView, least_few

ROWS = 5


class MapWorking(Working[MapView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        rows, columns = self.job[GRID]
        shown = np.arange(rows * columns)[:ROWS]
        grid = self._table([self.say("weights")], shown, [[point(step.weights[j], most=4)] for j in shown])
        return Explanation(self.heading(step), self.say("started", rows=rows, columns=columns), grid=grid)

    @for_step
    def competed(self, step: Competed) -> Explanation:
        x, j, shown = self.view.points[step.point], step.nearest[0], least_few(step.squares, ROWS)
        key, units = "competed.tie" if len(step.nearest) > 1 else "competed", [self.view.units[u] for u in step.nearest]
        text = self.say(key, name=self.names[step.point], at=point(x, most=4), units=units)
        gaps = tex.squared_gaps(x, step.weights[j])
        formula = rf"d^2 = \lVert x - w_{{{j + 1}}} \rVert^2 = {gaps} = {tex.n(step.squares[j])}"
        cells = [[point(step.weights[u], most=4), step.squares[u]] for u in shown]
        grid = self._table([self.say("weights"), "d²"], shown, cells, j)
        return Explanation(self.heading(step), text, [formula], grid)

    @for_step
    def pulled(self, step: Pulled) -> Explanation:
        say, x, j, n = self.say, self.view.points[step.point], step.winner, len(self.names)
        old, gap, new = map(tex.vector, (step.previous[j], x - step.previous[j], step.weights[j]))
        numbers = rf"w_{{{j + 1}}} = {old} + {tex.n(step.rate)} \times 1 \times {gap} = {new}"
        facts = {"name": self.names[step.point], "at": point(x, most=4), "unit": self.view.units[j]}
        text = say(f"pulled.{self.job[NEIGHBOURHOOD]}", rate=step.rate, radius=step.radius, **facts)
        # A unit at each distance on the grid shows the neighbourhood's shape better than the nearest few.
        shown = np.arange(len(step.apart)) if self.view.is_few else np.unique(step.apart, return_index=True)[1][:ROWS]
        stages = {"before": step.previous, "after": step.weights} if len(x) <= 2 else {"after": step.weights}
        cells = [[step.apart[u], fixed(step.pulls[u]), *(point(w[u], most=4) for w in stages.values())] for u in shown]
        grid = self._table(["g²", "h", *map(say, stages)], shown, cells, j)
        heading, rules = self.heading(step, at=step.turn % n + 1, n=n), r", \quad ".join(self.view.rules)
        return Explanation(heading, say.sentences(text, self.view.fence), [rules, numbers], grid)

    @for_step
    def decayed(self, step: Decayed) -> Explanation:
        key, shrunk = "decayed.rate", {"eta": step.rate}
        if has_radius(self.job):
            key, shrunk["sigma"] = "decayed", step.radius
        formulas = [
            rf"\{name} \leftarrow {tex.n(step.decay)} \times {tex.n(value / step.decay)} = {tex.n(value)}"
            for name, value in shrunk.items()
        ]
        return Explanation(self.heading(step), self.say(key), formulas)

    @for_step
    def surveyed(self, step: Surveyed) -> Explanation:
        say, n, error = self.say, len(self.names), step.error
        wins = np.bincount(step.winners, minlength=len(step.weights))
        t = step.round or self.view.model.epochs
        text = say(step.kind, t=t, error=error, used=np.count_nonzero(wins), units=len(wins))
        if step.twisted > n / 10 and isinstance(step, Swept | Finished):
            text = say.sentences(text, say("swept.twisted", count=step.twisted))
        formula = rf"\frac{{1}}{{n}} \sum_x \min_w \lVert x - w \rVert = {tex.frac(error * n, n)} = {tex.n(error)}"
        shown = least_few(-wins.astype(float), FEW_UNITS)
        cells = [[point(step.weights[j], most=4), self._won(np.flatnonzero(step.winners == j))] for j in shown]
        grid = self._table([say("weights"), say("wins")], shown, cells)
        return Explanation(self.heading(step), text, [formula], grid)

    def _won(self, rows: Ints) -> str:
        if self.view.is_tiny and 0 < len(rows) <= 4:
            return ", ".join(self.named(rows))
        return self.say("points", count=len(rows))

    def _table(self, head: Sequence[str], shown: Ints, cells: Sequence[Sequence[Entry]], lit: int = -1) -> Grid:
        names = [Cell(self.view.units[j], colour(j) if self.view.is_few else "", True) for j in shown]
        rows = {j: [name, *line] for j, name, line in zip(shown, names, cells, strict=True)}
        return keyed([self.say("unit"), *head], rows, lit).part_of(len(self.view.units), self.say)
