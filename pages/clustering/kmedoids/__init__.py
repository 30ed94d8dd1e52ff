"""The k-medoids lesson."""

from collections.abc import Iterator

import numpy as np

from dm_core.clustering.kmedoids import Compared, Medoids, build, least_swaps, pam, tried
from dm_core.steps import Floats, Step, Steps, narrated
from dm_viz.lesson.distances import distances_of
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import PAIRED_ROWS, Takes

from ..common.exercise import whole_distances
from ..common.settings import check_clusters, note_length, shaped
from .picture import KMedoidsPicture
from .questions import KMedoidsQuestions
from .settings import START, K
from .view import KMedoidsView
from .working import KMedoidsWorking

READABLE = 16
"""With at most this many swaps, each is worked through. Of more, only the best is, and in round 1 the worst too."""


def run(job: Job) -> Steps[Medoids]:
    k, start, n = job[K], job[START], len(job.names)
    check_clusters(k, n)
    if isinstance(start, str):
        given = job.rng().permutation(n)[: k if start == "random" else 0]
    else:
        note_length(job, len(start), k)
        given = np.array(start)
    distances = distances_of(job)
    medoids = yield from build(distances, k, given)
    return (yield from narrated(pam(distances, medoids), lambda step: close_up(step, distances)))


def close_up(step: Step, distances: Floats) -> Iterator[Step]:
    if isinstance(step, Compared):
        for slot, new in worked_swaps(step):
            yield tried(step, distances, slot, new)
    yield step


def worked_swaps(step: Compared) -> list[tuple[int, int]]:
    is_swap = np.isfinite(step.changes)
    if is_swap.sum() <= READABLE:
        return [(slot, new) for slot, new in np.argwhere(is_swap).tolist()]
    best = least_swaps(step.changes)[0]
    worst = divmod(int(np.where(is_swap, step.changes, -np.inf).argmax()), len(step.state.labels))
    return [worst, best] if step.round == 1 and worst != best else [best]


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    return whole_distances(rng, 6 if large else 5), {"start": "A,B"}


def good(view: KMedoidsView) -> bool:
    """One swap, which is clearly the best, though another would lower the cost too."""
    first, *later = view.every(Compared)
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
        *shaped(usual=2),
    ),
    tries=(
        Try("outlier", "far-point"),
        Try("jump", "five-blobs", start="1,8,9,13,17", play=True),
        Try("moons", "moons"),
    ),
    run=run,
    view=KMedoidsView,
    picture=KMedoidsPicture,
    working=KMedoidsWorking,
    questions=KMedoidsQuestions,
    exercise=Exercise(draw, good),
    cover="five-blobs",
)
