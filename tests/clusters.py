"""What the tests of distance-based clustering share."""

import numpy as np
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from tests.books import table

lattices = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=18).map(
    lambda rows: np.array(rows, dtype=float)
)
"""Points on a small grid, so that ties and duplicates are common."""


def book(name, run):
    """A textbook run's points, and a function from a list of its row names to their positions."""
    frame = table(name)
    points = frame[run["settings"]["features"]].to_numpy(float)
    return points, lambda names: [frame.index.get_loc(str(name)) for name in names]


def cloud(seed, n=80):
    """Three loose groups in three dimensions, with no ties."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 3)) + 3 * rng.integers(3, size=(n, 1))


def line(*values):
    return np.array(values, dtype=float)[:, None]


def groups(labels):
    """Each cluster's rows, whatever the clusters' numbers."""
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels.tolist()))


def only(kind, steps):
    return [step for step in steps if type(step) is kind]


def labels_of(run):
    return run.view.result()["labels"]


def classes_of(run):
    """The groups that generated data was drawn from."""
    return run.job.table.columns[-1].values.astype(int)


def agreement(run):
    return adjusted_rand_score(classes_of(run), labels_of(run))
