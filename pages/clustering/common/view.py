"""A finished run of a lesson that fits centres to points."""

import numpy as np

from dm_core.steps import Floats, Ints, Model
from dm_viz.lesson.results import PerRow, by_row
from dm_viz.lesson.view import View
from dm_viz.spec.job import Job
from dm_viz.text.numbers import subscript


def subscripted(symbol: str, count: int) -> list[str]:
    return [f"{symbol}{subscript(j + 1)}" for j in range(count)]


def leaders(shares: Floats) -> Ints:
    """Each point's likeliest cluster, or −1 while it has no shares."""
    return np.where(shares.any(axis=1), shares.argmax(axis=1), -1)


def shares_by_row(job: Job, symbol: str, shares: Floats) -> PerRow:
    """Each row's likeliest cluster, and its share in each."""
    each = zip(subscripted(symbol, shares.shape[1]), shares.T, strict=True)
    return by_row((job.words("result.cluster"), leaders(shares) + 1), *each)


class CentresView(View[Model]):
    centres: list[str]
    """Their names."""

    @property
    def points(self) -> Floats:
        return self.job.samples.x
