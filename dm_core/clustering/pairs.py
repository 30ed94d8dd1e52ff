"""Work on all pairs of rows, a few rows at a time so that the working arrays stay small."""

import numpy as np

from dm_core.numeric import pairwise, tied_greatest
from dm_core.steps import Floats


def blocks(n: int, size: int = 64) -> list[slice]:
    return [slice(start, start + size) for start in range(0, n, size)]


class DistanceRows:
    """A distance matrix (n, n) whose rows are worked out when they are asked for, so that it is never held whole."""

    def __init__(self, points: Floats) -> None:
        self.points = points

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, rows: slice) -> Floats:
        return pairwise(self.points[rows], self.points)


def distance_matrix(points: Floats) -> Floats:
    """Euclidean distances (n, n) between the rows of points (n, d)."""
    matrix = np.empty((len(points), len(points)))
    for rows in blocks(len(points)):
        matrix[rows] = pairwise(points[rows], points)
    return matrix


def farthest_pair(points: Floats) -> tuple[int, int]:
    """The first two rows that are farthest apart."""
    reach = np.concatenate([pairwise(points[rows], points).max(axis=1) for rows in blocks(len(points))])
    first = int(tied_greatest(reach)[0])
    return first, int(tied_greatest(pairwise(points[[first]], points)[0])[0])
