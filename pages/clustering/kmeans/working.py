"""k-means in words, formulas and tables."""

from dataclasses import replace

import numpy as np

from dm_core.clustering.kmeans import Absorbed, Assigned, Averaged, Clustering, Elbow, Measured, Moved, Started
from dm_core.clustering.starts import Picked
from dm_core.steps import Floats, Ints
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import measured, percent, point
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell, Entry, Grid, greatest, keyed
from dm_viz.views.shapes import clipped

from ..common.working import COLUMNS, CentresWorking
from .settings import START
from .view import KMeansView, cluster_sizes

ROWS = 8
TERMS = 6
"""A long sum lists this many of its points."""


class KMeansWorking(CentresWorking[KMeansView]):
    @for_step
    def picked(self, step: Picked) -> Explanation:
        say, heading, start = self.say, self.heading(step), self.job[START]
        method = start if isinstance(start, str) else "typed"
        facts = {"centre": self.centres[len(step.centres) - 1], "at": point(step.centres[-1])}
        if step.point < 0:
            text = say(f"picked.{method}", count=len(step.members), radius=step.radius or 0, **facts)
            sampled = say("picked.sampled", size=step.sampled) if step.sampled else ""
            return Explanation(heading, say.sentences(text, sampled))
        facts["name"] = self.names[step.point]
        if step.gaps is None or method == "random" or not step.gaps.any():
            return Explanation(heading, say("picked.random", **facts))
        gap = step.gaps[step.point]
        if method != "kmeans++":
            return Explanation(heading, say("picked.farthest", gap=gap, **facts))
        assert step.chance
        total = gap**2 / step.chance
        share = tex.frac(f"{tex.term(gap)}^2", total)
        chance = rf"P(x) = \frac{{D(x)^2}}{{\sum D^2}} = {share} = {tex.n(step.chance, 4)}"
        text = say("picked.kmeans++", gap=gap, chance=percent(step.chance), **facts)
        return Explanation(heading, text, [chance], self._chances(step, total))

    @for_step
    def started(self, step: Started) -> Explanation:
        text = self.say("started", k=len(self.centres), n=len(self.points))
        return Explanation(self.heading(step), text, grid=self._centres(step.state))

    @for_step
    def measured(self, step: Measured) -> Explanation:
        formulas = self._distances(step.point, step.state.centres, step.distances)
        return Explanation(self.heading(step), self._nearest(step), formulas)

    @for_step
    def assigned(self, step: Assigned) -> Explanation:
        if step.round == 1:
            key, changed = "assigned.first", step.changed[:0]
        else:
            key, changed = "assigned" if len(step.changed) else "assigned.none", step.changed[:ROWS]
        tied = self.say("assigned.tied", names=self.named(step.tied)) if len(step.tied) else ""
        text = self.say.sentences(self.say(key, names=self.named(step.changed), count=len(step.changed)), tied)
        rows = np.sort(np.concatenate([changed, np.setdiff1d(np.arange(min(ROWS, len(self.points))), changed)])[:ROWS])
        formula = r"c(x) = \operatorname*{arg\,min}_j\ d(x, \mu_j)"
        return Explanation(self.heading(step), text, [formula], self._table(step, rows, changed))

    @for_step
    def averaged(self, step: Averaged) -> Explanation:
        j, rows, count = step.cluster + 1, step.members, len(step.members)
        heading = self.heading(step, j=j)
        if not count:
            return Explanation(heading, self.say("averaged.empty", j=j, old=point(step.previous)))
        centre = step.state.centres[step.cluster]
        key = "averaged.same" if np.allclose(centre, step.previous, rtol=1e-9, atol=0) else "averaged"
        members = self.say("averaged.few" if count <= 6 else "averaged.many", names=self.named(rows), count=count)
        is_short = count * len(centre) <= 8
        top = " + ".join(tex.vector(x) for x in self.points[rows]) if is_short else tex.vector(step.total)
        formula = rf"\mu_{{{j}}} = \frac{{1}}{{|C_{{{j}}}|}} \sum_{{x \in C_{{{j}}}}} x"
        formula += f" = {tex.frac(top, count)} = {tex.vector(centre)}"
        if is_short:
            grid = self._centres(step.state, lit=step.cluster)
        else:
            shown = rows if count <= TERMS + 1 else rows[:TERMS]
            terms: list[list[Entry]] = [[clipped(self.names[i], 90), point(self.points[i], most=4)] for i in shown]
            rest = [point(step.total - self.points[shown].sum(axis=0), most=4)]
            grid = self._added([self.say("position")], terms, count, rest, [point(step.total, most=4)])
        return Explanation(heading, self.say(key, j=j, old=point(step.previous), members=members), [formula], grid)

    @for_step
    def absorbed(self, step: Absorbed) -> Explanation:
        say, j = self.say, step.nearest[0]
        x, old, mu = tex.vector(self.points[step.point]), tex.vector(step.previous[j]), rf"\mu_{{{j + 1}}}"
        formulas = [
            *self._distances(step.point, step.previous, step.distances),
            rf"{mu} \leftarrow {mu} + \frac{{x - {mu}}}{{|C_{{{j + 1}}}|}}",
            f"= {old} + {tex.frac(f'{x} - {old}', step.size)} = {tex.vector(step.state.centres[j])}",
        ]
        moved = say("absorbed.left", old=step.left + 1) if step.left >= 0 else say("absorbed")
        return Explanation(self.heading(step), say.sentences(self._nearest(step), moved), formulas)

    @for_step
    def moved(self, step: Moved) -> Explanation:
        text = self.say(step.kind, sse=step.sse, t=self.view.rounds)
        return Explanation(self.heading(step), text, self._errors(step), self._centres(step.state, step.errors))

    @for_step
    def elbow(self, step: Elbow) -> Explanation:
        text = self.say("elbow", k=len(self.centres), sse=step.errors.sum())
        return Explanation(self.heading(step), text, grid=self._centres(step.state, step.errors))

    def _nearest(self, step: Measured | Absorbed) -> str:
        at, nearest = point(self.points[step.point]), [self.centres[j] for j in step.nearest]
        key = "measured.tie" if len(nearest) > 1 else "measured"
        return self.say(key, name=self.names[step.point], at=at, centres=nearest, j=step.nearest[0] + 1)

    def _distances(self, row: int, centres: Floats, distances: Floats) -> list[str]:
        """The formula, then its numbers for the nearest few centres."""
        name, x = tex.text(self.names[row]), self.points[row]
        return [r"d(x, \mu) = \sqrt{\sum_i (x_i - \mu_i)^2}"] + [
            rf"d({name}, \mu_{{{j + 1}}}) = {tex.euclidean(x, centres[j])} = {tex.n(distances[j])}"
            for j in sorted(np.argsort(distances, kind="stable")[:3])
        ]

    def _table(self, step: Assigned, rows: Ints, lit: Ints) -> Grid:
        """Distances from some points to the centres, with the least of each row in its cluster's colour."""
        head = self.centres[:COLUMNS]
        if len(head) <= 3 and self.points.shape[1] <= 2:
            head = [f"{name} {point(at, 2)}" for name, at in zip(head, step.state.centres, strict=True)]
        cells: dict[int, list[Entry]] = {}
        for i in rows:
            least, texts = step.state.labels[i], [measured(gap, 2) for gap in step.distances[i, :COLUMNS]]
            gaps = [Cell(text, colour(j), bold=True) if j == least else Cell(text) for j, text in enumerate(texts)]
            cells[i] = [self.names[i], *gaps]
        return keyed([self.say("distance"), *head], cells, *lit).part_of(len(self.points), self.say)

    def _chances(self, step: Picked, total: float) -> Grid:
        """The point drawn, among those that were likeliest."""
        assert step.gaps is not None
        n, squares = len(self.points), step.gaps**2
        ranked = [step.point, *(i for i in greatest(squares, ROWS).tolist() if i != step.point)]
        shown = sorted(ranked[: n if n <= ROWS else TERMS])
        rows: list[list[Entry]] = [
            [clipped(self.names[i], 90), measured(step.gaps[i]), measured(squares[i]), percent(squares[i] / total)]
            for i in shown
        ]
        left = total - squares[shown].sum()
        rest, whole = (["", measured(part), percent(part / total)] for part in (left, total))
        return replace(self._added(["D", "D²", "P"], rows, n, rest, whole), lit=[shown.index(step.point)])

    def _added(self, head: list[str], rows: list[list[Entry]], count: int, rest: list[str], total: list[str]) -> Grid:
        """A sum over `count` points that adds up on the screen: some of its terms, the rest in one, and the total."""
        if count > len(rows):
            rows = [*rows, [self.say("others", count=count - len(rows)), *rest]]
        last = [Cell(text, bold=True) for text in (self.say("total"), *total)]
        return Grid([self.say("cluster.point"), *head], [*rows, last])

    def _errors(self, step: Moved) -> list[str]:
        """The SSE from the clusters' sums, and for a few points those from their squared distances."""
        sums = f"= {tex.added(step.errors)} = {tex.n(step.sse)}"
        formulas = [r"\mathrm{SSE} = \sum_j \sum_{x \in C_j} \lVert x - \mu_j \rVert^2 " + sums]
        parts = [step.squares[step.state.labels == j] for j in range(len(step.errors))]
        if len(parts) <= 4 and max(map(len, parts)) <= 6:
            formulas += [
                rf"\mathrm{{SSE}}_{{{j + 1}}} = {tex.added(part)} = {tex.n(error)}"
                for j, (part, error) in enumerate(zip(parts, step.errors, strict=True))
                if len(part) > 1
            ]
        return formulas

    def _centres(self, state: Clustering, errors: Floats | None = None, lit: int = -1) -> Grid:
        sizes = cluster_sizes(state)
        head = [self.say("centre"), self.say("position")]
        rows: list[list[Entry]] = [[point(centre, most=4)] for centre in state.centres]
        if sizes.any():
            few = sizes.max() <= 6 and max(map(len, self.names)) <= 3
            head.append(self.say("cluster.members" if few else "cluster.size"))
            for j, row in enumerate(rows):
                row.append(" ".join(self.named(np.flatnonzero(state.labels == j))) if few else int(sizes[j]))
        if errors is not None:
            head.append("SSE")
            rows = [[*row, measured(error)] for row, error in zip(rows, errors, strict=True)]
        return self.cluster_table(head, rows, lit, most=ROWS - 1)
