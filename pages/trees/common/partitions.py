"""How each feature would part the rows at a node, and what that is worth."""

from collections import defaultdict

import numpy as np

from dm_core.steps import Floats, Ints
from dm_core.trees.c45 import Rated
from dm_core.trees.grow import Chose, Opened, Scored, Tried
from dm_core.trees.splits import Candidate
from dm_core.trees.tree import Node, Path, Sample
from dm_viz.text.numbers import fixed, num
from dm_viz.views.chart import ticks
from dm_viz.views.colours import colour, colours, shapes, tint
from dm_viz.views.decisions import tally
from dm_viz.views.grid import window
from dm_viz.views.magnify import magnified, shrunk
from dm_viz.views.marks import HEAD, Areas, Axis, Box, Key, Labels, Lines, Mark, Plot, Points
from dm_viz.views.shapes import boxes, clipped, segments, text_width
from dm_viz.views.tree import Layout

from .context import Context
from .growing import BY_HAND

CHIP = 19
LANE = 38
"""The least height of a lane."""


def chips(context: Context, xy: Floats, rows: Ints, weights: Floats, glide: bool = False) -> list[Mark]:
    """Rows as numbered counters. A fraction of a row is pale."""
    names, y = context.named(rows), context.problem.y[rows]
    hover = [
        context.classes[label] + f" × {num(weight)}" * (weight < 1)
        for label, weight in zip(y.tolist(), weights.tolist(), strict=True)
    ]
    size, opacity = np.where(y == 1, CHIP - 2.0, CHIP), np.where(weights < 1, 0.5, 1)
    return [
        Points(
            "chips", xy, colours(y), shape=shapes(y), size=size, opacity=opacity, names=names, hover=hover, glide=glide
        ),
        Labels("numbers", xy, [name * (len(name) < 3) for name in names], "paper", size=11, bold=True, glide=glide),
    ]


