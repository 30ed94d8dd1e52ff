"""What the soft clusterings share: points that belong partly to each cluster, as pies, blends, bars and tables."""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.starts import farthest_first
from dm_core.steps import Floats, Ints, finish
from dm_viz.lesson.results import Rows, by_row
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Typed, Whole
from dm_viz.text.numbers import fixed, subscript
from dm_viz.text.words import Phrase
from dm_viz.views.colours import blends, colour, tint
from dm_viz.views.grid import Cell, Entry, Grid, window
from dm_viz.views.marks import HEAD, Areas, Box, Labels, Mark, Plot, Points
from dm_viz.views.plane import NAMED, Plane
from dm_viz.views.shapes import boxes, clipped, stacked

from .settings import Centres, cluster_span, note_length, placed, start_setting

MOST_CLUSTERS = 12
WORKED = 10
"""Up to this many points, every one is worked through."""
ROWS = 6
COLUMNS = 6
BARS = 50
BUDGET = 10**9
"""Multiplications in one run, about: a few seconds' work."""
RIBBON = Box(0, 432, 380, 118)
CHART = Box(384, 432, 276, 118)


def start_settings(*methods: str) -> tuple[Typed[str | Centres], Whole]:
    """`start`, which is one of the methods or else typed centres, and `k`, which follows it."""
    start = start_setting(*methods)

    def usual(job: Job) -> int:
        return min(3, len(job.samples.x)) if isinstance(job[start], str) else min(len(job[start]), MOST_CLUSTERS)

    return start, Whole("k", usual, 1, MOST_CLUSTERS, where="headline", span=cluster_span, means="clusters")


def exactly(k: int, given: Centres, job: Job) -> Floats:
    """The typed centres, cut or completed to k, with a note."""
    note_length(job, len(given), k)
    return finish(farthest_first(job.samples.x, k, job.rng(), given=placed(given, job)))


def affordable(rounds: int, work: int, job: Job) -> int:
    """The limit on rounds, lowered with a note when each takes so much `work` that they would pass the budget."""
    if rounds * work > BUDGET:
        job.note(Phrase("soft.budget", rounds=BUDGET // work))
    return min(rounds, BUDGET // work)


def leaders(shares: Floats) -> Ints:
    """Each point's likeliest cluster, or −1 while it has no shares."""
    return np.where(shares.any(axis=1), shares.argmax(axis=1), -1)


def share_table(job: Job, symbol: str, shares: Floats) -> Rows:
    """Each row with its likeliest cluster and its share in each, such as u₁ and u₂."""
    each = ((f"{symbol}{subscript(j)}", column) for j, column in enumerate(shares.T, 1))
    return by_row((job.words("result.cluster"), leaders(shares) + 1), *each)


def shaded(share: float, cluster: int) -> Cell:
    return Cell(fixed(share), shade=tint(colour(cluster), round(0.45 * share, 2)))


class Sharing:
    """Draws shares (n, k), in which a row of zeros is a point not yet shared."""

    def __init__(self, plane: Plane, final: Floats, title: str) -> None:
        self.plane, self.say, self.final, self.names = plane, plane.say, final, plane.samples.names
        n, k = final.shape
        self.rows = n if n <= ROWS + 2 else ROWS
        """How many points a table lists."""
        self.has_pies = n <= NAMED
        if self.has_pies:
            plane.size = 26 if n <= WORKED else 17
            self.order, self.title = np.arange(n), title
        else:
            ranked = np.lexsort([final @ np.arange(k), leaders(final)])
            self.order = ranked[np.linspace(0, n - 1, min(n, BARS)).round().astype(int)]
            self.title = self.say("soft.some", title=title, shown=BARS, count=n) if n > BARS else title
        self._drawn: tuple[Floats, list[Mark], Plot] | None = None

    def draw(self, shares: Floats) -> tuple[list[Mark], Plot]:
        """The points for the plane, and a panel with a stacked bar for each."""
        if self._drawn is None or self._drawn[0] is not shares:
            self._drawn = shares, self._points(shares), self._ribbon(shares)
        return self._drawn[1:]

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
        x, half = left + pitch * (np.arange(len(shown)) + 0.5), min(0.44 * pitch, 26)
        ends = shown.cumsum(axis=1)
        low, high = (HEAD + 2 + np.rint(tall * edge) for edge in (ends, ends - shown))
        marks: list[Mark] = [Areas("slots", boxes(x - half, HEAD + 2, x + half, HEAD + 2 + tall), "panel")]
        for j, top in enumerate(high.T):
            marks.append(Areas(f"shares{j}", boxes(x - half, top, x + half, low[:, j]), colour(j), glide=True))
        if len(shown) <= WORKED:
            rows, columns = np.nonzero(shown > 0.15)
            middles = np.column_stack([x[rows], (low + high)[rows, columns] / 2])
            figures = [fixed(share, 2) for share in shown[rows, columns]]
            names = [clipped(name, pitch, 12) for name in self.names]
            marks += [
                Labels("figures", middles, figures, "paper", size=12, bold=True),
                Labels("names", np.column_stack([x, np.full(len(x), 110)]), names, "soft", size=12),
            ]
        return Plot("ribbon", RIBBON, marks, title=self.title)

    def halos(self, weights: Floats, cluster: int) -> Points:
        """A disc behind each point that counts for a cluster, with an area in proportion to its weight."""
        counted = np.flatnonzero(weights > 0.02 * weights.max())
        sizes = 2.4 * self.plane.size * np.sqrt(weights[counted] / weights.max())
        return Points("halos", self.plane.xy[counted], tint(colour(cluster), 0.25), size=sizes, edge_width=0)

    def rows_around(self, row: int) -> list[int]:
        return list(window(len(self.names), row, self.rows))

    def heaviest(self, weights: Floats) -> list[int]:
        """The rows that count for most, in the table's order."""
        return sorted(np.argsort(-weights, kind="stable")[: self.rows].tolist())

    def grid(self, head: Sequence[Entry], rows: Sequence[int], cells: Sequence[Sequence[Entry]], lit: int = -1) -> Grid:
        """A table with a line for each of some points, which says how many it leaves out."""
        n = len(self.names)
        return Grid(
            [self.say("cluster.point"), *head],
            [[clipped(self.names[i], 70), *line] for i, line in zip(rows, cells, strict=True)],
            lit=[at for at, i in enumerate(rows) if i == lit],
            foot=self.say("grid.more", shown=len(rows), count=n) if len(rows) < n else "",
        )

    def clusters(
        self, head: Sequence[Entry], names: Sequence[str], cells: Sequence[Sequence[Entry]], lit: int = -1
    ) -> Grid:
        """A table with a line for each cluster, turned to the page with the one in hand."""
        shown = window(len(names), max(lit, 0), ROWS - 1)
        return Grid(
            head,
            [[Cell(names[j], colour(j), True), *cells[j]] for j in shown],
            lit=[lit - shown.start],
            foot=self.say("grid.more", shown=len(shown), count=len(names)) if len(shown) < len(names) else "",
        )
