"""DBSCAN: a point with enough neighbours is a core point, and a cluster is all that its core points reach.

distances (n, n) are between the points. A neighbourhood is every point at most eps away, the point itself included.
"""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.pairs import DistanceRows, blocks
from dm_core.numeric import at_most
from dm_core.steps import Bools, Facts, Floats, Grain, Ints, Step, Steps

UNVISITED, CORE, BORDER, NOISE = range(4)
NEAREST = 12
"""A step keeps a point's distances to this many points."""


class Density(Facts):
    """roles (n,) are what each point was found to be; labels (n,) its cluster, from the moment it is queued, or -1."""

    roles: Ints
    labels: Ints
    queue: Ints


class Started(Step):
    """k_distances (n,) are the smallest Eps that would make each point a core point."""

    grain = Grain.KEY
    state: Density
    k_distances: Floats


class Visit(Step):
    """A point's nearest points and its distances to them, its neighbours, and those that it put in the queue."""

    grain = Grain.MOVE
    state: Density
    point: int
    nearest: Ints
    distances: Floats
    neighbours: Ints
    queued: Ints
    source: int
    """The core point that queued this one; -1 if none did."""


class Rejected(Visit):
    """Too few neighbours and in no cluster: noise, for now."""


class Founded(Visit):
    """A core point in no cluster starts one."""

    grain = Grain.ROUND


class Expanded(Visit):
    """A core point from the queue."""


class Bordered(Visit):
    """A point from the queue with too few neighbours."""


class Reclaimed(Visit):
    """A point from the queue that had been marked as noise."""


class Completed(Step):
    """The queue is empty. The cluster's core points also reach the `contested` points, which earlier ones took."""

    state: Density
    cluster: int
    cores: Ints
    borders: Ints
    contested: Ints


class Finished(Step):
    """Each point's count of neighbours (n,), the point that queued it (n,) or -1, and the order of joining."""

    grain = Grain.KEY
    state: Density
    clusters: int
    counts: Ints
    sources: Ints
    order: Ints


def dbscan(distances: Floats | DistanceRows, eps: float, min_pts: int, first: Sequence[int] = ()) -> Steps[Density]:
    """Visits the `first` rows, then all in row order. A shared border point stays with the cluster that came first."""
    n = len(distances)
    near, nearest, gaps, k_distances = survey(distances, eps, min_pts)
    roles, labels, sources = np.full(n, UNVISITED), np.full(n, -1), np.full(n, -1)
    queue = nobody = np.empty(0, dtype=np.intp)
    clusters, order = 0, []

    def now() -> Density:
        return Density(roles.copy(), labels.copy(), queue)

    def visit(kind: type[Visit], p: int, neighbours: Ints, queued: Ints = nobody) -> Visit:
        return kind(now(), p, nearest[p], gaps[p], neighbours, queued, int(sources[p]), round=int(labels[p]) + 1)

    yield Started(now(), k_distances)
    for start in (*first, *range(n)):
        if roles[start] != UNVISITED:
            continue
        neighbours = near[start].nonzero()[0]
        if len(neighbours) < min_pts:
            roles[start] = NOISE
            yield visit(Rejected, start, neighbours)
            continue
        labels[start], queue = clusters, np.array([start])
        while len(queue):
            p, queue = int(queue[0]), queue[1:]
            order.append(p)
            neighbours = near[p].nonzero()[0]
            if len(neighbours) >= min_pts:
                new = neighbours[labels[neighbours] < 0]
                roles[p], labels[new], sources[new] = CORE, clusters, p
                queue = np.concatenate([queue, new])
                yield visit(Founded if p == start else Expanded, p, neighbours, new)
            else:
                kind = Reclaimed if roles[p] == NOISE else Bordered
                roles[p] = BORDER
                yield visit(kind, p, neighbours)
        members = labels == clusters
        cores, borders = np.flatnonzero(members & (roles == CORE)), np.flatnonzero(members & (roles == BORDER))
        contested = np.flatnonzero(near[cores].any(axis=0) & ~members)
        yield Completed(now(), clusters, cores, borders, contested, round=clusters + 1)
        clusters += 1
    yield Finished(now(), clusters, near.sum(axis=1), sources, np.array(order, dtype=np.intp))
    return now()


def survey(distances: Floats | DistanceRows, eps: float, k: int) -> tuple[Bools, Ints, Floats, Floats]:
    """Which points are near which (n, n); each one's few nearest and its distances to them; and that to its k-th.

    A point is its own first nearest.
    """
    n, few = len(distances), min(len(distances), NEAREST)
    near, kth = np.empty((n, n), dtype=bool), np.full(n, np.inf)
    nearest, gaps = np.empty((n, few), dtype=np.intp), np.empty((n, few))
    for rows in blocks(n):
        block = distances[rows]
        near[rows] = at_most(block, eps)
        nearest[rows] = np.sort(np.argpartition(block, few - 1)[:, :few])
        gaps[rows] = np.take_along_axis(block, nearest[rows], axis=1)
        if k <= n:
            kth[rows] = np.partition(block, k - 1)[:, k - 1]
    by_distance = np.argsort(gaps, kind="stable")
    return near, np.take_along_axis(nearest, by_distance, axis=1), np.take_along_axis(gaps, by_distance, axis=1), kth
