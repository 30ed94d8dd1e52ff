"""Small data sets for exercises."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from dm_core.steps import Ints
from dm_viz.data.kinds import Column, Table


def lettered(count: int) -> tuple[str, ...]:
    return tuple(ascii_uppercase[:count])


def numbered(count: int) -> tuple[str, ...]:
    return tuple(str(row) for row in range(1, count + 1))


def grid_points(rng: np.random.Generator, count: int, width: int, height: int) -> Ints:
    """Distinct points (count, 2) whose coordinates are whole numbers from 0."""
    return np.column_stack(divmod(rng.choice(width * height, count, replace=False), height))


def numeric_table(values: ArrayLike, names: Sequence[str] = (), classes: Sequence[str] = ()) -> Table:
    """From values (n, d), with features x and y, or x1, x2, x3... when there are more, and any classes as `class`."""
    matrix = np.asarray(values, dtype=float)
    width = matrix.shape[1]
    features = "xy"[:width] if width <= 2 else [f"x{at + 1}" for at in range(width)]
    columns: dict[str, Sequence[float] | Sequence[str]] = dict(zip(features, matrix.T.tolist(), strict=True))
    return table(columns | {"class": classes}, names, "class") if len(classes) else table(columns, names)


def table(
    columns: Mapping[str, Sequence[float] | Sequence[str]], names: Sequence[str] = (), target: str | None = None
) -> Table:
    """A column of strings is nominal, with its categories in sorted order."""
    built = []
    for name, cells in columns.items():
        if isinstance(cells[0], str):
            levels, codes = np.unique(cells, return_inverse=True)
            built.append(Column(name, codes.astype(float), tuple(levels.tolist())))
        else:
            built.append(Column(name, np.array(cells, dtype=float)))
    return Table(tuple(names) or numbered(len(built[0].values)), tuple(built), target)
