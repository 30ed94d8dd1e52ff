"""Naive Bayes as a ladder of evidence, beside the rows that it counts. Two numeric features also get the plane."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from dm_core.classification.naive_bayes import Asked, Bells, Counted, Decided, Fitted, Multiplied, Started, log_scores
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import STAGE, Areas, Box, Lines, Mark, Panel, Plot, Sheet
from dm_viz.views.plane import Plane
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import boxes, circles, clipped, segments

from .picture_ladder import WIDTH, Ladder
from .view import ON_SCREEN, BayesView

PLANE, UNDER = Box(0, 0, 660, 316), Box(0, 318, 660, 232)


class BayesPicture(Picture[BayesView]):
    def set_up(self) -> None:
        self.samples, self.query = self.job.samples, self.view.query
        self.beliefs = [step for step in self.steps if isinstance(step, Asked | Multiplied)]
        self.bells = [part for part in self.view.model.likelihoods if isinstance(part, Bells)]
        flat = len(self.bells) == len(self.query) == 2
        self.plane = Plane(self.samples, self.say, PLANE, include=self.query, equal=False) if flat else None
        self.ladder = Ladder(self.view, UNDER if flat else STAGE)
        room = 8 if flat else ON_SCREEN
        self.listed = room if len(self.names) <= room else room - 1

    def handles(self) -> Mapping[str, Floats]:
        return {"query": self.query[None, :]} if self.plane and not np.isnan(self.query).any() else {}

    @for_step
    def started(self, step: Started) -> Sequence[Panel]:
        return *self._plane(learnt=0), self.ladder.plot(0, -1), self._rows(-1)

    @for_step
    def learnt(self, step: Counted | Fitted) -> Sequence[Panel]:
        j = step.feature
        return *self._plane(learnt=j + 1), self.ladder.plot(j + 1, j), self._rows(j)

    @for_step
    def evaluated(self, step: Evaluated) -> Sequence[Panel]:
        return *self._plane(shaded=True), self.ladder.plot(len(self.query), None), self._verdicts(step)

    @for_step
    def asked(self, step: Asked) -> Sequence[Panel]:
        return *self._plane(label=-1), self._beliefs(step, -1)

    @for_step
    def multiplied(self, step: Multiplied) -> Sequence[Panel]:
        return *self._plane(label=-1, used=step.feature), self._beliefs(step, step.feature)

    @for_step
    def decided(self, step: Decided) -> Sequence[Panel]:
        return *self._plane(shaded=True, label=step.winners[0]), self._beliefs(step, None)

    def _beliefs(self, step: Asked | Multiplied | Decided, hand: int | None) -> Plot:
        so_far = self.view.up_to(step, self.beliefs)
        return self.ladder.plot(len(self.query), hand, so_far)

    def _sheet(self, head: Sequence[Entry], rows: Sequence[Sequence[Entry]], title: str) -> Sheet:
        box = self.ladder.box._replace(x=WIDTH + 8, width=652 - WIDTH)
        return Sheet("rows", box, Grid(head, rows).part_of(len(self.names), self.say), title)

    def _rows(self, hand: int) -> Sheet:
        """The rows by class, with the feature in hand and the next, so that both can be counted by eye."""
        samples = self.samples
        first = max(0, min(hand, len(self.query) - 2))
        columns = list(enumerate(samples.features))[first : first + 2]
        order = np.argsort(samples.y, kind="stable")
        order = order[np.unique(np.linspace(0, len(order) - 1, self.listed).round().astype(int))]

        def cell(i: int, j: int) -> Cell:
            text = clipped(samples.features[j].show(samples.x[i, j]), 80)
            return Cell(text, shade=tint(colour(samples.y[i]), 0.14)) if j == hand else Cell(text, "soft")

        rows = [[self.view.class_cell(samples.y[i], 74), *(cell(i, j) for j, _ in columns)] for i in order]
        head = [self.say("column.class"), *(clipped(feature.title, 84) for _, feature in columns)]
        return self._sheet(head, rows, self.say("rows"))

    def _verdicts(self, step: Evaluated) -> Sheet:
        """The training rows with the model's answers, its mistakes first."""
        y, said, cell = self.samples.y, step.train.predicted, self.view.class_cell
        right, wrong = Cell("✓", "good"), Cell("✗", "bad", True)
        rows: list[list[Entry]] = [
            [clipped(self.names[i], 44), cell(y[i], 74), cell(said[i], 74), right if said[i] == y[i] else wrong]
            for i in np.argsort(said == y, kind="stable")[: self.listed]
        ]
        head = [self.say("column.row"), self.say("column.class"), self.say("prediction"), ""]
        return self._sheet(head, rows, self.say("verdicts"))

    def _plane(self, learnt: int = 2, shaded: bool = False, label: int | None = None, used: int = -1) -> list[Plot]:
        """One feature gives each class a band, a deviation either side of its mean. Two give an upright ellipse.

        A `label` draws the query, with a line for the feature `used`. Shading without a query shows the test rows.
        """
        plane = self.plane
        if plane is None:
            return []
        marks: list[Mark | None] = list(self._regions) if shaded else []
        means = np.column_stack([bells.means for bells in self.bells])
        deviations = np.sqrt(np.column_stack([bells.variances for bells in self.bells]))
        for c, (mean, deviation) in enumerate(zip(means, deviations, strict=True)):
            if learnt == 1:
                band = boxes(mean[0] - deviation[0], plane.low[1], mean[0] + deviation[0], plane.high[1])
                marks.append(Areas(f"band{c}", band, tint(colour(c), 0.14)))
            elif learnt:
                marks.append(Lines(f"bell{c}", mean + deviation * circles([(0, 0)] * 2, [1, 2]), tint(colour(c), 0.7)))
        if used >= 0:
            ends = np.array([plane.low, plane.high])
            ends[:, used] = self.query[used]
            marks.append(Lines("value", segments(*ends), "focus", width=2, dash="dash"))
        marks += [plane.points(self.samples.y), plane.test_points if shaded and label is None else None, plane.names]
        if label is not None:
            marks.append(plane.query(self.query, label))
        return [plane.plot(*marks, legend=plane.legend)]

    @cached_property
    def _regions(self) -> list[Areas]:
        assert self.plane
        mesh = Mesh(self.plane)
        return mesh.regions(log_scores(self.view.model, mesh.points), len(self.samples.classes))
