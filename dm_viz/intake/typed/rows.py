"""Other ways to print a table: named fields, rules, distances in pairs, a list of numbers, or cells with no rows."""

import re

from dm_viz.intake.names import is_series
from dm_viz.intake.numerals import is_number
from dm_viz.intake.typed.lists import NAME
from dm_viz.intake.typed.pieces import Found, Piece, split_list, without_asked
from dm_viz.intake.typed.prose import is_prose

_NUMBER = r"[-+]?(?:\d++(?:\.\d++)?|\.\d++)(?:[eE][-+]?\d++)?"
_LISTED = re.compile(rf"(?<![A-Za-z0-9_.]){_NUMBER}(?:(?: *+[,、]\s*+(?:and )?| and |[和与]){_NUMBER}){{2,}}+")
_SPACED = re.compile(rf"(?<=[:{{\[]) *+{_NUMBER}(?: ++{_NUMBER}){{3,}}+")
_FIELD = r"([^\W\d][\w ]{0,30}+)[=:] *+([^,;=:\n。]++)"
_RECORD = re.compile(rf"(?im)^[ \t]*+(?:({NAME})[ \t]*+:)?[ \t]*+((?:{_FIELD}[,;] *+)++{_FIELD})")
_RULE = re.compile(r"(?m)^((?:[^\n,:>→=-]|-(?!-?>))++(?:,(?:[^\n,>→=-]|-(?!-?>))++)++)(?:--?>|→|=>) *+([-+\w ]++)\.?$")
_DISTANCE = re.compile(
    rf"""(?x) (?: (?i:d|dist|distance)\ ?\(\ ?(\w++)\ ?,\ ?(\w++)\ ?\)
    | (?<![A-Za-z0-9]) (?: ([A-Z]\d*+)\ ?(?:-|to)\ ?([A-Z]\d*+) | d?([A-Z])([A-Z]) ) ) \ *+[=:]\ *+ ({_NUMBER})"""
)
_WIDEST = 12


def records(text: str) -> Found:
    """Lines such as "A: weight = 1, pH = 2", which name the same fields."""
    pieces: list[Piece] = []
    header: list[str] = []
    for found in _RECORD.finditer(text):
        fields = re.findall(_FIELD, found[2])
        keys = [key.strip() for key, _ in fields]
        header = header or keys
        if keys == header:
            pieces.append(Piece(*found.span(), found[1] or "", [value.strip(" .") for _, value in fields]))
    if len(pieces) < 2:
        return Found([], [])
    if all(piece.name for piece in pieces):
        return Found(pieces, [(piece.start, [piece.name, *piece.cells]) for piece in pieces], "table", ["id", *header])
    return Found(pieces, [(piece.start, piece.cells) for piece in pieces], "table", header)


def rules(text: str) -> Found:
    """Lines such as "sunny, hot -> no"."""
    pieces = [Piece(*rule.span(), "", [*split_list(rule[1]), rule[2].strip()]) for rule in _RULE.finditer(text)]
    if len(pieces) < 2:
        return Found([], [])
    header = [*(f"x{number}" for number in range(1, len(pieces[0].cells))), "class"]
    return Found(pieces, [(piece.start, piece.cells) for piece in pieces], "table", header)


def distances(text: str) -> Found:
    """d(A, B) = 2, A-B: 2 or AB = 2."""
    pieces = [Piece(*pair.span(), "", list(filter(None, pair.groups()))) for pair in _DISTANCE.finditer(text)]
    return Found(pieces if len(pieces) > 2 else [], [(piece.start, piece.cells) for piece in pieces], "distances")


def numbers(text: str) -> Found:
    """One list of numbers is one column. It may be wrapped, but lines of one length are a table."""
    pieces = [Piece(*found.span(), "", split_list(found[0], sentence=True)) for found in _LISTED.finditer(text)]
    pieces = pieces or [Piece(*found.span(), "", found[0].split()) for found in _SPACED.finditer(text)]
    pieces = without_asked(text, pieces)
    if len(pieces) != 1:
        return Found([], [])
    start, end, _, cells = pieces[0]
    lines = text[start:end].split("\n")
    if text[start - 1 : start] == "\n":
        lines.append(text[: start - 1].rpartition("\n")[2])
    if len(lines) > 1 and len({len(split_list(line)) for line in lines}) == 1:
        return Found([], [])
    return Found(pieces, [(start, [cell]) for cell in cells], "table", ["x"])


def run_together(text: str) -> Found:
    """Copied from a PDF, a table may come as one line, or as a cell on each line. Its width makes each column alike."""
    lines = [line for line in re.finditer(r".+", text) if line[0].strip() and not is_prose(line[0])]
    if not lines or any(re.search(r"[,;\t|]", line[0]) for line in lines):
        return Found([], [])
    cells = lines[0][0].split() if len(lines) == 1 else [line[0].strip() for line in lines]
    for width in range(2, min(_WIDEST, len(cells) // 3) + 1):
        header, columns = cells[:width], [cells[width + at :: width] for at in range(width)]
        if len(cells) % width or any(map(is_number, header)):
            continue
        kinds = [set(map(is_number, column)) for column in columns]
        if all(len(kind) == 1 for kind in kinds) and ({True} in kinds or is_series(columns[0])):
            rows = [(lines[0].start(), list(row)) for row in zip(*columns, strict=True)]
            return Found([Piece(*line.span(), "", []) for line in lines], rows, "table", header, notes=["rows_made"])
    return Found([], [])
