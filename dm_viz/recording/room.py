"""Which numbers pass for a blank: those that rounding by hand can give, short of any slip or rival."""

import math
from bisect import bisect_left, bisect_right
from numbers import Integral
from typing import NamedTuple

import numpy as np

from dm_viz.lesson.hand import HALF, ROUNDERS, last_place
from dm_viz.lesson.questions import Blank, Question

DUST = 1e-9
"""Floating point's own error, as a share."""
ZERO = 1e-12
"""What cancellation leaves of a zero."""
GUESSES = (0.0, 1.0)
OTHER_ROUTES = 1.3
"""A student who writes down more figures than the `Hand` did can be further out."""


class Room(NamedTuple):
    low: float
    high: float
    reach: float
    """How far rounding could go if no wrong number stood in the way. Between, the student is asked for more digits."""
    rivals: list[float]
    """The nearest wrong number on each side. A rounding that fits one of them too is not enough."""


class Marker:
    """Gives the room of each numeric blank of a question."""

    def __init__(self, question: Question) -> None:
        answers = [float(blank.answer) for blank in question.blanks if not isinstance(blank.answer, str | frozenset)]
        self.rivals = sorted({*answers, *GUESSES})
        self.is_tiny = max(map(abs, answers), default=0) < HALF

    def room(self, blank: Blank) -> Room:
        assert not isinstance(blank.answer, str | frozenset)
        answer = float(blank.answer)
        if isinstance(blank.answer, Integral):
            return Room(answer, answer, 0, [])
        is_small = (self.is_tiny or blank.never_zero) and abs(answer) > ZERO
        unit = last_place(abs(answer)) if is_small else 2 * HALF
        rounders, everyone = _extremes(blank, answer)
        # The figures that rounding really gives always pass, even if a slip gives one of them too.
        sure = [*rounders, *(_rounded(value, unit) for value in rounders)]
        cut_off = math.trunc(answer / unit * (1 + DUST)) * unit
        low = min(answer + OTHER_ROUTES * (everyone[0] - answer) - unit / 2, cut_off)
        high = max(answer + OTHER_ROUTES * (everyone[1] - answer) + unit / 2, cut_off)
        reach, (below, above) = max(answer - low, high - answer), self._nearest(blank, answer)
        low, high = max(low, answer - _share(answer - below, unit)), min(high, answer + _share(above - answer, unit))
        if is_small:
            sure = [value for value in sure if value * answer > 0]
        rivals = [rival for rival in (below, above) if math.isfinite(rival)]
        return Room(min(low, *sure), max(high, *sure), reach, rivals)

    def _nearest(self, blank: Blank, answer: float) -> tuple[float, float]:
        """The greatest wrong number below the answer, and the least above it."""
        dust = DUST * abs(answer) + ZERO
        first, last = bisect_left(self.rivals, answer - dust), bisect_right(self.rivals, answer + dust)
        slips = [wrong for wrong in blank.slips.values() if not isinstance(wrong, str | frozenset)]
        wrong = [*self.rivals[max(first - 1, 0) : last + 1], *map(float, (*slips, *blank.rivals))]
        below = max((value for value in wrong if value < answer - dust), default=-math.inf)
        above = min((value for value in wrong if value > answer + dust), default=math.inf)
        return below, above


def _extremes(blank: Blank, answer: float) -> tuple[tuple[float, float], tuple[float, float]]:
    """The least and the greatest result of the students who round, and of them all."""
    if blank.worked is None:
        return (answer, answer), (answer, answer)
    # A student whose rounding led to a division by zero has no result.
    results = np.where(np.isfinite(blank.worked), blank.worked, answer).tolist()
    rounders = [answer, *results[:ROUNDERS]]
    return (min(rounders), max(rounders)), (min(answer, *results), max(answer, *results))


def _share(gap: float, unit: float) -> float:
    """The answer's part of the gap to a wrong number, which keeps its own rounding and at least a quarter."""
    return max(gap / 2, min(gap * 3 / 4, gap - 0.51 * unit))


def _rounded(value: float, unit: float) -> float:
    return math.copysign(math.floor(abs(value) / unit + 0.5 + 1e-7) * unit, value)
