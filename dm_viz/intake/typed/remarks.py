"""The check on a notation: whatever lies around its pieces must be prose, with no data in it that was missed."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from dm_viz.intake.typed.pieces import PROSE_WORD, SENTENCE_END, Found, asks, is_glue
from dm_viz.intake.typed.prose import HAN, SETTING, is_prose

_DATA = re.compile(
    r"\d\s*+[,;、]\s*+-?\d|\w\(-?\d|\d\s++-?[\d.]++\s++-?\d|[(\[]-?[\d.]++\s++-?\d|\{[^{}\[(]*+[},]|->|→|<-|(?a:\w,\w)"
)
_SYMBOLS = re.compile(r"\((?:[A-Za-z]\w*+, ?)++[A-Za-z]\w*+\)")
"""As in G = (V,E)."""
_CARRIES_ON = re.compile(
    rf"(?i)[\s,;)\]}}]*+(?:(?:and )?(?:{PROSE_WORD}|i\s|respectively)|{HAN}{{2}}|\(?{SETTING}|,\s*+\w++=)"
)
_VALUE = re.compile(r"\w++ ?= ?-?\d")
_MOST_TITLES = 2


class Remark(NamedTuple):
    start: int
    end: int
    is_prose: bool
    """Otherwise it may be data that the notation has missed."""


def remarks(text: str, found: Found) -> Iterator[Remark]:
    """Every sentence, or part of one, that is not in a piece."""
    yield from (Remark(piece.start, piece.end, True) for piece in found.aside)
    first = min(piece.start for piece in found.pieces)
    pieces = sorted(found.pieces + found.preface + found.aside)
    edges = [0, *(edge for piece in pieces for edge in (piece.start, piece.end)), len(text)]
    titles = 0
    for begin, limit in zip(edges[::2], edges[1::2], strict=True):
        under_question = False
        for start, end in _sentences(text, begin, limit):
            part = _SYMBOLS.sub("_", text[start:end])
            is_sentence, runs_on = is_prose(part.strip()), start == begin > first
            data = _data_in(part, found) or (_VALUE.search(part, 0, 12) if runs_on else None)
            is_asked = asks(part, before=data.start() if data and runs_on else None)
            if is_asked and (is_sentence or not _is_row(text, start, end)):
                # "The centres are:" excuses the lines under it too.
                under_question, fits = part.rstrip().endswith(":"), True
            elif data:
                fits = under_question and not is_sentence
            elif begin <= first:
                titles += not is_sentence and part.endswith("\n")
                fits = titles <= _MOST_TITLES
            else:
                fits = limit == len(text) and (is_sentence or (runs_on and _CARRIES_ON.match(part) is not None))
            yield Remark(start, end, fits)


def _sentences(text: str, begin: int, limit: int) -> Iterator[tuple[int, int]]:
    """Without mere punctuation, and without the "Q4." that numbers a sentence."""
    if is_glue(text[begin:limit]):
        return
    for start, end in pairwise([begin, *(stop.end() for stop in SENTENCE_END.finditer(text, begin, limit)), limit]):
        is_number = re.fullmatch(r"\s*+\w{1,3}\.", text[start:end]) and text[end : end + 1] == " "
        if not is_number and not is_glue(text[start:end]):
            yield start, end


def _is_row(text: str, start: int, end: int) -> bool:
    """A whole line with nothing in it that leads in to something, such as "T3 test kit, milk"."""
    return text[start - 1 : start] in ("", "\n") and text[end - 1] == "\n" and not re.search(r"[:=(]", text[start:end])


def _data_in(part: str, found: Found) -> re.Match[str] | None:
    """Numbers in a row, a set, an arrow, or a T5 where only T1 to T4 were found."""
    if data := _DATA.search(part) or (found.residue and found.residue.search(part)):
        return data
    for name in re.finditer(r"([^\W\d]{1,12}+ ?)\d++", part):
        if name[1].lower() == found.series and name[0].lower() not in found.names:
            return name
    return None
