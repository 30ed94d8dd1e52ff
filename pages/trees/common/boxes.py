"""The plane cut into a box for each leaf."""

from itertools import pairwise
from typing import TypeAlias

import numpy as np

from dm_core.steps import Floats
from dm_core.trees.tree import Node, Path, Test
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import Areas, Box, Lines, Mark, Plot
from dm_viz.views.plane import Plane
from dm_viz.views.regions import SHADE
from dm_viz.views.shapes import boxes, stacked

from .context import Context

Bounds: TypeAlias = tuple[float, float, float, float]
"""Left, bottom, right, top."""
CUT = -1


class Boxes:
    """A test on a feature that is not drawn is answered with that feature's middle value."""

    def __init__(self, context: Context, box: Box) -> None:
        self.context = context
        self.plane = plane = Plane(context.samples, context.say, box, equal=False)
        plane.size = plane.size if context.small else max(0.75 * plane.size, 4)
        self.frame: Bounds = (plane.low[0], plane.low[1], plane.high[0], plane.high[1])
        middle = plane.lift(np.zeros((1, 2)))
        self.middle = context.bins.rows(middle) if context.bins else middle
        self.points = plane.points(context.samples.y)
        # Trees share their subtrees from step to step, so each is cut up once.
        self._pieces: dict[Node, Floats] = {}

    def plot(self, tree: Node | None, path: Path | None, trial: Test | None, *over: Mark | None) -> Plot:
        """`path` is the node in hand, and `trial` a split that is being considered for it."""
        marks: list[Mark | None] = []
        if tree:
            pieces = self._cut_up(tree, self.frame)
            for label in range(len(self.context.classes)):
                sides = pieces[pieces[:, 4] == label, :4]
                marks.append(Areas(f"class{label}", boxes(*sides.T), tint(colour(label), SHADE + 0.05)))
            marks.append(Lines("cuts", _lines(pieces[pieces[:, 4] == CUT, :4]), "ink", width=1.2))
        bounds = self.frame
        for branch in path or ():
            assert tree and tree.test
            bounds, tree = self._parts(tree.test, bounds)[branch], tree.children[branch]
        marks.append(self.points)
        if path is not None:
            marks.append(Lines("focus", boxes(*bounds), "focus", width=3))
        if trial:
            marks.append(Lines("trial", _lines(self._borders(trial, bounds)), "focus", width=2.5, dash="dash"))
        return self.plane.plot(*marks, *over)

    def grid(self) -> Lines:
        """The edges of the bins."""
        borders = [side for axis in self.context.samples.axes for side in self._borders(Test(axis), self.frame)]
        return Lines("trial", _lines(borders), "focus", width=2.5, dash="dash")

    def _edges(self, test: Test) -> list[float]:
        return self.context.bins.edges[test.feature].tolist() if self.context.bins else [test.cut or 0.0]

    def _parts(self, test: Test, bounds: Bounds) -> list[Bounds]:
        axes, (left, bottom, right, top) = self.context.samples.axes, bounds
        if test.feature not in axes:
            return [bounds] * test.ways
        axis = axes.index(test.feature)
        low, high = bounds[axis], bounds[axis + 2]
        spans = pairwise([low, *(min(max(edge, low), high) for edge in self._edges(test)), high])
        return [(left, a, right, b) if axis else (a, bottom, b, top) for a, b in spans]

    def _borders(self, test: Test, bounds: Bounds) -> list[Bounds]:
        axes = self.context.samples.axes
        parts = self._parts(test, bounds)[1:] if test.feature in axes else []
        return [(a, b, a, d) if test.feature == axes[0] else (a, b, c, b) for a, b, c, d in parts]

    def _cut_up(self, node: Node, bounds: Bounds) -> Floats:
        """Rows of bounds and a class, or CUT for a border."""
        if not node.test:
            return np.array([[*bounds, node.label]] if node.stop else np.empty((0, 5)))
        if node not in self._pieces:
            test, children = node.test, node.children
            if test.feature not in self.context.samples.axes:
                return self._cut_up(children[test.branches(self.middle[:, test.feature])[0]], bounds)
            borders = np.reshape([(*border, CUT) for border in self._borders(test, bounds)], (-1, 5))
            self._pieces[node] = np.concatenate([borders, *map(self._cut_up, children, self._parts(test, bounds))])
        return self._pieces[node]


def _lines(borders: Floats | list[Bounds]) -> Floats:
    return stacked(np.reshape(borders, (-1, 2, 2)))
