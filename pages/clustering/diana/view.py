"""A finished run of DIANA."""

from functools import cached_property

from dm_core.steps import Floats
from dm_viz.lesson.distances import distances_of

from ..common.view_hierarchy import HierarchyView


class DianaView(HierarchyView):
    tones_by_size = False
    """The old party keeps its colour, however many leave."""

    @cached_property
    def distances(self) -> Floats:
        """Asked for only when the picture has the matrix."""
        return distances_of(self.job)
