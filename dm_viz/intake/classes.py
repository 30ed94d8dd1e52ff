"""Which column of a table is the class."""

import numpy as np

from dm_viz.data.kinds import Column
from dm_viz.intake import names
from dm_viz.intake.raw import RawTable, doubt
from dm_viz.text.words import Phrase


def guess_class(columns: list[Column], named: bool, raw: RawTable) -> str:
    """A column named like a class, else the last or the first if it could be one, else the only one of categories."""
    columns = [column for column in columns if not column.is_label]
    if len(columns) > 2 and (count := next((column for column in columns if _is_count(column, columns)), None)):
        raw.note("count", column=count.name)
        columns = [column for column in columns if column is not count]
    if len(columns) < 2:
        return ""
    for column in reversed(columns):
        if names.CLASS.fullmatch(column.name):
            return column.name
    first, last = columns[0], columns[-1]
    if last.levels is not None:
        if raw.needs_class and _rivals_the_last(columns, named):
            ends = {"first": first, "last": last}
            fixes = [(Phrase(f"intake.fix.{end}"), {"--target": column.name}) for end, column in ends.items()]
            raise doubt("class", *fixes, first=first.name, last=last.name)
        return last.name
    # Two columns of numbers are points, unless the lesson must have a class.
    has_room = len(columns) > 2 or raw.needs_class
    if has_room and _holds_codes(last) and (raw.needs_class or not (named and _in_series(columns[-2], last))):
        return last.name
    nominal = [column for column in columns if column.levels is not None]
    if nominal:
        return nominal[-1].name if len(nominal) == 1 or (raw.needs_class and not _is_whole(last)) else ""
    if not raw.needs_class:
        alone = has_room and not named and _holds_codes(first, uses=4) and not any(map(_is_whole, columns[1:]))
        return first.name if alone else ""
    if _is_whole(last) and _count(last) <= min(10, len(last.values) - 1):
        return ""
    repeating = [column for column in columns if _is_whole(column) and 2 <= _count(column) <= len(column.values) / 2]
    return repeating[0].name if repeating else ""


def _count(column: Column) -> int:
    return len(np.unique(column.values[~np.isnan(column.values)]))


def _is_whole(column: Column) -> bool:
    return column.levels is None and not np.nan_to_num(column.values % 1).any()


def _holds_codes(column: Column, uses: int = 5) -> bool:
    """A few whole numbers, each used so many times on average."""
    values = set(column.values[~np.isnan(column.values)].tolist())
    return values in ({-1, 1}, {0, 1}) or (_is_whole(column) and 2 <= len(values) <= min(10, len(column.values) / uses))


def _in_series(before: Column, last: Column) -> bool:
    """As x2 and x3 are, or y and z."""
    stems = [column.name.lower().rstrip("0123456789") for column in (before, last)]
    return stems[0] == stems[1] or stems == ["y", "z"]


def _is_count(column: Column, columns: list[Column]) -> bool:
    """How many times a row of categories occurs. Beside other measurements, a weight is one of them."""
    categories, is_last = sum(other.levels is not None for other in columns), column is columns[-1]
    is_only_number = categories == len(columns) - 1
    if column.name.lower() in ("weight", "权重"):
        return is_last and is_only_number and _is_whole(column)
    is_placed = is_only_number or (is_last and categories > 0)
    return is_placed and bool(names.COUNT.fullmatch(column.name)) and _is_whole(column)


def _rivals_the_last(columns: list[Column], named: bool) -> bool:
    """A class mostly comes last. But the only column of two values, or of yes and no, looks as much like one."""

    def is_yes_or_no(column: Column) -> bool:
        return bool(column.levels) and {level.lower() for level in column.levels or ()} <= names.YES | names.NO

    first, last = (len(column.levels or ()) for column in (columns[0], columns[-1]))
    is_only_pair = all(len(column.levels or ()) != 2 for column in columns[1:])
    if first == 2 and ((not named and last > 4) or (named and is_only_pair and last > 2 and len(columns) > 2)):
        return True
    return first == 2 and is_yes_or_no(columns[0]) and not any(map(is_yes_or_no, columns[1:]))
