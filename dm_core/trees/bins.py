"""ID3 knows only categories, so each numeric column is first cut into bins of equal width."""

from collections.abc import Mapping
from dataclasses import replace
from math import floor, log10

import numpy as np

from dm_core.steps import Floats, Grain, Step
from dm_core.trees.tree import Problem


class Binned(Step):
    """The inner `edges` of each numeric feature's bins. A bin holds its upper edge."""

    grain = Grain.KEY
    edges: Mapping[int, Floats]

    def rows(self, x: Floats) -> Floats:
        x = x.copy()
        for feature, edges in self.edges.items():
            x[..., feature] = np.where(np.isnan(x[..., feature]), np.nan, np.searchsorted(edges, x[..., feature]))
        return x

    def problem(self, raw: Problem) -> Problem:
        levels = tuple(levels or len(self.edges[feature]) + 1 for feature, levels in enumerate(raw.levels))
        return replace(raw, x=self.rows(raw.x), levels=levels)


def binned(problem: Problem, bins: int) -> Binned:
    return Binned({f: equal_widths(problem.x[:, f], bins) for f, levels in enumerate(problem.levels) if not levels})


def equal_widths(values: Floats, bins: int) -> Floats:
    """Edges are rounded to two digits of the width, so that the ones on screen are exactly the ones used."""
    seen = np.unique(values[~np.isnan(values)])
    if len(seen) < 2:
        return np.empty(0)
    bins = min(bins, len(seen))
    digits = 1 - floor(log10((seen[-1] - seen[0]) / bins))
    return np.array([round(float(edge), digits) for edge in np.linspace(seen[0], seen[-1], bins + 1)[1:-1]])
