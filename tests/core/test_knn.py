import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from dm_core.classification import knn
from dm_core.evaluation import Labelled
from tests import books


def vote(xs, ys, query, k, power=0):
    model = knn.Neighbours(Labelled(np.array(xs, float)[:, None], np.array(ys)), max(ys) + 1, k, power=power)
    return list(knn.knn(model, np.array([query], float)))[-1]


def scattered(seed, n):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=n)
    return Labelled(rng.normal(size=(n, 3)) + y[:, None], y)


@pytest.mark.parametrize(("name", "run"), books.runs("knn"))
def test_textbook_vote(name, run):
    table, given, expect = books.table(name), run["settings"], run["expect"]
    y, classes = pd.factorize(table[given["target"]])
    model = knn.Neighbours(Labelled(table[given["features"]].to_numpy(float), y), len(classes), given["k"])
    last = list(knn.knn(model, np.array(given["query"])))[-1]
    assert last.distances == pytest.approx(expect["distances"], abs=run["tolerance"])
    assert (last.nearest + 1).tolist() == expect["neighbours"]
    assert bool(len(last.left_out)) == expect["tie_at_kth_place"]
    assert {name: count for name, count in zip(classes, last.votes, strict=True) if count} == expect["votes"]
    assert classes[last.prediction] == expect["prediction"]


@given(st.integers(0, 10_000), st.integers(1, 12), st.sampled_from([1, 2, 3, np.inf]), st.integers(0, 2))
def test_steps_and_bulk_prediction_agree_on_data_full_of_ties(seed, k, p, power):
    rng = np.random.default_rng(seed)
    model = knn.Neighbours(Labelled(rng.integers(5, size=(12, 2)) / 10, rng.integers(3, size=12)), 3, k, p, power)
    queries = rng.integers(5, size=(6, 2)) / 10
    for query, bulk in zip(queries, knn.predict(model, queries), strict=True):
        steps = list(knn.knn(model, query))
        for step in [*knn.row_by_row(steps[1], model.train.x, query), *steps]:
            if isinstance(step, knn.Measured):
                assert step.distances[step.row] == pytest.approx(np.linalg.norm(step.gaps, p))
            if isinstance(step, knn.Counted):
                assert step.votes.sum() == pytest.approx(step.weights[: step.cast].sum())
                assert np.delete(step.distances, step.nearest).min(initial=9) >= step.radius - 1e-9
        assert steps[-1].prediction == bulk
        assert bulk in steps[-1].tied


def test_distances_equal_but_for_rounding_go_in_row_order():
    last = vote([0.4, 0.2], [0, 1], 0.3, k=1)
    assert last.distances[0] > last.distances[1]
    assert (last.nearest.tolist(), last.left_out.tolist()) == ([0], [1])


def test_a_tied_vote_goes_to_the_nearest_of_the_tied_classes():
    last = vote([1, 2, 3, 4, 5], [0, 2, 1, 1, 2], 0, k=5)
    assert (last.tied.tolist(), last.prediction) == ([1, 2], 2)


def test_exact_matches_decide_a_weighted_vote_alone():
    assert vote([0, 0.01, 0.02], [0, 1, 1], 0, k=3, power=1).votes.tolist() == [1, 0]
    assert vote([0, 0.01, 0.02], [0, 1, 1], 0, k=3).votes.tolist() == [1, 2]


@pytest.mark.parametrize("p", [1, 2, 3.5, np.inf])
@pytest.mark.parametrize("power", [1, 2])
def test_agrees_with_scikit_learn(p, power):
    train, test = scattered(0, 600), scattered(1, 500)
    theirs = KNeighborsClassifier(7, p=p, weights=lambda d: d**-power).fit(train.x, train.y)
    np.testing.assert_array_equal(knn.predict(knn.Neighbours(train, 3, 7, p, power), test.x), theirs.predict(test.x))


def test_errors_by_k_agree_with_scikit_learn():
    train, test = scattered(2, 30), scattered(3, 20)
    compared = knn.compare(knn.Neighbours(train, 3, 1, power=1), test, 5)
    for k in (1, 5):
        theirs = KNeighborsClassifier(k, weights="distance")
        accuracy = cross_val_score(theirs, train.x, train.y, cv=LeaveOneOut()).mean()
        assert compared.left_one_out[k - 1] == pytest.approx(1 - accuracy)
        assert compared.test[k - 1] == pytest.approx(1 - theirs.fit(train.x, train.y).score(test.x, test.y))
