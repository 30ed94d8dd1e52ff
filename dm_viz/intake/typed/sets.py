"""Baskets as running text prints them: T1 = {a, b}, "T1: a, b", "Ann bought a and b" or "a, b; b, c"."""

import re
from collections.abc import Iterator

from dm_viz.intake.names import are_ids
from dm_viz.intake.raw import RawTable
from dm_viz.intake.typed.lists import NAME, at_and, bracketed, headed, in_a_row
from dm_viz.intake.typed.pieces import Found, Piece, of_the_series, split_list, without_asked
from dm_viz.intake.typed.prose import is_prose

_BUYS = r"bought|buys|purchase[sd]|contains|includes|购买了|买了|购买|包含|包括"
_HEADS = [
    re.compile(rf"(?i)({NAME})[ \t]*+(?:{_BUYS})[ \t]*+:?"),
    re.compile(rf"(?i)({NAME})[ \t]*+(?:[:=](?!/|(?<=\d\d:)\d\d)|--?>|→|-(?= ))"),
]
_ID_AND_SPACE = re.compile(r"(?m)^[ \t]*+([^\W\d]{0,12}+\d++) ++(?=[^\s,;])")
_TID = re.compile(r"(?<!\S)(T\d++)\s++(?=[^\s,;])")
"""Anywhere, as when a table was copied without its rows."""
AMOUNT = re.compile(r" ?(?:\(\d++\)|[×*] ?\d++| x ?\d++)$|^\d++ ?(?:[×*] ?|x )")
JOINER = re.compile(r"(?<=\w) ?[+/&·] ?(?=\w)")
"""What people put between items, where they use none of a file's separators."""
_AMOUNT_IN_LINE = r"""(?:\(\d++\)|(?:[×*]| x) ?\d++)["' \t]*+(?:[,;、+]|$)|(?:^|[,;、+])["' \t]*+\d++ ?(?:[×*]|x )"""
_LOOSE = re.compile(rf"(?m){_AMOUNT_IN_LINE}|{JOINER.pattern}|[.。;] ?$| and |[和与及]")
"""Some sign that the lines were written by a person, not by a program."""


def notations(text: str, raw: RawTable) -> Iterator[Found]:
    for named in (True, False):
        pieces = without_asked(text, bracketed(text, named))
        # "milk (1l)" is an item, not a basket.
        if any(len(piece.cells) > 1 or text[piece.end - 1] == "}" for piece in pieces):
            yield _baskets(of_the_series(pieces) if named else pieces)
    yield _baskets(_in_last_column(text, pieces))
    if len(pieces) == 1 and all(cell.isalpha() and len(cell) > 1 for cell in pieces[0].cells):
        # {ABC, BD} is baskets of letters, if it is anything.
        yield Found(pieces, [(pieces[0].start, pieces[0].cells)], has_ids=False)
    for head in _HEADS:
        yield _baskets(of_the_series(without_asked(text, headed(text, head))))
    # Without commas the first number may be an item like the others, which is for the layouts to tell.
    pieces = of_the_series(headed(text, _ID_AND_SPACE))
    if are_ids([piece.name for piece in pieces]) and any(re.search("[,、]", text[p.start : p.end]) for p in pieces):
        yield _baskets(pieces)
    pieces = headed(text, _TID)
    if all(piece.cells for piece in pieces) and any(len(piece.cells) > 1 for piece in pieces):
        yield _baskets(pieces)
    yield _baskets(in_a_row(text))


def loose_notations(text: str, raw: RawTable) -> Iterator[Found]:
    """Lines such as "milk, bread and jam." Any file would pass for these, so they come after the separators."""
    if not _LOOSE.search(text):
        return
    lines = [line for line in re.finditer(r".+", text) if line[0].strip() and not is_prose(line[0])]
    lists = [Piece(*line.span(), "", split_list(line[0].rstrip(".。; "))) for line in lines]
    if all(len(piece.cells) == 1 for piece in lists):
        lists = [piece._replace(cells=[part.strip() for part in JOINER.split(piece.cells[0])]) for piece in lists]
    yield _baskets(at_and(lists))


def _in_last_column(text: str, groups: list[Piece]) -> list[Piece]:
    """After columns such as a customer, a number and a date. The first whose values all differ names the baskets."""
    starts = [text.rfind("\n", 0, group.start) + 1 for group in groups]
    if len(set(starts)) < len(groups):
        return []
    leads = [re.findall(r'[^\s,;|"]++', text[start : group.start]) for start, group in zip(starts, groups, strict=True)]
    if len({len(lead) for lead in leads}) != 1 or not any(len(group.cells) > 1 for group in groups):
        return []
    ids = next((column for column in zip(*leads, strict=True) if len(set(column)) == len(groups)), ())
    if not are_ids(ids):
        return []
    return [group._replace(start=start, name=name) for group, start, name in zip(groups, starts, ids, strict=True)]


def _baskets(pieces: list[Piece]) -> Found:
    ids = [piece.name for piece in pieces if piece.name]
    if len(pieces) < 2 or 4 * len(set(ids)) <= 3 * len(ids) > 0:
        return Found([], [])
    items = [cell for piece in pieces for cell in piece.cells]
    notes = ["amounts"] if 2 * sum(bool(AMOUNT.search(item)) for item in items) > len(items) else []
    if notes:
        pieces = [piece._replace(cells=[AMOUNT.sub("", cell) for cell in piece.cells]) for piece in pieces]
    rows = [(piece.start, [piece.name, *piece.cells] if ids else piece.cells) for piece in pieces]
    return Found(pieces, rows, has_ids=bool(ids), notes=notes)
