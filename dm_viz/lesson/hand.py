"""Working a number as students do, with three decimals, to learn how far rounding can move it.

The work is done for many students at once, who lie along the first axis of every array:

    hand = Hand()
    shares = hand.copy(counts / counts.sum())              # (students, classes)
    terms = hand.write(-shares * hand.write(np.log2(shares)))
    Blank(entropy, worked=terms.sum(axis=1))
"""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from dm_core.steps import Floats, Ints

T = TypeVar("T")
HALF = 0.0005
"""The most that rounding to three decimals moves a number."""
STUDENTS, ROUNDERS = 128, 64
"""Student 0 never rounds, and student 1 rounds every figure. The other rounders leave some in the calculator.

The rest stand for those who take another route to the answer: they err as much, but each in a direction of their own.
The last two round on the true grid again.
"""
SMALL = 0.01
"""Three decimals would leave one digit of a figure under this, so problems ask for three significant digits of it."""
PLAIN = 16
"""So many students, the last, keep to three decimals all the same. Every other one relents where that would leave 0."""
SETTLED = 40
"""No student works more rounds than this."""
_FIGURES = 251


def _habits() -> tuple[Floats, Floats, Floats]:
    """For each figure and student: whether it is written down, how far the grid is shifted, and which way halves go."""
    rng = np.random.default_rng(0)
    writes, shifts = np.ones((_FIGURES, STUDENTS)), rng.random((_FIGURES, STUDENTS))
    writes[:, :ROUNDERS] = rng.random((_FIGURES, ROUNDERS)) < np.linspace(0.9, 0.3, ROUNDERS)
    writes[:, :2] = 0, 1
    writes[:12, 2:14] = 1 - np.eye(12)
    shifts[:, :ROUNDERS] = 0.5
    halves = rng.choice([-1e-7, 1e-7], (_FIGURES, STUDENTS))
    halves[:, :14] = 1e-7
    shifts[:, -2:], halves[:, -2:] = 0.5, 1e-7
    return writes, shifts, halves


_WRITES, _SHIFTS, _HALVES = _habits()


class Hand:
    """One calculation. Carry its results from round to round, as a student does."""

    def __init__(self) -> None:
        self._written = self._habit = 0

    def rounds(self, count: int) -> Iterator[int]:
        """From 1. Each student writes down the same figures in every round."""
        first = self._habit
        for t in range(1, count + 1):
            self._habit = first
            yield t

    def each(self, items: Sequence[T]) -> Iterator[T]:
        """The items, with a round for each."""
        return (items[t - 1] for t in self.rounds(len(items)))

    def write(self, values: Floats) -> Floats:
        """Each student's figures (students, …) as they put them on paper."""
        shape = (STUDENTS,) + (1,) * (values.ndim - 1)
        writes = _WRITES[self._habit % _FIGURES].reshape(shape)
        shift, half = (table[self._written % _FIGURES].reshape(shape) for table in (_SHIFTS, _HALVES))
        self._written, self._habit = self._written + 1, self._habit + 1
        unit = last_place(float(np.abs(values[0]).max(initial=0)))
        size = np.abs(values) / unit
        error = np.floor(size + shift + half) + 0.5 - shift - size
        error *= np.abs(size - np.rint(size)) > 1e-6
        written: Floats = values + np.sign(values) * error * unit * writes
        return written

    def significant(self, values: Floats, plain: int = PLAIN // 2) -> Floats:
        """As `write`, with three significant digits of a small figure for all but the last `plain` students."""
        sizes = np.abs(values[0])
        is_small = (sizes > 1e-100) & (sizes < SMALL)
        scale = 10.0 ** (np.floor(np.log10(np.where(is_small, sizes, 0.5))) + 1)
        written: Floats = self.write(values / scale) * scale
        rounded = three_decimals(values[-plain:])
        rounded[::2] = np.where(rounded[::2] == 0, written[-plain::2], rounded[::2])
        written[-plain:] = rounded
        return written

    def copy(self, values: ArrayLike) -> Floats:
        """Exact figures (…), as each student writes them down (students, …)."""
        return self.write(for_all(values))


def three_decimals(values: Floats) -> Floats:
    """A half goes up, as people round it."""
    rounded: Floats = np.sign(values) * np.floor(np.abs(values) * 1000 + 0.5 + 1e-7) / 1000
    return rounded


def for_all(values: ArrayLike) -> Floats:
    """The same figures for every student, such as the data."""
    exact = np.asarray(values, dtype=float)
    return np.broadcast_to(exact, (STUDENTS, *exact.shape))


def settled(rounds: Sequence[Floats], result: Floats) -> Floats:
    """What the students give for the `result` (…) of a long run, from their figures (students, …) round by round.

    Each stops when a round moves nothing by more than the last decimal, unless the run is only pausing there.
    One whose rounding never lets them rest gives the result of a student who does not round.
    """
    history = np.reshape(rounds, (len(rounds), STUDENTS, -1))
    is_near = np.abs(history[1:, 0] - result.ravel()).max(axis=1) < 10 * HALF
    stops = (np.abs(np.diff(history, axis=0)).max(axis=2) < 2.001 * HALF) & is_near[:, None]
    given = np.tile(result.ravel(), (STUDENTS, 1))
    if not stops[:, 0].any():
        # The run is cut short, or is slower than any student.
        given += history[-1] - history[-1, 0]
    for student in np.flatnonzero(stops[:, 1:].any(axis=0)) + 1:
        given[student] = history[stops[:, student].argmax() + 1, student]
    shaped: Floats = given.reshape(STUDENTS, *result.shape)
    return shaped


def last_place(size: float) -> float:
    """The third decimal; or the second significant digit, where three decimals would leave nothing."""
    return 10.0 ** (np.floor(np.log10(size)) - 1) if 1e-200 < size < HALF else 2 * HALF


def alike(values: Floats, at: int) -> Ints:
    """The other positions whose values cannot be told from that at `at` with three decimals."""
    places = np.round(values / last_place(float(np.abs(values[np.isfinite(values)]).max(initial=0))))
    same = (places == places[at]) | np.isclose(values, values[at], rtol=1e-9, atol=0)
    return np.flatnonzero(same & (np.arange(len(values)) != at))
