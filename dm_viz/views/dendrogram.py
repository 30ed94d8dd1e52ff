"""A tree of clusters drawn against their heights. A cluster that is not drawn in its parts is a wedge."""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.hierarchy import Cluster, Hierarchy
from dm_core.steps import Ints
from dm_viz.views.chart import ticks
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import Areas, Axis, Box, Labels, Lines, Mark, Plot, Points, inner
from dm_viz.views.placing import place
from dm_viz.views.shapes import clipped, segments, stacked


class Dendrogram:
    """Each point has one unit of width. Arrays are by cluster number, and forks are counted from the root down.

    A cluster's tone passes to its larger part, so a cut at k shows tones 0 to k − 1, and a deeper cut keeps them.
    """

    def __init__(self, tree: Hierarchy, names: Sequence[str], box: Box, title: str, by_size: bool = True) -> None:
        """Without `by_size`, the tone passes to a fork's second part."""
        self.names, self.box, self.title = names, box, title
        self.clusters = {c.number: c for c in (tree.root, *(part for fork in tree.forks for part in fork.parts))}
        count = len(self.clusters)
        self.left, self.tones = np.zeros(count, dtype=np.intp), np.zeros(count, dtype=np.intp)
        for at, fork in enumerate(tree.forks):
            first, second = sorted(fork.parts, key=lambda part: int(part.members[0]))
            left, tone = self.left[fork.whole.number], self.tones[fork.whole.number]
            self.left[first.number], self.left[second.number] = left, left + len(first.members)
            other, heir = sorted((second, first), key=lambda part: len(part.members)) if by_size else fork.parts
            self.tones[heir.number], self.tones[other.number] = tone, at + 1
        self.sizes = np.array([len(self.clusters[number].members) for number in range(count)])
        x = self.left + self.sizes / 2
        forks = np.array([[c.number for c in (fork.whole, *fork.parts)] for fork in tree.forks], dtype=np.intp)
        self.wholes, a, b = forks.reshape(-1, 3).T
        for whole, one, other in forks[::-1].tolist():
            x[whole] = (x[one] + x[other]) / 2
        y = np.array([self.clusters[number].height for number in range(count)])
        self.xy = np.column_stack([x, y])
        """Where each cluster's node is."""
        corners = np.stack([x[[a, a, b, b]].T, y[[a, self.wholes, self.wholes, b]].T], axis=2)
        self._brackets = stacked(corners).reshape(-1, 5, 2)
        self.top = float(y.max()) or 1.0
        self.area = inner(box, "")
        self.pitch = self.area[0] / len(names)
        self.is_named = self.pitch >= 16
        up = Axis(-0.03 * self.top, 1.16 * self.top, ticks=ticks(0, self.top, 4))
        self.axes = Axis(0, len(names), ticks={}), up

    def plot(self, marks: Sequence[Mark | None], leaves: Sequence[Cluster]) -> Plot:
        """The names of the points are written under their `leaves`, if there is room."""
        across, up = self.axes
        if self.is_named:
            places = {
                float(self.left[leaf.number] + at + 0.5): clipped(self.names[row], self.pitch, 12)
                for leaf in leaves
                for at, row in enumerate(leaf.members.tolist())
            }
            across = Axis(across.low, across.high, ticks=dict(sorted(places.items())))
        return Plot("dendrogram", self.box, marks, (across, up), title=self.title)

    def brackets(self, id: str, forks: Ints, tone: str, width: float = 0) -> Lines:
        return Lines(id, self._brackets[forks].reshape(-1, 2), tone, width=width or (2 if self.pitch > 8 else 1.2))

    def coloured(self, forks: Ints, tones: Ints) -> list[Lines]:
        """Brackets, each in its own tone."""
        return [self.brackets(f"forks{at}", forks[tones % 10 == at], colour(at)) for at in np.unique(tones % 10)]

    def wedges(self, clusters: Sequence[Cluster]) -> list[Areas]:
        numbers = np.array([cluster.number for cluster in clusters])
        left, right = self.left[numbers] + 0.5, self.left[numbers] + self.sizes[numbers] - 0.5
        feet = [np.column_stack([side, 0 * side]) for side in (left, right)]
        corners, tones = np.stack([feet[0], self.xy[numbers], feet[1], feet[0]], axis=1), self.tones[numbers] % 10
        return [
            Areas(f"wedges{at}", stacked(corners[tones == at]), tint(colour(at), 0.18), edge=colour(at), edge_width=1.5)
            for at in np.unique(tones)
        ]

    def level(self, height: float) -> Lines:
        return Lines(
            "level", segments((0, height), (len(self.names), height)), "focus", width=2, dash="dash", glide=True
        )

    def nodes(
        self, clusters: Sequence[Cluster], texts: Sequence[str], labelled: int, forks: Ints
    ) -> tuple[Points, Labels]:
        """A dot for each cluster, with its text on hover and, for the first few, beside it, clear of the `forks`."""
        xy = self.xy[[cluster.number for cluster in clusters]].reshape(-1, 2)
        across, up = self.axes
        low, scale = np.array([0, up.low]), np.array([across.high, up.high - up.low]) / self.area
        at = (xy[:labelled] - low) / scale
        corners = (self._brackets[forks[:40], :4] - low) / scale
        starts, ends = corners[:, :-1].reshape(-1, 2), corners[:, 1:].reshape(-1, 2)
        lines = np.column_stack([(starts + ends) / 2, np.abs(ends - starts) / 2 + 1])
        boxes = place(at, texts[:labelled], 12, lines, self.area, 5)
        dots = Points("nodes", xy, "ink", size=6, hover=texts)
        return dots, Labels("heights", low + boxes[:, :2] * scale, texts[:labelled], size=12, halo=True)
