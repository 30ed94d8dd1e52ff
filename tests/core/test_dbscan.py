from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import DBSCAN

from dm_core.clustering import dbscan as db
from dm_core.clustering.pairs import distance_matrix
from dm_core.steps import finish
from tests.books import runs, table
from tests.clusters import book, cloud, lattices, line, only


@pytest.mark.parametrize(("name", "run"), runs("dbscan"))
def test_textbook(name, run):
    (points, rows), settings, expect = book(name, run), run["settings"], run["expect"]
    steps = list(
        db.dbscan(distance_matrix(points), settings["eps"], settings["min_pts"], rows(settings.get("order", [])))
    )
    found = {step.point: step.neighbours.tolist() for step in steps if isinstance(step, db.Visit)}
    assert found == {rows([name])[0]: rows(near) for name, near in expect["neighbourhoods"].items()}
    assert [step.point for step in only(db.Founded, steps)] == rows(expect["cluster_seeds"])
    end = steps[-1].state
    assert np.flatnonzero(end.roles == db.CORE).tolist() == rows(expect["core"])
    assert np.flatnonzero(end.roles == db.NOISE).tolist() == rows(expect["noise"])
    assert [np.flatnonzero(end.labels == j).tolist() for j in range(steps[-1].clusters)] == [
        rows(cluster) for cluster in expect["clusters"]
    ]
    contested = {int(p) for step in only(db.Completed, steps) for p in step.contested}
    assert contested == set(rows(expect["border_reachable_from_two_clusters"]))


def test_maos_early_rows_are_noise_and_then_border_points():
    steps = list(db.dbscan(distance_matrix(table("mao-dbscan").to_numpy(float)), 1, 4))
    assert [step.point for step in only(db.Rejected, steps)] == [0, 1, 2, 5]
    assert [(step.point, step.source) for step in only(db.Reclaimed, steps)] == [(0, 3), (2, 3), (1, 6), (5, 6)]


def test_rounding_error_does_not_push_a_point_out_of_the_circle():
    assert finish(db.dbscan(distance_matrix(line(0.1, 0.4)), 0.3, 2)).labels.tolist() == [0, 0]


@given(lattices, st.sampled_from([1, 1.5, 2, 3]), st.integers(1, 6))
def test_labels_are_final_and_each_point_is_queued_once(points, eps, min_pts):
    steps = list(db.dbscan(distance_matrix(points), eps, min_pts))
    for before, after in pairwise(step.state for step in steps):
        assert np.array_equal(after.labels[before.labels >= 0], before.labels[before.labels >= 0])
        assert not np.isin(after.roles[after.queue], [db.CORE, db.BORDER]).any()
    queued = [p for step in steps if isinstance(step, db.Visit) for p in step.queued]
    assert len(queued) == len(set(queued))
    assert np.array_equal(steps[-1].state.roles == db.CORE, steps[0].k_distances <= eps)


@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_scikit_learn(seed):
    points, eps, min_pts = cloud(seed, 150), 0.6 + seed / 10, 3 + seed
    ours, theirs = (
        finish(db.dbscan(distance_matrix(points), eps, min_pts)),
        DBSCAN(eps, min_samples=min_pts).fit(points),
    )
    assert np.array_equal(ours.labels, theirs.labels_)
    assert np.array_equal(np.flatnonzero(ours.roles == db.CORE), theirs.core_sample_indices_)
