"""The two ways to write a list in running text: in brackets, or after a name and a colon."""

import re
from collections import Counter
from itertools import zip_longest

from dm_viz.intake.numerals import is_number, ratio
from dm_viz.intake.typed.pieces import NOUNS, PROSE_WORD, Piece, end_of_list, split_list
from dm_viz.intake.typed.prose import HAN, SETTING, STOP

_GROUP = re.compile(
    r"""(?x) \( ([^()\[\]{}]*+) \) | \[ ([^()\[\]{}]*+) \]
    | \{ (?!\ ?<\w++,) ((?:[^()\[\]{}] | \([^(){},]*+\))*+) \} | < ([-\w.]++ (?:,\ ?[-\w.]++)++) >"""
)
_NOT_A_NAME = rf"(?!{PROSE_WORD}|and\b|(?:{NOUNS})\b)"
NAME = (
    rf"(?:(?<![A-Za-z0-9_.]){_NOT_A_NAME}(?:[A-Za-z]{{1,15}}+ #?\d++|[A-Za-zÀ-ω][A-Za-zÀ-ω0-9_]{{0,30}}+|\d{{1,9}}+)"
    rf"|(?<![^\n]){_NOT_A_NAME}(?:[A-Za-z]{{2,15}}+ |{HAN}{{1,2}}+(?<![点例]))(?-i:[A-Z])"
    rf"|(?<!\w){HAN}{{1,4}}?(?: ?\d++)?"
    rf"|(?:事务|交易|顾客|订单|样本) ?\d++|第\d++{HAN}{{1,4}}+)"
)
"""T1, Transaction 1, Medicine A, 3, 样本1 or 甲."""
_NAMED = re.compile(rf"""(?i)['"]?({NAME})['"]?[ \t]*+(?:[=:|-]|[,;]"|is at|is|at|的坐标[为是]|[为是])?[ \t]*+\Z""")
_PAIRED = re.compile(rf"(?i)\(({NAME}), ?\Z")
"""As in (T1, {a, b})."""
_SETTING = re.compile(rf"(?i){SETTING}")
_LINE_END = re.compile(rf"(?i){STOP}|\(?{SETTING}")


def bracketed(text: str, named: bool) -> list[Piece]:
    """The innermost lists in the kind of bracket that holds the most. If `named`, those with a name before them."""
    pieces, end = [], 0
    for group in _GROUP.finditer(text):
        inside = group[group.lastindex or 0]
        if not named:
            pieces += _rows(*group.span(), inside) if group[0][0] != "(" else [Piece(*group.span(), "", _cells(inside))]
        elif name := _name_before(text, max(end, group.start() - 40), group.start()):
            pieces.append(Piece(name.start(), group.end(), name[1], _cells(inside)))
        end = group.end()
    held: Counter[str] = Counter()
    for piece in pieces:
        # A lone word in brackets, such as (a), hardly counts.
        held[text[piece.end - 1]] += 10 if len(" ".join(piece.cells).split()) > 1 else 1
    closing = max(held, key=held.__getitem__, default="")
    return spaced([piece for piece in pieces if text[piece.end - 1] == closing])


def _name_before(text: str, start: int, end: int) -> re.Match[str] | None:
    return _NAMED.search(text, start, end) or _PAIRED.search(text, start, end)


def _cells(inside: str) -> list[str]:
    """In (1,5; 2) the comma marks decimals."""
    if ";" in inside and all(is_number(cell.strip()) for cell in inside.split(";")):
        inside = inside.replace(",", ".")
    return split_list(inside)


def _rows(start: int, end: int, inside: str) -> list[Piece]:
    """A matrix such as [1 2; 3 4] is a list for each of its rows."""
    rows = [row.replace(",", " ").split() for row in re.split(r";|(?<!,)\n", inside.strip()) if row.strip()]
    if len(rows) < 2 or not all(is_number(cell) or ratio(cell) is not None for row in rows for cell in row):
        return [Piece(start, end, "", _cells(inside))]
    if all(len(row) == 1 for row in rows):
        return [Piece(start, end, "", [row[0] for row in rows])]
    return [Piece(start if at == 0 else end, end, "", row) for at, row in enumerate(rows)]


def headed(text: str, head: re.Pattern[str]) -> list[Piece]:
    """Each list runs from its head, whose first group is its name, to the next head or the end of its sentence."""
    heads = [found for found in head.finditer(text) if not _SETTING.match(text, found.start(1))]
    # Then no prose shares a line with a list, and "coffee with milk" is an item.
    on_own_lines = len(heads) > 1 and all(text[found.start() - 1 : found.start()] in ("", "\n") for found in heads)
    pieces = []
    for found, following in zip_longest(heads, heads[1:]):
        limit = following.start() if following else len(text)
        stop = _LINE_END.search(text, found.end(), limit)
        end = (stop.start() if stop else limit) if on_own_lines else end_of_list(text, found.end(), limit)
        inside = re.sub(r"(?:\band|/)$", "", text[found.end() : end].strip())
        # A list that is in braces, or in a table's columns, is another notation.
        if not re.search(r"[|{}\[\]]", inside) and ("\t" not in inside or "," not in inside):
            pieces.append(Piece(found.start(), end, found[1].strip(), split_list(inside)))
    return spaced(at_and(pieces))


def at_and(pieces: list[Piece]) -> list[Piece]:
    """Split "tea and jam" at the end of a list, but not "fish and chips", neither of which comes anywhere else."""
    parts = {cell: split_list(cell, sentence=True) for piece in pieces for cell in piece.cells}
    uses = Counter(part for split in parts.values() for part in split)

    def split(cell: str) -> list[str]:
        is_list = len(parts[cell]) == 1 or any(uses[part] > 1 or len(part) < 3 for part in parts[cell])
        return parts[cell] if is_list and re.search("and |[和与及]", cell) else [cell]

    return [p._replace(cells=[*p.cells[:-1], *split(p.cells[-1])]) if p.cells else p for p in pieces]


def spaced(pieces: list[Piece]) -> list[Piece]:
    """Where no list has a comma, spaces separate."""
    if any(len(piece.cells) > 1 for piece in pieces):
        return pieces
    return [piece._replace(cells=" ".join(piece.cells).split()) for piece in pieces]


def in_a_row(text: str) -> list[Piece]:
    """Lists on one line, with semicolons, slashes or list numbers between them."""
    between = re.compile(r"(?:; ?)?(?:[①-⑳]|(?<!\S)\(?\d{1,2}\)|(?<![^\s:;])\d{1,2}\.(?= ))\s*+|;\s*+|\s/\s")
    line = max(re.finditer(r".+", text), key=lambda line: len(between.findall(line[0][:5000])), default=None)
    if not line or len(line[0]) > 5000:
        return []
    start = line.start() + max(line[0].rfind(":"), -1) + 1
    edges = [start, *(edge for mark in between.finditer(text, start, line.end()) for edge in mark.span()), line.end()]
    pieces = []
    for at in range(0, len(edges), 2):
        end = end_of_list(text, edges[at], edges[at + 1])
        if cells := split_list(text[edges[at] : end]):
            pieces.append(Piece(edges[max(at - 1, 0)], end, "", cells))
    pieces = spaced(at_and(pieces))
    return pieces if len(pieces) > 2 and 2 * sum(len(piece.cells) > 1 for piece in pieces) >= len(pieces) else []
