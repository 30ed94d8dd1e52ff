"""What Apriori's search asks: single joins, prunes and counts as it plays, and whole levels on a sheet."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from dm_core.association.apriori import READABLE, Checked, Counted, Joined, Kept, Paired, Pruned, Searching, Tallied
from dm_core.association.itemsets import Itemset
from dm_viz.lesson.questions import Blank, Question

from .._baskets import Names, Shelf

QUIZZED = 2
"""How many candidates of a level are asked about singly."""


class Questions:
    """A sheet's tables offer every itemset that might belong, so that no table gives away the one before it."""

    def __init__(self, names: Names, shelf: Shelf, min_count: int) -> None:
        self.names, self.say, self.shelf, self.min_count = names, names.say, shelf, min_count

    def ask(self, step: Searching) -> Question | None:
        say, k, level = self.say, step.round, step.levels[-1]
        every = self._every(k)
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
                unions = [
                    u
                    for a, b in combinations(step.levels[-2].frequent or (), 2)
                    if len(u := tuple(sorted({*a, *b}))) == k
                ]
                blank = self._choice(step.candidates, every, overlap=unions)
                return Question(say("ask.joined", k=k), [[blank]], say("hint.join"), use="sheet")
            case Pruned() if every and len(step.pruned) < len(level.candidates):
                blank = self._choice(
                    [c for c in level.candidates if c not in level.faults], every, unpruned=level.candidates
                )
                return Question(say("ask.pruned", k=k), [[blank]], say("hint.prune"), use="sheet")
            case Counted() if every:
                return self._counts(step)
            case Kept() if step.frequent and len(level.candidates) <= READABLE:
                above = [c for c in step.frequent if level.counts[c] > self.min_count]
                blank = self._choice(step.frequent, every or list(level.counts), strict=above)
                prompt = say("ask.kept", k=k, least=self.min_count)
                return Question(prompt, [[blank]], say("hint.kept"), use="both" if every else "quiz")
        return None

    def _every(self, k: int) -> list[Itemset]:
        """All the itemsets of a size, if the data is small enough for a sheet."""
        items = sorted(self.shelf.index.rows)
        return list(combinations(items, k)) if self.shelf.is_whole and len(items) <= 5 else []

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
