"""AGNES: start with every point alone, merge the two closest clusters until one is left, then cut the tree.

distances (n, n) are between points. Gaps are distances between clusters, as a linkage defines them.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from dm_core.clustering.hierarchy import Cluster, Fork, Hierarchy, Partition, singletons
from dm_core.numeric import at_most, tied_least
from dm_core.steps import Facts, Floats, Grain, Ints, Step, Steps

EXCERPT = 8
"""A copy of the matrix at every merge would take n³ memory, so a step keeps the gaps between this many clusters."""


class Union(Facts):
    """What the distances from A ∪ B to m other clusters depend on: d(A, B), theirs to A and to B, and all sizes."""

    between: float
    size_a: int
    size_b: int
    to_a: Floats
    to_b: Floats
    sizes: Ints


class Excerpt(Facts):
    """The distances (m, m) between all the clusters, or between those nearest to the merge; oldest cluster first."""

    clusters: tuple[Cluster, ...]
    gaps: Floats


class Stage(Step):
    """labels (n,) are the numbers of the points' clusters."""

    labels: Ints


class Started(Stage):
    grain = Grain.KEY
    matrix: Excerpt


class Pairing(Stage):
    """Two clusters, with their nearest two points and their farthest two."""

    matrix: Excerpt
    fork: Fork
    nearest: Ints
    farthest: Ints


class Closest(Pairing):
    """`tied` (m, 2) are all the pairs of the excerpt that are as close, by position; the first is the one taken."""

    grain = Grain.MOVE
    tied: Ints


class Joined(Pairing):
    """The new cluster is the excerpt's last. `union` is the evidence for its distances to the others there."""

    union: Union


class Merged(Joined):
    """The two clusters have become one."""


class MergedLate(Merged):
    """One of the last merges of a long run. These decide the clusters, so no summary may leave them out."""

    grain = Grain.KEY


class Measured(Joined):
    """The new cluster's distance to the cluster at position `other` of the excerpt. The points are of these two."""

    grain = Grain.DETAIL
    other: int


class Cut(Stage):
    """There are k clusters from the height `low` up to `high`. links (n - 1, 2) are each merge's nearest points."""

    grain = Grain.KEY
    low: float
    high: float
    links: Ints


def single(u: Union) -> Floats:
    return np.minimum(u.to_a, u.to_b)


def complete(u: Union) -> Floats:
    return np.maximum(u.to_a, u.to_b)


def average(u: Union) -> Floats:
    return (u.size_a * u.to_a + u.size_b * u.to_b) / (u.size_a + u.size_b)


def ward(u: Union) -> Floats:
    """The square root of twice the rise in SSE that a merge would cause."""
    # The squares of tiny distances would be 0, so those are worked in a smaller unit.
    unit = 1e-200 if np.maximum(u.to_a, u.to_b).max(initial=u.between) < 1e-100 else 1
    to_a, to_b, between = u.to_a / unit, u.to_b / unit, u.between / unit
    squares = (u.size_a + u.sizes) * to_a**2 + (u.size_b + u.sizes) * to_b**2 - u.sizes * between**2
    return unit * np.sqrt(squares / (u.size_a + u.size_b + u.sizes))


Linkage: TypeAlias = Callable[[Union], Floats]
LINKAGES: dict[str, Linkage] = {"single": single, "complete": complete, "average": average, "ward": ward}


def agnes(distances: Floats, k: int, linkage: Linkage = single) -> Steps[Hierarchy]:
    """A merged cluster goes to the end of the list, and a tie to the first pair in the list. Needs 1 <= k <= n."""
    n = len(distances)
    state = cut = singletons(n)
    gaps, forks, links = Gaps(distances, state.clusters), [], []
    yield at_the_start(state, gaps)
    for t in range(1, n):
        a, b, gap = gaps.closest_pair()
        fork = Fork(Cluster(n + t - 1, np.union1d(a.members, b.members), gap), (a, b))
        closest = before_merging(state, gaps, fork, distances, t)
        yield closest
        gaps.merge(fork, linkage)
        state = state.merge(fork)
        yield after_merging(state, gaps, closest)
        forks.append(fork)
        links.append(closest.nearest)
        if len(state.clusters) == k:
            cut = state
    heights = [0.0, *(fork.whole.height for fork in forks), np.inf]
    yield Cut(cut.labels, heights[n - k], heights[n - k + 1], np.array(links, dtype=np.intp).reshape(-1, 2))
    return Hierarchy(tuple(reversed(forks)), cut)


def at_the_start(state: Partition, gaps: "Gaps") -> Started:
    return Started(state.labels, gaps.excerpt(state.clusters[:EXCERPT]))


def before_merging(state: Partition, gaps: "Gaps", fork: Fork, distances: Floats, t: int) -> Closest:
    """The evidence for a merge: the gaps around its two clusters, and their nearest and farthest points."""
    matrix = gaps.excerpt([*fork.parts, *gaps.nearest_to(*fork.parts)])
    nearest, farthest = extreme_pairs(distances, *fork.parts)
    return Closest(state.labels, matrix, fork, nearest, farthest, tied_pairs(matrix, fork.whole.height), round=t)


