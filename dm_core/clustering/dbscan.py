"""DBSCAN: a point with enough neighbours is a core point, and a cluster is all that its core points reach.

distances (n, n) are between the points. A neighbourhood is every point at most eps away, the point itself included.
"""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.pairs import DistanceRows, blocks
from dm_core.numeric import at_most
from dm_core.steps import Bools, Facts, Floats, Grain, Ints, Step, Steps

UNVISITED, CORE, BORDER, NOISE = range(4)
NOBODY: Ints = np.arange(0)
NEAREST = 12
"""The distances are gone through only once, and this many of each point's are kept as its evidence."""


class Density(Facts):
    """roles (n,) are what each point was found to be; labels (n,) its cluster, from the moment it is queued, or -1."""

    roles: Ints
    labels: Ints
    queue: Ints


class Stage(Step):
    state: Density


class Started(Stage):
    """k_distances (n,) are the smallest Eps that would make each point a core point."""

    grain = Grain.KEY
    k_distances: Floats


class Visit(Stage):
    """A point's nearest points and its distances to them, its neighbours, and those that it put in the queue."""

    grain = Grain.MOVE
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


class Completed(Stage):
    """The queue is empty. The cluster's core points also reach the `contested` points, which earlier ones took."""

    cluster: int
    cores: Ints
    borders: Ints
    contested: Ints


class Finished(Stage):
    """Each point's count of neighbours (n,), the point that queued it (n,) or -1, and the order of joining."""

    grain = Grain.KEY
    clusters: int
    counts: Ints
    sources: Ints
    order: Ints


def dbscan(distances: Floats | DistanceRows, eps: float, min_pts: int, first: Sequence[int] = ()) -> Steps[Density]:
    """Visits the `first` rows, then all in row order. A shared border point stays with the cluster that came first."""
    scan = Scan(distances, eps, min_pts)
    yield Started(scan.state(), scan.k_distances)
    for p in (*first, *range(len(distances))):
        if scan.roles[p] != UNVISITED:
            continue
        if scan.counts[p] < min_pts:
            yield scan.mark(p, NOISE, Rejected)
            continue
        scan.start_cluster(p)
        queued = scan.queue_neighbours(p)
        yield scan.mark(p, CORE, Founded, queued)
        while len(scan.queue):
            q = scan.take_first()
            if scan.roles[q] == NOISE:
                yield scan.mark(q, BORDER, Reclaimed)
            elif scan.counts[q] >= min_pts:
                queued = scan.queue_neighbours(q)
                yield scan.mark(q, CORE, Expanded, queued)
            else:
                yield scan.mark(q, BORDER, Bordered)
        yield scan.completed()
    yield Finished(scan.state(), scan.clusters, scan.counts, scan.sources, np.array(scan.order, dtype=np.intp))
    return scan.state()


class Scan:
    """The neighbourhoods, and all that has been found so far. counts (n,) are the neighbourhoods' sizes."""

    def __init__(self, distances: Floats | DistanceRows, eps: float, min_pts: int) -> None:
        n = len(distances)
        self.near, self.nearest, self.gaps, self.k_distances = survey(distances, eps, min_pts)
        self.counts = self.near.sum(axis=1)
        self.roles, self.labels, self.sources = np.full(n, UNVISITED), np.full(n, -1), np.full(n, -1)
        self.queue, self.clusters = NOBODY, 0
        self.order: list[int] = []

    def state(self) -> Density:
        return Density(self.roles, self.labels, self.queue)

    def start_cluster(self, p: int) -> None:
        self.labels[p] = self.clusters
        self.clusters += 1
        self.order.append(p)

    def queue_neighbours(self, p: int) -> Ints:
        """Those that are in no cluster yet join p's, and are returned."""
        new = np.flatnonzero(self.near[p] & (self.labels < 0))
        self.labels[new], self.sources[new] = self.labels[p], p
        self.queue = np.concatenate([self.queue, new])
        return new

    def take_first(self) -> int:
        q, self.queue = int(self.queue[0]), self.queue[1:]
        self.order.append(q)
        return q

    def mark(self, p: int, role: int, kind: type[Visit], queued: Ints = NOBODY) -> Visit:
        """Gives p its role, and returns the step that says so."""
        self.roles[p] = role
        neighbours, source, cluster = np.flatnonzero(self.near[p]), int(self.sources[p]), int(self.labels[p])
        return kind(self.state(), p, self.nearest[p], self.gaps[p], neighbours, queued, source, round=cluster + 1)

    def completed(self) -> Completed:
        members = self.labels == self.clusters - 1
        cores, borders = (np.flatnonzero(members & (self.roles == role)) for role in (CORE, BORDER))
        contested = np.flatnonzero(self.near[cores].any(axis=0) & ~members)
        return Completed(self.state(), self.clusters - 1, cores, borders, contested, round=self.clusters)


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
