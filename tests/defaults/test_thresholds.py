"""Dense and sparse baskets, mined with no settings."""

import numpy as np
import pytest

from dm_core.association.apriori import apriori
from dm_core.association.fp_growth import fp_growth
from dm_core.steps import finish
from dm_viz.data.kinds import Baskets
from dm_viz.lesson.exercises import numbered
from tests.defaults.tables import clicked, from_file, said
from tests.lessons.support import solved


def baskets(rows):
    items = tuple(f"item {item:04}" for item in range(1 + max(map(max, rows))))
    return Baskets(numbered(len(rows)), items, tuple(tuple(sorted(set(row))) for row in rows))


def votes(questions, dissent):
    """Two parties, whose members each stray from the line on a share of the questions."""
    answers = (np.arange(60) % 2)[:, None] ^ (np.random.default_rng(0).random((60, questions)) < dissent)
    return baskets((2 * np.arange(questions) + answers).tolist())


def scattered(count, items, habit=0):
    """Three items at random. Two more are bought only together, by `habit` shoppers."""
    return baskets(np.random.default_rng(0).integers(items, size=(count, 3)).tolist() + [[items, items + 1]] * habit)


KINDS = {
    "dense": votes(16, 0.1),
    "nearly unanimous": votes(30, 0.01),
    "unanimous": votes(20, 0),
    "identical": baskets([range(30)] * 5),
    "no pair twice": baskets([[0, 1], [2, 3], [4, 5]]),
    "wide catalogue": scattered(2000, 1000, habit=8),
    "independent": scattered(2000, 20),
}


@pytest.mark.parametrize("kind", KINDS)
def test_both_miners_end_with_the_same_rules(kind):
    one, other = (solved(lesson, KINDS[kind]).view.result() for lesson in ("apriori", "fp-growth"))
    assert one["complete"]
    assert one["rules"]
    assert one == other


@pytest.mark.parametrize("lesson", ["apriori", "fp-growth"])
def test_a_dense_survey_ends_with_rules_and_says_its_support(lesson):
    run = from_file(lesson, "baskets-dense.csv")
    assert run.view.result()["complete"]
    assert run.view.result()["rules"]
    assert run.job.texts["min_support"] in said(run, "mining.chosen").message.say(run.job.words)
    assert clicked(run, "mining.chosen", 1).view.result()["min_count"] > run.view.result()["min_count"]


def test_a_rare_habit_is_found():
    rules = solved("apriori", KINDS["wide catalogue"]).view.result()["rules"]
    assert {"item 1000", "item 1001"} <= {rule["antecedent"][0] for rule in rules}


def test_a_lowered_confidence_is_said_and_can_be_put_back():
    assert not clicked(solved("apriori", KINDS["independent"]), "mining.chosen.confidence").view.result()["rules"]


def test_a_limit_on_size_is_said_and_goes_with_the_chosen_support():
    run = solved("fp-growth", KINDS["unanimous"])
    assert not clicked(run, "mining.chosen.size").view.result()["complete"]
    assert solved("fp-growth", KINDS["unanimous"], min_support=0.9).job.texts["max_size"] == "none"


def test_given_thresholds_need_no_note():
    assert not solved("apriori", KINDS["dense"], min_support=0.45).job.notes


@pytest.mark.parametrize("search", [apriori, fp_growth])
@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_limit_on_size_leaves_out_the_longer_itemsets_and_no_others(search, size):
    rows = votes(7, 0.05).baskets
    everything, _ = finish(apriori(rows, 5, 10**6))
    expected = {itemset: count for itemset, count in everything.items() if len(itemset) <= size}
    assert finish(search(rows, 5, 10**6, size)) == (expected, True)
