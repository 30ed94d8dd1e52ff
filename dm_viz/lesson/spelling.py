"""Settings as text: the one spelling that links, the command line and the page's fields share."""

import json
import re
import unicodedata

import numpy as np

from dm_core.steps import Floats

LARGEST = 1e100
"""Squares and sums of numbers up to this size stay finite."""


def spell(value: object) -> str:
    """A switch is true or false, a list a,b,c, and a nested list JSON."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        parts = [spell(item) for item in value]
        if any(np.iterable(item) and not isinstance(item, str) for item in value) or re.search(
            r"[,，、\[]", "".join(parts)
        ):
            return json.dumps(value, default=lambda array: array.tolist(), ensure_ascii=False, separators=(",", ":"))
        return ",".join(parts)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def number(text: str) -> float:
    """0.25, 0,25, 1/4, 25% or inf."""
    text = _ascii(text).replace(",", ".").replace("∞", "inf")
    top, slash, bottom = text.removesuffix("%").partition("/")
    divisor = (float(bottom) if slash else 1) * (100 if text.endswith("%") else 1)
    if not divisor:
        raise ValueError(text)
    return float(top) / divisor


def items(text: str) -> list[str]:
    """The parts of a,b,c, or of a JSON list when a part holds a comma."""
    if text.startswith("["):
        return [spell(item) for item in _json_list(text)]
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
    parts = _json_list("[" + _ascii(text).replace("(", "[").replace(")", "]") + "]")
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
    return array


def _ascii(text: str) -> str:
    """Full-width digits and brackets, and the minus sign that the screen shows, as a parser wants them."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip()
