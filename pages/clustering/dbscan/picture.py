"""DBSCAN as circles that spread from core point to core point, a queue, and the k-distance curve."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from dm_core.clustering.dbscan import BORDER, CORE, NOISE, UNVISITED, Completed, Finished, Stage, Started, Visit
from dm_core.numeric import at_most
from dm_core.steps import Ints
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import num
from dm_viz.views.chart import ticks
from dm_viz.views.colours import colour, colours, mix, shapes, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import STRIP, Areas, Axis, Box, Key, Lines, Mark, Panel, Plot, Points, Sheet
from dm_viz.views.regions import Discs
from dm_viz.views.shapes import circles, clipped, segments

from .settings import EPS, MIN_PTS
from .view import ROLES, DbscanView

QUEUE = Box(0, 382, 660, 50)
PLACES = 14
"""The queue shows this many of its points."""
LINKED = 40
"""Up to this many points are tied to the core point that reached them."""


class DbscanPicture(Picture[DbscanView]):
    def set_up(self) -> None:
        say, plane, end = self.say, self.view.plane, self.view.end
        self.plane, self.end, self.eps, self.is_few = plane, end, self.job[EPS], len(self.names) <= LINKED
        self.radius = min(self.eps, float(np.hypot(*(plane.high - plane.low))))
        self.legend = [
            Key(say("role.core"), "ink"),
            Key(say("role.border"), "ink", "circle-open"),
            Key(say("role.noise"), "soft", "x"),
            Key(say("role.unvisited"), "faint"),
            Key(say("role.queued"), mix("c0", "paper", 0.55)),
        ]
        counts = zip(plane.described, end.counts.tolist(), strict=True)
        self.counts = [say("hover", at=at, count=count).strip() for at, count in counts]
        # The counts would give the answers away while questions are being asked about small data.
        self.hover = plane.described if self.is_few else self.counts
        self.outlines = np.stack([shapes(end.state.labels)] * len(ROLES))
        self.outlines[UNVISITED], self.outlines[NOISE] = "circle", "x"
        self.outlines[BORDER] += "-open"
        self.sizes = plane.size * np.array([0.9, 1.15, 0.95, 1.1])
        self._reach_of = lru_cache(maxsize=20)(self._reach)
        k_distances = self.view.first(Started).k_distances
        self.ranked = np.argsort(k_distances, kind="stable")[: np.isfinite(k_distances).sum()]
        self.curve = np.column_stack([np.arange(len(self.ranked)) + 1, k_distances[self.ranked]])
        self.chart = self._chart()

    @for_step
    def started(self, step: Started) -> Sequence[Panel]:
        return self._plane(step, self.hover), self._queue(step), self.chart

    @for_step
    def visit(self, step: Visit) -> Sequence[Panel]:
        plane, chart, at = self.plane, self.chart, self.plane.xy[step.point]
        ends = step.neighbours
        if self.is_few:
            chart = replace(chart, marks=[*chart.marks, plane.ring(self.curve[self.ranked == step.point], size=14)])
        else:
            ends = (step.queued if plane.is_whole else ends)[:PLACES]
        under: list[Mark] = []
        if plane.is_whole:
            circle = circles(at, self.radius)
            under.append(Areas("eps", circle, tint("focus", 0.08), edge="focus", edge_width=2, glide=True))
        under.append(Lines("spokes", segments(at, plane.xy[ends]), "focus", width=2))
        ring = plane.ring(at, size=plane.size * 1.9)
        return self._plane(step, self.hover, *under, ring=ring), self._queue(step, len(step.queued)), chart

    @for_step
    def completed(self, step: Completed) -> Sequence[Panel]:
        ring = self.plane.ring(self.plane.xy[step.contested])
        return self._plane(step, self.hover, ring=ring), self._queue(step), self.chart

    @for_step
    def finished(self, step: Finished) -> Sequence[Panel]:
        return self._plane(step, self.counts), self._queue(step), self.chart

    def _plane(self, step: Stage, hover: Sequence[str], *under: Mark, ring: Points | None = None) -> Plot:
        plane, state, order, sources = self.plane, step.state, self.end.order, self.end.sources
        found = [np.count_nonzero(state.roles[cores] == CORE) for cores, _ in self._discs]
        marks: list[Mark] = [self._reach_of(tone, count) for tone, count in enumerate(found)]
        if self.is_few:
            joined = order[(state.labels[order] >= 0) & (sources[order] >= 0)]
            marks.append(Lines("links", segments(plane.xy[sources[joined]], plane.xy[joined]), "soft", width=1))
        tones = colours(state.labels)
        tones[(state.roles == NOISE) & (state.labels < 0)] = "soft"
        tones[state.queue] = mix(colour(step.round - 1), "paper", 0.55)
        points = plane.points(state.labels[:0], colour=tones, size=self.sizes[state.roles], hover=hover)
        outlines = self.outlines[state.roles, np.arange(len(tones))]
        points = replace(points, shape=outlines, edge_width=1.6 if self.is_few else 1.0)
        return plane.plot(*marks, *under, points, plane.names, ring, legend=self.legend)

    @cached_property
    def _discs(self) -> list[tuple[Ints, Discs]]:
        """For each colour, the core points in the order they are found, and their discs."""
        plane, end = self.plane, self.end
        cores = end.order[end.state.roles[end.order] == CORE]
        if not plane.is_whole or not len(cores):
            return []
        groups = [cores[end.state.labels[cores] % 10 == tone] for tone in range(min(end.clusters, 10))]
        return [(rows, Discs(plane, plane.xy[rows], self.radius)) for rows in groups]

    def _reach(self, tone: int, count: int) -> Areas:
        """All that lies within Eps of the first core points of one colour."""
        _, discs = self._discs[tone]
        return Areas(f"reach{tone}", discs.outline(count), tint(colour(tone), 0.15))

    def _queue(self, step: Stage, new: int = 0) -> Sheet:
        """The last few may be `new`."""
        waiting = len(step.state.queue)
        if not waiting:
            return Sheet("queue", QUEUE, Grid((), []), self.say("queue.empty"))
        old, fresh = tint(colour(step.round - 1), 0.18), tint("focus", 0.35)
        cells: list[Entry] = [
            Cell(clipped(name, 34), shade=old if at < waiting - new else fresh)
            for at, name in enumerate(self.named(step.state.queue[:PLACES]))
        ]
        cells += ["…" if waiting > PLACES else "\u2003"] + ["\u2003"] * (PLACES - len(cells))
        return Sheet("queue", QUEUE, Grid((), [cells]), self.say("queue", count=waiting))

    def _chart(self) -> Plot:
        curve, n = self.curve, len(self.names)
        cores = int(at_most(curve[:, 1], self.eps).sum())
        top = max(curve[:, 1].max(initial=0), self.eps) or 1
        marks: list[Mark] = [
            Lines("sparse", curve[max(cores - 1, 0) :], "soft", width=2),
            Lines("dense", curve[:cores], "accent", width=2.5),
            Lines("eps", np.array([(0, self.eps), (n + 1, self.eps)]), "focus", width=2, dash="dash"),
        ]
        if self.is_few:
            tones = ["accent" if at < cores else "soft" for at in range(len(curve))]
            marks.append(Points("dots", curve, tones, size=7, hover=[num(gap) for gap in curve[:, 1]]))
        axes = Axis(0, n + 1, ticks=ticks(1, n, 8, whole=True)), Axis(-0.08 * top, 1.12 * top, ticks=ticks(0, top, 3))
        legend = [
            Key(f"Eps {num(self.eps)}", "focus", "dash"),
            Key(self.say("chart.cores", count=cores), "accent", "line"),
        ]
        return Plot("k-distance", STRIP, marks, axes, title=self.say("chart", k=self.job[MIN_PTS]), legend=legend)
