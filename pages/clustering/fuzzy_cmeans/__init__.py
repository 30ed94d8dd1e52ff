"""The fuzzy c-means lesson."""

from functools import partial

import numpy as np

from dm_core.clustering import fuzzy_cmeans as fuzzy
from dm_core.steps import Steps, finish
from dm_viz.lesson.exercises import grid_points, lettered, numeric_table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.sizes import ONE_BY_ONE

from ..common.run import affordable, detailed, worked_rows
from ..common.settings import check_clusters, first_centres, shaped
from .picture import FuzzyPicture
from .questions import FuzzyQuestions
from .settings import MAX_ROUNDS, START, TOLERANCE, K, M
from .view import FuzzyView
from .working import FuzzyWorking


def first_state(job: Job) -> fuzzy.FuzzyClustering:
    (n, d), k, start = job.samples.x.shape, job[K], job[START]
    check_clusters(k, n)
    if not isinstance(start, str) or start == "kmeans++":
        return fuzzy.from_centres(finish(first_centres(start, k, job)), n)
    return fuzzy.from_memberships(np.ones((n, k)) if start == "equal" else job.rng().exponential(size=(n, k)), d)


def run(job: Job) -> Steps[fuzzy.FuzzyClustering]:
    points, n = job.samples.x, len(job.names)
    rounds = affordable(job[MAX_ROUNDS], points.size * job[K], job)
    start = first_state(job)
    steps = fuzzy.fuzzy_cmeans(points, start, job[M], job[TOLERANCE], rounds)
    close_up = partial(fuzzy.point_by_point, before=start.memberships, count=worked_rows(n))
    return detailed(steps, fuzzy.Shared, close_up, rounds=10 if n <= ONE_BY_ONE else 3)


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    return numeric_table(grid_points(rng, 5, 8, 8), lettered(5)), {"start": "A,B", "max_rounds": 2 if large else 1}


def good(view: FuzzyView) -> bool:
    """Both clusters lead somewhere besides their first point, and no membership is near a half."""
    first = view.first(fuzzy.Shared).state.memberships[2:, 0]
    return bool(first.min() < 0.35 and first.max() > 0.65 and np.abs(view.model.memberships - 0.5).min() > 0.05)


LESSON = Lesson(
    rank=3,
    task="cluster",
    settings=(START, K, M, TOLERANCE, MAX_ROUNDS),
    examples=(
        Example("han-fuzzy-c-means", start="a,b"),
        Example("watermelon-4", start="6,12,24"),
        Example("bridge", k=2),
        *shaped(3, {"blobs": {"noise": 0.5}, "outliers": {"k": 2}}),
    ),
    tries=(
        Try("crisp", "blobs", m=1.1),
        Try("blurred", "blobs", m=6),
        Try("equal", "han-fuzzy-c-means", start="equal", k=2),
    ),
    run=run,
    view=FuzzyView,
    picture=FuzzyPicture,
    working=FuzzyWorking,
    questions=FuzzyQuestions,
    exercise=Exercise(draw, good),
    cover="blobs",
)
