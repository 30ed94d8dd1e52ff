"""The ID3 lesson."""

from dataclasses import replace

import numpy as np

from dm_core.steps import Steps
from dm_core.trees.bins import binned
from dm_core.trees.grow import Policy
from dm_core.trees.tree import Node
from dm_core.trees.use import deepened
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes
from dm_viz.text.words import Phrase

from ..common.exercise import planted, worthwhile
from ..common.questions import DecisionTreeQuestions
from ..common.run import COMPUTER, GENERATED, IRIS, WEATHER, grown, used
from ..common.settings import MAX_DEPTH, OVERRULE
from .picture import Id3Picture
from .settings import BINS
from .view import Id3View
from .working import Id3Working


def run(job: Job) -> Steps[Node]:
    problem, test, query = job.samples.problem, job.samples.test, job.samples.query
    if not all(problem.levels):
        yield (bins := binned(problem, job[BINS]))
        job.note(Phrase("binned.note", columns=[job.samples.titles[at] for at in bins.edges]))
        problem, test = bins.problem(problem), replace(test, x=bins.rows(test.x))
        query = None if query is None else bins.rows(query)
    tree = yield from grown(job, problem, Policy())
    if len(test.y):
        yield deepened(tree, problem, test)
    return (yield from used(tree, problem, test, query))


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    data, query = planted(rng, 12, (3, 2, 2), 3) if large else planted(rng, int(rng.integers(8, 11)), (3, 2, 2), 2)
    return data, {"query": query}


LESSON = Lesson(
    rank=2,
    task="classify",
    takes=Takes(target="class", nominal=True, scalable=False),
    settings=(MAX_DEPTH, BINS, OVERRULE),
    examples=(
        WEATHER,
        COMPUTER,
        Example("watermelon-2"),
        Example("weather-numeric"),
        IRIS,
        Example("useless", n=200),
        *(Example(each.name, bins=4) for each in GENERATED),
    ),
    tries=(
        Try("id", "weather-nominal", features="id,outlook,temperature,humidity,windy", query=""),
        Try("noise", "useless", noise=0.9, bins=3, seed=0),
    ),
    run=run,
    view=Id3View,
    picture=Id3Picture,
    working=Id3Working,
    questions=DecisionTreeQuestions,
    exercise=Exercise(draw, worthwhile),
)
