"""An FP-tree beside its header table, and paths as rows of chips. An item has one colour in all of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import pairwise

import numpy as np

from dm_core.association.fp_growth import Tree
from dm_core.steps import Floats
from dm_viz.text.words import Words
from dm_viz.views.colours import colour, mix
from dm_viz.views.grid import window
from dm_viz.views.marks import HEAD, Areas, Key, Labels, Lines, Mark, Plot, Points
from dm_viz.views.shapes import boxes, clipped, joined, segments, spots
from dm_viz.views.tree import Look, TreeView

from ..common.picture import TOP
from ..common.view import ItemNames

HEADED = 10
"""The header table shows this many items at a time."""
CHIPS = 7
"""The most in one row."""
BUSIEST = 20, 14, 10, 8, 6, 4, 3, 2, 1


class Chips:
    def __init__(self, items: ItemNames, header: Iterable[int]) -> None:
        self.items, self.tones = items, {item: colour(rank) for rank, item in enumerate(header)}

    def width(self, items: Iterable[int], most: float) -> float:
        """Of a chip that any of these items fits."""
        return min(most, max((self.items.width(name) + 16 for name in self.items.of(items)), default=0) + 14)

    def marks(
        self, rows: Sequence[tuple[float, float, Sequence[int]]], width: float, gap: int = 6, rare: Collection[int] = ()
    ) -> list[Mark]:
        """Each row is its left edge, its height and its items. A rare item is grey and crossed out."""
        items = [item for _, _, row in rows for item in row[:CHIPS]]
        places = [(left + width / 2 + (width + gap) * at, y) for left, y, row in rows for at in range(len(row[:CHIPS]))]
        x, y = np.reshape(places, (-1, 2)).T
        left, right = x - width / 2, x + width / 2
        tones = np.array(["faint" if item in rare else self.tones.get(item, "soft") for item in items], dtype=object)
        marks: list[Mark] = []
        for tone in dict.fromkeys(tones):
            these = tones == tone
            outlines = boxes(left[these], y[these] - 10, right[these], y[these] + 10, 5)
            marks.append(Areas(f"chips-{tone}", outlines, mix(tone, "paper", 0.16), edge=tone, edge_width=1))
        struck = tones == "faint"
        strokes = segments(spots(left + 3, y + 7)[struck], spots(right - 3, y - 7)[struck])
        names = self.items.of(items)
        texts = [clipped(name, width / self.items.snug - 6, 12) for name in names]
        marks += [Labels("chips", spots(x, y), texts, size=12), Lines("struck", strokes, "bad")]
        if texts != names:
            marks.append(Points("chip-names", spots(x, y), size=20, opacity=0, hover=names))
        return marks


class FpTreeLayout:
    """Laid out for one tree. It can also draw that tree as it was, since nodes keep their numbers as it grows.

    Of a tree that does not fit, it keeps the paths to the busiest nodes: those of `item`, if one is given.
    """

    def __init__(self, chips: Chips, say: Words, tree: Tree, item: int | None = None, *, cut: bool = True) -> None:
        self.chips, self.items, self.say, self.tree, self.item = chips, chips.items, say, tree, item
        self.chip_width = chips.width(tree.header, 104)
        self.left = int(self.chip_width) + 56
        size = len(tree.items)
        leaves = max(1, size - len(set(tree.parents[1:])))
        self.name_width = min(max((TOP.width - self.left) / leaves - 24, 76), 190)
        """A tree of few paths has room for longer names."""
        if size <= 60 or not cut:
            self.view = self._view(range(1, size))
            if self.view.whole or not cut:
                return
        nodes = range(1, size) if item is None else tree.links[item]
        busiest = nlargest(BUSIEST[0], nodes, key=tree.counts.__getitem__)
        for most in BUSIEST:
            self.view = self._view(sorted({node for end in busiest[:most] for node in tree.trail(end)}))
            if self.view.whole:
                break

    def _view(self, kept: Iterable[int]) -> TreeView[int]:
        children: dict[int, list[int]] = defaultdict(list)
        for node in kept:
            children[self.tree.parents[node]].append(node)
        box = TOP._replace(width=TOP.width - self.left)
        return TreeView(0, children.__getitem__, lambda node: self._look(self.tree, node), box)

    def _look(self, tree: Tree, node: int) -> Look:
        if not node:
            return Look("null")
        name, count, tone = self.items[tree.items[node]], tree.counts[node], self.chips.tones[tree.items[node]]
        hover = f"{self.items.bare(tree.path(node), 420, ' → ')}: {count}"
        if self.items.are_short:
            return Look(f"{name}:{count}", tone=tone, hover=hover)
        return Look(clipped(name, self.name_width), f"{count:,}", tone=tone, hover=hover)

    def plot(
        self, title: str, now: Tree | None = None, end: int = 0, new: Collection[int] = (), done: Collection[int] = ()
    ) -> Plot:
        """Lights the path to `end`, or all those to the layout's item, whose links are drawn. Items `done` are grey."""
        tree, item, order = now or self.tree, self.item, list(self.tree.header)
        ends = [end] if item is None else nlargest(60, tree.links[item], key=tree.counts.__getitem__)
        lit, trail = {node for last in ends for node in tree.trail(last)}, [0, *tree.trail(ends[0])]

        def look(node: int) -> Look | None:
            if node >= len(tree.items):
                return None
            faded = tree.items[node] in done or (item is not None and node and node not in lit)
            return replace(self._look(tree, node), state="cut" if faded else "plain")

        plot = self.view.plot(look, trail, ringed=new if item is None else set(ends), lit=lit)
        places, shift = self.view.layout(trail).spots, np.array([self.left, 0])
        page = [order[at] for at in window(len(order), 0 if item is None else order.index(item), HEADED)]
        rows = {entry: HEAD + 34 + min(34, 280 / len(page)) * at for at, entry in enumerate(page)}
        linked = [entry for entry in page if entry not in done and len(tree.items) <= min(16, len(places))]
        links: list[Mark] = []
        for entry in linked if item is None else [item]:
            stops = sorted(places[node][:2] for node in tree.links[entry] if node in places)
            curve = _chain([np.array([self.left - 8.0, rows[entry]]), *(np.add(xy, shift) for xy in stops)])
            tone = self.chips.tones[entry]
            links.append(Lines(f"links-{tone}", curve, tone, width=1 if item is None else 2.2, dash="dot"))
        marks = [*links, *(replace(mark, xy=mark.xy + shift) for mark in plot.marks if mark), *self._header(rows)]
        if len(places) < len(self.tree.items):
            title = self.say("tree.folded", title=title, nodes=len(tree.items) - 1)
        return Plot("tree", TOP, marks, title=title, legend=[Key(self.say("link"), "soft", "dash")] if links else [])

    def _header(self, rows: Mapping[int, float]) -> list[Mark]:
        header, width = self.tree.header, self.chip_width
        more = self.say("header.more", shown=len(rows), count=len(header)) if len(rows) < len(header) else ""
        places = [(6, HEAD + 10), (6, TOP.height - 8), *((width + 11, y) for y in rows.values())]
        texts = [self.say("header") if rows else "", more, *(f"{header[item]:,}" for item in rows)]
        lit = np.array([y for item, y in rows.items() if item == self.item])
        return [
            Areas("hand", boxes(0, lit - 14, self.left - 8, lit + 14, 6), "lit", edge="focus", edge_width=1.5),
            *self.chips.marks([(5, y, [item]) for item, y in rows.items()], width),
            Labels("header", np.array(places), texts, ["soft"] * 2 + ["ink"] * len(rows), size=12, align="left"),
        ]


def _chain(stops: Sequence[Floats]) -> Floats:
    """Curves from each stop to the next, which sag so as to pass under the nodes between."""
    t = np.linspace(0, 1, 15)[:, None]
    sag = np.array([0, 4]) * t * (1 - t)
    return joined(a + (b - a) * t + sag * min(36, 0.2 * abs(b[0] - a[0])) for a, b in pairwise(stops))
