"""The PageRank lesson."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from dm_core.links.pagerank import Updated, page_by_page, pagerank
from dm_core.steps import Floats, Ints, Step, Steps, narrated
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes
from dm_viz.text.words import Phrase

from ..common.exercise import draw_graph
from ..common.run import WORKED_ROUNDS, is_shown, worked_pages
from ..common.settings import MAX_ROUNDS, TOLERANCE
from .picture import PageRankPicture
from .questions import PageRankQuestions
from .settings import DAMPING, DANGLING, START, TOTAL, starting_ranks, total_rank
from .view import PageRankView
from .working import PageRankWorking


def run(job: Job) -> Steps[Floats]:
    start, total = starting_ranks(job), total_rank(job)
    if not np.isclose(start.sum(), total):
        job.note(Phrase("rescaled", given=start.sum(), total=total))
        start = start * total / start.sum()
    links, leak = job.graph.links, job[DANGLING] == "leak"
    steps = pagerank(links, start, job[DAMPING], leak, job[TOLERANCE], job[MAX_ROUNDS], total)
    return narrated(steps, partial(close_up, links))


def close_up(links: Ints, step: Step) -> Iterator[Step]:
    if isinstance(step, Updated) and step.round <= WORKED_ROUNDS:
        yield from page_by_page(step, links, worked_pages(np.arange(len(step.flow.ranks)), step.flow.ranks))
    if is_shown(step.round):
        yield step


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    degrees = (0, 1, 2, 2, int(rng.integers(2, 5))) if large else (1, 2, 2, int(rng.integers(1, 4)))
    return draw_graph(rng, degrees), {"damping": 0.8, "max_rounds": 2}


def good(view: PageRankView) -> bool:
    """At most one page has no link to it, round 2 still moves the ranks, and one page leads clearly."""
    last = view.last(Updated).flow
    return bool((last.inflow == 0).sum() <= 1 and last.change > 0.1 and np.diff(np.sort(view.model))[-1] > 0.02)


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
    picture=PageRankPicture,
    working=PageRankWorking,
    questions=PageRankQuestions,
    exercise=Exercise(draw, good),
)
