"""k-means: give each point to its nearest centre, move each centre to the mean of its points, repeat.

points (n, d) are the data, centres (k, d) the means, labels (n,) each point's centre or -1 before it has one.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dm_core.numeric import at_most, first_least, pairwise, squared_distances
from dm_core.steps import Facts, Floats, Grain, Ints, Step, Steps, finish


class Clustering(Facts):
    centres: Floats
    labels: Ints


class Started(Step):
    grain = Grain.KEY
    state: Clustering


class Measured(Step):
    """One point's distances (k,) to the centres, and the centres that are nearest."""

    grain = Grain.DETAIL
    state: Clustering
    point: int
    distances: Floats
    nearest: Ints


class Assigned(Step):
    """All distances (n, k), the points that changed cluster, and those with two nearest centres."""

    state: Clustering
    distances: Floats
    changed: Ints
    tied: Ints


class Averaged(Step):
    """One centre went from `previous` to total / len(members). An empty cluster keeps its centre."""

    grain = Grain.DETAIL
    state: Clustering
    cluster: int
    members: Ints
    total: Floats
    previous: Floats


class Absorbed(Step):
    """A point joined a cluster, and the centres moved at once from `previous` (k, d)."""

    grain = Grain.MOVE
    state: Clustering
    point: int
    distances: Floats
    nearest: Ints
    size: int
    left: int
    previous: Floats


class Moved(Step):
    """Every centre is now the mean of its points; errors (k,) are the clusters' sums of their points' squares (n,)."""

    state: Clustering
    errors: Floats
    sse: float
    squares: Floats


class Converged(Moved):
    """The last round changed no point's cluster."""

    grain = Grain.KEY


class GaveUp(Moved):
    """The rounds ran out first."""

    grain = Grain.KEY


class Elbow(Step):
    """The result, beside the SSE that k = 1, 2, ... reach."""

    grain = Grain.KEY
    state: Clustering
    errors: Floats
    sses: Floats


def kmeans(points: Floats, centres: Floats, max_rounds: int = 100) -> Steps[Clustering]:
    """Lloyd's algorithm. A tie goes to the earlier centre."""
    state = Clustering(centres.astype(float), np.full(len(points), -1))
    yield Started(state)
    for t in range(1, max_rounds + 1):
        distances = pairwise(points, state.centres)
        labels = first_least(distances)
        changed = np.flatnonzero(labels != state.labels)
        state = replace(state, labels=labels)
        yield Assigned(state, distances, changed, tied_points(distances), round=t)
        if not len(changed):
            yield Converged(state, *squared_errors(points, state))
            return state
        for j, previous in enumerate(state.centres):
            members = np.flatnonzero(labels == j)
            total = points[members].sum(axis=0)
            if len(members):
                state = with_centre(state, j, total / len(members))
            yield Averaged(state, j, members, total, previous, round=t)
        yield Moved(state, *squared_errors(points, state), round=t)
    yield GaveUp(state, *squared_errors(points, state))
    return state


def online_kmeans(points: Floats, centres: Floats, max_rounds: int = 100) -> Steps[Clustering]:
    """MacQueen's variant: after each point, a centre is the mean of the points that it holds so far."""
    state = Clustering(centres.astype(float), np.full(len(points), -1))
    yield Started(state)
    for t in range(1, max_rounds + 1):
        before = state
        for i, point in enumerate(points):
            distances = np.sqrt(((state.centres - point) ** 2).sum(axis=1))
            nearest = nearest_centres(distances)
            old, new, previous = int(state.labels[i]), int(nearest[0]), state.centres
            if new != old:
                state, size = with_point(state, new, i, point)
                yield Absorbed(state, i, distances, nearest, size, old, previous, round=t)
        if state is before:
            yield Converged(state, *squared_errors(points, state))
            return state
        yield Moved(state, *squared_errors(points, state), round=t)
    yield GaveUp(state, *squared_errors(points, state))
    return state


def elbow(points: Floats, state: Clustering, rng: np.random.Generator, most: int = 8) -> Elbow:
    """Each k starts from the centres of the k before, and the point of a sample that lowers the SSE most."""
    sample = points[rng.permutation(len(points))[:40]]
    to_sample = squared_distances(points, sample)
    centres, sses = points.mean(axis=0, keepdims=True), []
    for _ in range(min(most, len(points))):
        settled = finish(kmeans(points, centres, max_rounds=4))
        _, sse, squares = squared_errors(points, settled)
        sses.append(sse)
        best = np.minimum(to_sample, squares[:, None]).sum(axis=0).argmin()
        centres = np.vstack([settled.centres, sample[best]])
    return Elbow(state, squared_errors(points, state)[0], np.array(sses))


def point_by_point(step: Assigned, count: int) -> Iterator[Measured]:
    """The first points of a first assignment, one at a time."""
    rows = np.arange(len(step.distances))
    for i, distances in enumerate(step.distances[:count]):
        so_far = replace(step.state, labels=np.where(rows <= i, step.state.labels, -1))
        yield Measured(so_far, i, distances, nearest_centres(distances), round=step.round)


def nearest_centres(distances: Floats) -> Ints:
    return np.flatnonzero(at_most(distances, distances.min()))


def tied_points(distances: Floats) -> Ints:
    """Those with two nearest centres."""
    return np.flatnonzero(at_most(distances, distances.min(axis=1, keepdims=True)).sum(axis=1) > 1)


def with_centre(state: Clustering, j: int, centre: Floats) -> Clustering:
    centres = state.centres.copy()
    centres[j] = centre
    return replace(state, centres=centres)


def with_point(state: Clustering, j: int, i: int, point: Floats) -> tuple[Clustering, int]:
    """Point i joins cluster j, whose new size is given too. That mean moves towards it, and the one it leaves away."""
    centres, labels, old = state.centres.copy(), state.labels.copy(), state.labels[i]
    labels[i] = j
    size = int(np.count_nonzero(labels == j))
    centres[j] += (point - centres[j]) / size
    if old >= 0 and (remaining := np.count_nonzero(labels == old)):
        centres[old] -= (point - centres[old]) / remaining
    return Clustering(centres, labels), size


def squared_errors(points: Floats, state: Clustering) -> tuple[Floats, float, Floats]:
    """Each cluster's sum of squared distances to its centre (k,), their total, the SSE, and each point's part (n,)."""
    squares = ((points - state.centres[state.labels]) ** 2).sum(axis=1)
    errors = np.bincount(state.labels, squares, minlength=len(state.centres)).astype(float)
    return errors, float(errors.sum()), squares
