"""Points that belong partly to each cluster, as pies or blends, and as bars."""

from collections.abc import Sequence

import numpy as np

from dm_core.steps import Floats
from dm_viz.spec.sizes import ONE_BY_ONE
from dm_viz.text.numbers import fixed
from dm_viz.views.colours import blends, colour, tint
from dm_viz.views.marks import HEAD, Areas, Box, Key, Labels, Mark, Plot, Points
from dm_viz.views.plane import NAMED, Plane
from dm_viz.views.shapes import boxes, clipped, midpoints, spots, stacked

from .view import leaders

BARS = 50
RIBBON, CHART = Box(0, 432, 380, 118), Box(384, 432, 276, 118)


class SharePlots:
    """Draws shares (n, k), in which a row of zeros is a point not yet shared."""

    def __init__(self, plane: Plane, final: Floats, title: str) -> None:
        self.plane, self.final = plane, final
        n, k = final.shape
        self.has_pies = n <= NAMED
        if self.has_pies:
            plane.size = 26 if n <= ONE_BY_ONE else 17
            self.order, self.title = np.arange(n), title
        else:
            ranked = np.lexsort([final @ np.arange(k), leaders(final)])
            self.order = ranked[np.linspace(0, n - 1, min(n, BARS)).round().astype(int)]
            self.title = plane.say("soft.some", title=title, shown=BARS, count=n) if n > BARS else title
        self._drawn: tuple[Floats, list[Mark], Plot] | None = None

    def draw(self, shares: Floats, under: Sequence[Mark], over: Sequence[Mark | None], keys: list[Key]) -> list[Plot]:
        """The plane, with the points between other marks, and a panel with a stacked bar for each point."""
        if self._drawn is None or self._drawn[0] is not shares:
            self._drawn = shares, self._points(shares), self._ribbon(shares)
        _, points, ribbon = self._drawn
        return [self.plane.plot(*under, *points, self.plane.names, *over, legend=keys), ribbon]

    def _points(self, shares: Floats) -> list[Mark]:
        plane, labels = self.plane, leaders(shares)
        hover = None
        if self.has_pies or shares is self.final:
            figures = (" : ".join(f"{share:.2f}" for share in row) if any(row) else "" for row in shares.tolist())
            hover = [f"{values}\n{line}".strip() for values, line in zip(plane.described, figures, strict=True)]
        if not self.has_pies:
            return [plane.points(labels, colour=np.where(labels < 0, "faint", blends(shares)), hover=hover)]
        # Corners at fixed angles, and edges in steps of 2%, leave most of a pie the same from round to round.
        edges = np.rint(50 * np.column_stack([np.zeros(len(shares)), shares.cumsum(axis=1)])) / 50
        marks: list[Mark] = []
        for j in range(shares.shape[1]):
            angles = 2 * np.pi * np.linspace(0, 1, 21).clip(edges[:, [j]], edges[:, [j + 1]])
            rim = np.stack([np.sin(angles), np.cos(angles)], axis=2) * plane.per_pixel * plane.size / 2
            wedges = plane.xy[:, None] + np.concatenate([np.zeros((len(rim), 1, 2)), rim], axis=1)
            marks.append(Areas(f"pies{j}", stacked(wedges), colour(j)))
        hubs = np.where(labels < 0, "faint", "paper")
        return [*marks, plane.points(labels, colour=hubs, size=np.where(labels < 0, 13, plane.size / 4), hover=hover)]

    def _ribbon(self, shares: Floats) -> Plot:
        shown, left, tall = shares[self.order], 14, 74
        pitch = (RIBBON.width - left - 10) / len(shown)
        x, half = midpoints(left, pitch, len(shown)), min(0.44 * pitch, 26)
        ends = shown.cumsum(axis=1)
        low, high = (HEAD + 2 + np.rint(tall * edge) for edge in (ends, ends - shown))
        marks: list[Mark] = [Areas("slots", boxes(x - half, HEAD + 2, x + half, HEAD + 2 + tall), "panel")]
        for j, top in enumerate(high.T):
            marks.append(Areas(f"shares{j}", boxes(x - half, top, x + half, low[:, j]), colour(j), glide=True))
        if len(shown) <= ONE_BY_ONE:
            rows, columns = np.nonzero(shown > 0.15)
            middles = np.column_stack([x[rows], (low + high)[rows, columns] / 2])
            figures = [fixed(share, 2) for share in shown[rows, columns]]
            names = [clipped(name, pitch, 12) for name in self.plane.samples.names]
            marks += [
                Labels("figures", middles, figures, "paper", size=12, bold=True),
                Labels("names", spots(x, 110), names, "soft", size=12),
            ]
        return Plot("ribbon", RIBBON, marks, title=self.title)

    def halos(self, weights: Floats, cluster: int) -> Points:
        """A disc behind each point that counts for a cluster, with an area in proportion to its weight."""
        counted = np.flatnonzero(weights > 0.02 * weights.max())
        sizes = 2.4 * self.plane.size * np.sqrt(weights[counted] / weights.max())
        return Points("halos", self.plane.xy[counted], tint(colour(cluster), 0.25), size=sizes, edge_width=0)

    def ring(self, xy: Floats) -> Points:
        return self.plane.ring(xy, size=self.plane.size + 9)
