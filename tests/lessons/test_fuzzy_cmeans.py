"""What the fuzzy c-means lesson shows, and what its scenes claim."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

from pages.clustering.common.run import BUDGET, affordable
from tests.lessons.support import on_screen, solved, tried


def test_hans_example_shows_the_books_memberships_and_centres():
    text = on_screen(solved("fuzzy-cmeans", "han-fuzzy-c-means"))
    for figure in ("1/45 + 1/41", "0.477", "0.416", "(8.418, 5.095)", "(10.463, 8.99)", "71.469"):
        assert figure in text


def test_unsquared_distances_are_a_known_slip():
    run = solved("fuzzy-cmeans", "han-fuzzy-c-means")
    (point_d,) = (step for step in run.steps if step.kind == "measured" and step.point == 3)
    assert run.ask(point_d).blanks[0].slips["unsquared"] == pytest.approx(0.458, abs=0.001)


@pytest.mark.parametrize(("k", "note"), [(1, "start.shortened"), (3, "start.completed")])
def test_a_start_of_the_wrong_length_is_fitted_with_a_note(k, note):
    run = solved("fuzzy-cmeans", "han-fuzzy-c-means", k=k)
    assert len(run.view.result()["centres"]) == k
    assert [told.message.key for told in run.notes] == [note]


def test_the_budget_lowers_the_limit_on_rounds_with_a_note():
    job = solved("fuzzy-cmeans").job
    assert [affordable(rounds, BUDGET // 20, job) for rounds in (20, 100)] == [20, 20]
    assert [note.message.values for note in job.notes] == [{"rounds": 20}]


def test_m_near_one_is_kmeans():
    run = tried("fuzzy-cmeans", "crisp")
    result = run.view.result()
    assert (result["memberships"].max(axis=1) > 0.99).mean() > 0.9
    assert list(KMeans(3, init=result["centres"]).fit_predict(run.job.samples.x)) == list(result["labels"])


def test_a_large_m_leaves_most_points_below_a_half():
    assert (tried("fuzzy-cmeans", "blurred").view.result()["memberships"].max(axis=1) < 0.5).mean() > 0.5


def test_an_equal_start_stays_on_the_mean():
    result = tried("fuzzy-cmeans", "equal").view.result()
    assert np.allclose(result["centres"], [11.5, 7.5])
    assert np.allclose(result["memberships"], 0.5)
