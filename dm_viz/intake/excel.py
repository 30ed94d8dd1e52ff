"""One sheet of an Excel workbook."""

import io
import re
import zipfile
import zlib
from typing import Any, TypeAlias

from dm_viz.intake.limits import MAX_COLUMNS, check_size
from dm_viz.intake.numerals import spelled
from dm_viz.intake.plain import unguarded
from dm_viz.intake.raw import RawRow, RawTable, refusal

CellAt: TypeAlias = tuple[int, int]
XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_AREA = 10_000_000
_FILLED = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)([0-9]{1,12})["'][^<>]*+(?<!/)>""")


def read_excel(content: bytes, raw: RawTable) -> RawTable:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(XLSX):
            _check_archive(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        raw.sheets = tuple(book.sheet_names)
        if raw.options.sheet not in (None, *raw.sheets):
            raise refusal("sheet", sheet=raw.options.sheet, sheets=raw.sheets)
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        wanted = [raw.options.sheet] if raw.options.sheet else shown
        sheets = (book.get_sheet_by_name(name, load_merged_cells=True) for name in wanted)
        sheet = next((sheet for sheet in sheets if sheet.start is not None), None)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, UnicodeError):
        raise refusal("excel") from None
    if sheet is None or sheet.start is None:
        raise refusal("empty")
    raw.settle(sheet=sheet.name)
    if len(raw.sheets) > 1:
        raw.note("sheet", sheet=sheet.name, sheets=raw.sheets)
    rows = sheet.to_python()
    if _spread(rows, sheet.merged_cell_ranges, sheet.start):
        raw.note("spread")
    lines = enumerate(rows, sheet.start[0] + 1)
    return raw.fill(RawRow(line, unguarded(list(map(cell_text, cells)))) for line, cells in lines)


def _spread(rows: list[list[Any]], merged: list[tuple[CellAt, CellAt]], start: CellAt) -> bool:
    """Copy each merged cell's value to all that it covers, but not a title's. Returns whether there was any."""
    room, copied = len(rows) * len(rows[0]), False
    titles = [len(row) - row.count("") < 2 for row in rows] if merged else []
    for first, last in merged:
        down, across = (
            range(first[axis] - start[axis], min(last[axis] - start[axis] + 1, size))
            for axis, size in enumerate((len(rows), len(rows[0])))
        )
        if not down or not across or min(down[0], across[0]) < 0 or (len(across) > 1 and titles[down[0]]):
            continue
        room -= len(down) * len(across)
        if room < 0:
            # The ranges overlap.
            raise refusal("excel")
        for row in down:
            rows[row][across[0] : across[-1] + 1] = [rows[down[0]][across[0]]] * len(across)
        copied = True
    return copied


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return spelled(value)
    return str(value).upper() if isinstance(value, bool) else "" if value is None else str(value)


def _check_archive(content: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one cell in a far corner would take all the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(sum(part.file_size for part in archive.infolist()), "too_big_unpacked")
        if "xl/workbook.xml" not in archive.namelist():
            raise refusal("binary")
        for part in archive.infolist():
            with archive.open(part) as stream:
                cells = _FILLED.findall(stream.read(part.file_size + 1))
            width = max(map(_column_number, {letters for letters, _ in cells}), default=0)
            height = max((int(row) for _, row in cells), default=0)
            if width * height > MAX_AREA:
                raise refusal("sheet_area", rows=height, columns=width, limit=MAX_COLUMNS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:7].upper())))
