"""A finished run of DBSCAN, and its outcome."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from dm_core.clustering.dbscan import BORDER, CORE, NOISE, Density, Finished
from dm_viz.lesson.distances import plane_of
from dm_viz.lesson.results import ResultTable, by_row
from dm_viz.lesson.view import View
from dm_viz.spec.sizes import PAIRS_BY_HAND
from dm_viz.views.marks import Box
from dm_viz.views.plane import Plane

ROLES = ("unvisited", "core", "border", "noise")
COLUMNS = 7
"""A table or a prompt has room for this many of a point's nearest."""


class DbscanView(View[Density]):
    def set_up(self) -> None:
        self.end = self.first(Finished)
        self.roles = [self.say(f"role.{role}") for role in ROLES]
        self.is_by_hand = len(self.names) <= PAIRS_BY_HAND

    @cached_property
    def plane(self) -> Plane:
        return plane_of(self.job, Box(0, 0, 660, 382))

    def result(self) -> Mapping[str, object]:
        return {"labels": self.model.labels, "roles": [ROLES[role] for role in self.model.roles]}

    def tables(self) -> Sequence[ResultTable]:
        clusters = [label + 1 if label >= 0 else self.say("result.noise") for label in self.model.labels]
        roles = [self.roles[role] for role in self.model.roles]
        return [by_row((self.say("result.cluster"), clusters), (self.say("result.role"), roles))]

    def scores(self) -> Mapping[str, str]:
        by_role = {self.roles[role]: str((self.model.roles == role).sum()) for role in (CORE, BORDER, NOISE)}
        return {self.say("cluster.count"): str(self.end.clusters), **by_role}
