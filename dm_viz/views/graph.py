"""A directed graph: named nodes, rings whose area is a score, and arrows. A large graph shows its weightiest part.

Arrays given by a page cover all the graph's nodes. Inside, a point or a direction is a complex number of pixels.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dm_core.steps import Bools, Floats, Ints
from dm_viz.data.kinds import Graph
from dm_viz.text.words import Words
from dm_viz.views.graph_layout import part, spread
from dm_viz.views.marks import HEAD, Areas, Box, Key, Labels, Mark, Plot, Points, Texts
from dm_viz.views.shapes import clipped, stacked, text_width

Complex = NDArray[Any]
PAD = 44
"""Places from 0 to 1 are drawn this far inside the panel, and under its title."""
ROOMY = 14
"""Up to this many nodes have their figures beside them."""


def places_at(pixels: Floats, width: float, height: float) -> Floats:
    """The places, from 0 to 1, of points in a panel of this size."""
    return ((pixels - (PAD, HEAD + PAD)) / (width - 2 * PAD, height - HEAD - 2 * PAD)).clip(0, 1)


def arrows(paths: Complex, widths: Floats) -> Floats:
    """Outlines for Areas, along paths (m, points) whose last stretch is long enough to hold the head."""
    tangents = np.gradient(paths, axis=1)
    tangents /= np.maximum(np.abs(tangents), 1e-9)
    half, tip, last = widths[:, None] / 2, paths[:, -1:], tangents[:, -1:]
    neck = tip - last * np.minimum(7.5 + 1.7 * half, np.abs(tip - paths[:, -2:-1]))
    spine, side, barb = np.hstack([paths[:, :-1], neck]), 1j * tangents * half, 1j * last * (3.2 + 1.3 * half)
    return stacked(_xy(np.hstack([spine + side, neck + barb, tip, neck - barb, (spine - side)[:, ::-1]])))


def _xy(points: Complex) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


class GraphDiagram:
    def __init__(self, graph: Graph, box: Box, say: Words, weights: Floats, keep: Sequence[int] = ()) -> None:
        """If not all the nodes fit, those to `keep` and those with the greatest weights (n,) are drawn."""
        self.graph, self.box, self.say = graph, box, say
        self.nodes = part(graph.links, weights, keep)
        self.names = [graph.shown(graph.names[node]) for node in self.nodes]
        self.are_short = all(text_width(name, 11) <= 32 for name in self.names)
        """Names fit inside their nodes."""
        self.is_whole, self.is_roomy = len(self.nodes) == len(graph.names), len(self.nodes) <= ROOMY
        self.links: Ints = graph.links[np.isin(graph.links, self.nodes).all(axis=1)]
        """The links that are drawn, between the graph's own node numbers."""
        self._from, self._to = np.searchsorted(self.nodes, self.links).T
        places = graph.places if self.is_whole else None
        x, y = (spread(len(self.nodes), np.column_stack([self._from, self._to])) if places is None else places).T
        self.at: Complex = PAD + x * (box.width - 2 * PAD) + 1j * (HEAD + PAD + y * (box.height - HEAD - 2 * PAD))
        widest = max(text_width(name, 11) for name in self.names)
        self.size = 14 if self.is_roomy and widest < 14 else 11
        around_name = max(13.0, widest / 2 + 3) if self.is_roomy else max(10.0, widest / 2)
        self.radius = around_name if self.are_short else 8.0
        self.reach = 42.0 if len(self.nodes) <= 6 else 36.0 if self.is_roomy else 27.0
        """The outer radius of the fullest ring."""
        offsets = self.at[self._to] - self.at[self._from]
        self._loops = self._from == self._to
        self._along = offsets / np.maximum(np.abs(offsets), 1e-9)
        pairs = self._from * len(self.nodes) + self._to
        is_mutual = np.isin(pairs, self._to * len(self.nodes) + self._from) & ~self._loops
        self._aside = 1j * self._along * is_mutual * (7 if self.is_roomy else 3.5)
        self._loop_way = self._free(self._from[:0], self._along[:0], 78)
        self._caption_way = self._free(self._from[self._loops], self._loop_way[self._from[self._loops]], 62)

    def _free(self, nodes: Ints, ways: Complex, room: float) -> Complex:
        """For each node, the direction that is farthest from its links, the given ways, near nodes and the walls."""
        straight = ~self._loops
        close, other = np.nonzero(np.abs(self.at[:, None] - self.at) < 85)
        owners = np.concatenate([self._from[straight], self._to[straight], nodes, close[close != other]])
        beside = (self.at[other] - self.at[close])[close != other]
        taken = np.concatenate([self._along[straight], -self._along[straight], ways, beside + 1e-9])
        choices = 1j * np.exp(2j * np.pi * np.arange(16) / 16)
        angles = np.full((len(self.nodes), len(choices)), 1.7)
        np.minimum.at(angles, owners, np.abs(np.angle(choices / taken[:, None])))
        ends = self.at[:, None] + room * choices
        outside = (np.abs(ends.real - self.box.width / 2) > self.box.width / 2 - 4) | (ends.imag > self.box.height + 8)
        free: Complex = choices[(angles - 1.2 * (outside | (ends.imag < HEAD - 10))).argmax(axis=1)]
        return free

    def radii(self, shares: Floats | float = 0.0) -> Floats:
        """The outer radius of each drawn node's ring, for scores (n,) as shares of the greatest."""
        drawn = shares[self.nodes] if isinstance(shares, np.ndarray) else np.full(len(self.nodes), shares)
        radii: Floats = np.sqrt(self.radius**2 + drawn.clip(0, 1) * (self.reach**2 - self.radius**2)).round(1)
        return radii

    def rings(self, id: str, radii: Floats, colour: str, side: int = 0) -> Areas:
        """Whole, or the left (−1) or the right (1) half."""
        corners = 37 if self.is_roomy else 21
        turns = np.linspace(-0.25, 0.25, corners // 2) + (side < 0) / 2 if side else np.linspace(0, 1, corners)
        outlines = self.at[:, None] + radii[:, None] * np.exp(2j * np.pi * turns)
        return Areas(id, stacked(_xy(outlines)), colour, glide=True)

    def arrows(
        self, id: str, radii: Floats, colour: str, shares: Floats | float = 0.0, chosen: Bools | None = None
    ) -> Areas:
        """The `chosen` of `links`, from ring to ring. Each is as wide as its share, from 0 to 1."""
        chosen = np.ones(len(self.links), dtype=bool) if chosen is None else chosen
        widths = np.broadcast_to((1.3 if self.is_roomy else 0.8) + (7 if self.is_roomy else 4) * shares, chosen.shape)
        straight, loops = chosen & ~self._loops, chosen & self._loops
        starts, ends = self._ends(radii)
        lines = arrows(np.column_stack([starts, ends])[straight], widths[straight])
        return Areas(id, np.concatenate([lines, arrows(self._curls(radii)[loops], widths[loops])]), colour, glide=True)

    def _ends(self, radii: Floats) -> tuple[Complex, Complex]:
        """Where each link leaves one ring and meets the other. Rings that touch are crossed by a short arrow."""
        length = np.abs(self.at[self._to] - self.at[self._from])
        out, into = radii[self._from] + 1, radii[self._to] + 2
        squeeze = np.minimum(1, (length - 12).clip(0) / (out + into))
        start = self.at[self._from] + self._aside
        return start + self._along * out * squeeze, start + self._along * (length - into * squeeze)

    def _curls(self, radii: Floats) -> Complex:
        """For each link, the path (m, 14) that it would take as a loop."""
        way = self._loop_way[self._from, None]
        turns = np.append(np.linspace(-2.3, 1.35, 13), 2.35)
        curls: Complex = self.at[self._from, None] + way * (radii[self._from, None] + 8 + 15 * np.exp(1j * turns))
        return curls

    def along(self, radii: Floats, share: Floats, offset: float = 0) -> Floats:
        """A point (m, 2) on each arrow, or `offset` beside it. 0 is the source's centre, and 1 the target's."""
        starts, ends = self._ends(radii)
        side = np.where(self._aside, 1j * self._along, 1j * self._along * np.where(self._along.real > 0, -1, 1))
        points = starts + (ends - starts) * share + offset * side * (1 + 0.8 * np.abs(side.real))
        points = np.where(self._loops, self._curls(radii)[:, 7] + 1.4 * offset * self._loop_way[self._from], points)
        return _xy(np.where(share <= 0, self.at[self._from], np.where(share >= 1, self.at[self._to], points)))

    @cached_property
    def stops(self) -> Floats:
        """How far along each link a label is clearest of the nodes and of the labels before it."""
        stops, choices, radii = np.full(len(self.links), 0.45), np.array([0.45, 0.3, 0.6, 0.2, 0.72]), self.radii(0.2)
        spots = np.stack([self.along(radii, stops * 0 + choice, 8) @ [1, 1j] for choice in choices], axis=1)
        taken = self.at
        for link in range(len(stops) if self.is_roomy else 0):
            at = np.abs(spots[link, :, None] - taken).min(axis=1).clip(max=42).argmax()
            stops[link], taken = choices[at], np.append(taken, spots[link, at])
        return stops

    def dots(self, hover: Callable[[int], str], fills: Texts, shapes: Texts, tones: Texts) -> list[Mark]:
        """The nodes and their names. The three lists are by drawn node."""
        xy = _xy(self.at)
        dots = Points(
            "nodes",
            xy,
            fills,
            shape=shapes,
            size=2 * self.radius * np.where(np.asarray(shapes) == "square", 0.88, 1),
            edge=tones,
            edge_width=1,
            names=self.names,
            hover=[hover(node) for node in self.nodes.tolist()],
            drag="data" if self.is_whole else "",
        )
        if not self.are_short:
            return [dots]
        return [dots, Labels("names", xy, self.names, tones, size=self.size, bold=self.size > 11)]

    def captions(self, radii: Floats, figure: Callable[[int], str], colour: str | Texts = "ink") -> Labels | None:
        """Beside each ring: its node's figure if there is room, and its name if that does not fit inside."""
        if self.are_short and not self.is_roomy:
            return None
        size, room = (13, 112) if self.is_roomy else (11, 62)
        names = ["" if self.are_short else clipped(name, room, size) for name in self.names]
        figures = [figure(node) if self.is_roomy else "" for node in self.nodes.tolist()]
        lines = [list(filter(None, pair)) or [""] for pair in zip(names, figures, strict=True)]
        wide = np.array([max(text_width(line, size) for line in text) for text in lines]) * 0.46
        tall, way = np.array([len(text) for text in lines]) * size * 0.6, self._caption_way
        xy = _xy(self.at + way * (radii + 5) + way.real * wide + 1j * way.imag * tall)
        xy = xy.clip(
            np.column_stack([wide, HEAD + tall]), np.column_stack([self.box.width - wide, self.box.height - tall])
        )
        return Labels("captions", xy, ["\n".join(text) for text in lines], colour, size=size, halo=True, glide=True)

    def focus(self, node: int, radii: Floats) -> Points:
        """A ring around the node in hand."""
        here = self.nodes == node
        return Points("hand", _xy(self.at[here]), "focus", shape="circle-open", size=2 * radii[here] + 7, edge_width=3)

    def plot(self, *marks: Mark | None, legend: Sequence[Key] = ()) -> Plot:
        title = "" if self.is_whole else self.say("graph.part", shown=len(self.nodes), count=len(self.graph.names))
        return Plot("graph", self.box, marks, title=title, legend=legend, canvas=self.is_whole)
