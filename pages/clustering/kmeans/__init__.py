"""The k-means lesson."""

from collections.abc import Iterator

import numpy as np

from dm_core.clustering.kmeans import Assigned, Clustering, Converged, elbow, kmeans, online_kmeans, point_by_point
from dm_core.steps import Step, Steps, narrated
from dm_viz.lesson.exercises import grid_points, lettered, numeric_table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job

from ..common.settings import check_clusters, first_centres, shaped
from .picture import KMeansPicture
from .questions import KMeansQuestions
from .settings import MAX_ROUNDS, START, UPDATE, K
from .view import KMeansView
from .working import KMeansWorking


def run(job: Job) -> Steps[Clustering]:
    points = job.samples.x
    check_clusters(job[K], len(points))
    centres = yield from first_centres(job[START], job[K], job)
    if job[UPDATE] == "online":
        state = yield from online_kmeans(points, centres, job[MAX_ROUNDS])
    else:
        state = yield from narrated(kmeans(points, centres, job[MAX_ROUNDS]), close_up)
    yield elbow(points, state, job.rng(1))
    return state


def close_up(step: Step) -> Iterator[Step]:
    """Round 1 first measures its points one by one: all of a few, or three of many."""
    if isinstance(step, Assigned) and step.round == 1:
        n = len(step.distances)
        yield from point_by_point(step, n if n <= 12 else 3)
    yield step


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    count, k = (8, 3) if large else (6, 2)
    return numeric_table(grid_points(rng, count, 10, 10), lettered(count)), {"start": lettered(k)}


def good(view: KMeansView) -> bool:
    """A point changes cluster in round 2, round 3 changes nothing, and no choice is close."""
    rounds = view.every(Assigned)
    margins = [np.diff(np.sort(step.distances)[:, :2]).min() for step in rounds]
    settled = bool(view.every(Converged))
    return settled and len(rounds) == 3 and min(margins) > 0.15 and len(set(view.model.labels)) == len(view.centres)


LESSON = Lesson(
    rank=1,
    task="cluster",
    settings=(START, K, UPDATE, MAX_ROUNDS),
    examples=(
        Example("han-kmeans", start="A1,B1,C1"),
        Example("mao-8-points", start="1,3"),
        Example("watermelon-4", start="6,12,24"),
        Example("watermelon-27", "watermelon-4", start="6,12,27"),
        *shaped(3, {"iris": {"start": "kmeans++"}, "five-blobs": {"start": "kmeans++"}, "outliers": {"k": 2}}),
    ),
    tries=(
        Try("bad-start", "five-blobs", start="random", seed=6),
        Try("outlier", "outliers", start="farthest", seed=0),
        Try("moons", "moons"),
    ),
    run=run,
    view=KMeansView,
    picture=KMeansPicture,
    working=KMeansWorking,
    questions=KMeansQuestions,
    exercise=Exercise(draw, good),
    cover="five-blobs",
)
