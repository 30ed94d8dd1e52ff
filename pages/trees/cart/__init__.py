"""The CART lesson."""

from collections.abc import Mapping

import numpy as np

from dm_core.steps import Steps
from dm_core.trees.grow import Policy
from dm_core.trees.prune import prune_by_cost
from dm_core.trees.splits import ALL_SUBSETS_UP_TO, gini, one_vs_rest, subsets
from dm_core.trees.tree import Node
from dm_core.trees.use import deepened, use
from dm_viz.data.kinds import Table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Try
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Number
from dm_viz.spec.takes import Takes
from dm_viz.text.words import Phrase

from ..common.context import Style
from ..common.exercises import planted, worthwhile
from ..common.growing import COMPUTER, GENERATED, IRIS, MAX_DEPTH, OVERRULE, grown
from ..common.view import DecisionView

SPLITTERS = {"subsets": subsets, "one-vs-rest": one_vs_rest}
NOMINAL_SPLIT = Choice("nominal_split", "subsets", tuple(SPLITTERS), when=lambda job: any(job.samples.problem.levels))
ALPHA = Number(
    "alpha", 0, 0, 1, where="headline", stops=(0, 0.002, 0.005, 0.01, 0.015, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5)
)


def run(job: Job) -> Steps[Node]:
    problem, samples, splitter = job.samples.problem, job.samples, SPLITTERS[job[NOMINAL_SPLIT]]
    if splitter is subsets and max(problem.levels) > ALL_SUBSETS_UP_TO:
        job.note(Phrase("ordered", most=ALL_SUBSETS_UP_TO))
    tree = yield from grown(job, problem, Policy(gini, splitter))
    if len(samples.test.y):
        yield deepened(tree, problem, samples.test)
    if job[ALPHA]:
        tree = yield from prune_by_cost(tree, job[ALPHA])
    return (yield from use(tree, problem, samples.test, samples.query))


class CartView(DecisionView):
    def style(self) -> Style:
        return Style("gini", "after")


def draw(rng: np.random.Generator, large: bool) -> tuple[Table, Mapping[str, object]]:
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
    exercise=Exercise(draw, worthwhile),
    cover="moons",
)
