"""Naive Bayes: a class's score is its prior times one factor for each feature, as if the features were independent.

x (n, d) are the rows, y (n,) their classes out of c. A missing value is NaN, and is left out of counts and products.
Products are kept as sums of logarithms, since a few hundred factors would round to zero.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from dm_core.evaluation import Labelled, evaluate
from dm_core.numeric import TOLERANCE
from dm_core.steps import Bools, Facts, Floats, Grain, Ints, Step, Steps

NARROWEST = 0.01
"""A class whose values do not vary gets this share of the whole column's variance."""


class Shares(Facts):
    """counts (c, v) of each category in each class, and probabilities (c, v) = (counts + laplace) / totals."""

    counts: Ints
    laplace: float
    totals: Floats
    probabilities: Floats

    def logs(self, values: Floats) -> Floats:
        return np.take(log(self.probabilities), values.astype(int), axis=1).T


class Bells(Facts):
    """A normal curve for each class (c,), from the number of values, their mean and their squared deviations."""

    sizes: Ints
    means: Floats
    squares: Floats
    variances: Floats
    widened: Bools
    """The classes that had no variance of their own."""

    def logs(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):  # A value absurdly far from a narrow curve has the density 0.
            return -((values[:, None] - self.means) ** 2 / self.variances + np.log(2 * np.pi * self.variances)) / 2


Likelihood: TypeAlias = Shares | Bells


class Bayes(Facts):
    priors: Shares
    """With one row, whose categories are the classes."""
    likelihoods: tuple[Likelihood, ...]


class Started(Step):
    grain = Grain.KEY
    priors: Shares


class Counted(Step):
    feature: int
    shares: Shares


class Fitted(Step):
    feature: int
    bells: Bells


class Weighed(Step):
    """The logarithms (c,) of the scores so far, and the scores as shares of their sum: all 0 if every score is."""

    logs: Floats
    posterior: Floats


class Asked(Weighed):
    """The scores start as the priors."""

    grain = Grain.KEY
    query: Floats


class Multiplied(Weighed):
    """The scores `before` were multiplied by one feature's `factors`. Both are logarithms (c,)."""

    feature: int
    before: Floats
    factors: Floats


class Decided(Weighed):
    grain = Grain.KEY
    winners: Ints
    """The first is the prediction."""


def naive_bayes(
    train: Labelled,
    test: Labelled,
    query: Floats,
    classes: int,
    categories: Sequence[int],
    *,
    laplace: float = 0,
    smooth_prior: bool = False,
    ddof: int = 1,
) -> Steps[Bayes]:
    """`categories` says how many each feature has, and is 0 for a number. A variance divides by n − ddof."""
    priors = shares(np.bincount(train.y, minlength=classes)[None, :], laplace if smooth_prior else 0.0)
    yield Started(priors)
    likelihoods: list[Likelihood] = []
    for j, (column, v) in enumerate(zip(train.x.T, categories, strict=True)):
        values, y = column[~np.isnan(column)], train.y[~np.isnan(column)]
        if v:
            counts = np.bincount(y * v + values.astype(int), minlength=classes * v).reshape(classes, v)
            likelihoods.append(table := shares(counts, laplace))
            yield Counted(j, table, round=j + 1)
        else:
            likelihoods.append(curves := bells(values, y, classes, ddof))
            yield Fitted(j, curves, round=j + 1)
    model = Bayes(priors, tuple(likelihoods))
    yield evaluate(lambda x: winners(model, log_scores(model, x)).argmax(axis=1), train, test, classes)

    logs = log(priors.probabilities[0])
    yield Asked(logs, normalised(logs), query)
    for j, likelihood in enumerate(likelihoods):
        factors = log_factors(likelihood, query[[j]])[0]
        before, logs = logs, logs + factors
        yield Multiplied(logs, normalised(logs), j, before, factors)
    yield Decided(logs, normalised(logs), np.flatnonzero(winners(model, logs[None, :])))
    return model


def shares(counts: Ints, laplace: float) -> Shares:
    """A class with nothing to count finds every category equally likely."""
    v = counts.shape[1]
    totals = counts.sum(axis=1, keepdims=True) + float(laplace * v)
    probabilities = np.divide(counts + laplace, totals, out=np.full(counts.shape, 1 / v), where=totals > 0)
    return Shares(counts, laplace, totals[:, 0], probabilities)


def bells(values: Floats, y: Ints, classes: int, ddof: int) -> Bells:
    """A class with no values at all takes the whole column's curve."""
    middle, spread = (values.mean(), values.var()) if len(values) else (0.0, 0.0)
    spread = spread if spread > max((1e-12 * middle) ** 2, 1e-290) else 1.0
    sizes = np.bincount(y, minlength=classes)
    means = np.where(sizes > 0, np.bincount(y, values, classes) / np.maximum(sizes, 1), middle)
    squares = np.bincount(y, (values - means[y]) ** 2, classes).astype(float)
    widened = squares <= np.maximum(sizes * (1e-12 * means) ** 2, 1e-290)
    stand_in = np.where(sizes > 0, NARROWEST, 1) * spread
    return Bells(sizes, means, squares, np.where(widened, stand_in, squares / np.maximum(sizes - ddof, 1)), widened)


def log_factors(likelihood: Likelihood, values: Floats) -> Floats:
    """(m, c) for values (m,). A missing value has the factor 1."""
    return np.where(np.isnan(values)[:, None], 0, likelihood.logs(np.nan_to_num(values)))


def log_scores(model: Bayes, x: Floats) -> Floats:
    """(m, c) for rows (m, d)."""
    return sum(map(log_factors, model.likelihoods, x.T), log(model.priors.probabilities))


def winners(model: Bayes, logs: Floats) -> Bools:
    """The classes with the greatest score in each row of (m, c). Where every score is zero, the priors decide."""
    logs = np.where(np.isinf(logs).all(axis=1, keepdims=True), log(model.priors.probabilities), logs)
    best: Bools = logs >= logs.max(axis=1, keepdims=True) - TOLERANCE
    return best


def normalised(logs: Floats) -> Floats:
    return np.zeros(len(logs)) if np.isinf(logs).all() else np.exp(logs - np.logaddexp.reduce(logs))


def log(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
