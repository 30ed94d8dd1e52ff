"""A finished run of k-medoids, and its outcome."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from dm_core.clustering.kmedoids import Compared, Medoids
from dm_core.steps import Floats
from dm_viz.lesson.distances import distances_of
from dm_viz.lesson.results import ResultTable, by_row, figures
from dm_viz.lesson.view import View
from dm_viz.text.names import Joined
from dm_viz.text.numbers import is_dust, num
from dm_viz.views.grid import Cell
from dm_viz.views.matrix import SHOWN


class KMedoidsView(View[Medoids]):
    def set_up(self) -> None:
        self.by_round = {step.round: step for step in self.every(Compared)}
        self.has_matrix = len(self.names) <= SHOWN
        """A few objects have their distances in the picture, so the player can ask about them."""

    @cached_property
    def distances(self) -> Floats:
        """Asked for only when the objects are few."""
        return distances_of(self.job)

    def swap_name(self, state: Medoids, slot: int, new: int) -> str:
        return Joined(self.names[state.medoids[slot]], " → ", self.names[new])

    def result(self) -> Mapping[str, object]:
        return {"labels": self.model.labels, "medoids": self.named(self.model.medoids), "cost": self.model.cost}

    def tables(self) -> Sequence[ResultTable]:
        own = by_row((self.say("result.medoid"), self.named(self.model.medoids[self.model.labels])))
        return [own, figures(self.job, medoids=self.named(self.model.medoids), cost=self.model.cost)]

    def scores(self) -> Mapping[str, str]:
        return {self.say("cluster.count"): str(len(self.model.medoids)), self.say("cost"): num(self.model.cost)}


def signed(change: float, bold: bool = False, shade: str = "") -> Cell:
    if change > 0:
        return Cell(num(change, 2) if is_dust(change) else f"+{num(change, 2)}", "bad", bold, shade)
    return Cell(num(change, 2), "good" if change < 0 else "", bold, shade)
