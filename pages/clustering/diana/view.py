"""DIANA as a splinter group that grows inside the widest cluster, and a dendrogram drawn from the top."""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.diana import Moved, Seeded, Split, Stage, Weighed, Widest
from dm_core.steps import Ints, Step
from dm_viz.lesson.questions import Bound
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Grid
from dm_viz.views.marks import Areas, Key, Mark, Panel, Sheet
from dm_viz.views.matrix import matrix_grid

from ..common.hierarchy import MATRIX, UNDER
from .questions import Questions
from .working import DianaWorking

SPOKES = 12


class DianaView(DianaWorking):
    def set_up(self) -> None:
        super().set_up()
        self.questions: Questions = Questions(self)

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Stage)
        plane, state = self.plane, step.state
        tones = self.tree.tones[state.labels]
        chosen = step.cluster if isinstance(step, Widest | Seeded | Weighed) else None
        marks: list[Mark | None] = [*self.outlines(state.clusters)]
        rings: Ints = np.arange(0)
        legend = []
        if isinstance(step, Widest):
            rings = step.ends
            marks.append(self.ties(step.ends[:1], step.ends[1:]))
        elif isinstance(step, Seeded | Weighed):
            splinter, old, point = self.groups(step)
            new, rest = self.tones(step)
            tones[splinter], tones[old] = new, rest
            marks.append(
                Areas(
                    "splinter",
                    self.hull(splinter, -3),
                    tint(colour(new), 0.16),
                    edge=colour(new),
                    edge_width=1.5,
                    dash="dash",
                )
            )
            legend = [Key(self.say("splinter"), colour(new), "area"), Key(self.say("old"), colour(rest), "area")]
            if isinstance(step, Seeded | Moved):
                rings = np.array([point])
                for id, group, tone in (("to-splinter", splinter, new), ("to-old", old, rest)):
                    ends = self.measured(step, point, group)
                    marks.append(self.ties(rings, ends[:: len(ends) // SPOKES + 1], tint(colour(tone), 0.7), id, 1.5))
        opacity = np.where(state.labels == chosen.number, 1, 0.35) if chosen else 1
        marks += [
            plane.points(tones, opacity=opacity),
            plane.names,
            self.tags(state.clusters),
            plane.ring(plane.xy[rings]),
        ]
        panels: list[Panel] = [plane.plot(*marks, legend=legend)]
        if self.tiny:
            panels.append(Sheet("matrix", MATRIX, self._matrix(step, tones), self.say("matrix")))
        if self.tiny and isinstance(step, Seeded | Weighed):
            groups = zip(legend, self.groups(step)[:2], strict=True)
            rows = [[Cell(key.text, key.colour, True), Cell(self.listed(np.sort(group), 30))] for key, group in groups]
            panels.append(Sheet("groups", UNDER, Grid((), rows), self.say("groups")))
        return [*panels, self.splits(state, step.fork.whole if isinstance(step, Split) else chosen)]

    def _matrix(self, step: Stage, tones: Ints) -> Grid:
        """The distances in use are marked."""
        marked = {}
        if isinstance(step, Widest):
            i, j = step.ends.tolist()
            marked = {(i, j): "focus", (j, i): "focus"}
        elif isinstance(step, Seeded | Moved):
            *groups, point = self.groups(step)
            for group, tone in zip(groups, self.tones(step), strict=True):
                rows = self.measured(step, point, group)
                marked |= {(point, row): colour(tone) for row in rows.tolist()}
        names = [Cell(name, colour(tone), True) for name, tone in zip(self.names, tones, strict=True)]
        return matrix_grid(names, self.distances, marked)
