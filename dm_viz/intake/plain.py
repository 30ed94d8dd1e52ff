"""Plain text, cut into rows and cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from dm_viz.intake.limits import check_columns
from dm_viz.intake.numerals import is_number
from dm_viz.intake.options import SEPARATORS
from dm_viz.intake.raw import AS_WRITTEN, RawRow, RawTable, excerpt, refusal
from dm_viz.intake.typed import prose
from dm_viz.intake.typed.markup import COMMENT, uncommented

_MARKS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "chinese-comma": ",", "space": " ", "aligned": "\t"}
_SIGNS = {name: re.escape(mark) for name, mark in _MARKS.items()}
_SIGNS |= {"chinese-comma": "，", "space": r"\s+", "aligned": r"\s{2,}|[\t\u3000]"}
_REWRITTEN = {name: re.compile(rf'("[^"]*")|{_SIGNS[name]}') for name in ("chinese-comma", "space", "aligned")}
_WIDEST = 2**14
_START, _LINES = 20_000, 100
"""Prose and comments are looked for in this many characters and lines at either end."""
_QUOTED = re.compile(r'(?<![^\s,;|，])"(?:[^"]|"")*+"')


def read_text(text: str, raw: RawTable) -> RawTable:
    if not raw.options.literal:
        text = _without_prose(text, raw)
    raw.settle(separator=guess_separator(text))
    separator = str(raw.options.separator)
    comments = []
    for line in io.StringIO(text[:_START]):
        if COMMENT.match(line):
            comments.append(line)
        elif line.strip():
            break
    raw.fill(_cut(uncommented(text), separator, strict=True))
    if comments and raw.head:
        raw.comment = _commented_header(comments, separator, len(raw.head[0].cells))
    return raw


def _commented_header(comments: list[str], separator: str, width: int) -> list[str]:
    """The cells of the last comment. In "% fat,age", "# of legs,size" and "# x y" the mark is part of them."""
    line = comments[-1].strip()
    whole, bare = (next(_cut([text], separator), RawRow(0, [])).cells for text in (line, COMMENT.sub("", line, 1)))
    is_name = line.startswith("# of ") or (line.startswith("% ") and len(comments) == 1 and separator != "space")
    return whole if len(whole) == width and (is_name or len(bare) < width) else bare


def _without_prose(text: str, raw: RawTable) -> str:
    """Without the sentences above and below the data. Those above are title rows, which the user may count instead."""
    text = text.rstrip("\n")
    top = [line.strip() for line in uncommented("\n".join(text[:_START].split("\n")[:_LINES]) + "\n")]
    bottom = [line.strip() for line in uncommented("\n".join(text[-_START:].split("\n")[-_LINES:]) + "\n")]
    above, below = prose.margins(top, bottom)
    if not above and top == bottom and any(top) and all(map(prose.is_prose, filter(None, top))):
        raise refusal("sentences", AS_WRITTEN, text=excerpt(max(top, key=len)))
    raw.prose = " ".join(top[:above])
    if raw.options.skip is not None:
        above = 0
    last = text.count("\n") + 1
    for key, lines, first in (("titles", top[:above], 1), ("below", bottom[len(bottom) - below :], last - below + 1)):
        if numbers := [number for number, line in enumerate(lines, first) if line]:
            raw.note(key, lines=numbers, text=excerpt(" ".join(lines)))
    raw.above = sum(map(bool, top[:above]))
    return "\n" * above + text.split("\n", above)[-1].rsplit("\n", below)[0] + "\n"


def guess_separator(text: str) -> str:
    """The mark that gives most lines one width. Baskets and triangles are ragged, so merely being there counts too.

    Spaces also occur inside names, so they separate only when no other mark does.
    """
    first = islice((line[:3000] for line in uncommented(text[:600_000]) if line.strip()), 200)
    # What stands in quotation marks separates nothing.
    lines = _QUOTED.sub("q", "\n".join(line.rstrip("\n") for line in first)).split("\n")
    sample = "".join(lines)
    cut: dict[str, list[list[str]]] = {name: [] for name in SEPARATORS}
    for name in SEPARATORS:
        if re.search(_SIGNS[name], sample):
            cut[name] = [row.cells for row in _cut(lines, name) if any(row.cells)]

    def present(name: str) -> float:
        return sum(len(cells) > 1 for cells in cut[name]) / max(len(cut[name]), 1)

    def regular(name: str) -> float:
        widths = Counter(len(cells) for cells in cut[name] if len(cells) > 1)
        return max(widths.values(), default=0) / max(len(cut[name]), 1)

    mark = max(SEPARATORS[:5], key=lambda name: present(name) + regular(name) / 2)
    spaces = "aligned" if regular("aligned") > max(regular("space"), 0.6) else "space"
    if not present(mark):
        return spaces if present(spaces) else "comma"
    marked = [len(cells) > 1 for cells in cut[mark]]
    only_in_titles = present(mark) < 0.5 and marked == sorted(marked, reverse=True) and regular(spaces) > 0.7
    stray = regular(spaces) > max(0.95, regular(mark)) and (mark == "tab" or present(mark) < 0.5)
    in_numbers = mark == "comma" and all(is_number(cell) for cells in cut[spaces] for cell in cells if "," in cell)
    return spaces if only_in_titles or stray or (in_numbers and present(spaces) > 0.5) else mark


def _cut(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[RawRow]:
    mark = _MARKS[separator]
    if pattern := _REWRITTEN.get(separator):
        lines = (pattern.sub(lambda found: found[1] or mark, line.strip()) + "\n" for line in lines)
    record: list[str] = []
    reader = csv.reader(_watched(lines, mark, record) if strict else lines, delimiter=mark, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if len(record) > 1 and not _is_closed(record, mark):
                raise refusal("quote", line=line)
            yield RawRow(line, unguarded(cells))
            line = reader.line_num + 1
            record.clear()
    except csv.Error:
        if strict:
            raise refusal("long_cell", line=line) from None


def _watched(lines: Iterable[str], mark: str, record: list[str]) -> Iterator[str]:
    """Keeps the lines in `record`. One with more cells than any spreadsheet has is refused before it is cut up."""
    for line in lines:
        if len(line) > _WIDEST and line.count(mark) > _WIDEST:
            check_columns(_WIDEST)
        record.append(line)
        yield line
    # So that a quote left open on the last line runs over a line too.
    record.append("\n")
    yield "\n"


def _is_closed(record: list[str], mark: str) -> bool:
    """A quote that is never closed takes the following rows into its cell, up to the end or to another's opening."""
    try:
        list(csv.reader(record, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def unguarded(cells: list[str]) -> list[str]:
    """Without stray spaces, or the apostrophe that keeps a spreadsheet from taking text for a formula."""
    cells = list(map(str.strip, cells))
    if "'" in "".join(cells):
        return [cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell for cell in cells]
    return cells
