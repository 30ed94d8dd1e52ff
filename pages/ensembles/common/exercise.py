"""The data of the ensemble lessons' exercises, and what makes one good."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dm_core.ensembles.bagging import OutOfBag
from dm_core.ensembles.boosting import Trained, Voted
from dm_core.ensembles.committee import leading
from dm_core.ensembles.learners import NodeSplit
from dm_core.steps import Ints
from dm_core.trees.tree import Problem
from dm_viz.data.kinds import Table
from dm_viz.lesson.exercises import table

from .view import BoostView


def striped(rng: np.random.Generator, n: int, stripes: int = 3) -> tuple[Table, float]:
    """Points on a line in stripes of alternating classes, which no single cut can part; and a query among them."""
    x = np.sort(rng.choice(np.arange(1, 2 * n), n, replace=False))
    runs = np.searchsorted(np.sort(rng.choice(np.arange(1, n), stripes - 1, replace=False)), np.arange(n), side="right")
    classes = np.array(["+1", "-1"])[(runs + rng.integers(2)) % 2]
    return table({"x": x.tolist(), "y": classes.tolist()}, target="y"), float(rng.integers(x[0], x[-1])) + 0.25


def on_a_line(data: Table) -> Problem:
    x, y = (column.values for column in data.columns)
    return Problem(x[:, None], y.astype(np.intp), (0,), 2)


def spelt(samples: Sequence[Ints]) -> list[list[int]]:
    """Samples of an exercise's numbered rows, as the `samples` setting takes them."""
    return [(np.sort(sample) + 1).tolist() for sample in samples]


def clear_cut(split: NodeSplit | None) -> bool:
    """There is one best test, and each of its sides has a clear majority."""
    return split is not None and not split.tied and bool((np.abs(np.diff(split.winner.table)) > 0.01).all())


def is_untied(unseen: OutOfBag) -> bool:
    return bool(leading(unseen.votes[unseen.judged]).sum() == len(unseen.judged))


def good_boosting(view: BoostView) -> bool:
    """Every round has one best stump, which differs from the others and is clearly better than guessing."""
    splits = [step.split for step in view.every(Trained)]
    useful = [step for step in view.every(Voted) if step.wrong.error < 0.42]
    stumps = {member.predicted.tobytes() for member in view.model.members}
    says = sorted(member.say for member in view.model.members)
    apart = all(high - low > 0.03 for low, high in pairwise(says))
    return all(map(clear_cut, splits)) and len(splits) == len(useful) == len(stumps) and apart
