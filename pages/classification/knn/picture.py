"""k-NN as a neighbourhood around the query, distances that sort themselves, a vote and the regions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from dm_core.classification.knn import Circled, Compared, Counted, Measured, Sorted, Started, Voted, predict
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import num
from dm_viz.views.chart import Progress, bars
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import HEAD, Areas, Box, Labels, Lines, Mark, Panel, Plot, Points
from dm_viz.views.outlines import ball
from dm_viz.views.plane import NAMED, Plane
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import boxes, clipped, segments, spots

from .view import KnnView

STEMS = 16
"""The chart of distances holds this many rows, or a few more than k."""
MESHES = {100: 4, 4000: 7, np.inf: 12}
"""Under so many values in the table, the regions are worked out every so many pixels."""


class KnnPicture(Picture[KnnView]):
    def set_up(self) -> None:
        samples, self.query, self.voted = self.job.samples, self.view.query, self.view.voted
        split = 410 if len(samples.axes) == 2 else 250
        self.plane = Plane(samples, self.say, Box(0, 0, 660, split), include=self.query)
        self.left, self.right = Box(0, split, 450, 550 - split), Box(460, split, 200, 550 - split)
        if len(samples.axes) == 1 and len(samples.x) <= NAMED:
            # Equal values would hide one another, and the query would hide them.
            below = np.tril(samples.x == samples.x.T).sum(axis=1)
            self.plane.xy[:, 1] = below * min(26, 65 / below.max()) * self.plane.per_pixel[1]
        self.rows = self.plane.points(samples.y)

    def handles(self) -> Mapping[str, Floats]:
        return {"query": self.job.samples.unscaled(self.query[None, :])}

    @for_step
    def started(self, step: Started) -> Sequence[Panel]:
        return self._plane([]), self._distances(measured=0), self._votes()

    @for_step
    def measured(self, step: Measured) -> Sequence[Panel]:
        at, to = self.plane.at(np.array([self.query, self.view.x[step.row]]))
        gaps = Lines("gaps", np.array([at, (to[0], at[1]), to]), "soft", dash="dot")
        reach = Lines("reach", segments(at, to), "focus", width=2.5, glide=True)
        ring = self.plane.ring(self.plane.xy[step.row])
        return self._plane([gaps, reach, ring]), self._distances(measured=step.row + 1), self._votes()

    @for_step
    def ranked(self, step: Sorted) -> Sequence[Panel]:
        return self._plane([]), self._distances(), self._votes()

    @for_step
    def circled(self, step: Circled) -> Sequence[Panel]:
        return self._plane(self._neighbourhood()), self._distances(boxed=True), self._votes()

    @for_step
    def counted(self, step: Counted) -> Sequence[Panel]:
        ring = self.plane.ring(self.plane.xy[step.nearest[step.cast - 1]])
        return self._plane([*self._neighbourhood(), ring]), self._distances(boxed=True), self._votes(step)

    @for_step
    def elected(self, step: Voted) -> Sequence[Panel]:
        return self._plane(self._neighbourhood(), step.prediction), self._distances(boxed=True), self._votes(step)

    @for_step
    def ended(self, step: Compared | Evaluated) -> Sequence[Panel]:
        under = [*self._regions, *self._neighbourhood(shade=0)]
        compared = self.view.every(Compared)
        below = self._errors(compared[0]) if compared else self._distances()
        return self._plane(under, self.voted.prediction, self.plane.test_points), below, self._votes(self.voted)

    def _plane(self, under: Sequence[Mark], label: int = -1, test: Points | None = None) -> Plot:
        plane = self.plane
        return plane.plot(*under, self.rows, test, plane.names, plane.query(self.query, label), legend=plane.legend)

    def _neighbourhood(self, shade: float = 0.13) -> list[Mark]:
        plane, near = self.plane, self.plane.xy[self.voted.nearest]
        marks: list[Mark] = []
        if plane.is_whole:
            outline = ball(plane, self.query, self.voted.radius, self.view.model.p)
            marks.append(Areas("neighbourhood", outline, tint("focus", shade), edge="focus", edge_width=2))
        if len(self.query) > 1:
            marks.append(Lines("spokes", segments(plane.at(self.query), near), "soft", width=1.2))
        if len(self.query) != 2:
            marks.append(plane.ring(near, "neighbours", "soft", plane.size + 8))
        return marks

    @cached_property
    def _regions(self) -> list[Areas]:
        if not self.view.is_shaded:
            return []
        pixels = next(pixels for size, pixels in MESHES.items() if self.view.x.size < size)
        mesh = Mesh(self.plane, pixels)
        return mesh.regions(predict(self.view.model, mesh.points), self.view.model.classes)

    def _distances(self, measured: int | None = None, boxed: bool = False) -> Plot:
        """A stem for each row, as tall as its distance. Once measured they slide into order, and k are boxed."""
        order, box, k = self.voted.order, self.left, self.view.model.k
        count = min(len(order), max(STEMS, k + 5))
        if measured is None:
            rows, title = np.sort(order[:count]), "distances.nearest"
            places, known = np.argsort(order)[rows], np.full(count, True)
        else:
            rows, title = np.arange(count), "distances.first"
            places, known = rows, rows < measured
        pitch, floor, distances = (box.width - 12) / count, box.height - 20, self.voted.distances[rows]
        x = 6 + pitch * (places + 0.5)
        y = np.where(known, floor - (floor - HEAD - 24) * distances / (distances.max() or 1), floor)
        feet, heads = spots(x, floor), spots(x, y)
        figures = np.where(known, [num(d, 2 if d < 10 else 0) for d in distances.tolist()], "").tolist()
        names, labels, size, glide = self.named(rows), self.view.y[rows], min(10.0, pitch + 1), count == len(order)
        marks: list[Mark | None] = [
            Areas("first", boxes(6, HEAD, 6 + pitch * k, box.height - 1, 6), tint("focus", 0.16)) if boxed else None,
            Lines("stems", segments(feet, heads), "faint", width=2, glide=glide),
            Points("heads", heads, size=size, names=names, hover=figures, glide=glide).by_label(labels),
        ]
        if pitch > 24:
            above, below = [clipped(f, pitch + 4, 11) for f in figures], [clipped(name, pitch, 12) for name in names]
            marks.append(Labels("figures", heads - [0, 14], above, size=11, glide=glide))
            marks.append(Labels("names", spots(x, floor + 12), below, "soft", size=12, glide=glide))
        return Plot("distances", box, marks, title=self.say("distances" if count == len(order) else title, count=count))

    def _votes(self, step: Counted | None = None) -> Plot:
        final = self.voted.votes
        shown = np.sort(np.argsort(-final, kind="stable")[:6])
        votes = step.votes[shown].tolist() if step else [np.nan] * len(shown)
        names, tones = [self.view.classes[at] for at in shown], [colour(at) for at in shown]
        return bars(self.right, names, votes, title=self.say("votes"), tones=tones, top=final.max(), id="votes")

    def _errors(self, step: Compared) -> Plot:
        say, k = self.say, self.view.model.k
        series = {say("errors.left"): step.left_one_out}
        if step.test is not None:
            series[say("errors.test")] = step.test
        ks = np.arange(len(step.left_one_out)) + 1
        plot = Progress(say("errors"), ks, series, self.left, latest=False, id="errors").plot()
        here = Lines("here", segments((k, -1), (k, 2)), tint("focus", 0.5), width=8)
        return replace(plot, marks=[here, *plot.marks])
