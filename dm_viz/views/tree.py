"""A tree of labelled boxes, laid out once from its finished shape. One too large is folded around the node in hand."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Generic, Literal, NamedTuple

import numpy as np

from dm_core.steps import Floats
from dm_viz.views.branching import Id, tidy, unfolded
from dm_viz.views.colours import colour, mix
from dm_viz.views.marks import HEAD, Areas, Box, Key, Labels, Lines, Mark, Plot, Points
from dm_viz.views.shapes import boxes, clipped, segments, stacked, text_width

TALL = 34
PITCH = 54, 88
"""The least and the greatest distance between two levels."""
GAP = 6
SQUEEZE = 0.8
"""Boxes may shrink to this share of their natural width before the tree is folded."""


@dataclass(frozen=True)
class Look:
    """How one node is drawn."""

    text: str
    note: str = ""
    """A smaller second line."""
    edge: str = ""
    """The label of the branch that leads here."""
    tone: str = ""
    """A colour for its box."""
    shares: Sequence[float] = ()
    """Class shares, as a bar along its foot."""
    state: Literal["plain", "waiting", "cut"] = "plain"
    hover: str = ""


class Spot(NamedTuple):
    """The middle of a node's box, and the width that it may take."""

    x: float
    y: float
    width: float


@dataclass(frozen=True)
class Layout(Generic[Id]):
    spots: dict[Id, Spot]
    """Parents first."""
    below: dict[Id, Sequence[Id]]
    zoom: float
    """A small tree has larger boxes and text."""
    scale: float
    """How far it is spread beyond its natural width."""

    @property
    def half(self) -> float:
        """Half the height of a box."""
        return self.zoom * TALL / 2


