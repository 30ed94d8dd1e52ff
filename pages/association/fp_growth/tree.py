"""An FP-tree beside its header table, and paths as rows of chips. An item has one colour in all of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dm_core.association.fp_growth import Tree
from dm_core.steps import Floats
from dm_viz.views.colours import colour, mix
from dm_viz.views.grid import window
from dm_viz.views.marks import HEAD, Areas, Key, Labels, Lines, Mark, Plot, Points
from dm_viz.views.shapes import boxes, clipped, joined, segments
from dm_viz.views.tree import Look, TreeView

from ..common.baskets import TOP, Names

HEADED = 10
"""The header table shows this many items at a time."""
BUSIEST = 20, 14, 10, 8, 6, 4, 3, 2, 1


class Chip(NamedTuple):
    x: float
    y: float
    width: float
    item: int
    struck: bool = False


class Palette:
    def __init__(self, names: Names, header: Iterable[int]) -> None:
        self.names, self.tones = names, {item: colour(rank) for rank, item in enumerate(header)}

    def width(self, items: Iterable[int], most: float) -> float:
        """Of a chip that any of these items fits."""
        return min(most, max((self.names.width(self.names.items[item]) + 16 for item in items), default=0) + 14)

    def chips(self, chips: Sequence[Chip]) -> list[Mark]:
        """Named boxes, each centred on its place. A struck one is grey and crossed out."""
        x, y, width = np.reshape([chip[:3] for chip in chips], (-1, 3)).T
        left, right = x - width / 2, x + width / 2
        tones = np.array(
            ["faint" if chip.struck else self.tones.get(chip.item, "soft") for chip in chips], dtype=object
        )
        marks: list[Mark] = []
        for tone in dict.fromkeys(tones):
            outlines = boxes(left, y - 10, right, y + 10, 5).reshape(len(chips), -1, 2)[tones == tone].reshape(-1, 2)
            marks.append(Areas(f"chips-{tone}", outlines, mix(tone, "paper", 0.16), edge=tone, edge_width=1))
        struck = tones == "faint"
        strokes = segments(np.column_stack([left + 3, y + 7])[struck], np.column_stack([right - 3, y - 7])[struck])
        texts = [clipped(self.names.items[chip.item], chip.width / self.names.snug - 6, 12) for chip in chips]
        xy, whole = np.column_stack([x, y]), [self.names.items[chip.item] for chip in chips]
        hover = [Points("chip-names", xy, size=20, opacity=0, hover=whole)] * (whole != texts)
        return [*marks, Labels("chips", xy, texts, size=12), Lines("struck", strokes, "bad"), *hover]


class TreePicture:
    """Laid out for one tree. It can also draw that tree as it was, since nodes keep their numbers as it grows.

    Of a tree that does not fit, it keeps the paths to the busiest nodes: those of `item`, if one is given.
    """

    def __init__(self, palette: Palette, tree: Tree, item: int | None = None, *, cut: bool = True) -> None:
        self.palette, self.tree, self.names, self.say = palette, tree, palette.names, palette.names.say
        self.chip = palette.width(tree.header, 104)
        self.left = int(self.chip) + 56
        size = len(tree.items)
        leaves = max(1, size - len(set(tree.parents[1:])))
        self.name_width = min(max((TOP.width - self.left) / leaves - 24, 76), 190)
        """A tree of few paths has room for longer names."""
        nodes = range(1, size) if item is None else tree.links[item]
        busiest = nlargest(BUSIEST[0], nodes, key=tree.counts.__getitem__)
        choices: list[Iterable[int]] = [range(1, size)] * (size <= 60 or not cut)
        choices += [sorted({node for end in busiest[:most] for node in tree.trail(end)}) for most in BUSIEST if cut]
        for kept in choices:
            self.view = self._view(kept)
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
        name, count, tone = self.names.items[tree.items[node]], tree.counts[node], self.palette.tones[tree.items[node]]
        hover = f"{self.names.bare(tree.path(node), 420, ' → ')}: {count}"
        if self.names.are_short:
            return Look(f"{name}:{count}", tone=tone, hover=hover)
        return Look(clipped(name, self.name_width), f"{count:,}", tone=tone, hover=hover)

    def plot(
        self,
        title: str,
        *,
        now: Tree | None = None,
        end: int = 0,
        ringed: Collection[int] = (),
        item: int | None = None,
        done: Collection[int] = (),
    ) -> Plot:
        """Lights the path to `end`, or all those to an `item`, whose links are drawn. Items `done` are greyed."""
        tree = now or self.tree
        ends = nlargest(60, tree.links[item], key=tree.counts.__getitem__) if item is not None else [end]
        lit = {node for last in ends for node in tree.trail(last)}
        trail = [0, *tree.trail(ends[0])]

        def look(node: int) -> Look | None:
            if node >= len(tree.items):
                return None
            faded = tree.items[node] in done or (item is not None and node and node not in lit)
            return replace(self._look(tree, node), state="cut" if faded else "plain")

        plot = self.view.plot(look, trail, ringed=ringed if item is None else set(ends), lit=lit)
        spots, shift = self.view.layout(trail).spots, np.array([self.left, 0])
        order = list(tree.header)
        page = [order[at] for at in window(len(order), order.index(item) if item is not None else 0, HEADED)]
        rows = {entry: HEAD + 34 + min(34, 280 / len(page)) * at for at, entry in enumerate(page)}
        links: list[Mark] = []
        for entry in [item] if item is not None else page if len(tree.items) <= min(16, len(spots)) else []:
            stops = [np.add(xy, shift) for xy in sorted(spots[node][:2] for node in tree.links[entry] if node in spots)]
            if entry not in done:
                curve = _chain([np.array([self.left - 8.0, rows[entry]]), *stops])
                tone, width = self.palette.tones[entry], 1 if item is None else 2.2
                links.append(Lines(f"links-{tone}", curve, tone, width=width, dash="dot"))
        marks = [*links, *(replace(mark, xy=mark.xy + shift) for mark in plot.marks if mark)]
        marks += self._header(tree.header, rows, item)
        if len(spots) < len(self.tree.items):
            title = self.say("tree.folded", title=title, nodes=len(tree.items) - 1)
        legend = [Key(self.say("link"), "soft", "dash")] * bool(links)
        return Plot("tree", TOP, marks, title=title, legend=legend)

    def _header(self, header: Mapping[int, int], rows: Mapping[int, float], item: int | None) -> list[Mark]:
        more = self.say("header.more", shown=len(rows), count=len(header)) * (len(rows) < len(header))
        places = [(6, HEAD + 10), (6, TOP.height - 8), *((self.chip + 11, y) for y in rows.values())]
        texts = [self.say("header") * bool(rows), more, *(f"{header[entry]:,}" for entry in rows)]
        lit = np.array([y for entry, y in rows.items() if entry == item])
        return [
            Areas("hand", boxes(0, lit - 14, self.left - 8, lit + 14, 6), "lit", edge="focus", edge_width=1.5),
            *self.palette.chips([Chip(5 + self.chip / 2, y, self.chip, entry) for entry, y in rows.items()]),
            Labels("header", np.array(places), texts, ["soft"] * 2 + ["ink"] * len(rows), size=12, align="left"),
        ]


def _chain(stops: Sequence[Floats]) -> Floats:
    """Curves from each stop to the next, which sag so as to pass under the nodes between."""
    t = np.linspace(0, 1, 15)[:, None]
    sag = np.array([0, 4]) * t * (1 - t)
    return joined(a + (b - a) * t + sag * min(36, 0.2 * abs(b[0] - a[0])) for a, b in pairwise(stops))
