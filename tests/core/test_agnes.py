from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from dm_core.clustering.agnes import LINKAGES, Closest, Merged, agnes, gap_by_gap
from dm_core.clustering.pairs import distance_matrix
from dm_core.steps import finish
from tests.books import runs
from tests.clusters import book, cloud, groups, lattices, only


@pytest.mark.parametrize(("name", "run"), runs("agnes"))
def test_textbook(name, run):
    (points, rows), expect = book(name, run), run["expect"]
    distances, linkage = distance_matrix(points), LINKAGES[run["settings"]["linkage"]]
    steps = list(agnes(distances, 1, linkage))
    if "distance_matrix" in expect:
        assert steps[0].matrix.gaps == pytest.approx(np.array(expect["distance_matrix"]))
    for step, merge in zip(only(Closest, steps), expect["merges"], strict=True):
        assert sorted(part.members.tolist() for part in step.fork.parts) == [rows(merge["a"]), rows(merge["b"])]
        assert (step.fork.whole.height, len(step.tied)) == (pytest.approx(merge["distance"]), merge["tied_pairs"])
    for k, clusters in expect["clusters_at_k"].items():
        assert groups(finish(agnes(distances, int(k), linkage)).cut.labels) == [rows(cluster) for cluster in clusters]


def by_definition(name, points, a, b):
    block = distance_matrix(points)[np.ix_(a.members, b.members)]
    weight = 2 * block.size / sum(block.shape)
    ward = np.sqrt(weight) * np.linalg.norm(points[a.members].mean(axis=0) - points[b.members].mean(axis=0))
    return {"single": block.min(), "complete": block.max(), "average": block.mean(), "ward": ward}[name]


@given(lattices, st.sampled_from(list(LINKAGES)))
def test_each_merge_takes_the_first_closest_pair_by_the_linkages_definition(points, name):
    steps = list(agnes(distance_matrix(points), 1, LINKAGES[name]))
    clusters = [part for step in only(Closest, steps) for part in step.fork.parts]
    for step in only(Closest, steps):
        listed = sorted((cluster for cluster in clusters if cluster.number in step.labels), key=lambda c: c.number)
        gaps = {pair: by_definition(name, points, *pair) for pair in combinations(listed, 2)}
        assert step.fork.parts == next(pair for pair, gap in gaps.items() if gap <= min(gaps.values()) + 1e-9)
        assert step.fork.whole.height == pytest.approx(gaps[step.fork.parts])
    for step in (one for merged in only(Merged, steps) for one in gap_by_gap(merged, distance_matrix(points))):
        gap = by_definition(name, points, step.fork.whole, step.matrix.clusters[step.other])
        assert step.matrix.gaps[-1, step.other] == pytest.approx(gap)
        assert LINKAGES[name](step.union)[step.other] == pytest.approx(gap)


@pytest.mark.parametrize("name", LINKAGES)
def test_agrees_with_scipy(name):
    points = cloud(1)
    steps, theirs = list(agnes(distance_matrix(points), 4, LINKAGES[name])), hierarchy.linkage(points, name)
    ours = [[*(part.number for part in s.fork.parts), s.fork.whole.height] for s in steps if isinstance(s, Merged)]
    assert np.array(ours) == pytest.approx(theirs[:, :3])
    assert groups(steps[-1].labels) == groups(hierarchy.fcluster(theirs, 4, "maxclust"))
    assert (steps[-1].low, steps[-1].high) == pytest.approx(theirs[-4:-2, 2])
