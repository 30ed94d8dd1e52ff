"""What the FP-growth lesson shows, and what its scenes claim."""

import pytest
from numpy.random import default_rng

from dm_core.association.fp_growth import Grown, Swept
from dm_viz.data.kinds import Baskets
from dm_viz.lesson.exercises import lettered, numbered
from dm_viz.views.marks import Labels
from tests.lessons.support import on_screen, solved, tried


def test_hans_example_shows_the_books_pattern_bases():
    text = on_screen(solved("fp-growth", "han-allelectronics"))
    assert "23 items are packed into 10 nodes" in text
    assert "I2 I1: 1, I2 I1 I3: 1" in text
    assert "Too rare here: I3." in text


@pytest.mark.parametrize("example", ["han-allelectronics", "mao-apriori", "market", "baskets"])
def test_the_itemsets_and_rules_are_aprioris(example):
    assert solved("fp-growth", example).view.result() == solved("apriori", example).view.result()


def test_a_student_who_reads_the_counts_off_the_path_is_recognised():
    run = solved("fp-growth", "han-allelectronics")
    asked = run.ask(next(step for step in run.steps if step.kind == "conditioned")).blanks
    assert [(blank.answer, blank.slips["own-count"]) for blank in asked] == [(2, 7), (2, 4), (1, 2)]


def test_habits_make_a_small_tree_and_whims_a_large_one():
    tight, loose = (tried("fp-growth", scene).view.built.nodes for scene in ("packing", "scattered"))
    assert 45 < tight < 55
    assert loose > 10 * tight


def test_the_items_that_are_not_mined_step_by_step_are_summed_up():
    baskets = tuple(tuple(row.nonzero()[0].tolist()) for row in default_rng(0).random((200, 16)) < 0.3)
    run = solved("fp-growth", Baskets(numbered(200), lettered(16), baskets), min_count=5)
    (swept,) = (step.found for step in run.steps if isinstance(step, Swept))
    grown = {s.suffix[0]: len(s.patterns) for s in run.steps if isinstance(s, Grown) and len(s.suffix) == 1}
    assert (len(grown), len(grown | swept)) == (6, 16)
    assert sum((grown | swept).values()) == len(run.view.model.frequent) - 16


def test_a_tree_of_few_paths_spells_out_long_names():
    items = ("semi-skimmed milk", "wholemeal bread")
    run = solved("fp-growth", Baskets(("1", "2"), items, ((0, 1), (0, 1))))
    tree = run.picture(run.steps[-1])[0]
    (nodes,) = (mark for mark in tree.marks if isinstance(mark, Labels) and "null" in mark.text)
    assert set(items) <= set(nodes.text)
