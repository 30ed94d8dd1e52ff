"""k-medoids as spokes from the objects to their medoids. Laid end to end, the spokes are the cost."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dm_core.clustering.kmedoids import Compared, Converged, Medoids, Picked, Started, Swapped, Tried
from dm_core.steps import Bools, Ints
from dm_viz.data.kinds import Table
from dm_viz.lesson.distances import plane_of
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import num
from dm_viz.views.chart import Progress
from dm_viz.views.colours import colour, colours, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import HEAD, MAIN, Areas, Box, Key, Labels, Lines, Mark, Panel, Plot, Points, Sheet
from dm_viz.views.matrix import matrix_grid
from dm_viz.views.placing import place
from dm_viz.views.shapes import boxes, clipped, segments, text_width

from .view import KMedoidsView, signed

NARROW, MATRIX, SWAPS = Box(0, 0, 316, 430), Box(322, 0, 338, 226), Box(322, 228, 338, 202)
COST, PROGRESS = Box(0, 432, 430, 118), Box(434, 432, 226, 118)
SPOKES = 400
"""Of more objects than this, only every n-th has its spoke drawn."""


class KMedoidsPicture(Picture[KMedoidsView]):
    def set_up(self) -> None:
        self.plane = plane_of(self.job, NARROW if self.view.has_matrix else MAIN)
        costs = {step.round: step.state.cost for step in self.steps if isinstance(step, Started | Swapped)}
        self.progress = Progress(self.say("progress"), list(costs), list(costs.values()), PROGRESS)
        self.longest = max([costs[0], *(step.after.cost for step in self.view.every(Tried))])
        self.drawn = np.arange(0, len(self.names), math.ceil(len(self.names) / SPOKES))
        self.width = 2.5 if self.plane.names else 1
        self.opacity = 0.7 if self.plane.names else 0.35

    @for_step
    def started(self, step: Picked | Started) -> Sequence[Panel]:
        state, progress = step.state, self.progress.plot(0 if isinstance(step, Started) else -1)
        return self._plane(state, self._ties(state)), self._cost({"now": state}), progress, *self._sheets(state)

    @for_step
    def tried(self, step: Tried) -> Sequence[Panel]:
        state, after, signs = step.state, step.after, np.sign(step.after.gaps - step.state.gaps)
        spokes = [
            self._spokes("were", state, signs != 0, tint("faint", self.opacity), 1),
            self._spokes("same", after, signs == 0, tint("soft", self.opacity), self.width),
            self._spokes("shorter", after, signs < 0, tint("good", self.opacity + 0.2), self.width),
            self._spokes("longer", after, signs > 0, tint("bad", self.opacity + 0.2), self.width),
        ]
        gone = Points("gone", self.plane.xy[state.medoids[[step.slot]]], "bad", shape="x", size=16, edge="paper")
        keys = [Key(self.say("shorter"), "good", "line"), Key(self.say("longer"), "bad", "line")]
        plot = self._plane(after, spokes, gone, self._ring(step.new), keys=keys)
        sheets = self._sheets(after, self.view.by_round.get(step.round), (step.slot, step.new))
        return plot, self._cost({"now": state, "if": after}), self.progress.plot(step.round - 1), *sheets

    @for_step
    def compared(self, step: Compared) -> Sequence[Panel]:
        plane, state, savings = self.plane, step.state, -step.changes.min(axis=0)
        useful = self.drawn[savings[self.drawn] > 0]
        sizes = plane.size + 3 + 16 * (savings[useful] / (savings.max() or 1)) ** 2
        behind = [*self._ties(state), Points("savings", plane.xy[useful], tint("good", 0.3), size=sizes, edge_width=0)]
        if step.best:
            (slot, new), key = step.best[0], Key(self.say("savings"), tint("good", 0.5))
            plot = self._plane(state, [*behind, self._move(state.medoids[slot], new)], self._ring(new), keys=[key])
        else:
            plot = self._plane(state, behind)
        return plot, self._cost({"now": state}), self.progress.plot(step.round - 1), *self._sheets(state, step)

    @for_step
    def swapped(self, step: Swapped) -> Sequence[Panel]:
        state, old, new = step.state, step.before.medoids[step.slot], step.state.medoids[step.slot]
        plot = self._plane(state, [*self._ties(state), self._move(old, new)], self._ring(new))
        cost = self._cost({"before": step.before, "now": state})
        return plot, cost, self.progress.plot(step.round), *self._sheets(state)

    @for_step
    def converged(self, step: Converged) -> Sequence[Panel]:
        state, behind, keys = step.state, self._ties(step.state), []
        if isinstance(self.job.data, Table):
            means = np.array([self.plane.xy[state.labels == j].mean(axis=0) for j in range(len(state.medoids))])
            behind.append(Points("means", means, colours(np.arange(len(means))), shape="x", size=15, edge="ink"))
            keys.append(Key(self.say("mean"), "soft", "x"))
        sheets = self._sheets(state, self.view.by_round.get(self.view.rounds))
        return self._plane(state, behind, keys=keys), self._cost({"now": state}), self.progress.plot(), *sheets

    def _plane(self, state: Medoids, behind: Sequence[Mark], *front: Mark, keys: Sequence[Key] = ()) -> Plot:
        plane, xy = self.plane, self.plane.xy
        at, names = xy[state.medoids], self.named(state.medoids)
        medoids = Points("medoids", at, size=plane.size + 9, edge="ink", edge_width=2, names=names, glide=True)
        marks = [*behind, plane.points(state.labels), medoids.by_label(np.arange(len(at))), *front]
        if self.view.has_matrix and not plane.is_whole:
            # The lengths on screen are not the true ones.
            lengths = [num(gap, 2) if gap else "" for gap in state.gaps.tolist()]
            along = xy[state.medoids[state.labels]] - xy
            aside = along[:, ::-1] * [-10, 10] / np.hypot(*along.T).clip(1e-300)[:, None] * plane.per_pixel
            marks.append(Labels("lengths", xy + along / 2 + aside, lengths, "accent", bold=True, halo=True))
        thinned = self.say("thinned", shown=len(self.drawn), count=len(xy)) if len(self.drawn) < len(xy) else ""
        plot = plane.plot(*marks, self._names(state), legend=keys, title=thinned)
        return replace(plot, title="") if self.view.has_matrix and keys else plot

    def _names(self, state: Medoids) -> Labels:
        """Every name if there are few, clear of the medoids and the spokes; or else the medoids' alone."""
        plane, medoids = self.plane, state.medoids
        if plane.names is None:
            return plane.labels("names", plane.xy[medoids], [clipped(self.names[row], 70) for row in medoids])
        at, is_medoid = (plane.xy - plane.low) / plane.per_pixel, np.isin(np.arange(len(plane.xy)), medoids)
        halves = plane.size / 2 + np.where(is_medoid, 9, 1)
        spokes = np.linspace(at, at[medoids[state.labels]], 12).reshape(-1, 2)
        taken = np.vstack([np.column_stack([at, halves, halves]), np.pad(spokes, ((0, 0), (0, 2)), constant_values=2)])
        placed = place(at, list(plane.names.text), 13, taken, plane.area, plane.size / 2 + 5)[:, :2]
        return replace(plane.names, xy=plane.low + placed * plane.per_pixel, colour=np.where(is_medoid, "ink", "soft"))

    def _spokes(self, id: str, state: Medoids, chosen: Bools, ink: str, width: float) -> Lines:
        rows, xy = self.drawn[chosen[self.drawn]], self.plane.xy
        return Lines(id, segments(xy[rows], xy[state.medoids[state.labels[rows]]]), ink, width=width)

    def _ties(self, state: Medoids) -> list[Mark]:
        return [
            self._spokes(f"spokes{j}", state, state.labels == j, tint(colour(j), self.opacity), self.width)
            for j in range(len(state.medoids))
        ]

    def _move(self, old: int, new: int) -> Lines:
        return Lines("move", segments(self.plane.xy[old], self.plane.xy[new]), "focus", width=2, dash="dash")

    def _ring(self, row: int) -> Points:
        return self.plane.ring(self.plane.xy[row], size=self.plane.size + 19)

    def _cost(self, states: Mapping[str, Medoids]) -> Plot:
        """For each state, a bar with a piece for each object's spoke, or with many objects for each cluster's."""
        scale = (COST.width - 130) / max(self.longest, states["now"].cost, 1e-300)
        pieces, texts = [], []
        for at, (key, state) in enumerate(states.items()):
            y, order = HEAD + 24 + 40 * at, np.argsort(state.labels, kind="stable")
            labels, gaps, names = state.labels[order], state.gaps[order], self.named(order)
            if not self.plane.names:
                labels, gaps = np.arange(len(state.medoids)), np.bincount(state.labels, state.gaps).astype(float)
                names = [num(gap, 1) for gap in gaps]
            ends = 66 + scale * np.cumsum(gaps)
            for label, end, length, name in zip(labels, ends, scale * gaps, names, strict=True):
                pieces.append((label, end - length, y - 14, end, y + 14))
                texts.append((end - length / 2, y, name if text_width(name) < length - 2 else ""))
            texts += [(32, y, self.say(f"cost.{key}")), (ends[-1] + 30, y, num(state.cost, 2))]
        sides = np.array(pieces)
        marks: list[Mark] = [
            Areas(f"pieces{j}", boxes(*sides[sides[:, 0] == j, 1:].T), tint(colour(j), 0.45), edge_width=1.5)
            for j in range(len(states["now"].medoids))
        ]
        marks.append(Labels("texts", np.array([text[:2] for text in texts]), [text[2] for text in texts]))
        return Plot("cost", COST, marks, title=self.say("cost.title"))

    def _sheets(
        self, state: Medoids, swaps: Compared | None = None, hand: tuple[int, int] | None = None
    ) -> list[Sheet]:
        """The matrix, with each row's distance to its medoid marked, and the table of changes."""
        if not self.view.has_matrix:
            return []
        names = [Cell(name, "soft") for name in self.names]
        for j, row in enumerate(state.medoids):
            names[row] = Cell(self.names[row], colour(j), True)
        marked = {(i, int(state.medoids[j])): colour(j) for i, j in enumerate(state.labels)}
        matrix = Sheet("matrix", MATRIX, matrix_grid(names, self.view.distances, marked), self.say("distances"))
        medoids = swaps.state.medoids if swaps else state.medoids
        return [matrix, Sheet("swaps", SWAPS, self._changes(medoids, swaps, hand), self.say("swaps"))]

    def _changes(self, medoids: Ints, swaps: Compared | None, hand: tuple[int, int] | None) -> Grid:
        """Filled in as far as the swap in `hand`; or all through, with the best one lit."""

        def cell(slot: int, new: int) -> Entry:
            if swaps is None or (hand and (slot, new) > hand):
                return Cell("?", "faint")
            is_lit = (slot, new) in ([hand] if hand else swaps.best[:1])
            return signed(swaps.changes[slot, new], is_lit, "lit" if is_lit else "")

        slots, others = range(len(medoids)), np.setdiff1d(np.arange(len(self.names)), medoids)
        head = [Cell(self.say("out", name=clipped(self.names[medoids[j]], 40)), colour(j), True) for j in slots]
        rows = [[self.say("in", name=clipped(self.names[h], 50)), *(cell(j, h) for j in slots)] for h in others]
        return Grid(["", *head], rows)
