"""Data handed over in Python. It takes the same road as a file, so it is typed and limited in the same way."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from dm_viz.data.kinds import Dataset
from dm_viz.intake.baskets import collect
from dm_viz.intake.choosing import Reading, choose
from dm_viz.intake.distances import looks_like_distances
from dm_viz.intake.excel import cell_text
from dm_viz.intake.limits import MAX_LINES, limited
from dm_viz.intake.options import GUESS, Options
from dm_viz.intake.raw import Kinds, RawRow, RawTable, refusal
from dm_viz.intake.reading import interpret, unsuited


def from_python(obj: Any, kinds: Kinds) -> Dataset:
    return read_python(obj, kinds).data


def read_python(obj: Any, kinds: Kinds, options: Options = GUESS, needs_class: bool = False) -> Reading:
    """A DataFrame, an array, a list of rows, baskets or links, a dict of them, or a networkx graph."""
    if isinstance(obj, Dataset):
        if obj.kind not in kinds:
            raise unsuited(obj.kind, kinds)
        return Reading(obj, options, ())
    if isinstance(obj, Iterator):
        # A doubt has it read more than once.
        obj = list(islice(obj, MAX_LINES))
    blank = RawTable(options, kinds, needs_class)
    blank.settle(skip=0, decimal="point")
    return choose([partial(_read, obj)], blank).reading()


def _read(obj: Any, raw: RawTable) -> Dataset:
    kinds = raw.kinds
    rows: Iterable[Any]
    if hasattr(obj, "adjacency"):
        obj = dict(obj.adjacency())
    if isinstance(obj, Mapping) and kinds[0] == "baskets":
        return _baskets(((cell_text(key), _cells(items)) for key, items in obj.items()), raw)
    if isinstance(obj, Mapping) and kinds[0] == "graph":
        raw.settle(layout="neighbours", header=False)
        if any(_has_weights(links) for links in obj.values()):
            raw.note("weights")
        rows = ([key, *_cells(values)] for key, values in obj.items())
    elif hasattr(obj, "columns") or isinstance(obj, Mapping):
        rows = _frame_rows(obj, raw)
    elif isinstance(obj, Iterable) and not isinstance(obj, str | bytes) and getattr(obj, "ndim", 1) in (1, 2):
        raw.settle(header=False)
        rows = map(_cells, obj)
        if kinds[0] == "baskets" and not isinstance(obj, np.ndarray):
            return _baskets((("", items) for items in rows), raw)
        if isinstance(obj, np.ndarray) and obj.ndim == 2 and obj.dtype.kind in "iuf":
            raw.options = raw.options.corrected({"--target": ""})
            raw.declared = dict.fromkeys(range(obj.shape[1]), "number") if len(obj) != obj.shape[1] else {}
    else:
        raise refusal("python", type=type(obj).__name__)
    raw.fill(RawRow(line, [cell_text(cell).strip() or "?" for cell in cells]) for line, cells in enumerate(rows, 1))
    if "table" in kinds and raw.head and not ("distances" in kinds and looks_like_distances(raw)):
        # An object's rows are its rows, however few they are.
        raw.settle(layout="table")
    return interpret(raw)


def _has_weights(links: Any) -> bool:
    """As in {"b": 9}, in networkx's {"b": {"weight": 9}}, or in its multigraphs, which nest one level more."""
    if not isinstance(links, Mapping):
        return False
    return any(isinstance(value, Real) or _has_weights(value) for value in links.values())


def _baskets(baskets: Iterable[tuple[str, list[Any]]], raw: RawTable) -> Dataset:
    """Not through rows of text, where an empty basket would be an empty line."""
    named = ((name, list(filter(None, map(cell_text, items)))) for name, items in baskets)
    return collect(limited(named, "baskets", raw), raw)


def _cells(row: Any) -> list[Any]:
    if isinstance(row, set | frozenset):
        return sorted(row, key=str)
    return list(row) if isinstance(row, Iterable) and not isinstance(row, str) else [row]


def _frame_rows(obj: Any, raw: RawTable) -> list[list[Any]]:
    import pandas as pd

    try:
        frame = pd.DataFrame(obj)
    except ValueError:
        raise refusal("python", type=type(obj).__name__) from None
    if frame.index.name or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[frame.index.name or "id"] * frame.index.nlevels, allow_duplicates=True)
    for at, dtype in enumerate(frame.dtypes):
        if isinstance(dtype, pd.CategoricalDtype):
            raw.declared[at], raw.levels[at] = "category", tuple(map(cell_text, dtype.categories))
    raw.settle(header=not isinstance(frame.columns, pd.RangeIndex))
    cells: list[list[Any]] = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [list(frame.columns), *cells] if raw.options.header else cells
