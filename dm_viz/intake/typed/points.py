"""Points as running text prints them: A1(2, 10), x = [1, 2] or "A: 1, 2", with or without their classes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from dm_viz.intake.names import NUMBERED
from dm_viz.intake.numerals import is_number, ratio, spelled
from dm_viz.intake.raw import RawTable
from dm_viz.intake.typed import rows
from dm_viz.intake.typed.lists import NAME, bracketed, headed, in_a_row
from dm_viz.intake.typed.pieces import PROSE_WORD, Found, Piece, around, asks, runs, without_asked
from dm_viz.intake.typed.prose import HAN
from dm_viz.intake.typed.tosses import tosses

_AT_LINE_START = re.compile(rf"(?im)^[ \t]*+({NAME}|[^\W\d][\w ]{{0,20}}+)[ \t]*+[:=]")
_VALUE_OF = re.compile(rf"(?i)({NAME})[ \t]*+=(?=[ \t]*+[-+.\d])")
_CLASS_AFTER = re.compile(
    rf"""(?ix) [ \t]*+ (?: -++> | → | => | [:=,|] | -(?=\ \w) | 属于 | 为 | is | belongs\ to )? [ \t]*+
    (?: (?:class|label|y\d*+|类别|标签) \ *+ [=:为是]? \ *+ )?
    (?!{PROSE_WORD}|and\b|[和与及的]) ( [-+]?\w{{1,20}}+ | [-+] ) \)?
    (?= [ \t]*+ (?: [,;|\n。}}\]] | \.(?!\d) | $ | and\b ) )"""
)
_CLASS_NAMED = re.compile(
    rf"(?i)\b(?:posi|nega)tive|\b(?:class|label(?:led|ed)?|group) (?!{PROSE_WORD})[-+]?\w++|[正负](?:例|类|样本|实例)"
    r"|第.类|类别? ?[A-Z0-9]\d*+|[A-Z0-9]\d*+ ?类|[ωw]\d++"
)
_LABELS = re.compile(r"(?i)\b(?:y|labels?|class(?:es)?|targets?) ?= ?(?:np\.array\()?\Z")
_FIELD = re.compile(rf"({HAN}{{2,}}+|[A-Za-z]{{2,}}+(?= )) ?[-+]?[A-Za-z0-9.]++")
_TITLE = re.compile(r"[\s,;}\]]*+([-+]?[\w ]{0,20}+) *+[:=][\s\[{]*+")
_NOT_DATA = re.compile(r"(?i)cent(?:re|er|roid)|seed|medoid|means?\b|initial|query|^new$|^test|中心|质心|待")
_CENTRES = ("μ", "mu", "m", "c", "z")


def notations(text: str, raw: RawTable) -> Iterator[Found]:
    if not raw.needs_class:
        yield tosses(text)
    yield rows.distances(text)
    groups = bracketed(text, named=False)
    titles = [group.cells for group in groups if not _has_number(group)]
    has_numbers = len(titles) < len(groups)
    for pieces in (bracketed(text, named=True), groups):
        # One number in brackets counts only after a name, as in A(3), or as the tip of a triangle.
        ends = {piece.end for piece in pieces if len(piece.cells) > 1}
        points = [piece for piece in pieces if len(piece.cells) > 1 or piece.name[:1].isalpha() or piece.end in ends]
        points = [piece for piece in points if _has_number(piece) == has_numbers and not _NOT_DATA.search(piece.name)]
        if len(points) > 1:
            yield from _points(text, points, titles if has_numbers else [], raw)
    yield rows.records(text)
    for head in (_AT_LINE_START, _VALUE_OF):
        lists = [piece for piece in headed(text, head) if piece.cells and not _NOT_DATA.search(piece.name)]
        yield _table(_plain(without_asked(text, lists)), [], raw)
    yield _table(_plain(in_a_row(text)), [], raw)
    yield from (rows.rules(text), rows.numbers(text), rows.run_together(text))


def _has_number(piece: Piece) -> bool:
    return any(is_number(cell) or ratio(cell) is not None for cell in piece.cells)


def _plain(pieces: list[Piece]) -> list[Piece]:
    """Lists with no brackets round them have no syntax inside them."""
    return [] if any(re.search(r"[=:()\[\]{}]", cell) for piece in pieces for cell in piece.cells) else pieces


def _points(text: str, pieces: list[Piece], titles: list[list[str]], raw: RawTable) -> Iterator[Found]:
    """With a class after each point, with a list of classes, with one for each run of points, or with none."""
    labelled = [
        piece._replace(end=label.end(), cells=[*piece.cells, label[1]])
        for piece in pieces
        if (label := _CLASS_AFTER.match(text, piece.end))
    ]
    if 2 * len(labelled) > len(pieces):
        yield _table(without_asked(text, labelled), titles, raw, has_class=True)
    *others, last = pieces
    if len(last.cells) == len(others) and (label := _LABELS.search(text, others[-1].end, last.start)):
        labelled = [piece._replace(cells=[*piece.cells, cell]) for piece, cell in zip(others, last.cells, strict=True)]
        found = _table(labelled, titles, raw, has_class=True)
        found.preface = [last._replace(start=label.start())]
        yield found
    yield _table(_classed_by_run(text, pieces, raw), titles, raw, has_class=True)
    pieces = without_asked(text, pieces)
    centres = _centres(pieces)
    found = _table([piece for piece in pieces if piece not in centres], titles, raw)
    found.aside = centres
    yield found


def _centres(pieces: list[Piece]) -> list[Piece]:
    """μ1 and μ2 beside P1, P2, P3 and P4. But C1 after B1 is a point."""
    prefixes = [found[1].lower() if (found := NUMBERED.fullmatch(piece.name)) else "" for piece in pieces]
    counts = Counter(prefixes).most_common()
    if len(counts) != 2 or counts[1][0] not in _CENTRES or counts[1][1] == counts[0][1] or counts[0][0] == "b":
        return []
    return [piece for piece, prefix in zip(pieces, prefixes, strict=True) if prefix == counts[1][0]]


def _classed_by_run(text: str, pieces: list[Piece], raw: RawTable) -> list[Piece]:
    """As in "Positive: (3, 1), (6, 1). Negative: (1, 0)", or with each class named after its points."""
    together = runs(text, pieces)
    for is_before in (True, False):
        classed: list[Piece] = []
        for run, (lead, tail) in zip(together, around(text, together), strict=True):
            named = _CLASS_NAMED.findall(lead)[-1:] if is_before else _CLASS_NAMED.findall(tail)[:1]
            if is_before and not named and raw.needs_class and (title := _TITLE.fullmatch(lead)):
                named = [] if asks(title[1]) else [title[1].strip()]
            if not named or "?" in text[run[-1].end : run[-1].end + 2]:
                continue
            label = re.sub(r"(?i)^(?:class|label\w*|group) ", "", named[0])
            points = [piece._replace(cells=[*piece.cells, label]) for piece in run]
            # The words that name the class are accounted for with the points.
            start = max(text.rfind(lead, 0, run[0].start), classed[-1].end if classed else 0)
            points[0] = points[0]._replace(start=start)
            points[-1] = points[-1]._replace(end=run[-1].end + (0 if is_before else len(tail)))
            classed += points
        if len({piece.cells[-1] for piece in classed}) > 1:
            return classed
    return []


def _table(pieces: list[Piece], titles: list[list[str]], raw: RawTable, has_class: bool = False) -> Found:
    """Columns are named as the text names them, as in "(height, weight)", or else x, y and z."""
    lengths = [len(piece.cells) for piece in pieces]
    width = Counter(lengths).most_common(1)[0][0] if pieces else 0
    if len(pieces) < 3 or sorted(lengths) != list(range(1, len(pieces) + 1)):
        # Unless they make a triangle, a list of another length is left unexplained.
        pieces = [piece for piece in pieces if len(piece.cells) == width]
    if len(pieces) < 2:
        return Found([], [])
    table = [[cell if (value := ratio(cell)) is None else spelled(value) for cell in piece.cells] for piece in pieces]
    fields = [_field(column) for column in zip(*table, strict=False)]
    if len(set(lengths)) == 1 and all(fields) and len(set(fields)) == width > 1:
        titles = [fields]
        table = [[cell[len(field) :].strip() for cell, field in zip(cells, fields, strict=True)] for cells in table]
    has_class = has_class or (width > 2 and is_number(table[0][0]) and not is_number(table[0][-1]))
    count = width - has_class
    header = list("xyz"[:count]) if count <= 3 else [f"x{number}" for number in range(1, count + 1)]
    if has_class:
        header.append("class")
    title = next((title for title in titles if len(title) in (max(count, 2), max(width, 2))), [])
    if len(title) <= width and all(re.fullmatch(r"[\w ]{1,20}", cell) for cell in title):
        header[: len(title)] = title
    if pieces[0].name:
        header, table = ["id", *header], [[piece.name, *cells] for piece, cells in zip(pieces, table, strict=True)]
    # A coordinate is never the class, unless the lesson must have one.
    target = None if has_class or raw.needs_class else ""
    places = [piece.end - 1 for piece in pieces]
    return Found(pieces, list(zip(places, table, strict=True)), header=header, target=target)


def _field(column: Sequence[str]) -> str:
    """The "height" of "height 170", or the 身高 of 身高170, if every cell starts with it."""
    starts = {found[1] if (found := _FIELD.fullmatch(cell)) else "" for cell in column}
    return starts.pop() if len(starts) == 1 else ""
