"""Apriori's search: the lattice over the baskets, beside the work at each level."""

from collections.abc import Sequence

import numpy as np

from dm_core.association.apriori import Checked, Level, Paired, Searching, Tallied
from dm_viz.lesson.parts import for_step
from dm_viz.views.colours import tint
from dm_viz.views.marks import HEAD, Areas, Labels, Mark, Panel, Plot
from dm_viz.views.shapes import boxes, midpoints, spots

from ..common.picture import RIGHT, MiningPicture
from .picture_lattice import KEYS, ItemsetLattice
from .view import AprioriView

LEVELS = 6
FATES = {
    "frequent": KEYS["frequent"][0],
    "infrequent": KEYS["infrequent"][0],
    "open": tint("accent", 0.3),
    "pruned": "faint",
}


class AprioriPicture(MiningPicture[AprioriView]):
    def set_up(self) -> None:
        super().set_up()
        self.lattice = ItemsetLattice(self.view)

    @for_step
    def searching(self, step: Searching) -> Sequence[Panel]:
        return self.lattice.plot(step.levels, len(step.levels)), self.all_baskets, self._work(step.levels)

    @for_step
    def paired(self, step: Paired) -> Sequence[Panel]:
        lattice = self.lattice.plot(step.levels, step.round - 1, step.candidate, step.parents)
        return lattice, self.all_baskets, self._work(step.levels)

    @for_step
    def checked(self, step: Checked) -> Sequence[Panel]:
        lattice = self.lattice.plot(step.levels, step.round, step.candidate, step.subsets)
        return lattice, self.all_baskets, self._work(step.levels)

    @for_step
    def tallied(self, step: Tallied) -> Sequence[Panel]:
        lattice = self.lattice.plot(step.levels, step.round, step.candidate)
        return lattice, self.holding(step.candidate), self._work(step.levels)

    def searched(self) -> tuple[Plot, Plot]:
        levels = self.view.levels
        settled = self.view.item_count if self.view.is_complete else len(levels)
        return self.lattice.plot(levels, settled), self._work(levels)

    def _work(self, levels: Sequence[Level]) -> Plot:
        """For the last few levels so far, a bar of the candidates by what became of them."""
        sizes = range(1, len(levels) + 1)[-LEVELS:]
        parts = np.array([fates(level) for level in levels[-LEVELS:]])
        edges = 40 + np.cumsum(np.pad(parts, ((0, 0), (1, 0))), axis=1) * 140 / self.view.most_candidates
        pitch = min(40, (RIGHT.height - HEAD - 8) / min(LEVELS, len(self.view.levels)))
        y = midpoints(HEAD + 4, pitch, len(sizes))
        marks: list[Mark] = [
            Areas(state, boxes(edges[:, at], y - 9, edges[:, at + 1], y + 9), tone, glide=True)
            for at, (state, tone) in enumerate(FATES.items())
        ]
        marks += [
            Labels("sizes", spots(4, y), [f"k = {k}" for k in sizes], "soft", size=11, align="left"),
            Labels("totals", spots(edges[:, -1] + 5, y), [f"{n:,}" for n in parts.sum(axis=1)], size=12, align="left"),
        ]
        return Plot("work", RIGHT, marks, title=self.say("work"))


def fates(level: Level) -> tuple[int, int, int, int]:
    """How many of the candidates are in each state of FATES."""
    frequent = len(level.frequent or ())
    infrequent = 0 if level.frequent is None else len(level.counts) - frequent
    return frequent, infrequent, len(level.candidates) - frequent - infrequent - len(level.faults), len(level.faults)
