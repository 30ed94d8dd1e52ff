"""Pieces of data found in running text, and the runs that they form."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from dm_viz.intake.names import NUMBERED
from dm_viz.intake.typed.prose import HAN, ORDERS, ORDERS_ZH, SETTING, SMALL_WORDS, STOP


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
    aside: list[Piece] = field(default_factory=list)
    """Pieces that are not the data, such as starting centres."""
    has_ids: bool | None = None
    target: str | None = None
    undirected: bool | None = False
    """None if the notation does not say which way links run."""
    notes: list[str] = field(default_factory=list)
    residue: re.Pattern[str] | None = None
    """More that would show that a remark holds data."""

    @cached_property
    def series(self) -> str | None:
        return series_of(self.pieces)

    @cached_property
    def names(self) -> set[str]:
        return {piece.name.lower() for piece in self.pieces}


NOUNS = r"points?|pages?|nodes?|样本点?|数据点|网页|网站|页面|[节结顶]点|点"
PROSE_WORD = rf"(?:{SMALL_WORDS}|{ORDERS})(?![\w-])"
_GLUE = re.compile(rf"""(?i)(?:[\s,;:.!?。、|&'"()\[\]{{}}/•①-⑳-]|\b(?:and|or)\b|以及|[和与及]|{NOUNS})*+""")
SENTENCE_END = re.compile(STOP)
_END = re.compile(
    rf"""(?ix) {STOP} | [,;]?\ ?\(?(?-x:{SETTING}) | (?<![\w-])(?:with|where|using|respectively)\s
    | [,;]\s*+(?:(?:and\ )?{PROSE_WORD}|{ORDERS_ZH}|{HAN}{{8}})"""
)
_ASKS = re.compile(
    r"(?i)cent(?:re|er|roid)|seed|(?<![-\w])(?:medoid|mean)s?\b|initial|start|prototype|classif|predict|query|\bnew\b"
    r"|\btest|unknown|between|support|confidence|rule|itemset|set of items|\bif\b|\badd|remov|\bwh(?:ich|at)\b"
    rf"|{SETTING}|中心|质心|初始|预测|判断|待分类|新样本|测试|之间|支持度|置信度|规则|项集|如果|若|增加|添加|删除|哪"
)
_BETWEEN = re.compile(r"""\s*+(?:"([^"]*+)"|'([^']*+)'(?!\w)|((?:[^,;、+]|(?<! )\+|\+(?! ))++))""")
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
        lead = SENTENCE_END.split(text[max(edges[at - 1], edges[at] - 300) : edges[at]].rstrip(" \n-•"))[-1]
        yield lead, re.split(f"{STOP}|[,;]", text[edges[at + 1] : edges[at + 2]][:300])[0]


def asks(text: str, before: int | None = None) -> bool:
    """Whether it speaks of starting centres, a point to classify, a rule or the like, which are not the data."""
    found = _ASKS.search(text)
    return found is not None and (before is None or found.start() <= before)


def without_asked(text: str, pieces: Sequence[Piece]) -> list[Piece]:
    """A run that is longer than all the rest is the data, whatever is said about it."""

    def size(run: Sequence[Piece]) -> int:
        return sum(len(piece.cells) for piece in run)

    together = runs(text, pieces)
    kept: list[Piece] = []
    is_asked = False
    for run, (lead, tail) in zip(together, around(text, together), strict=True):
        # In "centres m1 = (1, 1) and m2 = (5, 7)" the second is asked about too.
        carries_on = is_asked and re.fullmatch(r"(?:,| and |[、和与]| )++\w++ ?=", lead) is not None
        is_asked = carries_on or asks(lead) or asks(tail)
        if not is_asked:
            kept += run
    longest = max(together, key=size, default=[])
    return sorted([*kept, *longest]) if size(longest) > size(kept) or not kept else kept


def of_the_series(pieces: list[Piece]) -> list[Piece]:
    """Among T1, T2 and T3, "Items" is not a name. Without such a series, those that have something in them."""
    if (prefix := series_of(pieces)) is None:
        return [piece for piece in pieces if piece.cells]
    return [piece for piece in pieces if NUMBERED.fullmatch(piece.name) and piece.name.lower().startswith(prefix)]


def series_of(pieces: Sequence[Piece]) -> str | None:
    """The t of T1, T2 and T3, if most are named so."""
    prefixes = Counter(found[1].lower() for piece in pieces if (found := NUMBERED.fullmatch(piece.name)))
    prefix, count = prefixes.most_common(1)[0] if prefixes else ("", 0)
    return prefix if count > 1 and 2 * count > len(pieces) and len(prefixes) == 1 else None
