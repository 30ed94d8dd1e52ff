"""How each feature would part the rows at a node, and what that is worth."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from dm_core.steps import Floats, Ints
from dm_core.trees.grow import FeatureChoice, Opened, Tried
from dm_core.trees.splits import SplitCandidate
from dm_viz.spec.sizes import FEW_ROWS
from dm_viz.text.numbers import fixed, num
from dm_viz.views.chart import ticks
from dm_viz.views.colours import colour, tint
from dm_viz.views.decisions import tally
from dm_viz.views.grid import window
from dm_viz.views.magnify import magnified, shrunk
from dm_viz.views.marks import HEAD, Areas, Axis, Box, Key, Labels, Lines, Mark, Plot, Points
from dm_viz.views.shapes import boxes, clipped, midpoints, segments, spots, text_width

from .picture_regions import Rectangle
from .view import DecisionTreeView

CHIP = 19
LANE = 38
"""The least height of a lane."""


def chips(view: DecisionTreeView, xy: Floats, rows: Ints, weights: Floats, glide: bool = False) -> list[Mark]:
    """Rows as numbered counters. A fraction of a row is pale."""
    names, y = view.named(rows), view.problem.y[rows]
    pairs = zip(y.tolist(), weights.tolist(), strict=True)
    hover = [view.classes[k] + (f" × {num(weight)}" if weight < 1 else "") for k, weight in pairs]
    numbers = [name if len(name) < 3 else "" for name in names]
    size, opacity = np.where(y == 1, CHIP - 2.0, CHIP), np.where(weights < 1, 0.5, 1)
    return [
        Points("chips", xy, size=size, opacity=opacity, names=names, hover=hover, glide=glide).by_label(y),
        Labels("numbers", xy, numbers, "paper", size=11, bold=True, glide=glide),
    ]


def _blocks(name: str, sides: list[Rectangle], tone: str) -> Areas:
    left, top, right, bottom = np.transpose(sides)
    return Areas(name, boxes(left, top, right, bottom, 4 if tone in ("lit", "line") else 0), tone)


class ScoresSoFar(NamedTuple):
    """The split in hand, how many features have their score and their gain ratio, and the choice once it is made."""

    in_hand: SplitCandidate | None = None
    scored: int = 0
    rated: int = 0
    choice: FeatureChoice = FeatureChoice(())


def lanes(view: DecisionTreeView, step: Opened, so_far: ScoresSoFar, box: Box) -> Plot:
    """As large as the lanes' height and the rows across them allow."""
    pitch = (box.height - HEAD) / max(len(step.candidates), 1)
    across = (CHIP + 1) * min(len(step.at.sample.rows), FEW_ROWS) + 290
    zoom = float(np.clip(min(pitch / (LANE + 6), box.width / across), 1, 1.3))
    return magnified(FeatureLanes(view, step, so_far, shrunk(box, zoom)).plot(), box, zoom)


