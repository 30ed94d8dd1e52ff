import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import BisectingKMeans

from dm_core.clustering.bisecting_kmeans import Compared, Exhausted, Split, bisecting_kmeans, random_pairs
from dm_core.clustering.pairs import farthest_pair
from tests.books import runs
from tests.clusters import book, cloud, groups, lattices, line, only


@pytest.mark.parametrize(("name", "run"), runs("bisecting-k-means"))
def test_textbook(name, run):
    (points, rows), expect = book(name, run), run["expect"]
    steps = list(bisecting_kmeans(points, run["settings"]["k"]))
    rounds = [(step.trials, step.totals) for step in only(Compared, steps)]
    for (trials, totals), split, want in zip(rounds, only(Split, steps), expect["steps"], strict=True):
        for trial, total, wanted in zip(trials, totals, want["trials"], strict=True):
            assert trial.seeds.tolist() == rows(wanted["initial_centres"])
            assert [half.tolist() for half in trial.halves] == [rows(half) for half in wanted["halves"]]
            assert (trial.cluster.height, total) == pytest.approx((wanted["sse"], wanted["total_sse_if_split"]))
        assert split.fork.whole.members.tolist() == rows(want["split"])
        assert split.sse == pytest.approx(want["total_sse"])
    assert groups(steps[-1].state.labels) == [rows(cluster) for cluster in expect["clusters"]]


@pytest.mark.parametrize(("largest", "sse"), [(False, 48.8), (True, 53.0)])
def test_the_two_ways_to_choose_differ(largest, sse):
    *_, end = bisecting_kmeans(line(0, 2, 4, 6, 9, 30, 39), 3, largest=largest)
    assert end.sse == pytest.approx(sse)


@given(lattices, st.booleans())
def test_every_split_lowers_the_sse_until_only_duplicates_are_left(points, largest):
    steps = list(bisecting_kmeans(points, 20, random_pairs(np.random.default_rng(0), 2), largest))
    totals = [steps[0].sse]
    for step in only(Split, steps):
        parts = [points[cluster.members] for cluster in step.state.clusters]
        assert step.sse == pytest.approx(sum(len(part) * part.var(axis=0).sum() for part in parts))
        totals.append(step.sse)
    assert (np.diff(totals) < 0).all()
    assert isinstance(steps[-1], Exhausted)
    assert len(steps[-1].state.clusters) == len(np.unique(points, axis=0))


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_scikit_learn(seed):
    points = cloud(seed)
    theirs = BisectingKMeans(5, init=lambda own, *_, **__: own[list(farthest_pair(own))], tol=0).fit(points)
    *_, end = bisecting_kmeans(points, 5, largest=True)
    assert groups(end.state.labels) == groups(theirs.labels_)
    assert end.sse == pytest.approx(theirs.inertia_)
