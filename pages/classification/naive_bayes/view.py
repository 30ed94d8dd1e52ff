"""A finished run of naive Bayes, how its figures are written, and its outcome."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.classification.naive_bayes import Asked, Bayes, Decided, Multiplied, Shares
from dm_viz.lesson.accuracy import ClassifierView
from dm_viz.lesson.results import ResultTable, by_class
from dm_viz.text.numbers import num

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


class BayesView(ClassifierView[Bayes]):
    def set_up(self) -> None:
        self.features, self.query = self.job.samples.features, self.first(Asked).query
        self.decided = self.first(Decided)
        self.prediction = self.decided.winners[0]

    def value(self, j: int) -> str:
        return f"{self.features[j].title} = {self.features[j].show(self.query[j])}"

    def factor(self, step: Multiplied, c: int) -> str:
        likelihood, value = self.model.likelihoods[step.feature], self.query[step.feature]
        if isinstance(likelihood, Shares) and not np.isnan(value):
            return fraction(likelihood, c, int(value))
        return from_log(step.factors[c])

    def result(self) -> Mapping[str, object]:
        posterior = {self.job.samples.class_name(c): share for c, share in enumerate(self.decided.posterior.tolist())}
        return {**self.prediction_result(), "posterior": posterior, **self.accuracy_result()}

    def tables(self) -> Sequence[ResultTable]:
        return [by_class(self.job, self.say("result.posterior"), self.decided.posterior), *super().tables()]

    def scores(self) -> Mapping[str, str]:
        return {self.say("prediction"): self.classes[self.decided.winners[0]], **super().scores()}
