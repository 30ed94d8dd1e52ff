"""The settings of the lesson on Gaussian mixtures."""

from dm_core.clustering.em import SHAPES
from dm_viz.lesson.job import Job
from dm_viz.lesson.settings import Choice, Number, Typed, Whole
from dm_viz.lesson.spelling import number

from .._soft import start_settings


def read_variance(text: str, job: Job) -> float | None:
    if text == "auto":
        return None
    value = number(text)
    if not 1e-12 <= value <= 1e30:
        raise ValueError(text)
    return value


START, K = start_settings("kmeans++", "random", "kmeans")
COVARIANCE = Choice("covariance", "full", tuple(SHAPES), place="headline")
VARIANCE = Typed(
    "variance", "auto", read_variance, ("auto",), writer=lambda variance, _: variance or "auto", place="folded"
)
RIDGE = Number("ridge", 0, 0, 1e30, place="folded", stops=(0, 1e-6, 0.0001, 0.001, 0.01, 0.1, 1))
TOLERANCE = Number("tolerance", 1e-5, 0, 1, place="folded", stops=(1e-7, 1e-6, 1e-5, 0.0001, 0.001, 0.01))
MAX_ROUNDS = Whole("max_rounds", 100, 1, 200, place="folded")
