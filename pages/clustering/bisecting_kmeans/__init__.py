"""The bisecting k-means lesson."""

from collections.abc import Iterator

import numpy as np

from dm_core.clustering.bisecting_kmeans import (
    Compared,
    Finished,
    Tried,
    bisecting_kmeans,
    farthest,
    random_pairs,
    rivalled,
)
from dm_core.clustering.hierarchy import Hierarchy
from dm_core.numeric import squared_distances
from dm_core.steps import Step, Steps, narrated
from dm_viz.lesson.exercises import lettered, numeric_table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job

from ..common.settings import shaped
from ..common.settings_hierarchy import K, clusters_wanted
from .picture import BisectingPicture
from .questions import BisectingQuestions
from .settings import CHOOSE, COMPARE, START, TRIALS
from .view import BisectingView
from .working import BisectingWorking

RIVALS = 10


def run(job: Job) -> Steps[Hierarchy]:
    starts = farthest if job[START] == "farthest" else random_pairs(job.rng(), job[TRIALS])
    splits = bisecting_kmeans(job.samples.x, clusters_wanted(job), starts, job[CHOOSE] == "largest")
    return narrated(splits, lambda step: shown(step, job))


def shown(step: Step, job: Job) -> Iterator[Step]:
    """Plain k-means comes before the result, if it is asked for. A lone trial needs no comparing."""
    if isinstance(step, Finished) and job[COMPARE]:
        points, rng = job.samples.x, job.rng(1)
        yield rivalled(step, points, [rng.choice(len(points), job[K], replace=False) for _ in range(RIVALS)])
    if not isinstance(step, Compared) or len(step.trials) > 1:
        yield step


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    """Points along a line; or in the plane, at distances that all differ so that no farthest pair is tied."""
    points = np.sort(rng.choice(30, 6, replace=False))[:, None].astype(float)
    while large and (points.shape[1] == 1 or len(np.unique(squared_distances(points, points))) < 16):
        points = rng.integers(10, size=(6, 2)).astype(float)
    return numeric_table(points, lettered(6)), {"k": 3}


def good(view: BisectingView) -> bool:
    """Both halves are worth trying, one is clearly better, and no point is ever midway between two centres."""
    chosen = [np.ptp(step.totals) > 1 for step in view.every(Compared)]
    trials = [step.trial for step in view.every(Tried)]
    return chosen == [True] and all(len(trial.cluster.members) > 2 and not trial.tied for trial in trials)


LESSON = Lesson(
    rank=2,
    task="cluster",
    settings=(K, CHOOSE, START, TRIALS, COMPARE),
    examples=(
        Example("han-kmeans", k=3),
        Example("mao-8-points"),
        Example("seven-on-a-line", k=3),
        Example("watermelon-4", k=4),
        *shaped(usual=2),
    ),
    tries=(
        Try("escape", "five-blobs", compare=True),
        Try("choose", "seven-on-a-line", choose="largest"),
        Try("greedy", "han-kmeans"),
    ),
    run=run,
    view=BisectingView,
    picture=BisectingPicture,
    working=BisectingWorking,
    questions=BisectingQuestions,
    exercise=Exercise(draw, good),
    cover="watermelon-4",
)
