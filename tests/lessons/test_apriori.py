"""What the Apriori lesson shows, and what its scenes claim."""

import pytest

from dm_viz.data.kinds import Baskets
from dm_viz.lesson.exercises import lettered, numbered
from dm_viz.recording.solution import solution_json
from dm_viz.text.words import InputError
from tests.lessons.support import on_screen, plain, solved, tried


def test_hans_example_shows_the_books_prune_and_rules():
    text = on_screen(solved("apriori", "han-allelectronics"))
    assert "{I1, I3, I5} contains {I3, I5}, which is not frequent" in text
    assert "{I1, I2} is in 4 baskets, and {I5} is in only 2 of those" in text
    assert "It counted 17 of the 31 possible itemsets." in text
    assert "13 frequent itemsets give 6 rules" in text


def test_the_result_names_items_as_the_data_does_in_either_language():
    result = plain(solution_json(solved("apriori", "market", "zh")))["result"]
    assert {"items": ["bread", "butter", "coffee"], "count": 6, "support": 0.3} in result["itemsets"]
    best = {"antecedent": ["butter"], "consequent": ["bread"], "count": 8, "support": 0.4, "confidence": 1, "lift": 2}
    assert result["rules"][0] == best


def test_a_minimum_count_replaces_the_share():
    by_count, by_share = solved("apriori", min_count=4, min_support=1), solved("apriori", min_support="4/9")
    assert by_count.view.result() == by_share.view.result()
    assert len(by_count.view.model.frequent) == 6


def test_a_run_over_budget_offers_a_support_that_finishes():
    data = Baskets(numbered(20), lettered(26), (tuple(range(26)),) * 2 + ((0, 1),) * 18)
    stopped = solved("apriori", data, min_count=1)
    assert not stopped.view.result()["complete"]
    (_, settings), _ = stopped.notes[0].fixes
    assert len(solved("apriori", data, **settings).view.result()["rules"]) == 2


def test_baskets_with_no_item_get_a_message():
    with pytest.raises(InputError):
        solved("apriori", Baskets(numbered(2), (), ((), ())))


def test_hans_sheet_asks_for_the_books_third_level():
    run = solved("apriori", "han-allelectronics")
    asked = {step.kind: q.blanks for step in run.steps if step.round == 3 and (q := run.ask(step))}
    assert len(asked["joined"][0].answer) == 6
    assert asked["pruned"][0].answer == {"{I1, I2, I3}", "{I1, I2, I5}"}
    assert [blank.answer for blank in asked["counted"]] == [2, 2]


def test_pruning_leaves_under_a_tenth_to_count():
    view = tried("apriori", "pruning").view
    assert (view.item_count, len(view.levels[2].candidates), len(view.levels[2].faults)) == (10, 42, 6)
    assert view.counted < 1023 / 10


def test_a_strong_rule_has_lift_below_one():
    run = tried("apriori", "lift")
    assert "Beware of butter ⇒ coffee: it holds 75% of the time, but Y is in 85%" in run.explain(run.steps[-1]).text


def test_a_low_support_gives_hundreds_of_rules_with_almost_no_evidence():
    view = tried("apriori", "explosion").view
    assert view.min_count == 2
    assert sum(rule.both <= 3 for rule in view.model.strong) > 200
