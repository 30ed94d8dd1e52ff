"""What Apriori's search asks: single joins, prunes and counts as it plays, and whole levels on a sheet."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb

from dm_core.association.apriori import (
    READABLE,
    Checked,
    Counted,
    Joined,
    Kept,
    Level,
    Paired,
    Pruned,
    Searching,
    Tallied,
)
from dm_core.association.itemsets import Itemset
from dm_viz.lesson.questions import Blank, Bound, Question, within
from dm_viz.spec.sizes import BY_HAND

from ..common.baskets import Names, Shelf

QUIZZED = 2
"""How many candidates of a level are asked about singly."""
FEW_ITEMS = 5
"""With so few, every itemset of a level's size is on offer."""
MOST_CANDIDATES = 120


class Questions:
    """A sheet's tables offer more itemsets than belong, so that the options do not give the answer away."""

    def __init__(self, names: Names, shelf: Shelf, min_count: int, levels: Sequence[Level]) -> None:
        self.names, self.say, self.shelf, self.min_count = names, names.say, shelf, min_count
        self.bounds = [
            Bound("baskets", len(shelf.data.baskets), BY_HAND),
            Bound("candidates", max(len(level.candidates) for level in levels), MOST_CANDIDATES),
        ]
        self.has_sheet = within(self.bounds)

    def ask(self, step: Searching) -> Question | None:
        say, k, level = self.say, step.round, step.levels[-1]
        every = self._offered(step) if isinstance(step, Joined | Pruned | Counted | Kept) else []
        match step:
            case Tallied() if len(level.counts) <= QUIZZED and self.shelf.is_whole:
                prompt = say("ask.tallied", itemset=self.names(step.candidate))
                return Question(
                    prompt, [[say("mining.count"), self._count(step.candidate)]], say("hint.count"), use="quiz"
                )
            case Paired() if len(level.candidates) == 1 and len(frequent := step.levels[-2].frequent or ()) <= READABLE:
                first = step.parents[0]
                others = [s for s in frequent if s != first]
                overlapping = [s for s in others if len({*s, *first}) == k]
                blank = self._choice([s for s in others if s[:-1] == first[:-1]], others, overlap=overlapping)
                return Question(say("ask.paired", itemset=self.names(first)), [[blank]], say("hint.join"), use="quiz")
            case Checked() if step.candidate in level.candidates[: 2 * QUIZZED] and len(level.candidates) <= READABLE:
                verdicts = [say("ask.count_it"), say("ask.prune_it")]
                blank = Blank(verdicts[step.candidate in level.faults], verdicts)
                return Question(
                    say("ask.checked", itemset=self.names(step.candidate)), [[blank]], say("hint.prune"), use="quiz"
                )
            case Joined() if k > 2 and every and step.candidates:
                blank = self._choice(step.candidates, every, overlap=_unions(step))
                return Question(say("ask.joined", k=k), [[blank]], say("hint.join"), use="sheet")
            case Pruned() if every and len(step.pruned) < len(level.candidates):
                blank = self._choice(
                    [c for c in level.candidates if c not in level.faults], every, unpruned=level.candidates
                )
                return Question(say("ask.pruned", k=k), [[blank]], say("hint.prune"), use="sheet")
            case Counted() if every:
                return self._counts(step)
            case Kept() if step.frequent and (every or len(level.candidates) <= READABLE):
                above = [c for c in step.frequent if level.counts[c] > self.min_count]
                blank = self._choice(step.frequent, every or list(level.counts), strict=above)
                prompt = say("ask.kept", k=k, least=self.min_count)
                return Question(prompt, [[blank]], say("hint.kept"), use="both" if every else "quiz")
        return None

    def _offered(self, step: Searching) -> list[Itemset]:
        """The itemsets to choose from in this level's tables; none if the run has no sheet."""
        k, items = step.round, sorted(self.shelf.index.rows)
        if not self.has_sheet:
            return []
        if len(items) <= FEW_ITEMS or k == 1:
            return list(combinations(items, k))
        left = sorted({item for itemset in step.levels[-2].frequent or () for item in itemset})
        return list(combinations(left, k)) if comb(len(left), k) <= 2 * READABLE else _unions(step)

    def _counts(self, step: Counted) -> Question:
        """Beyond pairs, naming the candidates would answer the prune, so they go by their order."""
        say, k = self.say, step.round
        rows: list[list[str | Blank]] = [
            [self.names(c) if k <= 2 else say("ask.candidate", at=at), self._count(c)]
            for at, (c, _) in enumerate(step.counts, 1)
        ]
        prompt = say("ask.counted" if k <= 2 else "ask.counted.order", k=k)
        return Question(prompt, rows, say("hint.count"), head=[say("mining.itemset"), say("mining.count")], use="sheet")

    def _count(self, itemset: Itemset) -> Blank:
        rows = self.shelf.index.rows
        any_item = len({row for item in itemset for row in rows[item]})
        return Blank(
            self.shelf.index.count(itemset), slips={"any": any_item, "exactly": self.shelf.data.baskets.count(itemset)}
        )

    def _choice(self, right: Iterable[Itemset], options: Sequence[Itemset], **slips: Iterable[Itemset]) -> Blank:
        each = self.names.each
        return Blank(
            frozenset(each(right)), each(options), slips={name: frozenset(each(wrong)) for name, wrong in slips.items()}
        )


def _unions(step: Searching) -> list[Itemset]:
    """What comes of joining any two frequent itemsets of the level before that differ in one item."""
    pairs = combinations(step.levels[-2].frequent or (), 2)
    return sorted({union for a, b in pairs if len(union := tuple(sorted({*a, *b}))) == step.round})
