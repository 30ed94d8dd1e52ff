from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from mlxtend import frequent_patterns

from dm_core.association import apriori as search
from dm_core.association import rules
from dm_core.association.apriori import apriori
from dm_core.association.itemsets import Index, least_count
from dm_core.association.mining import GaveUp, mine
from dm_core.steps import finish, narrated
from tests import books

BASKETS = st.lists(st.sets(st.integers(0, 6)).map(sorted).map(tuple), min_size=1, max_size=80)


def count(itemset, baskets):
    return sum(set(itemset) <= set(basket) for basket in baskets)


@pytest.mark.parametrize(("name", "run"), books.runs("apriori"))
def test_textbook_levels_and_rules(name, run):
    rows = [row.split() for row in books.table(name)["items"]]
    items = sorted({item for row in rows for item in row})
    baskets = [tuple(map(items.index, row)) for row in rows]
    steps = list(mine(apriori, baskets, run["settings"]["min_support_count"], run["settings"]["min_confidence"]))
    expect = run["expect"]

    def text(itemset):
        return " ".join(items[item] for item in itemset)

    levels = [step for step in steps if isinstance(step, search.Searching)][-1].levels
    assert [
        {
            "k": k,
            "pruned_before_counting": list(map(text, level.faults)),
            "candidate_counts": {text(c): n for c, n in level.counts.items()},
            "frequent": list(map(text, level.frequent or ())),
        }
        for k, level in enumerate(levels, 1)
        if level.candidates
    ] == expect["levels"]
    collected = next(step for step in steps if isinstance(step, rules.Collected))
    assert {text(c): n for c, n in collected.findings.frequent.items()} == expect["frequent_itemsets"]
    assert list(map(text, collected.maximal)) == expect["maximal"]
    made = {f"{text(rule.antecedent)} => {text(rule.consequent)}": rule for rule in steps[-1].findings.rules}
    assert made.keys() == expect["all_rules"].keys()
    for key, rule in made.items():
        figures = {"count": rule.both, "confidence": rule.confidence, "lift": rule.lift}
        assert figures == pytest.approx(expect["all_rules"][key])
    assert {key for key, rule in made.items() if rule.strong} == set(expect["strong_rules"])


@given(BASKETS, st.integers(1, 8))
@example([(0, 1), (0, 2)], 1)
def test_every_count_is_true_and_nothing_frequent_is_pruned(baskets, min_count):
    def close_up(step):
        if isinstance(step, search.Joined):
            yield from search.pairings(step, 20)
        elif isinstance(step, search.Pruned):
            yield from search.checks(step, 20)
        elif isinstance(step, search.Counted):
            yield from search.tallies(step, 20, Index(baskets))
        yield step

    for step in narrated(apriori(baskets, min_count, 1000), close_up):
        level = step.levels[-1]
        assert all(n == count(c, baskets) for c, n in level.counts.items())
        for candidate, faults in level.faults.items():
            assert all(set(fault) < set(candidate) and count(fault, baskets) < min_count for fault in faults)
        if isinstance(step, search.Tallied):
            assert step.holders == tuple(i for i, b in enumerate(baskets) if set(step.candidate) <= set(b))
        if isinstance(step, search.Paired):
            assert all(parent in step.levels[-2].frequent for parent in step.parents)


@given(BASKETS.filter(any), st.integers(1, 8), st.sampled_from([0, 0.5, 0.6, 1]))
def test_agrees_with_mlxtend(baskets, min_count, min_confidence):
    n = len(baskets)
    found = finish(mine(apriori, baskets, min_count, min_confidence))
    frame = pd.DataFrame([[item in basket for item in range(7)] for basket in baskets])
    theirs = frequent_patterns.apriori(frame, min_support=min(1, (min_count - 0.5) / n))
    theirs = theirs[theirs.support * n > min_count - 0.5]
    assert found.frequent == {tuple(sorted(row.itemsets)): round(row.support * n) for row in theirs.itertuples()}
    if found.rules:
        with np.errstate(all="ignore"):
            table = frequent_patterns.association_rules(theirs, n, min_threshold=min_confidence - 1e-9)
        lifts = {(tuple(sorted(r.antecedents)), tuple(sorted(r.consequents))): r.lift for r in table.itertuples()}
        assert {(rule.antecedent, rule.consequent): rule.lift for rule in found.strong} == pytest.approx(lifts)


@pytest.mark.parametrize(
    ("share", "n", "least"), [(0.07, 100, 7), (5 / 9, 9, 5), (0.22, 9, 2), (0.23, 9, 3), (0, 9, 1)]
)
def test_support_is_compared_exactly(share, n, least):
    assert least_count(share, n) == least


@pytest.mark.parametrize(("width", "complete"), [(30, False), (9, True)])
def test_too_many_itemsets_or_rules_end_with_a_support_that_works(width, complete):
    baskets = [tuple(range(width))] * 2 + list(combinations(range(4), 2)) * 3
    last = list(mine(apriori, baskets, 1, 0.5, budget=1000))[-1]
    assert isinstance(last, GaveUp)
    assert (last.complete, last.suggestion) == (complete, 0.2)
    assert list(mine(apriori, baskets, least_count(last.suggestion, 20), 0.5, budget=1000))[-1].findings.rules


def test_no_support_is_suggested_when_none_helps():
    assert list(mine(apriori, [tuple(range(30))] * 3 + [()], 1, 0.5, budget=1000))[-1].suggestion is None