class TreeView(Generic[Id]):
    """Nodes are any hashable ids. `children` and `look` describe the finished tree, and are asked only as needed."""

    def __init__(self, root: Id, children: Callable[[Id], Sequence[Id]], look: Callable[[Id], Look], box: Box) -> None:
        self.root, self.box = root, box
        self.children: Callable[[Id], Sequence[Id]] = cache(children)
        self.look: Callable[[Id], Look] = cache(look)
        self._width: Callable[[Id], float] = cache(self._natural_width)
        self._rows = max(2, 1 + (box.height - HEAD - TALL - 6) // PITCH[0])
        self._layouts: dict[tuple[Id, ...], Layout[Id]] = {}

    @cached_property
    def whole(self) -> Layout[Id] | None:
        """The layout of the whole tree, if it fits."""
        below = self._all(150)
        if below is None:
            return None
        places = tidy(self.root, below, self._width)
        fits = self._extent(places) * SQUEEZE <= self.box.width and max(d for _, d in places.values()) < self._rows
        return self._fitted(places, below) if fits else None

    def layout(self, trail: Sequence[Id] = ()) -> Layout[Id]:
        """`trail` leads from the root to the node in hand."""
        if self.whole:
            return self.whole
        trail = trail or [self.root]
        # The window moves down two levels at a time, so that most steps leave it where it is.
        over = max(0, len(trail) + bool(self.children(trail[-1])) - self._rows)
        key = tuple(trail[min(over + over % 2 * (self._rows > 3), len(trail) - 1) :])
        if key not in self._layouts:
            below = unfolded(key, self.children, self._width, self.box.width, self._rows)
            self._layouts[key] = self._fitted(tidy(key[0], below, self._width), below)
        return self._layouts[key]

    def plot(
        self,
        look: Callable[[Id], Look | None] | None = None,
        trail: Sequence[Id] = (),
        *,
        ringed: Collection[Id] | None = None,
        lit: Collection[Id] = (),
        behind: Sequence[Mark] = (),
        title: str = "",
        legend: Sequence[Key] = (),
        id: str = "tree",
    ) -> Plot:
        """The tree as it is now: `look` gives None for a node that is not there.

        The branches into the trail and into `lit` are lit. The trail's end has a ring, unless `ringed` says which do.
        """
        layout, now = self.layout(trail), look or self.look
        looks = {node: seen for node in layout.spots if (seen := now(node))}
        spots = {node: layout.spots[node] for node in looks}
        marks = [*behind, *self._branches(layout, looks, {*trail, *lit})]
        marks += self._stubs(layout, looks, now)
        rings = [spots[node] for node in (trail[-1:] if ringed is None else ringed) if node in spots]
        marks.append(Areas("focus", _outlines(rings, layout.half, 3), "focus"))
        marks += _nodes(list(spots.values()), list(looks.values()), layout.zoom)
        return Plot(id, self.box, marks, title=title, legend=legend)

    def sketch(self, title: str = "", legend: Sequence[Key] = (), id: str = "tree") -> Plot:
        """The finished tree's whole shape, as dots that tell their labels on hover. A vast one is folded after all."""
        below = self._all(600)
        if below is None:
            return self.plot(title=title, legend=legend, id=id)
        places = tidy(self.root, below, lambda _: 1)
        grid = np.array(list(places.values()), dtype=float)
        across, down = min(self.box.width / (grid[:, 0].max() + 0.5), 60), self.box.height - HEAD - 16
        xy = (grid - [(grid[:, 0].max() + 0.5) / 2, 0]) * [across, min(down / max(grid[:, 1].max(), 1), 60)]
        xy += [self.box.width / 2, HEAD + 8]
        at = dict(zip(places, xy, strict=True))
        ends = np.array([(at[node], at[kid]) for node in below for kid in below[node]]).reshape(-1, 2, 2)
        looks = list(map(self.look, places))
        tones, size = [look.tone or "soft" for look in looks], float(np.clip(across * 0.6, 4, 12))
        dots = Points("dots", xy, tones, size=size, hover=[_hover(look) for look in looks])
        marks: list[Mark] = [Lines("edges", segments(ends[:, 0], ends[:, 1]), "faint"), dots]
        return Plot(id, self.box, marks, title=title, legend=legend)

    def _all(self, most: int) -> dict[Id, Sequence[Id]] | None:
        order = [self.root]
        for node in order:
            order += self.children(node)
            if len(order) > most:
                return None
        return {node: self.children(node) for node in order}

    def _natural_width(self, node: Id) -> float:
        look = self.look(node)
        widest = max(text_width(look.text) + 12, text_width(look.note, 11) + 6, text_width(look.edge, 12))
        return min(max(widest, 38), 150) + GAP

    def _extent(self, places: dict[Id, tuple[float, int]]) -> float:
        return max(x + self._width(node) / 2 for node, (x, _) in places.items())

    def _fitted(self, places: dict[Id, tuple[float, int]], below: dict[Id, Sequence[Id]]) -> Layout[Id]:
        extent, depth = self._extent(places), max(depth for _, depth in places.values())
        scale = min((self.box.width - 4) / extent, 3)
        zoom = float(np.clip(min(scale / 1.15, (self.box.height - HEAD) / (depth + 0.8) / 68), 1, 1.25))
        free = self.box.height - HEAD - TALL * zoom - 18
        pitch = min(free / max(depth, 1), PITCH[1])
        left, top = (
            (self.box.width - scale * extent) / 2,
            HEAD + 9 + TALL * zoom / 2 + min((free - pitch * depth) / 2, 24),
        )
        spots = {
            node: Spot(left + scale * x, top + pitch * level, self._width(node) * min(scale, 1.2 * zoom) - GAP)
            for node, (x, level) in places.items()
        }
        return Layout(spots, below, zoom, scale)

    def _branches(self, layout: Layout[Id], looks: dict[Id, Look], lit: Collection[Id]) -> list[Mark]:
        """Each runs down from the parent, across, and down again through its label."""
        lines: dict[str, list[list[tuple[float, float]]]] = {"edges": [], "cut": [], "lit": []}
        places, texts, tones, size = [], [], [], round(12 * layout.zoom)
        for node in looks:
            x, y, _ = layout.spots[node]
            for kid in filter(looks.__contains__, layout.below.get(node, ())):
                (to, low, width), look = layout.spots[kid], looks[kid]
                turn = y + layout.half + max(3, (low - y - 2 * layout.half - 14 * bool(look.edge)) * 0.4)
                kind = "cut" if look.state == "cut" else "lit" if kid in lit else "edges"
                lines[kind].append([(x, y), (x, turn), (to, turn), (to, low)])
                places.append((to, (turn + low - layout.half) / 2))
                texts.append(clipped(look.edge, width * 1.15 + GAP, size))
                tones.append("faint" if kind == "cut" else "ink")
        xy = np.reshape(places, (-1, 2))
        across, down = xy[np.array(list(map(bool, texts)), dtype=bool)].T
        return [
            Lines("edges", stacked(lines["edges"]), "faint"),
            Lines("cut", stacked(lines["cut"]), "faint", dash="dot"),
            Lines("lit", stacked(lines["lit"]), "focus", width=3),
            Areas("gaps", boxes(across - 3, down - size / 2, across + 3, down + size / 2), "paper"),
            Labels("branches", xy, texts, tones, size=size),
        ]

    def _stubs(self, layout: Layout[Id], looks: dict[Id, Look], now: Callable[[Id], Look | None]) -> list[Mark]:
        """Arrows where the tree goes on out of sight."""
        xy, shapes = [], []
        for node in looks if layout is not self.whole else ():
            (x, y, width), kids, shown = layout.spots[node], self.children(node), layout.below.get(node, ())
            if len(shown) < len(kids) and now(kids[0]):
                xy.append((x + width / 2 + 8, y) if shown else (x, y + layout.half + 4))
                shapes.append("triangle-down")
        top = next(iter(layout.spots))
        if top != self.root:
            xy.append((layout.spots[top].x, layout.spots[top].y - layout.half - 5))
            shapes.append("triangle-up")
        return [Points("folds", np.reshape(xy, (-1, 2)), "soft", shape=shapes, size=10, edge_width=0)]


def _outlines(spots: Sequence[Spot], half: float, margin: float = 0) -> Floats:
    x, y, width = np.reshape(spots, (-1, 3)).T
    across, down = width / 2 + margin, half + margin
    return boxes(x - across, y - down, x + across, y + down, 5 + margin)


def _hover(look: Look) -> str:
    return look.hover or "\n".join(filter(None, (look.edge, look.text, look.note)))


def _nodes(spots: Sequence[Spot], looks: Sequence[Look], zoom: float) -> list[Mark]:
    half, large, small = TALL * zoom / 2, round(13 * zoom), round(11 * zoom)
    groups: dict[tuple[str, str], list[Spot]] = defaultdict(list)
    bars: dict[str, list[tuple[float, float, float, float]]] = defaultdict(list)
    for spot, look in zip(spots, looks, strict=True):
        groups[(look.tone, "") if look.state == "plain" else ("", "open")].append(spot)
        left = spot.x - spot.width / 2 + 4
        for at, share in enumerate(look.shares if look.state != "cut" else ()):
            if share:
                right = left + share * (spot.width - 8)
                bars[colour(at)].append((left, spot.y + half - 4.5 * zoom, right, spot.y + half - 1.5))
                left = right
    marks: list[Mark] = []
    for (tone, hollow), members in sorted(groups.items()):
        fill = mix(tone, "paper", 0.16) if tone else "paper" if hollow else "panel"
        edge = tone or ("faint" if hollow else "soft")
        name, outlines = f"boxes-{tone}{hollow}", _outlines(members, half)
        marks.append(Areas(name, outlines, fill, edge=edge, edge_width=1.2, dash="dot" if hollow else "solid"))
    marks += [Areas(f"bar-{tone}", boxes(*np.transpose(sides)), tone) for tone, sides in sorted(bars.items())]
    xy = np.reshape(spots, (-1, 3))[:, :2]
    lift = zoom * np.array([(0, 7.5 if look.shares else 6.5) if look.note else (0, 0) for look in looks]).reshape(-1, 2)
    texts = [clipped(look.text, spot.width * 1.1, large) for spot, look in zip(spots, looks, strict=True)]
    notes = [clipped(look.note, spot.width * 1.2, small) for spot, look in zip(spots, looks, strict=True)]
    inks = ["faint" if look.state == "cut" else look.tone or "ink" for look in looks]
    return [
        *marks,
        Labels("texts", xy - lift, texts, inks, size=large, bold=True),
        Labels("notes", xy - lift + [0, 12.5 * zoom], notes, "soft", size=small),
        Points("hover", xy, size=TALL, opacity=0, hover=[_hover(look) for look in looks]),
    ]
