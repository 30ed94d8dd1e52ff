"""Data as rows of text, and rows as CSV that a spreadsheet will not run."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from dm_viz.data.kinds import Baskets, Column, Dataset, Distances, Graph, Sequences, Series, Table
from dm_viz.intake.excel import cell_text
from dm_viz.intake.names import numbered
from dm_viz.intake.numerals import spelled
from dm_viz.text.words import Words

_FORMULA = re.compile(r"(?![-+]?[0-9.]+(e[-+]?[0-9]+)?\Z)(\s*[-=+@]|[\t\r])")
_LIKE_COMMENT = ("#", "%", "//", "---", "sep=")


def rows_to_csv(rows: Iterable[Iterable[object]]) -> str:
    """Text that could start a formula gets an apostrophe, which `read` takes off again.

    Encode the result as utf-8-sig, or Excel will garble Chinese.
    """
    out = io.StringIO()
    usual, quoted = (csv.writer(out, quoting=quoting) for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL))
    for row in rows:
        cells = ["'" + text if _FORMULA.match(text) else text for text in map(cell_text, row)]
        # Where a spreadsheet splits at semicolons or tabs, the text after one would start a cell of its own.
        risky = any(cell.startswith(_LIKE_COMMENT) or ";" in cell or "\t" in cell for cell in cells)
        (quoted if risky else usual).writerow(cells)
    return out.getvalue()


def to_csv(data: Dataset) -> str:
    return rows_to_csv(to_rows(data))


def shown_rows(data: Dataset, say: Words) -> list[list[str]]:
    """With an example's names, and the headings that the data does not give, in the reader's language."""
    return [[data.shown(cell) for cell in row] for row in to_rows(data, say)]


def to_rows(data: Dataset, say: Words | None = None) -> list[list[str]]:
    """A header, then the rows."""
    say = say or Words("en")
    match data:
        case Table():
            columns = [[column.name, *texts(column)] for column in data.columns]
            if not any(column.is_label for column in data.columns) and data.names != numbered(len(data.names)):
                columns.insert(0, [say("written.id"), *data.names])
            return [list(row) for row in zip(*columns, strict=True)]
        case Distances():
            rows = [[name, *map(spelled, row)] for name, row in zip(data.names, data.matrix.tolist(), strict=True)]
            return [[say("written.id"), *data.names], *rows]
        case Baskets():
            header = [say("written.id"), *(say("written.item", n=n) for n in numbered(max(1, *map(len, data.baskets))))]
            pairs = zip(data.names, data.baskets, strict=True)
            return [header, *([name, *(data.items[at] for at in basket)] for name, basket in pairs)]
        case Sequences():
            return _ragged(data.names, [data.written(row) for row in range(len(data.names))], say)
        case Series():
            return _ragged(data.names, [list(map(spelled, values.tolist())) for values in data.series], say)
        case Graph():
            links = [[data.names[source], data.names[target]] for source, target in data.links.tolist()]
            alone = np.setdiff1d(np.arange(len(data.names)), data.links)
            return [[say("written.source"), say("written.target")], *links, *([data.names[at], ""] for at in alone)]


def _ragged(names: Sequence[str], rows: Sequence[list[str]], say: Words) -> list[list[str]]:
    header = [say("written.id"), *(f"t{n}" for n in numbered(max(map(len, rows))))]
    return [header, *([name, *row] for name, row in zip(names, rows, strict=True))]


def texts(column: Column) -> list[str]:
    values: list[float] = column.values.tolist()
    if column.levels is None:
        return list(map(spelled, values))
    return ["" if code != code else column.levels[int(code)] for code in values]
