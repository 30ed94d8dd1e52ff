"""Tables as running text prints them: A1(2, 10), x = [1, 2], {2, 4, 10}, "A: weight = 1, pH = 2" or d(A, B) = 2."""

import re
from collections.abc import Iterator
from itertools import combinations

from dm_viz.intake.grid import Grid, problem
from dm_viz.intake.numerals import is_number
from dm_viz.intake.typed.lists import NAME, bracketed, headed, in_a_row
from dm_viz.intake.typed.pieces import PROSE_WORD, Found, Piece, around, asks, runs, split_list, without_asked
from dm_viz.intake.typed.prose import HAN

_NUMBER = r"[-+]?(?:\d++(?:\.\d++)?|\.\d++)(?:[eE][-+]?\d++)?"
_NUMBERS = re.compile(rf"(?<![A-Za-z0-9_.]){_NUMBER}(?:(?: *+[,、] *+(?:and )?| and |[和与]){_NUMBER}){{2,}}+")
_AT_LINE_START = re.compile(rf"(?im)^[ \t]*+({NAME}|[^\W\d][\w ]{{0,20}}+)[ \t]*+[:=]")
_VALUE_OF = re.compile(rf"(?i)({NAME})[ \t]*+=(?=[ \t]*+[-+.\d])")
_FIELD = r"([^\W\d][\w ]{0,30}+)[=:] *+([^,;=:\n。]++)"
_RECORD = re.compile(rf"(?im)^[ \t]*+(?:({NAME})[ \t]*+:)?[ \t]*+((?:{_FIELD}[,;] *+)++{_FIELD})")
_CLASS_AFTER = re.compile(
    rf"(?i)[ \t]*+(?:-+>|→|=>|[:=,|]|-(?= \w)|属于|为|is|belongs to)?[ \t]*+(?:(?:class|label|y\d*+|类别|标签) *+[=:为是]? *+)?"
    rf"(?!{PROSE_WORD}|and\b|[和与及])([-+]?\w{{1,20}}+|[-+])\)?(?=[ \t]*+(?:[,;|\n。]|\.(?!\d)|$|and\b))"
)
_CLASS_NAMED = re.compile(
    rf"(?i)\b(?:posi|nega)tive|\b(?:class|label(?:led|ed)?|group) (?!{PROSE_WORD})[-+]?\w*+|[正负](?:例|类|样本|实例)"
    rf"|第.类|类别? ?[A-Z0-9]\d*+|[A-Z0-9]\d*+ ?类|[ωw]\d++"
)
_DISTANCE = re.compile(
    rf"(?:(?i:d|dist|distance) ?\( ?(\w++) ?, ?(\w++) ?\)|(?<![A-Za-z0-9])(?:([A-Z]\d*+) ?(?:-|to) ?([A-Z]\d*+)|d?([A-Z])([A-Z])))"
    rf" *+[=:] *+({_NUMBER})"
)


def notations(text: str, grid: Grid) -> Iterator[Found]:
    if len(pairs := list(_DISTANCE.finditer(text))) > 2:
        yield _distances(pairs)
    for named in (True, False):
        pieces = bracketed(text, named)
        numeric = [piece for piece in pieces if any(map(is_number, piece.cells))]
        titles = [piece.cells for piece in bracketed(text, False) if not any(map(is_number, piece.cells))]
        points = [
            piece for piece in numeric or pieces if len(piece.cells) > 1 or (named and text[piece.start].isalpha())
        ]
        if len(points) > 1:
            yield from _points(text, points, titles if numeric else [], grid)
    yield _records(text)
    for head in (_AT_LINE_START, _VALUE_OF):
        yield _table(_even(without_asked(text, [piece for piece in headed(text, head) if piece.cells])), [], grid)
    yield _table(_even(in_a_row(text)), [], grid)
    numbers = [Piece(*found.span(), "", split_list(found[0], sentence=True)) for found in _NUMBERS.finditer(text)]
    if len(numbers := without_asked(text, numbers)) == 1:
        yield Found(numbers, [(numbers[0].start, [cell.strip()]) for cell in numbers[0].cells], "table", ["x"])


def _points(text: str, pieces: list[Piece], titles: list[list[str]], grid: Grid) -> Iterator[Found]:
    """With a class after each point, with one for each run of points, or with none."""
    labelled = [
        piece._replace(end=label.end(), cells=[*piece.cells, label[1]])
        for piece in pieces
        if (label := _CLASS_AFTER.match(text, piece.end))
    ]
    if 2 * len(labelled) > len(pieces):
        yield _table(labelled, titles, grid, has_class=True)
    if classed := _classed_by_run(text, pieces, grid):
        yield _table(classed, titles, grid, has_class=True)
    yield _table(without_asked(text, pieces), titles, grid)


