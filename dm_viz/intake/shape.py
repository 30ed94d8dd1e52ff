"""Finding the rectangle in a sheet of rows: its titles, its header and its width."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from dm_viz.intake import names
from dm_viz.intake.limits import check_columns
from dm_viz.intake.numerals import is_gap, is_number
from dm_viz.intake.raw import Fix, RawRow, RawTable, excerpt, refusal, trimmed
from dm_viz.text.words import Phrase

MOST_TITLES = 12
_UNIT = re.compile(r"[(\[（][^0-9].*[)\]）]|-?|%|[kcm]?[mgs]|°[CF]|years?")
_DOTS = ("...", "…", "……", "⋮", "⋯")
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|合计|总计|总和|小计)[:：]?")
_STATISTIC = re.compile(
    r"(?i)((overall )?(average|mean)s?( value| score)?|avg|median|variance|s\.?d|std?[ .]*(dev)?|standard deviation"
    r"|平均[值数分]?|均值|中位数|方差|标准差)[.:：]?"
)
_EXTREME = re.compile(r"(?i)(min|max)(imum)?[.:：]?|count|最[大小]值")


def usual_width(rows: Sequence[RawRow]) -> int:
    """Among equally common widths, that of the later rows, since titles come first."""
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]


def is_lone(cells: list[str]) -> bool:
    """Text in the first cell and nothing else."""
    return not any(cells[1:]) and not is_number(cells[0])


def drop_margin(raw: RawTable) -> None:
    """Leave out the empty columns to the left of everything."""
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in raw.head)
    if margin and not raw.declared:
        raw.fill(RawRow(line, cells[margin:] if not any(cells[:margin]) else cells) for line, cells in raw.rows())


def set_apart(rows: Sequence[RawRow]) -> int:
    """How many rows at the top stand above an empty line, when no such line follows soon."""
    gaps = [i for i in range(1, min(len(rows), 2 * MOST_TITLES)) if rows[i].line > rows[i - 1].line + 1]
    return gaps[0] if len(gaps) == 1 and gaps[0] <= min(4, len(rows) - 3) else 0


def numeric_columns(rows: Sequence[RawRow], raw: RawTable) -> list[int]:
    """The columns in which most of these rows have a number."""
    votes: Counter[int] = Counter()
    for row in rows[:60]:
        for column, cell in enumerate(row.cells):
            if not is_gap(cell, raw):
                votes[column] += 1 if is_number(cell) else -1
    return [column for column, lead in votes.items() if lead > 0]


def has_header(rows: Sequence[RawRow], raw: RawTable) -> bool:
    """A header has words above numbers, or else words that do not come again in their columns."""
    first = rows[0].cells
    body = [row for row in rows[1:] if row.cells != first]
    if not body:
        return not any(map(is_number, first))
    if len(first) == usual_width(body) - 1 and not any(map(is_number, first)):
        return True
    if not first[0] and names.counts_up(first[1:]) and len(first) > 2:
        return True
    again = any(cell == other for row in body for cell, other in zip(first, row.cells, strict=False) if cell)
    above = [first[c] for c in numeric_columns(body, raw) if c < len(first) and not is_gap(first[c], raw)]
    if above:
        words = sum(not is_number(cell) for cell in above)
        return 2 * words >= len(above) or (not again and (words > 0 or bool(names.ID.fullmatch(first[0]))))
    return not again


def _is_units(rows: Sequence[RawRow], raw: RawTable) -> bool:
    """Whether the first of these rows gives units, as in "(cm), (kg)", above columns of numbers."""
    cells, numeric = rows[0].cells, numeric_columns(rows[1:], raw)
    return (
        bool(numeric)
        and all(_UNIT.fullmatch(cell) for cell in cells)
        and any(c < len(cells) and cells[c] for c in numeric)
    )


def count_titles(raw: RawTable) -> int:
    rows = raw.head
    width = usual_width(rows)
    numeric = numeric_columns(rows[1:], raw)
    wide = width > 1 and sum(not is_lone(row.cells) for row in rows) > len(rows) / 2

    def wordy(cells: list[str]) -> bool:
        return all(c < len(cells) and not is_number(cells[c]) and not is_gap(cells[c], raw) for c in numeric)

    def is_title(at: int) -> bool:
        cells, below = trimmed(rows[at].cells), rows[at + 1].cells
        if wide and is_lone(cells):
            return True
        if _is_units(rows[at + 1 :], raw):
            return False
        fits = len(cells) <= width <= len(rows[at].cells)
        doubtful = not fits or 2 * len(cells) <= width or at < set_apart(rows) or len(numeric) > 1
        if not doubtful or all(map(is_number, cells)):
            return False
        if len(numeric) > 1 and wordy(below):
            return True
        if fits and 2 * len(cells) > width and at >= set_apart(rows):
            return False
        return at + 2 < len(rows) and (wordy(below) if numeric else is_lone(below) or has_header(rows[at + 1 :], raw))

    last = min(MOST_TITLES, len(rows) - 1)
    return next((at for at in range(last) if not is_title(at)), 0 if last == MOST_TITLES else last)


def rectangle(raw: RawTable) -> tuple[list[str], Iterator[RawRow]]:
    """The header, which has empty names where the file has none, and rows of the same width."""
    # Above rows of categories, a comment such as "% fat,kind" is a likelier header than the first of them.
    is_named = "".join(raw.comment).startswith(("%", "#")) and not numeric_columns(raw.head[1:], raw)
    header = raw.take_header(not is_named and has_header(raw.head, raw))
    if header and _is_units(raw.head, raw):
        units = raw.head.pop(0)
        raw.note("asides", lines=[units.line], text=excerpt(" ".join(units.cells)))
    width = usual_width(raw.head)
    if not header and len(raw.comment) == width and not any(map(is_number, raw.comment)):
        header = raw.comment
    if header and len(header) == width - 1 and any(len(trimmed(row.cells)) == width for row in raw.head):
        first = [row.cells[0] for row in raw.head]
        if len(set(first)) < len(first) or (is_number(first[0]) and not names.counts_up(first)):
            raise refusal("ragged", line=raw.head[0].line, count=width, width=len(header))
        header = ["", *header]
    if raw.options.separator == "space" and all(len(row.cells) == width < len(header) for row in raw.head):
        fix = Phrase("intake.fix.no_header"), {"--skip": str((raw.options.skip or 0) + 1), "--header": "false"}
        raise refusal("spaced_header", fix, count=len(header), width=width)
    width = max(len(trimmed(header)), min(len(header) or width, max(len(trimmed(row.cells)) for row in raw.head)))
    check_columns(width, raw.kinds)
    header = (header + [""] * width)[:width]
    return header, _even(raw, header)


def _even(raw: RawTable, header: list[str]) -> Iterator[RawRow]:
    width, named = len(header), any(header)
    short: list[int] = []
    asides: list[RawRow] = []
    for row in raw.rows():
        line, cells = row
        is_aside = width > 1 and not any(cells[1:]) and (len(cells) == 1 or " " in cells[0]) and is_lone(cells)
        if is_aside or cells[0] in _DOTS or (named and cells[:width] == header):
            asides.append(row)
        elif len(cells) == width:
            yield row
        elif any(cells[width:]) or (len(cells) < width and raw.options.separator in ("space", "aligned")):
            raise refusal("ragged", line=line, count=len(trimmed(cells)), width=width)
        else:
            if len(cells) < width:
                short.append(line)
            yield RawRow(line, (cells + [""] * width)[:width])
    if short:
        raw.note("short", lines=short)
    if asides:
        raw.note("asides", lines=[row.line for row in asides], text=excerpt(asides[0].cells[0]))


def without_summary(rows: list[RawRow], raw: RawTable) -> list[RawRow]:
    """Without the last rows if they give totals, averages and the like. Max alone may be someone's name."""

    def title(row: RawRow) -> str:
        return next(filter(None, row.cells))

    def sums_up(row: RawRow) -> bool:
        if _TOTAL.fullmatch(title(row)):
            return True
        words = [cell for cell in row.cells if not is_gap(cell, raw) and not is_number(cell)]
        is_figures = words == [title(row)] and any(map(is_number, row.cells[row.cells.index(words[0]) :]))
        return is_figures and bool(_STATISTIC.fullmatch(words[0]) or _EXTREME.fullmatch(words[0]))

    end = len(rows)
    while end > max(2, len(rows) - MOST_TITLES) and sums_up(rows[end - 1]):
        end -= 1
    titles = {title(row) for row in rows[end:]}
    if all(map(_EXTREME.fullmatch, titles)) or any(title(row) in titles for row in rows[:end]):
        return rows
    raw.note("asides", lines=[row.line for row in rows[end:]], text=title(rows[end]))
    return rows[:end]


def as_layout(layout: str) -> Fix:
    return Phrase("intake.fix.layout", layout=Phrase(f"intake.layout.{layout}")), {"--layout": layout}
