"""AGNES: start with every point alone, merge the two closest clusters until one is left, then cut the tree.

distances (n, n) are between points. gaps (n, n) are between clusters: a cluster uses the row of its first point.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from dm_core.clustering.hierarchy import Cluster, Fork, Hierarchy
from dm_core.numeric import at_most, tied_least
from dm_core.steps import Facts, Floats, Grain, Ints, Run, Step

EXCERPT = 8
"""A step keeps the distances between at most this many clusters."""


class Union(Facts):
    """What the distances from A ∪ B to m other clusters depend on: d(A, B), theirs to A and to B, and all sizes."""

    between: float
    size_a: int
    size_b: int
    to_a: Floats
    to_b: Floats
    sizes: Ints


def single(u: Union) -> Floats:
    return np.minimum(u.to_a, u.to_b)


def complete(u: Union) -> Floats:
    return np.maximum(u.to_a, u.to_b)


def average(u: Union) -> Floats:
    return (u.size_a * u.to_a + u.size_b * u.to_b) / (u.size_a + u.size_b)


def ward(u: Union) -> Floats:
    """The square root of twice the rise in SSE that a merge would cause."""
    squares = (u.size_a + u.sizes) * u.to_a**2 + (u.size_b + u.sizes) * u.to_b**2 - u.sizes * u.between**2
    return np.sqrt(squares / (u.size_a + u.size_b + u.sizes))


Linkage: TypeAlias = Callable[[Union], Floats]
LINKAGES: dict[str, Linkage] = {"single": single, "complete": complete, "average": average, "ward": ward}


class Excerpt(Facts):
    """The distances (m, m) between all the clusters, or between those nearest to the merge; oldest cluster first."""

    clusters: tuple[Cluster, ...]
    gaps: Floats


class Started(Step):
    grain = Grain.KEY
    state: Hierarchy
    matrix: Excerpt


class Closest(Step):
    """The two closest clusters. `tied` counts the pairs that are as close, among the clusters in the excerpt."""

    grain = Grain.MOVE
    state: Hierarchy
    matrix: Excerpt
    fork: Fork
    tied: int
    nearest: Ints
    """The nearest two points, one from each cluster."""
    farthest: Ints


class Merged(Step):
    """The new cluster is the excerpt's last. `union` is the evidence for its distances to the others there."""

    state: Hierarchy
    matrix: Excerpt
    fork: Fork
    union: Union


class Measured(Merged):
    """The new cluster's distance to the cluster at position `other` of the excerpt."""

    grain = Grain.DETAIL
    other: int


class Cut(Step):
    """The k clusters that exist from the height `low` up to `high` in the whole tree, which has all the `forks`."""

    grain = Grain.KEY
    state: Hierarchy
    forks: tuple[Fork, ...]
    low: float
    high: float


def agnes(distances: Floats, k: int, linkage: Linkage = single, worked: bool = False) -> Run[Hierarchy]:
    """A merged cluster goes to the end of the list, and a tie to the first pair in the list. Needs 1 <= k <= n.

    With `worked`, each new distance has a step of its own.
    """
    n = len(distances)
    state = cut = Hierarchy(tuple(Cluster(i, np.array([i]), 0.0) for i in range(n)), np.arange(n))
    gaps = distances.astype(float)
    np.fill_diagonal(gaps, np.inf)
    rows, sizes = np.arange(n), np.ones(n, dtype=np.intp)
    least = gaps.min(axis=1)  # Knowing each row's least value spares a search of the whole matrix for every merge.
    yield Started(state, excerpt(state, gaps, rows, np.arange(min(n, EXCERPT))))
    for t in range(1, n):
        i = tied_least(least[rows])[0]
        j = tied_least(gaps[rows[i], rows])[0]
        i, j = sorted((i, j))
        a, b, row_a, row_b = state.clusters[i], state.clusters[j], rows[i], rows[j]
        height = float(gaps[row_a, row_b])
        fork = Fork(Cluster(n + t - 1, np.sort(np.concatenate([a.members, b.members])), height), (a, b))
        others = np.delete(rows, [i, j])
        union = Union(height, len(a.members), len(b.members), gaps[row_a, others], gaps[row_b, others], sizes[others])
        shown = nearest_few(single(union), EXCERPT - 2)
        before = excerpt(state, gaps, rows, np.sort([i, j, *np.delete(np.arange(len(rows)), [i, j])[shown]]))
        tied = int(np.triu(at_most(before.gaps, height), 1).sum())
        yield Closest(state, before, fork, tied, *extreme_pairs(distances, a.members, b.members), round=t)

        state, row, new = state.merge(fork), fork.whole.members[0], linkage(union)
        gaps[[row_a, row_b]] = gaps[:, [row_a, row_b]] = np.inf
        gaps[row, others] = gaps[others, row] = new
        stale = np.append(others[(single(union) <= least[others]) & (new > least[others])], row)
        rows, sizes[row], least[stale] = np.append(others, row), len(fork.whole.members), gaps[stale].min(axis=1)
        after = excerpt(state, gaps, rows, np.append(shown, len(others)))
        evidence = Union(height, union.size_a, union.size_b, union.to_a[shown], union.to_b[shown], union.sizes[shown])
        yield Merged(state, after, fork, evidence, round=t)
        for other in range(len(shown) if worked else 0):
            yield Measured(state, after, fork, evidence, other, round=t)
        if len(state.clusters) == k:
            cut = state
    heights = [0.0, *(fork.whole.height for fork in state.forks), np.inf]
    yield Cut(cut, state.forks, heights[n - k], heights[n - k + 1])
    return cut


def nearest_few(values: Floats, count: int) -> Ints:
    """The positions of the `count` least values, in order of position."""
    return np.sort(np.argsort(values, kind="stable")[:count])


def excerpt(state: Hierarchy, gaps: Floats, rows: Ints, positions: Ints) -> Excerpt:
    block = gaps[np.ix_(rows[positions], rows[positions])]
    np.fill_diagonal(block, 0)
    return Excerpt(tuple(state.clusters[i] for i in positions), block)


def extreme_pairs(distances: Floats, a: Ints, b: Ints) -> tuple[Ints, Ints]:
    """The nearest and the farthest two points, one from a and one from b."""
    block = distances[np.ix_(a, b)]
    i, j = np.divmod([block.argmin(), block.argmax()], len(b))
    return np.array([a[i[0]], b[j[0]]]), np.array([a[i[1]], b[j[1]]])
