"""Numbers as a book prints them."""

import math
from collections.abc import Iterable
from fractions import Fraction


def is_dust(value: float) -> bool:
    """Whether a value is only what rounding left of a zero, as 0.1 + 0.2 − 0.3 leaves 5.55e−17.

    Size cannot tell, since data may be that small. But what is left is a few units of the last binary place, so it has
    few binary digits. A mean of such values has the digits of a simple fraction, and a length those of its root.
    A value that was measured or multiplied out has such digits by a chance of about one in a hundred thousand.
    """
    if abs(value) >= 1e-12:
        return False
    digits, _ = math.frexp(value)
    return (digits * 2**24).is_integer() or _is_simple(digits) or _is_simple(digits**2)


def _is_simple(value: float) -> bool:
    return math.isclose(Fraction(value).limit_denominator(50_000), value, rel_tol=1e-15)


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
    if not size or is_dust(size):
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


def measured(value: float, places: int = 3) -> str:
    """As `fixed`, for a value in the data's units, which may be too small to show in so many decimals."""
    return num(value) if round(value, places) == 0 and not is_dust(value) else fixed(value, places)


def percent(share: float) -> str:
    return f"{num(100 * share, 1)}%"


def point(values: Iterable[float], places: int = 3, most: int = 6) -> str:
    """(1, 2.5), with the coordinates after the first `most` left out."""
    shown = [num(value, places) for value in values]
    return f"({', '.join(shown if len(shown) <= most else [*shown[:most], '…'])})"


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
