"""Plain text, cut into rows and cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from dm_viz.intake.grid import Grid, Row, problem
from dm_viz.intake.limits import MAX_LINES, check_columns
from dm_viz.intake.numerals import is_number
from dm_viz.intake.options import SEPARATORS

_GUESSED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_MARKS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "chinese-comma": ",", "space": " ", "aligned": "\t"}
_REWRITTEN = {
    name: re.compile(rf'("[^"]*")|{between}')
    for name, between in {"chinese-comma": "，", "space": r"\s+", "aligned": r"\s{2,}|[\t\u3000]"}.items()
}
_COMMENT = re.compile(r"\s*(?:#+|%+|//+)(?: |$)")
_RULE = re.compile(r"[\s|+:]*[-=─]{3}[-=─\s|+:]*$|sep=.$|```\w*$")
_POINT = re.compile(r"[\s,，;；、]*+(\w*+)\s*+[=:：]?\s*+[(（]([-−+\w.\s]++[,，][-−+\w.,，\s]++)[)）][.。]?")
_WIDEST = 2**14
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")


def decode(content: bytes, grid: Grid) -> str:
    if not grid.options.encoding:
        import chardet

        found = chardet.detect(content, include_encodings=_GUESSED, max_bytes=len(content) + 1)["encoding"] or "utf-8"
        grid.settle(
            encoding={"ascii": "utf-8", "utf-8-sig": "utf-8", "windows-1252": "cp1252"}.get(
                found.lower(), found.lower()
            )
        )
    try:
        text = content.decode(str(grid.options.encoding))
    except UnicodeError:
        raise problem("binary" if b"\0" in content else "encoding", encoding=grid.options.encoding) from None
    if "\0" in text:
        raise problem("binary")
    text = _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise problem("too_long", limit=MAX_LINES)
    return text


def read_text(text: str, grid: Grid) -> Grid:
    if not grid.options.separator and (points := _points(text)):
        grid.settle(header=False, decimal="point")
        return grid.fill(points)
    first = list(islice((line[:3000] for line in _lines(text) if line.strip()), 200))
    grid.settle(separator=guess_separator(first))
    separator = str(grid.options.separator)
    for line in io.StringIO(text):
        if comment := _COMMENT.match(line):
            grid.comment = next(_cut([line[comment.end() :]], separator), Row(0, [])).cells
        elif line.strip():
            break
    return grid.fill(_cut(_lines(text), separator, strict=True))


def guess_separator(lines: list[str]) -> str:
    """The mark that gives most lines one width. Baskets and triangles are ragged, so merely being there counts too.

    Spaces also occur inside names, so they separate only when no other mark does.
    """
    cut = {name: [row.cells for row in _cut(lines, name) if any(row.cells)] for name in SEPARATORS}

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


def _lines(text: str) -> Iterator[str]:
    """Comments and ruled lines are emptied, so that line numbers stay true."""
    for line in io.StringIO(text):
        yield "\n" if _COMMENT.match(line) or _RULE.match(line) else line


def _cut(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[Row]:
    mark = _MARKS[separator]
    if pattern := _REWRITTEN.get(separator):
        lines = (pattern.sub(lambda found: found[1] or mark, line.strip()) + "\n" for line in lines)
    if strict:
        lines = _narrow(lines, mark)
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if strict and reader.line_num > line and _swallowed(cells, mark):
                raise problem("quote", line=line)
            yield Row(line, unguarded(cells))
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise problem("long_cell", line=line) from None


def _narrow(lines: Iterable[str], mark: str) -> Iterator[str]:
    """A line with more cells than any spreadsheet has is refused before it is cut up."""
    for line in lines:
        if len(line) > _WIDEST and line.count(mark) > _WIDEST:
            check_columns(_WIDEST)
        yield line


def _swallowed(cells: list[str], mark: str) -> bool:
    """A quote that is never closed takes the following rows into its cell."""
    return cells[-1].endswith("\n") or any(mark != " " and cell.count(mark) >= cell.count("\n") > 1 for cell in cells)


def unguarded(cells: list[str]) -> list[str]:
    """Without stray spaces, or the apostrophe that keeps a spreadsheet from taking text for a formula."""
    cells = list(map(str.strip, cells))
    if "'" in "".join(cells):
        return [cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell for cell in cells]
    return cells


def _points(text: str) -> list[Row]:
    """Points as an exam paper lists them: A1(2, 10), A2(2, 5)."""
    rows, at = [], 0
    while len(text) < 100_000 and (point := _POINT.match(text, at)):
        cells = [point[1]] * bool(point[1]) + re.split(r"\s*[,，]\s*", point[2].strip())
        rows.append(Row(text.count("\n", 0, point.end()) + 1, cells))
        at = point.end()
    return [] if text[at:].strip(" \n,，;；") else rows
