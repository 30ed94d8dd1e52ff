"""A finished run of k-means, and its outcome."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.kmeans import Clustering, Moved, Started
from dm_viz.lesson.results import ResultTable, by_feature, by_row, figures
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num, subscript

COLUMNS = 6
"""A table has room for this many centres or features."""


class KMeansView(View[Clustering]):
    def set_up(self) -> None:
        self.points = self.job.samples.x
        self.start = next(step.state.centres for step in self.steps if isinstance(step, Started))
        self.centres = [f"μ{subscript(j + 1)}" for j in range(len(self.start))]
        self.rounds = max(step.round for step in self.steps)
        self.sse = next(step.sse for step in reversed(self.steps) if isinstance(step, Moved))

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
