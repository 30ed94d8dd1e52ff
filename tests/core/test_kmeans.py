import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from dm_core.clustering import starts
from dm_core.clustering.kmeans import kmeans, online_kmeans, point_by_point
from dm_core.steps import finish
from tests import books
from tests.core.clouds import blobs, book, groups, lattices, named, only

STARTS = [starts.random_start, starts.plus_plus, starts.farthest_first, starts.canopy, starts.hierarchical]
rng = np.random.default_rng


def line(*values):
    return np.array(values, dtype=float)[:, None]


@pytest.mark.parametrize(("name", "run"), books.runs("k-means"))
def test_every_round_matches_the_book(name, run):
    names, points, centres = book(name, run, "initial_centres")
    steps = list(kmeans(points, centres))
    ends = only("moved", steps) + only("converged", steps)
    for assigned, moved, expect in zip(only("assigned", steps), ends, run["expect"]["iterations"], strict=True):
        if "distances_to_previous_centres" in expect:
            assert_allclose(assigned.distances, expect["distances_to_previous_centres"], atol=1e-6)
        assert groups(names, assigned.state.labels, len(centres)) == named(expect["clusters"])
        assert_allclose(moved.state.centres, expect["centres"], atol=1e-6)
        assert moved.sse == pytest.approx(expect["sse"])


@pytest.mark.parametrize("algorithm", [kmeans, online_kmeans])
@given(points=lattices)
def test_the_sse_never_rises_and_centres_end_as_means(algorithm, points):
    steps = list(algorithm(points, points[:3]))
    assert (np.diff([step.sse for step in only("moved", steps)]) <= 1e-9).all()
    end = steps[-1]
    assert end.kind == "converged"
    for j in set(end.state.labels):
        assert_allclose(end.state.centres[j], points[end.state.labels == j].mean(axis=0), atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_scikit_learn(seed):
    points = blobs(seed)
    theirs = KMeans(4, init=points[:4], n_init=1, tol=0).fit(points)
    ours = finish(kmeans(points, points[:4]))
    assert list(ours.labels) == list(theirs.labels_)
    assert_allclose(ours.centres, theirs.cluster_centers_)


def test_a_tie_is_reported_and_an_empty_cluster_keeps_its_centre():
    steps = list(kmeans(line(0, 1, 2), line(0, 2, 9)))
    measured = point_by_point(only("assigned", steps)[0], 2)
    assert [list(step.nearest) for step in measured] == [[0], [0, 1]]
    assert list(only("assigned", steps)[0].tied) == [1]
    assert_allclose(steps[-1].state.centres, line(0.5, 2, 9))


def test_the_online_update_moves_a_centre_after_each_point():
    steps = only("absorbed", online_kmeans(line(0, 10, 4, 6), line(0, 10)))
    assert_allclose([step.state.centres[:, 0] for step in steps], [[0, 10], [0, 10], [2, 10], [10 / 3, 10]])


@pytest.mark.parametrize("algorithm", [kmeans, online_kmeans])
def test_running_out_of_rounds_is_the_last_step(algorithm):
    assert list(algorithm(blobs(0), blobs(0)[:4], max_rounds=1))[-1].kind == "gave_up"


@pytest.mark.parametrize("start", STARTS)
@given(points=lattices, k=st.integers(1, 4))
def test_a_start_explains_each_of_its_k_centres(start, points, k):
    steps = list(start(points, k, rng(0)))
    centres = finish(start(points, k, rng(0)))
    assert len(steps) == len(centres) == k
    for j, step in enumerate(steps):
        assert_allclose(step.centres, centres[: j + 1])
        assert_allclose(centres[j], points[step.members].mean(axis=0))
        if j:
            assert_allclose(step.gaps, cdist(points, centres[:j]).min(axis=1))
    assert len(np.unique(centres, axis=0)) == min(k, len(np.unique(points, axis=0)))


def test_plus_plus_draws_rows_by_squared_distance():
    runs = [list(starts.plus_plus(line(0, 1, 3), 2, rng(seed))) for seed in range(600)]
    seconds = [second for first, second in runs if first.point == 0]
    assert {(step.point, step.chance) for step in seconds} == {(1, 0.1), (2, 0.9)}
    assert np.mean([step.point == 2 for step in seconds]) == pytest.approx(0.9, abs=0.06)


def test_farthest_first_takes_the_largest_gap():
    for step in list(starts.farthest_first(blobs(0), 5, rng(0)))[1:]:
        assert step.point == step.gaps.argmax()


def test_canopies_lie_around_their_first_member_and_the_fullest_comes_first():
    points = blobs(0)
    steps = list(starts.canopy(points, 3, rng(0)))
    assert all(cdist(points[step.members], points[step.members[:1]]).max() <= step.radius for step in steps)
    assert len(steps[0].members) >= len(steps[1].members) >= len(steps[2].members) > 1


def test_the_hierarchical_start_agrees_with_scipy():
    points = blobs(1)
    labels = fcluster(linkage(points, "ward"), 7, "maxclust")
    ours = {tuple(step.members) for step in starts.hierarchical(points, 7, rng(0))}
    assert ours == {tuple(np.flatnonzero(labels == j)) for j in set(labels)}


@pytest.mark.parametrize(("n", "sampled"), [(starts.SAMPLE, 0), (starts.SAMPLE + 1, starts.SAMPLE)])
def test_the_hierarchical_start_says_when_it_takes_a_sample(n, sampled):
    assert next(starts.hierarchical(blobs(0, n), 3, rng(0))).sampled == sampled
