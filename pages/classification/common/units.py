"""Whether a table's units make nonsense of a classifier's run, so that it scales the features by default."""

from itertools import islice
from math import comb

import numpy as np

from dm_core.classification.svm import Converged, svm
from dm_core.classification.svm_model import Kernel
from dm_core.evaluation import Labelled
from dm_core.numeric import squared_distances
from dm_core.steps import Floats, Ints
from dm_viz.data.samples import is_lopsided
from dm_viz.spec.sizes import FEW_ROWS

TRIED_ROWS = 200
"""A trial uses at most this many rows."""
TRIED_UPDATES = 300
HEAVY = 50_000
"""Rows × variance × pairs of classes. Where classes overlap, SMO's updates grow with it, and here run out."""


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


def spoil_margin(train: Labelled) -> bool:
    """C weighs slack against a margin in the table's units, so it suits features that span about 1 to 10."""
    return len(np.unique(train.y)) > 1 and (_too_narrow(train) or _too_wide(train))


def _too_narrow(train: Labelled) -> bool:
    """The feature that best tells the classes apart would need a weight that costs more than all the slack."""
    x = train.x - train.x.mean(axis=0)
    between = sum(x[train.y == label].mean(axis=0) ** 2 * (train.y == label).mean() for label in np.unique(train.y))
    variances = x.var(axis=0)
    best = int((between / np.where(variances > 0, variances, np.inf)).argmax())
    return bool(0 < np.ptp(x[:, best]) < (0.1 if len(x) < FEW_ROWS else 0.4))


def _too_wide(train: Labelled) -> bool:
    """SMO would give up. A small table is tried, since classes that a line can part are quick at any size."""
    machines = comb(len(np.unique(train.y)), 2)
    spread = train.x.var(axis=0).sum()
    if len(train.x) * spread * machines < HEAVY or np.ptp(train.x, axis=0).max() <= 10:
        return False
    # Past this spread, rounding hides the narrower features from the kernel.
    if len(train.x) >= 2 * FEW_ROWS or spread > 1e12:
        return True
    steps = islice(svm(train, Kernel(), c=1), TRIED_UPDATES)
    return sum(isinstance(step, Converged) for step in steps) < machines
