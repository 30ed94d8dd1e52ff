"""Baskets: one a line, after an id, one item a row, as a 0/1 table, or as a table of categories."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from dm_viz.data.kinds import Baskets
from dm_viz.intake import names
from dm_viz.intake.grid import Grid, Row, excerpt, problem, trimmed
from dm_viz.intake.limits import MAX_RECORDS, limited, too_many
from dm_viz.intake.numerals import is_fraction, is_number
from dm_viz.intake.shape import MOST_TITLES, as_layout, count_titles, has_header, is_lone, rectangle, set_apart

Basket: TypeAlias = tuple[str, list[str]]
YES = frozenset({"1", "1.0", "true", "t", "yes", "y", "x", "√", "✓", "是"})
NO = frozenset({"0", "0.0", "false", "f", "no", "n", "", "?", "×", "-", "否"})
_SERIAL = re.compile(r"([^\W\d]{0,12}[-_ ]?)[0-9]+")
_LEADING_ID = re.compile(r"([^\W\d]{0,12}[0-9]+)(?:\s*[:：]\s*|\s+|(?=\{))(.*)")
_BETWEEN = re.compile(r"[,，、;；|]")
_ITEM = re.compile(r'\s*+(?:"((?:[^"]|"")++)"|([^,，、;；|]+))')


def read_baskets(grid: Grid) -> Baskets:
    grid.skip(_count_titles(grid))
    if grid.options.layout in (None, "id-items"):
        _split_ids(grid)
    grid.settle(layout=grid.options.layout or _guess_layout(grid))
    layout = str(grid.options.layout)
    readers = {
        "baskets": _lines,
        "id-items": _lines,
        "item-rows": _item_rows,
        "flags": _flags,
        "attributes": _attributes,
    }
    return collect(limited(readers[layout](grid), "baskets", grid), grid)


def collect(baskets: list[Basket], grid: Grid) -> Baskets:
    usual = names.spellings((item for _, items in baskets for item in items), grid)
    if not usual:
        raise problem("no_items")
    items = sorted(set(usual.values()), key=names.natural)
    position = {item: at for at, item in enumerate(items)}
    contents = tuple(tuple(sorted({position[usual[item]] for item in basket})) for _, basket in baskets)
    if repeats := sum(len(basket) for _, basket in baskets) - sum(map(len, contents)):
        grid.note("repeated_items", count=repeats)
    ids = names.distinct(name or f"T{number}" for number, (name, _) in enumerate(baskets, 1))
    return Baskets(ids, tuple(items), contents)


def _is_id_title(cell: str) -> bool:
    return bool(names.ID.fullmatch(cell) or names.BASKET.fullmatch(cell))


def _item_first(header: list[str]) -> bool:
    return len(header) == 2 and bool(names.ITEM.fullmatch(header[0])) and not names.ITEM.fullmatch(header[1])


def _is_header(rows: list[Row]) -> bool:
    """The first row speaks of ids and items, and none of its words is bought later."""
    first = trimmed(rows[0].cells)
    words = first if len(first) > 1 else first[0].split()
    later = {cell for row in rows[1:] if row.cells != rows[0].cells for cell in row.cells}
    if len(rows) < 2 or later.intersection(filter(None, first)):
        return False
    above_ids = len(first) > 1 and not _SERIAL.fullmatch(first[0]) and _are_ids([row.cells[0] for row in rows[1:]])
    return (
        _is_id_title(words[0])
        or above_ids
        or _item_first(first)
        or (any(map(names.BASKET.fullmatch, first)) and any(map(names.ITEM.fullmatch, first)))
        or all(names.ITEM.fullmatch(word) for word in words[-2:])
        or (len(first) == 2 and bool(names.ITEM.fullmatch(first[1])))
    )


def _are_ids(cells: list[str]) -> bool:
    """T100, T200, …: numbers after one prefix."""
    serials = [_SERIAL.fullmatch(cell) for cell in cells]
    return len(cells) > 1 and all(serials) and len({serial[1] for serial in serials if serial}) == 1


def _count_titles(grid: Grid) -> int:
    """A lone cell may be a basket of one item, so a title must stand apart, or above a header or ids."""
    rows = grid.head
    lone = next((at for at, row in enumerate(rows[:MOST_TITLES]) if not is_lone(row.cells)), 0)
    for at in dict.fromkeys((max(lone, set_apart(rows)), lone)):
        titles, body = rows[:at], rows[at:]
        later = {cell for row in body for cell in row.cells}
        if not titles or any(row.cells[0] in later for row in titles) or _is_header(rows[at - 1 :]):
            continue
        wordy = at == set_apart(rows) and not later.intersection(cell for row in titles for cell in row.cells if cell)
        if wordy or _is_header(body) or _are_ids([row.cells[0] for row in body]):
            return at
    return count_titles(grid) if _is_flags(rows[MOST_TITLES:] or rows[-2:]) else 0


def _split_ids(grid: Grid) -> None:
    """In "T1: milk, bread" the id shares a cell with the first item."""
    found = [_LEADING_ID.fullmatch(row.cells[0]) for row in grid.head]
    ids = [match[1] for match in found if match]
    if all(found[1:]) and len(set(ids)) == len(ids) and _are_ids(ids):
        grid.fill(
            Row(
                line,
                [match[1], *filter(None, [match[2]]), *cells[1:]]
                if (match := _LEADING_ID.fullmatch(cells[0]))
                else cells,
            )
            for line, cells in grid.rows()
        )
        grid.settle(layout="id-items", header=not found[0])


def _is_flags(rows: list[Row]) -> bool:
    marks = {cell.lower() for row in rows for cell in row.cells[1:]}
    even = len({len(row.cells) for row in rows}) == 1
    return even and marks <= YES | NO and len(marks & YES) == 1 and (bool(marks & NO) or marks.isdisjoint("xyt"))


def _is_mixed(firsts: list[str]) -> bool:
    """Neither marks nor ids, so not the first column of a 0/1 table."""
    return len(set(firsts)) < len(firsts) and not {cell.lower() for cell in firsts} <= YES | NO


def _guess_layout(grid: Grid) -> str:
    rows = grid.head
    if len(rows) > 1 and _is_flags(rows[1:]) and not _is_mixed([row.cells[0] for row in rows[1:]]):
        return "flags"
    titled = grid.options.header if grid.options.header is not None else _is_header(rows)
    header = trimmed(rows[0].cells) if titled else []
    body = [trimmed(row.cells) for row in rows[titled:]] or [[""]]
    firsts = [cells[0] for cells in body]
    repeats = len(set(firsts)) < len(firsts)
    item_titles = [title for title in header[1:] if names.ITEM.fullmatch(title)]
    if (
        repeats
        and item_titles
        and len(header) > 2
        and any(map(_is_id_title, header))
        and not item_titles[0][-1].isdigit()
    ):
        return "item-rows"
    if _item_first(header):
        return "item-rows"
    cells = [cell for row in body for cell in row if cell]
    doubled = len(cells) - sum(len(set(filter(None, row))) for row in body)
    coded = len({len(row) for row in body}) == 1 and 3 * doubled > len(cells) and all(map(is_number, firsts))
    if coded or 4 * sum(map(is_fraction, cells)) > len(cells):
        raise problem("not_baskets", as_layout("attributes"))
    others = {cell for row in body for cell in row[1:]}
    apart = others.isdisjoint(firsts)
    numbered_items = bool(header) and all(names.ITEM.fullmatch(title) for title in header)
    if repeats and max(map(len, body)) == 2 and not numbered_items and (header or (apart and _are_ids(firsts))):
        return "item-rows"
    even = len({len(row.cells) for row in rows}) == 1 and len(rows[0].cells) > 2
    if grid.declared or (
        even and not item_titles and len(rows) > 5 and has_header(rows, grid) and _few_per_column(rows)
    ):
        return "attributes"
    if header:
        return "baskets" if numbered_items else "id-items"
    if repeats or not _are_ids(firsts) or not others:
        return "baskets"
    prefix = firsts[0].rstrip("0123456789")
    alike = any(cell.rstrip("0123456789") == prefix for cell in others if cell)
    return (
        "id-items"
        if not alike or (len(firsts) > 3 and (names.counts_up(firsts) or (apart and is_number(firsts[0]))))
        else "baskets"
    )


def _few_per_column(rows: list[Row]) -> bool:
    """In a table a value keeps to its column, and no column's name is a value; in baskets an item turns up anywhere."""
    columns = [set(column) for column in zip(*(row.cells for row in rows[1:]), strict=True)]
    values = set().union(*columns)
    return values.isdisjoint(filter(None, rows[0].cells)) and 2 * sum(2 * len(c) < len(rows) for c in columns) > len(
        columns
    )


