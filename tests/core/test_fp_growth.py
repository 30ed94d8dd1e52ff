import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import fpgrowth
from numpy.random import default_rng

from dm_core.association.apriori import apriori
from dm_core.association.fp_growth import Built, Conditioned, Grown, fp_growth, insertions
from dm_core.steps import finish
from tests import books

BASKETS = st.lists(st.sets(st.integers(0, 6)).map(sorted).map(tuple), min_size=1, max_size=30)


@pytest.mark.parametrize(("name", "run"), books.runs("fp-growth"))
def test_textbook_trees_bases_and_patterns(name, run):
    rows = [row.split() for row in books.table(name)["items"]]
    items, expect = sorted({item for row in rows for item in row}), run["expect"]
    problem = [tuple(sorted(map(items.index, row))) for row in rows], run["settings"]["min_support_count"], 1000
    steps = list(fp_growth(*problem))

    def spelt(pairs, gap=" "):
        return {gap.join(items[item] for item in path): count for path, count in pairs}

    def nodes(tree):
        return spelt(((tree.path(node), tree.counts[node]) for node in range(1, len(tree.items))), "/")

    built = next(step for step in steps if isinstance(step, Built))
    tree = built.tree
    assert [[items[item], count] for item, count in tree.header.items()] == expect["header"]
    assert [[items[i] for i in s.path] for s in insertions(built, problem[0])] == expect["ordered_transactions"]
    assert nodes(tree) == expect["tree_node_counts"]
    mined = {item: {"pattern_base": {}, "conditional_tree": {}} for item in items}
    for step in steps:
        if isinstance(step, Conditioned) and len(step.suffix) == 1:
            mined[items[step.suffix[0]]] = {
                "pattern_base": spelt(step.base),
                "conditional_tree": nodes(step.conditional),
            }
        elif isinstance(step, Grown) and len(step.suffix) == 1:
            mined[items[step.suffix[0]]]["patterns"] = spelt(step.patterns)
    assert mined == expect["by_suffix"]
    assert spelt(finish(fp_growth(*problem))[0].items()) == expect["frequent_itemsets"]


@given(BASKETS, st.integers(1, 5))
def test_linked_nodes_add_up_to_the_header_and_the_itemsets_are_aprioris(baskets, least):
    for step in fp_growth(baskets, least, 10_000):
        if isinstance(step, Built | Conditioned):
            tree = step.tree if isinstance(step, Built) else step.conditional
            assert {item: sum(tree.counts[node] for node in nodes) for item, nodes in tree.links.items()} == tree.header
    assert finish(fp_growth(baskets, least, 10_000)) == finish(apriori(baskets, least, 10_000))


def test_agrees_with_mlxtend_and_each_item_accounts_for_its_itemsets():
    held = pd.DataFrame(default_rng(0).random((200, 16)) < 0.3)
    baskets = [tuple(row.nonzero()[0].tolist()) for row in held.to_numpy()]
    theirs = {tuple(sorted(row.itemsets)): round(200 * row.support) for row in fpgrowth(held, 0.0249).itertuples()}
    assert finish(fp_growth(baskets, 5, 10**5)) == (theirs, True)
    grown = [len(s.patterns) for s in fp_growth(baskets, 5, 10**5) if isinstance(s, Grown) and len(s.suffix) == 1]
    assert (len(grown), sum(grown)) == (16, len(theirs) - 16)


@pytest.mark.parametrize("holes", [0, 1])
def test_long_baskets_meet_the_budget_before_the_recursion_limit(holes):
    baskets = [tuple(item for item in range(1200) if not holes or item % 40 != row) for row in range(40)]
    assert not finish(fp_growth(baskets, 1, 20_000))[1]
