"""What the AGNES lesson shows, and what its scenes claim."""

from tests.clusters import agreement, groups, labels_of
from tests.lessons.support import on_screen, solved, tried


def test_tans_example_shows_the_books_working():
    assert "min(0.222, 0.236) = 0.222" in on_screen(solved("agnes", "tan-six-points"))
    average = on_screen(solved("agnes", "tan-six-points", linkage="average"))
    assert "(1 × 0.369 + 2 × 0.228)/(1 + 2) = 0.275" in average


def test_a_cut_through_tied_merges_says_so():
    run = solved("agnes", "mao-8-points", k=4)
    assert groups(labels_of(run)) == [[0, 1], [2, 3], [4, 5], [6, 7]]
    assert "several merges tie at height 1" in on_screen(run)


def test_a_long_run_keeps_its_last_merges():
    run = solved("agnes", "blobs", n=600)
    assert run.total > len(run.steps)
    assert {step.round for step in run.steps} >= set(range(593, 600))


def test_single_link_chains_across_the_bridge_and_ward_does_not():
    assert min(map(len, groups(labels_of(tried("agnes", "chaining"))))) <= 2
    assert agreement(tried("agnes", "chaining", linkage="ward")) > 0.8


def test_single_link_follows_the_moons_and_complete_link_does_not():
    assert agreement(tried("agnes", "moons")) == 1
    assert agreement(tried("agnes", "moons", linkage="complete")) < 0.5


def test_the_linkage_changes_tans_clusters():
    assert groups(labels_of(tried("agnes", "linkage"))) == [[0, 1, 4], [2, 3, 5]]
    assert groups(labels_of(tried("agnes", "linkage", linkage="single"))) == [[0], [1, 2, 3, 4, 5]]
