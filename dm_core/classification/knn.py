"""k-nearest neighbours: measure the distance to every row, keep the k nearest, let them vote.

Equal distances go in row order. A tied vote goes to the tied class with the nearest neighbour.
"""

from collections.abc import Iterator

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.numeric import at_most, tied_greatest
from dm_core.steps import Facts, Floats, Grain, Ints, Step, Steps, frozen

CELLS = 250_000
"""The most distances held at once when many rows are classified."""


class Neighbours(Facts):
    """The whole model: the training rows, the Minkowski order p (inf is Chebyshev), and votes of 1 / distance^power."""

    train: Labelled
    classes: int
    k: int
    p: float = 2.0
    power: int = 0


class Started(Step):
    grain = Grain.KEY
    query: Floats


class Measured(Step):
    """One row's gaps (d,) from the query, feature by feature. Rows up to this one have their `distances` (n,)."""

    grain = Grain.DETAIL
    distances: Floats
    row: int
    gaps: Floats


class Sorted(Step):
    """All distances (n,), and the rows in `order` of them."""

    distances: Floats
    order: Ints


class Circled(Sorted):
    """The k `nearest` rows lie within `radius`. Those `left_out` are as near as the k-th, but come later."""

    nearest: Ints
    radius: float
    left_out: Ints


class Counted(Circled):
    """The first `cast` neighbours have added their `weights` (k,) to the classes' `votes`."""

    grain = Grain.MOVE
    weights: Floats
    cast: int
    votes: Floats


class Voted(Counted):
    """`tied` are the classes with the most votes."""

    grain = Grain.KEY
    tied: Ints
    prediction: int


class Compared(Step):
    """For k = 1, 2, ...: the share of training rows that the other rows get wrong, and of test rows."""

    grain = Grain.KEY
    left_one_out: Floats
    test: Floats | None


def knn(model: Neighbours, query: Floats) -> Steps[int]:
    """Classify one row (d,)."""
    x, y, k = model.train.x, model.train.y, model.k
    yield Started(query)
    distances = frozen(minkowski(query[None, :], x, model.p)[0])
    order = frozen(rank(distances[None, :])[0])
    yield Sorted(distances, order)
    nearest, rest = order[:k], order[k:]
    radius = float(distances[nearest[-1]])
    found = (distances, order, nearest, radius, rest[at_most(distances[rest], radius)])
    yield Circled(*found)
    weights = vote_weights(distances[None, nearest], model.power)[0]
    votes = np.zeros(model.classes)
    for i, row in enumerate(nearest):
        votes[y[row]] += weights[i]
        yield Counted(*found, weights, i + 1, votes)
    prediction = int(elect(y[None, nearest], weights[None, :], model.classes)[0])
    yield Voted(*found, weights, k, votes, tied_greatest(votes), prediction)
    return prediction


def row_by_row(step: Sorted, x: Floats, query: Floats) -> Iterator[Measured]:
    """How the distances of x, the first training rows, were found."""
    for i, row in enumerate(x):
        yield Measured(step.distances, i, np.abs(row - query))


def minkowski(a: Floats, b: Floats, p: float) -> Floats:
    """Distances (m, n) of order p between the rows of a (m, d) and b (n, d)."""
    total = np.zeros((len(a), len(b)))
    for column_a, column_b in zip(a.T, b.T, strict=True):
        gap = np.abs(column_a[:, None] - column_b)
        total = np.maximum(total, gap) if np.isinf(p) else total + gap**p
    return total if np.isinf(p) else total ** (1 / p)


def rank(distances: Floats) -> Ints:
    """Each row's columns from nearest to farthest. Distances that differ only by rounding stay in column order."""
    order = distances.argsort(axis=1)
    ascending = np.take_along_axis(distances, order, axis=1)
    place = np.zeros_like(order)
    place[:, 1:] = (~at_most(ascending[:, 1:], ascending[:, :-1])).cumsum(axis=1)
    ranked: Ints = np.sort(place * order.shape[1] + order, axis=1) % order.shape[1]
    return ranked


def vote_weights(distances: Floats, power: int) -> Floats:
    """1 / distance^power for neighbours (m, k). With weighting, exact matches get 1 each and decide alone."""
    exact = (distances < 1e-150) & (power > 0)  # Any nearer, and the weight would be infinite.
    weights: Floats = np.where(exact.any(axis=1, keepdims=True), exact, 1 / np.where(exact, 1, distances) ** power)
    return weights


def elect(labels: Ints, weights: Floats, classes: int) -> Ints:
    """The winning class for each row of neighbours' labels (m, k), nearest first."""
    rows = np.arange(len(labels))
    votes = np.bincount((rows[:, None] * classes + labels).ravel(), weights.ravel(), len(labels) * classes)
    against = -votes.reshape(-1, classes).astype(float)
    leading = at_most(against, against.min(axis=1, keepdims=True))
    winners: Ints = labels[rows, np.take_along_axis(leading, labels, axis=1).argmax(axis=1)]
    return winners


def search(model: Neighbours, x: Floats, k: int, skip_self: bool = False) -> tuple[Ints, Floats]:
    """The labels and distances (m, k) of each row's neighbours. With `skip_self`, x are the training rows."""
    labels, distances = np.empty((len(x), k), dtype=np.intp), np.empty((len(x), k))
    for part in np.array_split(np.arange(len(x)), 1 + len(x) * len(model.train.x) // CELLS):
        every = minkowski(x[part], model.train.x, model.p)
        if skip_self:
            every[np.arange(len(part)), part] = np.inf
        # Sorting whole rows is the slow part, so only as many columns as can reach the k-th place are ranked.
        reach = at_most(every, np.partition(every, k - 1, axis=1)[:, k - 1 : k])
        columns = (~reach).argsort(axis=1, kind="stable")[:, : reach.sum(axis=1).max(initial=k)]
        rows = np.take_along_axis(columns, rank(np.take_along_axis(every, columns, axis=1))[:, :k], axis=1)
        labels[part], distances[part] = model.train.y[rows], np.take_along_axis(every, rows, axis=1)
    return labels, distances


def predict(model: Neighbours, x: Floats) -> Ints:
    labels, distances = search(model, x, model.k)
    return elect(labels, vote_weights(distances, model.power), model.classes)


def compare(model: Neighbours, test: Labelled, most: int) -> Compared:
    """The error of every k up to `most`, which must be below the number of training rows."""

    def errors(rows: Labelled, skip_self: bool) -> Floats:
        labels, distances = search(model, rows.x, most, skip_self)
        weights = vote_weights(distances, model.power)
        guesses = [elect(labels[:, :k], weights[:, :k], model.classes) for k in range(1, most + 1)]
        shares: Floats = (np.array(guesses) != rows.y).mean(axis=1)
        return shares

    return Compared(errors(model.train, True), errors(test, False) if len(test.y) else None)
