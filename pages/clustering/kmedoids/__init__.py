"""The k-medoids lesson."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.kmedoids import Compared, Medoids, build, pam
from dm_core.steps import Ints, Step, Steps
from dm_viz.data.kinds import Distances
from dm_viz.lesson.distances import distances_of
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Try
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Typed, Whole, find
from dm_viz.spec.spelling import items
from dm_viz.spec.takes import PAIRED_ROWS, Takes

from ..common.hierarchy import SHAPES, whole_distances
from ..common.settings import MOST_CLUSTERS, check_clusters, cluster_span, note_length
from .view import KMedoidsView

METHODS = ("random", "build")


def read_start(text: str, job: Job) -> str | Ints:
    """A medoid is an object, so a start is names and never coordinates."""
    if text in METHODS:
        return text
    rows = [find(name, job.names, job) for name in items(text)]
    if not rows or len(set(rows)) < len(rows):
        raise ValueError(text)
    return np.array(rows)


def named_start(start: str | Ints, job: Job) -> str | list[str]:
    return start if isinstance(start, str) else [job.names[row] for row in start]


START = Typed("start", "random", read_start, METHODS, writer=named_start)
K = Whole(
    "k",
    lambda job: min(2, len(job.names)) if isinstance(job[START], str) else len(job[START]),
    1,
    MOST_CLUSTERS,
    where="headline",
    span=cluster_span,
    means="clusters",
)


def run(job: Job) -> Steps[Medoids]:
    k, start, n = job[K], job[START], len(job.names)
    check_clusters(k, n)
    if isinstance(start, str):
        start = job.rng().permutation(n)[: k if start == "random" else 0]
    else:
        note_length(job, len(start), k)
    distances = distances_of(job)
    medoids = yield from build(distances, k, start)
    return (yield from pam(distances, medoids))


def draw(rng: np.random.Generator, large: bool) -> tuple[Distances, Mapping[str, object]]:
    return whole_distances(rng, 6 if large else 5), {"start": "A,B"}


def good(steps: Sequence[Step], model: Medoids) -> bool:
    """One swap, which is clearly the best, though another would lower the cost too."""
    first, *later = (step for step in steps if isinstance(step, Compared))
    return len(later) == 1 and len(first.best) == 1 and int((first.changes < 0).sum()) > 1


LESSON = Lesson(
    rank=10,
    task="cluster",
    takes=Takes(("table", "distances"), rows=PAIRED_ROWS),
    settings=(START, K),
    examples=(
        Example("mao-pam", start="A,B"),
        Example("han-kmeans", start="A1,B1,C1"),
        Example("far-point", start="A,D"),
        Example("watermelon-4", k=3),
        *SHAPES,
    ),
    tries=(
        Try("outlier", "far-point"),
        Try("jump", "five-blobs", start="1,8,9,13,17", play=True),
        Try("moons", "moons"),
    ),
    run=run,
    view=KMedoidsView,
    exercise=Exercise(draw, good),
    cover="five-blobs",
)
