"""Fuzzy c-means: share each point among the centres by nearness, move each centre to a weighted mean, repeat.

points (n, d) are the data, centres (k, d) the means, memberships (n, k) each point's shares, which sum to 1.
The fuzzifier m > 1 sets how evenly a point is shared. The objective is J = Σ membership^m · distance².
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dm_core.numeric import squared_distances
from dm_core.steps import Facts, Floats, Grain, Step, Steps, frozen


class FuzzyClustering(Facts):
    """A start gives either part. Memberships are 0 until they are known, and so is the number of centres."""

    centres: Floats
    memberships: Floats


class Stage(Step):
    state: FuzzyClustering


class Started(Stage):
    grain = Grain.KEY


class Measured(Stage):
    """One point's memberships follow from its row of the squared distances (n, k)."""

    grain = Grain.DETAIL
    point: int
    squares: Floats


class Shared(Stage):
    """Every point's memberships follow from the squared distances (n, k). `point` had the largest `change`."""

    squares: Floats
    point: int
    change: float


class Averaged(Stage):
    """One centre became total / mass, the mean with `weights` (n,) = membership^m. With no mass it stays."""

    grain = Grain.DETAIL
    cluster: int
    weights: Floats
    total: Floats
    mass: float


class Moved(Stage):
    """Every centre is now its weighted mean; errors (k,) are the clusters' parts of the objective."""

    errors: Floats
    objective: float
    change: float


class Converged(Moved):
    """The last round changed no membership by as much as the tolerance."""

    grain = Grain.KEY


class GaveUp(Moved):
    """The rounds ran out first."""

    grain = Grain.KEY


def fuzzy_cmeans(
    points: Floats, state: FuzzyClustering, m: float = 2, tolerance: float = 1e-4, max_rounds: int = 100
) -> Steps[FuzzyClustering]:
    """Bezdek's algorithm. It stops when no membership changes by `tolerance`."""
    yield Started(state)
    change, squares = 1.0, frozen(squared_distances(points, state.centres))
    for t in range(1, max_rounds + 1):
        if len(state.centres):
            shares = memberships(squares, m)
            changes = np.abs(shares - state.memberships).max(axis=1)
            state, change = replace(state, memberships=shares), float(changes.max())
            yield Shared(state, squares, int(changes.argmax()), change, round=t)
        weights = state.memberships**m
        for j, column in enumerate(weights.T):
            total, mass = column @ points, float(column.sum())
            if mass:
                state = with_centre(state, j, total / mass)
            yield Averaged(state, j, column, total, mass, round=t)
        squares = frozen(squared_distances(points, state.centres))
        errors = (weights * squares).sum(axis=0)
        yield Moved(state, errors, float(errors.sum()), change, round=t)
        if change < tolerance:
            break
    ending = Converged if change < tolerance else GaveUp
    yield ending(state, errors, float(errors.sum()), change)
    return state


def memberships(squares: Floats, m: float) -> Floats:
    """Shares in proportion to (1 / distance²)^(1 / (m - 1)). A point on a centre belongs wholly to it."""
    # Ratios to the nearest centre lie in [0, 1], so no power overflows when m is close to 1.
    least = squares.min(axis=1, keepdims=True)
    pulls = np.divide(least, squares, out=np.ones_like(squares), where=squares > 0) ** (1 / (m - 1))
    shares: Floats = pulls / pulls.sum(axis=1, keepdims=True)
    return shares


def with_centre(state: FuzzyClustering, j: int, centre: Floats) -> FuzzyClustering:
    """After a start from memberships, the centre is one more."""
    return replace(state, centres=np.vstack([state.centres[:j], centre, state.centres[j + 1 :]]))


def from_centres(centres: Floats, n: int) -> FuzzyClustering:
    return FuzzyClustering(centres.astype(float), np.zeros((n, len(centres))))


def from_memberships(shares: Floats, d: int) -> FuzzyClustering:
    """Each row of the positive shares (n, k) is scaled to sum to 1."""
    return FuzzyClustering(np.zeros((0, d)), shares / shares.sum(axis=1, keepdims=True))


def point_by_point(step: Shared, before: Floats, count: int) -> Iterator[Measured]:
    """The first points get their memberships one at a time, while the rest keep those from `before`."""
    for i in range(min(count, len(before))):
        so_far = np.vstack([step.state.memberships[: i + 1], before[i + 1 :]])
        yield Measured(replace(step.state, memberships=so_far), i, step.squares, round=step.round)
