"""What every classifier ends with: its accuracy, its confusion matrix and the class that it gives the query."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from dm_core.evaluation import Evaluated, Score
from dm_core.steps import Model
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.lesson.results import ResultTable, columns, figures
from dm_viz.lesson.view import View
from dm_viz.text import tex
from dm_viz.text.numbers import percent
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Entry, Grid, left_out, shown
from dm_viz.views.shapes import clipped

_SHOWN = 7


def _parts(step: Evaluated) -> dict[str, Score]:
    return {"train": step.train} | ({"test": step.test} if step.test else {})


class ClassifierView(View[Model]):
    """A lesson puts its own tables and scores before these."""

    prediction: int | None = None
    """The class given to the query, if there is one."""

    @property
    def classes(self) -> tuple[str, ...]:
        return self.job.samples.classes

    @cached_property
    def accuracies(self) -> dict[str, Score]:
        """On the training rows and on any test rows. A run that was never evaluated has neither."""
        return _parts(self.last(Evaluated)) if self.every(Evaluated) else {}

    def class_cell(self, label: int, width: float) -> Cell:
        return Cell(clipped(self.classes[label], width), colour(label), True)

    def prediction_result(self) -> dict[str, object]:
        return {} if self.prediction is None else {"prediction": self.job.samples.class_name(self.prediction)}

    def accuracy_result(self) -> dict[str, object]:
        if not self.accuracies:
            return {}
        result: dict[str, object] = {"classes": [self.job.samples.class_name(at) for at in range(len(self.classes))]}
        for part, score in self.accuracies.items():
            result |= {f"{part}_accuracy": score.accuracy, f"{part}_confusion": score.confusion}
        return result

    def tables(self) -> Sequence[ResultTable]:
        say, classes = self.say, self.classes
        tables: list[ResultTable] = []
        if self.prediction is not None:
            tables.append(figures(self.job, prediction=classes[self.prediction]))
        for part, score in self.accuracies.items():
            matrix = columns([(say("accuracy.corner"), classes), *zip(classes, score.confusion.T, strict=True)])
            tables.append(replace(matrix, caption=[say(f"accuracy.{part}.title"), score.accuracy]))
        return tables

    def scores(self) -> Mapping[str, str]:
        return {self.say(f"accuracy.{part}.title"): percent(score.accuracy) for part, score in self.accuracies.items()}


C = TypeVar("C", bound=ClassifierView[Any])


class ClassifierWorking(Working[C]):
    def verdict(self) -> str:
        """A sentence about the model itself, which comes before its accuracy."""
        return ""

    @for_step
    def evaluated(self, step: Evaluated) -> Explanation:
        say, sentences, formulas = self.say, [self.verdict()], []
        for part, score in _parts(step).items():
            rows, places = len(score.predicted), 4 if score.accuracy > 0.999 else 3
            sentences.append(say(f"accuracy.{part}", right=score.right, rows=rows))
            formulas.append(f"{tex.text(say(f'accuracy.{part}.title'))} = {tex.quotient(score.right, rows, places)}")
        text = say.sentences(*sentences, "" if step.test else say("accuracy.untested"))
        return Explanation(say("accuracy.heading"), text, formulas, self._confusion(step))

    def _confusion(self, step: Evaluated) -> Grid:
        say, count, (part, score) = self.say, len(self.view.classes), list(_parts(step).items())[-1]
        names = [self.view.class_cell(label, 110) for label in range(min(count, _SHOWN))]
        # Each column also takes padding, and the corner a third of the width.
        head = [name._replace(value=clipped(shown(name), 270 / len(names) - 16)) for name in names]
        rows: list[list[Entry]] = []
        for actual, name in enumerate(names):
            counts = score.confusion[actual, : len(names)].tolist()
            shades = [tint("good" if said == actual else "bad", 0.16) if n else "" for said, n in enumerate(counts)]
            rows.append([name, *(Cell(n, shade=shade) for n, shade in zip(counts, shades, strict=True))])
        more = left_out(say, _SHOWN, count, "accuracy.classes")
        return Grid([say("accuracy.corner"), *head], rows, foot=say(f"accuracy.{part}.matrix") + more)
