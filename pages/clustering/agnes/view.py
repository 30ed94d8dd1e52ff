"""A finished run of AGNES, and its matrix as a table."""

from collections.abc import Mapping

from dm_core.clustering.agnes import Closest, Excerpt
from dm_core.clustering.hierarchy import Cluster
from dm_viz.text.numbers import subscript
from dm_viz.views.grid import Cell, Grid
from dm_viz.views.matrix import SHOWN, matrix_grid
from dm_viz.views.shapes import clipped

from ..common.view_hierarchy import HierarchyView

DEFINITIONS = {
    "single": r"d(A, B) = \min_{p \in A,\ q \in B} d(p, q)",
    "complete": r"d(A, B) = \max_{p \in A,\ q \in B} d(p, q)",
    "average": r"d(A, B) = \frac{1}{|A|\,|B|} \sum_{p \in A} \sum_{q \in B} d(p, q)",
    "ward": r"d(A, B) = \sqrt{2\,\Delta\mathrm{SSE}} = \sqrt{\frac{2|A|\,|B|}{|A| + |B|}}\ \lVert \mu_A - \mu_B \rVert",
}
WARD = r"\sqrt{\frac{(n_A + n_C) d_{AC}^2 + (n_B + n_C) d_{BC}^2 - n_C d_{AB}^2}{n_A + n_B + n_C}}"


class AgnesView(HierarchyView):
    def name(self, cluster: Cluster) -> str:
        n = len(self.names)
        return self.names[cluster.number] if cluster.number < n else f"G{subscript(cluster.number - n + 1)}"

    def head(self, cluster: Cluster) -> str | Cell:
        return self.cell(cluster) if len(cluster.members) > 1 else clipped(self.name(cluster), 48)

    def matrix(self, excerpt: Excerpt, marked: Mapping[tuple[int, int], str], foot: str = "") -> Grid:
        """A cell is marked on both sides of the diagonal."""
        both = {**marked, **{(j, i): tone for (i, j), tone in marked.items()}}
        heads = [self.head(cluster) for cluster in excerpt.clusters]
        return matrix_grid(heads, excerpt.gaps, both, foot, min(len(self.names), SHOWN))


def closest_cells(step: Closest) -> dict[tuple[int, int], str]:
    return {(i, j): "accent" if at else "focus" for at, (i, j) in enumerate(step.tied.tolist())}
