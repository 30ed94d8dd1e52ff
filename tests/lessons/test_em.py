"""What the lesson on Gaussian mixtures shows, and what its scenes claim."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from dm_viz.lesson.exercises import lettered, numeric_table
from dm_viz.text.words import InputError
from tests.lessons.support import on_screen, solved, tried


def agreement(run):
    return adjusted_rand_score(run.job.table.columns[-1].values, run.view.result()["labels"])


def test_zhous_example_shows_the_books_first_round():
    text = on_screen(solved("em", "watermelon-4", max_rounds=1))
    for figure in ("0.219", "0.404", "0.377", "0.361", "(0.491, 0.251)", "(0.571, 0.281)", "0.0253", "32.145"):
        assert figure in text


def test_circles_cut_across_stripes_that_ellipses_find():
    assert agreement(tried("em", "stretched")) < 0.3
    assert agreement(tried("em", "stretched", covariance="full")) > 0.95


def test_a_component_collapses_on_two_points_and_the_offered_fix_works():
    run = tried("em", "collapse")
    assert (run.steps[-1].kind, round(run.steps[-1].mass)) == ("collapsed", 2)
    ((_, fix),) = run.notes[0].fixes
    assert tried("em", "collapse", **fix).steps[-1].kind == "converged"


def test_two_bells_part_and_find_their_humps():
    assert np.allclose(tried("em", "curves").view.result()["means"].ravel(), [3, 6.8], atol=0.25)


def test_too_many_features_are_refused():
    with pytest.raises(InputError, match="wide"):
        solved("em", numeric_table(np.eye(31)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", [1e98, 1e-90, 1e-4])
def test_extreme_units_are_worked_in_logs(unit):
    points = np.random.default_rng(0).normal(size=(20, 3)) * unit
    assert "worked in logs" in on_screen(solved("em", numeric_table(points, lettered(20)), k=2))


def test_a_thinned_run_counts_all_its_rounds():
    run = solved("em", "blobs", n=300, tolerance=0)
    assert run.total > len(run.steps)
    assert "limit of 100 rounds" in run.explain(run.steps[-1]).text
