"""DBSCAN as circles that spread from core point to core point, a queue, and the k-distance curve."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from dm_core.clustering.dbscan import BORDER, CORE, NOISE, UNVISITED, Completed, Density, Finished, Started, Visit
from dm_core.numeric import at_most
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.distances import plane_of
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, by_row
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num
from dm_viz.views.chart import ticks
from dm_viz.views.colours import colour, colours, mix, shapes, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import STRIP, Areas, Axis, Box, Key, Lines, Mark, Panel, Plot, Points, Sheet
from dm_viz.views.regions import Discs
from dm_viz.views.shapes import circles, clipped, segments

from .questions import Questions
from .working import ROLES, Working

PLANE, QUEUE = Box(0, 0, 660, 382), Box(0, 382, 660, 50)
PLACES = 14
"""The queue shows this many of its points."""
FEW = 40
"""Up to this many points are tied to the core point that reached them."""


class DbscanView(View[Density]):
    def set_up(self) -> None:
        first, last = self.steps[0], self.steps[-1]
        assert isinstance(first, Started) and isinstance(last, Finished)
        self.k_distances, self.end = first.k_distances, last
        self.plane = plane = plane_of(self.job, PLANE)
        self.working: Working = Working(self.job, last, plane.described)
        self.questions: Questions = Questions(self.working, self.index)
        self.eps, self.few = self.working.eps, len(plane.xy) <= FEW
        self.radius = min(self.eps, float(np.hypot(*(plane.high - plane.low))))
        self.legend = [
            Key(self.say("role.core"), "ink"),
            Key(self.say("role.border"), "ink", "circle-open"),
            Key(self.say("role.noise"), "soft", "x"),
            Key(self.say("role.unvisited"), "faint"),
            Key(self.say("role.queued"), mix("c0", "paper", 0.55)),
        ]
        self.hover = [
            self.say("hover", at=at, count=count).strip()
            for at, count in zip(plane.described, last.counts.tolist(), strict=True)
        ]
        self.outlines = np.stack([shapes(last.state.labels)] * len(ROLES))
        self.outlines[UNVISITED], self.outlines[NOISE] = "circle", "x"
        self.outlines[BORDER] += "-open"
        self.sizes = plane.size * np.array([0.9, 1.15, 0.95, 1.1])
        self._reaches: dict[int, tuple[int, Areas]] = {}

    def picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Started | Visit | Completed | Finished)
        plane, state = self.plane, step.state
        marks: list[Mark | None] = [*self._reach(state)]
        if self.few:
            joined = self.end.order[(state.labels >= 0)[self.end.order] & (self.end.sources >= 0)[self.end.order]]
            marks.append(
                Lines("links", segments(plane.xy[self.end.sources[joined]], plane.xy[joined]), "soft", width=1)
            )
        ring = None
        if isinstance(step, Visit):
            marks += self._neighbourhood(step)
            ring = plane.ring(plane.xy[step.point], size=plane.size * 1.9)
        elif isinstance(step, Completed):
            ring = plane.ring(plane.xy[step.contested])
        chart = self._chart
        if self.few and isinstance(step, Visit):
            at = np.flatnonzero(self._ranked == step.point)
            chart = replace(chart, marks=[*chart.marks, plane.ring(self._curve[at], size=14)])
        plot = plane.plot(*marks, self._points(step, state), plane.names, ring, legend=self.legend)
        return plot, self._queue(step, state), chart

    def _points(self, step: Step, state: Density) -> Points:
        tones = colours(state.labels)
        tones[(state.roles == NOISE) & (state.labels < 0)] = "soft"
        tones[state.queue] = mix(colour(step.round - 1), "paper", 0.55)
        # The counts would give the answers away while questions are being asked about small data.
        hover = self.hover if isinstance(step, Finished) or not self.few else None
        points = self.plane.points(state.labels[:0], colour=tones, size=self.sizes[state.roles], hover=hover)
        return replace(points, shape=self.outlines[state.roles, np.arange(len(tones))], edge_width=1 + 0.6 * self.few)

    def _neighbourhood(self, step: Visit) -> list[Mark]:
        xy = self.plane.xy
        ends = step.neighbours if self.few else (step.queued if self.plane.is_whole else step.neighbours)[:PLACES]
        spokes = Lines("spokes", segments(xy[step.point], xy[ends]), "focus", width=2)
        if not self.plane.is_whole:
            return [spokes]
        outline = circles(xy[step.point], self.radius)
        return [Areas("eps", outline, tint("focus", 0.08), edge="focus", edge_width=2, glide=True), spokes]

    @cached_property
    def _discs(self) -> list[tuple[Ints, Discs]]:
        """For each colour, the core points in the order they are found, and their discs."""
        plane, end = self.plane, self.end
        cores = end.order[end.state.roles[end.order] == CORE]
        if not plane.is_whole or not len(cores):
            return []
        groups = [cores[end.state.labels[cores] % 10 == tone] for tone in range(min(end.clusters, 10))]
        return [(rows, Discs(plane, plane.xy[rows], self.radius)) for rows in groups]

    def _reach(self, state: Density) -> list[Areas]:
        """All that lies within Eps of the core points found so far."""
        for tone, (rows, discs) in enumerate(self._discs):
            count = int(np.count_nonzero(state.roles[rows] == CORE))
            if tone not in self._reaches or self._reaches[tone][0] != count:
                self._reaches[tone] = count, Areas(f"reach{tone}", discs.outline(count), tint(colour(tone), 0.15))
        return [area for _, area in self._reaches.values()]

    def _queue(self, step: Step, state: Density) -> Sheet:
        waiting, names = len(state.queue), self.working.names
        old = waiting - (len(step.queued) if isinstance(step, Visit) else 0)
        shades = tint(colour(step.round - 1), 0.18), tint("focus", 0.35)
        cells: list[Entry] = [
            Cell(clipped(names[row], 34), shade=shades[at >= old])
            for at, row in enumerate(state.queue[:PLACES].tolist())
        ]
        cells += ["…" if waiting > PLACES else "\u2003"] + ["\u2003"] * (PLACES - len(cells))
        title = self.say("queue", count=waiting) if waiting else self.say("queue.empty")
        return Sheet("queue", QUEUE, Grid((), [cells] * bool(waiting)), title)

    @cached_property
    def _ranked(self) -> Ints:
        """The points that have a k-distance, from the least."""
        return np.argsort(self.k_distances, kind="stable")[: np.isfinite(self.k_distances).sum()]

    @cached_property
    def _curve(self) -> Floats:
        return np.column_stack([np.arange(len(self._ranked)) + 1, self.k_distances[self._ranked]])

    @cached_property
    def _chart(self) -> Plot:
        curve, n = self._curve, len(self.k_distances)
        cores = int(at_most(curve[:, 1], self.eps).sum())
        top = max(curve[:, 1].max(initial=0), self.eps) or 1
        marks: list[Mark] = [
            Lines("sparse", curve[max(cores - 1, 0) :], "soft", width=2),
            Lines("dense", curve[:cores], "accent", width=2.5),
            Lines("eps", np.array([(0, self.eps), (n + 1, self.eps)]), "focus", width=2, dash="dash"),
        ]
        if self.few:
            tones = ["accent" if at < cores else "soft" for at in range(len(curve))]
            marks.append(Points("dots", curve, tones, size=7, hover=[num(gap) for gap in curve[:, 1]]))
        axes = Axis(0, n + 1, ticks=ticks(1, n, 8, whole=True)), Axis(-0.08 * top, 1.12 * top, ticks=ticks(0, top, 3))
        legend = [
            Key(f"Eps {num(self.eps)}", "focus", "dash"),
            Key(self.say("chart.cores", count=cores), "accent", "line"),
        ]
        return Plot("k-distance", STRIP, marks, axes, title=self.say("chart", k=self.working.min_pts), legend=legend)

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def result(self) -> Mapping[str, object]:
        return {"labels": self.model.labels, "roles": [ROLES[role] for role in self.model.roles]}

    def tables(self) -> list[Rows]:
        clusters = [label + 1 if label >= 0 else self.say("result.noise") for label in self.model.labels]
        roles = [self.working.roles[role] for role in self.model.roles]
        return [by_row((self.say("result.cluster"), clusters), (self.say("result.role"), roles))]

    def scores(self) -> Mapping[str, str]:
        counts = np.bincount(self.model.roles, minlength=len(ROLES))
        by_role = {self.say(f"role.{ROLES[role]}"): str(counts[role]) for role in (CORE, BORDER, NOISE)}
        return {self.say("cluster.count"): str(self.end.clusters), **by_role}
