"""A layered network: units in columns, and edges as thick as their weights. Warm is positive and cool is negative.

Units are numbered from 0 through all the layers, and edges go by layer, then source, then target.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import cast

import numpy as np
from contourpy import contour_generator

from dm_core.steps import Bools, Floats, Ints
from dm_viz.text.numbers import num
from dm_viz.views.colours import tint
from dm_viz.views.marks import HEAD, Areas, Box, Labels, Lines, Mark, Points, Texts
from dm_viz.views.regions import turning
from dm_viz.views.shapes import NOWHERE, boxes, clipped, segments, stacked, text_width

WARM, COOL = "c1", "c0"
MOST_UNITS = 8
"""A wider layer shows only its first units."""
TILE = 10
"""A unit's map is drawn from this many values each way."""
_ALONG = np.array([0.3, 0.7, 0.22, 0.78, 0.38, 0.62, 0.15, 0.85, 0.5])
"""Where on its edge a weight may be written, the likeliest first."""


class NetworkDiagram:
    """With `tiles` the units are squares for maps; otherwise they are wide enough for a value."""

    def __init__(self, sizes: Sequence[int], box: Box, *, tiles: bool = False) -> None:
        self.sizes, self.box = sizes, box
        self.drawn = [min(size, MOST_UNITS) for size in sizes]
        height = box.height - HEAD - (16 if max(sizes) > MOST_UNITS else 0)
        pitch = height / max(self.drawn)
        self.is_roomy = pitch >= 58 and not tiles
        """There is space for a line of text above and below each unit."""
        if tiles:
            half = np.array([[min(34, height / count / 2 - 2)] * 2 for count in self.drawn])
        else:
            half = np.array([[42, min(15, pitch / 2 - 2)]] * len(sizes))
        self.half: Floats = np.repeat(half, self.drawn, axis=0)
        self.columns = np.linspace(half[0, 0] + (6 if self.is_roomy else 78), box.width - half[-1, 0] - 70, len(sizes))
        self.xy = np.array(
            [
                (x, HEAD + height * (at + 0.5) / count)
                for x, count in zip(self.columns, self.drawn, strict=True)
                for at in range(count)
            ]
        )
        firsts, places = np.cumsum([0, *sizes]), np.cumsum([0, *self.drawn])
        self.units: Ints = np.concatenate([first + np.arange(n) for first, n in zip(firsts, self.drawn, strict=False)])
        """The numbers of the units that are drawn. Whatever is given for each unit is given for these."""
        layers = [range(*ends) for ends in pairwise(places)]
        ends = np.array([(a, b) for sources, targets in pairwise(layers) for a in sources for b in targets])
        self.sources, self.targets = self.units[ends.T]
        side = self.half * [1, 0]
        self._starts, self._ends = (self.xy + side)[ends[:, 0]], (self.xy - side)[ends[:, 1]]
        self._centres = self.xy[ends.T]
        along = self._ends - self._starts
        self._across = along[:, ::-1] * [1, -1] / np.hypot(*along.T)[:, None]
        self.has_figures = all(a * b <= height / 34 for a, b in pairwise(self.drawn)) and along[:, 0].min() > 70
        """Every weight can be written on its edge."""

    def weights(self, matrices: Sequence[Floats]) -> Floats:
        """From one (from, to) matrix for each layer to a value for each edge."""
        return np.concatenate([matrix[:MOST_UNITS, :MOST_UNITS].ravel() for matrix in matrices])

    def edges(self, weights: Floats, opacity: float = 0.6) -> list[Mark]:
        widest = 5 if len(weights) <= 40 else 2.2
        out = self._across * (widest * (0.09 + np.abs(weights) / (np.abs(weights) + 4)))[:, None]
        quads = np.stack([self._starts + out, self._ends + out, self._ends - out, self._starts - out], axis=1)
        signs = (("plus", weights > 0, WARM), ("minus", weights < 0, COOL), ("zero", weights == 0, "faint"))
        return [Areas(id, stacked(quads[these]), tint(tone, opacity)) for id, these, tone in signs]

    def glow(self, these: Bools) -> Lines:
        """Behind the edges in hand."""
        return Lines("glow", segments(self._starts[these], self._ends[these]), tint("focus", 0.4), width=11)

    def pulses(self, arrived: Bools) -> Points:
        """A dot for each edge that hides behind one of its units, and is seen as it glides to the other."""
        xy = np.where(arrived[:, None], self._centres[1], self._centres[0])
        return Points("pulses", xy, "focus", size=11, glide=True)

    def figures(self, weights: Floats, lit: Bools) -> list[Mark]:
        """The weights written on their edges, in bold for those in hand; only those if the rest do not fit."""
        marks: list[Mark] = []
        for id, these, bold in (("figures", ~lit & self.has_figures, False), ("lit-figures", lit, True)):
            x, y = (self._spots if self.has_figures else (self._starts + self._ends) / 2)[these].T
            texts = [num(weight) for weight in weights[these].tolist()]
            half = np.array([text_width(text) / 2 + 1 + 2 * bold for text in texts])
            tones = np.where(weights[these] > 0, WARM, np.where(weights[these] < 0, COOL, "soft"))
            tags = boxes(x - half, y - 8, x + half, y + 8, 8)
            marks.append(
                Areas(f"{id}-tags", tags, "lit" if bold else "paper", edge="focus" if bold else "line", edge_width=1)
            )
            marks.append(Labels(id, np.column_stack([x, y]), texts, "ink" if bold else tones, bold=bold))
        return marks

    def hovers(self, names: Texts, texts: Texts) -> Points:
        """Unseen points that give the numbers of each unit and then of each edge."""
        return Points("hovers", self._hover_spots, opacity=0, size=14, names=names, hover=texts)

    def frames(self, these: Bools | None = None, id: str = "frames", fill: str = "panel", edge: str = "faint") -> Areas:
        keep = slice(None) if these is None else these
        low, high = (self.xy - self.half)[keep], (self.xy + self.half)[keep]
        outlines = boxes(low[:, 0], low[:, 1], high[:, 0], high[:, 1], 6 if self.half[0, 0] > 40 else 0)
        return Areas(id, outlines, fill, edge=edge, edge_width=2.5 if edge == "focus" else 1)

    def inside(self, texts: Texts) -> Labels:
        return Labels("values", self.xy, texts, size=13)

    def beside(self, id: str, texts: Texts, side: int, colour: str = "soft") -> Labels:
        """Above (-1) or below (1) each unit."""
        return Labels(id, self.xy + (self.half + 9) * [0, side], texts, colour, size=13, halo=True)

    def captions(self, inputs: Sequence[str], outputs: Sequence[str], more: str) -> list[Mark]:
        """Names at both ends. `more` says under a layer that {count} of its units are not drawn."""
        first, last = self.drawn[0], self.drawn[-1]
        side = (self.half + 5) * [1, 0]
        before = self.xy[:first] - ((self.half[:first] + 9) * [0, 1] if self.is_roomy else side[:first])
        hidden = [(x, size - MOST_UNITS) for x, size in zip(self.columns, self.sizes, strict=True) if size > MOST_UNITS]
        feet = np.reshape([(x, self.box.height - 9) for x, _ in hidden], (-1, 2))
        names = [clipped(name, 90 if self.is_roomy else 82, 12) for name in inputs[:first]]
        return [
            Labels("inputs", before, names, size=12, align="centre" if self.is_roomy else "right"),
            Labels(
                "outputs", (self.xy + side)[-last:], [clipped(o, 70, 12) for o in outputs[:last]], size=12, align="left"
            ),
            Labels("more", feet, [more.format(count=count) for _, count in hidden], "soft", size=12),
        ]

    def maps(self, values: Floats) -> list[Mark]:
        """Each unit's values (units, TILE, TILE), from -1 to 1 with the bottom row first, as shades on its tile."""
        x, y, gutters = self._mosaic
        z = np.ma.array(np.concatenate([values, values[:, :1]], axis=1).reshape(-1, TILE), mask=gutters)
        contours = contour_generator(x, y, z, fill_type="ChunkCombinedOffset", corner_mask=False)
        marks: list[Mark] = []
        for at, level in enumerate((0.1, 0.65)):
            for tone, band in ((WARM, (level, np.inf)), (COOL, (-np.inf, -level))):
                (corners,), (offsets,) = cast(tuple[list[Floats | None], list[Ints]], contours.filled(*band))
                xy = (
                    NOWHERE if corners is None else turning(np.insert(corners, offsets[1:].astype(int), np.nan, axis=0))
                )
                marks.append(Areas(f"map-{tone}-{at}", xy, tint(tone, 0.33)))
        return marks

    @cached_property
    def _mosaic(self) -> tuple[Floats, Floats, Bools]:
        """All the tiles as one grid with a masked row after each, so that one call contours them all."""
        across, up = np.meshgrid(np.linspace(-1, 1, TILE), np.linspace(1, -1 - 2 / (TILE - 1), TILE + 1))
        x = self.xy[:, 0, None, None] + self.half[:, 0, None, None] * across
        y = self.xy[:, 1, None, None] + self.half[:, 1, None, None] * up
        gutters = np.broadcast_to((np.arange(TILE + 1) == TILE)[:, None], x.shape)
        return x.reshape(-1, TILE), y.reshape(-1, TILE), gutters.reshape(-1, TILE)

    @cached_property
    def _hover_spots(self) -> Floats:
        return np.concatenate([self.xy, self._spots if self.has_figures else 0.27 * self._starts + 0.73 * self._ends])

    @cached_property
    def _spots(self) -> Floats:
        """A place on each edge that is clear of the other figures and, if it can be, of the other edges."""
        along = self._ends - self._starts
        spots: Floats = np.empty_like(along)
        for at, (start, run) in enumerate(zip(self._starts, along, strict=True)):
            options = start + _ALONG[:, None] * run
            overlap = ([48, 17] - np.abs(options[:, None] - spots[:at])).clip(0).prod(axis=2).sum(axis=1)
            others = np.flatnonzero((self._starts[:, 0] == start[0]) & (np.arange(len(along)) != at))
            gaps = np.abs(((options[:, None] - self._starts[others]) * self._across[others]).sum(axis=2))
            cramped = (24 - np.minimum(_ALONG, 1 - _ALONG) * run[0]).clip(0)
            spots[at] = options[(overlap + 4 * (20 - gaps).clip(0).sum(axis=1) + 20 * cramped).argmin()]
        return spots
