"""Bisecting k-means: start with one cluster, and split one with 2-means until there are k.

points (n, d) are the data. A cluster's height is its SSE, the sum of squared distances to its mean.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from dm_core.clustering import kmeans
from dm_core.clustering.hierarchy import Cluster, Fork, Hierarchy, Partition, undivided
from dm_core.clustering.pairs import farthest_pair
from dm_core.numeric import squared_distances, tied_greatest, tied_least
from dm_core.steps import Facts, Floats, Grain, Ints, Step, Steps, finish

Starts: TypeAlias = Callable[[Floats], Sequence[tuple[int, int]]]
"""For one cluster's points, the pairs of different points that 2-means is to start from."""


class Bisection(Facts):
    """2-means on a cluster from two `seeds` (rows): its halves, with their centres (2, d) and their SSEs (2,)."""

    cluster: Cluster
    seeds: Ints
    halves: tuple[Ints, Ints]
    centres: Floats
    errors: Floats
    squares: tuple[Floats, Floats]
    """Each point's squared distance to its centre."""
    tied: bool
    """Some point was once equally near to both centres."""


class Overview(NamedTuple):
    """What every step begins with."""

    state: Partition
    centres: Floats
    sse: float


class Stage(Step):
    """The clusters, their means (k, d) in the same order, and the total SSE."""

    state: Partition
    centres: Floats
    sse: float


class Started(Stage):
    """squares (n,) are the squared distances to the mean."""

    grain = Grain.KEY
    squares: Floats


class Picked(Stage):
    """Only the cluster with the largest SSE will be tried."""

    grain = Grain.MOVE
    cluster: Cluster


class Seeded(Stage):
    grain = Grain.DETAIL
    cluster: Cluster
    seeds: Ints


class Tried(Stage):
    """`total` is the SSE of all clusters if this split is made."""

    grain = Grain.MOVE
    trial: Bisection
    total: float


class Compared(Stage):
    """The best trial of each cluster, the totals that they give, and the positions of the least."""

    grain = Grain.MOVE
    trials: tuple[Bisection, ...]
    totals: Floats
    best: Ints


class Split(Stage):
    fork: Fork


class Ended(Stage):
    grain = Grain.KEY


class Finished(Ended):
    """There are k clusters."""


class Exhausted(Ended):
    """There are fewer than k clusters, but each holds only copies of one point."""


class Rivalled(Stage):
    """The SSEs that plain k-means reached from random starts, ascending, and its worst clustering."""

    grain = Grain.KEY
    results: Floats
    worst: kmeans.Clustering


def farthest(points: Floats) -> list[tuple[int, int]]:
    return [farthest_pair(points)]


def bisecting_kmeans(points: Floats, k: int, starts: Starts = farthest, largest: bool = False) -> Steps[Hierarchy]:
    """Makes the split that leaves the least SSE, or splits the cluster whose SSE is `largest`; the older on a tie."""
    squares = ((points - points.mean(axis=0)) ** 2).sum(axis=1)
    state = undivided(len(points), float(squares.sum()))
    tried: dict[Cluster, Bisection] = {}  # A cluster that is not split stays as it was, and so does its trial.
    forks: list[Fork] = []
    now = survey(points, state)
    yield Started(*now, squares)
    for t in range(1, k):
        candidates = [cluster for cluster in state.clusters if is_divisible(points[cluster.members])]
        if not candidates:
            yield Exhausted(*now)
            return Hierarchy(tuple(forks), state)
        if largest:
            candidates = [with_largest_sse(candidates)]
            yield Picked(*now, candidates[0], round=t)
        for cluster in candidates:
            if cluster not in tried:
                tried[cluster] = yield from bisect(points, cluster, starts, now, t)
        trials = tuple(tried[cluster] for cluster in candidates)
        totals = np.array([total_after(state, trial) for trial in trials])
        best = tied_least(totals)
        yield Compared(*now, trials, totals, best, round=t)
        forks.append(as_fork(trials[best[0]], 2 * t - 1))
        state = state.split(forks[-1])
        now = survey(points, state)
        yield Split(*now, forks[-1], round=t)
    yield Finished(*now)
    return Hierarchy(tuple(forks), state)


def bisect(points: Floats, cluster: Cluster, starts: Starts, now: Overview, t: int) -> Steps[Bisection]:
    """2-means from each start. Returns the trial with the least SSE."""
    trials = []
    for pair in starts(points[cluster.members]):
        seeds = cluster.members[list(pair)]
        yield Seeded(*now, cluster, seeds, round=t)
        trial = two_means(points, cluster, seeds)
        yield Tried(*now, trial, total_after(now.state, trial), round=t)
        trials.append(trial)
    return trials[int(tied_least(np.array([trial.errors.sum() for trial in trials]))[0])]


def rivalled(step: Finished, points: Floats, starts: Sequence[Ints]) -> Rivalled:
    """The result, beside plain k-means from each of these sets of starting rows."""
    ends = [finish(kmeans.kmeans(points, points[rows])) for rows in starts]
    results = np.array([kmeans.squared_errors(points, end)[1] for end in ends])
    return Rivalled(step.state, step.centres, step.sse, np.sort(results), ends[results.argmax()])


def random_pairs(rng: np.random.Generator, trials: int) -> Starts:
    def draw(points: Floats) -> list[tuple[int, int]]:
        firsts = rng.integers(len(points), size=trials)
        return [(int(i), int(rng.choice(np.flatnonzero(squared_distances(points, points[[i]]))))) for i in firsts]

    return draw


def with_largest_sse(clusters: Sequence[Cluster]) -> Cluster:
    return clusters[int(tied_greatest(np.array([cluster.height for cluster in clusters]))[0])]


def as_fork(trial: Bisection, number: int) -> Fork:
    """The halves become the clusters `number` and `number` + 1."""
    left, right = (Cluster(number + i, trial.halves[i], float(trial.errors[i])) for i in (0, 1))
    return Fork(trial.cluster, (left, right))


def is_divisible(points: Floats) -> bool:
    """Points so close that their squared distance is too small for a float count as copies of one point."""
    return bool(np.ptp(points, axis=0).max() > 1e-150)


def two_means(points: Floats, cluster: Cluster, seeds: Ints) -> Bisection:
    own = points[cluster.members]
    rounds = [step for step in kmeans.kmeans(own, points[seeds]) if isinstance(step, kmeans.Assigned)]
    end, left = rounds[-1].state, rounds[-1].state.labels == 0
    squares = ((own - end.centres[end.labels]) ** 2).sum(axis=1)
    halves, errors = (cluster.members[left], cluster.members[~left]), kmeans.squared_errors(own, end)[0]
    tied = any(len(step.tied) for step in rounds)
    return Bisection(cluster, seeds, halves, end.centres, errors, (squares[left], squares[~left]), tied)


def total_after(state: Partition, trial: Bisection) -> float:
    return sum(cluster.height for cluster in state.clusters if cluster is not trial.cluster) + float(trial.errors.sum())


def survey(points: Floats, state: Partition) -> Overview:
    centres = np.array([points[cluster.members].mean(axis=0) for cluster in state.clusters])
    return Overview(state, centres, sum(cluster.height for cluster in state.clusters))