def _classed_by_run(text: str, pieces: list[Piece], grid: Grid) -> list[Piece]:
    """As in "Positive: (3, 1), (6, 1). Negative: (1, 0)", or with each class named after its points."""
    together = runs(text, pieces)
    for side in (0, 1):
        classed: list[Piece] = []
        labels = set()
        for run, words in zip(together, around(text, together), strict=True):
            named = _CLASS_NAMED.findall(words[side])
            title = re.fullmatch(rf"[\s,;}}\]]*+([-+]?[\w ]{{0,20}}+) *+[:=][\s\[{{]*+", words[0])
            if not named and title and not side and grid.needs_class and not asks(title[1]):
                named = [title[1]]
            if named:
                label = named[-1 if side == 0 else 0].strip()
                labels.add(label)
                rows = [piece._replace(cells=[*piece.cells, label]) for piece in run]
                # The words that name the class are accounted for with the points.
                rows[0] = rows[0]._replace(start=_start_of_lead(text, run[0].start, words[0], classed))
                rows[-1] = rows[-1]._replace(end=run[-1].end + len(words[1]) * side)
                classed += rows
        if len(labels) > 1:
            return classed
    return []


def _start_of_lead(text: str, start: int, lead: str, earlier: list[Piece]) -> int:
    return max(text.rfind(lead, 0, start), earlier[-1].end if earlier else 0)


def _even(pieces: list[Piece]) -> list[Piece]:
    """Lists with no brackets round them must be of one length, or the rows of a triangle."""
    lengths = [len(piece.cells) for piece in pieces]
    is_even = len(set(lengths)) == 1 or sorted(lengths) == list(range(1, len(lengths) + 1))
    is_plain = not any(re.search(r"[=:()\[\]{}]", cell) for piece in pieces for cell in piece.cells)
    return pieces if is_even and is_plain else []


def _table(pieces: list[Piece], titles: list[list[str]], grid: Grid, has_class: bool = False) -> Found:
    """Columns are named as the text names them, as in "(height, weight)", or else x, y and z."""
    if len(pieces) < 2:
        return Found([], [])
    width = len(pieces[0].cells)
    has_class = has_class or (width > 2 and is_number(pieces[0].cells[0]) and not is_number(pieces[0].cells[-1]))
    count = width - has_class
    header = [
        *("xyz"[:count] if count <= 3 else (f"x{number}" for number in range(1, count + 1))),
        *["class"] * has_class,
    ]
    for title in titles:
        if (
            len(title) in (count, width)
            and len(title) > 1
            and all(re.fullmatch(rf"[\w ]{{1,20}}", cell) for cell in title)
        ):
            header[: len(title)] = title
            break
    named = bool(pieces[0].name)
    rows = [(piece.end - 1, [piece.name] * named + piece.cells) for piece in pieces]
    # A coordinate is never the class, unless the lesson must have one.
    target = None if has_class or grid.needs_class else ""
    return Found(pieces, rows, header=["id"] * named + header, target=target)


def _records(text: str) -> Found:
    """Lines such as "A: weight = 1, pH = 2", which name the same fields."""
    pieces, header = [], []
    for found in _RECORD.finditer(text):
        fields = re.findall(_FIELD, found[2])
        keys = [key.strip() for key, _ in fields]
        header = header or keys
        if keys == header:
            pieces.append(Piece(*found.span(), found[1] or "", [value.strip(" .") for _, value in fields]))
    if len(pieces) < 2:
        return Found([], [])
    named = all(piece.name for piece in pieces)
    rows = [(piece.start, [piece.name] * named + piece.cells) for piece in pieces]
    return Found(pieces, rows, "table", ["id"] * named + header)


def _distances(pairs: list[re.Match[str]]) -> Found:
    given: dict[frozenset[str], str] = {}
    objects: dict[str, None] = {}
    found = Found([Piece(*pair.span(), "", []) for pair in pairs], [], "distances", has_header=True)
    for pair in pairs:
        a, b, distance = filter(None, pair.groups())
        objects |= {a: None, b: None}
        if float(given.setdefault(frozenset((a, b)), distance)) != float(distance):
            found.fault = problem("two_distances", a=a, b=b)
    if lacking := next((pair for pair in combinations(objects, 2) if frozenset(pair) not in given), None):
        found.fault = problem("no_distance", a=lacking[0], b=lacking[1])
    else:
        rows = [["", *objects], *([a, *(given.get(frozenset((a, b)), "0") for b in objects)] for a in objects)]
        found.rows = [(0, row) for row in rows]
    return found
