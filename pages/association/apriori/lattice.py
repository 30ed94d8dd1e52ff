"""The itemset lattice, a row for each size. A row that cannot hold all its itemsets shows the part in hand."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import combinations, islice
from typing import NamedTuple, TypeAlias

import numpy as np

from dm_core.association.apriori import Level
from dm_core.association.itemsets import Itemset, subsets
from dm_viz.views.colours import mix, tint
from dm_viz.views.marks import HEAD, Areas, Dash, Key, Labels, Lines, Mark, Plot, Points
from dm_viz.views.shapes import boxes, clipped, segments

from ..common.baskets import TOP, Names

GUTTER, LINE, GAP = 46, 13, 17
ROOM = TOP.width - GUTTER - 2
TALLEST = 7
"""The most lines of names in one box."""
LOOKS = {
    "waiting": ("paper", "line", "faint"),
    "skipped": (mix("faint", "paper", 0.14), "line", "faint"),
    "candidate": ("paper", "accent", "ink"),
    "frequent": (mix("good", "paper", 0.17), "good", "ink"),
    "infrequent": (mix("bad", "paper", 0.09), "bad", "soft"),
    "pruned": (mix("faint", "paper", 0.45), "soft", "soft"),
}
"""Fill, edge and text for each state of an itemset."""
KEYS = {
    "candidate": ("accent", "square-open"),
    "frequent": (tint("good", 0.6), "area"),
    "infrequent": (tint("bad", 0.45), "area"),
    "pruned": ("faint", "area"),
    "skipped": (tint("faint", 0.3), "area"),
}
EDGES: dict[str, tuple[str, float, Dash]] = {
    "line": (tint("faint", 0.3), 1, "solid"),
    "good": (tint("good", 0.45), 1.2, "solid"),
    "focus": ("focus", 3, "solid"),
    "bad": ("bad", 3, "dot"),
}
Places: TypeAlias = dict[Itemset, tuple[float, float, float, float]]
"""The left, top, right and bottom of each box."""


class Row(NamedTuple):
    """How one size of itemset is drawn throughout the run."""

    itemsets: Sequence[Itemset]
    """Those shown unless others are in hand, the last of which give way first."""
    total: int
    stacked: bool
    width: float
    height: float


class Lattice:
    def __init__(self, names: Names, levels: Sequence[Level]) -> None:
        """From the levels as the run left them."""
        self.names, self.say = names, names.say
        items = [item for (item,) in levels[0].candidates]
        self.size = 13 if names.are_short else 11.5
        every = [list(combinations(items, k)) for k in range(1, len(items) + 1)] if len(items) <= 5 else []
        self.rows = [self._row(Level(itemsets)) for itemsets in every]
        self.is_whole = bool(every) and self._fits(self.rows) and all(len(r.itemsets) == r.total for r in self.rows)
        if not self.is_whole:
            self.rows = [self._row(level) for level in levels if level.candidates]

    def _row(self, level: Level) -> Row:
        """The commonest candidates that fit, with a pruned and a rare one among them. Long names are stacked."""
        itemsets, counts = level.candidates, level.counts
        common = nlargest(24, itemsets, key=lambda s: counts.get(s, -1))
        rare = (s for s in counts if s not in (level.frequent or ()))
        first = list(dict.fromkeys([*common[:2], *islice(level.faults, 1), *islice(rare, 1), *common]))
        width = 3 + max(self.names.width(self.names.bare(s), self.size) for s in first)
        stacked = (width + 2) * len(first) > ROOM and not (self.names.are_short and width < 100)
        if stacked:
            widest = max(self.names.width(self.names.items[item], self.size) for s in first for item in s)
            width = min(98, 4 + widest)
        width = max(width, 28, 7 * len(str(counts.get(first[0]))) + 4)
        shown = first[: int(ROOM // (width + 2))]
        lines = min(len(first[0]), TALLEST) if stacked else 1
        return Row(shown, len(itemsets), stacked, min(width + 20, ROOM / len(shown) - 2), LINE * (lines + 1) + 7)

    def _fits(self, rows: Sequence[Row]) -> bool:
        return sum(row.height + GAP for row in rows) - GAP <= TOP.height - HEAD - 8

    def _sizes(self, k: int) -> range:
        """As many rows as fit, keeping row k and the one before it."""
        first, last = 0, len(self.rows)
        while last - first > 2 and not self._fits(self.rows[first:last]):
            first, last = (first, last - 1) if last > k else (first + 1, last)
        return range(first + 1, last + 1)

    def plot(self, levels: Sequence[Level], settled: int, hand: Itemset = (), related: Sequence[Itemset] = ()) -> Plot:
        """Levels up to `settled` have all their candidates. `related` are the subsets in use of the itemset in hand."""
        sizes = self._sizes(len(levels))
        heights = np.array([self.rows[k - 1].height for k in sizes], dtype=float)
        gap = min(70, (TOP.height - HEAD - 8 - heights.sum()) / max(len(sizes) - 1, 1))
        tops = np.cumsum(heights + gap) - heights - gap
        tops += HEAD + (TOP.height - HEAD - tops[-1] - heights[-1]) / 2
        places: Places = {}
        states: dict[Itemset, str] = {}
        sides: list[tuple[float, str]] = []
        for k, top in zip(sizes, tops.tolist(), strict=True):
            row, level = self.rows[k - 1], levels[k - 1] if k <= len(levels) else Level(())
            wanted = [s for s in (hand, *related) if len(s) == k]
            shown = sorted(islice(dict.fromkeys([*wanted, *row.itemsets]), len(row.itemsets)))
            pitch = min(ROOM / len(shown), row.width + 56)
            for at, itemset in enumerate(shown):
                state = state_of(itemset, level, k <= settled)
                # Where only candidates are drawn, showing one early would give the join away.
                if self.is_whole or state != "waiting":
                    left = GUTTER + ROOM / 2 + pitch * (at - (len(shown) - 1) / 2) - row.width / 2
                    places[itemset], states[itemset] = (left, top, left + row.width, top + row.height), state
            more = f"+{row.total - len(shown):,}" * (len(shown) < row.total and k <= settled)
            sides += [(top + row.height / 2 - 7 * bool(more), f"k = {k}"), (top + row.height / 2 + 8, more)]
        bands = Areas("bands", boxes(0, tops - 3, TOP.width, tops + heights + 3, 6), "panel")
        marks = [
            *[bands] * (not self.is_whole),
            *self._edges(places, states, hand, related),
            *self._boxes(places, states, levels),
        ]
        if hand in places:
            x0, y0, x1, y1 = places[hand]
            outline = boxes(x0 - 1, y0 - 2, x1 + 1, y1 + 2, 7)
            marks.append(Areas("hand", outline, tint("focus", 0.12), edge="focus", edge_width=3))
        spots = np.array([(2, y) for y, _ in sides])
        marks.append(Labels("sizes", spots, [text for _, text in sides], "soft", size=11, align="left"))
        used = ["candidate", "frequent", "infrequent", "pruned", *["skipped"] * self.is_whole]
        legend = [Key(self.say(f"state.{state}"), *KEYS[state]) for state in used]
        return Plot(
            "lattice", TOP, marks, title=self.say("lattice" if self.is_whole else "lattice.part"), legend=legend
        )

    def _edges(
        self, places: Places, states: Mapping[Itemset, str], hand: Itemset, related: Sequence[Itemset]
    ) -> list[Mark]:
        ends: dict[str, list[tuple[float, float]]] = {tone: [] for tone in EDGES}
        for itemset, (left, top, right, _) in places.items():
            for subset in filter(places.__contains__, subsets(itemset)):
                tone = "good" if states[itemset] == "frequent" else "line"
                if itemset == hand and subset in related:
                    tone = "focus" if states[subset] == "frequent" else "bad"
                x0, _, x1, bottom = places[subset]
                ends[tone] += [((x0 + x1) / 2, bottom), ((left + right) / 2, top)]
        return [
            Lines(f"edges-{tone}", segments(ends[tone][::2], ends[tone][1::2]), colour, width=width, dash=dash)
            for tone, (colour, width, dash) in EDGES.items()
        ]

    def _boxes(self, places: Places, states: Mapping[Itemset, str], levels: Sequence[Level]) -> list[Mark]:
        marks: list[Mark] = []
        for state, (fill, edge, _) in LOOKS.items():
            x0, y0, x1, y1 = np.reshape([places[s] for s in places if states[s] == state], (-1, 4)).T
            marks.append(Areas(state, boxes(x0, y0, x1, y1, 5), fill, edge=edge, edge_width=1.2))
        spots, texts, tones, figures, hover = [], [], [], [], []
        for itemset, (left, top, right, _) in places.items():
            state, k = states[itemset], len(itemset)
            lines = (
                [self.names.items[item] for item in itemset] if self.rows[k - 1].stacked else [self.names.bare(itemset)]
            )
            count = levels[k - 1].counts.get(itemset) if k <= len(levels) else None
            figures.append(("" if count is None else str(count)) + {"infrequent": " ✗", "pruned": "✂"}.get(state, ""))
            for at, line in enumerate(lines if len(lines) <= TALLEST else [*lines[: TALLEST - 1], "…"]):
                spots.append(((left + right) / 2, top + 3 + LINE * (at + (0.5 if figures[-1] else 1))))
                texts.append(clipped(line, (right - left) / self.names.snug, self.size))
                tones.append(LOOKS[state][2])
            counted = "" if count is None else self.say("state.count", count=count)
            hover.append(f"{self.say(f'state.{state}')}\n{counted}".strip())
        left, top, right, bottom = np.reshape(list(places.values()), (-1, 4)).T
        x, edges = (left + right) / 2, [LOOKS[states[s]][1] for s in places]
        return [
            *marks,
            Labels("names", np.reshape(spots, (-1, 2)), texts, tones, size=self.size),
            Labels("counts", np.column_stack([x, bottom - 9.5]), figures, edges, size=12, bold=True),
            Points(
                "itemsets",
                np.column_stack([x, (top + bottom) / 2]),
                size=30,
                opacity=0,
                names=self.names.each(places),
                hover=hover,
            ),
        ]


def state_of(itemset: Itemset, level: Level, settled: bool) -> str:
    if itemset in level.faults:
        return "pruned"
    if level.frequent is not None and itemset in level.counts:
        return "frequent" if itemset in level.frequent else "infrequent"
    at = bisect_left(level.candidates, itemset)
    if itemset in level.candidates[at : at + 1]:
        return "candidate"
    return "skipped" if settled else "waiting"
