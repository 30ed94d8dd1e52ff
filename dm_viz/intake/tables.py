"""A table: the type of each column, the labels and the class."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dm_core.steps import Floats
from dm_viz.data.kinds import Column, Table
from dm_viz.intake import names
from dm_viz.intake.classes import guess_class
from dm_viz.intake.limits import MAX_NUMBER, check_columns, limited
from dm_viz.intake.numerals import amount, is_fraction, is_gap, settle_decimal
from dm_viz.intake.options import ColumnType
from dm_viz.intake.raw import RawRow, RawTable, excerpt, refusal, trimmed
from dm_viz.intake.shape import count_titles, rectangle, without_summary
from dm_viz.intake.sideways import MOST_ATTRIBUTES, set_upright, stack_halves
from dm_viz.text.words import Phrase

_COORDINATE = re.compile(r"(?i)[a-z]\d*|(attr|attribute|feature|属性)[ _]?\d+")
_PAIR = re.compile(r"\([0-9]+,(?![0-9]{3}\))[0-9]+\)")
_NOT_PLAIN = re.compile(r"[^-+0-9.eE]")


def read_table(raw: RawTable) -> Table:
    widths = Counter(len(row.cells) for row in raw.head)
    if len(widths) > 2 and 2 * max(widths.values()) < len(raw.head) - 2 and not raw.options.header:
        raise refusal("not_table", least=min(widths), most=max(widths))
    if len(raw.head) > MOST_ATTRIBUTES and raw.options.layout != "sideways":
        check_columns(len(trimmed(raw.head[-1].cells)))
    raw.skip(count_titles(raw))
    stack_halves(raw)
    set_upright(raw)
    header, stream = rectangle(raw)
    rows = limited(stream, "rows", raw)
    if not rows:
        raise refusal("only_header")
    return table_of(header, without_summary(rows, raw), raw)


def table_of(header: list[str], rows: list[RawRow], raw: RawTable) -> Table:
    settle_decimal((cell for row in rows[:1000] for cell in row.cells), raw)
    lines = [row.line for row in rows]
    texts = {
        at: cells for at, cells in enumerate(zip(*(row.cells for row in rows), strict=True)) if header[at] or any(cells)
    }
    given = [" ".join(header[at].split()) or f"x{place}" for place, at in enumerate(texts, 1)]
    titles = dict(zip(texts, names.distinct(given), strict=True))
    if renamed := [title for title, name in zip(titles.values(), given, strict=True) if title != name]:
        raw.note("renamed", columns=renamed)
    for name in (*raw.options.types, *filter(None, [raw.options.target])):
        if name not in titles.values():
            raise refusal("no_column", column=name, columns=list(titles.values()))

    columns = []
    for at, cells in texts.items():
        kind = raw.options.types.get(titles[at]) or raw.declared.get(at)
        if not kind and len(texts) > 1 and titles[at] != raw.options.target and _is_label(header, at, cells, raw):
            kind = "label"
        columns.append(_column(titles[at], cells, kind, raw.levels.get(at, ()), lines, raw))
    if raw.options.target is None:
        raw.settle(target=guess_class(columns, any(header), raw) if raw.target is None else titles.get(raw.target, ""))
    raw.options = replace(raw.options, types={column.name: type_of(column) for column in columns})
    return Table(_row_names(columns), tuple(columns), raw.options.target or None)


def type_of(column: Column) -> ColumnType:
    return "label" if column.is_label else "number" if column.levels is None else "category"


def _is_label(header: list[str], at: int, cells: Sequence[str], raw: RawTable) -> bool:
    name, count = header[at], len(cells)
    filled = [cell for cell in cells if cell and cell not in raw.options.missing]
    different = len(set(filled))
    if names.ID.fullmatch(name):
        is_serial = names.SERIAL.fullmatch(name) and not any(map(is_fraction, filled[:50]))
        return 2 * different > len(filled) or bool(is_serial)
    if names.CLASS.fullmatch(name) or not filled:
        return False
    if 2 * sum(amount(cell, raw.options.decimal) is None and not is_gap(cell, raw) for cell in filled[:50]) > len(
        filled[:50]
    ):
        return (at == 0 and different == count > 1) or (different > 20 and 2 * different > len(filled))
    if at == 0 and names.counts_up(cells):
        return (not name and any(header)) or (len(header) > 2 and count > 3 and not _COORDINATE.fullmatch(name))
    is_code = at == 0 and not name and count >= 20 and all(cell.isdecimal() and len(cell) >= 5 for cell in cells)
    return is_code and different > 0.9 * count


def _column(
    name: str,
    cells: Sequence[str],
    kind: ColumnType | None,
    declared: tuple[str, ...],
    lines: list[int],
    raw: RawTable,
) -> Column:
    if kind in (None, "number") and (values := _numbers(name, cells, kind == "number", lines, raw)) is not None:
        return Column(name, values)
    filled = [cell for cell in (*declared, *cells) if cell and cell not in raw.options.missing]
    if not kind and len(set(filled)) > max(20, len(filled) / 2):
        kind = "label"
    exact = kind == "label" or set(filled) == set(declared)
    usual = {cell: cell for cell in filled} if exact else names.spellings(filled, raw)
    levels = {level: position for position, level in enumerate(dict.fromkeys(usual.values()))}
    codes = {cell: levels[level] for cell, level in usual.items()}
    return Column(name, np.array([codes.get(cell, math.nan) for cell in cells], float), tuple(levels), kind == "label")


def _numbers(name: str, cells: Sequence[str], must: bool, lines: list[int], raw: RawTable) -> Floats | None:
    """The column as numbers, or None if it holds words. A few words among many numbers are taken for slips."""
    if (plain := _plain_numbers(cells, raw)) is not None:
        return plain
    counts = Counter(cells)
    if all(_PAIR.fullmatch(cell) for cell in counts):
        # One (8,4) among numbers is an accountant's −8.4, but a column of them is points.
        raise refusal("pairs", column=name, value=cells[0])
    gaps = {cell for cell in counts if is_gap(cell, raw)}
    read = {cell: found for cell in counts if cell not in gaps and (found := amount(cell, raw.options.decimal))}
    units = Counter(unit for _, unit in read.values() if unit)
    unit = units.most_common(1)[0][0] if units else ""
    values = {cell: value for cell, (value, its_unit) in read.items() if its_unit in (unit, "")}
    if strays := [cell for cell in counts if cell not in values and cell not in gaps]:
        numbers, words = (sum(counts[cell] for cell in group) for group in (values, strays))
        where = {"column": name, "line": lines[cells.index(strays[0])], "value": excerpt(strays[0])}
        if must or (numbers >= 9 * words and len(values) > 5):
            as_missing = Phrase("intake.fix.missing"), {"--missing": strays[0]}
            raise refusal(
                "not_number",
                as_missing,
                (Phrase("intake.fix.category"), {"--type": f"{name}=category"}),
                **where,
            )
        if numbers > words:
            raw.note("mixed", **where)
        return None
    marks = sorted(gaps - {"", *raw.options.missing})
    if marks and not values and not must:
        return None
    if marks:
        raw.note("gaps", column=name, marks=marks)
    if unit:
        raw.note("unit", column=name, unit=unit)
    return np.array([values.get(cell, math.nan) for cell in cells])


def _plain_numbers(cells: Sequence[str], raw: RawTable) -> Floats | None:
    """The usual case, in one pass."""
    if raw.options.decimal == "comma" or _NOT_PLAIN.search("".join(cells)):
        return None
    marks = {"", *raw.options.missing}
    try:
        values = np.array([math.nan if cell in marks else float(cell) for cell in cells])
    except ValueError:
        return None
    return None if (np.abs(values) > MAX_NUMBER).any() else values


def _row_names(columns: list[Column]) -> tuple[str, ...]:
    for column in columns:
        if column.is_label and column.levels and not np.isnan(column.values).any():
            return names.distinct(column.levels[int(code)] for code in column.values)
    return names.numbered(len(columns[0].values))
