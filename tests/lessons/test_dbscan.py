"""What the DBSCAN lesson shows, and what its scenes claim."""

import numpy as np

from dm_core.clustering.pairs import distance_matrix
from dm_viz.data.kinds import Distances
from tests.clusters import agreement, classes_of, labels_of
from tests.lessons.support import on_screen, solved, tried


def test_maos_example_shows_the_books_neighbourhoods_and_clusters():
    run = solved("dbscan", "mao-dbscan")
    assert "|N(4)| = |{1, 3, 4, 5, 10}| = 5" in on_screen(run)
    assert "Point 3 was marked as noise, but it lies within Eps of the core point 4" in on_screen(run)
    assert labels_of(run).tolist() == [0, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1, 0]


def test_a_neighbourhood_question_knows_both_ways_to_miscount():
    run = solved("dbscan", "mao-dbscan")
    neighbours, _ = run.ask(run.steps[1]).blanks
    assert (neighbours.answer, neighbours.slips) == ({"1", "4"}, {"itself": {"4"}, "circle": {"1"}})


def test_a_distance_matrix_gives_the_same_clusters_as_its_points():
    points = solved("dbscan", "watermelon-4")
    matrix = Distances(points.job.samples.names, distance_matrix(points.job.samples.x))
    assert np.array_equal(
        labels_of(solved("dbscan", matrix, eps=0.11, min_pts=5, start="8,3,29,24")), labels_of(points)
    )


def test_the_default_eps_suits_the_datas_units():
    run = solved("dbscan", solved("dbscan", "watermelon-4").job.data)
    assert 0.05 < float(run.job.texts["eps"]) < 0.2


def test_it_follows_the_moons():
    assert agreement(tried("dbscan", "moons")) == 1


def test_one_eps_joins_the_dense_clusters_or_crumbles_the_sparse_one():
    def main_labels(run):
        return [np.bincount(labels_of(run)[classes_of(run) == group] + 1).argmax() - 1 for group in range(3)]

    sparse, one, other = main_labels(tried("dbscan", "densities"))
    assert -1 < sparse != one == other
    sparse, one, other = main_labels(tried("dbscan", "densities", eps=0.3))
    assert sparse == -1
    assert -1 < one != other > -1


def test_the_outliers_are_noise():
    run = tried("dbscan", "outliers")
    assert set(labels_of(run)[classes_of(run) == 2]) == {-1}


def test_the_order_decides_where_point_7_goes():
    by_row, by_book = labels_of(tried("dbscan", "order")), labels_of(solved("dbscan", "watermelon-4"))
    assert by_row[6] == by_row[4] != by_row[7]
    assert by_book[6] == by_book[7] != by_book[4]


def test_many_points_keep_the_moons_apart():
    run = solved("dbscan", "moons", n=3000)
    assert agreement(run) > 0.95
    assert len(run.steps) < 160
