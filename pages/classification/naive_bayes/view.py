"""A finished run of naive Bayes, how its figures are written, and its outcome."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.classification.naive_bayes import Asked, Bayes, Decided, Multiplied, Shares
from dm_viz.lesson.accuracy import accuracy_result, accuracy_scores, accuracy_tables
from dm_viz.lesson.results import ResultTable, by_class
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell
from dm_viz.views.shapes import clipped

ON_SCREEN = 22
"""The picture lists up to this many rows, so that they can be counted by eye."""


def from_log(ln: float) -> str:
    """Three significant digits of a number however small, so that only a true zero reads as 0."""
    if ln == -math.inf:
        return "0"
    if abs(ln) < 12:
        return np.format_float_positional(math.exp(ln), 3, fractional=False, trim="-")
    power, rest = divmod(ln / math.log(10), 1)
    return f"{10**rest:.2f}e{power:.6g}".replace("-", "−")


def fraction(shares: Shares, row: int, column: int) -> str:
    """Unreduced, as it was counted."""
    top, bottom = shares.counts[row, column] + shares.laplace, shares.totals[row]
    return f"{num(top)}/{num(bottom)}" if bottom else f"1/{shares.counts.shape[1]}"


class BayesView(View[Bayes]):
    def set_up(self) -> None:
        self.classes, self.features = self.job.samples.classes, self.job.samples.features
        self.query = self.first(Asked).query
        self.decided = self.first(Decided)

    def value(self, j: int) -> str:
        return f"{self.features[j].title} = {self.features[j].show(self.query[j])}"

    def factor(self, step: Multiplied, c: int) -> str:
        likelihood, value = self.model.likelihoods[step.feature], self.query[step.feature]
        if isinstance(likelihood, Shares) and not np.isnan(value):
            return fraction(likelihood, c, int(value))
        return from_log(step.factors[c])

    def class_cell(self, c: int, width: int) -> Cell:
        return Cell(clipped(self.classes[c], width), colour(c), True)

    def result(self) -> Mapping[str, object]:
        names = [self.job.samples.class_name(c) for c in range(len(self.classes))]
        posterior = dict(zip(names, self.decided.posterior.tolist(), strict=True))
        accuracy = accuracy_result(self.job, self.steps)
        return {"prediction": names[self.decided.winners[0]], "posterior": posterior, **accuracy}

    def tables(self) -> Sequence[ResultTable]:
        posterior = by_class(self.job, self.say("result.posterior"), self.decided.posterior)
        return [posterior, *accuracy_tables(self.job, self.steps, self.decided.winners[0])]

    def scores(self) -> Mapping[str, str]:
        return {self.say("prediction"): self.classes[self.decided.winners[0]], **accuracy_scores(self.job, self.steps)}
