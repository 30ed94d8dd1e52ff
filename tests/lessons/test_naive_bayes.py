"""What the naive Bayes lesson shows, and what its scenes claim."""

import pytest

from tests import books
from tests.lessons.support import on_screen, showcase, solved, tried


@pytest.mark.parametrize(("name", "book"), books.runs("naive-bayes"))
def test_every_textbook_run_is_an_example(name, book):
    posteriors = [run.view.result()["posterior"] for run in showcase("naive-bayes", "en") if run.job.source == name]
    assert pytest.approx(book["expect"]["posterior"], rel=1e-6, abs=0) in posteriors


def test_hans_example_shows_the_books_factors_and_scores():
    text = on_screen(solved("naive-bayes", "han-buys-computer"))
    assert all(figure in text for figure in ("9/14", "2/9", "4/9", "6/9", "0.0282", "0.00686", "80.5%"))


def test_a_missing_value_in_the_query_is_a_feature_left_out():
    holed = solved("naive-bayes", "weather-numeric", query="?,?,90,TRUE")
    without = solved("naive-bayes", "weather-numeric", features="humidity,windy", query="90,TRUE")
    assert holed.view.result()["posterior"] == pytest.approx(without.view.result()["posterior"])
    assert "no value for outlook" in on_screen(holed)


def test_a_tiny_score_is_not_shown_as_a_veto():
    run = solved("naive-bayes", "tan-divorced")
    assert "1.22e−10" in on_screen(run)
    assert "ruled out" not in on_screen(run)


def test_one_zero_vetoes_the_favourite_and_smoothing_restores_it():
    run = tried("naive-bayes", "veto")
    default = run.job.samples.classes.index("Yes")
    assert [round(step.posterior[default], 1) for step in run.steps[-3:-1]] == [0.9, 0]
    assert tried("naive-bayes", "veto", laplace=1).view.result()["prediction"] == "Yes"


def test_circles_are_learnt_and_xor_is_not():
    assert tried("naive-bayes", "circles").view.result()["test_accuracy"] > 0.95
    assert tried("naive-bayes", "xor").view.result()["test_accuracy"] < 0.65
