"""Apriori: find the frequent itemsets level by level, since an itemset is never more common than its subsets.

Level k joins the frequent itemsets of level k − 1 into candidates, prunes those with an infrequent subset, and
counts the rest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from itertools import combinations, groupby, islice
from math import comb

from dm_core.association.itemsets import Counts, Index, Itemset, subsets
from dm_core.steps import Facts, Grain, Step, Steps

READABLE = 15
"""A level with at most this many candidates is worked through one by one; a larger one shows its first three."""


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
    while level.candidates:
        k = len(done) + 1
        counts = {c: index.count(c) for c in level.candidates if c not in level.faults}
        for i, c in worked(list(counts)):
            yield Tallied((*done, replace(level, counts=first(i, counts))), c, index.holders(c), round=k)
        frequent = {c: count for c, count in counts.items() if count >= min_count}
        if counts:
            yield Counted((*done, replace(level, counts=counts)), list(counts.items()), round=k)
            done = (*done, replace(level, counts=counts, frequent=frequent))
            yield Kept(done, list(frequent), round=k)
        if not frequent:
            break
        found |= frequent
        if k == max_size:
            break
        families = [list(family) for _, family in groupby(frequent, key=lambda itemset: itemset[:-1])]
        budget -= sum(comb(len(family), 2) for family in families)
        if budget < 0:
            return found, False
        level = yield from next_level(done, families, frequent)
    return found, True


def next_level(done: tuple[Level, ...], families: list[list[Itemset]], frequent: Counts) -> Steps[Level]:
    """Join and prune. The itemsets of a family share all but their last item."""
    k = len(done) + 1
    candidates = [a + b[-1:] for family in families for a, b in combinations(family, 2)]
    # Any two items join, and a pair has no other subsets: level 2 has nothing to explain or to prune.
    for i, c in worked(candidates) if k > 2 else ():
        yield Paired((*done, Level(candidates[:i])), c, parents(c), round=k)
    yield Joined((*done, Level(candidates)), candidates, round=k)
    if k == 2 or not candidates:
        return Level(candidates)
    faults = {c: rare for c in candidates if (rare := [s for s in subsets(c) if s not in frequent])}
    for i, c in worked(candidates):
        so_far = {c: faults[c] for c in candidates[:i] if c in faults}
        yield Checked((*done, Level(candidates, so_far)), c, tuple(subsets(c)), round=k)
    yield Pruned((*done, Level(candidates, faults)), list(faults), round=k)
    return Level(candidates, faults)


def parents(candidate: Itemset) -> tuple[Itemset, Itemset]:
    """The two itemsets that were joined to make it."""
    return candidate[:-1], candidate[:-2] + candidate[-1:]


def worked(candidates: Sequence[Itemset]) -> list[tuple[int, Itemset]]:
    """The candidates that get a step of their own, numbered from 1."""
    return list(enumerate(candidates if len(candidates) <= READABLE else candidates[:3], 1))


def first(n: int, counts: Counts) -> Counts:
    return dict(islice(counts.items(), n))
