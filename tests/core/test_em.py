import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from dm_core.clustering.em import SHAPES, em, first_mixture, point_by_point
from dm_core.steps import finish
from tests import books
from tests.core.clouds import blobs, book, groups, lattices, named, only


@pytest.mark.parametrize(("name", "run"), books.runs("em-gmm"))
def test_the_rounds_match_the_book(name, run):
    names, points, means = book(name, run, "initial_means")
    steps = list(em(points, first_mixture(points, means, 0.1), tolerance=0, max_rounds=51))
    expected, fits = only("expected", steps), only("maximised", steps)
    assert_allclose(expected[0].shares, run["expect"]["after_iteration"]["1"]["responsibilities_used"], atol=1e-6)
    for t, expect in run["expect"]["after_iteration"].items():
        step = fits[int(t) - 1]
        for part in ("weights", "means", "covariances"):
            assert_allclose(getattr(step.mixture, part), expect[part], atol=1e-6)
        assert step.likelihood == pytest.approx(expect["log_likelihood_after"])
        assert groups(names, expected[int(t)].shares.argmax(axis=1), 3) == named(expect["clusters"])


@given(points=lattices, shape=st.sampled_from(list(SHAPES)))
def test_shares_sum_to_one_and_the_likelihood_never_falls(points, shape):
    steps = list(em(points, first_mixture(points, points[:2]), SHAPES[shape], max_rounds=20))
    assert all(np.allclose(step.shares.sum(axis=1), 1) for step in steps[1:])
    assert all(step.gain > -1e-6 for step in only("maximised", steps))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("shape", "theirs", "precisions"),
    [
        ("full", "full", [np.eye(2)] * 3),
        ("diagonal", "diag", np.ones((3, 2))),
        ("spherical", "spherical", np.ones(3)),
        ("tied", "tied", np.eye(2)),
    ],
)
def test_agrees_with_scikit_learn(shape, theirs, precisions):
    points = blobs(0) @ [[1, 0.6], [0, 0.5]]
    start = {"weights_init": [1 / 3] * 3, "means_init": points[:3], "precisions_init": np.array(precisions)}
    model = GaussianMixture(3, covariance_type=theirs, reg_covar=0.01, tol=0, max_iter=8, **start).fit(points)
    end = finish(em(points, first_mixture(points, points[:3], 1), SHAPES[shape], 0.01, tolerance=0, max_rounds=8))
    assert end.kind == "gave_up"
    assert_allclose(end.mixture.means, model.means_)
    assert_allclose(end.shares, model.predict_proba(points), atol=1e-9)
    assert end.likelihood == pytest.approx(model.score(points) * len(points))


def test_a_worked_point_shows_true_densities():
    points = blobs(0)
    expected = only("expected", em(points, first_mixture(points, points[:2], 4)))[0]
    *_, step = point_by_point(expected, points, 3)
    assert_allclose(np.exp(step.log_densities), [multivariate_normal(mean, 4).pdf(points[2]) for mean in points[:2]])
    assert_allclose(np.exp(step.log_joint - step.log_total), step.shares[2])


def test_a_component_on_a_lone_point_collapses_unless_there_is_a_ridge():
    points = np.array([[0.0], [1], [2], [3], [20]])
    start = first_mixture(points, points[[1, 4]])
    end = finish(em(points, start))
    assert (end.kind, end.component) == ("collapsed", 1)
    assert finish(em(points, start, ridge=0.1)).kind == "converged"


@pytest.mark.parametrize("shape", SHAPES)
def test_a_component_that_explains_nothing_ends_the_run(shape):
    end = finish(em(blobs(0), first_mixture(blobs(0), np.array([[0, 0], [1e4, 0]])), SHAPES[shape], ridge=0.1))
    assert (end.kind, end.component, end.mass) == ("collapsed", 1, 0)
