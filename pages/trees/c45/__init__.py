"""The C4.5 lesson."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.steps import Step, Steps, narrated
from dm_core.trees.c45 import collapse, j48, rated
from dm_core.trees.grow import Chose, Policy, Scored
from dm_core.trees.prune import prune_by_error, prune_by_validation, validate_split
from dm_core.trees.tree import Node, weighted
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes

from ..common.exercise import MARGIN, clear_cuts, leads, planted
from ..common.run import COMPUTER, GENERATED, IRIS, WEATHER, grown, used
from ..common.settings import MAX_DEPTH, OVERRULE
from .picture import C45Picture
from .questions import C45Questions
from .settings import CONFIDENCE, CRITERIA, CRITERION, J48, MIN_LEAF, PRUNE, RAISING, VALIDATION, held_out, uses_ratio
from .view import C45View
from .working import C45Working


def run(job: Job) -> Steps[Node]:
    problem, held, prune = job.samples.problem, held_out(job), job[PRUNE]
    judges = Labelled(problem.x[held], problem.y[held])
    # Fractions of rows could be split without end, so a node needs a whole row's weight.
    policy = j48(problem, job[MIN_LEAF]) if job[J48] else Policy(choose=CRITERIA[job[CRITERION]], min_rows=1)
    if prune == "early":
        policy = replace(policy, validate=partial(validate_split, judges))
    weights = np.where(held, 0.0, 1.0)
    growth = grown(job, problem, policy, weights)
    tree = yield from (narrated(growth, with_ratio) if uses_ratio(job) else growth)
    if job[J48]:
        tree = yield from collapse(tree)
    if prune == "error":
        tree = yield from prune_by_error(tree, problem, job[CONFIDENCE], job[RAISING], slack=0.1 if job[J48] else 0.0)
    if prune == "validation":
        tree = yield from prune_by_validation(tree, problem, judges, weighted(weights))
    grown_on = replace(problem, x=problem.x[~held], y=problem.y[~held])
    return (yield from used(tree, grown_on, job.samples.test, job.samples.query))


def with_ratio(step: Step) -> Sequence[Step]:
    """Each feature's gain ratio is worked out after its gain."""
    return [step, rated(step)] if type(step) is Scored else [step]


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    rows, many, few = rng.integers((8, 4, 2), (11, 6, 4)).tolist()
    data, _ = planted(rng, 12, (4, 2, 3, 0), 4) if large else planted(rng, rows, (many, 2, few), 4)
    return data, {"prune": "none", "max_depth": 1}


def good(view: C45View) -> bool:
    """The gain ratio overturns the choice by gain, and nothing is close."""
    return any(
        step.winner.gain < max(step.gains)
        and clear_cuts(step)
        and leads([c.ratio for c in step.candidates if c.feature in (step.choice.eligible or ())])
        and min(abs(gain - (step.choice.mean_gain or 0)) for gain in step.gains) > MARGIN / 2
        for step in view.every(Chose)
    )


ZHOU = {"features": "脐部,色泽,根蒂,敲声,纹理,触感", "criterion": "gain", "validation": "4,5,8,9,11,12,13"}
LESSON = Lesson(
    rank=3,
    task="classify",
    takes=Takes(target="class", nominal=True, missing=True, scalable=False),
    settings=(
        J48,
        CRITERION,
        PRUNE,
        CONFIDENCE,
        VALIDATION,
        replace(MAX_DEPTH, where="side"),
        RAISING,
        MIN_LEAF,
        OVERRULE,
    ),
    examples=(
        Example("weather-numeric", query="sunny,66,90,TRUE"),
        Example("weather-j48", "weather-numeric", j48=True),
        WEATHER,
        COMPUTER,
        Example("watermelon-2", prune="none"),
        Example("watermelon-3", criterion="gain", prune="none"),
        Example("watermelon-2-alpha", criterion="gain", prune="none", query="青绿,蜷缩,浊响,?,凹陷,硬滑"),
        Example("watermelon-early", "watermelon-2", prune="early", **ZHOU),
        Example("watermelon-post", "watermelon-2", prune="validation", **ZHOU),
        IRIS,
        *GENERATED,
    ),
    tries=(
        Try("id", "watermelon-2", play=True, features="id,色泽,根蒂,敲声,纹理,脐部,触感", max_depth=1),
        Try("filter", "weather-numeric", criterion="ratio", prune="none", query=""),
        Try("unpruned", "two-blobs", prune="none", n=300, noise=1, seed=3),
        Try("pruned", "two-blobs", confidence=0.05, n=300, noise=1, seed=3),
    ),
    run=run,
    view=C45View,
    picture=C45Picture,
    working=C45Working,
    questions=C45Questions,
    exercise=Exercise(draw, good),
    cover="watermelon-3",
)
