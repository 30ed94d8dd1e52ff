"""Tables that are printed on their side, with a row for each attribute, or in halves."""

import re
from collections.abc import Sequence

from dm_viz.intake import names
from dm_viz.intake.limits import MAX_RECORDS, too_many
from dm_viz.intake.numerals import is_number
from dm_viz.intake.raw import RawRow, RawTable, doubt, refusal, trimmed
from dm_viz.intake.shape import as_layout

MOST_ATTRIBUTES = 8
MOST_PRINTED = 90
_LETTER = re.compile(r"(?!i$)[A-Za-z][0-9]*")
_ATTRIBUTE = re.compile(r"(?i)(x|attr(ibute)?|feature|var|属性|特征|指标|变量)[ _]?[0-9]+")


def _layouts(raw: RawTable) -> list[str]:
    """The layouts that suit the rows."""
    rows = [trimmed(row.cells) for row in raw.head]
    width = len(rows[-1])
    if raw.declared or len(rows) > MOST_ATTRIBUTES or width < 3 or any(len(cells) != width for cells in rows[1:]):
        return ["table"]
    top = [cell for cell in rows[0] if cell][1 - width :]
    if len(top) != width - 1:
        return ["table"]
    if all(is_number(cell) for cells in rows for cell in cells):
        if len(rows) == 1:
            return ["sideways"]
        return ["table", "sideways"] if len(rows) == 2 and width > 3 and not raw.comment else ["table"]
    # The 1, 2, 3 after an x or an A are its values, but after an i they number the objects.
    are_values = is_number(top[0]) and _LETTER.fullmatch(rows[0][0])
    objects_on_top = len(rows) > 1 and names.is_series(top) and not are_values
    side = [cells[0] for cells in rows[objects_on_top:]]
    if any(map(is_number, side)) or len(set(side)) < len(side):
        return ["table"]
    numbers = [all(map(is_number, cells[1:])) for cells in rows[objects_on_top:]]
    # A row of one attribute is all numbers, or categories that come again. A header is neither.
    values = [set(cells[1:]) for cells in rows[objects_on_top:]]
    has_own_values = max(map(len, values)) < width - 1 and len(set().union(*values)) > max(map(len, values))
    fits = objects_on_top or numbers[0] or has_own_values
    if _are_attributes(side) and fits:
        return ["sideways"]
    if len(rows) == 1:
        return ["sideways"] if numbers[0] else ["table"]
    # x1 and x2 name attributes in some books, and objects in others.
    objects_at_side = names.is_series(side) and not _ATTRIBUTE.fullmatch(side[0])
    if width > len(side) + 1 and fits and not objects_at_side:
        return ["table", "sideways"]
    return ["table"]


def _are_attributes(side: Sequence[str]) -> bool:
    """Attribute 1 and attribute 2, x and y, or a class in the last row."""
    lower = [name.lower() for name in side]
    if len(side) > 1 and all(map(_ATTRIBUTE.fullmatch, side)) and lower[0][0] != "x":
        return True
    return len(side) > 1 and (lower[:2] == ["x", "y"] or lower[-1] == "y" or bool(names.CLASS.fullmatch(side[-1])))


def set_upright(raw: RawTable) -> None:
    """Turn the rows into columns, if that is the layout."""
    if not raw.options.layout:
        layouts = _layouts(raw)
        if len(layouts) > 1:
            width = len(trimmed(raw.head[-1].cells))
            raise doubt("sideways", *map(as_layout, layouts), rows=len(raw.head), width=width)
        raw.settle(layout=layouts[0])
    if raw.options.layout != "sideways":
        return
    rows = [RawRow(line, trimmed(cells)) for line, cells in raw.rows()]
    width = max(len(row.cells) for row in rows)
    if width > MAX_RECORDS and raw.options.sample is None:
        raise too_many("rows")
    if len(rows) > 1 and len(rows[0].cells) == width - 1:
        rows[0].cells.insert(0, "")
    for line, cells in rows:
        if len(cells) != width:
            raise refusal("ragged", line=line, count=len(cells), width=width)
    if len(rows) > 1 and not rows[0].cells[0]:
        rows[0].cells[0] = "id"
    raw.comment = []
    raw.options = raw.options.corrected({"--header": str(not is_number(rows[0].cells[0])).lower()})
    raw.note("sideways")
    raw.fill(RawRow(rows[0].line, list(cells)) for cells in zip(*(row.cells for row in rows), strict=True))


def stack_halves(raw: RawTable) -> None:
    """To save room, a book prints the second half of a table beside the first, under the same header."""
    header = trimmed(raw.head[0].cells)
    width = header.index(header[0], 1) if header.count(header[0]) > 1 else 0
    if width < 2 or raw.options.header is False or any(map(is_number, header)):
        return
    if header != header[:width] * (len(header) // width):
        return
    top, *rows = raw.head
    if len(rows) > MOST_PRINTED or any(any(row.cells[len(header) :]) for row in rows):
        return
    raw.note("halves")
    parts = (RawRow(line, cells[at : at + width]) for at in range(0, len(header), width) for line, cells in rows)
    raw.fill([RawRow(top.line, header[:width]), *parts])
