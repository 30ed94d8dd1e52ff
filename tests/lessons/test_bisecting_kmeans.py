"""What the bisecting k-means lesson shows, and what its scenes claim."""

import pytest

from tests.clusters import agreement
from tests.lessons.support import on_screen, solved, tried


def test_a_trial_shows_the_total_that_it_would_leave():
    assert "54.5 − 20.75 + 6.667 + 0 = 40.417" in on_screen(solved("bisecting-kmeans", "han-kmeans"))


def test_it_finds_five_blobs_where_most_random_starts_do_not():
    run = tried("bisecting-kmeans", "escape")
    assert agreement(run) > 0.95
    assert (run.steps[-2].results > 2 * run.view.sse).sum() > 5


def test_the_largest_sse_is_not_the_best_split():
    assert tried("bisecting-kmeans", "choose").view.sse == pytest.approx(53)
    assert tried("bisecting-kmeans", "choose", choose="best").view.sse == pytest.approx(48.8)


def test_the_first_split_parts_two_neighbours_for_good():
    run = tried("bisecting-kmeans", "greedy")
    halves = [set(run.view.named(part.members)) for part in run.view.model.forks[0].parts]
    assert [len(half & {"A2", "C1"}) for half in halves] == [1, 1]
    assert (run.view.sse, solved("kmeans", "han-kmeans").view.sse) == pytest.approx((23.417, 14.333), abs=1e-3)