def after_merging(state: Partition, gaps: "Gaps", step: Closest) -> Merged:
    """The same clusters' gaps now, and the old ones that they were worked out from."""
    clusters, old = step.matrix.clusters, step.matrix.gaps
    a, b = map(clusters.index, step.fork.parts)
    others = [at for at in range(len(clusters)) if at not in (a, b)]
    sizes = np.array([len(cluster.members) for cluster in clusters])
    union = Union(float(old[a, b]), int(sizes[a]), int(sizes[b]), old[a, others], old[b, others], sizes[others])
    matrix = gaps.excerpt([*(clusters[at] for at in others), step.fork.whole])
    return Merged(state.labels, matrix, step.fork, step.nearest, step.farthest, union, round=step.round)


def gap_by_gap(step: Merged, distances: Floats) -> Iterator[Measured]:
    """The new cluster's distances to the others of the excerpt, one at a time."""
    for at, other in enumerate(step.matrix.clusters[:-1]):
        nearest, farthest = extreme_pairs(distances, step.fork.whole, other)
        yield Measured(step.labels, step.matrix, step.fork, nearest, farthest, step.union, at, round=step.round)


class Gaps:
    """The shrinking matrix. A cluster has the row of its first point, and `rows` lists those in use, oldest first."""

    def __init__(self, distances: Floats, clusters: Sequence[Cluster]) -> None:
        self.values = distances.astype(float)
        np.fill_diagonal(self.values, np.inf)
        self.clusters, self.sizes = list(clusters), np.ones(len(clusters), dtype=np.intp)
        self.rows = np.arange(len(clusters))
        self.least = self.values.min(axis=1)  # Each row's least value spares a search of the whole matrix.

    def closest_pair(self) -> tuple[Cluster, Cluster, float]:
        """The older cluster, the younger, and the gap between them."""
        first = tied_least(self.least[self.rows])[0]
        second = tied_least(self.values[self.rows[first], self.rows])[0]
        i, j = self.rows[sorted((first, second))]
        return self.clusters[i], self.clusters[j], float(self.values[i, j])

    def union(self, a: Cluster, b: Cluster, others: Ints) -> Union:
        from_a, from_b = self.values[a.members[0]], self.values[b.members[0]]
        between = float(from_a[b.members[0]])
        return Union(between, len(a.members), len(b.members), from_a[others], from_b[others], self.sizes[others])

    def merge(self, fork: Fork, linkage: Linkage) -> None:
        """One row, which the linkage works out, replaces the two parts' rows."""
        kept, dropped = sorted(rows_of(fork.parts))
        others = self.rows[(self.rows != kept) & (self.rows != dropped)]
        union = self.union(*fork.parts, others)
        new, least = linkage(union), self.least[others]
        stale = np.append(others[(single(union) <= least) & (new > least)], kept)
        self.values[dropped] = self.values[:, dropped] = np.inf
        self.values[kept, others] = self.values[others, kept] = new
        self.least[stale] = self.values[stale].min(axis=1)
        self.clusters[kept], self.sizes[kept] = fork.whole, len(fork.whole.members)
        self.rows = np.append(others, kept)

    def nearest_to(self, a: Cluster, b: Cluster) -> list[Cluster]:
        """As many other clusters as an excerpt has room for, oldest first."""
        i, j = rows_of((a, b))
        others = self.rows[(self.rows != i) & (self.rows != j)]
        gaps = np.minimum(self.values[i], self.values[j])[others]
        return [self.clusters[row] for row in others[least_few(gaps, EXCERPT - 2)]]

    def excerpt(self, clusters: Sequence[Cluster]) -> Excerpt:
        by_age = sorted(clusters, key=lambda cluster: cluster.number)
        rows = rows_of(by_age)
        block = self.values[rows[:, None], rows]
        np.fill_diagonal(block, 0)
        return Excerpt(tuple(by_age), block)


def rows_of(clusters: Sequence[Cluster]) -> Ints:
    return np.array([cluster.members[0] for cluster in clusters], dtype=np.intp)


def least_few(values: Floats, count: int) -> Ints:
    """The positions of the `count` least values, in order. A tie goes to the earlier."""
    if len(values) <= count:
        return np.arange(len(values))
    low = np.flatnonzero(values <= np.partition(values, count)[count])
    return np.sort(low[np.argsort(values[low], kind="stable")[:count]])


def tied_pairs(matrix: Excerpt, gap: float) -> Ints:
    """The positions (m, 2) of the pairs that are no farther apart than `gap`."""
    pairs = np.argwhere(at_most(matrix.gaps, gap))
    return pairs[pairs[:, 0] < pairs[:, 1]]


def extreme_pairs(distances: Floats, a: Cluster, b: Cluster) -> tuple[Ints, Ints]:
    """The nearest and the farthest two points, one from a and one from b."""
    block = distances[a.members[:, None], b.members]
    i, j = np.divmod([block.argmin(), block.argmax()], len(b.members))
    nearest, farthest = np.column_stack([a.members[i], b.members[j]])
    return nearest, farthest