def settled(context: Context, tree: Node, sample: Sample, layout: Layout[Path], floor: int) -> list[Mark]:
    """Each row under the node that it has reached, so that the rows are seen to travel down the branches."""
    xy = np.zeros((len(context.problem.y), 2))
    for path, node, here in tree.route(context.problem.x, sample):
        if not node.test:
            x, y, _ = layout.spots[path]
            room = min(
                (abs(x - other.x) for other in layout.spots.values() if other.y == y and other.x != x), default=400
            )
            lines = -(-len(here.rows) // max(2, int(room // (CHIP + 2))))
            line, place = np.divmod(np.arange(len(here.rows)), across := -(-len(here.rows) // lines))
            down = min(CHIP + 2, (floor - y - layout.half - 26) / max(lines - 1, 1))
            xy[here.rows] = np.column_stack(
                [x + (place - (across - 1) / 2) * (CHIP + 1), y + layout.half + 15 + down * line]
            )
    return chips(context, xy[sample.rows], sample.rows, sample.weights, glide=True)


def _blocks(sides: list[tuple[float, float, float, float]], rounded: bool) -> Floats:
    left, top, right, bottom = np.transpose(sides)
    return boxes(left, top, right, bottom, 4 * rounded)


def lanes(context: Context, step: Opened, box: Box) -> Plot:
    """As large as the lanes' height and the rows across them allow."""
    pitch = (box.height - HEAD) / max(len(step.candidates), 1)
    across = (CHIP + 1) * min(len(step.at.sample.rows), BY_HAND) + 290
    zoom = float(np.clip(min(pitch / (LANE + 6), box.width / across), 1, 1.3))
    return magnified(Partitions(context, step, shrunk(box, zoom)).plot(), box, zoom)


class Partitions:
    """A lane for each feature: its branches as trays of rows, then its score as a bar."""

    def __init__(self, context: Context, step: Opened, box: Box) -> None:
        self.context, self.step, self.box = context, step, box
        candidates = list(step.candidates)
        if isinstance(step, Scored):
            candidates[step.index] = step.candidate
            self.lit, self.done = step.index, step.index + (not isinstance(step, Tried))
        else:
            self.lit = candidates.index(step.winner) if isinstance(step, Chose) else -1
            self.done = len(candidates) * isinstance(step, Chose)
        self.lanes = {
            at: candidates[at] for at in window(len(candidates), max(self.lit, 0), (box.height - HEAD) // LANE)
        }
        self.pitch = min(76, (box.height - HEAD) / len(self.lanes))
        widest = max(text_width(context.title(c.feature)) for c in self.lanes.values())
        self.left = 14 + min(widest, box.width / 6.5)
        self.right = box.width - (124 if box.width > 400 else 76)
        self.one_by_one = len(step.at.sample.rows) <= min(BY_HAND, (self.right - self.left) // CHIP)
        self.texts: list[tuple[float, float, str]] = []
        self.blocks: dict[str, list[tuple[float, float, float, float]]] = defaultdict(list)
        self.counters: list[tuple[float, float, int]] = []

    def plot(self) -> Plot:
        context, step, sample = self.context, self.step, self.step.at.sample
        middles = HEAD + self.pitch * (np.arange(len(self.lanes)) + 0.5)
        for (at, candidate), y in zip(self.lanes.items(), middles.tolist(), strict=True):
            if at == self.lit:
                self.blocks["lit"].append((0, y - self.pitch / 2, self.box.width, y + self.pitch / 2))
            self._trays(candidate, y, at < self.done or at == self.lit or candidate.test.multiway)
        figures = self._bars(middles)
        order = sorted(self.blocks, key=lambda tone: (tone != "lit", tone != "line", tone))
        marks: list[Mark | None] = [
            Areas(f"block-{tone}", _blocks(self.blocks[tone], rounded=tone in ("lit", "line")), tone) for tone in order
        ]
        names = [clipped(context.title(c.feature), self.left - 10) for c in self.lanes.values()]
        spots = np.reshape([text[:2] for text in self.texts], (-1, 2))
        marks.append(Labels("names", np.column_stack([np.full(len(names), 3), middles + 3]), names, align="left"))
        marks += [Labels("trays", spots, [text[2] for text in self.texts], "soft", size=11), *figures]
        if self.counters:
            counters = np.array(self.counters)
            which = counters[:, 2].astype(np.intp)
            marks += chips(context, counters[:, :2], sample.rows[which], sample.weights[which])
        legend = [Key(context.figure, "soft", "area")]
        legend += [Key(context.say("figure.ratio"), "c5", "area")] * (context.style.merit == "ratio")
        if isinstance(step, Chose) and step.choice.mean_gain is not None:
            legend.append(Key(context.say("figure.mean"), "ink", "dash"))
        title = context.say("lanes" if self.box.width > 400 else "lanes.short")
        if len(self.lanes) < len(step.candidates):
            title += context.say("lanes.some", shown=len(self.lanes), count=len(step.candidates))
        return Plot("lanes", self.box, marks, title=title, legend=legend)

    def _trays(self, candidate: Candidate, y: float, parted: bool) -> None:
        """Until its best split is known, a feature's rows lie in one tray, in order of value."""
        context, sample, test = self.context, self.step.at.sample, candidate.test
        room = self.right - self.left
        if parted and np.count_nonzero(candidate.sizes) > room // 22:
            self.texts.append((self.left + room / 2, y, context.say("lanes.many", count=test.ways)))
            return
        values, classes = context.problem.x[sample.rows, test.feature], context.problem.y[sample.rows]
        taken = test.branches(values) if parted else np.zeros(len(values), dtype=np.intp)
        order = np.lexsort((classes, values)) if self.one_by_one else np.arange(len(values))
        ways = [*np.flatnonzero(candidate.sizes if test.ways > 6 else np.ones(test.ways)).tolist(), -1]
        members = {way: order[taken[order] == way] for way in (ways if parted else [0])}
        members = {way: rows for way, rows in members.items() if len(rows) or way >= 0}
        labels = [
            context.say("lanes.sorted") if not parted else context.naming.branch(test, way) if way >= 0 else "?"
            for way in members
        ]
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
                counts = np.bincount(classes[rows], sample.weights[rows], len(context.classes))
                edges = start + (width - 4) * np.append(0, counts.cumsum()) / counts.sum()
                for at in np.flatnonzero(counts).tolist():
                    self.blocks[colour(at)].append((edges[at], y - 3, edges[at + 1], y + 16))
                if text_width(both := f"{label}  ({tally(counts.tolist())})", 11) < width:
                    label = both
            self.texts.append((middle, y - 12, clipped(label, width * 1.1, 11) if width > 16 else ""))

    def _bars(self, middles: Floats) -> list[Mark]:
        context, step = self.context, self.step
        both, room = context.style.merit == "ratio", self.box.width - self.right - 46
        top = max(max(context.value(c), c.ratio if both else 0) for c in (*step.candidates, *self.lanes.values())) or 1
        top = step.impurity if context.style.merit == "after" else top
        eligible = step.choice.eligible if isinstance(step, Chose) else None
        mean = step.choice.mean_gain if isinstance(step, Chose) else None
        line = self.right + 4 + room * (mean or 0) / top
        spots, figures = [], []
        bars: dict[str, list[tuple[float, float, float, float]]] = defaultdict(list)
        for (at, candidate), y in zip(self.lanes.items(), middles.tolist(), strict=True):
            rows = [("soft", context.value(candidate), y - 8 * both)] * (at < self.done or at == self.lit)
            if both and at < self.done and (at != self.lit or isinstance(step, Rated | Chose)):
                rows.append(
                    ("c5" if eligible is None or candidate.feature in eligible else "faint", candidate.ratio, y + 8)
                )
            for tone, value, middle in rows:
                end = self.right + 4 + max(1.5, room * value / top)
                bars[tone].append((self.right + 4, middle - 9 + 3 * both, end, middle + 9 - 3 * both))
                spots.append((max(end, line) + 3, middle))
                figures.append(fixed(value))
        marks: list[Mark] = [Areas(f"bar-{tone}", _blocks(sides, rounded=False), tone) for tone, sides in bars.items()]
        if mean is not None:
            x = np.full(len(middles), line)
            ends = (np.column_stack([x, middles + down]) for down in (-19, 0))
            marks.append(Lines("mean", segments(*ends), "ink", dash="dot"))
        return [*marks, Labels("figures", np.reshape(spots, (-1, 2)), figures, align="left", size=12, halo=True)]


def sweep(context: Context, step: Opened, candidate: Candidate, box: Box) -> Plot:
    """A numeric feature's score at each threshold so far, over its rows in order."""
    cuts, sample, best = candidate.splits.cuts, step.at.sample, candidate.best
    assert cuts is not None
    scores = candidate.afters if context.style.merit == "after" else candidate.gains
    values = context.problem.x[sample.rows, candidate.feature]
    known = np.flatnonzero(~np.isnan(values))
    low, high = min(values[known].min(), cuts[0]), values[known].max()
    top, pad = max(float(scores.max()), 1e-9), (high - low) * 0.05
    seen = np.arange(best + 1 if isinstance(step, Tried) else len(cuts))
    curve = np.column_stack([cuts[seen], scores[seen]])
    hover = [f"≤ {num(cut, 4)}: {fixed(score)}" for cut, score in curve.tolist()] if len(cuts) <= 40 else None
    known = known[:: len(known) // 150 + 1]
    y = context.problem.y[sample.rows[known]]
    # Rows with one value and one class would hide each other.
    twins = (values[known, None] == values[known]) & (y[:, None] == y) & context.small
    nudge = (np.tril(twins, -1).sum(axis=1) - np.triu(twins, 1).sum(axis=1)) * (high - low) * 5 / box.width
    floor = np.column_stack([values[known] + nudge, -top * (0.12 + 0.3 * (y + 0.5) / len(context.classes))])
    here, right = np.array([[cuts[best], scores[best]]]), cuts[best] > (low + high) / 2
    label = [f" {num(cuts[best], 4)}: {fixed(scores[best])} "]
    marks: list[Mark | None] = [
        Areas("left", boxes(low - pad, -0.5 * top, cuts[best], 1.3 * top), tint("focus", 0.1)),
        Lines("cut", segments([cuts[best], -0.5 * top], [cuts[best], 1.3 * top]), "focus", width=2),
        Lines("curve", curve, "accent", width=2),
        Points("cuts", curve, "accent", size=6, hover=hover) if hover else None,
        Points(
            "rows",
            floor,
            colours(y),
            shape=shapes(y),
            size=10 if context.small and box.width > 400 else 6,
            edge_width=0.5,
        ),
        Points("here", here, "focus", size=11, edge="ink"),
        Labels("score", here * [1, 0] + [0, 1.16 * top], label, align="right" if right else "left", bold=True),
    ]
    axes = Axis(low - pad, high + pad), Axis(-0.5 * top, 1.3 * top, ticks=ticks(0, top, 2 + box.height // 200))
    title = context.say(
        "sweep", feature=clipped(context.title(candidate.feature), box.width / 3), figure=context.figure
    )
    return Plot("sweep", box, marks, axes, title=title)


def number_lines(context: Context, box: Box) -> Plot:
    """Each numeric feature's rows along a line, cut at the edges of its bins."""
    assert context.bins
    shown = list(context.bins.edges.items())[: box.height // 70]
    pitch, x, classes = (box.height - HEAD) / len(shown), context.samples.x[:300], context.problem.y[:300]
    dots, cuts, texts, marks = [], [], [], list[Mark]()
    for at, (feature, edges) in enumerate(shown):
        y, column = HEAD + pitch * (at + 0.4), context.samples.x[:, feature]
        along = (column.min(), column.max()), (125, box.width - 15)
        heights = y + 30 * ((classes + 0.5) / len(context.classes) - 0.5)
        dots.append(np.column_stack([np.interp(x[:, feature], *along), heights]))
        cuts += [(place, y) for place in np.interp(edges, *along)]
        texts += [num(edge, 6) for edge in edges]
        name = [clipped(context.title(feature), 105)]
        marks.append(Labels(f"name{at}", np.array([[3, y]]), name, align="left"))
    middles, ends = HEAD + pitch * (np.arange(len(shown)) + 0.4), np.reshape(cuts, (-1, 2))
    labels = np.tile(classes, len(shown))
    marks += [
        Areas("lines", boxes(115, middles - 18, box.width - 5, middles + 18, 4), "line"),
        Points("rows", np.concatenate(dots), colours(labels), shape=shapes(labels), size=11 if context.small else 6),
        Lines("edges", segments(ends - [0, 22], ends + np.array([0, 22])), "focus", width=2.5),
        Labels("values", ends + np.array([0, 30]), texts, size=12, bold=True),
    ]
    return Plot("bins", box, marks, title=context.say("binned.title"))
