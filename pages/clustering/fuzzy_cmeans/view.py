"""A finished run of fuzzy c-means, and its outcome."""

from collections.abc import Mapping, Sequence

from dm_core.clustering.fuzzy_cmeans import FuzzyClustering, Moved, Started
from dm_viz.lesson.results import ResultTable, by_feature, figures
from dm_viz.text.numbers import num

from ..common.view import CentresView, leaders, shares_by_row, subscripted
from .settings import K, M

MEMBERSHIP = r"u_j = \frac{(1/d_j^2)^{1/(m-1)}}{\sum_l (1/d_l^2)^{1/(m-1)}}"


class FuzzyView(CentresView[FuzzyClustering]):
    def set_up(self) -> None:
        self.m, self.centres = self.job[M], subscripted("c", self.job[K])
        self.start = self.first(Started).state
        self.objective = self.last(Moved).objective

    def result(self) -> Mapping[str, object]:
        shares, centres = self.model.memberships, self.model.centres
        return {"labels": leaders(shares), "memberships": shares, "centres": centres, "objective": self.objective}

    def tables(self) -> Sequence[ResultTable]:
        return [
            shares_by_row(self.job, "u", self.model.memberships),
            by_feature(self.job, self.say("result.centre"), self.centres, self.model.centres),
            figures(self.job, objective=self.objective),
        ]

    def scores(self) -> Mapping[str, str]:
        largest = self.model.memberships.max(axis=1).mean()
        return {self.say("objective"): num(self.objective), self.say("largest"): num(largest)}
