"""Apriori: find the frequent itemsets level by level, since an itemset is never more common than its subsets.

Level k joins the frequent itemsets of level k − 1 into candidates, prunes those with an infrequent subset, and
counts the rest.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from itertools import combinations, groupby
from math import comb

from dm_core.association.itemsets import Counts, Index, Itemset, subsets
from dm_core.steps import Facts, Grain, Step, Steps


class Level(Facts):
    """The candidates of one size, and what is known of them so far."""

    candidates: Sequence[Itemset]
    faults: Mapping[Itemset, Sequence[Itemset]] = field(default_factory=dict)
    """Each pruned candidate's infrequent subsets."""
    counts: Counts = field(default_factory=dict)
    frequent: Counts | None = None
    """None until the counts have been compared with the minimum."""


class Searching(Step):
    levels: tuple[Level, ...] = field(repr=False)
    """From size 1 to the size in hand."""


class Started(Searching):
    """Every item is a candidate."""

    grain = Grain.KEY


class Paired(Searching):
    """Two frequent itemsets that differ only in their last item make a candidate."""

    grain = Grain.DETAIL
    candidate: Itemset
    parents: tuple[Itemset, Itemset]


class Joined(Searching):
    candidates: Sequence[Itemset]


class Checked(Searching):
    """One candidate's subsets were looked up in the level before."""

    grain = Grain.DETAIL
    candidate: Itemset
    subsets: tuple[Itemset, ...]


class Pruned(Searching):
    """The candidates with an infrequent subset are out."""

    pruned: Sequence[Itemset]


class Tallied(Searching):
    """The baskets that hold one candidate."""

    grain = Grain.DETAIL
    candidate: Itemset
    holders: tuple[int, ...]


class Counted(Searching):
    """Every candidate that is left has its count."""

    counts: Sequence[tuple[Itemset, int]]


class Kept(Searching):
    """The candidates that reach the minimum count are frequent."""

    frequent: Sequence[Itemset]


def apriori(
    baskets: Sequence[Itemset], min_count: int, budget: int, max_size: int | None = None
) -> Steps[tuple[Counts, bool]]:
    """The frequent itemsets, and False if the search stopped rather than join more than `budget` candidates."""
    index = Index(baskets)
    found: dict[Itemset, int] = {}
    done: tuple[Level, ...] = ()
    level = Level([(item,) for item in sorted(index.rows)])
    yield Started((level,))
    while counts := {c: index.count(c) for c in level.candidates if c not in level.faults}:
        k, level = len(done) + 1, replace(level, counts=counts)
        yield Counted((*done, level), list(counts.items()), round=k)
        frequent = {c: count for c, count in counts.items() if count >= min_count}
        done = (*done, replace(level, frequent=frequent))
        yield Kept(done, list(frequent), round=k)
        found |= frequent
        if not frequent or k == max_size:
            break
        budget -= join_size(frequent)
        if budget < 0:
            return found, False
        level = Level(join(frequent))
        yield Joined((*done, level), level.candidates, round=k + 1)
        if k > 1 and level.candidates:  # A pair has no subsets but the two that made it.
            level = prune(level, frequent)
            yield Pruned((*done, level), list(level.faults), round=k + 1)
    return found, True


def join(frequent: Counts) -> list[Itemset]:
    """The union of every two itemsets that differ only in their last item."""
    return [a + b[-1:] for family in families(frequent) for a, b in combinations(family, 2)]


def prune(level: Level, frequent: Counts) -> Level:
    """Mark each candidate that has a subset which is not frequent."""
    faults = {c: rare for c in level.candidates if (rare := [s for s in subsets(c) if s not in frequent])}
    return replace(level, faults=faults)


def families(frequent: Counts) -> Iterator[list[Itemset]]:
    """The itemsets of a family share all but their last item."""
    return (list(family) for _, family in groupby(frequent, key=lambda itemset: itemset[:-1]))


def join_size(frequent: Counts) -> int:
    return sum(comb(len(family), 2) for family in families(frequent))


def parents(candidate: Itemset) -> tuple[Itemset, Itemset]:
    """The two itemsets that were joined to make it."""
    return candidate[:-1], candidate[:-2] + candidate[-1:]


def pairings(step: Joined, count: int) -> Iterator[Paired]:
    """The first candidates of a join, one at a time."""
    for i, c in enumerate(step.candidates[:count], 1):
        yield Paired((*step.levels[:-1], Level(step.candidates[:i])), c, parents(c), round=step.round)


def checks(step: Pruned, count: int) -> Iterator[Checked]:
    """The same for a prune."""
    *done, level = step.levels
    for i, c in enumerate(level.candidates[:count], 1):
        faults = {seen: level.faults[seen] for seen in level.candidates[:i] if seen in level.faults}
        yield Checked((*done, replace(level, faults=faults)), c, tuple(subsets(c)), round=step.round)


def tallies(step: Counted, count: int, index: Index) -> Iterator[Tallied]:
    """The same for a count."""
    *done, level = step.levels
    for i, (c, _) in enumerate(step.counts[:count], 1):
        yield Tallied((*done, replace(level, counts=dict(step.counts[:i]))), c, index.holders(c), round=step.round)
