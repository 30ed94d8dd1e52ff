"""A finished run of k-means, and its outcome."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.kmeans import Clustering, Moved, Started
from dm_core.steps import Ints
from dm_viz.lesson.results import ResultTable, by_feature, by_row, figures
from dm_viz.text.numbers import num

from ..common.view import CentresView, subscripted


def cluster_sizes(state: Clustering) -> Ints:
    return np.bincount(state.labels[state.labels >= 0], minlength=len(state.centres))


class KMeansView(CentresView[Clustering]):
    def set_up(self) -> None:
        self.start = self.first(Started).state.centres
        self.centres = subscripted("μ", len(self.start))
        self.sse = self.last(Moved).sse

    def result(self) -> Mapping[str, object]:
        return {"labels": self.model.labels, "centres": self.model.centres, "sse": self.sse}

    def tables(self) -> Sequence[ResultTable]:
        return [
            by_row((self.say("result.cluster"), self.model.labels + 1)),
            by_feature(self.job, self.say("result.centre"), self.centres, self.model.centres),
            figures(self.job, sse=self.sse),
        ]

    def scores(self) -> Mapping[str, str]:
        return {self.say("cluster.count"): str(len(np.unique(self.model.labels))), "SSE": num(self.sse)}
