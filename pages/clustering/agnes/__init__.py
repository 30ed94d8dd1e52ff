"""The AGNES lesson."""

from collections.abc import Iterator

import numpy as np

from dm_core.clustering.agnes import EXCERPT, LINKAGES, Closest, Merged, MergedLate, agnes, gap_by_gap
from dm_core.clustering.hierarchy import Hierarchy
from dm_core.steps import Floats, Step, Steps, narrated
from dm_viz.lesson.distances import distances_of
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import PAIRED_ROWS, Takes

from ..common.exercise import whole_distances
from ..common.settings_hierarchy import K, clusters_wanted
from .picture import AgnesPicture
from .questions import AgnesQuestions
from .settings import LINKAGE
from .view import AgnesView
from .working import AgnesWorking

SHORT = 40
"""A run on more points than this is long."""


def run(job: Job) -> Steps[Hierarchy]:
    distances = distances_of(job)
    merges = agnes(distances, clusters_wanted(job), LINKAGES[job[LINKAGE]])
    return narrated(merges, lambda step: shown(step, distances))


def shown(step: Step, distances: Floats) -> Iterator[Step]:
    """A long run looks for the pair only in its first and last merges. A tiny one works out every new distance."""
    n = len(distances)
    is_late = n > SHORT and n - step.round < EXCERPT
    if isinstance(step, Merged):
        yield MergedLate(**vars(step)) if is_late else step
        if n <= EXCERPT:
            yield from gap_by_gap(step, distances)
    elif not isinstance(step, Closest) or n <= SHORT or step.round <= 3 or is_late:
        yield step


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    linkage = rng.choice(["complete", "average"] if large else ["single", "complete"])
    return whole_distances(rng, 6 if large else 5), {"linkage": linkage, "k": 2}


def good(view: AgnesView) -> bool:
    """No ties, and at some point two clusters merge that both have several points."""
    untied = all(len(step.tied) == 1 for step in view.every(Closest))
    return untied and any(min(len(part.members) for part in fork.parts) > 1 for fork in view.model.forks)


LESSON = Lesson(
    rank=7,
    task="cluster",
    takes=Takes(("table", "distances"), rows=PAIRED_ROWS),
    settings=(K, LINKAGE),
    examples=(
        Example("tan-six-points"),
        Example("mao-8-points"),
        Example("watermelon-4", linkage="complete", k=7),
        Example("mao-pam"),
        Example("iris", linkage="average", k=3, axes="petal_length,petal_width"),
        Example("blobs", linkage="ward", k=3),
        Example("five-blobs", linkage="average", k=5),
        Example("bridge"),
        Example("moons", noise=0.2),
        Example("circles", noise=0.2),
        Example("spiral", noise=0.2),
        Example("uneven", linkage="average", k=3),
        Example("stretched", linkage="ward", k=3),
        Example("outliers", linkage="ward", k=3),
        Example("xor", linkage="ward", k=4),
    ),
    tries=(
        Try("chaining", "bridge"),
        Try("moons", "moons", play=True),
        Try("linkage", "tan-six-points", linkage="complete"),
    ),
    run=run,
    view=AgnesView,
    picture=AgnesPicture,
    working=AgnesWorking,
    questions=AgnesQuestions,
    exercise=Exercise(draw, good),
    heavy=True,
    contrast={"linkage": "complete"},
    cover="five-blobs",
)
