import numpy as np

from dm_core.clustering.agnes import agnes, complete
from dm_core.clustering.pairs import distance_matrix
from dm_core.steps import finish
from dm_viz.lesson.exercises import numbered
from dm_viz.views.dendrogram import Dendrogram
from dm_viz.views.marks import MAIN
from tests.clusters import cloud


def drawn(k):
    tree = finish(agnes(distance_matrix(cloud(2, 30)), k, complete))
    return tree, Dendrogram(tree, numbered(30), MAIN, "")


def test_each_clusters_points_are_side_by_side_under_its_node_so_no_branches_cross():
    _, picture = drawn(1)
    for number, cluster in picture.clusters.items():
        places = np.sort(picture.xy[cluster.members, 0])
        assert np.array_equal(places, places[0] + np.arange(len(places)))
        assert places[0] <= picture.xy[number, 0] <= places[-1]


def test_a_cut_at_k_has_the_first_k_tones():
    for k in (1, 2, 7):
        tree, picture = drawn(k)
        assert sorted(picture.tones[cluster.number] for cluster in tree.cut.clusters) == list(range(k))
