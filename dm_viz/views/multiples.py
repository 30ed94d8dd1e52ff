"""Small multiples: many little pictures in one panel, as a grid of squares or as a stack of strips."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dm_viz.views.marks import HEAD, Areas, Box, Labels, Lines, Mark, Plot, Points, margins
from dm_viz.views.shapes import boxes, clipped

CAPTION = 15
GAP = 4
MOST_STRIPS = 10


class Tile(NamedTuple):
    """Its marks lie in the unit square, with y up. Those that share an id across tiles are drawn as one."""

    caption: str
    marks: Sequence[Mark]
    tone: str = "soft"


class Multiples:
    """Room for `count` tiles, or for the latest of them.

    Strips line up with the x axis of a plot above them, and have one more at the foot, for their sum.
    """

    def __init__(self, box: Box, count: int, *, strips: bool = False) -> None:
        self.box, self.strips = box, strips
        if strips:
            self.size = min(max(count, 1), MOST_STRIPS)
            left, _, right, _ = margins("")
            pitch = min(60, (box.height - HEAD - GAP) / (self.size + 1))
            top = HEAD + pitch * np.arange(self.size + 1.0)
            top[-1] += GAP
            corners, extent = (np.full(len(top), left), top), (box.width - left - right, pitch - 3)
        else:
            columns = 2 if count <= 6 else 3
            side = box.width // columns - GAP
            self.size = min(max(count, 1), columns * ((box.height - HEAD) // (side + CAPTION - 2)))
            down, across = np.divmod(np.arange(self.size), columns)
            corners, extent = (2 + across * (side + GAP), HEAD + down * (side + CAPTION - 2)), (side, side - 5)
        self._corners, self._extent = np.column_stack(corners), np.array(extent, dtype=float)

    def places(self, count: int) -> dict[int, int]:
        """Where the latest of `count` tiles go. Strips scroll; in a grid the newest takes the place of the oldest."""
        latest = range(count)[-self.size :]
        return {at: at - latest.start if self.strips else at % self.size for at in latest}

    def plot(
        self, tiles: Mapping[int, Tile], lit: int = -1, foot: Tile | None = None, title: str = "", id: str = "multiples"
    ) -> Plot:
        """`tiles` and `lit` go by place. A place without a tile is an empty frame."""
        tiles = {**tiles, self.size: foot} if foot and self.strips else tiles
        groups: dict[str, list[Mark]] = defaultdict(list)
        for at, tile in tiles.items():
            origin, scale = self._corners[at] + self._extent * [0, 1], self._extent * [1, -1]
            for mark in tile.marks:
                groups[mark.id].append(replace(mark, xy=origin + mark.xy * scale))
        frames = np.hstack([self._corners, self._corners + self._extent])
        marks = [Areas("frames", boxes(*frames.T), "paper", edge="line", edge_width=1)]
        merged = sorted(
            map(_merged, groups.values()), key=lambda mark: (Areas, Lines, Points, Labels).index(type(mark))
        )
        ring = Lines("lit", boxes(*frames[lit]), "focus", width=2.5) if lit >= 0 else None
        return Plot(id, self.box, [*marks, *merged, ring, self._captions(tiles)], title=title)

    def _captions(self, tiles: Mapping[int, Tile]) -> Labels:
        width, height = self._extent
        shift, room = ((-3, height / 2), 52) if self.strips else ((width / 2, height + 8), width + GAP)
        texts = [clipped(tile.caption, room * 1.2, 12) for tile in tiles.values()]
        xy, tones = self._corners[list(tiles)] + shift, [tile.tone for tile in tiles.values()]
        return Labels("captions", xy, texts, tones, size=12, align="right" if self.strips else "centre")


def _merged(marks: Sequence[Mark]) -> Mark:
    first, xy = marks[0], np.concatenate([mark.xy for mark in marks])
    names = {Points: ("colour", "shape", "size"), Labels: ("text", "colour")}.get(type(first), ())
    each = {name: np.concatenate([np.broadcast_to(getattr(m, name), len(m.xy)) for m in marks]) for name in names}
    return replace(first, xy=xy, **each)  # type: ignore[arg-type]
