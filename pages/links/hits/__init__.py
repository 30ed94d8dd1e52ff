"""The HITS lesson."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.links.hits import Expanded, Scores, Updated, hits
from dm_core.steps import Step, Steps
from dm_viz.data.kinds import Graph
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Try
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Pick
from dm_viz.spec.takes import Takes

from ..common.web import MAX_ROUNDS, TOLERANCE, draw_graph
from .view import HitsView
from .working import NORM

ROOT = Pick("root", "", lambda job: job.graph.names, least=0)


def run(job: Job) -> Steps[Scores]:
    picked = set(job[ROOT])
    root = np.array([not picked or name in picked for name in job.graph.names])
    return hits(job.graph.links, root, job[NORM], job[TOLERANCE], job[MAX_ROUNDS])


def draw(rng: np.random.Generator, large: bool) -> tuple[Graph, Mapping[str, object]]:
    graph = draw_graph(rng, (1, 1, 1, 2, 2, 2, 3) if large else (1, 1, 2, int(rng.integers(2, 4))))
    return graph, {"norm": "max", "max_rounds": 2, "root": rng.choice(graph.names) if large else ""}


def good(steps: Sequence[Step], model: Scores) -> bool:
    """A base set of five pages if there is a root, and a clear best hub that is not the clear best authority."""
    sizes = [step.base.sum() for step in steps if isinstance(step, Expanded)]
    moving = [step.change > 0.1 for step in steps if isinstance(step, Updated)]
    clear = all(np.diff(np.sort(scores))[-1] > 0.08 for scores in (model.hubs, model.authorities))
    return sizes in ([], [5]) and all(moving) and clear and model.hubs.argmax() != model.authorities.argmax()


LESSON = Lesson(
    rank=2,
    task="rank",
    takes=Takes(kinds=("graph",)),
    settings=(ROOT, NORM, MAX_ROUNDS, TOLERANCE),
    examples=(
        Example("one-hit", data="wikipedia-pagerank", root="E"),
        Example("mmds-hits", norm="max"),
        Example("wikipedia-pagerank"),
        Example("jaguar", root="cat,zoo,car"),
        Example("web", n=30),
    ),
    tries=(Try("roles", "wikipedia-pagerank"), Try("drift", "jaguar", play=True)),
    run=run,
    view=HitsView,
    exercise=Exercise(draw, good),
)
