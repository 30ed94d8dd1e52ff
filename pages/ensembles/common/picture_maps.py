"""What a tree, or the vote of many, says of each place in the plane."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from dm_core.ensembles.committee import Member, winners
from dm_core.steps import Ints
from dm_core.trees.tree import Node
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import Areas, Lines
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import joined

from .view import EnsembleView

LEVELS = (0.35, 0.7)
"""The shade deepens where the winner's lead passes these shares of the greatest lead."""


class Maps:
    """With more than two features, a map is the slice through the hidden ones' middle values."""

    def __init__(self, view: EnsembleView) -> None:
        self.view, self.mesh, self.classes = view, Mesh(view.plane, 3), len(view.classes)
        self._points = self.mesh.points.reshape(len(self.mesh.y), len(self.mesh.x), -1)
        self._members: Sequence[Member] = ()
        self._votes = self._no_votes = np.zeros((self.classes, len(self.mesh.points)))
        """A row for each class, as NumPy compares long rows much faster than short ones."""
        self.painted, self.alone, self.vote = cache(self._paint), cache(self._alone), cache(self._vote)

    def _paint(self, tree: Node) -> Ints:
        """Each test parts the mesh's rows or its columns, so whole blocks are filled at once."""
        labels, axes = np.empty(self._points.shape[:2], dtype=np.int16), self.view.samples.axes
        waiting = [(tree, np.arange(len(labels)), np.arange(labels.shape[1]))]
        while waiting:
            node, rows, columns = waiting.pop()
            if not (test := node.test):
                labels[rows[:, None], columns] = node.label
            elif len(rows) and len(columns):
                across = test.feature == axes[0]
                values = self._points[0, columns, test.feature] if across else self._points[rows, 0, test.feature]
                taken = test.branches(values)
                for branch, child in enumerate(node.children):
                    here = taken == branch
                    waiting.append((child, rows, columns[here]) if across else (child, rows[here], columns))
        return labels.ravel()

    def _regions(self, labels: Ints, opacity: float) -> list[Areas]:
        return [
            Areas(f"region{at}", self.mesh.above(1.0 * (labels == at), 0.5), tint(colour(at), opacity))
            for at in np.flatnonzero(np.bincount(labels)).tolist()
        ]

    def _alone(self, tree: Node) -> list[Areas]:
        return self._regions(self.painted(tree), 0.16) if self.view.has_maps else []

    def _vote(self, members: tuple[Member, ...]) -> Sequence[Areas | Lines]:
        if len(members) < 2 or not self.view.has_maps or members[-1].say == np.inf:
            return self.alone(members[-1].tree) if members else []
        if members[: len(self._members)] != self._members:
            self._members, self._votes = (), self._no_votes
        for member in members[len(self._members) :]:
            self._votes = self._votes + member.say * (self.painted(member.tree) == np.arange(self.classes)[:, None])
        self._members, labels = members, winners(self._votes.T)
        areas = self._regions(labels, 0.09)
        if 1 < self.classes <= 4:
            others = np.where(labels == np.arange(self.classes)[:, None], 0, self._votes)
            lead = self._votes.max(axis=0) - others.max(axis=0)
            for at in range(self.classes):
                own = (labels == at) * lead
                areas += [
                    Areas(f"sure{at}-{level}", self.mesh.above(own > level * lead.max(), 0.5), tint(colour(at), 0.08))
                    for level in LEVELS
                ]
        borders = [self.mesh.contour(1.0 * (labels == at), 0.5) for at in np.flatnonzero(np.bincount(labels))[1:]]
        return [*areas, Lines("border", joined(borders), tint("ink", 0.7), width=1.3)]
