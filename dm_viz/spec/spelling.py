"""Settings as text: the one spelling that links, the command line and the page's fields share."""

import json
import math
import re
from fractions import Fraction

import numpy as np

from dm_core.steps import Floats

LARGEST = 1e100
"""Squares and sums of numbers up to this size stay finite."""
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(ord("！"), ord("～") + 1)} | {ord("−"): ord("-")}
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,\s'])\d{3}(\1\d{3})*(\.\d*)?")
_TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class Ambiguous(ValueError):
    """1,500 is fifteen hundred to some and one and a half to others."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.thousands, self.decimal = float(text.replace(",", "")), float(text.replace(",", "."))


def spell(value: object) -> str:
    """A switch is true or false, and a list a,b,c. A list that would not read back so, as a nested one, is JSON."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        parts = [spell(item) for item in value]
        is_nested = any(np.iterable(item) and not isinstance(item, str) for item in value)
        text = ",".join(parts)
        if is_nested or re.search(r"^[(（]|[,，、\[]", "".join(parts)) or items(text) != parts:
            return as_json(value)
        return text
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0") if value else "0"
    return "" if value is None else str(value)


def as_json(value: object) -> str:
    """With no spaces, and numbers spelt as they are alone."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list | tuple | np.ndarray):
        return f"[{','.join(map(as_json, value))}]"
    return "null" if value is None else spell(value)


def folded(word: str) -> str:
    """What is left of a word to compare, once its letter case, width and kind of gap no longer count."""
    return re.sub(r"[\s_-]+", "-", _ascii(word).casefold())


def number(text: str, is_count: bool = False) -> float:
    """0.25, 0,25, 1/4, 25%, 1,234.5 or inf. 1,000 is a thousand if it is a count, and otherwise Ambiguous."""
    text = _ascii(text).replace("∞", "inf").replace("。", ".")
    if not is_count and _TWO_WAYS.fullmatch(text):
        raise Ambiguous(text)
    top, slash, bottom = text.removesuffix("%").partition("/")
    value = _decimal(top)
    if slash:
        value = _divided(value, _decimal(bottom))
    if text.endswith("%"):
        value = _divided(value, 100)
    return value or 0.0  # Never −0.


def _decimal(text: str) -> float:
    text = text.strip()
    if grouped := _GROUPED.fullmatch(text):
        return float(text.replace(grouped[1], ""))
    return float(text.replace(",", "."))


def _divided(top: float, bottom: float) -> float:
    """As on paper, so that 0.7% is the very same number as 0.007."""
    if not bottom or not math.isfinite(top / bottom):
        raise ValueError(f"{top}/{bottom}")
    return float(Fraction(str(top)) / Fraction(str(bottom)))


def items(text: str) -> list[str]:
    """The parts of a,b,c, or of a JSON list when a part holds a comma."""
    if text.startswith("["):
        parts = _json_list(text)
        if any(isinstance(part, list) and len(part) > 1 for part in parts):
            raise ValueError(text)
        return list(map(spell, parts))
    return [part.strip() for part in re.split("[,，、]", text)] if text else []


def numbers(text: str) -> Floats:
    """A list of finite numbers, or nested lists of one shape."""
    text = _ascii(text)
    return _finite(nested(text) if text.startswith(("[", "(")) else [number(part) for part in items(text)])


def arrays(text: str) -> list[Floats]:
    """A list of arrays whose shapes may differ, such as a network's layers."""
    return [_finite(part) for part in nested(text)]


def nested(text: str) -> list[object]:
    """JSON lists. Round brackets will do, and so will (1,2),(3,4) without the outer pair."""
    pieces = re.split(r'("(?:[^"\\]|\\.)*")', text)
    # Every other piece is a name in quotes, which is left as it is.
    pieces[::2] = [_ascii(piece).replace("(", "[").replace(")", "]") for piece in pieces[::2]]
    parts = _json_list(f"[{''.join(pieces)}]")
    return parts[0] if len(parts) == 1 and isinstance(parts[0], list) else parts


def _json_list(text: str) -> list[object]:
    try:
        return list(json.loads(text))
    except RecursionError as error:
        raise ValueError(text) from error


def _finite(values: object) -> Floats:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, OverflowError) as error:
        raise ValueError(values) from error
    if not (np.abs(array) <= LARGEST).all():
        raise ValueError(values)
    array[array == 0] = 0  # Never −0.
    return array


def _ascii(text: str) -> str:
    """Full-width digits and brackets, and the minus sign that the screen shows, as a parser wants them."""
    return text.translate(_HALF_WIDTH).strip()
