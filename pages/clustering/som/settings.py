"""The settings of the lesson on self-organising maps."""

import re

from dm_core.clustering.som import NEIGHBOURHOODS
from dm_core.steps import Floats
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Number, Switch, Typed, Whole
from dm_viz.spec.spelling import numbers

MOST_UNITS = 400
STARTS = ("random", "rows")


def read_grid(text: str, job: Job) -> tuple[int, int]:
    """Rows and columns, as 6,6 or 6x6. One number is a chain."""
    sides = numbers(re.sub("[xX×*]", ",", text))
    if sides.shape not in ((1,), (2,)) or (sides % 1).any() or sides.min() < 1 or sides.prod() > MOST_UNITS:
        raise ValueError(text)
    return (1, int(sides[0])) if len(sides) == 1 else (int(sides[0]), int(sides[1]))


GRID = Typed("grid", lambda job: "6,6" if len(job.samples.x) >= 40 else "1,3", read_grid)
NEIGHBOURHOOD = Choice("neighbourhood", "gaussian", tuple(NEIGHBOURHOODS))


def is_hat(job: Job) -> bool:
    """A narrow hat pushes more than it pulls, so it starts wide and gentle, and shrinks slowly."""
    return job[NEIGHBOURHOOD] == "mexican-hat"


def usual_radius(job: Job) -> float:
    return max(1, min(10, round(max(job[GRID]) * (0.9 if is_hat(job) else 0.5), 1)))


def has_radius(job: Job) -> bool:
    return job[NEIGHBOURHOOD] != "winner"


FENCE = Switch("fence", True, when=is_hat)
RATE = Number("rate", lambda job: 0.1 if is_hat(job) else 0.5, 0, 1, where="headline", span=(0.05, 1, 0.05))
RADIUS = Number("radius", usual_radius, 0.01, MOST_UNITS, where="headline", span=(0.1, 10, 0.1), when=has_radius)
EPOCHS = Whole("epochs", 12, 1, 200, where="headline", span=(1, 40, 1))
WEIGHTS: Typed[str | Floats] = Typed(
    "weights", "random", lambda text, _: text if text in STARTS else numbers(text), STARTS
)
DECAY = Number("decay", lambda job: 0.97 if is_hat(job) else 0.85, 0.1, 1, where="folded", span=(0.5, 1, 0.01))
SHUFFLE = Switch("shuffle", False, where="folded")
