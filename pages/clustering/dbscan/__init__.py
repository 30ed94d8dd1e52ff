"""The DBSCAN lesson."""

import numpy as np

from dm_core.clustering.dbscan import BORDER, NOISE, Completed, Density, Reclaimed, Visit, dbscan
from dm_core.clustering.pairs import DistanceRows
from dm_core.steps import Steps
from dm_viz.data.kinds import Distances
from dm_viz.lesson.exercises import lettered, numeric_table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes

from .picture import DbscanPicture
from .questions import DbscanQuestions
from .settings import EPS, MIN_PTS, START, announce
from .view import DbscanView
from .working import DbscanWorking


def run(job: Job) -> Steps[Density]:
    distances = job.data.matrix if isinstance(job.data, Distances) else DistanceRows(job.samples.x)
    return dbscan(distances, job[EPS], job[MIN_PTS], job[START])


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    """Two huddles on a grid, and a stray point."""
    size = 5 if large else 3
    middles = np.array([(2, rng.integers(2, 7)), (rng.integers(6, 8), rng.integers(2, 7))])
    cells = [middle + divmod(cell, 3) for middle in middles - 1 for cell in rng.choice(9, size + 1, replace=False)]
    points = rng.permutation([*cells[1:], rng.integers(9, size=2)])
    return numeric_table(points, lettered(len(points))), {"eps": 1.5, "min_pts": 4 if large else 3}


def good(view: DbscanView) -> bool:
    """Two clusters, with border points, noise, and a point that was noise only for a while; no point twice."""
    clusters = view.every(Completed)
    apart = all(step.distances[1] > 0 for step in view.every(Visit))
    clear = len(clusters) == 2 and not any(len(step.contested) for step in clusters)
    return clear and apart and bool(view.every(Reclaimed)) and {BORDER, NOISE} <= set(view.model.roles.tolist())


LESSON = Lesson(
    rank=9,
    task="cluster",
    takes=Takes(("table", "distances")),
    settings=(EPS, MIN_PTS, START),
    examples=(
        Example("mao-dbscan", eps=1, min_pts=4),
        Example("han-kmeans", eps=2, min_pts=2),
        Example("han-wider", "han-kmeans", eps=3.1623, min_pts=2),
        Example("watermelon-4", eps=0.11, min_pts=5, start="8,3,29,24"),
        Example("iris", eps=0.5, min_pts=5, axes="petal_length,petal_width"),
        Example("moons", min_pts=5),
        Example("circles", min_pts=5),
        Example("spiral"),
        Example("blobs", min_pts=5),
        Example("uneven"),
        Example("stretched", min_pts=6),
        Example("outliers", min_pts=5),
        Example("bridge", min_pts=8),
        Example("xor"),
    ),
    tries=(
        Try("moons", "moons", play=True),
        Try("densities", "uneven", n=300, eps=0.9),
        Try("outliers", "outliers"),
        Try("order", "watermelon-4", start=""),
    ),
    run=run,
    view=DbscanView,
    picture=DbscanPicture,
    working=DbscanWorking,
    questions=DbscanQuestions,
    exercise=Exercise(draw, good),
    announce=announce,
    heavy=True,
    cover="moons",
)
