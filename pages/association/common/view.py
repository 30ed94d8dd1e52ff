"""A finished search for itemsets and rules, and how items are written."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from dm_core.association.itemsets import Index, Itemset
from dm_core.association.rules import Findings, Finished, Rule
from dm_viz.lesson.results import Listing, ResultTable, figures, heads
from dm_viz.lesson.view import View
from dm_viz.text import tex
from dm_viz.text.names import Joined, join
from dm_viz.views.shapes import clipped, clipped_list, text_width

from .settings import MIN_CONFIDENCE, min_count

CHARTED = 10
"""The chart of the baskets has room for this many items."""
SPELT = 7
"""An itemset or a rule of more items than this is cut short on the screen."""


class ItemNames(list[str]):
    """Items, itemsets and rules as the reader sees them."""

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__(names)
        self.are_short = all(len(name) <= 2 and name.isascii() for name in self)
        self.gap = " " if self.are_short else ", "
        self.snug = 0.87 if all(map(str.isascii, self)) else 1
        """The estimate of a text's width is generous for Latin letters, and names are many."""

    def width(self, text: str, size: float = 13) -> float:
        return self.snug * text_width(text, size)

    def of(self, items: Iterable[int]) -> list[str]:
        return [self[item] for item in items]

    def bare(self, itemset: Itemset, width: float = 1e9, gap: str = "") -> str:
        """For a basket or a path, which may lose its last items."""
        return clipped_list(self.of(itemset), width / self.snug, gap or self.gap)

    def braced(self, itemset: Itemset, width: float = 350) -> str:
        return self._fitted(Joined("{", join(", ", self.of(itemset)), "}"), len(itemset), width + 13)

    def each(self, itemsets: Iterable[Itemset]) -> list[str]:
        """In full, so that no two are alike."""
        return [self.braced(itemset, 1e9) for itemset in itemsets]

    def rule(self, rule: Rule, width: float = 380) -> str:
        x, y = (join(self.gap, self.of(side)) for side in (rule.antecedent, rule.consequent))
        return self._fitted(Joined(x, " ⇒ ", y), len(rule.itemset), width)

    def tex(self, itemset: Itemset, width: float = 170) -> str:
        return tex.text("{" + self.bare(itemset, width, ", ") + "}")

    def _fitted(self, text: Joined, items: int, width: float) -> str:
        """The longest items are shortened to fit the width. None is lost, or two itemsets could print alike."""
        return clipped(text, width / self.snug) if items <= SPELT else clipped_list([text], width / self.snug)


class MiningView(View[Findings]):
    def set_up(self) -> None:
        data, last = self.job.baskets, self.steps[-1]
        self.baskets, self.n, self.items = data.baskets, len(data.baskets), ItemNames(map(data.shown, data.items))
        self.min_count, self.min_confidence = min_count(self.job), self.job[MIN_CONFIDENCE]
        self.is_complete = isinstance(last, Finished)
        self.ranked = last.ranked if isinstance(last, Finished) else ()

    @cached_property
    def by_item(self) -> Index:
        return Index(self.baskets)

    def result(self) -> Mapping[str, object]:
        def spelt(itemset: Itemset) -> list[str]:
            return [self.job.baskets.items[item] for item in itemset]

        itemsets = [{"items": spelt(s), "count": c, "support": c / self.n} for s, c in self.model.frequent.items()]
        rules = [
            {"antecedent": spelt(r.antecedent), "consequent": spelt(r.consequent), "count": r.both}
            | {"support": r.support, "confidence": r.confidence, "lift": r.lift}
            for r in self.ranked
        ]
        return {"complete": self.is_complete, "min_count": self.min_count, "itemsets": itemsets, "rules": rules}

    def tables(self) -> Sequence[ResultTable]:
        def shown(itemset: Itemset) -> str:
            return ", ".join(self.items.of(itemset))

        frequent, ranked = self.model.frequent, self.ranked
        itemsets = [[shown(itemset), count, count / self.n] for itemset, count in frequent.items()]
        rules = [[shown(r.antecedent), shown(r.consequent), r.both, r.support, r.confidence, r.lift] for r in ranked]
        return [
            Listing(heads(self.job, "itemset", "count", "support"), itemsets),
            Listing(heads(self.job, "antecedent", "consequent", "count", "support", "confidence", "lift"), rules),
            figures(self.job, min_count=self.min_count, complete=self.is_complete),
        ]

    def scores(self) -> Mapping[str, str]:
        return {
            self.say("mining.score.itemsets"): f"{len(self.model.frequent):,}",
            self.say("mining.score.rules"): f"{len(self.model.strong):,}",
        }


M = TypeVar("M", bound=MiningView)
