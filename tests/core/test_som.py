import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from sklearn.metrics import pairwise_distances_argmin_min

from dm_core.clustering import som as module
from dm_core.clustering.som import NEIGHBOURHOODS, contest, random_weights, som
from dm_core.steps import finish
from tests import books
from tests.core.clouds import blobs, lattices, only

rng = np.random.default_rng


@pytest.mark.parametrize(("name", "run"), books.runs("som"))
def test_every_update_matches_the_book(name, run):
    given, expect = run["settings"], run["expect"]
    points = books.table(name)[given["features"]].to_numpy(float)
    shape = NEIGHBOURHOODS["gaussian" if "sigma" in given else "winner"]
    start = (np.array(given["initial_weights"]), tuple(given["grid"]), given["learning_rate"], given.get("sigma", 1))
    steps = list(som(points, *start, shape, given.get("decay_per_epoch", 1), given["epochs"]))
    for pull, row in zip(only("pulled", steps), expect["first_epoch"], strict=False):
        assert_allclose(contest(pull, points).squares, row["squared_distances"])
        assert pull.winner + 1 == row["winner"]
        assert_allclose(pull.pulls, row["neighbourhood"])
        assert_allclose(pull.weights, row["weights_after"])
    assert len(only("pulled", steps)) == len(points) * given["epochs"]
    for epoch, weights in expect["weights_after_epoch"].items():
        assert_allclose(only("swept", steps)[int(epoch) - 1].weights, weights)
    assert list(steps[-1].winners + 1) == expect["final_winners"]


@given(points=lattices)
def test_no_unit_moves_away_from_the_point_and_each_epoch_shows_every_row(points):
    pulls = only("pulled", som(points, random_weights(points, 6, rng(0)), (2, 3), 0.5, 1, epochs=2, rng=rng(0)))
    assert sorted(step.point for step in pulls) == sorted([*range(len(points))] * 2)
    for step in pulls:
        assert (abs(step.weights - points[step.point]) <= abs(step.previous - points[step.point]) + 1e-9).all()


def test_winners_and_error_agree_with_scikit_learn():
    points = blobs(0)
    end = finish(som(points, random_weights(points, 12, rng(0)), (3, 4), 0.5, 2, decay=0.7, epochs=5))
    winners, distances = pairwise_distances_argmin_min(points, end.weights)
    assert list(end.winners) == list(winners)
    assert end.error == pytest.approx(distances.mean())


def test_a_chain_sorts_itself_along_a_line():
    points = rng(0).random((100, 1))
    end = finish(som(points, random_weights(points, 8, rng(1)), (1, 8), 0.5, 4, decay=0.8, epochs=10))
    assert len(set(np.sign(np.diff(end.weights[:, 0])))) == 1
    assert end.twisted == 0


def test_a_folded_chain_has_twisted_points_and_a_high_u_matrix_at_the_fold():
    end = finish(som(np.array([[0.4], [9.0]]), np.array([[0], [9], [1]]), (1, 3), rate=0, radius=1))
    assert (end.twisted, list(end.heights)) == (1, [9, 8.5, 8])


def test_the_mexican_hat_pushes_far_units_away_and_can_diverge():
    hat = NEIGHBOURHOODS["mexican-hat"]
    assert_allclose(hat(np.arange(4.0) ** 2), [1, 0, -0.406, -0.089], atol=5e-4)
    assert finish(som(np.zeros((1, 1)), np.array([[0], [1], [2]]), (1, 3), 1, 1, hat, epochs=50)).kind == "diverged"


def test_the_budget_stops_a_run_after_a_whole_epoch(monkeypatch):
    monkeypatch.setattr(module, "BUDGET", 200)
    end = finish(som(blobs(0), blobs(0)[:2], (1, 2), 0.5, 1, epochs=9))
    assert (end.kind, end.epochs) == ("gave_up", 2)
