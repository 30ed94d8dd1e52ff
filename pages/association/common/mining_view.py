"""All that a basket lesson shows after its search for itemsets: their list, the rules and the ending."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from dm_core.association.itemsets import Counts, Itemset
from dm_core.association.mining import GaveUp
from dm_core.association.rules import Collected, Findings, Finished, Mined, Rule, Sifted, Split, Tested
from dm_core.steps import Step
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Question
from dm_viz.lesson.results import Rows, figures, heads, yes_or_no
from dm_viz.lesson.view import View
from dm_viz.spec.spelling import spell
from dm_viz.text import tex
from dm_viz.text.numbers import percent
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import Panel, Sheet

from .baskets import LEFT, Names, Shelf
from .rule_charts import LISTED, RuleCharts
from .rule_questions import rule_question
from .support import MAX_SIZE, MIN_CONFIDENCE, MIN_COUNT, MIN_SUPPORT, min_count

COUNT_BOTH, COUNT_X = r"\mathrm{count}(X \cup Y)", r"\mathrm{count}(X)"


class MiningView(View[Findings]):
    """A lesson adds the steps of its own search, which are those that are not `Mined`."""

    def set_up(self) -> None:
        self.n, self.min_count = len(self.job.baskets.baskets), min_count(self.job)
        self.min_confidence = self.job[MIN_CONFIDENCE]
        self.names = Names(self.job)
        self.charts = RuleCharts(self.names, self.model.rules, self.min_confidence)

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.job, self.names)

    @abstractmethod
    def search_picture(self, step: Step) -> Sequence[Panel]: ...

    @abstractmethod
    def search_explain(self, step: Step) -> Explanation: ...

    @abstractmethod
    def search_ask(self, step: Step) -> Question | None: ...

    @abstractmethod
    def searched(self) -> tuple[Panel, Panel]:
        """The search as it ended, in the boxes TOP and RIGHT."""

    @abstractmethod
    def effort(self) -> tuple[str, Grid | None]:
        """A sentence, and perhaps a table, on the work that the search took."""

    def picture(self, step: Step) -> Sequence[Panel]:
        if not isinstance(step, Mined):
            return self.search_picture(step)
        tested = len(step.findings.rules)
        match step:
            case Tested():
                rule = step.rules[-1]
                shelf = self.shelf.plot(rule.antecedent, rule.consequent)
                return self.charts.bars(tested, 1), shelf, self.charts.scatter(tested, 1)
            case Split():
                count = len(step.rules)
                return (
                    self.charts.bars(tested, count),
                    self.shelf.plot(step.itemset),
                    self.charts.scatter(tested, count),
                )
            case Sifted():
                return self.charts.bars(tested, 0), self.shelf.plain, self.charts.scatter(tested, 0)
            case Finished() if step.ranked:
                return self.searched()[0], self.charts.sheet(step.ranked)
        main, beside = self.searched()
        return main, self._itemsets(step) if step.findings.frequent else self.shelf.plain, beside

    def _itemsets(self, step: Mined) -> Sheet:
        tops = set(step.maximal) if isinstance(step, Collected) else set()
        return self.sheet(
            self.say("mining.frequent.maximal" if tops else "mining.frequent"), step.findings.frequent, tops
        )

    def sheet(self, title: str, frequent: Counts, bold: Collection[Itemset] = ()) -> Sheet:
        """The longest first, since they imply the others."""
        listed = sorted(frequent, key=lambda itemset: (-len(itemset), -frequent[itemset]))[:LISTED]
        rows: list[list[Entry]] = [
            [Cell(self.names(s, 270), bold=s in bold), frequent[s], percent(frequent[s] / self.n)] for s in listed
        ]
        head = [self.say(key) for key in ("mining.itemset", "mining.count", "rule.support")]
        foot = self.say("mining.more", shown=LISTED, count=len(frequent)) * (len(frequent) > LISTED)
        return Sheet("itemsets", LEFT, Grid(head, rows, foot=foot), title)

    def explain(self, step: Step) -> Explanation:
        if not isinstance(step, Mined):
            return self.search_explain(step)
        say, found = self.say, len(step.findings.frequent)
        heading = say(f"mining.heading.{step.kind}")
        match step:
            case Collected():
                effort, grid = self.effort()
                return Explanation(heading, say.sentences(say("mining.collected", count=found), effort), grid=grid)
            case Tested():
                return Explanation(heading, self._verdict(step.rules[-1]), self._working(step.rules[-1]))
            case Split():
                strong = sum(rule.strong for rule in step.rules)
                text = say("rule.split", itemset=self.names(step.itemset), count=len(step.rules), strong=strong)
                formula = rf"\mathrm{{conf}}(X \Rightarrow Y) = {tex.frac(COUNT_BOTH, COUNT_X)} = "
                return Explanation(heading, text, [formula + tex.frac(step.rules[0].both, COUNT_X)], self._splits(step))
            case Sifted():
                text = say("rule.sifted", itemsets=step.itemsets, count=step.tested, strong=step.kept)
                return Explanation(heading, text)
            case Finished():
                return Explanation(heading, *self._finished(step))
        assert isinstance(step, GaveUp)
        why = say("mining.too_many.rules" if step.complete else "mining.too_many", budget=step.budget, count=found)
        advice = say("mining.suggest", share=spell(step.suggestion)) if step.suggestion else say("mining.hopeless")
        return Explanation(heading, say.sentences(why, advice), grid=self.effort()[1])

    def threshold(self) -> str:
        """The formula for the minimum count."""
        name = tex.text(self.say("mining.minimum"))
        if self.job[MIN_COUNT]:
            return f"{name} = {self.min_count}"
        share = self.job[MIN_SUPPORT]
        product = rf"\lceil {tex.n(share, 6)} \times {self.n} \rceil = \lceil {tex.n(share * self.n, 6)} \rceil"
        return f"{name} = {product} = {self.min_count}" if share * self.n > 1e-9 else f"{name} = 1"

    def _verdict(self, rule: Rule) -> str:
        x, y = self.names(rule.antecedent), self.names(rule.consequent)
        lean = "up" if rule.lift > 1 else "down" if rule.lift < 1 else "none"
        facts = {"x": x, "y": y, "holders": rule.antecedents, "both": rule.both, "least": percent(self.min_confidence)}
        return self.say.sentences(
            self.say("rule.kept" if rule.strong else "rule.dropped", **facts),
            self.say(f"rule.lean.{lean}", rate=percent(rule.base_rate)),
        )

    def _working(self, rule: Rule) -> list[str]:
        confidence = tex.frac(rule.both, rule.antecedents)
        lift = tex.frac(f"{rule.both}/{rule.antecedents}", f"{rule.consequents}/{rule.baskets}")
        x, y = f"X = {self.names.tex(rule.antecedent, 320)}", f"Y = {self.names.tex(rule.consequent, 320)}"
        return [
            *([rf"{x}, \quad {y}"] if self.names.width(self.names.bare(rule.itemset)) < 240 else [x, y]),
            rf"\mathrm{{conf}} = {tex.frac(COUNT_BOTH, COUNT_X)} = {confidence} = {tex.n(rule.confidence)}",
            rf"\mathrm{{lift}} = \frac{{\mathrm{{conf}}}}{{\mathrm{{count}}(Y)/n}} = {lift} = {tex.n(rule.lift)}",
        ]

    def _splits(self, step: Split) -> Grid:
        head = [self.say("rule.rule"), "count(X)", self.say("rule.confidence")]
        rows: list[list[Entry]] = [
            [
                Cell(text, "good" * r.strong, r.strong)
                for text in (self.charts.name(r, 215), r.antecedents, percent(r.confidence))
            ]
            for r in step.rules[:6]
        ]
        return Grid(head, rows, foot=self.say("grid.more", shown=6, count=len(step.rules)) * (len(step.rules) > 6))

    def _finished(self, step: Finished) -> tuple[str, list[str]]:
        say, findings, least = self.say, step.findings, percent(self.min_confidence)
        if not findings.rules:
            return say("rule.no_pairs" if findings.frequent else "rule.nothing", count=self.min_count), [
                self.threshold()
            ]
        if not step.ranked:
            best = max(findings.rules, key=lambda rule: rule.confidence)
            return say("rule.none", count=len(findings.rules), least=least), self._working(best)
        text = say("rule.finished", itemsets=len(findings.frequent), strong=len(step.ranked), least=least)
        misleading = [rule for rule in step.ranked if rule.lift < 1]
        rule = (
            min(misleading, key=lambda rule: rule.lift) if misleading else max(step.ranked, key=lambda rule: rule.lift)
        )
        facts = {
            "rule": self.charts.name(rule),
            "confidence": percent(rule.confidence),
            "rate": percent(rule.base_rate),
        }
        remark = say("rule.misleading" if misleading else "rule.liveliest", **facts)
        return say.sentences(text, remark), self._working(rule)

    def ask(self, step: Step) -> Question | None:
        return rule_question(step, self.model, self.charts) if isinstance(step, Mined) else self.search_ask(step)

    def statement(self) -> Explanation:
        task = self.say("statement", count=self.min_count)
        limit = self.say("mining.up_to", size=self.job[MAX_SIZE]) if self.job[MAX_SIZE] else ""
        rules = self.say("rule.statement", least=percent(self.min_confidence))
        return Explanation(self.say("title"), self.say.sentences(task, limit, rules))

    def result(self) -> Mapping[str, object]:
        def spelt(itemset: Itemset) -> list[str]:
            return [self.job.baskets.items[item] for item in itemset]

        last = self.steps[-1]
        return {
            "complete": isinstance(last, Finished),
            "min_count": self.min_count,
            "itemsets": [
                {"items": spelt(s), "count": c, "support": c / self.n} for s, c in self.model.frequent.items()
            ],
            "rules": [
                {"antecedent": spelt(r.antecedent), "consequent": spelt(r.consequent), "count": r.both}
                | {"support": r.support, "confidence": r.confidence, "lift": r.lift}
                for r in (last.ranked if isinstance(last, Finished) else ())
            ],
        }

    def tables(self) -> list[Rows]:
        job, last = self.job, self.steps[-1]

        def shown(itemset: Itemset) -> str:
            return ", ".join(job.data.shown(job.baskets.items[item]) for item in itemset)

        itemsets = [[shown(itemset), count, count / self.n] for itemset, count in self.model.frequent.items()]
        rules = [
            [shown(rule.antecedent), shown(rule.consequent), rule.both, rule.support, rule.confidence, rule.lift]
            for rule in (last.ranked if isinstance(last, Finished) else ())
        ]
        return [
            [heads(job, "itemset", "count", "support"), *itemsets],
            [heads(job, "antecedent", "consequent", "count", "support", "confidence", "lift"), *rules],
            figures(job, min_count=self.min_count, complete=yes_or_no(job, isinstance(last, Finished))),
        ]

    def scores(self) -> Mapping[str, str]:
        return {
            self.say("mining.score.itemsets"): f"{len(self.model.frequent):,}",
            self.say("mining.score.rules"): f"{len(self.model.strong):,}",
        }
