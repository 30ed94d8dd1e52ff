"""DBSCAN in words, formulas and tables."""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.dbscan import (
    BORDER,
    CORE,
    NOISE,
    Completed,
    Finished,
    Visit,
)
from dm_core.steps import Ints, Step
from dm_viz.data.kinds import Table
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.spec.sizes import PAIRS_BY_HAND
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.shapes import clipped

from .settings import EPS, MIN_PTS

ROLES = ("unvisited", "core", "border", "noise")
COLUMNS = 7
ROWS = 5
RULE = r"N(p) = \{q : d(p, q) \le \mathrm{Eps}\}"


class Working:
    def __init__(self, job: Job, end: Finished, places: Sequence[str]) -> None:
        self.job, self.say, self.end, self.places = job, job.words, end, places
        self.names = job.names
        self.eps, self.min_pts = job[EPS], job[MIN_PTS]
        self.small = len(self.names) <= PAIRS_BY_HAND
        self.roles = [self.say(f"role.{role}") for role in ROLES]

    def explain(self, step: Step) -> Explanation:
        say = self.say
        name = self.names[step.point] if isinstance(step, Visit) else ""
        heading = say(f"heading.{step.kind}", j=step.round, name=name)
        match step:
            case Visit():
                return Explanation(heading, self._visit(step), self._count(step), self._nearest(step))
            case Completed():
                text = say("completed", j=step.round, cores=len(step.cores), borders=len(step.borders))
                shared = say("completed.contested", names=self._named(step.contested)) if len(step.contested) else ""
                return Explanation(heading, say.sentences(text, shared), grid=self._clusters(step.round, ending=False))
            case Finished():
                noise = int((step.state.roles == NOISE).sum())
                key = "finished" if step.clusters else "finished.none"
                text = say(key, clusters=step.clusters, noise=noise, min_pts=self.min_pts)
                return Explanation(heading, text, grid=self._clusters(step.clusters, ending=True))
        test = tex.text(self.roles[CORE]) + r" \iff |N(p)| \ge \mathrm{MinPts}"
        return Explanation(heading, say("started", eps=self.eps, min_pts=self.min_pts), [RULE, test])

    def _visit(self, step: Visit) -> str:
        name, source = self.names[step.point], self.names[step.source]
        text = self.say(step.kind, name=name, count=len(step.neighbours), j=step.round, source=source)
        if step.state.roles[step.point] != CORE:
            return text
        queued = self.say("queued", names=self._named(step.queued)) if len(step.queued) else self.say("queued.none")
        return self.say.sentences(text, queued)

    def _count(self, step: Visit) -> list[str]:
        count = len(step.neighbours)
        sign = r"\ge" if count >= self.min_pts else "<"
        verdict = rf"= {count} {sign} \mathrm{{MinPts}} = {self.min_pts}"
        if not self.small:
            return [RULE, f"|N(p)| {verdict}"]
        name = tex.text(clipped(self.names[step.point], 60))
        members = tex.total([tex.text(clipped(q, 40)) for q in self._named(step.neighbours)], 7, r",\ ")
        return [RULE, rf"|N({name})| = |\{{{members}\}}| {verdict}", *self._worked(step)]

    def _worked(self, step: Visit) -> list[str]:
        """The distance to the farthest neighbour, which is the closest call."""
        at = min(max(len(step.neighbours) - 1, 1), len(step.nearest) - 1)
        if not isinstance(self.job.data, Table) or not at:
            return []
        p, q, x = step.point, step.nearest[at], self.job.samples.x
        pair = ", ".join(tex.text(clipped(self.names[row], 40)) for row in (p, q))
        return [rf"d({pair}) = \sqrt{{{tex.squared_gaps(x[p], x[q], 3)}}} = {tex.n(step.distances[at])}"]

    def _nearest(self, step: Visit) -> Grid:
        """The nearest points, with those inside the circle shaded."""
        inside, shade, nearest = len(step.neighbours), tint("focus", 0.25), step.nearest[:COLUMNS]
        gaps = [fixed(gap) if 0.01 <= self.eps < 10 else num(gap, 2) for gap in step.distances[:COLUMNS].tolist()]
        rows: list[list[Entry]] = []
        if self.small and isinstance(self.job.data, Table) and len(self.job.samples.features) <= 2:
            columns = zip(self.job.samples.features, self.job.samples.x[nearest].T, strict=True)
            rows = [[clipped(feature.title, 60), *values] for feature, values in columns]
        rows.append([self.say("distance"), *(Cell(gap, shade=shade) for gap in gaps[:inside]), *gaps[inside:]])
        head = [self.say("nearest"), *(clipped(name, 42) for name in self._named(nearest))]
        more = self.say("nearest.more", count=inside - COLUMNS) if inside > COLUMNS else ""
        return Grid(head, rows, foot=self.say("nearest.foot", eps=self.eps) + more)

    def _clusters(self, count: int, ending: bool) -> Grid:
        state = self.end.state

        def members(label: int, role: int) -> Entry:
            rows = np.flatnonzero((state.labels == label) & (state.roles == role))
            listed = ", ".join(self._named(rows)) if self.small else ""
            return listed if 0 < len(listed) <= 24 else self.say("points", count=len(rows))

        shown = range(min(count, ROWS)) if ending else range(max(0, count - ROWS), count)
        rows: list[list[Entry]] = [
            [Cell(self.say("cluster", j=j + 1), colour(j), True), members(j, CORE), members(j, BORDER)] for j in shown
        ]
        foot = self.say("grid.more", shown=len(shown), count=count) if len(shown) < count else ""
        noise = np.flatnonzero(state.roles == NOISE)
        if ending and self.small:
            foot = " · ".join(filter(None, (foot, self.say("finished.noise", names=self._named(noise)))))
        return Grid(["", self.roles[CORE], self.roles[BORDER]], rows, foot=foot)

    def _named(self, rows: Ints) -> list[str]:
        return [self.names[row] for row in rows.tolist()]
