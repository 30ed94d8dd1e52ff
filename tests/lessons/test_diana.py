"""What the DIANA lesson shows, and what its scenes claim."""

from tests.clusters import agreement, groups, labels_of
from tests.lessons.support import on_screen, solved, tried


def test_maos_example_shows_the_books_working():
    run = solved("diana", "mao-8-points")
    assert "(1 + 1 + 1.414 + 3.606 + 4.472 + 4.243 + 5)/7 = 2.962" in on_screen(run)
    assert labels_of(run).tolist() == [0, 0, 0, 0, 1, 1, 1, 1]


def test_the_rules_disagree_about_d():
    assert groups(labels_of(tried("diana", "rules"))) == [[0, 1, 2, 3], [4]]
    assert groups(labels_of(tried("diana", "rules", rule="average"))) == [[0, 1, 2], [3, 4]]


def test_whole_blobs_leave():
    assert agreement(tried("diana", "snowball")) == 1


def test_the_split_runs_across_the_moons():
    assert agreement(tried("diana", "moons")) < 0.5
