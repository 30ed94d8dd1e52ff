"""The bisecting k-means lesson."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.bisecting_kmeans import Compared, Tried, bisecting_kmeans, farthest, random_pairs
from dm_core.clustering.hierarchy import Hierarchy
from dm_core.numeric import squared_distances
from dm_core.steps import Step, Steps
from dm_viz.data.kinds import Table
from dm_viz.lesson.exercises import lettered, numeric_table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes

from ..common.hierarchy import SHAPES, K, clusters_wanted
from .settings import CHOOSE, COMPARE, START, TRIALS
from .view import BisectingView

RIVALS = 10


def run(job: Job) -> Steps[Hierarchy]:
    points, k, rng = job.samples.x, clusters_wanted(job), job.rng(1)
    starts = farthest if job[START] == "farthest" else random_pairs(job.rng(), job[TRIALS])
    rivals = [rng.choice(len(points), k, replace=False) for _ in range(RIVALS * job[COMPARE])]
    return bisecting_kmeans(points, k, starts, job[CHOOSE] == "largest", rivals)


def draw(rng: np.random.Generator, large: bool) -> tuple[Table, Mapping[str, object]]:
    """Points along a line; or in the plane, at distances that all differ so that no farthest pair is tied."""
    points = np.sort(rng.choice(30, 6, replace=False))[:, None].astype(float)
    while large and (points.shape[1] == 1 or len(np.unique(squared_distances(points, points))) < 16):
        points = rng.integers(10, size=(6, 2)).astype(float)
    return numeric_table(points, lettered(6)), {"k": 3}


def good(steps: Sequence[Step], model: Hierarchy) -> bool:
    """Both halves are worth trying, one is clearly better, and no point is ever midway between two centres."""
    chosen = [np.ptp(step.totals) > 1 for step in steps if isinstance(step, Compared)]
    trials = [step.trial for step in steps if isinstance(step, Tried)]
    return chosen == [True] and all(len(trial.cluster.members) > 2 and not trial.tied for trial in trials)


LESSON = Lesson(
    rank=2,
    task="cluster",
    takes=Takes(),
    settings=(K, CHOOSE, START, TRIALS, COMPARE),
    examples=(
        Example("han-kmeans", k=3),
        Example("mao-8-points"),
        Example("seven-on-a-line", k=3),
        Example("watermelon-4", k=4),
        *SHAPES,
    ),
    tries=(
        Try("escape", "five-blobs", compare=True),
        Try("choose", "seven-on-a-line", choose="largest"),
        Try("greedy", "han-kmeans"),
    ),
    run=run,
    view=BisectingView,
    exercise=Exercise(draw, good),
    cover="watermelon-4",
)
