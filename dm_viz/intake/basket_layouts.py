"""Which layout rows of baskets have, and which of the rows are titles or a header."""

import re

from dm_viz.intake import names
from dm_viz.intake.names import NO, YES
from dm_viz.intake.numerals import either_amount, is_fraction, is_gap, is_number
from dm_viz.intake.raw import RawRow, RawTable, doubt, excerpt, refusal, trimmed
from dm_viz.intake.shape import MOST_TITLES, as_layout, count_titles, has_header, is_lone, set_apart

_RUN_TOGETHER = re.compile(r"[a-z]+|[A-Z]+")
_TID = re.compile(r"[Tt][0-9]+")
_YES_OR_NO = frozenset({"yes", "no", "true", "false", "是", "否"})


def is_id_title(cell: str) -> bool:
    return bool(names.ID.fullmatch(cell) or names.BASKET.fullmatch(cell))


def item_first(header: list[str]) -> bool:
    return len(header) == 2 and bool(names.ITEM.fullmatch(header[0])) and not names.ITEM.fullmatch(header[1])


def _numbers_columns(header: list[str]) -> bool:
    """0, 1, 2, as pandas heads columns that have no names."""
    titles = header[1:] if header[:1] == [""] else header
    return len(titles) > 1 and titles[0] == "0" and names.counts_up(titles)


def _all_items(header: list[str]) -> bool:
    return bool(header) and (all(map(names.ITEM.fullmatch, header)) or (header[0] == "0" and _numbers_columns(header)))


def is_header(rows: list[RawRow]) -> bool:
    """The first row speaks of ids and items, and none of its words is bought later."""
    first = trimmed(rows[0].cells)
    words = first if len(first) > 1 else first[0].split()
    later = {cell for row in rows[1:] if row.cells != rows[0].cells for cell in row.cells}
    if _numbers_columns(first) and not all(is_number(cell) for cell in later if cell):
        return True
    if len(rows) < 2 or later.intersection(filter(None, first)):
        return False
    firsts = [row.cells[0] for row in rows[1:]]
    return (
        is_id_title(words[0])
        or (len(first) > 1 and not names.NUMBERED.fullmatch(first[0]) and names.are_ids(firsts))
        or item_first(first)
        or (any(map(names.BASKET.fullmatch, first)) and any(map(names.ITEM.fullmatch, first)))
        or all(names.ITEM.fullmatch(word) for word in words[-2:])
        or (len(first) == 2 and bool(names.ITEM.fullmatch(first[1])))
        or (len(first) == 1 and bool(names.BASKET.fullmatch(words[-1])))
    )


def count_basket_titles(raw: RawTable) -> int:
    """A lone cell may be a basket of one item, so a title must stand apart, or above a header or ids."""
    rows = raw.head
    lone = next((at for at, row in enumerate(rows[:MOST_TITLES]) if not is_lone(row.cells)), 0)
    for at in dict.fromkeys((max(lone, set_apart(rows)), lone)):
        titles, body = rows[:at], rows[at:]
        later = {cell for row in body for cell in row.cells}
        if not titles or any(row.cells[0] in later for row in titles) or is_header(rows[at - 1 :]):
            continue
        wordy = at == set_apart(rows) and not later.intersection(cell for row in titles for cell in row.cells if cell)
        if wordy or is_header(body) or names.are_ids([row.cells[0] for row in body]):
            return at
    return count_titles(raw) if _is_flags(rows[MOST_TITLES:] or rows[-2:]) else 0


def guess_layout(raw: RawTable) -> str:
    rows = raw.head
    if len(rows) > 1 and _is_flags(rows[1:]) and not _is_mixed([row.cells[0] for row in rows[1:]]):
        return "flags"
    if raw.has_ids is not None:
        return _lines_layout([row.cells for row in rows], raw.has_ids)
    if _is_quantities(raw):
        return "flags"
    titled = raw.options.header if raw.options.header is not None else is_header(rows)
    header = trimmed(rows[0].cells) if titled else []
    body = [trimmed(row.cells) for row in rows[titled:]] or [[""]]
    if _is_item_rows(header, body):
        return _item_rows_or_visits(header, body)
    _refuse_measurements(body)
    if raw.declared or (
        not _numbers_columns(header) and not any(map(names.ITEM.fullmatch, header[1:])) and _is_categories(raw)
    ):
        return "attributes"
    return _lines_layout(body, _has_ids(header, body))


def _is_flags(rows: list[RawRow]) -> bool:
    marks = {cell.lower() for row in rows for cell in row.cells[1:]}
    even = len({len(row.cells) for row in rows}) == 1
    return even and marks <= YES | NO and len(marks & YES) == 1 and (bool(marks & NO) or marks.isdisjoint("xyt"))


def _is_mixed(firsts: list[str]) -> bool:
    """Neither marks nor ids, so not the first column of a 0/1 table."""
    return len(set(firsts)) < len(firsts) and not {cell.lower() for cell in firsts} <= YES | NO


def _is_quantities(raw: RawTable) -> bool:
    """Names above amounts, where most things are left unbought in some row."""
    header, *body = (row.cells for row in raw.head[:100])
    if not body or len(header) < 3 or any(map(is_number, header)) or "category" in raw.declared.values():
        return False
    if any(len(cells) != len(header) for cells in body) or any(
        title[-1:].isdigit() for title in header if names.ITEM.fullmatch(title)
    ):
        return False
    lacking = 0
    for column in list(zip(*body, strict=True))[1:]:
        amounts = [quantity(cell, raw) for cell in set(column)]
        if None in amounts:
            return False
        lacking += 0 in amounts
    return 2 * lacking >= len(header)


def quantity(cell: str, raw: RawTable) -> float | None:
    found = either_amount(cell, raw)
    return None if found is None or found < 0 else found


