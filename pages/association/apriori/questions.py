"""What Apriori's search asks: single joins, prunes and counts as it plays, and whole levels on a sheet."""

from collections.abc import Iterable
from itertools import combinations
from math import comb

from dm_core.association.apriori import Checked, Counted, Joined, Kept, Paired, Pruned, Searching, Tallied
from dm_core.association.itemsets import Itemset
from dm_viz.lesson.parts import for_step
from dm_viz.lesson.questions import Blank, Bound, Question, Row

from ..common.questions import MiningQuestions
from ..common.view import CHARTED
from .view import READABLE, AprioriView

QUIZZED = 2
"""How many candidates of a level are asked about singly."""
FEW_ITEMS = 5
"""With so few, every itemset of a level's size is on offer."""
MOST_CANDIDATES = 120


class AprioriQuestions(MiningQuestions[AprioriView]):
    def bounds(self) -> list[Bound]:
        return [*super().bounds(), Bound("candidates", self.view.most_candidates, MOST_CANDIDATES)]

    @for_step
    def tallied(self, step: Tallied) -> Question | None:
        if len(step.levels[-1].counts) > QUIZZED or not self.view.is_small or self.view.item_count > CHARTED:
            return None
        row: Row = [self.say("mining.count"), self._count(step.candidate)]
        return self.ask(step, [row], "count", "quiz", itemset=self.items.braced(step.candidate))

    @for_step
    def paired(self, step: Paired) -> Question | None:
        frequent, first = step.levels[-2].frequent or (), step.parents[0]
        if len(step.levels[-1].candidates) > 1 or len(frequent) > READABLE:
            return None
        others = [s for s in frequent if s != first]
        overlapping = [s for s in others if len({*s, *first}) == step.round]
        rows = self._choice([s for s in others if s[:-1] == first[:-1]], others, overlap=overlapping)
        return self.ask(step, rows, "join", "quiz", itemset=self.items.braced(first))

    @for_step
    def checked(self, step: Checked) -> Question | None:
        level = step.levels[-1]
        if step.candidate not in level.candidates[: 2 * QUIZZED] or len(level.candidates) > READABLE:
            return None
        verdicts = [self.say("ask.count_it"), self.say("ask.prune_it")]
        blank = Blank(verdicts[step.candidate in level.faults], verdicts)
        return self.ask(step, [[blank]], "prune", "quiz", itemset=self.items.braced(step.candidate))

    @for_step
    def joined(self, step: Joined) -> Question | None:
        if not self.has_tables or step.round == 2 or not step.candidates:
            return None
        return self.ask(step, self._choice(step.candidates, self._offered(step), overlap=unions(step)), "join", "sheet")

    @for_step
    def pruned(self, step: Pruned) -> Question | None:
        level = step.levels[-1]
        left = [c for c in level.candidates if c not in level.faults]
        if not self.has_tables or not left:
            return None
        return self.ask(step, self._choice(left, self._offered(step), unpruned=level.candidates), "prune", "sheet")

    @for_step
    def counted(self, step: Counted) -> Question | None:
        """Beyond pairs, naming the candidates would answer the prune, so they go by their order."""
        if not self.has_tables:
            return None
        say, k = self.say, step.round
        rows: list[Row] = [
            [self.items.braced(c) if k <= 2 else say("ask.candidate", at=at), self._count(c)]
            for at, (c, _) in enumerate(step.counts, 1)
        ]
        prompt = say("ask.counted" if k <= 2 else "ask.counted.order", k=k)
        return Question(prompt, rows, say("hint.count"), head=[say("mining.itemset"), say("mining.count")], use="sheet")

    @for_step
    def kept(self, step: Kept) -> Question | None:
        level, least = step.levels[-1], self.view.min_count
        if not step.frequent or not (self.has_tables or len(level.candidates) <= READABLE):
            return None
        above = [c for c in step.frequent if level.counts[c] > least]
        rows = self._choice(step.frequent, self._offered(step) if self.has_tables else level.counts, strict=above)
        return self.ask(step, rows, "kept", "both" if self.has_tables else "quiz", least=least)

    def _offered(self, step: Searching) -> list[Itemset]:
        """More itemsets than belong in this level's tables, so that the options do not give the answer away."""
        k, items = step.round, sorted(self.view.by_item.rows)
        if len(items) <= FEW_ITEMS or k == 1:
            return list(combinations(items, k))
        left = sorted({item for itemset in step.levels[-2].frequent or () for item in itemset})
        return list(combinations(left, k)) if comb(len(left), k) <= 2 * READABLE else unions(step)

    def _count(self, itemset: Itemset) -> Blank:
        index = self.view.by_item
        any_item = len({row for item in itemset for row in index.rows[item]})
        return Blank(index.count(itemset), slips={"any": any_item, "exactly": self.view.baskets.count(itemset)})

    def _choice(self, right: Iterable[Itemset], options: Iterable[Itemset], **slips: Iterable[Itemset]) -> list[Row]:
        wrong = {name: frozenset(self.items.each(itemsets)) for name, itemsets in slips.items()}
        return [[Blank(frozenset(self.items.each(right)), self.items.each(options), slips=wrong)]]


def unions(step: Searching) -> list[Itemset]:
    """What comes of joining any two frequent itemsets of the level before that differ in one item."""
    pairs = combinations(step.levels[-2].frequent or (), 2)
    return sorted({union for a, b in pairs if len(union := tuple(sorted({*a, *b}))) == step.round})
