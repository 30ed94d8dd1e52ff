"""The lesson on the recursion that all decision-tree learners share."""

from dataclasses import replace

import numpy as np

from dm_core.steps import Steps
from dm_core.trees.grow import Policy
from dm_core.trees.tree import Node
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes

from ..common.exercise import planted, worthwhile
from ..common.picture import DecisionTreePicture
from ..common.questions import DecisionTreeQuestions
from ..common.run import COMPUTER, GENERATED, IRIS, WEATHER, grown, used
from ..common.settings import MAX_DEPTH, OVERRULE
from ..common.working import DecisionTreeWorking
from .settings import IMPURITIES, IMPURITY, MIN_ROWS
from .view import InductionView


def run(job: Job) -> Steps[Node]:
    problem = job.samples.problem
    tree = yield from grown(job, problem, Policy(IMPURITIES[job[IMPURITY]], min_rows=job[MIN_ROWS]))
    return (yield from used(tree, problem, job.samples.test, job.samples.query))


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    data, query = planted(rng, 12, (3, 2, 0), 3) if large else planted(rng, int(rng.integers(8, 11)), (2, 3, 2), 2)
    return data, {"query": query, "impurity": "gini"}


LESSON = Lesson(
    rank=1,
    task="classify",
    takes=Takes(target="class", nominal=True, scalable=False),
    settings=(IMPURITY, MAX_DEPTH, MIN_ROWS, replace(OVERRULE, where="side")),
    examples=(
        Example("watermelon-2"),
        WEATHER,
        COMPUTER,
        Example("tan-loan-default", impurity="gini", query="No,Married,80"),
        Example("two-switches"),
        IRIS,
        *GENERATED,
    ),
    tries=(
        Try("greedy", "two-switches"),
        Try("overrule", "two-switches", overrule="upstairs"),
        Try("xor", "two-switches", play=True, features="upstairs,downstairs"),
    ),
    run=run,
    view=InductionView,
    picture=DecisionTreePicture,
    working=DecisionTreeWorking,
    questions=DecisionTreeQuestions,
    exercise=Exercise(draw, worthwhile),
    contrast={"max_depth": 2},
)
