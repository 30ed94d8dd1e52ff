"""DIANA as a splinter group that grows inside the widest cluster, and a dendrogram drawn from the top."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.diana import Ended, Moved, Seeded, Settled, Split, Started, Weighed, Widest
from dm_core.clustering.hierarchy import Partition
from dm_core.steps import Ints
from dm_viz.lesson.parts import for_step
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Grid
from dm_viz.views.marks import Areas, Key, Mark, Panel, Sheet
from dm_viz.views.matrix import matrix_grid
from dm_viz.views.outlines import hull

from ..common.picture_hierarchy import MATRIX, UNDER, HierarchyPicture
from .settings import RULE
from .view import DianaView

SPOKES = 12


class DianaPicture(HierarchyPicture[DianaView]):
    @for_step
    def standing(self, step: Started | Ended) -> Sequence[Panel]:
        return *self._at_rest(step.state), self.splits(step.state)

    @for_step
    def widest(self, step: Widest) -> Sequence[Panel]:
        plane, state, tones, (i, j) = self.plane, step.state, self.tree.tones[step.state.labels], step.ends
        tie, points = self.ties(step.ends[:1], step.ends[1:]), self.points(state, tones, step.cluster)
        plot = plane.plot(*self.outlines(state.clusters), tie, *points, plane.ring(plane.xy[step.ends]))
        return plot, *self._matrix(tones, {(i, j): "focus", (j, i): "focus"}), self.splits(state, step.cluster)

    @for_step
    def seeded(self, step: Seeded) -> Sequence[Panel]:
        members, at = step.cluster.members, step.greatest[:1]
        old = np.delete(members, at)
        return self._parting(step, members[at], old, counted=[old[:0], old])

    @for_step
    def moved(self, step: Moved) -> Sequence[Panel]:
        p, at = step.parties, step.parties.movers[0]
        point, old = p.old[at], np.delete(p.old, at)
        counted = [self._counted(point, p.splinter), self._counted(point, old)]
        return self._parting(step, np.append(p.splinter, point), old, counted)

    @for_step
    def settled(self, step: Settled) -> Sequence[Panel]:
        return self._parting(step, step.parties.splinter, step.parties.old, counted=[])

    @for_step
    def split(self, step: Split) -> Sequence[Panel]:
        return *self._at_rest(step.state), self.splits(step.state, step.fork.whole)

    def _at_rest(self, state: Partition) -> Sequence[Panel]:
        plane, tones = self.plane, self.tree.tones[state.labels]
        plot = plane.plot(*self.outlines(state.clusters), *self.points(state, tones, None))
        return plot, *self._matrix(tones, {})

    def _parting(self, step: Seeded | Weighed, splinter: Ints, old: Ints, counted: list[Ints]) -> Sequence[Panel]:
        """The groups have the colours that they will keep. The latest to move is tied to those `counted` in each."""
        plane, state, tones = self.plane, step.state, self.tree.tones[step.state.labels]
        tones[splinter], tones[old] = (self.tree.tones[c.number] for c in self.view.model.forks[step.round - 1].parts)
        new, rest = colour(tones[splinter[0]]), colour(tones[old[0]])
        outline = Areas("splinter", hull(plane, splinter, -3), tint(new, 0.16), edge=new, edge_width=1.5, dash="dash")
        marks: list[Mark] = [*self.outlines(state.clusters), outline]
        for id, ink, rows in zip(("to-splinter", "to-old"), (new, rest), counted, strict=False):
            marks.append(self.ties(splinter[-1:], rows[:: len(rows) // SPOKES + 1], tint(ink, 0.7), id, 1.5))
        ring = plane.ring(plane.xy[splinter[-1]]) if counted else None
        legend = [Key(self.say("splinter"), new, "area"), Key(self.say("old"), rest, "area")]
        plot = plane.plot(*marks, *self.points(state, tones, step.cluster), ring, legend=legend)
        if not self.view.has_matrix:
            return plot, self.splits(state, step.cluster)
        marked = {(splinter[-1], row): ink for ink, rows in zip((new, rest), counted, strict=False) for row in rows}
        groups = [
            [Cell(key.text, key.colour, True), Cell(self.view.listed(np.sort(group), 30))]
            for key, group in zip(legend, (splinter, old), strict=True)
        ]
        sheet = Sheet("groups", UNDER, Grid((), groups), self.say("groups"))
        return plot, *self._matrix(tones, marked), sheet, self.splits(state, step.cluster)

    def _counted(self, point: int, group: Ints) -> Ints:
        """Those of a group whose distances from the point count, as far as it can be shown."""
        if self.job[RULE] == "average":
            return group
        return group[[self.view.distances[point, group].argmin()]] if self.view.has_matrix else group[:0]

    def _matrix(self, tones: Ints, marked: Mapping[tuple[int, int], str]) -> list[Sheet]:
        if not self.view.has_matrix:
            return []
        names = [Cell(name, colour(tone), True) for name, tone in zip(self.names, tones, strict=True)]
        return [Sheet("matrix", MATRIX, matrix_grid(names, self.view.distances, marked), self.say("matrix"))]
