"""A graph: a list of links, each node followed by those it links to, or an adjacency matrix."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np

from dm_viz.data.kinds import Graph
from dm_viz.intake import names
from dm_viz.intake.distances import labelled
from dm_viz.intake.limits import check_columns, check_count, limited
from dm_viz.intake.numerals import either_amount, is_fraction, is_gap, is_number
from dm_viz.intake.raw import RawRow, RawTable, doubt, excerpt, refusal, trimmed
from dm_viz.intake.shape import MOST_TITLES, as_layout, is_lone, set_apart, usual_width
from dm_viz.intake.typed.arrows import NOTHING
from dm_viz.intake.typed.markup import folded
from dm_viz.intake.typed.pieces import split_list
from dm_viz.text.words import InputError

NamedLink: TypeAlias = tuple[str, str]
"""A link to no name declares a node that may have no links."""
_LISTS = re.compile(
    r"(?i)(?:(?:web ?)?page|node|vertex|网页|页面|[节结顶]点) +(?:(?:links|points) to|linked (?:from|by)"
    r"|(?:out|in|back)[- ]?(?:going |coming |bound )?links|neighbou?rs|successors|[出入]链.*|指向.*|链接到.*)"
)
"""The header of a table with a list of nodes in its second column."""
_BY_COLUMNS = re.compile(
    r"(?i)\bj ?(?:(?:links|points) to|to|→|->|指向|链接到|到) ?(?:page |node |网页|节点)?i\b|column|按列|每一?列"
)
"""Prose that may mean that a matrix is to be read by columns."""


def read_graph(raw: RawTable) -> Graph:
    if raw.options.layout in ("adjacency", "adjacency-columns") or (not raw.options.layout and _is_matrix(raw)):
        return collect(_matrix(raw), raw)
    raw.skip(_count_titles(raw.head))
    title = " ".join(raw.head[0].cells).strip()
    if _LISTS.fullmatch(title) and raw.options.header is not False:
        raw.settle(layout="in-links" if names.IN_LINKS.search(title) else "neighbours", header=True)
        raw.fill(RawRow(line, _listed(cells, raw)) for line, cells in raw.rows())
    header = trimmed(raw.take_header(_is_header(raw.head)))
    raw.settle(layout=raw.options.layout or _guess_layout(header, raw))
    return collect(_edges(header, raw) if raw.options.layout == "edges" else _neighbours(raw), raw)


def collect(links: Iterable[NamedLink], raw: RawTable) -> Graph:
    if raw.options.undirected:
        links = (link for a, b in links for link in ((a, b), (b, a)) if link[0])
    alone: list[str] = []

    def joined() -> Iterator[NamedLink]:
        for source, target in links:
            if target:
                yield source, target
            else:
                alone.append(source)
                check_count(len(alone), "nodes")

    pairs = limited(joined(), "links", raw)
    usual = names.spellings([*alone, *(node for pair in pairs for node in pair)], raw)
    if not usual:
        raise refusal("empty")
    nodes = sorted(set(usual.values()), key=names.natural)
    position = {node: at for at, node in enumerate(nodes)}
    different = dict.fromkeys((position[usual[source]], position[usual[target]]) for source, target in pairs)
    if len(different) < len(pairs) and not raw.options.undirected:
        raw.note("repeated_links", count=len(pairs) - len(different))
    return Graph(tuple(nodes), np.array(list(different), np.intp).reshape(-1, 2))


def _is_matrix(raw: RawTable) -> bool:
    try:
        top, side, rows = labelled(raw.scratch())
    except InputError:
        return False
    cells = [cell for row in rows for cell in row.cells if not is_gap(cell, raw)]
    if not all(either_amount(cell, raw) is not None for cell in cells):
        return False
    if len(side) > 1 and sorted(top[-len(side) :]) == sorted(side):
        return True
    if any(len(trimmed(row.cells)) != len(rows) for row in rows):
        return False
    # Two or three whole numbers on each of as many lines may just as well be links.
    whole = [cell for cell in cells if cell.isdecimal()]
    if len(rows) <= 2:
        return len(rows) == 2 and len(whole) < len(cells) and set(whole) <= {"0", "1"}
    return len(rows) > 3 or set(whole) <= {"0", "1"}


def _matrix(raw: RawTable) -> Iterator[NamedLink]:
    top, side, rows = labelled(raw)
    count = len(rows)
    check_columns(max(count, len(trimmed(rows[0].cells))))
    nodes = names.distinct(side or (top[-count:] if len(top) >= count else names.numbered(count)))
    targets = top[-count:] if set(top[-count:]) == set(nodes) else nodes
    for line, cells in rows:
        if len(trimmed(cells)) > count or len(cells) < count:
            raise refusal("ragged", line=line, count=len(cells), width=count)
    order = [targets.index(node) for node in nodes]
    weights = np.array([[_weight(cells[at], line, raw) for at in order] for line, cells in rows])
    weighted = not np.isin(weights, (0, 1)).all()
    # Books that write a transition matrix put a page's out-links in its column, which then sums to 1.
    down, across = (np.isin(weights.sum(axis).round(1), (0, 1)).all() for axis in (0, 1))
    if len(top) > count and re.fullmatch(r"(?i)to\W+from", top[0]):
        raw.settle(layout="adjacency-columns")
    is_open = down and across if weighted else bool(_BY_COLUMNS.search(raw.prose))
    if is_open and not raw.options.layout and ((weights > 0) != (weights > 0).T).any():
        raise doubt("direction", as_layout("adjacency"), as_layout("adjacency-columns"))
    by_columns = raw.options.layout == "adjacency-columns" or (weighted and down and not across)
    raw.settle(layout="adjacency-columns" if by_columns else "adjacency")
    raw.note("columns_link" if by_columns else "rows_link")
    if weighted:
        raw.note("weights")
    yield from ((node, "") for node in nodes)
    yield from ((nodes[source], nodes[target]) for source, target in np.argwhere(weights.T if by_columns else weights))


def _weight(cell: str, line: int, raw: RawTable) -> float:
    if (weight := either_amount(cell, raw)) is None:
        raise refusal("not_flag", line=line, value=excerpt(cell))
    return weight


def _named_ends(header: list[str]) -> list[int]:
    """The columns that are called source and target."""
    ends = [[at for at, title in enumerate(header) if end.fullmatch(title)] for end in (names.SOURCE, names.TARGET)]
    return [found[0] for found in ends] if all(ends) else []


def _is_header(rows: list[RawRow]) -> bool:
    """The first two names are not nodes: they never come again, and do not look like the others."""
    first = trimmed(rows[0].cells)
    if _named_ends(first):
        return True
    nodes = {cell for row in rows[1:] if row.cells != rows[0].cells for cell in row.cells[:2] if cell}
    if len(first) < 2 or not nodes or nodes.intersection(first[:2]) or any(map(is_number, first)):
        return False

    def look(name: str) -> tuple[bool, bool, bool]:
        return is_number(name), len(name) > 2, name[-1:].isdigit()

    series = len({name.rstrip("12abAB") for name in first[:2]}) == 1 and len(first[0]) > 2
    in_series = series and not any(node.startswith(first[0][:-1]) for node in nodes)
    sources, targets = ({row.cells[end] for row in rows[1:] if len(row.cells) > 1} for end in (0, 1))
    words_over_numbers = any(all(map(is_number, column)) for column in (sources, targets) if column)
    return in_series or words_over_numbers or set(map(look, nodes)).isdisjoint(map(look, first[:2]))


def _opens_with_sizes(rows: list[RawRow]) -> bool:
    """Whether the first line could count the nodes and the links, and cannot well be a link."""
    first, nodes = trimmed(rows[0].cells), {cell for row in rows[1:] for cell in row.cells[:2]}
    return first == [str(len(nodes)), str(len(rows) - 1)] and not nodes.issuperset(first) and len(rows) > 3


def _count_titles(rows: list[RawRow]) -> int:
    if _opens_with_sizes(rows):
        return 1
    for at, row in enumerate(rows[:MOST_TITLES]):
        if _named_ends(row.cells) or _LISTS.fullmatch(" ".join(row.cells).strip()):
            return at
    at = 0
    while at < min(MOST_TITLES, len(rows) - 1):
        cells = trimmed(rows[at].cells)
        odd = (
            at < set_apart(rows)
            or (is_lone(cells) and len(cells[0]) > 3)
            or (len(cells) > 3 and usual_width(rows) == 2)
        )
        if not odd or all(any(cell in row.cells for row in rows[at + 1 :]) for cell in cells[:2]):
            break
        at += 1
    return at


def _guess_layout(header: list[str], raw: RawTable) -> str:
    if _named_ends(header):
        return "edges"
    rows = [trimmed(row.cells) for row in raw.head]
    ends = [cell for cells in rows for cell in cells[:2]]
    widths = {len(cells) for cells in rows} - {1}
    if not widths or 4 * sum(map(is_fraction, ends)) > len(ends):
        raise refusal("not_graph")
    if len(rows) > 50 and {cells[0] for cells in rows}.isdisjoint(cell for cells in rows for cell in cells[1:2]):
        raw.note("two_sided")
    sources, targets = {cells[0] for cells in rows}, {cell for cells in rows for cell in cells[1:]}
    if (
        widths == {3}
        and len(sources) == len(rows)
        and not header
        and targets <= sources
        and all(map(is_number, targets))
    ):
        raise doubt("third", as_layout("edges"), as_layout("neighbours"))
    if widths == {2} or (widths == {3} and all(is_number(cell) for cells in rows for cell in cells[2:])):
        return "edges"
    if len(sources) == len(rows) and not header and 4 * len(sources & targets) >= len(targets):
        return "neighbours"
    raise refusal("not_graph", as_layout("edges"), as_layout("neighbours"))


def _edges(header: list[str], raw: RawTable) -> Iterator[NamedLink]:
    source, target = _named_ends(header) or (0, 1)
    width = max(len(header), usual_width(raw.head), 2)
    check_columns(width)
    unused = [cell for _, cells in raw.head for at, cell in enumerate(cells) if cell and at not in (source, target)]
    if unused:
        raw.note("two_used", first=source + 1, second=target + 1)
    if unused and all(either_amount(cell, raw) is not None for cell in unused[:50]):
        raw.note("weights")
    alone = []
    for line, cells in raw.rows():
        if any(cells[width:]):
            raise refusal("ragged", line=line, count=len(trimmed(cells)), width=width)
        if cells[: len(header)] == header and header:
            continue
        cells = cells + [""] * (width - len(cells))
        ends = [cell for cell in (cells[source], cells[target]) if cell and cell not in raw.options.missing]
        if len(ends) == 2:
            yield ends[0], ends[1]
        elif ends:
            alone.append(line)
            yield ends[0], ""
    if alone:
        raw.note("alone", lines=alone)


def _neighbours(raw: RawTable) -> Iterator[NamedLink]:
    if inwards := raw.options.layout == "in-links":
        raw.note("in_links")
    for line, (node, *cells) in raw.rows():
        if not node:
            raise refusal("no_source", line=line)
        if not any(cells):
            yield node, ""
        yield from ((other, node) if inwards else (node, other) for other in cells if other)


def _listed(cells: list[str], raw: RawTable) -> list[str]:
    """A node and its list, with a cell for each name."""
    # In "A  B, C" the commas are in the list, and spaces set the columns apart.
    first = cells[0].split(maxsplit=1) if raw.options.separator in ("comma", "chinese-comma") else cells[:1]
    others = [name for cell in [*first[1:], *cells[1:]] for name in split_list(folded(cell), sentence=True)]
    return [*(first[:1] or [""]), *(name for name in others if not NOTHING.fullmatch(name))]
