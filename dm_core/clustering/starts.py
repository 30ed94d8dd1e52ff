"""Five ways to choose k starting centres (k, d) for points (n, d), with k <= n.

The three that pick rows repeat a position only when the data has fewer than k different points.
"""

from collections.abc import Callable

import numpy as np

from dm_core.numeric import at_most, pairwise, squared_distances, tied_greatest
from dm_core.steps import Floats, Ints, Step, Steps

SAMPLE = 300
"""The hierarchical start compares all pairs, so it takes a sample of this many rows from a larger table."""
SHRINK = 0.8
"""The canopy radius is multiplied by this until there are enough canopies."""


class Picked(Step):
    """One more centre, the last of `centres`: the row `point`, or the mean of `members` when `point` is -1."""

    centres: Floats
    point: int
    members: Ints
    """A canopy's first member is the row that its circle is drawn around."""
    gaps: Floats | None = None
    """Each row's distance to the nearest earlier centre."""
    chance: float | None = None
    radius: float | None = None
    sampled: int = 0


def random_start(points: Floats, k: int, rng: np.random.Generator) -> Steps[Floats]:
    """Every row that is not already a centre is equally likely."""
    return _draw(points, k, rng, lambda gaps: (gaps > 0).astype(float))


def plus_plus(points: Floats, k: int, rng: np.random.Generator) -> Steps[Floats]:
    """k-means++: a row's chance is in proportion to its squared distance from the nearest centre."""
    return _draw(points, k, rng, lambda gaps: gaps**2)


def farthest_first(points: Floats, k: int, rng: np.random.Generator, given: Floats | None = None) -> Steps[Floats]:
    """A random row, then always the row farthest from its nearest centre. A tie goes to the earlier row."""
    return _draw(points, k, rng, lambda gaps: gaps * (np.arange(len(gaps)) == tied_greatest(gaps)[0]), given)


def canopy(points: Floats, k: int, rng: np.random.Generator) -> Steps[Floats]:
    """The means of the k fullest canopies, with one radius for both thresholds (T1 = T2).

    The radius starts at the mean distance from the data's centre and shrinks until there are k canopies.
    """
    order = rng.permutation(len(points))
    radius = float(pairwise(points, points.mean(axis=0, keepdims=True)).mean())
    possible = len(_canopies(points, order, 0.0, k))
    while len(_canopies(points, order, radius, k)) < possible:
        radius *= SHRINK
    fullest = sorted(_canopies(points, order, radius, len(points)), key=len, reverse=True)
    return _average(points, [fullest[j % len(fullest)] for j in range(k)], radius=radius)


def hierarchical(points: Floats, k: int, rng: np.random.Generator) -> Steps[Floats]:
    """The means of the k clusters left by Ward's method, which merges the pair that adds least to the SSE."""
    rows = np.sort(rng.permutation(len(points))[: max(SAMPLE, k)])
    means, sizes, owner = points[rows].astype(float), np.ones(len(rows)), np.arange(len(rows))
    costs = squared_distances(means, means) / 2
    np.fill_diagonal(costs, np.inf)
    for _ in range(len(rows) - k):
        a, b = divmod(int(costs.argmin()), len(rows))
        means[a] += (means[b] - means[a]) * sizes[b] / (sizes[a] + sizes[b])
        sizes[a] += sizes[b]
        owner[owner == b] = a
        added = ((means - means[a]) ** 2).sum(axis=1) * sizes * sizes[a] / (sizes + sizes[a])
        costs[a] = costs[:, a] = np.where(np.isfinite(costs[a]), added, np.inf)
        costs[b] = costs[:, b] = np.inf
    groups = [rows[owner == j] for j in np.unique(owner)]
    return _average(points, groups, sampled=len(rows) if len(rows) < len(points) else 0)


def _draw(
    points: Floats, k: int, rng: np.random.Generator, weigh: Callable[[Floats], Floats], given: Floats | None = None
) -> Steps[Floats]:
    """Add rows to any centres `given`: the very first evenly, later ones by the weights of their gaps."""
    rows: list[int] = []
    centres = np.empty((0, points.shape[1])) if given is None else given[:k]
    gaps = pairwise(points, centres).min(axis=1) if len(centres) else None
    while len(centres) < k:
        weights = np.ones(len(points)) if gaps is None or not gaps.any() else weigh(gaps)
        weights[rows] = 0
        chances = weights / weights.sum()
        row = int(rng.choice(len(points), p=chances))
        rows.append(row)
        centres = np.vstack([centres, points[row]])
        yield Picked(centres, row, np.array([row]), gaps, float(chances[row]))
        to_new = pairwise(points, points[[row]])[:, 0]
        gaps = to_new if gaps is None else np.minimum(gaps, to_new)
    return centres


def _canopies(points: Floats, free: Ints, radius: float, most: int) -> list[Ints]:
    """The first free row takes every free row within the radius, until none is left or there are `most` canopies."""
    found: list[Ints] = []
    while len(free) and len(found) < most:
        inside = at_most(pairwise(points[free], points[free[:1]])[:, 0], radius)
        found.append(free[inside])
        free = free[~inside]
    return found


def _average(points: Floats, groups: list[Ints], radius: float | None = None, sampled: int = 0) -> Steps[Floats]:
    centres = np.array([points[members].mean(axis=0) for members in groups])
    for j, members in enumerate(groups):
        gaps = pairwise(points, centres[:j]).min(axis=1) if j else None
        yield Picked(centres[: j + 1], -1, members, gaps, radius=radius, sampled=sampled)
    return centres
