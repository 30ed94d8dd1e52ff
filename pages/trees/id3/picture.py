"""ID3's bins, on number lines and in the plane."""

from collections.abc import Sequence

import numpy as np

from dm_core.trees.bins import Binned
from dm_core.trees.tree import whole
from dm_viz.lesson.parts import for_step
from dm_viz.text.numbers import num
from dm_viz.views.marks import HEAD, Areas, Labels, Lines, Mark, Panel, Plot, Points
from dm_viz.views.shapes import boxes, clipped, segments

from ..common.picture import DecisionTreePicture
from ..common.picture_sheets import row_sheets


class Id3Picture(DecisionTreePicture):
    @for_step
    def binned(self, step: Binned) -> Sequence[Panel]:
        if self.regions:
            return self.regions.bins(), self._number_lines(step)
        sheets = row_sheets(self.view, whole(len(self.names)), self.say("rows.all"), self.below)
        return self._number_lines(step), *sheets

    def _number_lines(self, step: Binned) -> Plot:
        """Each numeric feature's rows along a line, cut at the edges of its bins."""
        view, box = self.view, self.diagram.box
        shown, classes = list(step.edges.items())[: box.height // 70], view.problem.y[:300]
        middles = HEAD + (box.height - HEAD) / len(shown) * (np.arange(len(shown)) + 0.4)
        dots, cuts, texts, marks = [], [], [], list[Mark]()
        for at, (feature, edges) in enumerate(shown):
            y, column = middles[at], view.samples.x[:, feature]
            along = (column.min(), column.max()), (125, box.width - 15)
            heights = y + 30 * ((classes + 0.5) / len(view.classes) - 0.5)
            dots.append(np.column_stack([np.interp(column[:300], *along), heights]))
            cuts += [(place, y) for place in np.interp(edges, *along)]
            texts += [num(edge, 6) for edge in edges]
            marks.append(Labels(f"name{at}", np.array([[3, y]]), [clipped(view.title(feature), 105)], align="left"))
        ends, labels = np.reshape(cuts, (-1, 2)), np.tile(classes, len(shown))
        marks += [
            Areas("lines", boxes(115, middles - 18, box.width - 5, middles + 18, 4), "line"),
            Points("rows", np.concatenate(dots), size=11 if view.is_small else 6).by_label(labels),
            Lines("edges", segments(ends - [0, 22], ends + np.array([0, 22])), "focus", width=2.5),
            Labels("values", ends + np.array([0, 30]), texts, size=12, bold=True),
        ]
        return Plot("bins", box, marks, title=self.say("binned.title"))
