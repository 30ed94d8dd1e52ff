"""The settings, examples, ending and exercise data that the ensemble lessons share."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dm_core.ensembles.committee import Committee, consult, winners
from dm_core.ensembles.learners import Learner, Split, stumps, trees
from dm_core.evaluation import Evaluated, score
from dm_core.steps import Ints, Steps
from dm_core.trees import tree
from dm_core.trees.grow import Policy
from dm_core.trees.splits import entropy, gini, subsets
from dm_viz.data.kinds import Table
from dm_viz.lesson.exercises import table
from dm_viz.lesson.lesson import Example
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Limit, Typed, Whole
from dm_viz.spec.spelling import nested, spell
from dm_viz.spec.takes import Takes
from dm_viz.text.words import InputError, Phrase

FEW_ROWS = 20
"""Up to this many rows have their first ten rounds worked in full, and are named one by one."""
MOST_ROUNDS = 200
TAKES = Takes(target="class", nominal=True, missing=True, scalable=False)
IRIS = Example("iris", test=0.3, axes="petal_length,petal_width")
IMPURITIES = {"entropy": entropy, "gini": gini}


def typed_samples(text: str, job: Job) -> list[Ints]:
    """[[1,2,2],[1,3,3]]: each round's rows, by name."""
    lists = nested(text)
    if lists and not isinstance(lists[0], list):
        lists = [lists]
    if len(lists) > MOST_ROUNDS:
        raise ValueError(text)
    position = {name: at for at, name in enumerate(job.samples.names)}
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
    names = [[job.samples.names[row] for row in sample] for sample in samples]
    return [[int(name) if re.fullmatch("[1-9][0-9]{0,8}", name) else name for name in each] for each in names]


SAMPLES = Typed("samples", "", typed_samples, writer=named_samples, where="folded")
LEARNER = Choice("learner", "entropy", (*IMPURITIES, "stump"))
FEATURE_DRAW = Choice("feature_draw", "node", ("node", "tree"), where="folded")
MAX_DEPTH = Limit("max_depth", "none", 1, 100, where="folded", span=(1, 8, 1), means="members' depth")


def count_of(name: str, default: int) -> Whole:
    """The number of rounds: by default, one for each typed sample."""
    return Whole(
        name,
        lambda job: len(job[SAMPLES]) or default,
        1,
        MOST_ROUNDS,
        where="headline",
        span=(1, 60, 1),
        means="members",
    )


def depth_of(default: object) -> Limit:
    return replace(MAX_DEPTH, default=default, where="headline", when=lambda job: job[LEARNER] != "stump")


def learner_of(job: Job) -> str:
    """AdaBoost has no choice of learner."""
    return job[LEARNER] if job.has(LEARNER) else "stump"


def learner(job: Job, depth: int | None) -> Learner:
    name = job[LEARNER]
    return stumps if name == "stump" else trees(Policy(IMPURITIES[name], subsets, max_depth=depth))


def given_samples(job: Job, rounds: int) -> list[Ints]:
    if 0 < len(job[SAMPLES]) < rounds:
        job.note(Phrase("samples.short", given=len(job[SAMPLES])))
    return job[SAMPLES]


def worked_rounds(job: Job) -> int:
    return 10 if len(job.samples.y) <= FEW_ROWS else 2


def put_to_use(job: Job, committee: Committee) -> Steps[None]:
    samples, tally, classes = job.samples, committee.tally, len(job.samples.classes)
    tested = score(winners(tally.test_votes), samples.test.y, classes) if len(samples.test.y) else None
    yield Evaluated(score(tally.predicted, samples.y, classes), tested)
    if samples.query is not None:
        yield from consult(committee, samples.query)


def striped(rng: np.random.Generator, n: int, stripes: int = 3) -> tuple[Table, float]:
    """Points on a line in stripes of alternating classes, which no single cut can part; and a query among them."""
    x = np.sort(rng.choice(np.arange(1, 2 * n), n, replace=False))
    runs = np.searchsorted(np.sort(rng.choice(np.arange(1, n), stripes - 1, replace=False)), np.arange(n), side="right")
    classes = np.array(["+1", "-1"])[(runs + rng.integers(2)) % 2]
    return table({"x": x.tolist(), "y": classes.tolist()}, target="y"), float(rng.integers(x[0], x[-1])) + 0.25


def on_a_line(data: Table) -> tree.Problem:
    x, y = (column.values for column in data.columns)
    return tree.Problem(x[:, None], y.astype(np.intp), (0,), 2)


def spelt(samples: Sequence[Ints]) -> list[list[int]]:
    """Samples of an exercise's numbered rows, as the `samples` setting takes them."""
    return [(np.sort(sample) + 1).tolist() for sample in samples]


def clear_cut(split: Split | None) -> bool:
    """There is one best test, and each of its sides has a clear majority."""
    return split is not None and not split.tied and bool((np.abs(np.diff(split.winner.table)) > 0.01).all())
