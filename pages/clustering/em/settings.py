"""The settings of the lesson on Gaussian mixtures."""

import numpy as np

from dm_core.clustering.em import SHAPES, THINNEST, spreads
from dm_core.steps import Floats
from dm_viz.spec.choices import is_chosen
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Number, Typed, Whole
from dm_viz.spec.sizes import ONE_BY_ONE
from dm_viz.spec.spelling import number, spell
from dm_viz.text.words import Phrase

from ..common.settings import start_settings


def read_variance(text: str, job: Job) -> float | None:
    if text == "auto":
        return None
    value = number(text)
    if not 1e-12 <= value <= 1e30:
        raise ValueError(text)
    return value


def may_collapse(points: Floats, k: int) -> bool:
    """A component can become flat: it gets few rows, or many rows share a value, or one column follows from others."""
    n, d = points.shape
    if n < 10 * k * d:
        return True
    ordered = np.sort(points, axis=0)
    if (ordered[n // 5 :] == ordered[: n - n // 5]).any():
        return True
    return bool(np.linalg.eigvalsh(np.atleast_2d(np.corrcoef(points.T)))[0] < 1e-6)


def usual_ridge(job: Job) -> float:
    """Small beside every column's variance. A hand calculation gets none: a typed start, or a few numbers."""
    points = job.samples.x
    is_by_hand = not isinstance(job[START], str) or (len(points) <= ONE_BY_ONE and points.shape[1] == 1)
    if job.example or is_by_hand or not may_collapse(points, job[K]):
        return 0
    variances = spreads(points)
    return float(f"{min(max(variances.min() / 1000, 100 * THINNEST * variances.max()), RIDGE.high):.1g}")


def announce(job: Job) -> None:
    if is_chosen(job, RIDGE) and job[RIDGE]:
        job.note(Phrase("chosen", ridge=spell(job[RIDGE])), (Phrase("chosen.undo"), {RIDGE.name: "0"}))


START, K = start_settings("kmeans++", "random", "kmeans", is_soft=True)
COVARIANCE = Choice("covariance", "full", tuple(SHAPES), where="headline")
VARIANCE = Typed(
    "variance", "auto", read_variance, ("auto",), writer=lambda variance, _: variance or "auto", where="folded"
)
RIDGE: Number = Number("ridge", usual_ridge, 0, 1e30, where="folded", stops=(0, 1e-6, 0.0001, 0.001, 0.01, 0.1, 1))
TOLERANCE = Number("tolerance", 1e-5, 0, 1, where="folded", stops=(1e-7, 1e-6, 1e-5, 0.0001, 0.001, 0.01))
MAX_ROUNDS = Whole("max_rounds", 100, 1, 200, where="folded", means="rounds")
