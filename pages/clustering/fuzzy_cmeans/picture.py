"""Fuzzy c-means as pies or blends, bands of equal membership, and the points' tug on each centre."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from dm_core.clustering.fuzzy_cmeans import Averaged, Measured, Moved, Shared, Stage, Started, memberships
from dm_core.numeric import squared_distances
from dm_core.steps import Floats
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.views.chart import Progress, round_name
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import Areas, Key, Lines, Mark, Panel, Points
from dm_viz.views.plane import Plane
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import NOWHERE, stacked

from ..common.picture_soft import CHART, SharePlots
from .view import FuzzyView


class FuzzyPicture(Picture[FuzzyView]):
    def set_up(self) -> None:
        self.start = self.view.start.centres
        self.plane = Plane(self.job.samples, self.say, include=self.start)
        self.plots = SharePlots(self.plane, self.view.model.memberships, self.say("memberships"))
        self.moves = [step for step in self.view.every(Moved) if step.round]
        rounds, values = [step.round for step in self.moves], [step.objective for step in self.moves]
        self.progress = Progress(self.say("objective"), rounds, values, CHART, name_x=round_name(self.say))
        self.by_round = {step.round: step for step in self.view.every(Shared)}
        self.levels = [0.5, 0.7, 0.9] if len(self.view.centres) <= 4 else [0.7]
        self.has_bands = self.plane.is_whole and len(self.view.centres) > 1
        self.mesh = Mesh(self.plane, 12)
        self.bands_of = cache(self._bands_of)

    def handles(self) -> Mapping[str, Floats]:
        return {"start": self.job.samples.unscaled(self.start)} if len(self.start) else {}

    @for_step
    def resting(self, step: Started | Moved) -> Sequence[Panel]:
        return self._panels(step)

    @for_step
    def measured(self, step: Measured) -> Sequence[Panel]:
        at, shares = self.plane.xy[[step.point]], step.state.memberships[step.point]
        ropes = [self._ropes(j, at, centre, shares[[j]]) for j, centre in enumerate(self.plane.at(step.state.centres))]
        return self._panels(step, ropes, self.plots.ring(at))

    @for_step
    def shared(self, step: Shared) -> Sequence[Panel]:
        return self._panels(step, ring=self.plots.ring(self.plane.xy[step.point]) if step.round > 1 else None)

    @for_step
    def averaged(self, step: Averaged) -> Sequence[Panel]:
        if not step.mass:
            return self._panels(step)
        j, weights = step.cluster, step.weights / step.weights.max()
        centre = self.plane.at(step.state.centres)[j]
        tugs = self._ropes(j, self.plane.xy, centre, weights) if self.plots.has_pies else self.plots.halos(weights, j)
        return self._panels(step, [tugs], self.plane.ring(centre, size=32))

    def _panels(self, step: Stage, tugs: Sequence[Mark] = (), ring: Points | None = None) -> list[Panel]:
        centres, bands = step.state.centres, self._bands(step)
        drag = "start" if step is self.steps[0] else ""
        crosses = self.plane.centres(centres, self.view.centres[: len(centres)], drag=drag)
        under, over = [*bands, *tugs, self._trails(step)], [ring, *crosses]
        keys = [Key(self.say("bands", levels=self.levels), tint("soft", 0.3), "area")] if bands else []
        progress = self.progress.plot(self.view.rounds_done(step, self.moves))
        return [*self.plots.draw(step.state.memberships, under, over, keys), progress]

    def _trails(self, step: Stage) -> Lines:
        past = [self.start, *(move.state.centres for move in self.view.up_to(step, self.moves))]
        stops = [self.plane.at(centres) for centres in past if len(centres)]
        paths = np.stack([*stops, self.plane.at(step.state.centres)], axis=1) if stops else NOWHERE
        return Lines("trails", stacked(paths), "ink", dash="dot", glide=True)

    def _bands(self, step: Stage) -> list[Areas]:
        """Where a new point would have more than each level of membership, once the round has shared the points."""
        shared = self.by_round.get(step.round or self.view.rounds_done(step, self.moves))
        if not shared or self.view.index[shared] > self.view.index[step] or not self.has_bands:
            return []
        return self.bands_of(shared)

    def _bands_of(self, step: Shared) -> list[Areas]:
        shares = memberships(squared_distances(self.mesh.points, step.state.centres), self.view.m)
        bands = []
        for j, share in enumerate(shares.T):
            bands += self.mesh.bands(share, self.levels, colour(j), f"band{j}-", 0.18 / (len(self.levels) + 0.5))
        return bands

    def _ropes(self, cluster: int, points: Floats, centre: Floats, weights: Floats) -> Areas:
        """From each point to a centre, a band as wide as the point's weight."""
        scale = self.plane.per_pixel
        along = (centre - points) / scale
        across = along[:, ::-1] * [-1, 1] / np.maximum(np.hypot(*along.T), 1)[:, None]
        half = across * (0.3 + self.plane.size / 4 * weights[:, None]) * scale
        quads = np.stack([points + half, centre + half, centre - half, points - half], axis=1)
        return Areas(f"ropes{cluster}", stacked(quads), tint(colour(cluster), 0.4))
