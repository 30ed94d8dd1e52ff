"""k-means as points, centres, trails and cells."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dm_core.clustering.kmeans import Absorbed, Assigned, Averaged, Clustering, Elbow, Measured, Moved, Started
from dm_core.clustering.starts import Picked
from dm_core.steps import Floats, Step
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.views.chart import Progress, round_name
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import STRIP, Axis, Box, Key, Lines, Mark, Panel, Plot, Points
from dm_viz.views.plane import Plane
from dm_viz.views.regions import cells
from dm_viz.views.shapes import circles, joined, segments

from .view import KMeansView

SPOKES = 160
"""Up to this many points are tied to their centres by lines."""
ROUNDS, ELBOW = STRIP._replace(width=280), STRIP._replace(x=284, width=376)


class KMeansPicture(Picture[KMeansView]):
    def set_up(self) -> None:
        self.plane = Plane(self.job.samples, self.say, include=self.view.start)
        self.assignments = {step.round: step for step in self.view.every(Assigned)}
        self.moves = [step for step in self.view.every(Moved) if step.round]
        self.progress = self._progress(STRIP)

    def handles(self) -> Mapping[str, Floats]:
        return {"start": self.job.samples.unscaled(self.view.start)}

    @for_step
    def picked(self, step: Picked) -> Sequence[Panel]:
        plane, state = self.plane, Clustering(step.centres, np.full(len(self.names), -1))
        under: list[Mark] = [*self._spokes(state)]
        if step.radius and plane.is_whole:
            under.append(Lines("reach", circles(plane.xy[step.members[0]], step.radius), "focus", dash="dash"))
        return self._panels(step, state, under, plane.ring(plane.xy[step.members]))

    @for_step
    def started(self, step: Started) -> Sequence[Panel]:
        return self._panels(step, step.state, self._ties(step), drag="start")

    @for_step
    def measured(self, step: Measured) -> Sequence[Panel]:
        reach, ring = self._reach(step)
        return self._panels(step, step.state, [*self._ties(step), reach], ring)

    @for_step
    def absorbed(self, step: Absorbed) -> Sequence[Panel]:
        reach, ring = self._reach(step)
        return self._panels(step, step.state, [*self._cells(step), reach], ring)

    @for_step
    def assigned(self, step: Assigned) -> Sequence[Panel]:
        ring = self.plane.ring(self.plane.xy[step.changed]) if step.round > 1 else None
        return self._panels(step, step.state, self._cells(step), ring)

    @for_step
    def averaged(self, step: Averaged) -> Sequence[Panel]:
        """The cells stay as they were when this round's points were assigned."""
        before = self.assignments.get(step.round, step).state
        ring = self.plane.ring(self.plane.at(step.state.centres)[step.cluster], size=32)
        return self._panels(step, step.state, [*cells(self.plane, before.centres), *self._ties(step)], ring)

    @for_step
    def moved(self, step: Moved) -> Sequence[Panel]:
        return self._panels(step, step.state, self._cells(step))

    @for_step
    def elbow(self, step: Elbow) -> Sequence[Panel]:
        plane, _ = self._panels(step, step.state, self._cells(step))
        return plane, self._progress(ROUNDS).plot(), self._elbow(step)

    def _panels(
        self, step: Step, state: Clustering, under: list[Mark], ring: Points | None = None, drag: str = ""
    ) -> tuple[Plot, Plot]:
        centres = self.plane.centres(state.centres, self.view.centres[: len(state.centres)], drag=drag)
        main = self.plane.plot(*under, self.plane.points(state.labels), self.plane.names, ring, *centres)
        return main, self.progress.plot(self.view.rounds_done(step, self.moves))

    def _cells(self, step: Absorbed | Assigned | Moved | Elbow) -> list[Mark]:
        return [*cells(self.plane, step.state.centres), *self._ties(step)]

    def _ties(self, step: Started | Measured | Absorbed | Assigned | Averaged | Moved | Elbow) -> list[Mark]:
        """From each centre to its points, and back along the way that it came."""
        done = self.view.up_to(step, self.moves)
        places = [self.view.start, *(move.state.centres for move in done), step.state.centres]
        stops = np.stack([self.plane.at(centres) for centres in places], axis=1)
        return [
            *self._spokes(step.state),
            Lines("trails", joined(stops), "ink", dash="dot", glide=True),
            Points("stops", stops[:, :-1].reshape(-1, 2), "soft", shape="x", size=7, edge_width=0),
        ]

    def _spokes(self, state: Clustering) -> list[Lines]:
        xy, strength = self.plane.xy, 0.45 if self.plane.names else 0.2
        if len(xy) > SPOKES:
            return []
        return [
            Lines(f"spokes{j}", segments(xy[state.labels == j], at), tint(colour(j), strength), width=1, glide=True)
            for j, at in enumerate(self.plane.at(state.centres))
        ]

    def _reach(self, step: Measured | Absorbed) -> tuple[Lines, Points]:
        point, centres = self.plane.xy[step.point], self.plane.at(step.state.centres)
        return Lines("reach", segments(point, centres), "focus", width=2, dash="dash"), self.plane.ring(point)

    def _progress(self, box: Box) -> Progress:
        rounds, sses = [step.round for step in self.moves], [step.sse for step in self.moves]
        return Progress(self.say("sse"), rounds, sses, box, name_x=round_name(self.say))

    def _elbow(self, step: Elbow) -> Plot:
        """The curve comes from other starts, so a run that is stuck has its ring above it."""
        k, ks = len(self.view.start), np.arange(len(step.sses)) + 1
        curve = Progress(self.say("elbow.chart"), ks, step.sses, ELBOW, latest=False, id="elbow")
        curve.axes = Axis(0.6, len(ks) + 0.4, ticks={at: f"k={at}" for at in ks.tolist()}), curve.axes[1]
        chart = curve.plot()
        if k > len(ks):
            return chart
        ring = self.plane.ring(np.array([k, self.view.sse]), size=15)
        return replace(chart, marks=[*chart.marks, ring], legend=[Key(self.say("elbow.run"), "focus", "circle-open")])
