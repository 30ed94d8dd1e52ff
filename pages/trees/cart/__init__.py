"""The CART lesson."""

import numpy as np

from dm_core.steps import Steps
from dm_core.trees.grow import Policy
from dm_core.trees.prune import prune_by_cost
from dm_core.trees.splits import ALL_SUBSETS_UP_TO, gini, subsets
from dm_core.trees.tree import Node
from dm_core.trees.use import deepened
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes
from dm_viz.text.words import Phrase

from ..common.exercise import planted, worthwhile
from ..common.run import COMPUTER, GENERATED, IRIS, grown, used
from ..common.settings import MAX_DEPTH, OVERRULE
from .picture import CartPicture
from .questions import CartQuestions
from .settings import ALPHA, NOMINAL_SPLIT, SPLITTERS
from .view import CartView
from .working import CartWorking


def run(job: Job) -> Steps[Node]:
    problem, samples, splitter = job.samples.problem, job.samples, SPLITTERS[job[NOMINAL_SPLIT]]
    if splitter is subsets and max(problem.levels) > ALL_SUBSETS_UP_TO:
        job.note(Phrase("ordered", most=ALL_SUBSETS_UP_TO))
    tree = yield from grown(job, problem, Policy(gini, splitter))
    if len(samples.test.y):
        yield deepened(tree, problem, samples.test)
    if job[ALPHA]:
        tree = yield from prune_by_cost(tree, job[ALPHA])
    return (yield from used(tree, problem, samples.test, samples.query))


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    data, query = planted(rng, 11, (0, 0), 3) if large else planted(rng, int(rng.integers(8, 11)), (0, 3), 2)
    return data, {"query": query}


LESSON = Lesson(
    rank=4,
    task="classify",
    takes=Takes(target="class", nominal=True, scalable=False),
    settings=(MAX_DEPTH, ALPHA, NOMINAL_SPLIT, OVERRULE),
    examples=(
        Example("watermelon-3", features="密度,含糖率", query="0.6,0.3"),
        Example("tan-loan-default", query="No,Single,90"),
        COMPUTER,
        IRIS,
        *GENERATED,
    ),
    tries=(
        Try("staircase", "diagonal", n=500, noise=0, test=0),
        Try("depth", "two-blobs", n=400, noise=1, seed=1),
        Try("alpha", "two-blobs", n=400, noise=1, seed=1, alpha=0.01),
    ),
    run=run,
    view=CartView,
    picture=CartPicture,
    working=CartWorking,
    questions=CartQuestions,
    exercise=Exercise(draw, worthwhile),
    cover="moons",
)
