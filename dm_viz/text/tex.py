"""Pieces of LaTeX for the working. Numbers can go in as `n(value)`; any name must go in as `text(name)`."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from dm_viz.text.names import shortened
from dm_viz.text.numbers import num

_SPECIAL = "\\{}$&#%^_~`'\"-<>*"
HIDE = {ord(character): 0xF0000 + ord(character) for character in _SPECIAL}
"""Characters that mean something to LaTeX travel through it as private-use characters, and are put back afterwards."""
SHOW = {hidden: chr(plain) for plain, hidden in HIDE.items()}


def text(name: str) -> str:
    """Any text at all, as text."""
    printable = "".join(character if character.isprintable() else " " for character in name)
    return rf"\text{{{printable.translate(HIDE)}}}"


def short(name: str, width: float = 60) -> str:
    """A name as text, shortened to so many pixels of 13-pixel type."""
    return text(shortened(name, width / 13))


def n(value: float, places: int = 3) -> str:
    shown = num(value, places).replace("−", "-").replace("∞", r"\infty")
    return re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", shown)


def term(value: float, places: int = 3) -> str:
    """A number that follows an operator or is raised to a power: bracketed when negative or in scientific form."""
    shown = n(value, places)
    return f"({shown})" if shown.startswith("-") or "times" in shown else shown


def frac(top: object, bottom: object) -> str:
    top, bottom = (part if isinstance(part, str) else n(float(str(part))) for part in (top, bottom))
    return rf"\frac{{{top}}}{{{bottom}}}"


def quotient(top: float, bottom: float, places: int = 3) -> str:
    """3/4 = 0.75."""
    return f"{frac(top, bottom)} = {n(top / bottom, places)}"


def ratio(value: float, places: int = 3, most: int = 100) -> str:
    """As a fraction if it is one with a denominator up to `most`, and otherwise in decimals."""
    near = Fraction(value).limit_denominator(most)
    if near.denominator == 1 or abs(near - value) > 1e-12:
        return n(value, places)
    return ("-" if near < 0 else "") + frac(abs(near.numerator), near.denominator)


def vector(values: Iterable[float], places: int = 3, most: int = 4) -> str:
    shown = [n(value, places) for value in values]
    return "(" + r",\ ".join(shown if len(shown) <= most else [*shown[:most], r"\dots"]) + ")"


def total(terms: Sequence[str], most: int = 6, sign: str = "+") -> str:
    """a + b + c, with the middle of a long sum left out."""
    return f" {sign} ".join(terms if len(terms) <= most else [*terms[: most - 2], r"\cdots", terms[-1]]) or "0"


def added(values: Iterable[float], most: int = 6, places: int = 3) -> str:
    """The `total` of numbers, none of which is negative."""
    return total([n(value, places) for value in values], most)


def squared_gaps(a: Iterable[float], b: Iterable[float], most: int = 4) -> str:
    """(a₁ − b₁)² + (a₂ − b₂)²."""
    return total([f"({n(one)} - {term(other)})^2" for one, other in zip(a, b, strict=True)], most)


def euclidean(a: Iterable[float], b: Iterable[float]) -> str:
    """√((a₁ − b₁)² + (a₂ − b₂)²)."""
    return rf"\sqrt{{{squared_gaps(a, b, 3)}}}"


def distance(a: str, b: str, width: float = 60) -> str:
    """d(a, b), for two names."""
    return f"d({short(a, width)}, {short(b, width)})"
