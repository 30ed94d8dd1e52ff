"""AGNES as outlines that fuse, a matrix that shrinks and a dendrogram that grows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dm_core.clustering.agnes import Closest, Cut, Excerpt, Joined, Measured, Merged, Pairing, Stage, Started
from dm_core.clustering.hierarchy import Cluster
from dm_core.steps import Ints
from dm_viz.lesson.parts import for_step
from dm_viz.views.colours import tint
from dm_viz.views.grid import Cell, Grid
from dm_viz.views.marks import Lines, Mark, Panel, Plot, Sheet
from dm_viz.views.outlines import hull
from dm_viz.views.shapes import joined, segments

from ..common.picture_hierarchy import MATRIX, UNDER, HierarchyPicture
from .settings import LINKAGE
from .view import AgnesView, closest_cells

COLOURED = 200
"""Beyond this many points, the tree is coloured only when it is cut."""


class AgnesPicture(HierarchyPicture[AgnesView]):
    def set_up(self) -> None:
        super().set_up()
        self.n, self.linkage, self.forks = len(self.names), self.job[LINKAGE], self.view.model.forks
        self.links = segments(*self.plane.xy[self.view.first(Cut).links.T])
        self.first_rows = np.array([fork.whole.members[0] for fork in self.forks], dtype=np.intp)
        self.leaves = [self.tree.clusters[row] for row in range(self.n)]

    @for_step
    def started(self, step: Started) -> Sequence[Panel]:
        return self._growing(step, [], self._matrix(step.matrix, {}))

    @for_step
    def closest(self, step: Closest) -> Sequence[Panel]:
        in_hand = [self._outline(*step.fork.parts), self._gap(step, *step.fork.parts)]
        level = self.tree.level(step.fork.whole.height)
        return self._growing(step, in_hand, self._matrix(step.matrix, closest_cells(step)), level)

    @for_step
    def merged(self, step: Merged) -> Sequence[Panel]:
        in_hand = [self._outline(step.fork.whole), self._gap(step, *step.fork.parts)]
        return self._growing(step, in_hand, self._new_row(step), self._newest(step))

    @for_step
    def measured(self, step: Measured) -> Sequence[Panel]:
        pair = step.fork.whole, step.matrix.clusters[step.other]
        in_hand = [self._outline(*pair), self._gap(step, *pair)]
        return self._growing(step, in_hand, self._new_row(step, step.other), self._newest(step))

    @for_step
    def cut(self, step: Cut) -> Sequence[Panel]:
        tree, clusters, tones = self.tree, self.view.model.cut.clusters, self.tree.tones[step.labels]
        above, below = np.arange(len(clusters) - 1), self._forks_below(len(clusters))
        level = tree.level((step.low + min(step.high, 1.2 * tree.top)) / 2)
        marks = [*tree.coloured(below, tones[self.first_rows[below]]), tree.brackets("above", above, "faint"), level]
        # The matrix is shown as it stood when there were k clusters.
        matrices = {then.round: then.matrix for then in self.steps if isinstance(then, Started | Merged)}
        sheets = self._matrix(matrices[len(below)], {}, "matrix.cut") if self.view.has_matrix else []
        return self._plane(step, tones, clusters, []), *sheets, self._dendrogram(marks, 0)

    def _growing(self, step: Stage, in_hand: list[Lines], sheets: list[Sheet], *on_tree: Lines) -> Sequence[Panel]:
        """Before the cut, a lone point has no colour, and a small cluster no outline."""
        tree, n, numbers = self.tree, self.n, np.unique(step.labels)
        tones, below = np.where(step.labels >= n, tree.tones[step.labels], -1), self._forks_below(len(numbers))
        large = [tree.clusters[at] for at in numbers[(numbers >= n) & (tree.sizes[numbers] > n / 60)].tolist()]
        if n <= COLOURED:
            brackets = tree.coloured(below, tones[self.first_rows[below]])
        else:
            brackets = [tree.brackets("forks", below, "soft")]
        dendrogram = self._dendrogram([*brackets, *on_tree], len(numbers) - 1)
        return self._plane(step, tones, large, in_hand), *sheets, dendrogram

    def _plane(self, step: Stage, tones: Ints, outlined: Sequence[Cluster], in_hand: list[Lines]) -> Plot:
        plane, numbers = self.plane, np.unique(step.labels)
        marks: list[Mark] = []
        # Single link makes chains, which an outline would hide.
        if self.view.has_matrix or self.linkage != "single":
            marks += self.outlines(outlined)
        if self.linkage == "single":
            links = self.links[: 3 * (self.n - len(numbers))]
            marks.append(Lines("links", links, "soft", width=1.5 if plane.names else 1))
        tags = self.tags([self.tree.clusters[at] for at in numbers if at >= self.n]) if len(numbers) <= 10 else None
        title = self.say("left", count=len(numbers))
        return plane.plot(*marks, plane.points(tones), *in_hand, plane.names, tags, title=title)

    def _outline(self, *clusters: Cluster) -> Lines:
        return Lines("pair", joined(hull(self.plane, cluster.members, 4) for cluster in clusters), "focus", width=2)

    def _gap(self, step: Pairing, a: Cluster, b: Cluster) -> Lines:
        """The distance between two clusters as the linkage sees it."""
        one, other = a.members, b.members
        if self.linkage == "average" and len(one) * len(other) <= 30:
            return self.ties(np.repeat(one, len(other)), np.tile(other, len(one)), width=1.2)
        if self.linkage in ("average", "ward"):
            means = (self.plane.xy[rows].mean(axis=0) for rows in (one, other))
            return Lines("ties", segments(*means), "focus", width=2.5, dash="dot")
        ends = step.nearest if self.linkage == "single" else step.farthest
        return self.ties(ends[:1], ends[1:])

    def _matrix(self, excerpt: Excerpt, marked: Mapping[tuple[int, int], str], title: str = "matrix") -> list[Sheet]:
        if not self.view.has_matrix:
            return []
        return [Sheet("matrix", MATRIX, self.view.matrix(excerpt, marked), self.say(title))]

    def _new_row(self, step: Joined, at: int = -1) -> list[Sheet]:
        """The matrix with its new row known as far as `at`, and the two old rows that this is made from."""
        head, others, gaps = self.view.head, step.matrix.clusters[:-1], step.matrix.gaps.copy()
        gaps[-1, at + 1 : -1] = gaps[at + 1 : -1, -1] = np.nan
        sheets = self._matrix(replace(step.matrix, gaps=gaps), {(at, len(others)): "focus"})
        if not sheets or not others:
            return sheets
        rows = [
            [head(part), *(Cell(gap, shade=tint("focus", 0.25) if j == at else "") for j, gap in enumerate(old))]
            for part, old in zip(step.fork.parts, (step.union.to_a, step.union.to_b), strict=True)
        ]
        return [*sheets, Sheet("replaced", UNDER, Grid(["", *map(head, others)], rows), self.say("matrix.replaced"))]

    def _forks_below(self, clusters: int) -> Ints:
        """Those that have been made when so many clusters are left, oldest first. Forks count from the root."""
        return np.arange(clusters - 1, self.n - 1)[::-1]

    def _newest(self, step: Joined) -> Lines:
        return self.tree.brackets("newest", np.array([self.n - 1 - step.round]), "focus", 3)

    def _dendrogram(self, marks: Sequence[Mark], top: int) -> Plot:
        """The forks from the `top` one down have their heights, as far as there is room."""
        if self.tree.is_named or top < 8:
            latest = [fork.whole for fork in self.forks[top:][: 40 if self.tree.is_named else 7]]
            labelled = len(latest) if self.view.has_matrix else 3
            marks = [*marks, *self.nodes(latest, labelled, np.arange(top, self.n - 1))]
        return self.tree.plot(marks, self.leaves)
