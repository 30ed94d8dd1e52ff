"""Weka's ARFF, Orange's .tab and SPMF's baskets: formats that declare their columns or their items."""

import io
import re
from collections.abc import Iterator

from dm_viz.intake.limits import check_columns
from dm_viz.intake.options import ColumnType
from dm_viz.intake.raw import RawRow, RawTable, refusal

ARFF = re.compile(r"(?:\s*+%.*+)*+\s*+@(relation|attribute)\b", re.IGNORECASE)
SPMF = re.compile(r"(?:\s*+[#%].*+)*+\s*+@(CONVERTED_FROM_|ITEM=)")
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\{{.*\}}|[a-z]+)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}%]+|,")
_WEIGHT = re.compile(r",\s*+\{[0-9.]+\}\s*+(%[^'\"]*+)?$")
_ARFF_TYPES: dict[str, ColumnType] = {
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "string": "label",
    "date": "label",
}
_ORANGE_TYPES: dict[str, ColumnType] = {"c": "number", "continuous": "number", "d": "category", "discrete": "category"}
_ORANGE_TYPES |= dict.fromkeys(("s", "string", "text", "t", "time"), "label")
_ORANGE_ROLES = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}


def read_arff(text: str, raw: RawTable) -> RawTable:
    numbered = ((number, line.strip()) for number, line in enumerate(io.StringIO(text), 1))
    lines = ((number, line) for number, line in numbered if line and not line.startswith("%"))
    names: list[str] = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@relation"):
            continue
        found = _ATTRIBUTE.match(line)
        if not found or not (found[2].startswith("{") or found[2].lower() in _ARFF_TYPES):
            raise refusal("arff", line=number)
        if found[2].startswith("{"):
            raw.levels[len(names)] = tuple(dict.fromkeys(_values(found[2])))
        raw.declared[len(names)] = _ARFF_TYPES.get(found[2].lower(), "category")
        names.append(_unquoted(found[1]))
        check_columns(len(names), raw.kinds)
    raw.settle(header=True, skip=0, decimal="point")
    return raw.fill(_arff_rows(names, lines, raw))


def _arff_rows(names: list[str], lines: Iterator[tuple[int, str]], raw: RawTable) -> Iterator[RawRow]:
    yield RawRow(1, names)
    zeros = {str(column): (*raw.levels.get(column, ()), "0")[0] for column in range(len(names))}
    weighted = False
    for number, line in lines:
        line, weights = _WEIGHT.subn("", line)
        if weights and not weighted:
            weighted = True
            raw.note("weights")
        cells = _values(line)
        if line.startswith("{"):
            cells = list((zeros | dict(zip(cells[::2], cells[1::2], strict=False))).values())
        if len(cells) != len(names):
            raise refusal("ragged", line=number, count=len(cells), width=len(names))
        yield RawRow(number, cells)


def _values(line: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(line) if value[0] not in ",%"]


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]).strip() if value[0] in "'\"" and value[0] == value[-1] else value


def read_spmf(text: str, raw: RawTable) -> RawTable:
    """Baskets of numbers, under lines such as @ITEM=1=tea that name them."""
    items = {found[1]: found[2].strip() for found in re.finditer(r"(?m)^@ITEM=([0-9]+)=(.+)", text)}
    lines = ((number, line) for number, line in enumerate(io.StringIO(text), 1) if not line.startswith(("@", "#", "%")))
    raw.settle(layout="baskets", header=False, skip=0)
    raw.is_typed = True
    return raw.fill(RawRow(number, [items.get(item, item) for item in line.split()]) for number, line in lines)


def apply_orange_header(raw: RawTable) -> None:
    """Under the names, Orange has a row of types and a row of roles, which may be empty."""
    if len(raw.head) < 3 or raw.declared or raw.options.separator not in ("tab", "comma", None):
        return
    types, roles = raw.head[1].cells, raw.head[2].cells
    has_roles = all(word in _ORANGE_ROLES or "=" in word for cell in roles for word in cell.split())
    blank_roles = raw.head[2].line == raw.head[1].line + 2
    known = [cell in _ORANGE_TYPES or _lists_values(cell, column, raw) for column, cell in enumerate(types)]
    if not any(known) or not all(ok or not cell or " " in cell for ok, cell in zip(known, types, strict=True)):
        return
    if not (blank_roles or (has_roles and (raw.options.separator == "tab" or "class" in roles))):
        return
    for column, cell in enumerate(types):
        if cell:
            raw.declared[column] = _ORANGE_TYPES.get(cell, "category")
        if " " in cell:
            raw.levels[column] = _levels(cell)
    for column, cell in enumerate([] if blank_roles else roles):
        if {"class", "c"} & set(cell.split()):
            raw.target = column
        elif _ORANGE_ROLES & set(cell.split()):
            raw.declared[column] = "label"
    del raw.head[1 : 2 if blank_roles else 3]
    raw.settle(header=True, skip=0)


def _levels(cell: str) -> tuple[str, ...]:
    return tuple(level.replace("\\ ", " ") for level in re.split(r"(?<!\\) +", cell))


def _lists_values(cell: str, column: int, raw: RawTable) -> bool:
    """In place of a type, Orange may list the column's categories."""
    if " " not in cell:
        return False
    values = {row.cells[column] for row in raw.head[3:] if column < len(row.cells)} - {"", "?"}
    return bool(values) and values <= set(_levels(cell))
