"""The fuzzy c-means lesson."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.fuzzy_cmeans import Partition, Shared, from_centres, from_memberships, fuzzy_cmeans
from dm_core.clustering.starts import plus_plus
from dm_core.steps import Step, Steps, finish
from dm_viz.data.kinds import Table
from dm_viz.lesson.exercises import lettered, numeric_table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes

from ..common.settings import check_clusters, shaped
from ..common.soft import WORKED, affordable, exactly
from .view import FuzzyView
from .working import MAX_ROUNDS, START, TOLERANCE, K, M


def first_partition(job: Job) -> Partition:
    points, k, start = job.samples.x, job[K], job[START]
    n, d = points.shape
    check_clusters(k, n)
    if not isinstance(start, str):
        return from_centres(exactly(k, start, job), n)
    if start == "kmeans++":
        return from_centres(finish(plus_plus(points, k, job.rng())), n)
    return from_memberships(np.ones((n, k)) if start == "equal" else job.rng().exponential(size=(n, k)), d)


def run(job: Job) -> Steps[Partition]:
    points = job.samples.x
    worked, detailed = (len(points), 10) if len(points) <= WORKED else (3, 3)
    rounds = affordable(job[MAX_ROUNDS], points.size * job[K], job)
    return fuzzy_cmeans(points, first_partition(job), job[M], job[TOLERANCE], rounds, worked, detailed)


def draw(rng: np.random.Generator, large: bool) -> tuple[Table, Mapping[str, object]]:
    cells = rng.choice(64, 5, replace=False)
    table = numeric_table(np.column_stack(divmod(cells, 8)), lettered(5))
    return table, {"start": "A,B", "max_rounds": 2 if large else 1}


def good(steps: Sequence[Step], model: Partition) -> bool:
    """Both clusters lead somewhere besides their first point, and no membership is near a half."""
    first = next(step.state.memberships[2:, 0] for step in steps if isinstance(step, Shared))
    return bool(first.min() < 0.35 and first.max() > 0.65 and np.abs(model.memberships - 0.5).min() > 0.05)


LESSON = Lesson(
    rank=3,
    task="cluster",
    takes=Takes(),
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
    exercise=Exercise(draw, good),
    cover="blobs",
)
