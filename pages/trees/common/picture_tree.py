"""The tree itself, and its share of the stage."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from math import ceil

import numpy as np

from dm_core.trees.tree import Node, Path, RowSample
from dm_viz.views.decisions import trail
from dm_viz.views.magnify import magnified, shrunk
from dm_viz.views.marks import HEAD, STAGE, Box, Mark, Plot
from dm_viz.views.plane import class_keys
from dm_viz.views.tree import Layout, Look

from .picture_scores import CHIP, LANE, chips
from .view import DecisionTreeView

CHIP_ROW = 24
"""The height of the rows that are drawn under the leaves."""


def parted(height: int) -> tuple[Box, Box]:
    return STAGE._replace(height=height), STAGE._replace(y=height + 2, height=STAGE.height - height - 2)


class TreeDiagram:
    """Laid out for `outline`, which has every node that growth shows. A small tree is enlarged to fill its `box`."""

    def __init__(self, view: DecisionTreeView, outline: Node, sample: RowSample) -> None:
        self.view, self.sample = view, sample
        self.legend = class_keys(view.classes[:5], 80)
        is_shallow = view.is_small and all(len(path) < 3 for path, _ in outline.walk())
        self.has_chips = is_shallow and not view.has_plane and not np.isnan(view.problem.x).any()
        lines = max(outline.leaf_count, (len(view.names) + 1) // 2) + 1
        needed = HEAD + max(LANE * len(view.features), 22 * lines, 176)
        self.box, self.below = parted(240 if view.has_plane else max(296, STAGE.height - 2 - needed))
        for zoom in (1,) if view.has_plane else (1.3, 1.15, 1):
            inside = shrunk(self.box, zoom)
            if self.has_chips:
                inside = inside._replace(height=inside.height - CHIP_ROW)
            self.zoom, self.laid_out = zoom, cache(partial(view.naming.view, box=inside))
            self.outline = self.laid_out(outline)
            if self.outline.whole and self.outline.whole.scale >= 1.2:
                break

    def plot(
        self,
        tree: Node,
        path: Path | None = None,
        *,
        before: Node | None = None,
        frame: Node | None = None,
        is_growing: bool = False,
        lit: Sequence[Path] = (),
        ringed: Sequence[Path] | None = None,
    ) -> Plot:
        """What only `before` has is drawn as cut off. A `frame` takes the outline's place."""
        naming, drawing = self.view.naming, self.laid_out(frame) if frame else self.outline
        title = self.view.say("tree.growing" if is_growing else "tree.size", count=tree.leaf_count)

        def look(at: Path) -> Look | None:
            if (seen := naming.look(tree, at)) or not before:
                return seen
            gone = naming.look(before, at)
            return gone and replace(gone, state="cut")

        if path is None and not drawing.whole and tree.leaf_count > 10:
            return magnified(self.laid_out(tree).sketch(title, self.legend), self.box, self.zoom)
        way = [] if path is None else trail(path)
        plot = drawing.plot(look, way, ringed=ringed, lit=lit, title=title, legend=self.legend)
        if self.has_chips and drawing.whole:
            plot = replace(plot, marks=[*plot.marks, *self._chips(before or tree, drawing.whole)])
        return magnified(plot, self.box, self.zoom)

    def _chips(self, tree: Node, layout: Layout[Path]) -> list[Mark]:
        """Each row under the node that it has reached, so that the rows are seen to travel down the branches."""
        xy, floor = np.zeros((len(self.view.names), 2)), shrunk(self.box, self.zoom).height
        for path, node, here in tree.route(self.view.problem.x, self.sample):
            if not node.test:
                x, y, _ = layout.spots[path]
                gaps = (abs(x - other.x) for other in layout.spots.values() if other.y == y and other.x != x)
                lines = ceil(len(here.rows) / max(2, min(gaps, default=400) // (CHIP + 2)))
                across = ceil(len(here.rows) / lines)
                line, place = np.divmod(np.arange(len(here.rows)), across)
                down = min(CHIP + 2, (floor - y - layout.half - 26) / max(lines - 1, 1))
                xy[here.rows, 0] = x + (place - (across - 1) / 2) * (CHIP + 1)
                xy[here.rows, 1] = y + layout.half + 15 + down * line
        return chips(self.view, xy[self.sample.rows], self.sample.rows, self.sample.weights, glide=True)
