"""Scores as a book prints them."""

import math
from fractions import Fraction

from dm_core.steps import Floats, Ints, Model
from dm_viz.text import tex
from dm_viz.views.grid import Grid, left_out

from .view import LinkView, best, decimals

ROWS = 9
"""Of a table in the side column, under a sentence and a formula."""


def score_table(
    view: LinkView[Model], pages: Ints, by: Floats, columns: dict[str, Floats], rows: int = ROWS, common: bool = False
) -> Grid:
    """Columns (n,) for some pages: all of them in order, or else those that are greatest `by` a score."""
    fits = len(pages) <= rows + 1  # a whole table needs no footnote
    shown = pages if fits else pages[best(by[pages], rows)]
    texts = [(fits and fractions(c[shown], common)) or decimals(c[shown]) for c in columns.values()]
    cells = list(zip(view.labels(shown, 90 if len(columns) > 3 else 160), *texts, strict=True))
    return Grid([view.say("web.page"), *columns], cells, foot=left_out(view.say, len(shown), len(pages), "web.more"))


def fractions(values: Floats, common: bool) -> list[str] | None:
    """The values as fractions, if they all are, with a small `common` denominator or in their lowest terms."""
    near = [Fraction(value).limit_denominator(4500) for value in values.tolist()]
    bottom = math.lcm(*(fraction.denominator for fraction in near))
    if bottom > 4500 or any(abs(fraction - value) > 1e-13 for fraction, value in zip(near, values, strict=True)):
        return None
    return [f"{f * bottom}/{bottom}" if common and f.denominator > 1 else str(f) for f in near]


def term(value: float) -> str:
    """A number in a formula: a short fraction, or four decimals."""
    return tex.ratio(value, 4, 300) if value > 1e-6 else tex.n(value)
