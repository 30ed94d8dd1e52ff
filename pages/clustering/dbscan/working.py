"""DBSCAN in words, formulas and tables."""

import numpy as np

from dm_core.clustering.dbscan import BORDER, CORE, NOISE, Completed, Finished, Started, Visit
from dm_viz.data.kinds import Table
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.shapes import clipped

from .settings import EPS, MIN_PTS
from .view import COLUMNS, DbscanView

ROWS = 5
RULE = r"N(p) = \{q : d(p, q) \le \mathrm{Eps}\}"


class DbscanWorking(Working[DbscanView]):
    def set_up(self) -> None:
        self.eps, self.min_pts = self.job[EPS], self.job[MIN_PTS]

    @for_step
    def started(self, step: Started) -> Explanation:
        test = tex.text(self.view.roles[CORE]) + r" \iff |N(p)| \ge \mathrm{MinPts}"
        return Explanation(self.heading(step), self.say("started", eps=self.eps, min_pts=self.min_pts), [RULE, test])

    @for_step
    def visit(self, step: Visit) -> Explanation:
        say, name, source = self.say, self.names[step.point], self.names[step.source]
        text = say(step.kind, name=name, count=len(step.neighbours), j=step.round, source=source)
        if step.state.roles[step.point] == CORE:
            queued = say("queued", names=self.named(step.queued)) if len(step.queued) else say("queued.none")
            text = say.sentences(text, queued)
        return Explanation(self.heading(step, j=step.round, name=name), text, self._count(step), self._nearest(step))

    @for_step
    def completed(self, step: Completed) -> Explanation:
        say, j = self.say, step.round
        text = say("completed", j=j, cores=len(step.cores), borders=len(step.borders))
        shared = say("completed.contested", names=self.named(step.contested)) if len(step.contested) else ""
        grid = self._clusters(range(j)[-ROWS:]).part_of(j, say)
        return Explanation(self.heading(step, j=j), say.sentences(text, shared), grid=grid)

    @for_step
    def finished(self, step: Finished) -> Explanation:
        say, count, noise = self.say, step.clusters, np.flatnonzero(step.state.roles == NOISE)
        text = say("finished" if count else "finished.none", clusters=count, noise=len(noise), min_pts=self.min_pts)
        foot = say("finished.noise", names=self.named(noise)) if self.view.is_by_hand else ""
        return Explanation(self.heading(step), text, grid=self._clusters(range(count)[:ROWS], foot).part_of(count, say))

    def _count(self, step: Visit) -> list[str]:
        count = len(step.neighbours)
        sign = r"\ge" if count >= self.min_pts else "<"
        verdict = rf"= {count} {sign} \mathrm{{MinPts}} = {self.min_pts}"
        if not self.view.is_by_hand:
            return [RULE, f"|N(p)| {verdict}"]
        name = tex.short(self.names[step.point])
        members = tex.total([tex.short(q, 40) for q in self.named(step.neighbours)], 7, r",\ ")
        return [RULE, rf"|N({name})| = |\{{{members}\}}| {verdict}", *self._worked(step)]

    def _worked(self, step: Visit) -> list[str]:
        """The distance to the farthest neighbour, which is the closest call."""
        at = min(max(len(step.neighbours) - 1, 1), len(step.nearest) - 1)
        if not isinstance(self.job.data, Table) or not at:
            return []
        pair = [step.point, step.nearest[at]]
        (p, q), numbers = self.named(pair), tex.euclidean(*self.job.samples.x[pair])
        return [f"{tex.distance(p, q, 40)} = {numbers} = {tex.n(step.distances[at])}"]

    def _nearest(self, step: Visit) -> Grid:
        """The nearest points, with those inside the circle shaded."""
        inside, shade, nearest = len(step.neighbours), tint("focus", 0.25), step.nearest[:COLUMNS]
        gaps = [fixed(gap) if 0.01 <= self.eps < 10 else num(gap, 2) for gap in step.distances[:COLUMNS].tolist()]
        rows: list[list[Entry]] = []
        if self.view.is_by_hand and isinstance(self.job.data, Table) and len(self.job.samples.features) <= 2:
            columns = zip(self.job.samples.features, self.job.samples.x[nearest].T, strict=True)
            rows = [[clipped(feature.title, 60), *values] for feature, values in columns]
        rows.append([self.say("distance"), *(Cell(gap, shade=shade) for gap in gaps[:inside]), *gaps[inside:]])
        head = [self.say("nearest"), *(clipped(name, 42) for name in self.named(nearest))]
        more = self.say("nearest.more", count=inside - COLUMNS) if inside > COLUMNS else ""
        return Grid(head, rows, foot=self.say("nearest.foot", eps=self.eps) + more)

    def _clusters(self, shown: range, foot: str = "") -> Grid:
        rows = [
            (Cell(self.say("cluster", j=j + 1), colour(j), True), self._members(j, CORE), self._members(j, BORDER))
            for j in shown
        ]
        return Grid(["", self.view.roles[CORE], self.view.roles[BORDER]], rows, foot=foot)

    def _members(self, label: int, role: int) -> str:
        rows = np.flatnonzero((self.view.model.labels == label) & (self.view.model.roles == role))
        listed = ", ".join(self.named(rows)) if self.view.is_by_hand else ""
        return listed if 0 < len(listed) <= 24 else self.say("points", count=len(rows))
