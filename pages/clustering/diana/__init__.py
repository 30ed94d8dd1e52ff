"""The DIANA lesson."""

import numpy as np

from dm_core.clustering.diana import RULES, Moved, Seeded, Weighed, Widest, diana
from dm_core.clustering.hierarchy import Hierarchy
from dm_core.steps import Steps
from dm_viz.lesson.distances import distances_of
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import PAIRED_ROWS, Takes

from ..common.exercise import whole_distances
from ..common.settings import shaped
from ..common.settings_hierarchy import K, clusters_wanted
from .picture import DianaPicture
from .questions import DianaQuestions
from .settings import RULE
from .view import DianaView
from .working import DianaWorking


def run(job: Job) -> Steps[Hierarchy]:
    return diana(distances_of(job), clusters_wanted(job), RULES[job[RULE]])


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    return whole_distances(rng, 6 if large else 5), {"k": 3 if large else 2}


def good(view: DianaView) -> bool:
    """A point follows the first seed, every split has a few points to weigh, and no choice is close."""
    gains = [np.append(s.parties.to_old - s.parties.to_splinter, 0) for s in view.every(Weighed)]
    means = [step.means for step in view.every(Seeded)]
    clear = all(np.diff(np.sort(values)[-2:]) > 0.2 for values in gains + means)
    single = all(len(s.tied) == 1 and len(s.cluster.members) > 2 for s in view.every(Widest))
    return clear and single and any(step.round == 1 for step in view.every(Moved))


LESSON = Lesson(
    rank=8,
    task="cluster",
    takes=Takes(("table", "distances"), rows=PAIRED_ROWS),
    settings=(K, RULE),
    examples=(
        Example("tan-six-points", k=3),
        Example("mao-8-points", rule="nearest"),
        Example("five-on-a-line"),
        Example("watermelon-4", k=4),
        Example("mao-pam", k=3),
        *shaped(usual=2),
    ),
    tries=(
        Try("rules", "five-on-a-line", rule="nearest"),
        Try("snowball", "blobs", play=True, n=60),
        Try("moons", "moons"),
    ),
    run=run,
    view=DianaView,
    picture=DianaPicture,
    working=DianaWorking,
    questions=DianaQuestions,
    exercise=Exercise(draw, good),
    heavy=True,
    cover="watermelon-4",
)
