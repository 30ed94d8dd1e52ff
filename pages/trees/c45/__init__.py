"""The C4.5 lesson."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.steps import Bools, Step, Steps
from dm_core.trees.c45 import by_filtered_ratio, by_ratio, collapse, j48, rated
from dm_core.trees.grow import Policy, by_gain
from dm_core.trees.prune import prune_by_error, prune_by_validation, validate_split
from dm_core.trees.tree import Node, Sample
from dm_core.trees.use import use
from dm_viz.data.kinds import Table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Try
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Switch, Typed, Whole, find
from dm_viz.spec.spelling import items
from dm_viz.spec.takes import Takes
from dm_viz.text.words import InputError, Phrase

from ..common.context import Style
from ..common.exercises import MARGIN, choices, clear_cuts, leads, planted
from ..common.growing import COMPUTER, GENERATED, IRIS, MAX_DEPTH, OVERRULE, WEATHER, grown
from ..common.settings import CONFIDENCE, HOLDING_OUT, PRUNE
from ..common.view import DecisionView

CRITERIA = {"filtered": by_filtered_ratio, "ratio": by_ratio, "gain": by_gain}
J48 = Switch("j48", False, where="folded")
CRITERION = Choice("criterion", "filtered", tuple(CRITERIA), when=lambda job: not job[J48])
RAISING = Switch("raising", lambda job: job[J48], where="folded", when=lambda job: job[PRUNE] == "error")
MIN_LEAF = Whole("min_leaf", 2, 1, 1000, where="folded", span=(1, 30, 1), when=lambda job: job[J48])
VALIDATION = Typed(
    "validation",
    "",
    lambda text, job: [find(name, job.samples.names, job) for name in items(text)],
    writer=lambda rows, job: [job.samples.names[row] for row in rows],
    when=lambda job: job[PRUNE] in HOLDING_OUT,
)


def held_out(job: Job) -> Bools:
    """The training rows that judge the pruning instead of growing the tree."""
    names = job.samples.names
    held = np.zeros(len(names), dtype=bool)
    if job[PRUNE] in HOLDING_OUT:
        held[job[VALIDATION] or job.rng().permutation(len(names))[: len(names) // 3]] = True
        if held.all() or not held.any():
            raise InputError(Phrase("held.impossible"), [(Phrase("held.fix"), {PRUNE.name: "error"})])
        job.note(Phrase("held", count=int(held.sum()), names=[names[row] for row in np.flatnonzero(held)]))
    return held


def run(job: Job) -> Steps[Node]:
    problem, held, prune = job.samples.problem, held_out(job), job[PRUNE]
    judges = Labelled(problem.x[held], problem.y[held])
    # Fractions of rows could be split without end, so a node needs a whole row's weight.
    policy = j48(problem, job[MIN_LEAF]) if job[J48] else Policy(choose=CRITERIA[job[CRITERION]], min_rows=1)
    if prune == "early":
        policy = replace(policy, validate=partial(validate_split, judges))
    weights = np.where(held, 0.0, 1.0)
    growth = grown(job, problem, policy, weights)
    tree = yield from (rated(growth) if uses_ratio(job) else growth)
    if job[J48]:
        tree = yield from collapse(tree)
    if prune == "error":
        tree = yield from prune_by_error(tree, problem, job[CONFIDENCE], job[RAISING], slack=0.1 * job[J48])
    if prune == "validation":
        tree = yield from prune_by_validation(tree, problem, judges, Sample(np.flatnonzero(~held), weights[~held]))
    grown_on = replace(problem, x=problem.x[~held], y=problem.y[~held])
    return (yield from use(tree, grown_on, job.samples.test, job.samples.query))


def uses_ratio(job: Job) -> bool:
    return job[J48] or job[CRITERION] != "gain"


class C45View(DecisionView):
    def style(self) -> Style:
        job = self.job
        rules = [self.say("rule.j48" if job[J48] else f"rule.{job[CRITERION]}")]
        rules.append(self.say(f"rule.{job[PRUNE]}", confidence=job[CONFIDENCE]))
        return Style("entropy", "ratio" if uses_ratio(job) else "gain", rules)


def draw(rng: np.random.Generator, large: bool) -> tuple[Table, Mapping[str, object]]:
    rows, many, few = rng.integers((8, 4, 2), (11, 6, 4)).tolist()
    data, _ = planted(rng, 12, (4, 2, 3, 0), 4) if large else planted(rng, rows, (many, 2, few), 4)
    return data, {"prune": "none", "max_depth": 1}


def good(steps: Sequence[Step], tree: Node) -> bool:
    """The gain ratio overturns the choice by gain, and nothing is close."""
    return any(
        step.winner.gain < max(step.gains)
        and clear_cuts(step)
        and leads([c.ratio for c in step.candidates if c.feature in (step.choice.eligible or ())])
        and min(abs(gain - (step.choice.mean_gain or 0)) for gain in step.gains) > MARGIN / 2
        for step in choices(steps)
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
    exercise=Exercise(draw, good),
    cover="watermelon-3",
)
