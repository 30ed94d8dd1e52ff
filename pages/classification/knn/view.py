"""A finished run of k-NN, and its outcome."""

from collections.abc import Mapping, Sequence

from dm_core.classification.knn import Neighbours, Started, Voted
from dm_viz.lesson.accuracy import ClassifierView
from dm_viz.lesson.results import ResultTable, by_class, by_feature, figures, heads

SHADED = 40_000
"""Regions are drawn for up to this many values in the training table."""


class KnnView(ClassifierView[Neighbours]):
    def set_up(self) -> None:
        self.x, self.y = self.model.train.x, self.model.train.y
        self.query = self.first(Started).query
        self.voted = self.first(Voted)
        self.prediction = self.voted.prediction
        self.is_shaded = self.x.size <= SHADED
        self.is_exact = self.model.power > 0 and not self.voted.distances.min()
        """A row sits on the query, so weighted votes come from such rows alone."""

    def result(self) -> Mapping[str, object]:
        samples, voted = self.job.samples, self.voted
        return {
            "query": samples.unscaled(self.query),
            **self.prediction_result(),
            "neighbours": self.named(voted.nearest),
            "votes": {samples.class_name(at): votes for at, votes in enumerate(voted.votes.tolist())},
            **self.accuracy_result(),
        }

    def tables(self) -> Sequence[ResultTable]:
        job, voted = self.job, self.voted
        return [
            by_feature(job, "", heads(job, "query"), self.query[None, :]),
            figures(job, neighbours=self.named(voted.nearest)),
            by_class(job, self.say("result.votes"), voted.votes),
            *super().tables(),
        ]

    def scores(self) -> Mapping[str, str]:
        return {self.say("prediction"): self.classes[self.voted.prediction], **super().scores()}
