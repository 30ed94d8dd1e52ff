"""A tree of clusters as outlines in the plane, and as a dendrogram."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from dm_core.clustering.hierarchy import Cluster, Partition
from dm_core.steps import Ints
from dm_viz.lesson.distances import plane_of
from dm_viz.lesson.parts import Picture
from dm_viz.text.numbers import num
from dm_viz.views.colours import colour, colours, tint
from dm_viz.views.marks import Areas, Box, Labels, Lines, Mark, Plot
from dm_viz.views.outlines import hull
from dm_viz.views.shapes import NOWHERE, joined, segments

from .view_hierarchy import AnyHierarchyView

MATRIX, UNDER = Box(322, 0, 338, 238), Box(322, 238, 338, 102)
"""Under the matrix, there is room for three lines of a table."""


class HierarchyPicture(Picture[AnyHierarchyView]):
    def set_up(self) -> None:
        self.plane, self.tree = plane_of(self.job, self.view.plane_box), self.view.tree
        # Most clusters stay as they are from step to step, and a mark that is the same object is encoded only once.
        self._hull_of = cache(lambda cluster: hull(self.plane, cluster.members))
        self._areas_of = lru_cache(maxsize=20)(self._areas)
        self.splits = cache(self._splits)

    def outlines(self, clusters: Sequence[Cluster]) -> list[Areas]:
        """One mark for each colour."""
        by_tone: dict[int, list[Cluster]] = {}
        for cluster in clusters:
            by_tone.setdefault(int(self.tree.tones[cluster.number]) % 10, []).append(cluster)
        return [self._areas_of(tone, *by_tone[tone]) for tone in sorted(by_tone)]

    def _areas(self, tone: int, *clusters: Cluster) -> Areas:
        paths, ink = joined(map(self._hull_of, clusters)), colour(tone)
        return Areas(f"hulls{tone}", paths, tint(ink, 0.1), edge=tint(ink, 0.6), edge_width=1)

    def points(self, state: Partition, tones: Ints, in_hand: Cluster | None) -> list[Mark | None]:
        """With their names and their clusters'. Those outside a cluster in hand are dimmed."""
        opacity = np.where(state.labels == in_hand.number, 1, 0.35) if in_hand else 1
        return [self.plane.points(tones, opacity=opacity), self.plane.names, self.tags(state.clusters)]

    def tags(self, clusters: Sequence[Cluster]) -> Labels | None:
        """The clusters' names, unless there are too many to read."""
        if not 0 < len(clusters) <= 10:
            return None
        corners = np.array([xy[xy.sum(axis=1).argmax()] for xy in map(self._hull_of, clusters)])
        names, tones = list(map(self.view.name, clusters)), colours(self.tree.tones[[c.number for c in clusters]])
        return replace(self.plane.labels("tags", corners - 6 * self.plane.per_pixel, names, tones), glide=False)

    def ties(self, starts: Ints, ends: Ints, tone: str = "focus", id: str = "ties", width: float = 2.5) -> Lines:
        """Lines between points."""
        return Lines(id, segments(self.plane.xy[starts], self.plane.xy[ends]), tone, width=width)

    def nodes(self, clusters: Sequence[Cluster], labelled: int, forks: Ints) -> Sequence[Mark]:
        texts = [f"{self.view.name(cluster)}: {num(cluster.height)}" for cluster in clusters]
        return self.tree.nodes(clusters, texts, labelled, forks)

    def _splits(self, state: Partition, chosen: Cluster | None = None) -> Plot:
        """The tree from its root down to the clusters of the moment."""
        tree, forks = self.tree, np.arange(len(state.clusters) - 1)
        nodes = self.nodes([*(self.view.model.forks[at].whole for at in forks), *state.clusters], 11, forks)
        ring = self.plane.ring(tree.xy[chosen.number] if chosen else NOWHERE, size=16)
        marks = [*tree.wedges(state.clusters), tree.brackets("forks", forks, "ink"), *nodes, ring]
        return tree.plot(marks, state.clusters)
