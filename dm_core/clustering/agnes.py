"""AGNES: start with every point alone, merge the two closest clusters until one is left, then cut the tree.

distances (n, n) are between points. Gaps are distances between clusters, as a linkage defines them.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from dm_core.clustering.hierarchy import Cluster, Fork, Hierarchy, Partition
from dm_core.numeric import at_most, tied_least
from dm_core.steps import Facts, Floats, Grain, Ints, Step, Steps

EXCERPT = 8
"""A step keeps the distances between at most this many clusters. With no more points, it works out each one."""
SHORT = 40
"""With more points, only the first and the last merges have a step for finding the pair."""


class Union(Facts):
    """What the distances from A ∪ B to m other clusters depend on: d(A, B), theirs to A and to B, and all sizes."""

    between: float
    size_a: int
    size_b: int
    to_a: Floats
    to_b: Floats
    sizes: Ints

    def only(self, others: Ints) -> "Union":
        return replace(self, to_a=self.to_a[others], to_b=self.to_b[others], sizes=self.sizes[others])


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


class Merged(Pairing):
    """The new cluster is the excerpt's last. `union` is the evidence for its distances to the others there."""

    union: Union


class MergedLate(Merged):
    """One of the last merges of a long run. These decide the clusters, so no summary may leave them out."""

    grain = Grain.KEY


class Measured(Merged):
    """The new cluster's distance to the cluster at position `other` of the excerpt. The points are of these two."""

    grain = Grain.DETAIL
    other: int


class Cut(Stage):
    """There are k clusters from the height `low` up to `high`. links (n - 1, 2) are each merge's nearest points."""

    grain = Grain.KEY
    low: float
    high: float
    links: Ints


def agnes(distances: Floats, k: int, linkage: Linkage = single) -> Steps[Hierarchy]:
    """A merged cluster goes to the end of the list, and a tie to the first pair in the list. Needs 1 <= k <= n."""
    n = len(distances)
    state = cut = Partition(tuple(Cluster(i, np.array([i]), 0.0) for i in range(n)), np.arange(n))
    gaps, forks, links = Gaps(distances), [], np.empty((n - 1, 2), dtype=np.intp)
    yield Started(state.labels, gaps.excerpt(state, np.arange(min(n, EXCERPT))))
    for t in range(1, n):
        i, j = gaps.closest()
        a, b, union = state.clusters[i], state.clusters[j], gaps.union(i, j)
        fork = Fork(Cluster(n + t - 1, np.sort(np.concatenate([a.members, b.members])), union.between), (a, b))
        ends = extreme_pairs(distances, a.members, b.members)
        shown = np.sort(np.argsort(single(union), kind="stable")[: EXCERPT - 2])
        late = n > SHORT and n - t < EXCERPT
        if n <= SHORT or t <= 3 or late:
            before = gaps.excerpt(state, np.sort([i, j, *np.delete(np.arange(n - t + 1), [i, j])[shown]]))
            tied = np.argwhere(np.triu(at_most(before.gaps, union.between), 1))
            yield Closest(state.labels, before, fork, *ends, tied, round=t)

        state, links[t - 1] = state.merge(fork), ends[0]
        forks.append(fork)
        gaps.merge(i, j, linkage(union))
        after = gaps.excerpt(state, np.append(shown, n - t - 1))
        yield (MergedLate if late else Merged)(state.labels, after, fork, *ends, union.only(shown), round=t)
        for other in range(len(shown) if n <= EXCERPT else 0):
            ends = extreme_pairs(distances, fork.whole.members, state.clusters[other].members)
            yield Measured(state.labels, after, fork, *ends, union, other, round=t)
        if len(state.clusters) == k:
            cut = state
    heights = [0.0, *(fork.whole.height for fork in forks), np.inf]
    yield Cut(cut.labels, heights[n - k], heights[n - k + 1], links)
    return Hierarchy(tuple(reversed(forks)), cut)


class Gaps:
    """The shrinking matrix. `rows` says where in `values` each cluster of the list is kept."""

    def __init__(self, distances: Floats) -> None:
        self.values = distances.astype(float)
        np.fill_diagonal(self.values, np.inf)
        self.rows, self.sizes = np.arange(len(distances)), np.ones(len(distances), dtype=np.intp)
        self.least = self.values.min(axis=1)  # Each row's least value spares a search of the whole matrix.

    def closest(self) -> list[int]:
        i = int(tied_least(self.least[self.rows])[0])
        return sorted((i, int(tied_least(self.values[self.rows[i], self.rows])[0])))

    def union(self, i: int, j: int) -> Union:
        a, b, others, values = self.rows[i], self.rows[j], np.delete(self.rows, [i, j]), self.values
        sizes = self.sizes
        return Union(
            float(values[a, b]), int(sizes[a]), int(sizes[b]), values[a, others], values[b, others], sizes[others]
        )

    def merge(self, i: int, j: int, new: Floats) -> None:
        """The merged cluster takes over the first one's row, with `new` as its distances to the others."""
        a, b, others, values = self.rows[i], self.rows[j], np.delete(self.rows, [i, j]), self.values
        least = self.least[others]
        stale = np.append(others[(np.minimum(values[a, others], values[b, others]) <= least) & (new > least)], a)
        values[b] = values[:, b] = np.inf
        values[a, others] = values[others, a] = new
        self.rows, self.least[stale] = np.append(others, a), values[stale].min(axis=1)
        self.sizes[a] += self.sizes[b]

    def excerpt(self, state: Partition, positions: Ints) -> Excerpt:
        block = self.values[np.ix_(self.rows[positions], self.rows[positions])]
        np.fill_diagonal(block, 0)
        return Excerpt(tuple(state.clusters[i] for i in positions), block)


def extreme_pairs(distances: Floats, a: Ints, b: Ints) -> tuple[Ints, Ints]:
    """The nearest and the farthest two points, one from a and one from b."""
    block = distances[np.ix_(a, b)]
    i, j = np.divmod([block.argmin(), block.argmax()], len(b))
    return np.array([a[i[0]], b[j[0]]]), np.array([a[i[1]], b[j[1]]])
