"""A candidate for each notation that is found in a text. It must account for the rest of the text as prose."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeAlias

from dm_viz.data.kinds import Kind
from dm_viz.intake.raw import RawRow, RawTable, excerpt, refusal
from dm_viz.intake.typed import links, points, sets
from dm_viz.intake.typed.markup import folded, uncommented, without_emphasis
from dm_viz.intake.typed.pieces import Found
from dm_viz.intake.typed.prose import is_prose
from dm_viz.intake.typed.remarks import Remark, remarks
from dm_viz.text.words import InputError

Finder: TypeAlias = Callable[[str, RawTable], Iterator[Found]]
Fill: TypeAlias = Callable[[RawTable], RawTable]
_FINDERS: dict[Kind, Finder] = {
    "table": points.notations,
    "distances": points.notations,
    "baskets": sets.notations,
    "graph": links.notations,
}
_BLOCK = 10_000
"""A long text is read in blocks of about this many characters, so that one that is too long is refused early."""
_GLANCE = 400


class Block(NamedTuple):
    text: str
    first_line: int

    def quoted(self, start: int, end: int) -> str:
        return excerpt(self.text[start:end].lstrip(")]}").strip(" \n\t,，;；、.。"))


class Parse(NamedTuple):
    found: Found
    remarks: list[Remark]

    @property
    def missed(self) -> list[Remark]:
        return [remark for remark in self.remarks if not remark.is_prose]

    @property
    def missed_length(self) -> int:
        return sum(remark.end - remark.start for remark in self.missed)


def particular(text: str, blank: RawTable) -> list[Fill]:
    finder = _FINDERS[blank.kinds[0]]
    # A few lines from the middle show that a long file is in no notation.
    middle = text[len(text) // 2 :][:_GLANCE].split("\n")[1:-1]
    is_long = text.count("\n", 0, _BLOCK) > 25 and len(middle) > 2 and not any(map(is_prose, middle))
    if is_long and not _parses(finder, Block("\n".join(middle), 1), blank):
        return []
    return _fills(finder, text, blank)


def loose(text: str, blank: RawTable) -> list[Fill]:
    """Those that any file would pass for."""
    return _fills(sets.loose_notations, text, blank) if "baskets" in blank.kinds else []


def _fills(finder: Finder, text: str, blank: RawTable) -> list[Fill]:
    first = next(_blocks(text))
    return [partial(_fill, finder, text, parse) for parse in _parses(finder, first, blank)]


def _blocks(text: str) -> Iterator[Block]:
    start, line = 0, 1
    while start == 0 or start < len(text):
        is_last = len(text) - start < 2 * _BLOCK
        end = len(text) + 1 if is_last else text.find("\n", start + _BLOCK) + 1 or len(text)
        yield Block(without_emphasis("".join(uncommented(text[start:end]))) if end - start <= 10 * _BLOCK else "", line)
        start, line = end, line + text.count("\n", start, end)


def _parses(finder: Finder, block: Block, raw: RawTable) -> list[Parse]:
    """Those that explain a fair part of the block, with the ones that miss least first."""
    text = folded(block.text)
    parses = (Parse(found, list(remarks(text, found))) for found in finder(text, raw) if found.pieces)
    fitting = (p for p in parses if p.missed_length < 2 * sum(piece.end - piece.start for piece in p.found.pieces))
    return sorted(fitting, key=lambda parse: (len(parse.missed), parse.missed_length))


def _fill(finder: Finder, text: str, parse: Parse, raw: RawTable) -> RawTable:
    blocks, found = _blocks(text), parse.found
    first = _rows(next(blocks), parse, raw)
    if found.undirected is None and not raw.options.undirected and not raw.options.layout:
        raise links.which_way(found)
    if found.undirected and not raw.options.undirected:
        raw.note("both_ways")
    for key in found.notes:
        raw.note(key)
    raw.is_typed, raw.has_ids, raw.comment = True, found.has_ids, found.header
    undirected = raw.options.undirected or bool(found.undirected)
    raw.options = replace(raw.options, skip=0, header=False, separator=None, undirected=undirected)
    raw.settle(layout=found.layout, decimal="point", target=found.target)
    return raw.fill(chain(first, chain.from_iterable(_more(finder, block, found, raw) for block in blocks)))


def _more(finder: Finder, block: Block, first: Found, raw: RawTable) -> list[RawRow]:
    alike = (p for p in _parses(finder, block, raw) if _form(p.found) == _form(first))
    if parse := next(alike, None):
        return _rows(block, parse, raw)
    raise _unexplained(block, Remark(0, len(block.text), False), " ".join(first.rows[0][1]))


def _form(found: Found) -> object:
    return found.layout, found.header, found.has_ids


def _rows(block: Block, parse: Parse, raw: RawTable) -> list[RawRow]:
    if parse.missed:
        piece = max(parse.found.pieces[:2], key=lambda piece: piece.end - piece.start)
        raise _unexplained(block, parse.missed[0], excerpt(block.text[piece.start : piece.end]))
    if parse.remarks:
        raw.prose = " ".join(block.text[start:end] for start, end, _ in parse.remarks)[:_BLOCK]
        raw.note("prose", texts=[f"“{block.quoted(start, end)}”" for start, end, _ in sorted(parse.remarks)])
    rows, at, line = [], 0, block.first_line
    for start, cells in parse.found.rows:
        at, line = start, line + block.text.count("\n", at, start) - block.text.count("\n", start, at)
        rows.append(RawRow(line, list(cells)))
    return rows


def _unexplained(block: Block, remark: Remark, example: str) -> InputError:
    line = block.first_line + block.text.count("\n", 0, remark.start)
    return refusal("unexplained", text=block.quoted(remark.start, remark.end), line=line, example=example)
