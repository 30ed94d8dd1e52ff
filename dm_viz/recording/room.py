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
USUAL = ROUNDERS // 4
"""A figure is usual if so many rounders get it, or the one who rounds everything does."""
FAR = 0.03
"""Another route is right within this much of the answer, or this share of an answer above 1."""


class Room(NamedTuple):
    low: float
    high: float
    reach: float
    """How far rounding could go if no wrong number stood in the way. Between, the student is asked for more digits."""
    rivals: list[float]
    """The nearest wrong number on each side. A rounding that fits one of them too is not enough."""
    excused: list[float]
    """Figures that rounding can give, but that are too far out or are a slip's too. They need more digits as well."""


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
            return Room(answer, answer, 0, [], [])
        is_small = (self.is_tiny or blank.never_zero) and abs(answer) > ZERO
        unit = last_place(abs(answer)) if is_small else 2 * HALF
        results = _results(blank, answer)
        rounders = [answer, *results[:ROUNDERS]]
        far = min(FAR, abs(answer) / 2) if is_small and abs(answer) < 1 else FAR * max(1, abs(answer))
        # One who rounds a figure away altogether gets 0 or 1.
        others = [x for x in results[ROUNDERS:] if abs(x - answer) <= far and abs(x * (1 - x)) > ZERO * unit]
        near = [*rounders, *others]
        least, most = min(near), max(near)
        cut_off = math.trunc(answer / unit * (1 + DUST)) * unit
        low = min(answer + OTHER_ROUTES * (least - answer) - unit / 2, cut_off)
        high = max(answer + OTHER_ROUTES * (most - answer) + unit / 2, cut_off)
        reach, (below, above) = max(answer - low, high - answer), self._nearest(blank, answer)
        low, high = max(low, answer - _share(answer - below, unit)), min(high, answer + _share(above - answer, unit))
        # The room holds all that the rounders get, even if a wrong number lies among them.
        sure = [x for end in (min(rounders), max(rounders)) for x in (end, _rounded(end, unit))]
        if is_small:
            sure = [x for x in sure if x * answer > 0]
        low, high = min(low, *sure), max(high, *sure)
        strays = {_rounded(x, unit) for x in results if not least <= x <= most and abs(x) * DUST < unit}
        strays |= {
            guess for guess in GUESSES for x in results if abs(x - guess) < unit / 2 and not low <= guess <= high
        }
        rivals = [rival for rival in (below, above) if math.isfinite(rival)]
        return Room(low, high, reach, rivals, sorted(strays | _doubtful(blank, results[:ROUNDERS], low, high)))

    def _nearest(self, blank: Blank, answer: float) -> tuple[float, float]:
        """The greatest wrong number below the answer, and the least above it."""
        dust = DUST * abs(answer) + ZERO
        first, last = bisect_left(self.rivals, answer - dust), bisect_right(self.rivals, answer + dust)
        wrong = [*self.rivals[max(first - 1, 0) : last + 1], *_slips(blank), *map(float, blank.rivals)]
        below = max((value for value in wrong if value < answer - dust), default=-math.inf)
        above = min((value for value in wrong if value > answer + dust), default=math.inf)
        return below, above


def _results(blank: Blank, answer: float) -> list[float]:
    """A student whose rounding led to a division by zero has none, and is given the answer."""
    if blank.worked is None:
        return []
    results: list[float] = np.where(np.isfinite(blank.worked), blank.worked, answer).tolist()
    return results


def _slips(blank: Blank) -> list[float]:
    numbers = (float(wrong) for wrong in blank.slips.values() if not isinstance(wrong, str | frozenset))
    return list(filter(math.isfinite, numbers))


def _doubtful(blank: Blank, rounders: list[float], low: float, high: float) -> set[float]:
    """The slips' figures that lie in the room, although rounding seldom gives them."""
    doubtful = set()
    for figure in (round(slip * (1 + DUST), 3) for slip in _slips(blank)):
        if rounders and low - ZERO <= figure <= high + ZERO:
            gives = [abs(result - figure) <= HALF * (1 + 1e-6) for result in rounders]
            if not gives[1] and sum(gives) < USUAL:
                doubtful.add(figure)
    return doubtful


def _share(gap: float, unit: float) -> float:
    """The answer's part of the gap to a wrong number, which keeps its own rounding and at least a quarter."""
    return max(gap / 2, min(gap * 3 / 4, gap - 0.51 * unit))


def _rounded(value: float, unit: float) -> float:
    return math.copysign(math.floor(abs(value) / unit + 0.5 + 1e-7) * unit, value)
