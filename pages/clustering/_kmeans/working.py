"""k-means in words, formulas and tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dm_core.clustering.kmeans import Absorbed, Assigned, Averaged, Clustering, Elbow, Measured, Moved, Started
from dm_core.clustering.starts import Picked
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.job import Job
from dm_viz.lesson.view import Explanation
from dm_viz.text import tex
from dm_viz.text.numbers import measured, percent, point, subscript
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell, Entry, Grid, window
from dm_viz.views.shapes import clipped

from .settings import START

ROWS = 8
COLUMNS = 6
TERMS = 6
"""A long sum lists this many of its points."""


def centre_name(j: int) -> str:
    return f"μ{subscript(j + 1)}"


class Working:
    def __init__(self, job: Job, steps: Sequence[Step], start: Floats) -> None:
        self.job, self.say, self.start = job, job.words, start
        self.points, self.names = job.samples.x, job.samples.names
        self.centres = [centre_name(j) for j in range(len(start))]
        self.assignments = {step.round: step for step in steps if isinstance(step, Assigned)}
        self.rounds = max(step.round for step in steps)

    def assigned(self, step: Step) -> Clustering:
        """The state when this round's points were assigned, before any centre moved."""
        assert isinstance(step, Assigned | Averaged | Absorbed | Moved | Elbow)
        return self.assignments.get(step.round, step).state if isinstance(step, Averaged) else step.state

    def explain(self, step: Step) -> Explanation:
        say = self.say
        heading = say(f"heading.{step.kind}", t=step.round, j=getattr(step, "cluster", 0) + 1)
        match step:
            case Picked():
                return Explanation(heading, *self._picked(step))
            case Started():
                text = say("started", k=len(self.start), n=len(self.points))
                return Explanation(heading, text, grid=self._centres(step.state))
            case Measured():
                return Explanation(
                    heading, self._nearest(step), self._distances(step.point, step.state.centres, step.distances)
                )
            case Assigned():
                return Explanation(heading, *self._assigned(step))
            case Averaged():
                return Explanation(heading, *self._averaged(step))
            case Absorbed():
                j = step.nearest[0]
                x, old = tex.vector(self.points[step.point]), tex.vector(step.previous[j])
                update = (
                    rf"\mu_{{{j + 1}}} \leftarrow \mu_{{{j + 1}}} + \frac{{x - \mu_{{{j + 1}}}}}{{|C_{{{j + 1}}}|}}"
                )
                numbers = f"= {old} + {tex.frac(f'{x} - {old}', step.size)} = {tex.vector(step.state.centres[j])}"
                text = say.sentences(
                    self._nearest(step), say("absorbed.left" if step.left >= 0 else "absorbed", old=step.left + 1)
                )
                return Explanation(
                    heading, text, [*self._distances(step.point, step.previous, step.distances), update, numbers]
                )
            case Moved():
                text = say(step.kind, sse=step.sse, t=self.rounds)
                return Explanation(heading, text, self._errors(step), self._centres(step.state, step.errors))
        assert isinstance(step, Elbow)
        text = say("elbow", k=len(self.start), sse=step.errors.sum())
        return Explanation(heading, text, grid=self._centres(step.state, step.errors))

    def _picked(self, step: Picked) -> tuple[str, list[str], Grid | None]:
        start = self.job[START]
        method = start if isinstance(start, str) else "typed"
        facts = {"centre": centre_name(len(step.centres) - 1), "at": point(step.centres[-1])}
        if step.point < 0:
            text = self.say(f"picked.{method}", count=len(step.members), radius=step.radius or 0, **facts)
            return (
                self.say.sentences(text, self.say("picked.sampled", size=step.sampled) if step.sampled else ""),
                [],
                None,
            )
        facts["name"] = self.names[step.point]
        if step.gaps is None or method == "random" or not step.gaps.any():
            return self.say("picked.random", **facts), [], None
        gap = step.gaps[step.point]
        if method != "kmeans++":
            return self.say("picked.farthest", gap=gap, **facts), [], None
        assert step.chance
        total = gap**2 / step.chance
        share = tex.frac(f"{tex.term(gap)}^2", total)
        chance = rf"P(x) = \frac{{D(x)^2}}{{\sum D^2}} = {share} = {tex.n(step.chance, 4)}"
        return (
            self.say("picked.kmeans++", gap=gap, chance=percent(step.chance), **facts),
            [chance],
            self._chances(step, total),
        )

    def _nearest(self, step: Measured | Absorbed) -> str:
        first, nearest = step.nearest[0], [self.centres[j] for j in step.nearest]
        key = "measured.tie" if len(nearest) > 1 else "measured"
        return self.say(
            key, name=self.names[step.point], at=point(self.points[step.point]), centres=nearest, j=first + 1
        )

    def _distances(self, row: int, centres: Floats, distances: Floats) -> list[str]:
        """The formula, then its numbers for the nearest few centres."""
        name, x = tex.text(self.names[row]), self.points[row]
        return [r"d(x, \mu) = \sqrt{\sum_i (x_i - \mu_i)^2}"] + [
            rf"d({name}, \mu_{{{j + 1}}}) = \sqrt{{{tex.squared_gaps(x, centres[j], 3)}}} = {tex.n(distances[j])}"
            for j in sorted(np.argsort(distances, kind="stable")[:3])
        ]

    def _assigned(self, step: Assigned) -> tuple[str, list[str], Grid]:
        key = "assigned.first" if step.round == 1 else "assigned" if len(step.changed) else "assigned.none"
        moved = self._named(step.changed)
        text = self.say.sentences(
            self.say(key, names=moved, count=len(moved)),
            self.say("assigned.tied", names=self._named(step.tied)) if len(step.tied) else "",
        )
        changed = step.changed[:ROWS] if step.round > 1 else step.changed[:0]
        rows = np.sort(np.concatenate([changed, np.setdiff1d(np.arange(min(ROWS, len(self.points))), changed)])[:ROWS])
        return text, [r"c(x) = \operatorname*{arg\,min}_j\ d(x, \mu_j)"], self._table(step, rows, changed)

    def _table(self, step: Assigned, rows: Ints, lit: Ints) -> Grid:
        """Distances from some points to the centres, with the least of each row in its cluster's colour."""
        columns = range(min(COLUMNS, len(self.centres)))
        brief = len(columns) > 3 or self.points.shape[1] > 2
        head = [
            name if brief else f"{name} {point(at, 2)}"
            for name, at in zip(self.centres[:COLUMNS], step.state.centres, strict=False)
        ]
        cells: list[list[Entry]] = [
            [
                self.names[i],
                *(
                    Cell(measured(step.distances[i, j], 2), colour(j) * own, own)
                    for j in columns
                    for own in [j == step.state.labels[i].item()]
                ),
            ]
            for i in rows
        ]
        foot = self.say("grid.more", shown=len(rows), count=len(self.points)) if len(rows) < len(self.points) else ""
        return Grid([self.say("distance"), *head], cells, lit=np.flatnonzero(np.isin(rows, lit)).tolist(), foot=foot)

    def _averaged(self, step: Averaged) -> tuple[str, list[str], Grid | None]:
        j, count = step.cluster + 1, len(step.members)
        if not count:
            return self.say("averaged.empty", j=j, old=point(step.previous)), [], None
        centre = step.state.centres[step.cluster]
        key = "averaged.same" if np.allclose(centre, step.previous, rtol=1e-9, atol=0) else "averaged"
        members = self.say(
            "averaged.few" if count <= 6 else "averaged.many", names=self._named(step.members), count=count
        )
        is_short = count * len(centre) <= 8
        top = " + ".join(tex.vector(x) for x in self.points[step.members]) if is_short else tex.vector(step.total)
        formula = rf"\mu_{{{j}}} = \frac{{1}}{{|C_{{{j}}}|}} \sum_{{x \in C_{{{j}}}}} x"
        formula += f" = {tex.frac(top, count)} = {tex.vector(centre)}"
        if is_short:
            grid = self._centres(step.state, lit=step.cluster)
        else:
            shown = step.members if count <= TERMS + 1 else step.members[:TERMS]
            rows: list[list[Entry]] = [[clipped(self.names[i], 90), point(self.points[i], most=4)] for i in shown]
            rest = [point(step.total - self.points[shown].sum(axis=0), most=4)]
            grid = self._added([self.say("position")], rows, count, rest, [point(step.total, most=4)])
        return self.say(key, j=j, old=point(step.previous), members=members), [formula], grid

    def _chances(self, step: Picked, total: float) -> Grid:
        """The point drawn, among those that were likeliest."""
        assert step.gaps is not None
        n, squares = len(self.points), step.gaps**2
        ranked = [step.point, *(i for i in np.argsort(-squares, kind="stable")[:ROWS].tolist() if i != step.point)]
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
        sums = f"= {tex.total([tex.n(error) for error in step.errors])} = {tex.n(step.sse)}"
        formulas = [r"\mathrm{SSE} = \sum_j \sum_{x \in C_j} \lVert x - \mu_j \rVert^2 " + sums]
        parts = [step.squares[step.state.labels == j] for j in range(len(step.errors))]
        if len(parts) <= 4 and max(map(len, parts)) <= 6:
            formulas += [
                rf"\mathrm{{SSE}}_{{{j + 1}}} = {tex.total([tex.n(square) for square in part])} = {tex.n(error)}"
                for j, (part, error) in enumerate(zip(parts, step.errors, strict=True))
                if len(part) > 1
            ]
        return formulas

    def _centres(self, state: Clustering, errors: Floats | None = None, lit: int = -1) -> Grid:
        sizes = np.bincount(state.labels + 1, minlength=len(self.centres) + 1)[1:]
        shown = window(len(self.centres), max(lit, 0), ROWS - 1)
        head = [self.say("centre"), self.say("position")]
        rows: list[list[Entry]] = [
            [Cell(self.centres[j], colour(j), True), point(state.centres[j], most=4)] for j in shown
        ]
        if sizes.any():
            few = sizes.max() <= 6 and max(map(len, self.names)) <= 3
            head.append(self.say("cluster.members" if few else "cluster.size"))
            for j, row in zip(shown, rows, strict=True):
                row.append(" ".join(self._named(np.flatnonzero(state.labels == j))) if few else int(sizes[j]))
        if errors is not None:
            head.append("SSE")
            for j, row in zip(shown, rows, strict=True):
                row.append(measured(errors[j]))
        foot = self.say("grid.more", shown=len(shown), count=len(sizes)) if len(shown) < len(sizes) else ""
        return Grid(head, rows, lit=[lit - shown.start], foot=foot)

    def _named(self, rows: Ints) -> list[str]:
        return [self.names[i] for i in rows]
