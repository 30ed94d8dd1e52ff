"""What FP-growth's search asks. Nothing is asked about the items of a conditional tree."""

from itertools import combinations

from dm_core.association.fp_growth import Built, Conditioned, Grown, Inserted, Ordered
from dm_viz.lesson.parts import for_step
from dm_viz.lesson.questions import Blank, Question, Row

from ..common.questions import MiningQuestions
from .view import FpGrowthView


class FpGrowthQuestions(MiningQuestions[FpGrowthView]):
    @for_step
    def ordered(self, step: Ordered) -> Question | None:
        if not self.has_tables or len(step.header) < 2:
            return None
        options = self.items.of(sorted([*step.header, *step.dropped]))
        rising = self.items.of(sorted(step.header, key=step.header.__getitem__))
        rows: list[Row] = []
        for at, name in enumerate(self.items.of(step.header)):
            rows.append([str(at + 1), Blank(name, options, slips={"rising": rising[at]})])
        return self.ask(step, rows, "ordered", "both", least=self.view.min_count)

    @for_step
    def inserted(self, step: Inserted) -> Question | None:
        if not (self.has_tables and step.basket and step.path):
            return None
        row: Row = [self.say("ask.new"), Blank(len(step.path) - step.shared, slips={"unshared": len(step.path)})]
        return self.ask(step, [row], "inserted", "quiz", items=self.items.braced(self.view.baskets[step.basket]))

    @for_step
    def built(self, step: Built) -> Question | None:
        if not (self.has_tables and step.nodes):
            return None
        row: Row = [self.say("sizes.nodes"), Blank(step.nodes, slips={"unshared": step.entries})]
        return self.ask(step, [row], "inserted", "sheet")

    @for_step
    def conditioned(self, step: Conditioned) -> Question | None:
        if not self.has_tables or len(step.suffix) > 1:
            return None
        say, tree = self.say, step.tree
        above = {node for end in tree.links[step.suffix[0]] for node in tree.trail(end)}
        rows: list[Row] = []
        for item, total in step.totals.items():
            own = sum(tree.counts[node] for node in tree.links[item] if node in above)
            slips = {"once": sum(item in path for path, _ in step.base), "own-count": own}
            rows.append([self.items[item], Blank(total, slips=slips)])
        prompt = say("ask.conditioned", item=self.items[step.suffix[0]])
        return Question(prompt, rows, say("hint.conditioned"), head=[say("column.item"), say("mining.count")])

    @for_step
    def grown(self, step: Grown) -> Question | None:
        order = list(step.tree.header)
        above = order[: order.index(step.suffix[0])]
        if not self.has_tables or len(step.suffix) > 1 or not step.patterns or len(above) > 4:
            return None
        parts = (part for size in range(len(above)) for part in combinations(above, size + 1))
        options = self.items.each(tuple(sorted(part + step.suffix)) for part in parts)
        found = Blank(frozenset(self.items.each(itemset for itemset, _ in step.patterns)), options)
        return self.ask(step, [[self.say("mining.frequent"), found]], "grown", "sheet", item=self.items[step.suffix[0]])
