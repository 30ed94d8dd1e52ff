"""Fuzzy c-means: share each point among the centres by nearness, move each centre to a weighted mean, repeat.

points (n, d) are the data, centres (k, d) the means, memberships (n, k) each point's shares, which sum to 1.
The fuzzifier m > 1 sets how evenly a point is shared. The objective is J = Σ membership^m · distance².
"""

from dataclasses import replace

import numpy as np

from dm_core.numeric import squared_distances
from dm_core.steps import Facts, Floats, Grain, Step, Steps, frozen


class Partition(Facts):
    """A start gives either part. Memberships are 0 until they are known, and so is the number of centres."""

    centres: Floats
    memberships: Floats


class Stage(Step):
    state: Partition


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
    grain = Grain.KEY


class GaveUp(Moved):
    grain = Grain.KEY


def from_centres(centres: Floats, n: int) -> Partition:
    return Partition(centres.astype(float), np.zeros((n, len(centres))))


def from_memberships(shares: Floats, d: int) -> Partition:
    """Each row of the positive shares (n, k) is scaled to sum to 1."""
    return Partition(np.zeros((0, d)), shares / shares.sum(axis=1, keepdims=True))


def fuzzy_cmeans(
    points: Floats,
    state: Partition,
    m: float = 2,
    tolerance: float = 1e-4,
    max_rounds: int = 100,
    worked: int = 0,
    detailed: int = 3,
) -> Steps[Partition]:
    """Bezdek's algorithm. It stops when no membership changes by `tolerance`.

    The first time that memberships are worked out, the first `worked` points are taken one by one.
    The first `detailed` rounds move the centres one by one.
    """
    yield Started(state)
    change, squares = 1.0, frozen(squared_distances(points, state.centres))
    for t in range(1, max_rounds + 1):
        if len(state.centres):
            shares = memberships(squares, m)
            for i in range(min(worked, len(points))):
                so_far = np.vstack([shares[: i + 1], state.memberships[i + 1 :]])
                yield Measured(replace(state, memberships=so_far), i, squares, round=t)
            changes = np.abs(shares - state.memberships).max(axis=1)
            state, change, worked = replace(state, memberships=shares), float(changes.max()), 0
            yield Shared(state, squares, int(changes.argmax()), change, round=t)
        weights = state.memberships**m
        for j, column in enumerate(weights.T):
            total, mass = column @ points, float(column.sum())
            if mass:
                state = replace(state, centres=np.vstack([state.centres[:j], total / mass, state.centres[j + 1 :]]))
            if t <= detailed:
                yield Averaged(state, j, column, total, mass, round=t)
        squares = frozen(squared_distances(points, state.centres))
        errors = (weights * squares).sum(axis=0)
        yield Moved(state, errors, float(errors.sum()), change, round=t)
        if change < tolerance:
            break
    yield (Converged if change < tolerance else GaveUp)(state, errors, float(errors.sum()), change)
    return state


def memberships(squares: Floats, m: float) -> Floats:
    """Shares in proportion to (1 / distance²)^(1 / (m - 1)). A point on a centre belongs wholly to it."""
    # Ratios to the nearest centre lie in [0, 1], so no power overflows when m is close to 1.
    least = squares.min(axis=1, keepdims=True)
    pulls = np.divide(least, squares, out=np.ones_like(squares), where=squares > 0) ** (1 / (m - 1))
    shares: Floats = pulls / pulls.sum(axis=1, keepdims=True)
    return shares