def _lines(grid: Grid) -> Iterator[Basket]:
    header = trimmed(grid.take_header(_is_header(grid.head)))
    start = int(grid.options.layout == "id-items")
    packed = [trimmed(row.cells)[start:] for row in grid.head]
    # When every basket is a single cell, its items are inside that cell.
    one_cell = max(map(len, packed)) == 1 and not (header and header[-1][-1].isdigit())
    marked = any(_BETWEEN.search(cell) for cells in packed for cell in cells)
    for _, cells in grid.rows():
        if header and trimmed(cells) == header:
            continue
        items = [cell for cell in cells[start:] if cell]
        if one_cell:
            items = [item for cell in items for item in split_items(cell, marked or not start)]
        elif grid.options.separator != "comma" or "、" in "".join(items) or "，" in "".join(items):
            items = [item.strip() for cell in items for item in re.split("[，、]", cell)]
        yield (
            cells[0].rstrip(":：") if start else "",
            [item for item in _unbracketed(items) if item and item not in grid.options.missing],
        )


def split_items(cell: str, marked: bool) -> list[str]:
    if not marked:
        return cell.split()
    return [quoted.replace('""', '"') or bare.strip() for quoted, bare in _ITEM.findall(cell)]


def _unbracketed(items: list[str]) -> list[str]:
    """{a, b} and ['a', 'b'] hold the items a and b."""
    if not items or items[0][:1] + items[-1][-1:] not in ("{}", "[]"):
        return items
    inside = [items[0][1:], *items[1:]]
    inside[-1] = inside[-1][:-1]
    return [item.strip(" '\"") for item in inside]


