"""Naive Bayes as a ladder of evidence, beside the rows that it counts. Two numeric features also get the plane."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from dm_core.classification.naive_bayes import Asked, Bayes, Bells, Counted, Decided, Fitted, Multiplied, log_scores
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Step
from dm_viz.lesson.accuracy import accuracy_result, accuracy_scores, accuracy_tables
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, by_class
from dm_viz.lesson.view import View
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import STAGE, Areas, Box, Lines, Mark, Panel, Plot, Sheet
from dm_viz.views.plane import Plane
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import boxes, circles, clipped, segments

from .ladder import WIDTH, Ladder
from .questions import MOST_CLASSES, Questions
from .working import Working

PLANE, UNDER = Box(0, 0, 660, 316), Box(0, 318, 660, 232)
LISTED = 22


class BayesView(View[Bayes]):
    def set_up(self) -> None:
        samples = self.job.samples
        self.beliefs = [step for step in self.steps if isinstance(step, Asked | Multiplied)]
        self.query = next(step.query for step in self.steps if isinstance(step, Asked))
        self.decided = next(step for step in self.steps if isinstance(step, Decided))
        self.bells = [part for part in self.model.likelihoods if isinstance(part, Bells)]
        flat = len(self.bells) == len(self.query) == 2
        self.plane = Plane(samples, self.say, PLANE, include=self.query, equal=False) if flat else None
        self.ladder = Ladder(self.job, self.model, self.query, UNDER if flat else STAGE)
        self.working: Working = Working(self.job, self.model, self.query, self.decided)
        self.questions = Questions(self.working)

    def picture(self, step: Step) -> Sequence[Panel]:
        panels: list[Panel]
        if isinstance(step, Asked | Multiplied | Decided):
            learnt = len(self.query)
            hand = None if isinstance(step, Decided) else step.feature if isinstance(step, Multiplied) else -1
            beliefs = [belief for belief in self.beliefs if self.index[belief] <= self.index[step]]
            panels = [self.ladder.plot(learnt, hand, beliefs)]
        elif isinstance(step, Evaluated):
            learnt = len(self.query)
            panels = [self.ladder.plot(learnt, None), self._verdicts(step)]
        else:
            hand = step.feature if isinstance(step, Counted | Fitted) else -1
            learnt = hand + 1
            panels = [self.ladder.plot(learnt, hand), self._rows(hand)]
        return [self._plane(self.plane, step, learnt), *panels] if self.plane else panels

    def _sheet(self, head: Sequence[Entry], rows: Sequence[Sequence[Entry]], title: str) -> Sheet:
        box, count = self.ladder.box, len(self.job.samples.x)
        foot = self.say("grid.more", shown=len(rows), count=count) * (len(rows) < count)
        return Sheet("rows", box._replace(x=WIDTH + 8, width=652 - WIDTH), Grid(head, rows, foot=foot), title)

    @cached_property
    def _room(self) -> int:
        room = LISTED if self.plane is None else 8
        return room if len(self.job.samples.x) <= room else room - 1

    def _class(self, c: int) -> Cell:
        return Cell(clipped(self.job.samples.classes[c], 74), colour(c), True)

    def _rows(self, hand: int) -> Sheet:
        """The rows by class, with the feature in hand and the next, so that both can be counted by eye."""
        samples = self.job.samples
        first = max(0, min(hand, len(self.query) - 2))
        columns = list(enumerate(samples.features))[first : first + 2]
        order = np.argsort(samples.y, kind="stable")
        order = order[np.unique(np.linspace(0, len(order) - 1, self._room).round().astype(int))]

        def cell(i: int, j: int) -> Cell:
            text = clipped(samples.features[j].show(samples.x[i, j]), 80)
            return Cell(text, shade=tint(colour(samples.y[i]), 0.14)) if j == hand else Cell(text, "soft")

        rows = [[self._class(samples.y[i]), *(cell(i, j) for j, _ in columns)] for i in order]
        head = [self.say("column.class"), *(clipped(feature.title, 84) for _, feature in columns)]
        return self._sheet(head, rows, self.say("rows"))

    def _verdicts(self, step: Evaluated) -> Sheet:
        """The training rows with the model's answers, its mistakes first."""
        samples, said = self.job.samples, step.train.predicted
        right = said == samples.y
        rows: list[list[Entry]] = [
            [clipped(samples.names[i], 44), self._class(samples.y[i]), self._class(said[i]), mark]
            for i in np.argsort(right, kind="stable")[: self._room]
            for mark in [Cell("✓", "good") if right[i] else Cell("✗", "bad", True)]
        ]
        head = [self.say("column.row"), self.say("column.class"), self.say("prediction"), ""]
        return self._sheet(head, rows, self.say("verdicts"))

    def _plane(self, plane: Plane, step: Step, learnt: int) -> Plot:
        """One feature gives each class a band, a deviation either side of its mean. Two give an upright ellipse."""
        marks: list[Mark | None] = list(self._regions) if isinstance(step, Evaluated | Decided) else []
        means = np.column_stack([bells.means for bells in self.bells])
        deviations = np.sqrt(np.column_stack([bells.variances for bells in self.bells]))
        for c, (mean, deviation) in enumerate(zip(means, deviations, strict=True)):
            if learnt == 1:
                band = boxes(mean[0] - deviation[0], plane.low[1], mean[0] + deviation[0], plane.high[1])
                marks.append(Areas(f"band{c}", band, tint(colour(c), 0.14)))
            elif learnt:
                marks.append(Lines(f"bell{c}", mean + deviation * circles([(0, 0)] * 2, [1, 2]), tint(colour(c), 0.7)))
        if isinstance(step, Multiplied):
            ends = np.array([plane.low, plane.high])
            ends[:, step.feature] = self.query[step.feature]
            marks.append(Lines("value", segments(*ends), "focus", width=2, dash="dash"))
        marks += [self._points, plane.test_points if isinstance(step, Evaluated) else None, plane.names]
        if isinstance(step, Asked | Multiplied | Decided):
            marks.append(plane.query(self.query, step.winners[0] if isinstance(step, Decided) else -1))
        return plane.plot(*marks, legend=plane.legend)

    @cached_property
    def _points(self) -> Mark | None:
        return self.plane.points(self.job.samples.y) if self.plane else None

    @cached_property
    def _regions(self) -> list[Areas]:
        assert self.plane
        mesh = Mesh(self.plane)
        return mesh.regions(log_scores(self.model, mesh.points), len(self.job.samples.classes))

    def bounds(self) -> Sequence[Bound]:
        return [
            *[Bound("table", len(self.job.names), 60)],
            Bound("classes", len(self.job.samples.classes), MOST_CLASSES),
        ]

    def result(self) -> Mapping[str, object]:
        samples, decided = self.job.samples, self.decided
        names = [samples.class_name(c) for c in range(len(samples.classes))]
        return {
            "prediction": names[decided.winners[0]],
            "posterior": dict(zip(names, decided.posterior.tolist(), strict=True)),
            **accuracy_result(self.job, self.steps),
        }

    def tables(self) -> list[Rows]:
        posterior = by_class(self.job, self.say("result.posterior"), self.decided.posterior)
        return [posterior, *accuracy_tables(self.job, self.steps, self.decided.winners[0])]

    def scores(self) -> Mapping[str, str]:
        prediction = self.job.samples.classes[self.decided.winners[0]]
        return {self.say("prediction"): prediction, **accuracy_scores(self.job, self.steps)}

    def handles(self) -> Mapping[str, Floats]:
        return {"query": self.query[None, :]} if self.plane and not np.isnan(self.query).any() else {}
