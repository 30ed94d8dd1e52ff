"""The chart of which basket holds what, and all that follows a search: the itemsets and the rules."""

import math
from abc import abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from dm_core.association.itemsets import Counts, Itemset
from dm_core.association.rules import Collected, Finished, Mined, Rule, Sifted, Split, Tested
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.spec.sizes import FEW_ROWS
from dm_viz.text.numbers import fixed, percent
from dm_viz.views.chart import ticks
from dm_viz.views.colours import tint
from dm_viz.views.grid import Cell, Entry, Grid, window
from dm_viz.views.marks import HEAD, Areas, Axis, Box, Key, Labels, Lines, Mark, Panel, Plot, Points, Sheet
from dm_viz.views.shapes import boxes, clipped, midpoints, segments, spots, text_width

from .view import CHARTED, M

TOP, BOTTOM = Box(0, 0, 660, 342), Box(0, 346, 660, 204)
LEFT, RIGHT = Box(0, 346, 420, 204), Box(424, 346, 236, 204)
LISTED = 200
"""A table on the stage scrolls through this many rows."""
BARS, DOTS = 12, 500
STRONG, WEAK = tint("good", 0.7), tint("faint", 0.7)


class MiningPicture(Picture[M]):
    def set_up(self) -> None:
        self.items, rows = self.view.items, self.view.by_item.rows
        self.commonest = sorted(rows, key=lambda item: (-len(rows[item]), item))[:CHARTED]

    @abstractmethod
    def searched(self) -> tuple[Plot, Plot]:
        """The search as it ended, in the boxes TOP and RIGHT."""

    @for_step
    def mined(self, step: Mined, maximal: Collection[Itemset] = ()) -> Sequence[Panel]:
        (main, beside), frequent = self.searched(), step.findings.frequent
        title = self.say("mining.frequent.maximal" if maximal else "mining.frequent")
        return main, self.itemsets(title, frequent, maximal) if frequent else self.all_baskets, beside

    @for_step
    def collected(self, step: Collected) -> Sequence[Panel]:
        return self.mined(step, set(step.maximal))

    @for_step
    def tested(self, step: Tested) -> Sequence[Panel]:
        return self._rules(step, 1, self.holding(step.rules[-1].antecedent, step.rules[-1].consequent))

    @for_step
    def split(self, step: Split) -> Sequence[Panel]:
        return self._rules(step, len(step.rules), self.holding(step.itemset))

    @for_step
    def sifted(self, step: Sifted) -> Sequence[Panel]:
        return self._rules(step, 0, self.all_baskets)

    @for_step
    def finished(self, step: Finished) -> Sequence[Panel]:
        if not step.ranked:
            return self.mined(step)
        head = [self.say(f"rule.{column}") for column in ("rule", "support", "confidence", "lift")]
        rows: list[list[Entry]] = [
            [
                self.items.rule(rule, 400),
                percent(rule.support) if rule.support >= 0.01 else f"{rule.both}/{rule.baskets}",
                confidence(rule),
                Cell(fixed(rule.lift, 2), "bad" if rule.lift < 1 else "", bold=rule.lift < 1),
            ]
            for rule in step.ranked[:LISTED]
        ]
        count = len(step.ranked)
        title = self.say("rule.ranked" if count <= LISTED else "rule.best", count=count, shown=LISTED)
        return self.searched()[0], Sheet("strong", BOTTOM, Grid(head, rows), title)

    @cached_property
    def all_baskets(self) -> Plot:
        return self.holding(())

    def holding(self, itemset: Itemset, then: Itemset = ()) -> Plot:
        """A row for each item and a column for each basket, so that counting is reading down the columns.

        The baskets that hold the itemset are lit. Those of them that lack the items of `then` are crossed.
        """
        view, baskets = self.view, self.view.baskets
        holders = view.by_item.holders(itemset) if itemset else ()
        items = sorted(islice(dict.fromkeys([*itemset, *then, *self.commonest]), CHARTED))
        # Of many baskets, half of those shown are holders.
        rows = sorted(islice(dict.fromkeys([*holders[: FEW_ROWS // 2], *range(min(FEW_ROWS, view.n))]), FEW_ROWS))
        titles, heads = [clipped(self.items[item], 112, 12) for item in items], self.named(rows)
        left, top = 12 + max(self.items.width(title, 12) for title in titles), HEAD + 17
        wide, tall = min(64, (LEFT.width - left - 6) / len(rows)), min(30, (LEFT.height - HEAD - 34) / len(items))
        x, y = midpoints(left, wide, len(rows)), midpoints(top, tall, len(items))
        right, bottom = left + wide * len(rows), top + tall * len(items)
        lit = x[np.isin(rows, holders)]
        whole = [set(then) <= set(baskets[row]) for row in rows if row in holders]
        in_hand = dict.fromkeys(itemset, "accent") | dict.fromkeys(then, "c1")
        held = [(i, j) for i, item in enumerate(items) for j, row in enumerate(rows) if item in baskets[row]]
        dots = Points(
            "held",
            np.array([(x[j], y[i]) for i, j in held]),
            [in_hand.get(items[i], "faint" if itemset else "soft") for i, _ in held],
            shape=["square" if items[i] in then else "circle" for i, _ in held],
            size=min(13, 0.7 * min(wide, tall)),
            hover=[f"{heads[j]}: {self.items.bare(baskets[rows[j]], 420)}" for _, j in held],
        )
        tones, signs = [in_hand.get(item, "soft") for item in items], np.where(whole, "✓", "✗")
        heads_fit = all(text_width(head, 11) <= wide + 1 for head in heads)
        marks: list[Mark | None] = [
            Areas("holders", boxes(lit - wide / 2 + 1, HEAD, lit + wide / 2 - 1, bottom + 15, 4), tint("focus", 0.24)),
            Lines("shelves", segments(spots(left, y), spots(right, y)), "line"),
            Labels("items", spots(left - 6, y), titles, tones, size=12, align="right"),
            Labels("baskets", spots(x, top - 8), heads, "soft", size=11) if heads_fit else None,
            dots,
            Labels("ticks", spots(lit, bottom + 6), signs, np.where(whole, "good", "bad"), bold=True),
        ]
        kinds = len(view.by_item.rows)
        key = "whole" if view.is_small else "baskets"
        if len(items) < kinds:
            key = "part"
        title = self.say(f"mining.shelf.{key}", rows=len(rows), n=view.n, items=len(items), kinds=kinds)
        return Plot("baskets", LEFT, marks, title=title)

    def itemsets(self, title: str, frequent: Counts, bold: Collection[Itemset] = ()) -> Sheet:
        """The longest first, since they imply the others."""
        listed = sorted(frequent, key=lambda itemset: (-len(itemset), -frequent[itemset]))[:LISTED]
        rows: list[list[Entry]] = [
            [Cell(self.items.braced(s, 270), bold=s in bold), frequent[s], percent(frequent[s] / self.view.n)]
            for s in listed
        ]
        head = [self.say(key) for key in ("mining.itemset", "mining.count", "rule.support")]
        foot = self.say("mining.more", shown=LISTED, count=len(frequent)) if len(frequent) > LISTED else ""
        return Sheet("itemsets", LEFT, Grid(head, rows, foot=foot), title)

    def _rules(self, step: Mined, in_hand: int, baskets: Plot) -> Sequence[Panel]:
        """The rules tested so far have their figures, and the last `in_hand` of them are lit."""
        tested = len(step.findings.rules)
        return self._bars(tested, in_hand), baskets, self._scatter(tested, in_hand)

    def _bars(self, tested: int, in_hand: int) -> Plot:
        say, rules, minimum = self.say, self.view.model.rules, self.view.min_confidence
        start = min(window(len(rules), tested - 1, BARS).start, tested - in_hand)
        page = rules[start : start + BARS]
        done = page[: tested - start]
        titles = [self.items.rule(rule, 280) for rule in page]
        left, right = 16 + max(70, *map(self.items.width, titles)), TOP.width - 165
        top, pitch = HEAD + 22, 24.5
        y = midpoints(top, pitch, len(page))
        known, lit = y[: len(done)], y[tested - in_hand - start : len(done)]
        ends, rates = left + (right - left) * np.array([(rule.confidence, rule.base_rate) for rule in done]).T
        strong, cut = np.array([rule.strong for rule in done]), left + (right - left) * minimum
        inks, verdicts = ["ink"] * len(done) + ["faint"] * (len(page) - len(done)), np.where(strong, "good", "soft")
        figures = [f"{confidence(rule)} ✓" if rule.strong else confidence(rule) for rule in done]
        lifts, tones = [fixed(rule.lift, 2) for rule in done], ["bad" if rule.lift < 1 else "ink" for rule in done]
        heads = [say("rule.minimum", share=percent(minimum)), say("rule.confidence"), say("rule.lift")]
        head_spots = spots([min(cut, right - 10), right + 66, TOP.width - 21], top - 12)
        marks: list[Mark] = [
            Areas("lit", boxes(0, lit - pitch / 2, TOP.width, lit + pitch / 2), "lit"),
            Areas("tracks", boxes(left, y - 7, right, y + 7), tint("faint", 0.16)),
            Areas("strong", boxes(left, known[strong] - 7, ends[strong], known[strong] + 7), STRONG),
            Areas("weak", boxes(left, known[~strong] - 7, ends[~strong], known[~strong] + 7), WEAK),
            Lines("minimum", segments((cut, top - 3), (cut, top + pitch * len(page))), "bad", dash="dot"),
            Points("rates", spots(rates, known), "ink", shape="diamond", size=9, hover=list(map(self._hover, done))),
            Labels("rules", spots(left - 8, y), titles, inks, align="right"),
            Labels("confidences", spots(right + 8, known), figures, verdicts, size=12, align="left"),
            Labels("lifts", spots(TOP.width - 4, known), lifts, tones, size=12, align="right"),
            Labels("heads", head_spots, heads, ["bad", "soft", "soft"], size=12),
        ]
        legend = [Key(say("rule.strong"), STRONG, "area"), Key(say("rule.weak"), WEAK, "area")]
        title = say("rule.page", first=start + 1, last=start + len(page), count=len(rules))
        return Plot("rules", TOP, marks, title=title, legend=[*legend, Key(say("rule.rate"), "ink", "diamond")])

    def _hover(self, rule: Rule) -> str:
        shares = {"confidence": percent(rule.confidence), "rate": percent(rule.base_rate)}
        return self.say("rule.hover", rule=self.items.rule(rule, 500), lift=rule.lift, **shares)

    @cached_property
    def _dots(self) -> dict[int, str]:
        """The hover text of each rule that is drawn. Of too many, those are the first and some evenly spaced."""
        rules = self.view.model.rules
        drawn = {*range(0, len(rules), math.ceil(len(rules) / DOTS)), *range(min(len(rules), DOTS // 4))}
        return {at: self._hover(rules[at]) for at in sorted(drawn)}

    def _scatter(self, tested: int, in_hand: int) -> Plot:
        say, rules, minimum = self.say, self.view.model.rules, self.view.min_confidence
        top = 1.1 * max(1.2, *(rules[at].lift for at in self._dots))
        x = Axis(-0.03, 1.06, say("rule.confidence"), {0: "0", 0.5: "50%", 1: "100%"})
        y = Axis(0, top, say("rule.lift"), ticks(0, top, 4))
        shown = [at for at in self._dots if at < tested]
        xy = np.array([(rules[at].confidence, rules[at].lift) for at in shown])
        strong, hover = [rules[at].strong for at in shown], [self._dots[at] for at in shown]
        tones, shapes = np.where(strong, "good", "faint"), np.where(strong, "circle", "x")
        marks: list[Mark] = [
            Lines("limits", segments([(minimum, 0), (-1, 1)], [(minimum, top), (2, 1)]), "soft", width=1, dash="dot"),
            Points("rules", xy, tones, shape=shapes, size=8 if len(self._dots) < 150 else 5, edge_width=0, hover=hover),
            Points("hand", xy[len(xy) - in_hand :], "focus", shape="circle-open", size=16, edge="focus", edge_width=2),
        ]
        title = say("rule.all") if len(shown) == tested else say("rule.some", shown=len(shown), count=tested)
        return Plot("lifts", RIGHT, marks, (x, y), title=title)


def confidence(rule: Rule) -> str:
    return f"{rule.both}/{rule.antecedents} = {percent(rule.confidence)}"
