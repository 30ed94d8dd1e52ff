"""Pieces of data found in running text, and the check that whatever lies around them is only prose."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from dm_viz.intake.names import NUMBERED
from dm_viz.intake.typed.prose import HAN, ORDERS, ORDERS_ZH, SETTING, SMALL_WORDS, STOP, is_prose
from dm_viz.text.words import Problem


class Piece(NamedTuple):
    """A point, a basket or a node's links, and where it stands in the text."""

    start: int
    end: int
    name: str
    cells: list[str]


@dataclass
class Found:
    """What one notation finds in a text."""

    pieces: list[Piece]
    rows: list[tuple[int, list[str]]]
    """The cells of each row, with the place in the text that they come from."""
    layout: str | None = None
    """None leaves it to be guessed from the rows."""
    header: list[str] = field(default_factory=list)
    preface: list[Piece] = field(default_factory=list)
    """Pieces in the prose above the data, such as a list of a graph's nodes."""
    has_header: bool = False
    """The first of the rows is a header."""
    target: str | None = None
    undirected: bool | None = False
    """None if the notation does not say which way links run."""
    fault: Problem | None = None
    """What is wrong with the data, if this is the notation."""
    notes: list[str] = field(default_factory=list)
    residue: re.Pattern[str] | None = None
    """More that would show that a remark holds data."""


NOUNS = r"points?|pages?|nodes?|样本点?|数据点|网页|页面|[节结顶]点|点"
PROSE_WORD = rf"(?:{SMALL_WORDS}|{ORDERS})(?![\w-])"
_GLUE = re.compile(rf"""(?i)(?:[\s,;:.。、|&'"()\[\]{{}}/•①-⑳-]|\band\b|以及|[和与及]|{NOUNS})*+""")
_STOP = re.compile(STOP)
_END = re.compile(
    rf"(?i){STOP}|[,;]?\s*+\(?{SETTING}|(?<![\w-])(?:with|where|using|respectively)\s|[,;]\s*+(?:(?:and )?{PROSE_WORD}|{ORDERS_ZH})"
)
_ASKS = re.compile(
    rf"(?i)cent(?:re|er|roid)|seed|medoids\b(?<!-medoids)|(?<![-\w])means?\b|initial|start|prototype|classif|predict|query"
    rf"|\bnew\b|\btest|unknown|between|support|confidence|rule|itemset|\bif\b|\badd|remov|{SETTING}"
    r"|中心|质心|初始|预测|判断|待分类|新样本|测试|之间|支持度|置信度|规则|项集|如果|若|增加|添加|删除"
)
_DATA = re.compile(
    r"\d\s*+[,;、]\s*+-?\d|\w\(-?\d|\d\s++-?[\d.]++\s++-?\d|[(\[]-?[\d.]++\s++-?\d|\{[^{}\[(]*+[},]|->|→|<-|(?a:\w,\w)"
)
_SYMBOLS = re.compile(r"\((?:[A-Za-z]\w*+, ?)++[A-Za-z]\w*+\)")
"""As in G = (V,E)."""
_CARRIES_ON = re.compile(
    rf"(?i)[\s,;)\]}}]*+(?:(?:and )?(?:{PROSE_WORD}|i\s|respectively)|{HAN}{{2}}|\(?{SETTING}|,\s*+\w++=)"
)
_BETWEEN = re.compile(r"""\s*+(?:"([^"]*+)"|'([^']*+)'(?!\w)|([^,;、]++))""")
_AND = re.compile(r"(?:^|\s)and\s|(?<=.)(?:以及|[和与及])(?=.)")


def split_list(text: str, sentence: bool = False) -> list[str]:
    """At commas and the like. In a sentence, "and" joins the last two."""
    items = [(double or single or bare).strip() for double, single, bare in _BETWEEN.findall(text)]
    if sentence and items:
        items[-1:] = map(str.strip, _AND.split(items[-1]))
    return list(filter(None, items))


def end_of_list(text: str, start: int, limit: int) -> int:
    """Where its line or its sentence ends, or the prose sets in again."""
    end = _END.search(text, start, limit)
    return end.start() if end else limit


def is_glue(text: str) -> bool:
    return _GLUE.fullmatch(text) is not None


