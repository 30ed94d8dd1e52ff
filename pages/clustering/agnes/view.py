"""AGNES as outlines that fuse, a matrix that shrinks and a dendrogram that grows."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dm_core.clustering.agnes import Closest, Cut, Measured, Merged, Pairing, Stage, Started
from dm_core.clustering.hierarchy import Cluster
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.questions import Bound
from dm_viz.text.numbers import num
from dm_viz.views.marks import Lines, Mark, Panel, Plot, Sheet
from dm_viz.views.shapes import joined, segments

from ..common.hierarchy import MATRIX, UNDER
from .questions import Questions
from .working import AgnesWorking

COLOURED = 200
"""Beyond this many points, the tree is coloured only when it is cut."""


class AgnesView(AgnesWorking):
    def set_up(self) -> None:
        super().set_up()
        self.questions: Questions = Questions(self)

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Stage)
        plane, tree, n = self.plane, self.tree, len(self.names)
        ending = isinstance(step, Cut)
        numbers = np.unique(step.labels)
        grown = numbers if ending else numbers[numbers >= n]
        tones = np.where((step.labels >= n) | ending, tree.tones[step.labels], -1)
        merges = n - len(numbers)
        # Single link makes chains, which an outline would hide.
        chained = self.linkage == "single"
        marks: list[Mark | None] = []
        if self.tiny or not chained:
            marks += self.outlines([tree.clusters[at] for at in grown[ending | (tree.sizes[grown] > n / 60)].tolist()])
        if chained:
            marks.append(Lines("links", self._links[: 3 * merges], "soft", width=1.5 if plane.names else 1))
        marks += [plane.points(tones), *(self._in_hand(step) if isinstance(step, Pairing) else ())]
        tags = self.tags([tree.clusters[at] for at in grown[grown >= n].tolist()]) if len(numbers) <= 10 else None
        title = self.say("left", count=len(numbers))
        panels: list[Panel] = [plane.plot(*marks, plane.names, tags, title=title)]
        if self.tiny:
            panels.append(Sheet("matrix", MATRIX, self.matrix(step), self.say("matrix.cut" if ending else "matrix")))
        if self.tiny and isinstance(step, Merged) and len(step.union.sizes):
            panels.append(Sheet("replaced", UNDER, self.replaced(step), self.say("matrix.replaced")))
        return [*panels, self._dendrogram(step, merges, tones)]

    @cached_property
    def _links(self) -> Floats:
        return segments(*self.plane.xy[self.cut.links.T])

    def _in_hand(self, step: Pairing) -> list[Mark]:
        """The clusters concerned, and the distance between them as the linkage sees it."""
        pair = (step.fork.whole, step.matrix.clusters[step.other]) if isinstance(step, Measured) else step.fork.parts
        shown = pair if isinstance(step, Closest | Measured) else [step.fork.whole]
        marks: list[Mark] = [Lines("pair", joined(self.hull(c.members, 4) for c in shown), "focus", width=2)]
        one, other = (cluster.members for cluster in pair)
        if self.linkage == "average" and len(one) * len(other) <= 30:
            marks.append(self.ties(np.repeat(one, len(other)), np.tile(other, len(one)), width=1.2))
        elif self.linkage in ("average", "ward"):
            means = (self.plane.xy[rows].mean(axis=0) for rows in (one, other))
            marks.append(Lines("ties", segments(*means), "focus", width=2.5, dash="dot"))
        else:
            ends = step.nearest if self.linkage == "single" else step.farthest
            marks.append(self.ties(ends[:1], ends[1:]))
        return marks

    def _dendrogram(self, step: Stage, merges: int, tones: Ints) -> Plot:
        tree, n = self.tree, len(self.names)
        forks = n - 2 - np.arange(merges)
        marks: list[Mark | None] = []
        if n <= COLOURED or isinstance(step, Cut):
            marks += tree.coloured(forks, tones[self._first_rows[forks]])
        else:
            marks.append(tree.brackets("forks", forks, "soft"))
        if isinstance(step, Cut):
            above = np.arange(n - 1 - merges)
            level = (step.low + min(step.high, 1.2 * tree.top)) / 2
            marks += [tree.brackets("above", above, "faint"), tree.level(level)]
            merges = n - 1
        elif isinstance(step, Closest):
            marks.append(tree.level(step.fork.whole.height))
        elif isinstance(step, Merged):
            marks.append(tree.brackets("newest", forks[-1:], "focus", 3))
        if tree.is_named or not isinstance(step, Started | Pairing) or n - merges <= 8:
            latest: list[Cluster] = [
                fork.whole for fork in self.model.forks[n - 1 - merges :][: 40 if tree.is_named else 7]
            ]
            texts = [f"{self.name(cluster)}: {num(cluster.height)}" for cluster in latest]
            marks += tree.nodes(latest, texts, len(latest) if self.tiny else 3, np.arange(n - 1 - merges, n - 1))
        return tree.plot(marks, [tree.clusters[row] for row in range(n * tree.is_named)])

    @cached_property
    def _first_rows(self) -> Ints:
        return np.array([fork.whole.members[0] for fork in self.model.forks], dtype=np.intp)