def _item_rows(grid: Grid) -> Iterable[Basket]:
    grid.settle(header=_is_header(grid.head))
    header, rows = rectangle(grid)
    if len(header) < 2:
        raise problem("two_columns")
    key = next((at for at, title in enumerate(header) if names.BASKET.fullmatch(title)), int(_item_first(header)))
    others = [at for at in range(len(header)) if at != key]
    item = min(others, key=lambda at: (not names.ITEM.fullmatch(header[at]), bool(names.ID.fullmatch(header[at]))))
    if len(header) > 2:
        grid.note("two_used", first=header[key] or key + 1, second=header[item] or item + 1)
    baskets: dict[str, list[str]] = {}
    name = ""
    for _, cells in rows:
        # A merged cell in a spreadsheet gives the id only once.
        name = cells[key] or name
        basket = baskets.setdefault(name, [])
        if cells[item] and cells[item] not in grid.options.missing:
            basket.append(cells[item])
        if len(baskets) > MAX_RECORDS and grid.options.sample is None:
            raise too_many("baskets")
    return baskets.items()


def _flags(grid: Grid) -> Iterator[Basket]:
    grid.settle(header=not {cell.lower() for cell in grid.head[0].cells[1:]} <= YES | NO)
    header, rows = rectangle(grid)
    start = int(_is_id_title(header[0]) or not {row.cells[0].lower() for row in grid.head} <= YES | NO)
    items = [title or f"I{number}" for number, title in enumerate(header[start:], 1)]
    for line, cells in rows:
        marks = [cell.lower() for cell in cells[start:]]
        if odd := set(marks) - YES - NO:
            raise problem("not_flag", line=line, value=excerpt(min(odd)))
        yield cells[0] if start else "", [item for item, mark in zip(items, marks, strict=True) if mark in YES]


def _attributes(grid: Grid) -> Iterator[Basket]:
    header, rows = rectangle(grid)
    firsts = [row.cells[0] for row in grid.head]
    start = int(len(header) > 1 and (_is_id_title(header[0]) or len(set(firsts)) == len(firsts) > 5))
    titles = [title or f"x{number}" for number, title in enumerate(header, 1)][start:]
    grid.note("attributes")
    for _, cells in rows:
        pairs = zip(titles, cells[start:], strict=True)
        yield (
            cells[0] if start else "",
            [f"{title}={cell}" for title, cell in pairs if cell and cell not in grid.options.missing],
        )
