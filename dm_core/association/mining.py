"""The two phases of association mining, within a budget: any search for frequent itemsets, then the rules."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeAlias

from dm_core.association.itemsets import Counts, Itemset, least_count
from dm_core.association.rules import Findings, Mined, association_rules, rule_count
from dm_core.steps import Grain, Steps, finish

BUDGET = 300_000
"""The most itemsets that a search may look at, and the most rules that may be tested."""
SUPPORTS = (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, *(tenths / 10 for tenths in range(1, 11)))

Search: TypeAlias = Callable[[Sequence[Itemset], int, int], Steps[tuple[Counts, bool]]]
"""From baskets, a minimum count and a budget: the frequent itemsets found, and whether they are all there are."""


class GaveUp(Mined):
    """There are too many itemsets, or, if the search was `complete`, too many rules."""

    grain = Grain.KEY
    complete: bool
    budget: int
    suggestion: float | None
    """A higher minimum support that was tried and fits the budget, if there is one."""


def mine(
    search: Search, baskets: Sequence[Itemset], min_count: int, min_confidence: float, budget: int = BUDGET
) -> Steps[Findings]:
    frequent, complete = yield from search(baskets, min_count, budget)
    if complete and rule_count(frequent) <= budget:
        return (yield from association_rules(frequent, len(baskets), min_confidence))
    findings = Findings(frequent, ())
    # A tenth of the budget keeps the trials short, and the run that they suggest quick.
    yield GaveUp(findings, complete, budget, workable_support(search, baskets, min_count, budget // 10))
    return findings


def workable_support(search: Search, baskets: Sequence[Itemset], min_count: int, budget: int) -> float | None:
    """The lowest round support above min_count that fits the budget and finds something."""
    higher = [share for share in SUPPORTS if least_count(share, len(baskets)) > min_count]
    useful = set()

    def fits(share: float) -> bool:
        frequent, complete = finish(search(baskets, least_count(share, len(baskets)), budget))
        if frequent:
            useful.add(share)
        return complete and rule_count(frequent) <= budget

    return next((share for share in higher[bisect_left(higher, True, key=fits) :] if share in useful), None)
