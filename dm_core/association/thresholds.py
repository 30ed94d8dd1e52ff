"""Thresholds at which mining some baskets ends with strong rules, and not with too many to read."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, combinations
from math import comb
from typing import NamedTuple

from dm_core.association.apriori import join, join_size
from dm_core.association.itemsets import Counts, Index, Itemset, least_count, subsets
from dm_core.association.mining import BUDGET, SUPPORTS
from dm_core.association.rules import rule_count

MOST_RULES = 5000
"""To test, strong or not."""
MOST_JOINED = 20_000
"""Candidates in one level, after the pairs."""
CONFIDENCES = (0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0)


class Thresholds(NamedTuple):
    support: float
    confidence: float = CONFIDENCES[0]
    max_size: int | None = None


def top_support(baskets: Sequence[Itemset]) -> float:
    """That of the commonest item."""
    return max(Counter(chain.from_iterable(baskets)).values(), default=0) / len(baskets)


def first_guess(baskets: Sequence[Itemset]) -> float:
    """A round support, low enough for pairs of fairly common items, and of at least two baskets."""
    top = top_support(baskets)
    low = max((share for share in SUPPORTS if share <= top**2 / 4), default=0)
    return next((share for share in SUPPORTS if share >= low and least_count(share, len(baskets)) >= 2), 1.0)


def suited(baskets: Sequence[Itemset]) -> Thresholds:
    """From the first guess, dense baskets raise the support. Sparse ones lower it, and failing that the confidence."""
    guess, index = first_guess(baskets), Index(baskets)
    shares = _ladder(guess, len(baskets))

    @cache
    def best(share: float, max_size: int | None) -> float | None:
        """The highest confidence of any rule, 0 if there is none, or None if there are too many."""
        frequent = _frequent(baskets, index, least_count(share, len(baskets)), max_size)
        return None if frequent is None else _best_confidence(frequent)

    def lowest_fitting(among: list[float], max_size: int | None = None) -> float:
        return among[bisect_left(among, True, hi=len(among) - 1, key=lambda share: best(share, max_size) is not None)]

    def is_strong(share: float, max_size: int | None = None) -> bool:
        return (best(share, max_size) or 0) >= CONFIDENCES[0]

    if best(guess, None) is None:
        # Where many items always come together, each support gives either all their subsets or none.
        for max_size in (None, 3, 2):
            share = lowest_fitting(shares[shares.index(guess) :], max_size)
            if is_strong(share, max_size):
                return Thresholds(share, max_size=max_size)
        guess = lowest_fitting(shares)
    below = [share for share in reversed(shares) if share == guess or (share < guess and share in SUPPORTS)]
    fitting = []
    for share in below:
        is_last = best(share, None) is None
        lowest = lowest_fitting([s for s in shares if share <= s <= guess]) if is_last else share
        if is_strong(lowest):
            return Thresholds(lowest)
        fitting.append(lowest)
        if is_last:
            break
    for share in fitting:
        if confidence := best(share, None):
            return Thresholds(share, next(least for least in CONFIDENCES if least <= confidence))
    # No two baskets share a pair, so a rule can only rest on one basket.
    single = max((share for share in SUPPORTS if least_count(share, len(baskets)) == 1), default=0)
    return next((Thresholds(single, max_size=size) for size in (None, 2) if is_strong(single, size)), Thresholds(guess))


def _ladder(guess: float, baskets: int) -> list[float]:
    """Rising supports of two baskets or more: for each count, the roundest share that gives it."""
    finer = [step / scale for scale in (100, 1000, 10_000) for step in range(1, 100)]
    by_count: dict[int, float] = {}
    for share in (guess, *reversed(SUPPORTS), *finer):
        by_count.setdefault(least_count(share, baskets), share)
    return sorted(share for count, share in by_count.items() if count >= 2 or share == guess)


def _frequent(baskets: Sequence[Itemset], index: Index, min_count: int, max_size: int | None) -> Counts | None:
    """Apriori without its steps. It gives up, with None, as soon as there would be too much to count or to test."""
    items = sorted(item for item, rows in index.rows.items() if len(rows) >= min_count)
    found: dict[Itemset, int] = {(item,): len(index.rows[item]) for item in items}
    if comb(len(found), 2) > BUDGET - 2 * MOST_JOINED:
        return None
    level = _pairs(baskets, index, items, min_count)
    size = 2
    while level:
        found |= level
        # Pairs alone are the last resort, which only the run's own budget limits.
        if rule_count(found) > (BUDGET if max_size == 2 else MOST_RULES):
            return None
        if size == max_size:
            break
        if join_size(level) > MOST_JOINED:
            return None
        counts = {c: index.count(c) for c in join(level) if all(subset in level for subset in subsets(c))}
        level = {c: count for c, count in counts.items() if count >= min_count}
        size += 1
    return found


def _pairs(baskets: Sequence[Itemset], index: Index, items: list[int], min_count: int) -> dict[Itemset, int]:
    """In a wide catalogue most pairs never occur, and it is quicker to count those that do."""
    counts: Counts
    if sum(comb(len(basket), 2) for basket in baskets) < 8 * comb(len(items), 2):
        common = set(items)
        counts = Counter(chain.from_iterable(combinations(filter(common.__contains__, b), 2) for b in baskets))
    else:
        counts = {pair: index.count(pair) for pair in combinations(items, 2)}
    return dict(sorted((pair, count) for pair, count in counts.items() if count >= min_count))


def _best_confidence(frequent: Counts) -> float:
    """An itemset's most confident rule has a single item on its right."""
    longer = (itemset for itemset in frequent if len(itemset) > 1)
    return max((frequent[itemset] / frequent[left] for itemset in longer for left in subsets(itemset)), default=0)
