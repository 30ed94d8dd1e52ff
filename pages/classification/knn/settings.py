"""The settings of the k-nearest neighbours lesson."""

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.numeric import squared_distances
from dm_core.steps import Floats, Ints
from dm_viz.data.samples import is_lopsided
from dm_viz.spec.settings import Choice, Number, Whole
from dm_viz.spec.sizes import FEW_ROWS

ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
POWERS = {"majority": 0, "inverse": 1, "inverse-square": 2}
COMPARED = 25
TRIED_ROWS = 200
"""Whether to scale by default is tried on at most this many rows."""
K = Whole(
    "k",
    lambda job: min(3, len(job.samples.x)),
    1,
    99,
    where="headline",
    span=lambda job: (1, min(COMPARED, len(job.samples.x)), 1),
)
METRIC = Choice("metric", "euclidean", (*ORDERS, "minkowski"), where="headline")
P = Number("p", 3, 0.5, 10, span=(0.5, 10, 0.5), when=lambda job: job[METRIC] == "minkowski")
VOTE = Choice("vote", "majority", tuple(POWERS), where="headline")


def spoil_neighbours(train: Labelled) -> bool:
    """The nearest row is hardly a better guide than the commonest class, and would be a good one after scaling."""
    if len(train.x) < FEW_ROWS or not is_lopsided(np.ptp(train.x, axis=0)):
        return False
    rows = np.linspace(0, len(train.x) - 1, min(len(train.x), TRIED_ROWS)).astype(int)
    x, y = train.x[rows], train.y[rows]
    ranges = np.ptp(x, axis=0)
    guessing = np.bincount(y).max() / len(y)
    unscaled, scaled = _nearest_agrees(x, y), _nearest_agrees(x / np.where(ranges > 0, ranges, 1), y)
    return bool(scaled - unscaled >= 0.1 and scaled - guessing > 2 * max(unscaled - guessing, 0))


def _nearest_agrees(x: Floats, y: Ints) -> float:
    """The share of the rows whose nearest other row has their class."""
    squares = squared_distances(x, x)
    np.fill_diagonal(squares, np.inf)
    return float((y[squares.argmin(axis=1)] == y).mean())
