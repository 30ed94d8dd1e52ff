"""Data handed over in Python. It takes the same road as a file, so it is typed and limited in the same way."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from dm_viz.data.kinds import Dataset, Kind
from dm_viz.intake.baskets import collect
from dm_viz.intake.excel import cell_text
from dm_viz.intake.grid import Grid, Row, problem
from dm_viz.intake.limits import limited
from dm_viz.intake.options import Options
from dm_viz.intake.reading import interpret, unsuited


def from_python(obj: Any, kinds: Sequence[Kind]) -> Dataset:
    """A DataFrame, an array, a list of rows, baskets or links, a dict of them, or a networkx graph."""
    if isinstance(obj, Dataset):
        if obj.kind not in kinds:
            raise unsuited(obj.kind, kinds)
        return obj
    grid = Grid(Options(skip=0, decimal="point"))
    rows: Iterable[Any]
    if hasattr(obj, "adjacency"):
        obj = dict(obj.adjacency())
    if isinstance(obj, Mapping) and kinds[0] == "baskets":
        return _baskets(((cell_text(key), _cells(items)) for key, items in obj.items()), grid)
    if isinstance(obj, Mapping) and kinds[0] == "graph":
        grid.settle(layout="neighbours", header=False)
        rows = ([key, *_cells(values)] for key, values in obj.items())
    elif hasattr(obj, "columns") or isinstance(obj, Mapping):
        rows = _frame_rows(obj, grid)
    elif isinstance(obj, Iterable) and not isinstance(obj, str | bytes) and getattr(obj, "ndim", 1) in (1, 2):
        grid.settle(header=False)
        rows = map(_cells, obj)
        if kinds[0] == "baskets" and not isinstance(obj, np.ndarray):
            return _baskets((("", items) for items in rows), grid)
        if isinstance(obj, np.ndarray) and obj.ndim == 2 and obj.dtype.kind in "iuf":
            grid.options = grid.options.corrected({"--target": ""})
            grid.declared = dict.fromkeys(range(obj.shape[1]), "number") if len(obj) != obj.shape[1] else {}
    else:
        raise problem("python", type=type(obj).__name__)
    grid.fill(Row(line, [cell_text(cell).strip() or "?" for cell in cells]) for line, cells in enumerate(rows, 1))
    return interpret(grid, kinds).data


def _baskets(baskets: Iterable[tuple[str, list[Any]]], grid: Grid) -> Dataset:
    """Not through rows of text, where an empty basket would be an empty line."""
    named = ((name, list(filter(None, map(cell_text, items)))) for name, items in baskets)
    return collect(limited(named, "baskets", grid), grid)


def _cells(row: Any) -> list[Any]:
    if isinstance(row, set | frozenset):
        return sorted(row, key=str)
    return list(row) if isinstance(row, Iterable) and not isinstance(row, str) else [row]


def _frame_rows(obj: Any, grid: Grid) -> list[list[Any]]:
    import pandas as pd

    try:
        frame = pd.DataFrame(obj)
    except ValueError:
        raise problem("python", type=type(obj).__name__) from None
    if frame.index.name or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[frame.index.name or "id"] * frame.index.nlevels, allow_duplicates=True)
    for at, dtype in enumerate(frame.dtypes):
        if isinstance(dtype, pd.CategoricalDtype):
            grid.declared[at], grid.levels[at] = "category", tuple(map(cell_text, dtype.categories))
    grid.settle(header=not isinstance(frame.columns, pd.RangeIndex))
    cells: list[list[Any]] = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [list(frame.columns), *cells] if grid.options.header else cells
