"""Rules as pictures: a bar for each confidence against the minimum, and all the rules by confidence and lift."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dm_core.association.rules import Rule
from dm_viz.text.names import Joined
from dm_viz.text.numbers import fixed, percent
from dm_viz.views.chart import ticks
from dm_viz.views.colours import tint
from dm_viz.views.grid import Cell, Entry, Grid, window
from dm_viz.views.marks import HEAD, Areas, Axis, Key, Labels, Lines, Mark, Plot, Points, Sheet
from dm_viz.views.shapes import boxes, segments

from .baskets import BOTTOM, RIGHT, TOP, Names

BARS = 12
DOTS = 500
LISTED = 200
"""A table on the stage scrolls through this many rows."""


class RuleCharts:
    def __init__(self, names: Names, rules: Sequence[Rule], min_confidence: float) -> None:
        self.names, self.say, self.rules, self.minimum = names, names.say, rules, min_confidence

    def name(self, rule: Rule, width: float = 380) -> str:
        whole = Joined(self.names.joined(rule.antecedent), " ⇒ ", self.names.joined(rule.consequent))
        return self.names.fitted(whole, len(rule.itemset), width)

    def bars(self, tested: int, in_hand: int) -> Plot:
        """A page of the rules. The first `tested` have their figures, and the last `in_hand` of those are lit."""
        page = window(len(self.rules), max(tested - 1, 0), BARS)
        if tested - in_hand < page.start:
            page = range(tested - in_hand, min(tested - in_hand + BARS, len(self.rules)))
        rules = [self.rules[at] for at in page]
        titles = [self.name(rule, 280) for rule in rules]
        left = 16 + max(70, max(map(self.names.width, titles), default=0))
        right, top, pitch = TOP.width - 165, HEAD + 22, 24.5
        y = top + pitch * (np.arange(len(rules)) + 0.5)
        done = rules[: tested - page.start]
        known, lit = y[: len(done)], y[max(0, tested - in_hand - page.start) : len(done)]
        ends = left + (right - left) * np.array([rule.confidence for rule in done])
        rates = left + (right - left) * np.array([rule.base_rate for rule in done])
        strong = np.array([rule.strong for rule in done], dtype=bool)
        cut = left + (right - left) * self.minimum
        marks: list[Mark] = [
            Areas("lit", boxes(0, lit - pitch / 2, TOP.width, lit + pitch / 2), "lit"),
            Areas("tracks", boxes(left, y - 7, right, y + 7), tint("faint", 0.16)),
            Areas("strong", boxes(left, known[strong] - 7, ends[strong], known[strong] + 7), tint("good", 0.7)),
            Areas("weak", boxes(left, known[~strong] - 7, ends[~strong], known[~strong] + 7), tint("faint", 0.7)),
            Lines("minimum", segments((cut, top - 3), (cut, top + pitch * len(rules))), "bad", dash="dot"),
            Points("rates", np.column_stack([rates, known]), "ink", shape="diamond", size=9, hover=self._hover(done)),
            Labels(
                "rules",
                np.column_stack([0 * y + left - 8, y]),
                titles,
                ["ink" if at < tested else "faint" for at in page],
                align="right",
            ),
            Labels(
                "confidences",
                np.column_stack([0 * known + right + 8, known]),
                [f"{r.both}/{r.antecedents} = {percent(r.confidence)}{' ✓' * r.strong}" for r in done],
                np.where(strong, "good", "soft"),
                size=12,
                align="left",
            ),
            Labels(
                "lifts",
                np.column_stack([0 * known + TOP.width - 4, known]),
                [fixed(rule.lift, 2) for rule in done],
                ["bad" if rule.lift < 1 else "ink" for rule in done],
                size=12,
                align="right",
            ),
            Labels(
                "heads",
                np.array([[min(cut, right - 10), top - 12], [right + 66, top - 12], [TOP.width - 21, top - 12]]),
                [
                    self.say("rule.minimum", share=percent(self.minimum)),
                    self.say("rule.confidence"),
                    self.say("rule.lift"),
                ],
                ["bad", "soft", "soft"],
                size=12,
            ),
        ]
        legend = [
            Key(self.say("rule.strong"), tint("good", 0.7), "area"),
            Key(self.say("rule.weak"), tint("faint", 0.7), "area"),
            Key(self.say("rule.rate"), "ink", "diamond"),
        ]
        title = self.say("rule.page", first=page.start + 1, last=page.stop, count=len(self.rules))
        return Plot("rules", TOP, marks, title=title, legend=legend)

    def _hover(self, rules: Sequence[Rule]) -> list[str]:
        return [
            self.say(
                "rule.hover",
                rule=self.name(r, 500),
                confidence=percent(r.confidence),
                rate=percent(r.base_rate),
                lift=r.lift,
            )
            for r in rules
        ]

    @cached_property
    def _dots(self) -> tuple[list[int], list[str], tuple[Axis, Axis]]:
        """The rules that are drawn, evenly spaced if there are too many, with their hover texts and the axes."""
        drawn = list(range(0, len(self.rules), -(-len(self.rules) // DOTS)))
        drawn = sorted({*drawn, *range(min(len(self.rules), DOTS // 4))})
        top = max(1.2, *(self.rules[at].lift for at in drawn))
        x = Axis(-0.03, 1.06, self.say("rule.confidence"), {0: "0", 0.5: "50%", 1: "100%"})
        y = Axis(0, 1.1 * top, self.say("rule.lift"), ticks(0, 1.1 * top, 4))
        return drawn, self._hover([self.rules[at] for at in drawn]), (x, y)

    def scatter(self, tested: int, in_hand: int) -> Plot:
        drawn, hover, axes = self._dots
        rules = [self.rules[at] for at in drawn if at < tested]
        xy = np.array([(rule.confidence, rule.lift) for rule in rules])
        strong = np.array([rule.strong for rule in rules])
        lines = segments([(self.minimum, 0), (-1, 1)], [(self.minimum, axes[1].high), (2, 1)])
        marks: list[Mark] = [
            Lines("limits", lines, "soft", width=1, dash="dot"),
            Points(
                "rules",
                xy,
                np.where(strong, "good", "faint"),
                shape=np.where(strong, "circle", "x"),
                size=8 if len(drawn) < 150 else 5,
                edge_width=0,
                hover=hover[: len(rules)],
            ),
            Points("hand", xy[len(xy) - in_hand :], "focus", shape="circle-open", size=16, edge="focus", edge_width=2),
        ]
        title = self.say("rule.all") if len(rules) == tested else self.say("rule.some", shown=len(rules), count=tested)
        return Plot("lifts", RIGHT, marks, axes, title=title)

    def sheet(self, ranked: Sequence[Rule]) -> Sheet:
        head = [self.say(f"rule.{column}") for column in ("rule", "support", "confidence", "lift")]
        rows: list[list[Entry]] = [
            [
                self.name(rule, 400),
                percent(rule.support) if rule.support >= 0.01 else f"{rule.both}/{rule.baskets}",
                f"{rule.both}/{rule.antecedents} = {percent(rule.confidence)}",
                Cell(fixed(rule.lift, 2), "bad" * (rule.lift < 1), rule.lift < 1),
            ]
            for rule in ranked[:LISTED]
        ]
        title = self.say("rule.ranked" if len(ranked) <= LISTED else "rule.best", count=len(ranked), shown=LISTED)
        return Sheet("strong", BOTTOM, Grid(head, rows), title)
