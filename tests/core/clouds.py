"""Data and helpers for the tests of the centre-based clusterings."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests import books

lattices = arrays(float, st.tuples(st.integers(4, 20), st.integers(1, 3)), elements=st.integers(-6, 6).map(float))
"""Small whole coordinates, so duplicates, ties and constant columns are common."""


def blobs(seed, n=90):
    rng = np.random.default_rng(seed)
    return np.array([[0, 0], [6, 1], [2, 7]])[np.arange(n) % 3] + rng.normal(size=(n, 2))


def book(name, run, start):
    """A textbook run's row names, its points, and the rows that its setting `start` names."""
    table = books.table(name)[run["settings"]["features"]].astype(float)
    return table.index, table.to_numpy(), table.loc[[str(row) for row in run["settings"][start]]].to_numpy()


def groups(names, labels, k):
    return [list(names[labels == j]) for j in range(k)]


def named(clusters):
    return [[str(row) for row in cluster] for cluster in clusters]


def only(kind, steps):
    return [step for step in steps if step.kind == kind]
