"""k-NN as a neighbourhood around the query, distances that sort themselves, a vote and the regions."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from dm_core.classification.knn import Circled, Compared, Counted, Measured, Neighbours, Sorted, Started, Voted, predict
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Step
from dm_viz.lesson.accuracy import accuracy_result, accuracy_scores, accuracy_tables
from dm_viz.lesson.results import Rows, by_class, by_feature, figures, heads
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num
from dm_viz.views.chart import Progress, bars
from dm_viz.views.colours import colour, colours, shapes, tint
from dm_viz.views.marks import HEAD, Areas, Box, Labels, Lines, Mark, Panel, Plot, Points
from dm_viz.views.plane import NAMED, Plane
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import boxes, clipped, segments

from .questions import Questions
from .working import SHADED, Working

RUNGS = 16
"""The chart of distances holds this many rows, or a few more than k."""


class KnnView(View[Neighbours]):
    def set_up(self) -> None:
        samples = self.job.samples
        self.query = next(step.query for step in self.steps if isinstance(step, Started))
        self.voted = next(step for step in self.steps if isinstance(step, Voted))
        self.compared = next((step for step in self.steps if isinstance(step, Compared)), None)
        split = 410 if len(samples.axes) == 2 else 250
        self.plane = Plane(samples, self.say, Box(0, 0, 660, split), include=self.query)
        self.left, self.right = Box(0, split, 450, 550 - split), Box(460, split, 200, 550 - split)
        if len(samples.axes) == 1 and len(samples.x) <= NAMED:
            # Equal values would hide one another, and the query would hide them.
            below = np.tril(samples.x == samples.x.T).sum(axis=1)
            self.plane.xy[:, 1] = below * min(26, 65 / below.max()) * self.plane.per_pixel[1]
        self.rows = self.plane.points(samples.y)
        self.working: Working = Working(self.job, self.model, self.query, self.voted)
        self.questions = Questions(self.working)

    def picture(self, step: Step) -> Sequence[Panel]:
        plane, voted = self.plane, self.voted
        ended = isinstance(step, Compared | Evaluated)
        at = plane.at(self.query)
        marks: list[Mark | None] = list(self._regions) if ended else []
        if isinstance(step, Circled) or ended:
            near = plane.xy[voted.nearest]
            marks.append(self._reach(0 if ended else 0.13))
            if len(self.query) > 1:
                marks.append(Lines("spokes", segments(at, near), "soft", width=1.2))
            if len(self.query) != 2:
                marks.append(plane.ring(near, "neighbours", "soft", plane.size + 8))
        if isinstance(step, Measured):
            (to,) = plane.at(self.model.train.x[step.row])
            marks.append(Lines("gaps", np.array([at[0], (to[0], at[0, 1]), to]), "soft", dash="dot"))
            marks += [Lines("reach", segments(at, to), "focus", width=2.5, glide=True), plane.ring(plane.xy[step.row])]
        elif type(step) is Counted:
            marks.append(plane.ring(plane.xy[step.nearest[step.cast - 1]]))
        marks += [self.rows, plane.test_points if ended else None, plane.names]
        marks.append(plane.query(self.query, voted.prediction if isinstance(step, Voted) or ended else -1))
        below = self._errors if ended and self.compared else self._distances(step)
        return plane.plot(*marks, legend=plane.legend), below, self._votes(voted if ended else step)

    def _reach(self, shade: float) -> Areas | None:
        """All the places as near to the query as its k-th neighbour: a circle, a diamond, a square or between."""
        plane, radius = self.plane, self.voted.radius
        if not plane.is_whole:
            return None
        angles = np.linspace(0, 2 * np.pi, 97)
        rays = np.column_stack([np.cos(angles), np.sin(angles)])
        outline = plane.at(self.query) + radius * rays / np.linalg.norm(rays, self.model.p, axis=1, keepdims=True)
        if len(plane.features) == 1:
            outline = boxes(self.query[0] - radius, 0.9 * plane.low[1], self.query[0] + radius, 0.9 * plane.high[1])
        return Areas("neighbourhood", outline, tint("focus", shade), edge="focus", edge_width=2)

    @cached_property
    def _regions(self) -> list[Areas]:
        size = self.model.train.x.size
        if size > SHADED:
            return []
        mesh = Mesh(self.plane, 4 if size < 100 else 7 if size < 4000 else 12)
        return mesh.regions(predict(self.model, mesh.points), self.model.classes)

    def _distances(self, step: Step) -> Plot:
        """A stem for each row, as tall as its distance. They slide into order, and the first k are boxed."""
        samples, voted, box, k = self.job.samples, self.voted, self.left, self.model.k
        count = min(len(samples.x), max(RUNGS, k + 5))
        is_sorted = isinstance(step, Sorted | Evaluated)
        rows = np.sort(voted.order[:count]) if is_sorted else np.arange(count)
        places = np.argsort(voted.order)[rows] if is_sorted else rows
        known = (rows <= step.row) if isinstance(step, Measured) else np.full(count, is_sorted)
        pitch, floor, distances = (box.width - 12) / count, box.height - 20, voted.distances[rows]
        x = 6 + pitch * (places + 0.5)
        y = np.where(known, floor - (floor - HEAD - 24) * distances / (distances.max() or 1), floor)
        feet, heads = np.column_stack([x, np.full(count, floor)]), np.column_stack([x, y])
        figures = [
            num(d, 2 if d < 10 else 0) * seen for d, seen in zip(distances.tolist(), known.tolist(), strict=True)
        ]
        names, labels = [samples.names[row] for row in rows], samples.y[rows]
        glide = count == len(samples.x)
        marks: list[Mark] = []
        if isinstance(step, Circled):
            marks.append(Areas("first", boxes(6, HEAD, 6 + pitch * k, box.height - 1, 6), tint("focus", 0.16)))
        marks.append(Lines("stems", segments(feet, heads), "faint", width=2, glide=glide))
        size = min(10.0, pitch + 1)
        marks.append(
            Points(
                "heads",
                heads,
                colours(labels),
                shape=shapes(labels),
                size=size,
                names=names,
                hover=figures,
                glide=glide,
            )
        )
        if pitch > 24:
            marks.append(
                Labels("figures", heads - [0, 14], [clipped(f, pitch + 4, 11) for f in figures], size=11, glide=glide)
            )
            marks.append(
                Labels(
                    "names",
                    feet + np.array([0, 12]),
                    [clipped(n, pitch, 12) for n in names],
                    "soft",
                    size=12,
                    glide=glide,
                )
            )
        title = "distances" if count == len(samples.x) else "distances.nearest" if is_sorted else "distances.first"
        return Plot("distances", box, marks, title=self.say(title, count=count))

    def _votes(self, step: Step) -> Plot:
        samples, final = self.job.samples, self.voted.votes
        shown = np.sort(np.argsort(-final, kind="stable")[:6])
        votes = step.votes[shown] if isinstance(step, Counted) else np.full(len(shown), np.nan)
        names, tones = [samples.classes[at] for at in shown], [colour(at) for at in shown]
        return bars(
            self.right, names, votes.tolist(), title=self.say("votes"), tones=tones, top=final.max(), id="votes"
        )

    @cached_property
    def _errors(self) -> Plot:
        assert self.compared
        say, errors = self.say, self.compared
        series = {say("errors.left"): errors.left_one_out}
        if errors.test is not None:
            series[say("errors.test")] = errors.test
        ks = np.arange(len(errors.left_one_out)) + 1
        plot = Progress(say("errors"), ks, series, self.left, latest=False, id="errors").plot()
        here = Lines("here", segments((self.model.k, -1), (self.model.k, 2)), tint("focus", 0.5), width=8)
        return Plot(plot.id, plot.box, [here, *plot.marks], plot.axes, title=plot.title, legend=plot.legend)

    def result(self) -> Mapping[str, object]:
        samples, voted = self.job.samples, self.voted
        return {
            "query": samples.unscaled(self.query),
            "prediction": samples.class_name(voted.prediction),
            "neighbours": [samples.names[row] for row in voted.nearest],
            "votes": {samples.class_name(at): votes for at, votes in enumerate(voted.votes.tolist())},
            **accuracy_result(self.job, self.steps),
        }

    def tables(self) -> list[Rows]:
        job, voted = self.job, self.voted
        return [
            by_feature(job, "", heads(job, "query"), self.query[None, :]),
            figures(job, neighbours=[job.samples.names[row] for row in voted.nearest]),
            by_class(job, self.say("result.votes"), voted.votes),
            *accuracy_tables(job, self.steps, voted.prediction),
        ]

    def scores(self) -> Mapping[str, str]:
        prediction = self.job.samples.classes[self.voted.prediction]
        return {self.say("prediction"): prediction, **accuracy_scores(self.job, self.steps)}

    def handles(self) -> Mapping[str, Floats]:
        return {"query": self.job.samples.unscaled(self.query[None, :])}
