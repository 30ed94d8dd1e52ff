"""A finished tree of clusters: their names and colours, and the outcome."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from dm_core.clustering.hierarchy import Cluster, Hierarchy
from dm_core.steps import Ints
from dm_viz.lesson.results import Listing, ResultTable, by_row
from dm_viz.lesson.view import View
from dm_viz.text.numbers import subscript
from dm_viz.views.colours import colour
from dm_viz.views.dendrogram import Dendrogram
from dm_viz.views.grid import Cell, Grid, keyed, window
from dm_viz.views.marks import Box
from dm_viz.views.matrix import SHOWN
from dm_viz.views.shapes import clipped

WIDE, NARROW = Box(0, 0, 660, 366), Box(0, 0, 316, 340)
ROWS = 7
AnyHierarchyView = TypeVar("AnyHierarchyView", bound="HierarchyView")


class HierarchyView(View[Hierarchy]):
    uses_matrix = True
    tones_by_size = True

    def set_up(self) -> None:
        self.has_matrix = self.uses_matrix and len(self.names) <= SHOWN
        """A few objects have their distances in the picture, beside the plane."""
        self.plane_box = NARROW if self.has_matrix else WIDE

    @cached_property
    def tree(self) -> Dendrogram:
        below = Box(0, self.plane_box.height + 2, 660, 548 - self.plane_box.height)
        return Dendrogram(self.model, self.names, below, self.say("dendrogram"), self.tones_by_size)

    def name(self, cluster: Cluster) -> str:
        return f"G{subscript(cluster.number)}"

    def cell(self, cluster: Cluster) -> Cell:
        return Cell(self.name(cluster), colour(self.tree.tones[cluster.number]), True)

    def listed(self, rows: Ints, most: int = 24) -> str:
        """A few points by name, and more by their number."""
        text = ", ".join(self.named(rows[:most]))
        return f"{{{text}}}" if len(text) <= most else self.say("hierarchy.points", count=len(rows))

    def grid(self, clusters: Sequence[Cluster], *lit: Cluster) -> Grid:
        shown = [clusters[at] for at in window(len(clusters), clusters.index(lit[-1]) if lit else 0, ROWS)]
        rows = {cluster: (self.cell(cluster), self.listed(cluster.members, 34), cluster.height) for cluster in shown}
        head = [self.say("hierarchy.cluster"), self.say("hierarchy.members"), self.say("height")]
        return keyed(head, rows, *lit).part_of(len(clusters), self.say)

    def result(self) -> Mapping[str, object]:
        forks = [
            {"cluster": fork.whole.number, "parts": [part.number for part in fork.parts], "height": fork.whole.height}
            for fork in self.model.forks
        ]
        return {"labels": self.model.cut.flat(), "tree": forks}

    def tables(self) -> Sequence[ResultTable]:
        say, title = self.say, self.say("result.cluster")
        names = {cluster.number: self.name(cluster) for cluster in self.model.cut.clusters}
        head = [title, say("result.part", n=1), say("result.part", n=2), say("height"), say("result.size")]
        # In the order in which they were made.
        forks = sorted(self.model.forks, key=lambda fork: max(fork.whole.number, fork.parts[0].number))
        tree = [[*map(self.name, (f.whole, *f.parts)), f.whole.height, len(f.whole.members)] for f in forks]
        return [by_row((title, [names[number] for number in self.model.cut.labels])), Listing(head, tree)]

    def scores(self) -> Mapping[str, str]:
        sizes = sorted((len(cluster.members) for cluster in self.model.cut.clusters), reverse=True)
        listed = clipped(", ".join(map(str, sizes)), 200)
        return {self.say("cluster.count"): str(len(sizes)), self.say("hierarchy.sizes"): listed}
