"""The working for the rules and the ending, and what any search needs: the minimum count and a table of itemsets."""

import math
from abc import abstractmethod
from collections.abc import Sequence

from dm_core.association.itemsets import Itemset
from dm_core.association.mining import GaveUp
from dm_core.association.rules import Collected, Finished, Rule, Sifted, Split, Tested
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.spec.spelling import spell
from dm_viz.text import tex
from dm_viz.text.numbers import percent
from dm_viz.views.grid import Cell, Entry, Grid, left_out, window
from dm_viz.views.shapes import clipped

from .settings import MIN_COUNT, MIN_SUPPORT
from .view import M

COUNT_X = r"\mathrm{count}(X)"
CONFIDENCE = tex.frac(r"\mathrm{count}(X \cup Y)", COUNT_X)


class MiningWorking(Working[M]):
    def set_up(self) -> None:
        self.items, self.n, self.min_count = self.view.items, self.view.n, self.view.min_count

    @abstractmethod
    def effort(self) -> tuple[str, Grid | None]:
        """A sentence, and perhaps a table, on the work that the search took."""

    @for_step
    def collected(self, step: Collected) -> Explanation:
        effort, grid = self.effort()
        text = self.say("mining.collected", count=len(step.findings.frequent))
        return Explanation(self.heading(step), self.say.sentences(text, effort), grid=grid)

    @for_step
    def tested(self, step: Tested) -> Explanation:
        say, rule = self.say, step.rules[-1]
        x, y = self.items.braced(rule.antecedent), self.items.braced(rule.consequent)
        key, least = "rule.kept" if rule.strong else "rule.dropped", percent(self.view.min_confidence)
        verdict = say(key, x=x, y=y, holders=rule.antecedents, both=rule.both, least=least)
        lean = "up" if rule.lift > 1 else "down"
        remark = say("rule.lean.none" if rule.lift == 1 else f"rule.lean.{lean}", rate=percent(rule.base_rate))
        return Explanation(self.heading(step), say.sentences(verdict, remark), self._measures(rule))

    @for_step
    def split(self, step: Split) -> Explanation:
        say, count, strong = self.say, len(step.rules), sum(rule.strong for rule in step.rules)
        text = say("rule.split", itemset=self.items.braced(step.itemset), count=count, strong=strong)
        formula = rf"\mathrm{{conf}}(X \Rightarrow Y) = {CONFIDENCE} = {tex.frac(step.rules[0].both, COUNT_X)}"
        rows = []
        for rule in step.rules[:6]:
            texts = self.items.rule(rule, 215), rule.antecedents, percent(rule.confidence)
            rows.append([Cell(entry, "good" if rule.strong else "", rule.strong) for entry in texts])
        grid = Grid([say("rule.rule"), "count(X)", say("rule.confidence")], rows).part_of(count, say)
        return Explanation(self.heading(step), text, [formula], grid)

    @for_step
    def sifted(self, step: Sifted) -> Explanation:
        text = self.say("rule.sifted", itemsets=step.itemsets, count=step.tested, strong=step.kept)
        return Explanation(self.heading(step), text)

    @for_step
    def finished(self, step: Finished) -> Explanation:
        say, heading, least = self.say, self.heading(step), percent(self.view.min_confidence)
        frequent, rules = step.findings.frequent, step.findings.rules
        if not rules:
            text = say("rule.no_pairs" if frequent else "rule.nothing", count=self.min_count)
            return Explanation(heading, text, [self.threshold()])
        if not step.ranked:
            best = max(rules, key=lambda rule: rule.confidence)
            return Explanation(heading, say("rule.none", count=len(rules), least=least), self._measures(best))
        key, rule = "rule.misleading", min(step.ranked, key=lambda rule: rule.lift)
        if rule.lift >= 1:
            key, rule = "rule.liveliest", max(step.ranked, key=lambda rule: rule.lift)
        text = say("rule.finished", itemsets=len(frequent), strong=len(step.ranked), least=least)
        remark = say(key, rule=self.items.rule(rule), confidence=percent(rule.confidence), rate=percent(rule.base_rate))
        return Explanation(heading, say.sentences(text, remark), self._measures(rule))

    @for_step
    def gave_up(self, step: GaveUp) -> Explanation:
        say, found = self.say, len(step.findings.frequent)
        why = say("mining.too_many.rules" if step.complete else "mining.too_many", budget=step.budget, count=found)
        advice = say("mining.suggest", share=spell(step.suggestion)) if step.suggestion else say("mining.hopeless")
        return Explanation(self.heading(step), say.sentences(why, advice), grid=self.effort()[1])

    def _measures(self, rule: Rule) -> list[str]:
        lift = tex.frac(f"{rule.both}/{rule.antecedents}", f"{rule.consequents}/{rule.baskets}")
        x, y = f"X = {self.items.tex(rule.antecedent, 320)}", f"Y = {self.items.tex(rule.consequent, 320)}"
        return [
            *([rf"{x}, \quad {y}"] if self.items.width(self.items.bare(rule.itemset)) < 240 else [x, y]),
            rf"\mathrm{{conf}} = {CONFIDENCE} = {tex.frac(rule.both, rule.antecedents)} = {tex.n(rule.confidence)}",
            rf"\mathrm{{lift}} = \frac{{\mathrm{{conf}}}}{{\mathrm{{count}}(Y)/n}} = {lift} = {tex.n(rule.lift)}",
        ]

    def threshold(self) -> str:
        """The formula for the minimum count."""
        name, share = tex.text(self.say("mining.minimum")), self.job[MIN_SUPPORT]
        if self.job[MIN_COUNT] or share * self.n <= 1e-9:
            return f"{name} = {self.min_count}"
        product = rf"\lceil {tex.n(share, 6)} \times {self.n} \rceil = \lceil {tex.n(share * self.n, 6)} \rceil"
        return f"{name} = {product} = {self.min_count}"

    def table(
        self,
        entries: Sequence[tuple[Itemset, Cell]],
        total: int,
        lit: int = -1,
        *,
        height: int = 6,
        key: str = "mining.itemset",
        value: str = "mining.count",
    ) -> Grid | None:
        """Some of `total` itemsets with a value each, in as many columns as fit, headed by `key` and `value`."""
        if not entries:
            return None
        items, head = self.items, [self.say(key), self.say(value)]
        sample = [entries[at] for at in window(len(entries), max(lit, 0), 3 * height)]
        widest = max(items.width(items.braced(itemset) + str(cell.value)) for itemset, cell in sample)
        if widest > 385:
            lines: list[list[Entry]] = []
            for itemset, cell in entries[: height // 2]:
                text = clipped(f"{head[1]}: {cell.value}", 385 / items.snug)
                lines += [[items.braced(itemset)], [cell._replace(value=text, colour=cell.colour or "soft")]]
            return Grid((), lines, foot=left_out(self.say, len(lines) // 2, total, "mining.more"))
        fitting = max(1, min(3, int(420 // (max(widest, 75) + 38))))
        across = min(fitting, math.ceil(len(entries) / height))
        pairs = []
        for at in window(len(entries), max(lit, 0), across * height):
            itemset, cell = entries[at]
            cell = cell._replace(shade="lit" if at == lit else "")
            pairs.append([cell._replace(value=items.braced(itemset)), cell])
        down = math.ceil(len(pairs) / across)
        rows = [[cell for pair in pairs[row::down] for cell in pair] for row in range(down)]
        # Blank columns keep a short table from spreading, with each value far from its itemset.
        spare = ["\u2007" * 14] * (fitting - across)
        return Grid(head * across + spare, rows, foot=left_out(self.say, len(pairs), total, "mining.more"))
