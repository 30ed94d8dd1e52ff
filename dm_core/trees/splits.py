"""The ways to split a node on one feature, and how good each is.

A table (branches, classes) holds the weight of each class in each branch. Rows with a missing value are in no table.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import TypeAlias

import numpy as np

from dm_core.numeric import TOLERANCE
from dm_core.steps import Facts, Floats, Ints
from dm_core.trees.tree import Problem, RowSample, Test

Impurity: TypeAlias = Callable[[Floats], Floats]
"""From class shares (..., classes) to (...)."""
ALL_SUBSETS_UP_TO = 8


def _total(values: Floats) -> Floats:
    """The sum along the last axis. That axis is short, and then this is several times faster than `sum`."""
    total: Floats = np.einsum("...k->...", values)
    return total


def entropy(p: Floats) -> Floats:
    return 0.0 - _total(p * np.log2(np.where(p > 0, p, 1)))


def gini(p: Floats) -> Floats:
    """1 - Σ p², written so that an empty branch gets 0."""
    return _total(p * (1 - p))


def error(p: Floats) -> Floats:
    wrong: Floats = _total(p) - p.max(axis=-1)
    return wrong


class Splits(Facts):
    """The tables (m, branches, classes) of m splits: at `cuts`, by `subsets`, or the single multiway one."""

    tables: Floats
    cuts: Floats | None = None
    subsets: tuple[tuple[int, ...], ...] | None = None


Splitter: TypeAlias = Callable[[Floats], Splits]
"""From the table (levels, classes) of a nominal feature to its splits."""


def multiway(table: Floats) -> Splits:
    return Splits(table[None])


def one_vs_rest(table: Floats) -> Splits:
    present = np.flatnonzero(table.any(axis=1)).tolist()
    return _two_way(table, [(level,) for level in (present if len(present) > 2 else present[:-1])])


def subsets(table: Floats) -> Splits:
    """Every way to part the levels in two, named by the smaller side.

    Many levels are put in order of the majority class's share and cut like numbers: with two classes the best subset
    is always among these (Breiman's theorem); with more it may not be.
    """
    present = np.flatnonzero(table.any(axis=1)).tolist()
    n = len(present)
    if n > ALL_SUBSETS_UP_TO:
        share = table[present, table.sum(axis=0).argmax()] / table[present].sum(axis=1)
        order = [present[i] for i in np.argsort(share, kind="stable")]
        return _two_way(table, [tuple(sorted(order[:i] if 2 * i <= n else order[i:])) for i in range(1, n)])
    sides = (side for size in range(1, n // 2 + 1) for side in combinations(present, size))
    return _two_way(table, [side for side in sides if 2 * len(side) < n or side[0] == present[0]])


def _two_way(table: Floats, sides: list[tuple[int, ...]]) -> Splits:
    inside = np.array([table[list(side)].sum(axis=0) for side in sides]).reshape(len(sides), table.shape[1])
    return Splits(np.stack([inside, np.maximum(table.sum(axis=0) - inside, 0)], axis=1), subsets=tuple(sides))


def midpoints(values: Floats, y: Ints, weights: Floats, classes: int, gap: float = 0) -> Splits:
    """Sort once, then sweep: a cut between each two neighbouring values that are more than `gap` apart."""
    order = values.argsort(kind="stable")
    values = values[order]
    below = np.zeros((len(order), classes))
    below[np.arange(len(order)), y[order]] = weights[order]
    below = below.cumsum(axis=0)
    last = (values[:-1] + gap < values[1:]).nonzero()[0]
    tables = np.empty((len(last), 2, classes))
    tables[:, 0] = below[last]
    tables[:, 1] = below[-1:] - tables[:, 0]
    low, high = values[last], values[last + 1]
    cuts = low / 2 + high / 2
    # Between two adjacent floats the midpoint can round up, and would then separate nothing.
    return Splits(tables, np.where(cuts < high, cuts, low))


class SplitCandidate(Facts):
    """One feature's splits at a node, with the impurity of each branch (m, branches) and their weighted means (m,)."""

    feature: int
    splits: Splits
    impurities: Floats
    afters: Floats
    best: int
    """The split that stands for the feature: the first with the least impurity."""
    before: float
    """The impurity of the rows whose value is known."""
    known: float
    missing: float
    count: int
    """How many splits were scored. `thinned` keeps fewer."""
    penalty: float = 0.0

    def thinned(self, most: int) -> "SplitCandidate":
        """The best split and an even sample of the rest: enough for a curve, and small enough to keep."""
        if self.count <= most:
            return self
        keep = np.zeros(self.count, dtype=bool)
        keep[np.arange(most) * (self.count - 1) // (most - 1)] = keep[self.best] = True
        kept = keep.nonzero()[0]
        cuts, sides = self.splits.cuts, self.splits.subsets
        splits = Splits(
            self.splits.tables[kept], cuts if cuts is None else cuts[kept], sides and tuple(sides[i] for i in kept)
        )
        best = int(kept.searchsorted(self.best))
        return replace(self, splits=splits, impurities=self.impurities[kept], afters=self.afters[kept], best=best)

    @property
    def table(self) -> Floats:
        table: Floats = self.splits.tables[self.best]
        return table

    @property
    def sizes(self) -> Floats:
        sizes: Floats = self.table.sum(axis=1)
        return sizes

    @property
    def test(self) -> Test:
        cuts, sides = self.splits.cuts, self.splits.subsets
        cut = None if cuts is None else float(cuts[self.best])
        return Test(self.feature, cut, sides[self.best] if sides else None, len(self.table))

    @property
    def separates(self) -> bool:
        return sum(map(any, self.table.tolist())) > 1

    @property
    def after(self) -> float:
        return float(self.afters[self.best])

    @property
    def known_share(self) -> float:
        return self.known / (self.known + self.missing)

    @property
    def gains(self) -> Floats:
        """The fall in impurity at each split, times the share of rows whose value is known."""
        return self.known_share * np.maximum(self.before - self.afters, 0)

    @property
    def gain(self) -> float:
        fall = self.before - self.after
        return (self.known_share * fall if fall > TOLERANCE * self.before else 0.0) - self.penalty

    @property
    def split_info(self) -> float:
        """The entropy of the branch sizes. Missing values count as one more branch."""
        return float(entropy(np.append(self.sizes, self.missing) / (self.known + self.missing)))

    @property
    def ratio(self) -> float:
        return self.gain / self.split_info if self.separates and self.split_info else 0.0


def splits_of(
    problem: Problem, sample: RowSample, feature: int, nominal: Splitter, gap: float = 0
) -> tuple[Splits, float]:
    """A feature's splits, and the weight of the rows that lack it."""
    values, y, weights = problem.x[sample.rows, feature], problem.y[sample.rows], sample.weights
    lacking, missing = np.isnan(values), 0.0
    if lacking.any():
        values, y, weights, missing = values[~lacking], y[~lacking], weights[~lacking], float(weights[lacking].sum())
    levels, k = problem.levels[feature], problem.classes
    if not levels or not len(values):
        return midpoints(values, y, weights, k, gap), missing
    table = np.bincount(values.astype(np.intp) * k + y, weights, levels * k).astype(float)
    return nominal(table.reshape(levels, k)), missing


def scored(feature: int, splits: Splits, missing: float, impurity: Impurity) -> SplitCandidate | None:
    if not len(splits.tables):
        return None
    sizes, counts = _total(splits.tables), splits.tables[0].sum(axis=0)
    known = float(counts.sum())
    impurities = impurity(splits.tables / np.where(sizes > 0, sizes, 1)[..., None])
    afters = _total(sizes * impurities) / known
    before = float(impurity(counts / known))
    best = int((afters <= afters.min() + TOLERANCE * before).argmax())
    return SplitCandidate(feature, splits, impurities, afters, best, before, known, missing, len(afters))
