"""Distances and comparisons that treat rounding error as a tie."""

import numpy as np

from dm_core.steps import Bools, Floats, Ints

TOLERANCE = 1e-9
"""Two values are equal when they differ by less than this share of their size."""


def squared_distances(a: Floats, b: Floats) -> Floats:
    """Squared Euclidean distances (n, m) between the rows of a (n, d) and b (m, d), in O(nm) memory."""
    total = np.zeros((len(a), len(b)))
    for column_a, column_b in zip(a.T, b.T, strict=True):
        gap = column_a[:, None] - column_b
        total += gap * gap
    return total


def pairwise(a: Floats, b: Floats) -> Floats:
    """Euclidean distances (n, m) between the rows of a (n, d) and b (m, d)."""
    return np.sqrt(squared_distances(a, b))


def at_most(values: Floats, limit: Floats | float) -> Bools:
    """values <= limit, where 0.4 - 0.1 is at most 0.3."""
    return values <= limit + TOLERANCE * np.abs(limit)


def tied_least(values: Floats) -> Ints:
    """The positions of all the least values of a vector, in order."""
    return np.flatnonzero(at_most(values, values.min()))


def tied_greatest(values: Floats) -> Ints:
    """The positions of all the greatest values of a vector, in order."""
    return tied_least(-values)


def first_least(values: Floats) -> Ints:
    """For each row of (n, m), the first column that holds its least value."""
    columns: Ints = at_most(values, values.min(axis=1, keepdims=True)).argmax(axis=1)
    return columns
