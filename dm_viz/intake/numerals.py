"""Numbers as people write them: 1.5, 1,5, 1 234,50, −2, $12, 45%."""

import math
import re
import unicodedata
from collections.abc import Iterable

from dm_viz.intake.limits import MAX_NUMBER
from dm_viz.intake.raw import RawTable, doubt
from dm_viz.text.words import Phrase

NO_NUMBER = re.compile(r"(?i)n[/.]?a\.?|<na>|nan|null|none|nil|[-–—]+|[.？]|#[a-z/0]+[!?]|#n/a")
"""Missing among numbers; anywhere else these are categories like any other."""
_UNITS = r"[%$€£¥Kkgm°元万岁]|kg|cm|mm|km|°C|°F"
_AMOUNT = re.compile(rf"([+-]?)([$€£¥]?) ?([-+0-9.,' eE]*[0-9.]) ?({_UNITS})?")
_OWED = re.compile(r"\(([$€£¥]?[0-9][0-9.,]*)\)|([0-9][0-9.,]*)-")
"""Accounts write −3.5 as (3.5) or 3.5-."""
_FORMS = {
    decimal: re.compile(
        rf"[+-]?(([0-9]+|[1-9][0-9]{{0,2}}([{group}' ][0-9]{{3}})+)([{mark}][0-9]*)?|[{mark}][0-9]+)([eE][+-]?[0-9]+)?"
    )
    for decimal, mark, group in (("point", ".", ","), ("comma", ",", "."))
}
_SIMPLE = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_PLAIN = {"point": str.maketrans("", "", ",' "), "comma": str.maketrans(",", ".", ".' ")}


def amount(cell: str, decimal: str | None) -> tuple[float, str] | None:
    """The number in a cell and its unit."""
    if len(cell) > 120:
        return None
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-").replace("’", "'")
    if owed := _OWED.fullmatch(cell):
        cell = "-" + (owed[1] or owed[2])
    decimal = decimal or "point"
    if not (parts := _AMOUNT.fullmatch(cell)) or not _FORMS[decimal].fullmatch(digits := parts[1] + parts[3]):
        return None
    value = float(digits.translate(_PLAIN[decimal]))
    return (value, parts[2] + (parts[4] or "")) if abs(value) <= MAX_NUMBER else None


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    if _SIMPLE.fullmatch(cell):
        return True
    return amount(cell, "point") is not None or amount(cell, "comma") is not None


def is_gap(cell: str, raw: RawTable) -> bool:
    """Whether a cell would be a missing value among numbers."""
    return not cell or cell in raw.options.missing or NO_NUMBER.fullmatch(cell) is not None


def is_fraction(cell: str) -> bool:
    """A measurement, which is unlikely to be the name of an item or a node."""
    return re.fullmatch(r"[-−]?[0-9]*[.,][0-9]+", cell) is not None


def ratio(cell: str) -> float | None:
    """The value of 1/3 or ⅓. In a table such a cell may be a date, so it is a number only where one is due."""
    found = re.fullmatch(r"(-?[0-9]{1,9})[/⁄]([1-9][0-9]{0,8})", unicodedata.normalize("NFKC", cell[:30]))
    return int(found[1]) / int(found[2]) if found else None


def either_amount(cell: str, raw: RawTable) -> float | None:
    """A weight or a quantity, with either decimal mark. A gap is 0."""
    if is_gap(cell, raw):
        return 0.0
    found = amount(cell, "point") or amount(cell, "comma")
    return found[0] if found else ratio(cell)


def spelled(value: float) -> str:
    """The shortest text that reads back as the same number; empty for a missing one."""
    return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")


def settle_decimal(cells: Iterable[str], raw: RawTable) -> None:
    """Go by the cells that can be read only one way. Alone, 1,234 could be either."""
    if raw.options.decimal:
        return
    marked = [cell for cell in dict.fromkeys(cells) if "," in cell or "." in cell]
    readings = (
        [(cell, amount(cell, "point"), amount(cell, "comma")) for cell in marked] if "," in "".join(marked) else []
    )
    lead = sum((comma is not None) - (point is not None) for _, point, comma in readings)
    either = next((cell for cell, point, comma in readings if point and comma and "," in cell), None)
    if either and not lead:
        if raw.options.separator != "comma":
            fixes = [(Phrase(f"intake.fix.{mark}"), {"--decimal": mark}) for mark in ("comma", "point")]
            raise doubt("decimal", *fixes, value=either)
        raw.note("thousands", value=either)
    raw.settle(decimal="comma" if lead > 0 else "point")
