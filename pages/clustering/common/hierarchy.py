"""What the lessons that build a tree of clusters share: the plane with outlines, the dendrogram, and the ending."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dm_core.clustering.hierarchy import Cluster, Hierarchy, Partition
from dm_core.clustering.pairs import distance_matrix
from dm_core.steps import Floats, Ints
from dm_viz.data.kinds import Distances
from dm_viz.lesson.distances import plane_of
from dm_viz.lesson.exercises import lettered
from dm_viz.lesson.results import Rows, by_row
from dm_viz.lesson.view import View
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Whole
from dm_viz.text.numbers import num, subscript
from dm_viz.views.colours import colour, colours, tint
from dm_viz.views.dendrogram import Dendrogram
from dm_viz.views.grid import Cell, Entry, Grid, window
from dm_viz.views.marks import Areas, Box, Labels, Lines, Mark, Plot
from dm_viz.views.matrix import SHOWN
from dm_viz.views.shapes import NOWHERE, clipped, joined, segments

from .settings import MOST_CLUSTERS, check_clusters, cluster_span, shaped

K = Whole(
    "k", lambda job: min(2, len(job.names)), 1, MOST_CLUSTERS, where="headline", span=cluster_span, means="clusters"
)
WIDE, NARROW, MATRIX = Box(0, 0, 660, 366), Box(0, 0, 316, 340), Box(322, 0, 338, 238)
UNDER = Box(322, 238, 338, 102)
"""Under the matrix, for three lines of a table."""
ROWS = 7
SHAPES = shaped(usual=2)


def clusters_wanted(job: Job) -> int:
    check_clusters(job[K], len(job.names))
    return job[K]


def whole_distances(rng: np.random.Generator, count: int) -> Distances:
    """For exercises: the rounded distances between scattered points."""
    cells = rng.choice(18 * 18, count, replace=False)
    return Distances(lettered(count), distance_matrix(np.column_stack(divmod(cells, 18)).astype(float)).round())


class HierarchyView(View[Hierarchy]):
    """A few objects have their distance matrix beside the plane, unless the lesson has no use for it."""

    uses_matrix = True
    tones_by_size = True

    def set_up(self) -> None:
        self.names = self.job.names
        self.tiny = self.uses_matrix and len(self.names) <= SHOWN
        box = NARROW if self.tiny else WIDE
        self.plane = plane_of(self.job, box)
        below = Box(0, box.height + 2, 660, 548 - box.height)
        self.tree = Dendrogram(self.model, self.names, below, self.say("dendrogram"), self.tones_by_size)
        self._hulls: dict[Cluster, Floats] = {}
        self._splits: dict[tuple[Partition, Cluster | None], Plot] = {}
        self._outlines: dict[int, tuple[list[Cluster], Areas]] = {}

    def name(self, cluster: Cluster) -> str:
        return f"G{subscript(cluster.number)}"

    def cell(self, cluster: Cluster) -> Cell:
        return Cell(self.name(cluster), colour(self.tree.tones[cluster.number]), True)

    def named(self, rows: Ints) -> list[str]:
        return [self.names[row] for row in rows.tolist()]

    def listed(self, rows: Ints, most: int = 24) -> str:
        """A few points by name, and more by their number."""
        text = ", ".join(self.named(rows[:most]))
        return f"{{{text}}}" if len(text) <= most else self.say("hierarchy.points", count=len(rows))

    def hull(self, rows: Ints, margin: float = 0) -> Floats:
        """A rounded outline: in each direction, the point that lies farthest out, and a few pixels beyond it."""
        scale = self.plane.per_pixel
        pixels = self.plane.xy[rows] / scale
        angles = np.linspace(0, 2 * np.pi, 65 if len(rows) > 12 or self.plane.names else 21)
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
        outline: Floats = pixels[(pixels @ directions.T).argmax(axis=0)] + (self.plane.size + 2 + margin) * directions
        return outline * scale

    def outlines(self, clusters: Sequence[Cluster]) -> list[Areas]:
        """One mark for each colour, which is the same object for as long as its clusters are."""
        by_tone: dict[int, list[Cluster]] = {}
        for cluster in clusters:
            by_tone.setdefault(int(self.tree.tones[cluster.number]) % 10, []).append(cluster)
        for tone, these in by_tone.items():
            if tone not in self._outlines or self._outlines[tone][0] != these:
                paths, ink = joined(map(self._hull_of, these)), colour(tone)
                self._outlines[tone] = (
                    these,
                    Areas(f"hulls{tone}", paths, tint(ink, 0.1), edge=tint(ink, 0.6), edge_width=1),
                )
        return [self._outlines[tone][1] for tone in sorted(by_tone)]

    def _hull_of(self, cluster: Cluster) -> Floats:
        if cluster not in self._hulls:
            self._hulls[cluster] = self.hull(cluster.members)
        return self._hulls[cluster]

    def tags(self, clusters: Sequence[Cluster]) -> Labels | None:
        """The clusters' names, unless there are too many to read."""
        if not 0 < len(clusters) <= 10:
            return None
        corners = (
            np.array([xy[xy.sum(axis=1).argmax()] for xy in map(self._hull_of, clusters)]) - 6 * self.plane.per_pixel
        )
        tones = colours(self.tree.tones[[cluster.number for cluster in clusters]])
        return replace(
            self.plane.labels("tags", corners, [self.name(cluster) for cluster in clusters], tones), glide=False
        )

    def ties(self, starts: Ints, ends: Ints, tone: str = "focus", id: str = "ties", width: float = 2.5) -> Lines:
        """Lines between points."""
        return Lines(id, segments(self.plane.xy[starts], self.plane.xy[ends]), tone, width=width)

    def splits(self, state: Partition, chosen: Cluster | None = None) -> Plot:
        """The tree from its root down to the clusters of the moment."""
        key = state, chosen
        if key not in self._splits:
            tree, count = self.tree, len(state.clusters) - 1
            shown = [*(fork.whole for fork in self.model.forks[:count]), *state.clusters]
            marks: list[Mark | None] = [*tree.wedges(state.clusters), tree.brackets("forks", np.arange(count), "ink")]
            marks += tree.nodes(
                shown, [f"{self.name(cluster)}: {num(cluster.height)}" for cluster in shown], 11, np.arange(count)
            )
            marks.append(self.plane.ring(tree.xy[chosen.number] if chosen else NOWHERE, size=16))
            self._splits[key] = tree.plot(marks, state.clusters)
        return self._splits[key]

    def table(self, clusters: Sequence[Cluster], lit: Sequence[Cluster] = ()) -> Grid:
        shown = window(len(clusters), clusters.index(lit[-1]) if lit else 0, ROWS)
        these = [clusters[at] for at in shown]
        rows: list[list[Entry]] = [[self.cell(c), self.listed(c.members, 34), c.height] for c in these]
        head = [self.say("hierarchy.cluster"), self.say("hierarchy.members"), self.say("height")]
        foot = self.say("grid.more", shown=len(these), count=len(clusters)) if len(these) < len(clusters) else ""
        return Grid(head, rows, lit=[at for at, cluster in enumerate(these) if cluster in lit], foot=foot)

    def result(self) -> Mapping[str, object]:
        forks = [
            {"cluster": fork.whole.number, "parts": [part.number for part in fork.parts], "height": fork.whole.height}
            for fork in self.model.forks
        ]
        return {"labels": self.model.cut.flat(), "tree": forks}

    def tables(self) -> list[Rows]:
        say, title = self.say, self.say("result.cluster")
        names = {cluster.number: self.name(cluster) for cluster in self.model.cut.clusters}
        head = [title, say("result.part", n=1), say("result.part", n=2), say("height"), say("result.size")]
        # In the order in which they were made.
        forks = sorted(self.model.forks, key=lambda fork: max(fork.whole.number, fork.parts[0].number))
        tree = [[*map(self.name, (f.whole, *f.parts)), f.whole.height, len(f.whole.members)] for f in forks]
        return [by_row((title, [names[number] for number in self.model.cut.labels])), [head, *tree]]

    def scores(self) -> Mapping[str, str]:
        sizes = sorted((len(cluster.members) for cluster in self.model.cut.clusters), reverse=True)
        return {
            self.say("cluster.count"): str(len(sizes)),
            self.say("hierarchy.sizes"): clipped(", ".join(map(str, sizes)), 200),
        }