def _is_item_rows(header: list[str], body: list[list[str]]) -> bool:
    if item_first(header):
        return True
    firsts = [cells[0] for cells in body]
    item_titles = [title for title in header[1:] if names.ITEM.fullmatch(title)]
    if len(set(firsts)) == len(firsts) or _all_items(header):
        return False
    if len(header) > 2 and item_titles and any(map(is_id_title, header)) and not item_titles[0][-1].isdigit():
        return True
    if max(map(len, body)) != 2 or 4 * sum(is_fraction(cell) for cells in body for cell in cells) > len(body):
        return False
    return bool(header) or (names.are_ids(firsts) and {cells[-1] for cells in body if cells[1:]}.isdisjoint(firsts))


def item_row_columns(header: list[str]) -> tuple[int, int, int | None]:
    """Those of the basket, the item and the date, if there is one."""
    keys = [at for at, title in enumerate(header) if names.BASKET.fullmatch(title)]
    # One customer has many orders.
    key = min(keys, key=lambda at: bool(names.CUSTOMER.match(header[at])), default=int(item_first(header)))
    others = [at for at in range(len(header)) if at != key]
    dates = [at for at in others if names.DATE.fullmatch(header[at])]
    item = min(
        others, key=lambda at: (not names.ITEM.fullmatch(header[at]), at in dates, bool(names.ID.fullmatch(header[at])))
    )
    if not keys and key == 0 and names.DATE.fullmatch(header[0]):
        ids = [at for at in others if at != item and names.ID.fullmatch(header[at])]
        return (ids[0], item, 0) if ids else (key, item, None)
    return key, item, next((at for at in dates if at != item), None)


def _item_rows_or_visits(header: list[str], body: list[list[str]]) -> str:
    if len(header) > 2:
        key, _, date = item_row_columns(header)
        if date is not None:
            visits = {
                (cells[key], cells[date])
                for cells in body
                if len(cells) > max(key, date) and cells[key] and cells[date]
            }
            if len(visits) > len({who for who, _ in visits}):
                raise doubt("visits", as_layout("visits"), as_layout("item-rows"), key=header[key], date=header[date])
    return "item-rows"


def _refuse_measurements(body: list[list[str]]) -> None:
    cells = [cell for row in body for cell in row if cell]
    doubled = len(cells) - sum(len(set(filter(None, row))) for row in body)
    even = len({len(row) for row in body}) == 1
    coded = even and 2 * doubled > len(body) > 2 and all(is_number(row[0]) and is_number(row[-1]) for row in body)
    if coded or 4 * sum(map(is_fraction, cells)) > len(cells):
        raise refusal("not_baskets", as_layout("attributes"), as_layout("flags"))


def _is_categories(raw: RawTable) -> bool:
    """In a table a value keeps to its column and may come twice in a row. An item turns up anywhere, but once."""
    rows = raw.head
    if len({len(row.cells) for row in rows}) > 1 or len(rows[0].cells) < 2 or len(rows) < 3:
        return False
    filled = ([cell for cell in row.cells if not is_gap(cell, raw)] for row in rows)
    doubled = sum(len(set(cells)) < len(cells) for cells in filled)
    answered = sum(any(cell.lower() in _YES_OR_NO for cell in row.cells) for row in rows)
    if 2 * max(doubled, answered) > len(rows):
        return True
    columns = [frozenset(column) for column in zip(*(row.cells for row in rows[1:]), strict=True)]
    if len(columns) < 3 or 2 * sum(2 * len(column) < len(rows) for column in columns) <= len(columns):
        return False
    if 4 * doubled >= len(rows) or (has_header(rows, raw) and set().union(*columns).isdisjoint(rows[0].cells[1:])):
        return True
    scales = [column for column in columns if 1 < len(column) < 4]
    if doubled or len(set(scales)) < len(scales):
        raise doubt("categories", as_layout("attributes"), as_layout("baskets"))
    return False


def _has_ids(header: list[str], body: list[list[str]]) -> bool:
    firsts = [cells[0] for cells in body]
    others = {cell for cells in body for cell in cells[1:]}
    apart = others.isdisjoint(firsts)
    if header:
        return (
            not _all_items(header)
            and (len(header) > 1 or bool(others))
            and (names.are_ids(firsts) or (apart and len(set(firsts)) == len(firsts)))
        )
    if len(set(firsts)) < len(firsts) or not names.are_ids(firsts) or not others:
        return False
    prefix = firsts[0].rstrip("0123456789")
    if not any(cell.rstrip("0123456789") == prefix for cell in others if cell):
        return True
    return len(firsts) > 3 and (names.counts_up(firsts) or (apart and is_number(firsts[0])))


def _lines_layout(rows: list[list[str]], has_ids: bool) -> str:
    """Each line is a basket, unless it lists the baskets that an item is in, or its letters are the items."""
    layout = "id-items" if has_ids else "baskets"
    rest = [cell for cells in rows for cell in cells[1:] if cell]
    if rest and all(map(_TID.fullmatch, rest)) and not any(_TID.fullmatch(cells[0]) for cells in rows):
        return "item-lists"
    # With one item in each basket, or one basket in all, there is nothing to find. Books write abc for {a, b, c}.
    baskets = [cells[has_ids:] for cells in rows]
    words = [cell for cells in baskets for cell in cells]
    if len(baskets) > 1 and any(len(cells) > 1 for cells in baskets):
        return layout
    if not all(map(_RUN_TOGETHER.fullmatch, words)) or max(map(len, words), default=0) < 2:
        return layout
    if all(list(word) == sorted(set(word)) for word in words):
        return "letters"
    raise doubt("letters", as_layout("letters"), as_layout(layout), word=excerpt(max(words, key=len)))
