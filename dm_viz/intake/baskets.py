"""Baskets: one a line, after an id, one item a row, as a 0/1 table, or as a table of categories."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import compress, pairwise
from typing import TypeAlias

from dm_viz.data.kinds import Baskets
from dm_viz.intake import names
from dm_viz.intake.basket_layouts import (
    count_basket_titles,
    guess_layout,
    is_header,
    is_id_title,
    item_row_columns,
    quantity,
)
from dm_viz.intake.limits import MAX_RECORDS, limited, too_many
from dm_viz.intake.names import NO, YES
from dm_viz.intake.raw import RawRow, RawTable, excerpt, refusal, trimmed
from dm_viz.intake.shape import rectangle

Basket: TypeAlias = tuple[str, list[str]]
_PADDING = frozenset({"nan", "NaN", "NA", "N/A", "<NA>", "#N/A", "None", "null", "NULL", "-"})
_BETWEEN = re.compile(r"[,，、;；|]")
_CHINESE_COMMA = re.compile("[，、]")
_ITEM = re.compile(r'\s*+(?:"((?:[^"]|"")++)"|([^,，、;；|]+))')


def read_baskets(raw: RawTable) -> Baskets:
    raw.skip(count_basket_titles(raw))
    _set_upright(raw)
    raw.settle(layout=raw.options.layout or guess_layout(raw))
    readers = {
        "baskets": _lines,
        "id-items": _lines,
        "item-lists": _item_lists,
        "letters": _letters,
        "item-rows": _item_rows,
        "visits": _item_rows,
        "flags": _flags,
        "attributes": _attributes,
    }
    return collect(limited(readers[str(raw.options.layout)](raw), "baskets", raw), raw)


def _set_upright(raw: RawTable) -> None:
    """A row of ids above a row of baskets."""
    if len(raw.head) != 2 or raw.is_typed or raw.options.layout not in (None, "id-items"):
        return
    ids, baskets = (trimmed(row.cells) for row in raw.head)
    if len(ids) == len(baskets) > 2 and is_id_title(ids[0]) and names.is_series(ids[1:]):
        raw.note("sideways")
        raw.fill([RawRow(raw.head[1].line, list(cells)) for cells in zip(ids, baskets, strict=True)])


def collect(baskets: list[Basket], raw: RawTable) -> Baskets:
    bought = [item for _, items in baskets for item in items]
    if not raw.options.literal and (padding := _PADDING.intersection(bought)):
        raw.note("padding", marks=sorted(padding))
        return collect([(name, [item for item in items if item not in padding]) for name, items in baskets], raw)
    usual = names.spellings(bought, raw)
    if not usual:
        raise refusal("no_items")
    items = sorted(set(usual.values()), key=names.natural)
    place = {item: at for at, item in enumerate(items)}
    position = {spelling: place[item] for spelling, item in usual.items()}
    contents = tuple(tuple(sorted(set(map(position.__getitem__, basket)))) for _, basket in baskets)
    if repeats := len(bought) - sum(map(len, contents)):
        raw.note("repeated_items", count=repeats)
    ids = names.distinct(name or f"T{number}" for number, (name, _) in enumerate(baskets, 1))
    return Baskets(ids, tuple(items), contents)


def _lines(raw: RawTable) -> Iterator[Basket]:
    header = trimmed(raw.take_header(is_header(raw.head)))
    start = int(raw.options.layout == "id-items")
    packed = [trimmed(row.cells)[start:] for row in raw.head]
    # When every basket is a single cell, its items are inside that cell.
    one_cell = max(map(len, packed)) == 1 and not raw.is_typed and not (header and header[-1][-1].isdigit())
    marked = any(_BETWEEN.search(cell) for cells in packed for cell in cells)
    for _, cells in raw.rows():
        if header and trimmed(cells) == header:
            continue
        items = [cell for cell in cells[start:] if cell]
        if one_cell:
            items = _unbracketed([item for cell in items for item in split_items(cell, marked or not start)])
        elif not raw.is_typed and _CHINESE_COMMA.search("".join(items)):
            items = [item.strip() for cell in items for item in _CHINESE_COMMA.split(cell)]
        yield cells[0] if start else "", [item for item in items if item and item not in raw.options.missing]


def _item_lists(raw: RawTable) -> Iterable[Basket]:
    """Each item, then the baskets that it is in."""
    raw.take_header(is_header(raw.head))
    raw.note("item_lists")
    baskets: dict[str, list[str]] = {}
    for _, (item, *ids) in raw.rows():
        for name in filter(None, ids):
            baskets.setdefault(name, []).append(item)
    return sorted(baskets.items(), key=lambda basket: names.natural(basket[0]))


def _letters(raw: RawTable) -> Iterator[Basket]:
    """abc is the items a, b and c. A single line holds several such baskets."""
    raw.take_header(is_header(raw.head))
    raw.note("letters")
    if len(raw.head) == 1:
        yield from (("", list(cell)) for cell in raw.head[0].cells if cell)
        return
    start = int(any(len(trimmed(row.cells)) > 1 for row in raw.head))
    for _, cells in raw.rows():
        yield cells[0] if start else "", [letter for cell in cells[start:] for letter in cell if letter.isalnum()]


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


def _item_rows(raw: RawTable) -> Iterable[Basket]:
    raw.settle(header=is_header(raw.head))
    header, rows = rectangle(raw)
    if len(header) < 2:
        raise refusal("two_columns")
    key, item, date = item_row_columns(header)
    if raw.options.layout == "item-rows":
        date = None
    elif date is None:
        raise refusal("no_date")
    if date is not None:
        raw.note("visits", key=header[key] or key + 1, date=header[date], item=header[item])
    elif len(header) > 2:
        raw.note("two_used", first=header[key] or key + 1, second=header[item] or item + 1)
    baskets: dict[str, list[str]] = {}
    name = ""
    for _, cells in rows:
        # A merged cell in a spreadsheet gives the id only once.
        if cells[key]:
            name = cells[key] if date is None else f"{cells[key]} {cells[date]}"
        basket = baskets.setdefault(name, [])
        if cells[item] and cells[item] not in raw.options.missing:
            basket.append(cells[item])
        if len(baskets) > MAX_RECORDS and raw.options.sample is None:
            raise too_many("baskets")
    return baskets.items()


def _flags(raw: RawTable) -> Iterator[Basket]:
    """A column for each item, with a mark or a quantity in each row."""

    @cache
    def is_bought(cell: str) -> bool | None:
        if cell.lower() in YES | NO:
            return cell.lower() in YES
        amount = quantity(cell, raw)
        return None if amount is None else amount > 0

    raw.settle(header=any(is_bought(cell) is None for cell in raw.head[0].cells[1:]))
    header, rows = rectangle(raw)
    firsts = [row.cells[0] for row in raw.head]
    # Numbers that only rise are ids, not quantities.
    is_serial = len(firsts) > 2 and all(names.natural(a) < names.natural(b) for a, b in pairwise(firsts))
    start = int(is_id_title(header[0]) or is_serial or None in map(is_bought, firsts))
    items = [title or f"I{number}" for number, title in enumerate(header[start:], 1)]
    if any(is_bought(cell) and cell.lower() not in YES for row in raw.head for cell in row.cells[start:]):
        raw.note("quantities")
    for line, cells in rows:
        bought = list(map(is_bought, cells[start:]))
        if None in bought:
            raise refusal("not_flag", line=line, value=excerpt(cells[start + bought.index(None)]))
        yield cells[0] if start else "", list(compress(items, bought))


def _attributes(raw: RawTable) -> Iterator[Basket]:
    header, rows = rectangle(raw)
    firsts = [row.cells[0] for row in raw.head]
    start = int(len(header) > 1 and (is_id_title(header[0]) or len(set(firsts)) == len(firsts) > 5))
    titles = [title or f"x{number}" for number, title in enumerate(header, 1)][start:]
    raw.note("attributes")
    for _, cells in rows:
        pairs = zip(titles, cells[start:], strict=True)
        yield (
            cells[0] if start else "",
            [f"{title}={cell}" for title, cell in pairs if cell and cell not in raw.options.missing],
        )
