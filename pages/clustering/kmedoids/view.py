"""k-medoids as spokes from the objects to their medoids. Laid end to end, the spokes are the cost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dm_core.clustering.kmedoids import Compared, Converged, Medoids, Picked, Standing, Started, Swapped, Tried
from dm_core.steps import Bools, Step
from dm_viz.data.kinds import Table
from dm_viz.lesson.distances import plane_of
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, by_row, figures
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num
from dm_viz.views.chart import Progress
from dm_viz.views.colours import colour, colours, shapes, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import HEAD, MAIN, Areas, Box, Key, Labels, Lines, Mark, Panel, Plot, Points, Sheet
from dm_viz.views.matrix import SHOWN, matrix_grid
from dm_viz.views.placing import place
from dm_viz.views.shapes import boxes, clipped, segments, text_width

from .questions import Questions
from .working import Working, signed, tone

NARROW, MATRIX, SWAPS = Box(0, 0, 316, 430), Box(322, 0, 338, 226), Box(322, 228, 338, 202)
COST, PROGRESS = Box(0, 432, 430, 118), Box(434, 432, 226, 118)
SPOKES = 400
"""Of more objects than this, only every n-th has its spoke drawn."""


class KMedoidsView(View[Medoids]):
    def set_up(self) -> None:
        self.names = self.job.names
        self.tiny = len(self.names) <= SHOWN
        self.plane = plane_of(self.job, NARROW if self.tiny else MAIN)
        self.working: Working = Working(self.job, self.steps)
        self.questions: Questions = Questions(self.working)
        states = [step for step in self.steps if isinstance(step, Started | Swapped)]
        rounds, costs = [step.round for step in states], [step.state.cost for step in states]
        self.progress = Progress(self.say("progress"), rounds, costs, PROGRESS)
        self.longest = max([costs[0], *(step.after.cost for step in self.steps if isinstance(step, Tried))])
        self.drawn = np.arange(0, len(self.names), -(-len(self.names) // SPOKES))

    def picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Standing)
        done = np.inf if isinstance(step, Converged) else step.round - isinstance(step, Tried | Compared | Picked)
        panels: list[Panel] = [self._plane(step), self._cost(step), self.progress.plot(done)]
        return [*panels, self._matrix(step), self._swaps(step)] if self.tiny else panels

    def _plane(self, step: Standing) -> Plot:
        plane, state, say, xy = self.plane, step.state, self.say, self.plane.xy
        width, opacity = (2.5, 0.7) if plane.names else (1, 0.35)
        shown = step.after if isinstance(step, Tried) else state
        behind: list[Mark] = []
        front: list[Mark] = []
        keys: list[Key] = []
        if isinstance(step, Tried):
            signs = np.sign(step.after.gaps - state.gaps)
            behind.append(self._spokes("were", state, signs != 0, tint("faint", opacity), 1))
            for name, sign in (("same", 0), ("shorter", -1), ("longer", 1)):
                ink = tint(tone(sign) or "soft", opacity + 0.2 * abs(sign))
                behind.append(self._spokes(name, shown, signs == sign, ink, width))
            front.append(Points("gone", xy[state.medoids[[step.slot]]], "bad", shape="x", size=16, edge="paper"))
            keys = [Key(say("shorter"), "good", "line"), Key(say("longer"), "bad", "line")]
        else:
            for j in range(len(state.medoids)):
                behind.append(self._spokes(f"spokes{j}", state, state.labels == j, tint(colour(j), opacity), width))
        if isinstance(step, Compared):
            savings = -step.changes.min(axis=0)
            useful = self.drawn[savings[self.drawn] > 0]
            sizes = plane.size + 3 + 16 * (savings[useful] / (savings.max() or 1)) ** 2
            behind.append(Points("savings", xy[useful], tint("good", 0.3), size=sizes, edge_width=0))
            keys = [Key(say("savings"), tint("good", 0.5))] * bool(step.best)
        if isinstance(step, Converged) and isinstance(self.job.data, Table):
            means = np.array([xy[state.labels == j].mean(axis=0) for j in range(len(state.medoids))])
            behind.append(Points("means", means, colours(np.arange(len(means))), shape="x", size=15, edge="ink"))
            keys.append(Key(say("mean"), "soft", "x"))
        if move := self._move(step):
            if not isinstance(step, Tried):
                behind.append(Lines("move", segments(xy[move[0]], xy[move[1]]), "focus", width=2, dash="dash"))
            front.append(plane.ring(xy[move[1]], size=plane.size + 19))
        slots, names = np.arange(len(shown.medoids)), [self.names[row] for row in shown.medoids]
        medoids = Points("medoids", xy[shown.medoids], colours(slots), shape=shapes(slots), names=names, glide=True)
        medoids = replace(medoids, size=plane.size + 9, edge="ink", edge_width=2)
        if self.tiny and not plane.is_whole:
            # The lengths on screen are not the true ones.
            lengths = [num(gap, 2) * bool(gap) for gap in shown.gaps.tolist()]
            along = xy[shown.medoids[shown.labels]] - xy
            aside = along[:, ::-1] * [-10, 10] / np.hypot(*along.T).clip(1e-300)[:, None] * plane.per_pixel
            front.append(Labels("lengths", xy + along / 2 + aside, lengths, "accent", bold=True, halo=True))
        named = self._names(shown)
        thinned = say("thinned", shown=len(self.drawn), count=len(xy)) * (len(self.drawn) < len(xy))
        plot = plane.plot(*behind, plane.points(shown.labels), medoids, *front, named, legend=keys, title=thinned)
        return replace(plot, title="") if self.tiny and keys else plot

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

    def _move(self, step: Standing) -> tuple[int, int] | None:
        """The medoid that goes, and the object that takes its place."""
        match step:
            case Tried():
                return step.state.medoids[step.slot], step.new
            case Compared() if step.best:
                return step.state.medoids[step.best[0][0]], step.best[0][1]
            case Swapped():
                return step.before.medoids[step.slot], step.state.medoids[step.slot]
        return None

    def _cost(self, step: Standing) -> Plot:
        """A bar with a piece for each object's spoke, or with many objects for each cluster's."""
        states = {"now": step.state}
        if isinstance(step, Tried):
            states["if"] = step.after
        elif isinstance(step, Swapped):
            states = {"before": step.before, "now": step.state}
        scale = (COST.width - 130) / max(self.longest, step.state.cost, 1e-300)
        pieces, texts = [], []
        for at, (key, state) in enumerate(states.items()):
            y, order = HEAD + 24 + 40 * at, np.argsort(state.labels, kind="stable")
            labels, gaps, names = state.labels[order], state.gaps[order], [self.names[row] for row in order]
            if not self.plane.names:
                labels, gaps = np.arange(len(state.medoids)), np.bincount(state.labels, state.gaps).astype(float)
                names = [num(gap, 1) for gap in gaps]
            ends = 66 + scale * np.cumsum(gaps)
            for label, end, length, name in zip(labels, ends, scale * gaps, names, strict=True):
                pieces.append((label, end - length, y - 14, end, y + 14))
                texts.append((end - length / 2, y, name * bool(text_width(name) < length - 2)))
            texts += [(32, y, self.say(f"cost.{key}")), (ends[-1] + 30, y, num(state.cost, 2))]
        sides = np.array(pieces)
        marks: list[Mark] = [
            Areas(f"pieces{j}", boxes(*sides[sides[:, 0] == j, 1:].T), tint(colour(j), 0.45), edge_width=1.5)
            for j in range(len(step.state.medoids))
        ]
        marks.append(Labels("texts", np.array([text[:2] for text in texts]), [text[2] for text in texts]))
        return Plot("cost", COST, marks, title=self.say("cost.title"))

    def _matrix(self, step: Standing) -> Sheet:
        """Each row's distance to its medoid is marked."""
        state = step.after if isinstance(step, Tried) else step.state
        slots = {int(row): j for j, row in enumerate(state.medoids)}
        names = [
            Cell(name, colour(slots[i]) if i in slots else "soft", i in slots) for i, name in enumerate(self.names)
        ]
        marked = {(i, int(state.medoids[j])): colour(j) for i, j in enumerate(state.labels)}
        return Sheet("matrix", MATRIX, matrix_grid(names, self.working.distances, marked), self.say("distances"))

    def _swaps(self, step: Standing) -> Sheet:
        """The round's table of changes, filled in as far as the swap in hand."""
        medoids = step.state.medoids
        others = np.setdiff1d(np.arange(len(self.names)), medoids)
        rounds = self.working.rounds
        compared = rounds.get(max(rounds, default=0) if isinstance(step, Converged) else step.round)
        hand = (step.slot, step.new) if isinstance(step, Tried) else (len(medoids), 0)

        def cell(slot: int, new: int) -> Entry:
            if compared is None or isinstance(step, Swapped) or (slot, new) > hand:
                return Cell("?", "faint")
            change = compared.changes[slot, new]
            lit = (slot, new) == hand or (step is compared and (slot, new) in compared.best[:1])
            return Cell(signed(change), tone(change), lit, "lit" * lit)

        slots = range(len(medoids))
        head = [Cell(self.say("out", name=clipped(self.names[medoids[j]], 40)), colour(j), True) for j in slots]
        rows = [[self.say("in", name=clipped(self.names[h], 50)), *(cell(j, h) for j in slots)] for h in others]
        return Sheet("swaps", SWAPS, Grid(["", *head], rows), self.say("swaps"))

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def result(self) -> Mapping[str, object]:
        return {"labels": self.model.labels, "medoids": self.working.named(self.model.medoids), "cost": self.model.cost}

    def tables(self) -> list[Rows]:
        medoids = self.working.named(self.model.medoids)
        return [
            by_row((self.say("result.medoid"), [medoids[j] for j in self.model.labels])),
            figures(self.job, medoids=medoids, cost=self.model.cost),
        ]

    def scores(self) -> Mapping[str, str]:
        return {self.say("cluster.count"): str(len(self.model.medoids)), self.say("cost"): num(self.model.cost)}
