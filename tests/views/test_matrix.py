import numpy as np
import pytest

from dm_core.clustering.pairs import distance_matrix
from dm_viz.data import examples
from dm_viz.data.kinds import Distances
from dm_viz.lesson.exercises import numbered
from dm_viz.text.words import Words
from dm_viz.views.grid import shown
from dm_viz.views.matrix import DistancePlane, around, lay_out, matrix_grid
from tests.clusters import cloud, line


@pytest.mark.parametrize("n", [1, 2, 9, 400])
def test_distances_from_a_plane_are_laid_out_exactly(n):
    distances = distance_matrix(cloud(0, n)[:, :2])
    assert np.allclose(distance_matrix(lay_out(distances)), distances)
    assert DistancePlane(Distances(numbered(n), distances), Words("en")).is_whole


def test_a_rough_layout_says_so_and_cannot_be_edited():
    plane = DistancePlane(examples.load("mao-pam", "en"), Words("en"))
    assert "roughly" in plane.plot().title
    assert not plane.plot().canvas
    assert not plane.points(np.zeros(5, dtype=int)).drag


def test_a_large_matrix_is_shown_around_the_objects_in_hand():
    assert around(distance_matrix(line(*range(50))), [0, 30]).tolist() == [0, 1, 2, 28, 29, 30, 31, 32]


def test_unknown_and_marked_cells():
    grid = matrix_grid("abc", np.array([[0, 1.5, np.nan], [1.5, 0, 2], [np.nan, 2, 0]]), {(0, 1): "focus"})
    assert [shown(entry) for entry in grid.rows[0]] == ["a", "0", "1.500", "?"]
    assert [grid.rows[0][2].bold, grid.rows[1][1].bold] == [True, False]
