"""Data for the clustering lessons' exercises."""

import numpy as np

from dm_core.clustering.pairs import distance_matrix
from dm_viz.data.kinds import Distances
from dm_viz.lesson.exercises import grid_points, lettered


def whole_distances(rng: np.random.Generator, count: int) -> Distances:
    """The rounded distances between scattered points."""
    return Distances(lettered(count), distance_matrix(grid_points(rng, count, 18, 18).astype(float)).round())