def runs(text: str, pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Pieces with only punctuation and "and" between them belong together."""
    together = [[piece] for piece in pieces[:1]]
    for before, piece in pairwise(pieces):
        if not is_glue(text[before.end : piece.start]):
            together.append([])
        together[-1].append(piece)
    return together


def around(text: str, together: list[list[Piece]]) -> Iterator[tuple[str, str]]:
    """The words that lead to each run, and those that follow it up to the next comma."""
    edges = [0, *(edge for run in together for edge in (run[0].start, run[-1].end)), len(text)]
    for at in range(1, len(edges) - 1, 2):
        lead = _STOP.split(text[max(edges[at - 1], edges[at] - 300) : edges[at]].rstrip(" \n-•"))[-1]
        yield lead, re.split(f"{STOP}|[,;]", text[edges[at + 1] : edges[at + 2]][:300])[0]


def asks(text: str) -> bool:
    """Whether it speaks of starting centres, a point to classify, a rule or the like, which are not the data."""
    return _ASKS.search(text) is not None


def without_asked(text: str, pieces: Sequence[Piece]) -> list[Piece]:
    """The longest run is the data, whatever is said about it."""
    together = runs(text, [piece for piece in pieces if not (len(piece.name) > 3 and asks(piece.name))])
    longest = max(together, key=lambda run: sum(len(piece.cells) for piece in run), default=None)
    kept = (
        run
        for run, (lead, tail) in zip(together, around(text, together), strict=True)
        if run is longest or not (asks(lead) or asks(tail))
    )
    return [piece for run in kept for piece in run]


def of_the_series(pieces: list[Piece]) -> list[Piece]:
    """Among T1, T2 and T3, "Items" is not a name. Without such a series, those that have something in them."""
    if (prefix := _prefix(pieces)) is None:
        return [piece for piece in pieces if piece.cells]
    return [piece for piece in pieces if NUMBERED.fullmatch(piece.name) and piece.name.lower().startswith(prefix)]


def _prefix(pieces: Sequence[Piece]) -> str | None:
    prefixes = Counter(found[1].lower() for piece in pieces if (found := NUMBERED.fullmatch(piece.name)))
    prefix, count = prefixes.most_common(1)[0] if prefixes else ("", 0)
    return prefix if count > 1 and 2 * count > len(pieces) and len(prefixes) == 1 else None


class Remark(NamedTuple):
    start: int
    end: int
    is_prose: bool
    """Otherwise it may be data that the notation has missed."""


def remarks(text: str, found: Found) -> Iterator[Remark]:
    """Every sentence, or part of one, that is not in a piece."""
    pieces = sorted(found.pieces)
    first = pieces[0].start
    pieces = sorted(pieces + found.preface)
    prefix, known = _prefix(pieces), {piece.name.lower() for piece in pieces}
    edges = [0, *(edge for piece in pieces for edge in (piece.start, piece.end)), len(text)]
    titles = 0
    for begin, limit in zip(edges[::2], edges[1::2], strict=True):
        if is_glue(text[begin:limit]):
            continue
        asked = False
        ends = [stop.end() for stop in _STOP.finditer(text, begin, limit)]
        for start, end in pairwise([begin, *ends, limit]):
            part = _SYMBOLS.sub("_", text[start:end])
            if is_glue(part) or re.fullmatch(r"\s*+\w{1,3}\.", part) and text[end : end + 1] == " ":
                continue
            sentence, runs_on = is_prose(part.strip()), start == begin and begin > first
            # "The centres are:" excuses the lines under it.
            lists_asked = asked and not sentence and _DATA.search(part) is not None
            data = _DATA.search(part) or (found.residue and found.residue.search(part))
            if prefix:
                strangers = re.finditer(rf"(?i)(?<![a-z]){re.escape(prefix)}\d++", part)
                data = data or next((name for name in strangers if name[0].lower() not in known), None)
            if asks(part[: data.start()] if data and runs_on else part):
                asked = part.rstrip().endswith(":")
                yield Remark(start, end, True)
            elif lists_asked:
                yield Remark(start, end, True)
            elif data or (begin > first and limit < len(text)):
                yield Remark(start, end, False)
            elif begin <= first:
                titles += not sentence and part.endswith("\n")
                yield Remark(start, end, titles <= 2)
            else:
                yield Remark(start, end, sentence or (runs_on and _CARRIES_ON.match(part) is not None))
