"""The arithmetic that students do in many lessons. As with `Hand`, they lie along the first axis."""

from collections.abc import Sequence

import numpy as np

from dm_core.steps import Floats
from dm_viz.data.kinds import Distances
from dm_viz.lesson.hand import PLAIN, ROUNDERS, SMALL, Hand, settled
from dm_viz.spec.job import Job


def lengths(hand: Hand, gaps: Floats) -> Floats:
    """Euclidean distances (students, …) from the differences in each feature (students, …, d)."""
    return roots(hand, (gaps**2).sum(axis=-1), squares(hand, gaps))


def roots(hand: Hand, whole: Floats, written: Floats) -> Floats:
    """The roots of sums of squares, given both as the calculator holds them and as they are written down."""
    # A root magnifies the rounding of a small square, so only one student, who takes another route, writes that down.
    sums = np.where(whole[0] < 10 * SMALL, whole, written)
    sums[ROUNDERS] = np.where(whole[0] < SMALL, whole[1], written[1])
    return hand.write(np.sqrt(sums.clip(0)))


def squares(hand: Hand, gaps: Floats) -> Floats:
    """Squared distances (students, …) from the same differences."""
    return hand.write(hand.write(gaps**2).sum(axis=-1)).clip(0)


def between(points: Floats, centres: Floats) -> Floats:
    """The differences (students, n, k, d) between points (students, n, d) and centres (students, k, d)."""
    return points[:, :, None] - centres[:, None]


def squared_error(hand: Hand, gaps: Floats) -> Floats:
    """The SSE of the differences (students, n, d): from some who add their squares, then from those with distances."""
    straight = squares(hand, gaps)[: ROUNDERS // 4]
    total: Floats = np.vstack([straight, hand.write(lengths(hand, gaps) ** 2)]).sum(axis=1)
    return total


def written_matrix(hand: Hand, job: Job) -> Floats:
    """The distances (students, n, n) between all the objects."""
    if isinstance(job.data, Distances):
        return hand.copy(job.data.matrix)
    points = hand.copy(job.samples.x)
    return lengths(hand, between(points, points))


def compared(hand: Hand, logs: Floats, count: int = PLAIN) -> Floats:
    """Writes rows of figures that will be compared. They are held as logs, as they may lie beyond a float's range.

    The last `count` students keep to three decimals, unless that leaves nothing of a row. The earlier a figure is in
    the working, the fewer do.
    """
    top = logs[0].max(axis=-1, keepdims=True)
    shift = np.where(np.abs(top) > 100, top, 0)
    values = np.exp((logs - shift).clip(max=200))
    written = hand.significant(values, count)
    is_kept = (values > 1e-300) & written.any(axis=-1, keepdims=True)
    return np.where(is_kept, np.log(written.clip(1e-300)) + shift, logs)


def shares_of(hand: Hand, logs: Floats) -> Floats:
    """Each row's figures, given as logs, are written down and divided by their sum."""
    written = compared(hand, logs)
    parts = np.exp(written - written.max(axis=-1, keepdims=True))
    return hand.write(parts / parts.sum(axis=-1, keepdims=True)).clip(0, 1)


def drifted(worked: Floats, t: int) -> Floats:
    """The students' figures for round t.

    After two rounds, rounding leads to far more places than the rounders visit. The farthest that any careful student
    gets, and a margin, is then put among their figures, which pass however close the table's other answers are.
    """
    if t <= 2:
        return worked
    errors = 1.3 * (worked[:-PLAIN] - worked[0])
    return np.concatenate([worked[:1], worked[0] + [np.fmin.reduce(errors), np.fmax.reduce(errors)], worked[1:]])


def outcomes(rounds: Sequence[Floats], result: Floats) -> Floats:
    """A long run's result from the students who work every round, and then from those who stop when nothing moves."""
    return np.concatenate([result + rounds[-1] - rounds[-1][0], settled(rounds, result)])
