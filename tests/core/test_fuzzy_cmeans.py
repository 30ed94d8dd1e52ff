import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from dm_core.clustering.fuzzy_cmeans import from_centres, from_memberships, fuzzy_cmeans, point_by_point
from dm_core.steps import finish
from tests import books
from tests.core.clouds import blobs, book, lattices, only

EXACT = [(name, run) for name, run in books.runs("fuzzy-c-means") if "round_memberships_to" not in run["settings"]]


@pytest.mark.parametrize(("name", "run"), EXACT)
def test_every_round_matches_the_book(name, run):
    _, points, centres = book(name, run, "initial_centres")
    steps = list(fuzzy_cmeans(points, from_centres(centres, len(points)), tolerance=1e-10, max_rounds=500))
    rounds = zip(only("moved", steps), run["expect"]["iterations"], strict=False)
    for step, expect in [*rounds, (steps[-1], run["expect"]["converged"])]:
        assert_allclose(step.state.memberships.T, expect["membership"], atol=run["tolerance"])
        assert_allclose(step.state.centres, expect["centres"], atol=run["tolerance"])
        assert step.objective == pytest.approx(expect["objective"])


@given(points=lattices, m=st.sampled_from([1.01, 1.5, 2, 6]), random=st.booleans())
def test_memberships_sum_to_one_and_the_objective_never_rises(points, m, random):
    n, d = points.shape
    start = from_memberships(np.random.default_rng(0).random((n, 3)), d) if random else from_centres(points[:3], n)
    rounds = only("moved", fuzzy_cmeans(points, start, m, max_rounds=20))
    assert all(np.allclose(step.state.memberships.sum(axis=1), 1) for step in rounds)
    assert (np.diff([step.objective for step in rounds]) <= 1e-9).all()


@pytest.mark.parametrize("m", [1.5, 3])
def test_agrees_with_scipy_minimising_the_objective_directly(m):
    points = blobs(0)

    def objective(flat):
        return ((cdist(points, flat.reshape(3, 2), "sqeuclidean") ** (1 / (1 - m))).sum(axis=1) ** (1 - m)).sum()

    start = points[:3] + 0.1
    ours = finish(fuzzy_cmeans(points, from_centres(start, len(points)), m, tolerance=1e-9))
    assert_allclose(ours.centres.ravel(), minimize(objective, start.ravel()).x, atol=1e-4)


def test_equal_memberships_leave_every_centre_on_the_mean():
    points = books.table("han-fuzzy-c-means").to_numpy(float)
    assert_allclose(finish(fuzzy_cmeans(points, from_memberships(np.ones((6, 2)), 2))).centres, [[11.5, 7.5]] * 2)


def test_a_centre_with_no_members_stays():
    points = np.array([[0.0], [1.0]])
    assert_allclose(finish(fuzzy_cmeans(points, from_centres(np.array([[0], [1], [5]]), 2))).centres[2], [5])


def test_points_are_worked_singly_and_running_out_of_rounds_is_the_last_step():
    start = from_memberships(np.random.default_rng(0).random((90, 3)), 2)
    steps = list(fuzzy_cmeans(blobs(0), start, max_rounds=3))
    measured = point_by_point(only("shared", steps)[0], start.memberships, 2)
    assert [(step.round, step.point) for step in measured] == [(2, 0), (2, 1)]
    assert steps[-1].kind == "gave_up"
