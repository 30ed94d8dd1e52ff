"""Baskets and itemsets on screen: their names, their tables, and the chart of which basket holds what."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from dm_core.association.itemsets import Index, Itemset
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.names import Joined, join
from dm_viz.views.colours import tint
from dm_viz.views.grid import Cell, Entry, Grid, window
from dm_viz.views.marks import HEAD, Areas, Box, Labels, Lines, Mark, Plot, Points
from dm_viz.views.shapes import boxes, clipped, clipped_list, segments, text_width

TOP = Box(0, 0, 660, 342)
BOTTOM = Box(0, 346, 660, 204)
LEFT = Box(0, 346, 420, 204)
RIGHT = Box(424, 346, 236, 204)
ITEMS = 10
BASKETS = 20
SPELT = 7
"""An itemset or a rule of more items than this is cut short on the screen."""


class Names:
    """Items and itemsets as the reader sees them."""

    def __init__(self, job: Job) -> None:
        self.say, self.items = job.words, [job.data.shown(item) for item in job.baskets.items]
        self.data = job.baskets
        self.are_short = all(len(item) <= 2 and item.isascii() for item in self.items)
        self.gap = " " if self.are_short else ", "
        self.snug = 0.87 if all(map(str.isascii, self.items)) else 1
        """The estimate of a text's width is generous for Latin letters, and names are many."""

    def width(self, text: str, size: float = 13) -> float:
        return self.snug * text_width(text, size)

    def basket(self, row: int) -> str:
        return self.data.known(self.data.names[row])

    def joined(self, itemset: Itemset, gap: str = "") -> Joined:
        return join(gap or self.gap, (self.items[item] for item in itemset))

    def fitted(self, text: Joined, items: int, width: float) -> str:
        """The longest items are shortened to fit the width. None is lost, or two itemsets could print alike."""
        return clipped(text, width / self.snug) if items <= SPELT else clipped_list([text], width / self.snug)

    def bare(self, itemset: Itemset, width: float = 1e9, gap: str = "") -> str:
        """For a basket or a path, which may lose its last items."""
        return clipped_list((self.items[item] for item in itemset), width / self.snug, gap or self.gap)

    def __call__(self, itemset: Itemset, width: float = 350) -> str:
        return self.fitted(Joined("{", self.joined(itemset, ", "), "}"), len(itemset), width + 13)

    def each(self, itemsets: Iterable[Itemset]) -> list[str]:
        """In full, so that no two are alike."""
        return [self(itemset, 1e9) for itemset in itemsets]

    def tex(self, itemset: Itemset, width: float = 170) -> str:
        return tex.text("{" + self.bare(itemset, width, ", ") + "}")

    def table(
        self,
        title: str,
        entries: Sequence[tuple[Itemset, Cell]],
        lit: int = -1,
        *,
        total: int = 0,
        height: int = 6,
        head: str = "",
    ) -> Grid:
        """Itemsets with a value each, in as many columns as fit. They may be the first few of `total`."""
        total = total or len(entries)
        sample = entries[window(len(entries), max(lit, 0), 3 * height).start :][: 3 * height]
        widest = max((self.width(self(itemset) + str(cell.value)) for itemset, cell in sample), default=0)
        if widest > 385:
            lines: list[list[Entry]] = []
            for itemset, cell in entries[: height // 2]:
                value = clipped(f"{title}: {cell.value}", 385 / self.snug)
                lines += [[self(itemset)], [cell._replace(value=value, colour=cell.colour or "soft")]]
            return Grid((), lines, foot=self._more(len(lines) // 2, total))
        fitting = max(1, min(3, int(420 // (max(widest, 75) + 38))))
        across = min(fitting, -(-len(entries) // height))
        shown = window(len(entries), max(lit, 0), across * height)
        pairs: list[list[Entry]] = []
        for at in shown:
            itemset, cell = entries[at]
            cell = cell._replace(shade="lit" * (at == lit))
            pairs.append([cell._replace(value=self(itemset)), cell])
        down = -(-len(pairs) // across)
        rows = [[cell for pair in pairs[row::down] for cell in pair] for row in range(down)]
        # Blank columns keep a short table from spreading, with each value far from its itemset.
        spare = ["\u2007" * 14] * (fitting - across)
        return Grid(
            [head or self.say("mining.itemset"), title] * across + spare, rows, foot=self._more(len(shown), total)
        )

    def _more(self, shown: int, total: int) -> str:
        return self.say("mining.more", shown=shown, count=total) * (shown < total)


class Shelf:
    """A row for each item and a column for each basket, so that counting is reading down the columns."""

    def __init__(self, job: Job, names: Names) -> None:
        self.say, self.data, self.names = job.words, job.baskets, names
        self.index = Index(self.data.baskets)
        self.common = sorted(self.index.rows, key=lambda item: (-len(self.index.rows[item]), item))[:ITEMS]
        self.is_whole = len(self.data.baskets) <= BASKETS and len(self.index.rows) <= ITEMS

    @cached_property
    def plain(self) -> Plot:
        return self.plot(())

    def plot(self, itemset: Itemset, then: Itemset = ()) -> Plot:
        """Lights the baskets that hold an itemset. With `then`, those that lack its items too are crossed."""
        holders = self.index.holders(itemset) if itemset else ()
        hand = (itemset + then)[:ITEMS]
        items = sorted(islice(dict.fromkeys([*hand, *self.common]), ITEMS))
        rows = self._baskets(holders)
        held = np.array([[item in self.data.baskets[row] for row in rows] for item in items], dtype=bool)
        titles = [clipped(self.names.items[item], 112, 12) for item in items]
        left = 12 + max((self.names.width(title, 12) for title in titles), default=0)
        wide = min(64, (LEFT.width - left - 6) / len(rows))
        tall = min(30, (LEFT.height - HEAD - 34) / max(len(items), 1))
        x, y = left + wide * (np.arange(len(rows)) + 0.5), HEAD + 17 + tall * (np.arange(len(items)) + 0.5)
        top, bottom, right = HEAD + 17, HEAD + 17 + tall * len(items), left + wide * len(rows)
        lit = np.isin(rows, holders)
        whole = np.array([set(itemset + then) <= set(self.data.baskets[row]) for row in rows])[lit]
        tones = np.array(
            ["accent" if item in itemset else "c1" if item in then else "" for item in items], dtype=object
        )
        at_item, at_row = np.nonzero(held.reshape(len(items), len(rows)))
        heads = [self.data.names[row] for row in rows]
        fit = [text_width(head, 11) <= wide + 1 for head in heads]
        marks: list[Mark | None] = [
            Areas(
                "holders",
                boxes(x[lit] - wide / 2 + 1, HEAD, x[lit] + wide / 2 - 1, bottom + 15, 4),
                tint("focus", 0.24),
            ),
            Lines("shelves", segments(np.column_stack([0 * y + left, y]), np.column_stack([0 * y + right, y])), "line"),
            Labels(
                "items",
                np.column_stack([0 * y + left - 6, y]),
                titles,
                np.where(tones, tones, "soft"),
                size=12,
                align="right",
            ),
            Labels("baskets", np.column_stack([x, 0 * x + top - 8]), heads, "soft", size=11) if all(fit) else None,
            Points(
                "held",
                np.column_stack([x[at_row], y[at_item]]),
                np.where(tones, tones, "faint" if itemset else "soft")[at_item],
                shape=np.where(tones == "c1", "square", "circle")[at_item],
                size=min(13, 0.7 * min(wide, tall)),
                hover=[f"{heads[j]}: {self.names.bare(self.data.baskets[rows[j]], 420)}" for j in at_row],
            ),
            Labels(
                "ticks",
                np.column_stack([x[lit], np.full(len(whole), bottom + 6)]),
                np.where(whole, "✓", "✗"),
                np.where(whole, "good", "bad"),
                bold=True,
            ),
        ]
        n, kinds = len(self.data.baskets), len(self.index.rows)
        key = "mining.shelf." + ("whole" if self.is_whole else "baskets" if len(items) == kinds else "part")
        return Plot("baskets", LEFT, marks, title=self.say(key, rows=len(rows), n=n, items=len(items), kinds=kinds))

    def _baskets(self, holders: Sequence[int]) -> list[int]:
        """All of them, or the first few, of which half are holders."""
        first = range(min(BASKETS, len(self.data.baskets)))
        return sorted(islice(dict.fromkeys([*holders[: BASKETS // 2], *first]), BASKETS))
