"""The itemset lattice, a row for each size. A row that cannot hold all its itemsets shows the part in hand."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from dm_core.association.apriori import Level
from dm_core.association.itemsets import Itemset, subsets
from dm_viz.views.colours import mix, tint
from dm_viz.views.marks import HEAD, Areas, Dash, Key, Labels, Lines, Mark, Plot, Points
from dm_viz.views.shapes import boxes, clipped, segments, spots

from ..common.picture import TOP
from .view import AprioriView

GUTTER, LINE, GAP = 46, 13, 17
WIDTH, HEIGHT = TOP.width - GUTTER - 2, TOP.height - HEAD - 8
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


class ItemsetBox(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    state: str
    tally: int | None

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class LatticeRow(NamedTuple):
    """How one size of itemset is drawn throughout the run."""

    itemsets: Sequence[Itemset]
    """Those shown unless others are in hand, the last of which give way first."""
    total: int
    stacked: bool
    width: float
    height: float


class ItemsetLattice:
    def __init__(self, view: AprioriView) -> None:
        self.items, self.say = view.items, view.say
        items = [item for (item,) in view.levels[0].candidates]
        self.size = 13 if self.items.are_short else 11.5
        every = [list(combinations(items, k)) for k in range(1, len(items) + 1)] if len(items) <= 5 else []
        self.rows = [self._row(Level(itemsets)) for itemsets in every]
        self.is_whole = bool(every) and fits(self.rows) and all(len(r.itemsets) == r.total for r in self.rows)
        if not self.is_whole:
            self.rows = [self._row(level) for level in view.levels if level.candidates]

    def _row(self, level: Level) -> LatticeRow:
        """The commonest candidates that fit, with a pruned and a rare one among them. Long names are stacked."""
        itemsets, counts = level.candidates, level.counts
        common = nlargest(24, itemsets, key=lambda s: counts.get(s, -1))
        rare = (s for s in counts if s not in (level.frequent or ()))
        first = list(dict.fromkeys([*common[:2], *islice(level.faults, 1), *islice(rare, 1), *common]))
        width = 3 + max(self.items.width(self.items.bare(s), self.size) for s in first)
        stacked = (width + 2) * len(first) > WIDTH and not (self.items.are_short and width < 100)
        if stacked:
            widest = max(self.items.width(self.items[item], self.size) for s in first for item in s)
            width = min(98, 4 + widest)
        width = max(width, 28, 7 * len(str(counts.get(first[0]))) + 4)
        shown = first[: int(WIDTH // (width + 2))]
        lines = 1 + min(len(first[0]), TALLEST) if stacked else 2
        return LatticeRow(shown, len(itemsets), stacked, min(width + 20, WIDTH / len(shown) - 2), LINE * lines + 7)

    def _sizes(self, k: int) -> range:
        """As many rows as fit, keeping row k and the one before it."""
        first, last = 0, len(self.rows)
        while last - first > 2 and not fits(self.rows[first:last]):
            first, last = (first, last - 1) if last > k else (first + 1, last)
        return range(first + 1, last + 1)

    def plot(self, levels: Sequence[Level], settled: int, hand: Itemset = (), related: Sequence[Itemset] = ()) -> Plot:
        """Levels up to `settled` have all their candidates. `related` are the subsets in use of the itemset in hand."""
        sizes = self._sizes(len(levels))
        heights = np.array([self.rows[k - 1].height for k in sizes], dtype=float)
        gap = min(70, (HEIGHT - heights.sum()) / max(len(sizes) - 1, 1))
        tops = np.cumsum(heights + gap) - heights - gap
        tops += HEAD + (TOP.height - HEAD - tops[-1] - heights[-1]) / 2
        drawn: dict[Itemset, ItemsetBox] = {}
        sides: list[tuple[float, str]] = []
        for k, top in zip(sizes, tops.tolist(), strict=True):
            row, level = self.rows[k - 1], levels[k - 1] if k <= len(levels) else Level(())
            wanted = [s for s in (hand, *related) if len(s) == k]
            shown = sorted(islice(dict.fromkeys([*wanted, *row.itemsets]), len(row.itemsets)))
            pitch = min(WIDTH / len(shown), row.width + 56)
            for at, itemset in enumerate(shown):
                state = state_of(itemset, level, k <= settled)
                # Where only candidates are drawn, showing one early would give the join away.
                if self.is_whole or state != "waiting":
                    left = GUTTER + WIDTH / 2 + pitch * (at - (len(shown) - 1) / 2) - row.width / 2
                    count = level.counts.get(itemset)
                    drawn[itemset] = ItemsetBox(left, top, left + row.width, top + row.height, state, count)
            more = f"+{row.total - len(shown):,}" if len(shown) < row.total and k <= settled else ""
            middle = top + row.height / 2
            sides += [(middle - 7 if more else middle, f"k = {k}"), (middle + 8, more)]
        bands = Areas("bands", boxes(0, tops - 3, TOP.width, tops + heights + 3, 6), "panel")
        marks = [None if self.is_whole else bands, *edges(drawn, hand, related), *self._boxes(drawn)]
        if box := drawn.get(hand):
            outline = boxes(box.left - 1, box.top - 2, box.right + 1, box.bottom + 2, 7)
            marks.append(Areas("hand", outline, tint("focus", 0.12), edge="focus", edge_width=3))
        y, texts = zip(*sides, strict=True)
        marks.append(Labels("sizes", spots(2, y), texts, "soft", size=11, align="left"))
        legend = [Key(self.say(f"state.{s}"), *KEYS[s]) for s in KEYS if self.is_whole or s != "skipped"]
        title = self.say("lattice" if self.is_whole else "lattice.part")
        return Plot("lattice", TOP, marks, title=title, legend=legend)

    def _boxes(self, drawn: Mapping[Itemset, ItemsetBox]) -> list[Mark]:
        marks: list[Mark] = []
        for state, (fill, edge, _) in LOOKS.items():
            x0, y0, x1, y1 = np.reshape([box[:4] for box in drawn.values() if box.state == state], (-1, 4)).T
            marks.append(Areas(state, boxes(x0, y0, x1, y1, 5), fill, edge=edge, edge_width=1.2))
        places, texts, tones, figures, hover = [], [], [], [], []
        for itemset, box in drawn.items():
            lines = self.items.of(itemset) if self.rows[len(itemset) - 1].stacked else [self.items.bare(itemset)]
            count = "" if box.tally is None else str(box.tally)
            figures.append(count + {"infrequent": " ✗", "pruned": "✂"}.get(box.state, ""))
            for at, line in enumerate(lines if len(lines) <= TALLEST else [*lines[: TALLEST - 1], "…"]):
                places.append((box.middle, box.top + 3 + LINE * (at + (0.5 if figures[-1] else 1))))
                texts.append(clipped(line, (box.right - box.left) / self.items.snug, self.size))
                tones.append(LOOKS[box.state][2])
            state = self.say(f"state.{box.state}")
            hover.append(f"{state}\n{self.say('state.count', count=box.tally)}" if count else state)
        x, top, bottom = np.array([(box.middle, box.top, box.bottom) for box in drawn.values()]).T
        inks, names = [LOOKS[box.state][1] for box in drawn.values()], self.items.each(drawn)
        return [
            *marks,
            Labels("names", np.array(places), texts, tones, size=self.size),
            Labels("counts", spots(x, bottom - 9.5), figures, inks, size=12, bold=True),
            Points("itemsets", spots(x, (top + bottom) / 2), size=30, opacity=0, names=names, hover=hover),
        ]


def fits(rows: Sequence[LatticeRow]) -> bool:
    return sum(row.height + GAP for row in rows) - GAP <= HEIGHT


def edges(drawn: Mapping[Itemset, ItemsetBox], hand: Itemset, related: Sequence[Itemset]) -> list[Mark]:
    ends: dict[str, list[tuple[float, float]]] = {tone: [] for tone in EDGES}
    for itemset, box in drawn.items():
        for subset in filter(drawn.__contains__, subsets(itemset)):
            tone = "good" if box.state == "frequent" else "line"
            if itemset == hand and subset in related:
                tone = "focus" if drawn[subset].state == "frequent" else "bad"
            ends[tone] += [(drawn[subset].middle, drawn[subset].bottom), (box.middle, box.top)]
    return [
        Lines(f"edges-{tone}", segments(ends[tone][::2], ends[tone][1::2]), colour, width=width, dash=dash)
        for tone, (colour, width, dash) in EDGES.items()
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
