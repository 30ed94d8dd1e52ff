"""The lesson on EM for a Gaussian mixture."""

import numpy as np

from dm_core.clustering.em import SHAPES, Collapsed, Expected, GaveUp, LastFit, em, first_mixture, point_by_point
from dm_core.clustering.kmeans import kmeans
from dm_core.steps import Floats, Steps, finish
from dm_viz.lesson.exercises import lettered, numeric_table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.sizes import ONE_BY_ONE
from dm_viz.text.words import InputError, Phrase

from ..common.run import affordable, detailed, worked_rows
from ..common.settings import check_clusters, first_centres
from .picture import MixturePicture
from .questions import MixtureQuestions
from .settings import COVARIANCE, MAX_ROUNDS, RIDGE, START, TOLERANCE, VARIANCE, K, announce
from .view import MixtureView
from .working import MixtureWorking

MOST_FEATURES = 30
"""Each round costs the square of the number of features."""


def first_means(job: Job) -> Floats:
    start = job[START]
    if isinstance(start, str) and start == "kmeans":
        return finish(kmeans(job.samples.x, finish(first_centres("kmeans++", job[K], job)))).centres
    return finish(first_centres(start, job[K], job))


def run(job: Job) -> Steps[LastFit]:
    points = job.samples.x
    n, d = points.shape
    check_clusters(job[K], n)
    if d > MOST_FEATURES:
        raise InputError(Phrase("wide", count=d, limit=MOST_FEATURES))
    mixture = first_mixture(points, first_means(job), job[VARIANCE])
    rounds = affordable(job[MAX_ROUNDS], n * d * d * job[K], job)
    steps = em(points, mixture, SHAPES[job[COVARIANCE]], job[RIDGE], job[TOLERANCE], rounds)
    count, shown = worked_rows(n), 10 if n <= ONE_BY_ONE else 2
    end = yield from detailed(steps, Expected, lambda step: point_by_point(step, points, count), rounds=shown)
    ridge = float(f"{points.var(axis=0).max() / 100:.1g}") or 0.01
    if isinstance(end, Collapsed) and job[RIDGE] < ridge <= RIDGE.high:
        job.note(Phrase("collapsed.note"), (Phrase("collapsed.fix", ridge=ridge), {RIDGE.name: str(ridge)}))
    return end


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    values = np.sort(rng.choice(11, 5, replace=False))
    means = [[int(rng.integers(1, 5))], [int(rng.integers(6, 9))]]
    settings = {"start": means, "variance": int(rng.choice([4, 9])), "max_rounds": 2 if large else 1}
    return numeric_table(values[:, None], lettered(5)), settings


def good(view: MixtureView) -> bool:
    """Some point is really shared, none evenly, and the components end wide and of unequal weight."""
    end = view.model
    lean = np.abs(view.first(Expected).shares[:, 0] - 0.5)
    sound = end.mixture.covariances.min() > 1 and 0.05 < abs(end.mixture.weights[0] - 0.5) < 0.25
    return isinstance(end, GaveUp) and bool(sound and 0.05 < lean.min() < 0.3)


LESSON = Lesson(
    rank=4,
    task="cluster",
    settings=(START, K, COVARIANCE, VARIANCE, RIDGE, TOLERANCE, MAX_ROUNDS),
    examples=(
        Example("stretched"),
        Example("watermelon-4", start="6,22,27", variance=0.1),
        Example("mixture-1d", k=2, n=300),
        Example("iris", start="kmeans", axes="petal_length,petal_width"),
        Example("blobs"),
        Example("five-blobs", k=5, seed=1),
        Example("uneven", seed=9),
        Example("outliers"),
        Example("moons", k=6),
        Example("circles", k=6),
        Example("spiral", k=8),
        Example("xor", k=4),
    ),
    tries=(
        Try("stretched", "stretched", covariance="spherical"),
        Try("collapse", "watermelon-4", start="6,22,27,11", variance="auto"),
        Try("curves", "mixture-1d", play=True, start="[[4],[5]]"),
    ),
    run=run,
    view=MixtureView,
    picture=MixturePicture,
    working=MixtureWorking,
    questions=MixtureQuestions,
    exercise=Exercise(draw, good),
    announce=announce,
    heavy=True,
    contrast={"covariance": "spherical"},
)
