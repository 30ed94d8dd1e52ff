"""The finished forests, and what their features are worth."""

from collections.abc import Mapping, Sequence

from dm_core.ensembles.bagging import Offered
from dm_core.ensembles.forest import Forests
from dm_viz.lesson.results import Listing, ResultTable, heads, yes_or_no

from ..common.view import BagView


class ForestView(BagView):
    model: Forests
    measure = "gini"

    def set_up(self) -> None:
        super().set_up()
        self.trained, self.committee = self.model.bags[0], self.model.bags[self.model.kept]
        self.ranking, self.kept = self.model.rankings[0], self.model.rankings[self.model.kept]
        self.offers = self.every(Offered)

    def result(self) -> Mapping[str, object]:
        names = [feature.name for feature in self.samples.features]
        importance = {names[at]: self.ranking.importance[at] for at in self.ranking.order}
        return {**super().result(), "importance": importance, "kept": [names[at] for at in sorted(self.kept.order)]}

    def tables(self) -> Sequence[ResultTable]:
        job, first = self.job, self.ranking
        rows = [[self.titles[at], first.importance[at], yes_or_no(job, at in self.kept.order)] for at in first.order]
        return [*super().tables(), Listing(heads(job, "feature", "importance", "kept"), rows)]
