"""Data as a sheet of text that can be typed over, and back again. An example appears in the reader's language."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dm_viz.data.kinds import Baskets, Column, Dataset, Distances, Graph, Kind, Table
from dm_viz.intake.baskets import collect, split_items
from dm_viz.intake.choosing import Reading
from dm_viz.intake.distances import checked, distance
from dm_viz.intake.edits import fresh_names
from dm_viz.intake.graphs import read_graph
from dm_viz.intake.limits import check_columns, check_count
from dm_viz.intake.names import distinct, numbered
from dm_viz.intake.numerals import is_number
from dm_viz.intake.options import ColumnType, Options
from dm_viz.intake.raw import RawRow, RawTable, refusal
from dm_viz.intake.tables import table_of
from dm_viz.intake.writing import to_rows

Cells = list[list[str]]
"""A header, then the rows."""


def to_sheet(data: Dataset) -> Cells:
    if isinstance(data, Baskets):
        items = [", ".join(_quoted(data.shown(data.items[at])) for at in basket) for basket in data.baskets]
        return [["id", "items"], *map(list, zip(data.names, items, strict=True))]
    sheet = [[data.shown(cell) for cell in row] for row in to_rows(data)]
    if isinstance(data, Distances):
        # Only the lower half, so that a distance is changed in one place.
        return [sheet[0], *(row[: at + 1] + [""] * (len(row) - at - 1) for at, row in enumerate(sheet[1:], 1))]
    return sheet


def _quoted(item: str) -> str:
    return item if split_items(item, marked=True) == [item] else '"' + item.replace('"', '""') + '"'


def blank_sheet(kind: Kind, with_class: bool = False) -> Cells:
    if kind == "distances":
        return [["id", *"ABCD"], *([row, *("0" if row == column else "" for column in "ABCD")] for row in "ABCD")]
    table = ["x", "y", "class"] if with_class else ["x", "y"]
    header = {"table": table, "baskets": ["id", "items"], "graph": ["source", "target"]}
    return [header[kind], *([""] * len(header[kind]) for _ in range(6))]


def new_names(old: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """Each new name takes the place of one that has gone, in order."""
    gone = (name for name in old if name not in names)
    return dict(zip(gone, (name for name in dict.fromkeys(names) if name not in old), strict=False))


def renamed(sheet: Cells, names: list[str], kind: Kind) -> Cells:
    """With these columns, or objects. A new name that takes no other's place starts empty."""
    start = int(kind == "distances")
    old = sheet[0][start:]
    before = {new: name for name, new in new_names(old, names).items()}
    sources = [old.index(name) if name in old else None for name in (before.get(name, name) for name in names)]
    rows = [["" if at is None else row[start + at] for at in sources] for row in sheet[1:]]
    if not start:
        return [names, *rows]
    return [
        ["id", *names],
        *([name, *([""] * len(names) if at is None else rows[at])] for name, at in zip(names, sources, strict=True)),
    ]


def from_sheet(sheet: Cells, kind: Kind, before: Dataset | None = None) -> Reading:
    """What the sheet does not show, such as types and the class, is kept from the data `before` the editing."""
    glossary = before.glossary if before else {}
    spelling = _untranslated(before) if before else {}
    header, *rows = ([spelling.get(cell.strip(), cell.strip()) for cell in row] for row in sheet)
    raw = RawTable(Options(skip=0, header=False, layout="edges" if kind == "graph" else None, separator="semicolon"))
    if not raw.fill(RawRow(line, cells) for line, cells in enumerate(rows, 1)).head:
        raise refusal("empty")
    data: Dataset
    if kind == "table":
        data = _table(header, raw, before if isinstance(before, Table) else None)
    elif kind == "distances":
        data = _distances(raw)
    elif kind == "baskets":
        baskets = [(name, split_items(items, marked=True)) for _, (name, items) in raw.rows()]
        check_count(len(baskets), "baskets")
        data = collect([(name, [spelling.get(item, item) for item in items if item]) for name, items in baskets], raw)
    else:
        data = read_graph(raw)
        if isinstance(before, Graph) and before.places is not None and set(data.names) <= set(before.names):
            data = replace(data, places=before.places[[before.names.index(name) for name in data.names]])
    return Reading(replace(data, glossary=glossary), raw.options, tuple(raw.notes))


def _untranslated(data: Dataset) -> Mapping[str, str]:
    """Two names may share a translation; then neither is restored, since it cannot be told which was meant."""
    shown = list(data.glossary.values())
    return {text: name for name, text in data.glossary.items() if shown.count(text) == 1}


def _table(header: list[str], raw: RawTable, before: Table | None) -> Table:
    check_columns(len(header))
    rows = list(raw.rows())
    check_count(len(rows), "rows")
    known: dict[str, Column] = {column.name: column for column in before.columns} if before else {}
    types: dict[str, ColumnType] = {}
    for at, name in enumerate(header):
        column = known.get(name)
        if column and column.levels is not None:
            types[name] = "label" if column.is_label else "category"
            present = {row.cells[at] for row in rows}
            raw.levels[at] = tuple(level for level in column.levels if level in present)
        elif column and 2 * sum(is_number(row.cells[at]) for row in rows) >= len(rows):
            types[name] = "number"
    if types.get(header[0]) == "label" or header[0] == "id":
        names = fresh_names([row.cells[0] for row in rows if row.cells[0]])
        for row in rows:
            row.cells[0] = row.cells[0] or next(names)
    raw.options = replace(raw.options, types=types, target=_kept_class(header, before))
    return table_of(header, rows, raw)


def _kept_class(header: list[str], before: Table | None) -> str | None:
    """The class is guessed again, as None asks, only if it has gone, or if there was none and a column has come."""
    if before is None:
        return None
    if before.target:
        return before.target if before.target in header else None
    return "" if set(header) <= {"id", *(column.name for column in before.columns)} else None


def _distances(raw: RawTable) -> Distances:
    """Either half of the matrix is enough."""
    size = len(raw.head)
    if any(len(row.cells) != size + 1 for row in raw.head):
        raise refusal("not_square")
    cells = [[distance(cell, line, raw) if cell else np.nan for cell in cells[1:]] for line, cells in raw.head]
    matrix = np.array(cells)
    matrix = np.where(np.isnan(matrix), np.where(np.eye(size), 0, matrix.T), matrix)
    if np.isnan(matrix).any():
        raise refusal("not_square")
    return checked(distinct(row.cells[0] or n for row, n in zip(raw.head, numbered(size), strict=True)), matrix)
