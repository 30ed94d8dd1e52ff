"""A trained self-organising map, and its outcome."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.som import Competed, Ended, Pulled, Started
from dm_core.steps import Floats, Ints
from dm_viz.lesson.results import ResultTable, by_feature, by_row, figures
from dm_viz.lesson.view import View
from dm_viz.spec.sizes import ONE_BY_ONE
from dm_viz.text.numbers import num

from ..common.view import subscripted
from .settings import FENCE, GRID, NEIGHBOURHOOD, is_hat

FEW_UNITS = 4
"""Up to this many have names in the picture, and are all worked by hand."""
PULLS = {
    "gaussian": r"h = \exp(-g^2 / 2\sigma^2)",
    "mexican-hat": r"h = (1 - g^2/\sigma^2) \exp(-g^2 / 2\sigma^2)",
}
UPDATE = r"w \leftarrow w + \eta\, h\, (x - w)"


def least_few(values: Floats, count: int) -> Ints:
    """The positions of the least values; of all, in order, when there are few."""
    return np.arange(len(values)) if len(values) <= count else np.argsort(values, kind="stable")[:count]


class MapView(View[Ended]):
    def set_up(self) -> None:
        self.points, self.start = self.job.samples.x, self.first(Started).weights
        self.units, shape = subscripted("w", len(self.start)), self.job[NEIGHBOURHOOD]
        self.contests = self.every(Competed)
        self.rules = [UPDATE, PULLS[shape]] if shape in PULLS else [UPDATE]
        self.fence = self.say("fenced") if is_hat(self.job) and self.job[FENCE] else ""
        self.is_few = len(self.units) <= FEW_UNITS
        self.is_tiny = self.is_few and len(self.points) <= ONE_BY_ONE and self.start.shape[1] <= 4

    def is_worked(self, step: Pulled) -> bool:
        return step.turn < len(self.contests)

    def result(self) -> Mapping[str, object]:
        end = self.model
        return {
            "labels": end.winners,
            "weights": end.weights,
            "quantisation_error": end.error,
            "u_matrix": end.heights.reshape(self.job[GRID]),
        }

    def tables(self) -> Sequence[ResultTable]:
        job, end, units, title = self.job, self.model, self.units, self.say("result.unit")
        return [
            by_row((title, [units[j] for j in end.winners])),
            by_feature(job, title, units, end.weights, (self.say("result.u_matrix"), end.heights)),
            figures(job, quantisation=end.error),
        ]

    def scores(self) -> Mapping[str, str]:
        return {self.say("error"): num(self.model.error), self.say("twisted"): str(self.model.twisted)}
