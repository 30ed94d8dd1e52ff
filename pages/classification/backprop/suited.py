"""The training that suits the user's own table. With typed weights it is an exam problem, and nothing is changed."""

import numpy as np

from dm_core.classification.backprop import Training
from dm_core.steps import Floats
from dm_viz.data.samples import Samples
from dm_viz.spec.sizes import FEW_ROWS

EPOCH_STOPS = (1, 2, 5, 10, 20, 50, 100, 200, 300, 500, 1000)
USUAL_RATE, USUAL_EPOCHS = 0.3, 100
LEAST_UPDATES = 4000


def is_out_of_scale(columns: Floats) -> bool:
    """Weights start near ±1, so large values pin a unit to the end of its curve, and close ones look alike to it."""
    ranges = np.ptp(columns, axis=0)
    if not ranges.any():
        return False
    largest, narrowest = (10, 0.1) if len(columns) < FEW_ROWS else (5, 0.5)
    return bool(np.abs(columns).max() > largest or ranges[ranges > 0].min() < narrowest)


def is_sorted(samples: Samples) -> bool:
    """The rows come class by class, so each epoch would end by unlearning all but the last."""
    changes = int(np.count_nonzero(np.diff(samples.y)))
    return len(samples.y) >= FEW_ROWS and 0 < changes < 2 * len(samples.classes)


def rate(samples: Samples, output: str) -> float:
    """A linear output has no flat ends to damp its steps. A few rows make few updates, which must be bolder."""
    if output != "logistic":
        return 0.03
    return 0.9 if len(samples.x) < FEW_ROWS else USUAL_RATE


def epochs(samples: Samples) -> int:
    """Enough updates to learn from a few rows, and no more than a run may make on many."""
    rows = len(samples.x)
    if rows >= FEW_ROWS:
        return max(stop for stop in EPOCH_STOPS if stop <= USUAL_EPOCHS and stop * rows <= Training.max_updates)
    return next((stop for stop in EPOCH_STOPS if stop * rows >= LEAST_UPDATES), EPOCH_STOPS[-1])
