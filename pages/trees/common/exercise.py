"""Small tables whose trees are worth growing by hand."""

from collections.abc import Sequence

import numpy as np

from dm_core.trees.grow import Chose
from dm_viz.data.kinds import Table
from dm_viz.lesson.exercises import table

from .view import DecisionTreeView

MARGIN = 0.02
"""The best choice leads by this much, so that rounding cannot change it."""


def planted(rng: np.random.Generator, rows: int, levels: Sequence[int], rules: int) -> tuple[Table, list[str]]:
    """Features with so many levels (0 for numbers), classes from a short list of rules, and a row to classify."""
    codes = np.column_stack([rng.permutation(np.arange(rows) % (size or 5)) for size in levels])
    positive = np.zeros(rows, dtype=bool)
    for turn, at in enumerate(np.resize(rng.permutation(len(levels)), rules).tolist()):
        pivot = rng.integers(levels[at] or 4)
        holds = codes[:, at] == pivot if levels[at] else (codes[:, at] <= pivot) ^ (rng.random() < 0.5)
        positive[holds] = turn % 2 == 0
    columns: dict[str, Sequence[float] | Sequence[str]] = {}
    letters, unknowns = iter("ABCD"), iter("xy")
    for size, column in zip(levels, (codes + 1).T.tolist(), strict=True):
        name = next(letters if size else unknowns)
        columns[name] = [f"{name.lower()}{code}" for code in column] if size else column
    query = [str(column[int(rng.integers(rows))]) for column in columns.values()]
    return table(columns | {"class": np.where(positive, "P", "N").tolist()}, target="class"), query


def leads(values: Sequence[float]) -> bool:
    return len(values) < 2 or bool(np.diff(sorted(values))[-1] > MARGIN)


def clear_cuts(step: Chose) -> bool:
    return all(leads(candidate.gains.tolist()) for candidate in step.candidates)


def worthwhile(view: DecisionTreeView) -> bool:
    """Two splits, or three for a longer table; no close choice; and every leaf pure."""
    made, splits = view.every(Chose), 3 if view.model.weight > 10 else 2
    pure = all(leaf.stop == "pure" for leaf in view.model.leaves())
    return pure and len(made) == splits and all(leads(step.gains) and clear_cuts(step) for step in made)