class FeatureLanes:
    """A lane for each feature: its branches as trays of rows, then its score as a bar."""

    def __init__(self, view: DecisionTreeView, step: Opened, so_far: ScoresSoFar, box: Box) -> None:
        self.view, self.step, self.so_far, self.box = view, step, so_far, box
        candidates, self.lit = list(step.candidates), -1
        if so_far.in_hand:
            self.lit = [c.feature for c in candidates].index(so_far.in_hand.feature)
            candidates[self.lit] = so_far.in_hand
        shown = window(len(candidates), max(self.lit, 0), (box.height - HEAD) // LANE)
        self.lanes = {at: candidates[at] for at in shown}
        self.pitch = min(76, (box.height - HEAD) / len(self.lanes))
        widest = max(text_width(view.title(c.feature)) for c in self.lanes.values())
        self.left = 14 + min(widest, box.width / 6.5)
        self.right = box.width - (124 if box.width > 400 else 76)
        self.one_by_one = len(step.at.sample.rows) <= min(FEW_ROWS, (self.right - self.left) // CHIP)
        self.texts: list[tuple[float, float, str]] = []
        self.blocks: dict[str, list[Rectangle]] = defaultdict(list)
        self.counters: list[tuple[float, float, int]] = []

    def plot(self) -> Plot:
        view, step, sample = self.view, self.step, self.step.at.sample
        middles = midpoints(HEAD, self.pitch, len(self.lanes))
        for (at, candidate), y in zip(self.lanes.items(), middles.tolist(), strict=True):
            if at == self.lit:
                self.blocks["lit"].append((0, y - self.pitch / 2, self.box.width, y + self.pitch / 2))
            self._trays(candidate, y, at < self.so_far.scored or candidate.test.multiway)
        figures = self._bars(middles)
        order = sorted(self.blocks, key=lambda tone: (tone != "lit", tone != "line", tone))
        marks: list[Mark] = [_blocks(f"block-{tone}", self.blocks[tone], tone) for tone in order]
        names = [clipped(view.title(c.feature), self.left - 10) for c in self.lanes.values()]
        places = np.reshape([text[:2] for text in self.texts], (-1, 2))
        marks.append(Labels("names", spots(3, middles + 3), names, align="left"))
        marks += [Labels("trays", places, [text[2] for text in self.texts], "soft", size=11), *figures]
        if self.counters:
            counters = np.array(self.counters)
            which = counters[:, 2].astype(np.intp)
            marks += chips(view, counters[:, :2], sample.rows[which], sample.weights[which])
        legend = [Key(view.figure, "soft", "area")]
        if view.merit == "ratio":
            legend.append(Key(view.say("figure.ratio"), "c5", "area"))
        if self.so_far.choice.mean_gain is not None:
            legend.append(Key(view.say("figure.mean"), "ink", "dash"))
        title = view.say("lanes" if self.box.width > 400 else "lanes.short")
        if len(self.lanes) < len(step.candidates):
            title += view.say("lanes.some", shown=len(self.lanes), count=len(step.candidates))
        return Plot("lanes", self.box, marks, title=title, legend=legend)

    def _trays(self, candidate: SplitCandidate, y: float, parted: bool) -> None:
        """Until its best split is known, a feature's rows lie in one tray, in order of value."""
        view, sample, test = self.view, self.step.at.sample, candidate.test
        room = self.right - self.left
        if parted and np.count_nonzero(candidate.sizes) > room // 22:
            self.texts.append((self.left + room / 2, y, view.say("lanes.many", count=test.ways)))
            return
        values, classes = view.problem.x[sample.rows, test.feature], view.problem.y[sample.rows]
        taken = test.branches(values) if parted else np.zeros(len(values), dtype=np.intp)
        order = np.lexsort((classes, values)) if self.one_by_one else np.arange(len(values))
        ways = [*np.flatnonzero(candidate.sizes if test.ways > 6 else np.ones(test.ways)).tolist(), -1]
        members = {way: order[taken[order] == way] for way in (ways if parted else [0])}
        members = {way: rows for way, rows in members.items() if len(rows) or way >= 0}
        labels = [view.say("lanes.sorted")]
        if parted:
            labels = [view.naming.branch(test, way) if way >= 0 else "?" for way in members]
        sizes = np.array([len(rows) for rows in members.values()])
        if self.one_by_one:
            needed = sizes * (CHIP + 1.0) + 8
            extra = np.maximum([text_width(label, 11) + 6 for label in labels] - needed, 0)
            widths = needed + extra * np.clip((room - needed.sum()) / (extra.sum() or 1), 0, 1)
        else:
            widths = sizes / sizes.sum() + 0.06
        widths *= room / widths.sum()
        for label, rows, width, end in zip(labels, members.values(), widths, self.left + widths.cumsum(), strict=True):
            start, middle = end - width, end - width / 2 - 2
            self.blocks["line"].append((start, y - 5, end - 4, y + 18))
            if self.one_by_one:
                gap = min(CHIP + 4, (width - 6) / max(len(rows), 1))
                self.counters += [(middle + gap * (i - (len(rows) - 1) / 2), y + 6.5, r) for i, r in enumerate(rows)]
            elif len(rows):
                counts = np.bincount(classes[rows], sample.weights[rows], len(view.classes))
                edges = start + (width - 4) * np.append(0, counts.cumsum()) / counts.sum()
                for at in np.flatnonzero(counts).tolist():
                    self.blocks[colour(at)].append((edges[at], y - 3, edges[at + 1], y + 16))
                if text_width(both := f"{label}  ({tally(counts.tolist())})", 11) < width:
                    label = both
            self.texts.append((middle, y - 12, clipped(label, width * 1.1, 11) if width > 16 else ""))

    def _bars(self, middles: Floats) -> list[Mark]:
        view, step = self.view, self.step
        both, room = view.merit == "ratio", self.box.width - self.right - 46
        greatest = max(max(c.gain, view.deciding_value(c)) for c in (*step.candidates, *self.lanes.values()))
        top = step.impurity if view.merit == "after" else greatest or 1
        eligible, mean = self.so_far.choice.eligible, self.so_far.choice.mean_gain
        half, lift = (6, 8) if both else (9, 0)
        line = self.right + 4 + room * (mean or 0) / top
        places, figures = [], []
        bars: dict[str, list[Rectangle]] = defaultdict(list)
        for (at, candidate), y in zip(self.lanes.items(), middles.tolist(), strict=True):
            rows = [("soft", view.value(candidate), y - lift)] if at < self.so_far.scored else []
            if both and at < self.so_far.rated:
                tone = "c5" if eligible is None or candidate.feature in eligible else "faint"
                rows.append((tone, candidate.ratio, y + lift))
            for tone, value, middle in rows:
                end = self.right + 4 + max(1.5, room * value / top)
                bars[tone].append((self.right + 4, middle - half, end, middle + half))
                places.append((max(end, line) + 3, middle))
                figures.append(fixed(value))
        marks: list[Mark] = [_blocks(f"bar-{tone}", sides, tone) for tone, sides in bars.items()]
        if mean is not None:
            marks.append(Lines("mean", segments(spots(line, middles - 19), spots(line, middles)), "ink", dash="dot"))
        return [*marks, Labels("figures", np.reshape(places, (-1, 2)), figures, align="left", size=12, halo=True)]


def sweep(view: DecisionTreeView, step: Opened, candidate: SplitCandidate, box: Box) -> Plot:
    """A numeric feature's score at each threshold so far, over its rows in order."""
    cuts, sample, best = candidate.splits.cuts, step.at.sample, candidate.best
    assert cuts is not None
    scores = candidate.afters if view.merit == "after" else candidate.gains
    values = view.problem.x[sample.rows, candidate.feature]
    known = np.flatnonzero(~np.isnan(values))
    low, high = min(values[known].min(), cuts[0]), values[known].max()
    top, pad = max(float(scores.max()), 1e-9), (high - low) * 0.05
    seen = np.arange(best + 1 if isinstance(step, Tried) else len(cuts))
    curve = np.column_stack([cuts[seen], scores[seen]])
    hover = [f"≤ {num(cut, 4)}: {fixed(score)}" for cut, score in curve.tolist()] if len(cuts) <= 40 else None
    known = known[:: len(known) // 150 + 1]
    y = view.problem.y[sample.rows[known]]
    # Rows with one value and one class would hide each other.
    twins = (values[known, None] == values[known]) & (y[:, None] == y) & view.is_small
    nudge = (np.tril(twins, -1).sum(axis=1) - np.triu(twins, 1).sum(axis=1)) * (high - low) * 5 / box.width
    floor = np.column_stack([values[known] + nudge, -top * (0.12 + 0.3 * (y + 0.5) / len(view.classes))])
    here, right = np.array([[cuts[best], scores[best]]]), cuts[best] > (low + high) / 2
    label = [f" {num(cuts[best], 4)}: {fixed(scores[best])} "]
    size = 10 if view.is_small and box.width > 400 else 6
    marks: list[Mark | None] = [
        Areas("left", boxes(low - pad, -0.5 * top, cuts[best], 1.3 * top), tint("focus", 0.1)),
        Lines("cut", segments([cuts[best], -0.5 * top], [cuts[best], 1.3 * top]), "focus", width=2),
        Lines("curve", curve, "accent", width=2),
        Points("cuts", curve, "accent", size=6, hover=hover) if hover else None,
        Points("rows", floor, size=size, edge_width=0.5).by_label(y),
        Points("here", here, "focus", size=11, edge="ink"),
        Labels("score", here * [1, 0] + [0, 1.16 * top], label, align="right" if right else "left", bold=True),
    ]
    axes = Axis(low - pad, high + pad), Axis(-0.5 * top, 1.3 * top, ticks=ticks(0, top, 2 + box.height // 200))
    title = view.say("sweep", feature=clipped(view.title(candidate.feature), box.width / 3), figure=view.figure)
    return Plot("sweep", box, marks, axes, title=title)
