"""A self-organising map: each point pulls its nearest unit, and that unit's neighbours on the grid, towards itself.

points (n, d) are the data. The grid has (rows, columns) = u units, numbered row by row, with weights (u, d).
"""

from collections.abc import Callable, Container, Sequence
from typing import TypeAlias

import numpy as np

from dm_core.numeric import first_least, pairwise, squared_distances, tied_least
from dm_core.steps import Floats, Grain, Ints, Step, Steps

BUDGET = 100_000
"""No epoch begins that would take the number of points shown past this."""
LEAST_RADIUS = 1e-3
"""Below this only the winner moves, and squaring a smaller radius could give 0."""
FARTHEST = 100
"""The map has diverged when a weight is this many times farther out than anything was at the start."""

Neighbourhood: TypeAlias = Callable[[Floats], Floats]
"""The share h of the pull that a unit gets, from (grid distance / radius)²."""

NEIGHBOURHOODS: dict[str, Neighbourhood] = {
    "gaussian": lambda far: np.exp(-far / 2),
    "mexican-hat": lambda far: (1 - far) * np.exp(-far / 2),
    "winner": lambda far: (far == 0).astype(float),
}


class Net(Step):
    weights: Floats


class Started(Net):
    """`error` is the mean distance from a point to its nearest unit, the quantisation error.

    `heights` (u,) are the U-matrix: each unit's mean distance to the units beside, above and below it.
    """

    grain = Grain.KEY
    error: float
    heights: Floats


class Competed(Net):
    """One point's squared distances (u,) to the units, and the nearest ones. The first of them wins."""

    grain = Grain.DETAIL
    point: int
    squares: Floats
    nearest: Ints


class Pulled(Net):
    """Each unit moved from `previous` by rate × pull × (point - previous). `apart` (u,) are squared grid distances."""

    grain = Grain.MOVE
    turn: int
    point: int
    winner: int
    apart: Floats
    pulls: Floats
    rate: float
    radius: float
    previous: Floats


class Surveyed(Net):
    """How the map fits the points, after training with this rate and radius.

    `twisted` counts the points whose two nearest units do not touch on the grid, even at a corner.
    """

    rate: float
    radius: float
    winners: Ints
    error: float
    twisted: int
    heights: Floats


class Swept(Surveyed):
    """An epoch is over."""


class Decayed(Net):
    """The rate and the radius were multiplied by `decay`, and are now these."""

    grain = Grain.DETAIL
    rate: float
    radius: float
    decay: float


class Ended(Surveyed):
    grain = Grain.KEY
    epochs: int


class Finished(Ended):
    """Every epoch was run."""


class GaveUp(Ended):
    """The budget ran out."""


class Diverged(Ended):
    """Negative pulls threw a unit far from the data."""


def som(
    points: Floats,
    weights: Floats,
    grid: tuple[int, int],
    rate: float,
    radius: float,
    neighbourhood: Neighbourhood = NEIGHBOURHOODS["gaussian"],
    decay: float = 1,
    epochs: int = 1,
    rng: np.random.Generator | None = None,
    *,
    fenced: bool = False,
    watched: Container[int] = range(BUDGET),
) -> Steps[Ended]:
    """Kohonen's online rule. Points come in row order, or shuffled by `rng`. A tie goes to the earlier unit.

    A negative pull grows with the distance, so it throws units ever farther unless they are `fenced` into their box.
    Turns count the points shown, from 0. A step costs as much as a turn, so only `watched` turns yield one.
    """
    n, weights = len(points), weights.astype(float)
    apart, (low, high) = grid_squares(grid), box(points, weights)
    limit, affordable = FARTHEST * np.abs([low, high]).max(), min(epochs, max(1, BUDGET // n))
    _, error, _, heights = survey(points, weights, apart)
    yield Started(weights, error, heights)
    for t in range(1, affordable + 1):
        pulls = neighbourhood(apart / max(radius, LEAST_RADIUS) ** 2)
        strides, repels = rate * pulls[:, :, None], pulls.min() < 0
        for turn, i in enumerate(row_order(n, rng), (t - 1) * n):
            gaps = points[i] - weights
            winner = int(tied_least(squared_lengths(gaps))[0])
            previous, weights = weights, weights + strides[winner] * gaps
            if repels and fenced:
                weights = np.minimum(np.maximum(weights, low), high)
            if turn in watched:
                yield Pulled(weights, turn, i, winner, apart[winner], pulls[winner], rate, radius, previous, round=t)
            if repels and not fenced and np.abs(weights).max() > limit:
                diverged = Diverged(weights, rate, radius, *survey(points, weights, apart), t)
                yield diverged
                return diverged
        fit = survey(points, weights, apart)
        yield Swept(weights, rate, radius, *fit, round=t)
        if t < affordable and decay != 1:
            rate, radius = rate * decay, radius * decay
            yield Decayed(weights, rate, radius, decay, round=t)
    ending = Finished if affordable == epochs else GaveUp
    last = ending(weights, rate, radius, *fit, affordable)
    yield last
    return last


def contest(step: Pulled, points: Floats) -> Competed:
    """How the winner of a turn was found."""
    squares = squared_lengths(points[step.point] - step.previous)
    return Competed(step.previous, step.point, squares, tied_least(squares), round=step.round)


def squared_lengths(gaps: Floats) -> Floats:
    squares: Floats = np.einsum("ud,ud->u", gaps, gaps)
    return squares


def row_order(n: int, rng: np.random.Generator | None) -> Sequence[int]:
    return range(n) if rng is None else rng.permutation(n).tolist()


def box(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest corners (d,) of the box around the points and the first weights."""
    everything = np.vstack([points, weights])
    return everything.min(axis=0), everything.max(axis=0)


def grid_squares(grid: tuple[int, int]) -> Floats:
    """The squared distances (u, u) between the units on the grid."""
    return squared_distances(places(grid), places(grid))


def places(grid: tuple[int, int]) -> Floats:
    """Each unit's (row, column) on the grid, (u, 2)."""
    return np.indices(grid, dtype=float).reshape(2, -1).T


def random_weights(points: Floats, units: int, rng: np.random.Generator) -> Floats:
    """Weights drawn evenly from the box around the data."""
    return rng.uniform(points.min(axis=0), points.max(axis=0), (units, points.shape[1]))


def survey(points: Floats, weights: Floats, apart: Floats) -> tuple[Ints, float, int, Floats]:
    """Each point's winner, the quantisation error, the number of twisted points, and the U-matrix."""
    distances, rows = pairwise(points, weights), np.arange(len(points))
    winners = first_least(distances)
    error = float(distances[rows, winners].mean())
    distances[rows, winners] = np.inf
    twisted = int((apart[winners, distances.argmin(axis=1)] > 2).sum())
    beside = apart == 1
    heights = (pairwise(weights, weights) * beside).sum(axis=1) / np.maximum(beside.sum(axis=1), 1)
    return winners, error, twisted, heights
