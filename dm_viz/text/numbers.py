"""Numbers as a book prints them."""

import math
from collections.abc import Iterable


def num(value: float, places: int = 3) -> str:
    """At most `places` decimals, without trailing zeros. A small value keeps `places` significant digits."""
    value = float(value)
    size = abs(value)
    if places and 0.1 <= size < 1e9:
        return f"{value:.{places}f}".rstrip("0").rstrip(".").replace("-", "−")
    if 1e9 <= size < 1e13:
        # Timestamps differ only in their last digits.
        return f"{value:.{min(places, 1)}f}".removesuffix(".0").replace("-", "−")
    if not math.isfinite(value):
        return "—" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if size < 1e-12:
        return "0"
    if size < 0.01 or size >= 1e9:
        text = f"{value:.{max(places, 2)}g}"
    else:
        text = f"{value:.{places}f}"
        text = text.rstrip("0").rstrip(".") if places else text
    return "0" if text == "-0" else text.replace("-", "−")


def fixed(value: float, places: int = 3) -> str:
    """Exactly `places` decimals, for columns of figures and for values such as 0.940."""
    if not math.isfinite(value) or abs(value) >= 1e9:
        return num(value)
    return f"{value:z.{places}f}".replace("-", "−")


def percent(share: float) -> str:
    return f"{num(100 * share, 1)}%"


def point(values: Iterable[float], places: int = 3, most: int = 6) -> str:
    """(1, 2.5), with the coordinates after the first `most` left out."""
    shown = [num(value, places) for value in values]
    return f"({', '.join(shown if len(shown) <= most else [*shown[:most], '…'])})"


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
