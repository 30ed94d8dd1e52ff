"""k-means as points, centres, trails and cells."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dm_core.clustering.kmeans import Absorbed, Assigned, Averaged, Clustering, Elbow, Measured, Moved, Started
from dm_core.clustering.starts import Picked
from dm_core.steps import Floats, Step
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, by_feature, by_row, figures
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num
from dm_viz.views.chart import Progress, round_name
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import STRIP, Box, Key, Lines, Mark, Panel, Plot, Points
from dm_viz.views.plane import Plane
from dm_viz.views.regions import cells
from dm_viz.views.shapes import circles, joined, segments

from .questions import Questions
from .working import Working, centre_name

SPOKES = 160
"""Up to this many points are tied to their centres by lines."""
ROUNDS, ELBOW = STRIP._replace(width=280), STRIP._replace(x=284, width=376)


def state_of(step: Step, rows: int) -> Clustering:
    if isinstance(step, Picked):
        return Clustering(step.centres, np.full(rows, -1))
    assert isinstance(step, Started | Measured | Assigned | Averaged | Absorbed | Moved | Elbow)
    return step.state


class KMeansView(View[Clustering]):
    def set_up(self) -> None:
        samples = self.job.samples
        self.start = next(step.state.centres for step in self.steps if isinstance(step, Started))
        self.plane = Plane(samples, self.say, include=self.start)
        self.names = [centre_name(j) for j in range(len(self.start))]
        self.moves = [step for step in self.steps if isinstance(step, Moved) and step.round]
        self.progress = self._progress(STRIP)
        self.sse = next(step.sse for step in reversed(self.steps) if isinstance(step, Moved))
        self.working: Working = Working(self.job, self.steps, self.start)
        self.questions: Questions = Questions(self.working, self.steps)

    def picture(self, step: Step) -> Sequence[Panel]:
        plane, state = self.plane, state_of(step, len(self.plane.xy))
        done = [move for move in self.moves if self.index[move] <= self.index[step]]
        centres = plane.at(state.centres)
        marks: list[Mark | None] = []
        if not isinstance(step, Picked | Started | Measured):
            marks += cells(plane, self.working.assigned(step).centres)
        if len(plane.xy) <= SPOKES:
            for j, centre in enumerate(centres):
                spokes = segments(plane.xy[state.labels == j], centre)
                marks.append(
                    Lines(f"spokes{j}", spokes, tint(colour(j), 0.45 if plane.names else 0.2), width=1, glide=True)
                )
        if not isinstance(step, Picked):
            stops = np.stack([plane.at(self.start), *(plane.at(move.state.centres) for move in done), centres], axis=1)
            marks.append(Lines("trails", joined(stops), "ink", dash="dot", glide=True))
            marks.append(Points("stops", stops[:, :-1].reshape(-1, 2), "soft", shape="x", size=7, edge_width=0))
        behind, ring = self._in_hand(step, centres)
        marks += [behind, plane.points(state.labels), plane.names, ring]
        marks += plane.centres(state.centres, self.names[: len(centres)], drag="start" * isinstance(step, Started))
        if isinstance(step, Elbow):
            return plane.plot(*marks), self._progress(ROUNDS).plot(), self._elbow(step)
        return plane.plot(*marks), self.progress.plot(done[-1].round if done else 0)

    def _progress(self, box: Box) -> Progress:
        rounds, sses = [step.round for step in self.moves], [step.sse for step in self.moves]
        return Progress(self.say("sse"), rounds, sses, box, name_x=round_name(self.say))

    def _elbow(self, step: Elbow) -> Plot:
        """The curve comes from other starts, so a run that is stuck has its ring above it."""
        k, ks = len(self.start), np.arange(len(step.sses)) + 1
        chart = Progress(self.say("elbow.chart"), ks, step.sses, ELBOW, latest=False, id="elbow").plot()
        assert chart.axes
        across = replace(chart.axes[0], low=0.6, high=len(ks) + 0.4, ticks={at: f"k={at}" for at in ks.tolist()})
        chart = replace(chart, axes=(across, chart.axes[1]))
        if k > len(ks):
            return chart
        ring = self.plane.ring(np.array([k, self.sse]), size=15)
        return replace(chart, marks=[*chart.marks, ring], legend=[Key(self.say("elbow.run"), "focus", "circle-open")])

    def _in_hand(self, step: Step, centres: Floats) -> tuple[Lines | None, Points | None]:
        plane = self.plane
        match step:
            case Picked():
                outline = circles(plane.xy[step.members[0]], step.radius) if step.radius and plane.is_whole else None
                return None if outline is None else Lines("reach", outline, "focus", dash="dash"), plane.ring(
                    plane.xy[step.members]
                )
            case Measured() | Absorbed():
                point = plane.xy[step.point]
                return Lines("reach", segments(point, centres), "focus", width=2, dash="dash"), plane.ring(point)
            case Assigned() if step.round > 1:
                return None, plane.ring(plane.xy[step.changed])
            case Averaged():
                return None, plane.ring(centres[step.cluster], size=32)
        return None, None

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def result(self) -> Mapping[str, object]:
        return {"labels": self.model.labels, "centres": self.model.centres, "sse": self.sse}

    def tables(self) -> list[Rows]:
        job, end = self.job, self.model
        return [
            by_row(job, (self.say("result.cluster"), end.labels + 1)),
            by_feature(job, self.say("result.centre"), self.working.centres, end.centres),
            figures(job, sse=self.sse),
        ]

    def scores(self) -> Mapping[str, str]:
        return {self.say("cluster.count"): str(len(np.unique(self.model.labels))), "SSE": num(self.sse)}

    def handles(self) -> Mapping[str, Floats]:
        return {"start": self.job.samples.unscaled(self.start)}
