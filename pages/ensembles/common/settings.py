"""The settings that the ensemble lessons share."""

import re
from dataclasses import replace

import numpy as np

from dm_core.steps import Ints
from dm_core.trees.splits import entropy, gini
from dm_viz.lesson.lesson import Example
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Limit, Switch, Typed, Whole
from dm_viz.spec.spelling import nested, spell
from dm_viz.spec.takes import Takes
from dm_viz.text.words import InputError, Phrase

MOST_MEMBERS = 200
TAKES = Takes(target="class", nominal=True, missing=True, scalable=False)
IRIS = Example("iris", test=0.3, axes="petal_length,petal_width")
IMPURITIES = {"entropy": entropy, "gini": gini}


def typed_samples(text: str, job: Job) -> list[Ints]:
    """[[1,2,2],[1,3,3]]: each round's rows, by name."""
    lists = nested(text)
    if lists and not isinstance(lists[0], list):
        lists = [lists]
    if len(lists) > MOST_MEMBERS:
        raise ValueError(text)
    position = {name: at for at, name in enumerate(job.names)}
    samples = []
    for sample in lists:
        if not (isinstance(sample, list) and sample and all(isinstance(row, str | int) for row in sample)):
            raise ValueError(text)
        names = list(map(spell, sample))
        if unknown := [name for name in names if name not in position]:
            fix = (Phrase("samples.fix"), {"samples": ""})
            raise InputError(Phrase("samples.unknown", name=unknown[0][:60]), [fix])
        samples.append(np.array([position[name] for name in names]))
    return samples


def named_samples(samples: list[Ints], job: Job) -> list[list[str | int]]:
    """Rows that are only numbered need no quotes."""
    names = [[job.names[row] for row in sample] for sample in samples]
    return [[int(name) if re.fullmatch("[1-9][0-9]{0,8}", name) else name for name in each] for each in names]


SAMPLES = Typed("samples", "", typed_samples, writer=named_samples, where="folded")
LEARNER = Choice("learner", "entropy", (*IMPURITIES, "stump"))
MAX_DEPTH = Limit("max_depth", "none", 1, 100, where="folded", span=(1, 8, 1), means="members' depth")


def count_of(name: str, default: int) -> Whole:
    """The number of rounds: by default, one for each typed sample."""

    def usual(job: Job) -> int:
        return len(job[SAMPLES]) or default

    return Whole(name, usual, 1, MOST_MEMBERS, where="headline", span=(1, 60, 1), means="members")


def depth_of(default: object) -> Limit:
    return replace(MAX_DEPTH, default=default, where="headline", when=lambda job: job[LEARNER] != "stump")


BOOST_ROUNDS = count_of("rounds", 20)
RESAMPLE = Switch("resample", lambda job: bool(job[SAMPLES]))
ERROR = Choice("error", "standard", ("standard", "tan"), where="folded")
TAN = [[1, 4, 5, 6, 6, 7, 7, 7, 8, 10], [1, 1, 2, 2, 2, 2, 3, 3, 3, 3], [2, 2, 4, 4, 4, 4, 5, 6, 6, 7]]
TAN_EXAMPLES = (
    Example("tan-bagging-boosting", samples=TAN, query=0.65),
    Example("tan-printed", "tan-bagging-boosting", samples=TAN, error="tan", query=0.65),
)
