"""A finished run of a lesson that goes round by round."""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from dm_core.steps import Floats, Ints, Model, Step
from dm_viz.lesson.results import PerRow, by_row
from dm_viz.lesson.view import View
from dm_viz.spec.job import Job
from dm_viz.text.numbers import subscript

S = TypeVar("S", bound=Step)


def subscripted(symbol: str, count: int) -> list[str]:
    return [f"{symbol}{subscript(j + 1)}" for j in range(count)]


def leaders(shares: Floats) -> Ints:
    """Each point's likeliest cluster, or −1 while it has no shares."""
    return np.where(shares.any(axis=1), shares.argmax(axis=1), -1)


def shares_by_row(job: Job, symbol: str, shares: Floats) -> PerRow:
    """Each row's likeliest cluster, and its share in each."""
    each = zip(subscripted(symbol, shares.shape[1]), shares.T, strict=True)
    return by_row((job.words("result.cluster"), leaders(shares) + 1), *each)


class RoundsView(View[Model]):
    centres: list[str]
    """Their names, where the lesson has centres."""

    @property
    def points(self) -> Floats:
        return self.job.samples.x

    @cached_property
    def rounds(self) -> int:
        return max(step.round for step in self.steps)

    def up_to(self, step: Step, among: Sequence[S]) -> list[S]:
        return [other for other in among if self.index[other] <= self.index[step]]

    def rounds_done(self, step: Step, ends: Sequence[Step]) -> int:
        """The round of the last of the `ends` that this step has reached."""
        return max((end.round for end in self.up_to(step, ends)), default=0)
