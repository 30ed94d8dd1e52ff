"""The PageRank lesson."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.links.pagerank import Updated, pagerank
from dm_core.steps import Floats, Step, Steps
from dm_viz.data.kinds import Graph
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Try
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Typed, find
from dm_viz.spec.spelling import numbers
from dm_viz.spec.takes import Takes
from dm_viz.text.words import Phrase

from ..common.web import MAX_ROUNDS, TOLERANCE, draw_graph
from .view import PageRankView
from .working import DAMPING, DANGLING, TOTAL, total_rank


def typed_start(text: str, job: Job) -> str | Floats:
    """Nothing, a page's name, or a number for each page."""
    names = job.graph.names
    if not text:
        return text
    try:
        return names[find(text, names, job)]
    except ValueError:
        ranks = numbers(text)
    if ranks.shape != (len(names),) or ranks.min() < 0 or ranks.sum() < 1e-9:
        raise ValueError(text)
    return ranks


START = Typed("start", "", typed_start)


def starting_ranks(job: Job) -> Floats:
    """The same for all, everything on one page, or as typed."""
    start, names = job[START], job.graph.names
    if not isinstance(start, str):
        return start
    if not start:
        return np.full(len(names), total_rank(job) / len(names))
    return np.where(np.arange(len(names)) == names.index(start), total_rank(job), 0.0)


def run(job: Job) -> Steps[Floats]:
    start, total = starting_ranks(job), total_rank(job)
    if not np.isclose(start.sum(), total):
        job.note(Phrase("rescaled", given=start.sum(), total=total))
        start = start * total / start.sum()
    leak = job[DANGLING] == "leak"
    return pagerank(job.graph.links, start, job[DAMPING], leak, job[TOLERANCE], job[MAX_ROUNDS], total)


def draw(rng: np.random.Generator, large: bool) -> tuple[Graph, Mapping[str, object]]:
    degrees = (0, 1, 2, 2, int(rng.integers(2, 5))) if large else (1, 2, 2, int(rng.integers(1, 4)))
    return draw_graph(rng, degrees), {"damping": 0.8, "max_rounds": 2}


def good(steps: Sequence[Step], model: Floats) -> bool:
    """At most one page has no link to it, round 2 still moves the ranks, and one page leads clearly."""
    last = [step.flow for step in steps if isinstance(step, Updated)][-1]
    return bool((last.inflow == 0).sum() <= 1 and last.change > 0.1 and np.diff(np.sort(model))[-1] > 0.02)


LESSON = Lesson(
    rank=1,
    task="rank",
    takes=Takes(kinds=("graph",)),
    settings=(DAMPING, DANGLING, TOTAL, START, MAX_ROUNDS, TOLERANCE),
    examples=(
        Example("wikipedia-pagerank"),
        Example("mmds-spider-trap", damping=0.8),
        Example("mmds-hits"),
        Example("link-farm"),
        Example("web", n=30),
    ),
    tries=(
        Try("trap", "mmds-spider-trap", damping=1, play=True),
        Try("dead-end", "mmds-hits", damping=1, dangling="leak", play=True),
        Try("farm", "link-farm"),
    ),
    run=run,
    view=PageRankView,
    exercise=Exercise(draw, good),
)
