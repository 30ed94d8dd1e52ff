"""A finished run of bisecting k-means, and its outcome."""

from collections.abc import Mapping, Sequence

from dm_viz.lesson.results import ResultTable, figures
from dm_viz.text.numbers import num

from ..common.view_hierarchy import HierarchyView

SSE = r"\mathrm{SSE}(G) = \sum_{x \in G} \lVert x - \mu_G \rVert^2"
TERM_BY_TERM = 12
"""Up to this many points, a sum of squares shows its terms, and the player asks for it."""


class BisectingView(HierarchyView):
    uses_matrix = False

    @property
    def sse(self) -> float:
        return sum(cluster.height for cluster in self.model.cut.clusters)

    def result(self) -> Mapping[str, object]:
        return {**super().result(), "sse": self.sse}

    def tables(self) -> Sequence[ResultTable]:
        return [*super().tables(), figures(self.job, sse=self.sse)]

    def scores(self) -> Mapping[str, str]:
        return {**super().scores(), "SSE": num(self.sse)}
