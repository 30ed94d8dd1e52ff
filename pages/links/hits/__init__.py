"""The HITS lesson."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from dm_core.links.hits import AllSummed, Expanded, OneSided, Scores, Updated, hits, page_by_page
from dm_core.steps import Ints, Step, Steps, narrated
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes

from ..common.exercise import draw_graph
from ..common.run import WORKED_ROUNDS, is_shown, worked_pages
from ..common.settings import MAX_ROUNDS, TOLERANCE
from .picture import HitsPicture
from .questions import HitsQuestions
from .settings import NORM, ROOT
from .view import HitsView
from .working import HitsWorking


def run(job: Job) -> Steps[Scores]:
    links, picked = job.graph.links, set(job[ROOT])
    root = np.array([not picked or name in picked for name in job.graph.names])
    return narrated(hits(links, root, job[NORM], job[TOLERANCE], job[MAX_ROUNDS]), partial(close_up, links))


def close_up(links: Ints, step: Step) -> Iterator[Step]:
    """The first rounds go side by side and page by page. A later one is a single step."""
    if not is_shown(step.round) or (isinstance(step, OneSided) and step.round > WORKED_ROUNDS):
        return
    if isinstance(step, AllSummed):
        yield from page_by_page(step, links, worked_pages(np.flatnonzero(step.scores.base), step.own))
    yield step


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    graph = draw_graph(rng, (1, 1, 1, 2, 2, 2, 3) if large else (1, 1, 2, int(rng.integers(2, 4))))
    return graph, {"norm": "max", "max_rounds": 2, "root": rng.choice(graph.names) if large else ""}


def good(view: HitsView) -> bool:
    """A base set of five pages if there is a root, and a clear best hub that is not the clear best authority."""
    sizes = [step.base.sum() for step in view.every(Expanded)]
    moving = [step.change > 0.1 for step in view.every(Updated)]
    hubs, authorities = view.model.hubs, view.model.authorities
    clear = all(np.diff(np.sort(scores))[-1] > 0.08 for scores in (hubs, authorities))
    return sizes in ([], [5]) and all(moving) and clear and hubs.argmax() != authorities.argmax()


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
    picture=HitsPicture,
    working=HitsWorking,
    questions=HitsQuestions,
    exercise=Exercise(draw, good),
)
