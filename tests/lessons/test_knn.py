"""What the k-NN lesson shows, and what its scenes claim."""

import numpy as np
import pytest

from tests.lessons.support import on_screen, solved, tried


def prediction(run):
    return run.view.result()["prediction"]


def test_the_height_example_shows_its_vote():
    run = solved("knn", "height-knn")
    assert run.view.result()["neighbours"] == ["1", "7", "5", "8", "15"]
    assert "votes for short = 1 + 1 + 1 + 1 = 4" in on_screen(run)


def test_exact_matches_are_explained_when_votes_are_weighted():
    run = solved("knn", "height-knn", vote="inverse")
    assert run.view.result()["votes"] == {"short": 2, "tall": 0, "medium": 0}
    assert "decide alone" in on_screen(run)


@pytest.mark.parametrize(("metric", "p"), [("euclidean", 2), ("manhattan", 1), ("chebyshev", np.inf), ("minkowski", 3)])
def test_the_neighbourhood_has_the_metrics_shape(metric, p):
    run = solved("knn", metric=metric)
    outline = next(mark for mark in run.picture(run.steps[-1])[0].marks if mark and mark.id == "neighbourhood")
    third = np.sort(np.linalg.norm(run.job.samples.x - (5, 4), p, axis=1))[2]
    assert np.linalg.norm(outline.xy - (5, 4), p, axis=1) == pytest.approx(third)


def test_three_and_five_disagree():
    assert [prediction(tried("knn", "disagree", k=k)) for k in (5, 3)] == ["box", "dot"]


def test_weight_alone_decides_until_the_features_are_scaled():
    run, by_weight = tried("knn", "unscaled"), tried("knn", "unscaled", features="weight", query=150)
    assert run.view.result()["neighbours"] == by_weight.view.result()["neighbours"]
    assert (prediction(run), prediction(tried("knn", "unscaled", scale=True))) == ("lemon", "orange")


def test_one_neighbour_learns_the_noise():
    one, many = (tried("knn", "noise", k=k).view.result() for k in (1, 15))
    assert one["train_accuracy"] == 1
    assert one["test_accuracy"] + 0.05 < many["test_accuracy"]
