"""The plane cut into a box for each leaf."""

from collections.abc import Iterable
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

from .view import DecisionTreeView

Rectangle: TypeAlias = tuple[float, float, float, float]
"""The least x and y, then the greatest."""
CUT = -1


class LeafRegions:
    """A test on a feature that is not drawn is answered with that feature's middle value."""

    def __init__(self, view: DecisionTreeView, box: Box) -> None:
        self.view = view
        self.plane = plane = Plane(view.samples, view.say, box, equal=False)
        plane.size = plane.size if view.is_small else max(0.75 * plane.size, 4)
        self.frame: Rectangle = (plane.low[0], plane.low[1], plane.high[0], plane.high[1])
        middle = plane.lift(np.zeros((1, 2)))
        self.middle = view.bins.rows(middle) if view.bins else middle
        self.points = plane.points(view.samples.y)
        # Trees share their subtrees from step to step, so each is cut up once.
        self._pieces: dict[Node, Floats] = {}

    def plot(self, tree: Node, path: Path | None = None, trial: Test | None = None, over: Mark | None = None) -> Plot:
        """`path` is the node in hand, and `trial` a split that is being considered for it."""
        pieces, bounds = self._cut_up(tree, self.frame), self.frame
        marks: list[Mark] = []
        for label in range(len(self.view.classes)):
            sides = pieces[pieces[:, 4] == label, :4]
            marks.append(Areas(f"class{label}", boxes(*sides.T), tint(colour(label), SHADE + 0.05)))
        marks += [Lines("cuts", _lines(pieces[pieces[:, 4] == CUT, :4]), "ink", width=1.2), self.points]
        for branch in path or ():
            assert tree.test
            bounds, tree = self._parts(tree.test, bounds)[branch], tree.children[branch]
        if path is not None:
            marks.append(Lines("focus", boxes(*bounds), "focus", width=3))
        return self.plane.plot(*marks, self._dashed([trial], bounds) if trial else None, over)

    def tested(self, tree: Node) -> Plot:
        return self.plot(tree, over=self.plane.test_points)

    def bins(self) -> Plot:
        return self.plane.plot(self.points, self._dashed(map(Test, self.view.samples.axes), self.frame))

    def _dashed(self, tests: Iterable[Test], bounds: Rectangle) -> Lines:
        borders = [border for test in tests for border in self._borders(test, bounds)]
        return Lines("trial", _lines(borders), "focus", width=2.5, dash="dash")

    def _edges(self, test: Test) -> list[float]:
        return self.view.bins.edges[test.feature].tolist() if self.view.bins else [test.cut or 0.0]

    def _parts(self, test: Test, bounds: Rectangle) -> list[Rectangle]:
        axes, (left, bottom, right, top) = self.view.samples.axes, bounds
        if test.feature not in axes:
            return [bounds] * test.ways
        axis = axes.index(test.feature)
        low, high = bounds[axis], bounds[axis + 2]
        spans = pairwise([low, *(min(max(edge, low), high) for edge in self._edges(test)), high])
        return [(left, a, right, b) if axis else (a, bottom, b, top) for a, b in spans]

    def _borders(self, test: Test, bounds: Rectangle) -> list[Rectangle]:
        axes = self.view.samples.axes
        parts = self._parts(test, bounds)[1:] if test.feature in axes else []
        return [(a, b, a, d) if test.feature == axes[0] else (a, b, c, b) for a, b, c, d in parts]

    def _cut_up(self, node: Node, bounds: Rectangle) -> Floats:
        """Rows of bounds and a class, or CUT for a border."""
        if not node.test:
            return np.array([[*bounds, node.label]] if node.stop else np.empty((0, 5)))
        if node not in self._pieces:
            test, children = node.test, node.children
            if test.feature not in self.view.samples.axes:
                return self._cut_up(children[test.branches(self.middle[:, test.feature])[0]], bounds)
            borders = np.reshape([(*border, CUT) for border in self._borders(test, bounds)], (-1, 5))
            self._pieces[node] = np.concatenate([borders, *map(self._cut_up, children, self._parts(test, bounds))])
        return self._pieces[node]


def _lines(borders: Floats | list[Rectangle]) -> Floats:
    return stacked(np.reshape(borders, (-1, 2, 2)))
