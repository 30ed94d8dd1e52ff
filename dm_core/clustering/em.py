"""EM for a Gaussian mixture: share each point among the components, refit each one to its shares, repeat.

points (n, d) are the data; a mixture has weights (k,), means (k, d) and covariances (k, d, d);
shares (n, k) are the responsibilities, 0 until they are known; `likelihood` is the natural log-likelihood.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from dm_core.steps import Facts, Floats, Grain, Step, Steps, frozen

THINNEST = 1e-12
"""A component has collapsed when its variance in some direction is below this share of the data's."""

Restriction: TypeAlias = Callable[[Floats, Floats], Floats]
"""Restricts covariances (k, d, d), given the weights (k,)."""

SHAPES: dict[str, Restriction] = {
    "full": lambda free, weights: free,
    "diagonal": lambda free, weights: free * np.eye(free.shape[1]),
    "spherical": lambda free, weights: np.einsum("kii,ab->kab", free, np.eye(free.shape[1])) / free.shape[1],
    "tied": lambda free, weights: np.broadcast_to(np.tensordot(weights, free, 1), free.shape),
}


class Mixture(Facts):
    weights: Floats
    means: Floats
    covariances: Floats


class Fit(Step):
    mixture: Mixture
    shares: Floats


class Started(Fit):
    grain = Grain.KEY
    likelihood: float


class Weighed(Fit):
    """One point's shares are its weight × density (k,), divided by their total.

    The densities come from the squared Mahalanobis distances `squares` (k,) and the covariances' determinants (k,).
    All but the squares are kept as logs, since many features or extreme units take them out of a float's range.
    """

    grain = Grain.DETAIL
    point: int
    squares: Floats
    log_determinants: Floats
    log_densities: Floats
    log_joint: Floats
    log_total: float


class Expected(Fit):
    """The E-step is done. `point` is the one whose largest share is least."""

    point: int


class Refitted(Fit):
    """One component has weight mass / n, mean total / mass and, before any restriction, covariance scatter / mass."""

    grain = Grain.DETAIL
    component: int
    mass: float
    total: Floats
    scatter: Floats
    previous: Mixture


class Maximised(Fit):
    """The M-step is done, and raised the likelihood by `gain`."""

    likelihood: float
    gain: float


class Converged(Maximised):
    """The last round changed the likelihood by less than the tolerance."""

    grain = Grain.KEY


class GaveUp(Maximised):
    """The rounds ran out first."""

    grain = Grain.KEY


class Collapsed(Fit):
    """Refitting would leave a component with no width in some direction, so the mixture is the one before."""

    grain = Grain.KEY
    component: int
    mass: float
    likelihood: float


LastFit: TypeAlias = Converged | GaveUp | Collapsed


def em(
    points: Floats,
    mixture: Mixture,
    shape: Restriction = SHAPES["full"],
    ridge: float = 0,
    tolerance: float = 1e-5,
    max_rounds: int = 100,
) -> Steps[LastFit]:
    """It stops when the likelihood changes by less than `tolerance` a point. `ridge` is added to every variance."""
    mixture = replace(mixture, covariances=shape(mixture.covariances, mixture.weights))
    shares, likelihood = expectation(points, mixture)
    yield Started(mixture, np.zeros_like(shares), likelihood)
    for t in range(1, max_rounds + 1):
        yield Expected(mixture, shares, int(shares.max(axis=1).argmin()), round=t)
        previous = mixture
        fitted, masses, totals, scatters = maximisation(points, shares, shape, ridge)
        widths = least_widths(points, fitted)
        if widths.min() < THINNEST:
            collapsed = Collapsed(mixture, shares, int(widths.argmin()), float(masses[widths.argmin()]), likelihood)
            yield collapsed
            return collapsed
        for j, mass in enumerate(masses.tolist()):
            mixture = with_component(mixture, j, fitted)
            yield Refitted(mixture, shares, j, mass, totals[j], scatters[j], previous, round=t)
        new_shares, new_likelihood = expectation(points, mixture)
        gain = new_likelihood - likelihood
        yield Maximised(mixture, shares, new_likelihood, gain, round=t)
        shares, likelihood = new_shares, new_likelihood
        if settled := abs(gain) < tolerance * len(points):
            break
    ending = Converged if settled else GaveUp
    last = ending(mixture, shares, likelihood, gain)
    yield last
    return last


def expectation(points: Floats, mixture: Mixture) -> tuple[Floats, float]:
    """The E-step: the shares (n, k) by Bayes' rule, and the likelihood."""
    _, joint, totals = log_terms(points, mixture)
    return frozen(np.exp(joint - totals[:, None])), float(totals.sum())


def maximisation(
    points: Floats, shares: Floats, shape: Restriction, ridge: float
) -> tuple[Mixture, Floats, Floats, Floats]:
    """The M-step: the mixture that fits the shares γ, and each component's Σγ, Σγx and Σγ(x - μ)(x - μ)ᵀ."""
    n, d = points.shape
    masses, totals = shares.sum(axis=0), shares.T @ points
    divisors = np.maximum(masses, np.finfo(float).tiny)
    means = totals / divisors[:, None]
    scatters = np.array(
        [(share * (points - mean).T) @ (points - mean) for share, mean in zip(shares.T, means, strict=True)]
    )
    covariances = shape(scatters / divisors[:, None, None], masses / n) + ridge * np.eye(d)
    return Mixture(masses / n, means, covariances), masses, totals, scatters


def log_terms(points: Floats, mixture: Mixture) -> tuple[Floats, Floats, Floats]:
    """The logs of the densities (n, k), of weight × density (n, k), and of each point's total (n,)."""
    volumes = np.linalg.slogdet(2 * np.pi * mixture.covariances).logabsdet
    densities = -(mahalanobis(points, mixture) + volumes) / 2
    joint = densities + np.log(mixture.weights)
    return densities, joint, np.logaddexp.reduce(joint, axis=1)


def mahalanobis(points: Floats, mixture: Mixture) -> Floats:
    """Squared distances (n, k) from the means, each measured in its own component's spread."""
    whitened = np.linalg.inv(np.linalg.cholesky(mixture.covariances)) @ (points.T - mixture.means[:, :, None])
    squares: Floats = np.einsum("kdn,kdn->nk", whitened, whitened)
    return squares


def with_component(mixture: Mixture, j: int, fitted: Mixture) -> Mixture:
    weights, means, covariances = mixture.weights.copy(), mixture.means.copy(), mixture.covariances.copy()
    weights[j], means[j], covariances[j] = fitted.weights[j], fitted.means[j], fitted.covariances[j]
    return Mixture(weights, means, covariances)


def first_mixture(points: Floats, means: Floats, variance: float | None = None) -> Mixture:
    """Equal weights and round components: `variance` in every column, or else each column's own variance over k."""
    k = len(means)
    diagonal = spreads(points) / k if variance is None else np.full(points.shape[1], variance, dtype=float)
    return Mixture(np.full(k, 1 / k), means.astype(float), np.tile(np.diag(diagonal), (k, 1, 1)))


def spreads(points: Floats) -> Floats:
    """Each column's variance (d,), or 1 for a column that is constant, or too nearly so to divide by."""
    variances = points.var(axis=0)
    varies = (np.ptp(points, axis=0) > 0) & (variances > 1e-290 * max(variances.max(), 1))
    return np.where(varies, variances, 1.0)


def least_widths(points: Floats, mixture: Mixture) -> Floats:
    """Each component's least variance in any direction (k,), in the columns' own spreads; 0 if it has no weight."""
    scale = np.sqrt(spreads(points))
    return np.where(mixture.weights > 0, np.linalg.eigvalsh(mixture.covariances / np.outer(scale, scale))[:, 0], 0)


def point_by_point(step: Expected, points: Floats, count: int) -> Iterator[Weighed]:
    """The first points of a first E-step, one at a time."""
    mixture, rows = step.mixture, np.arange(len(points))[:, None]
    densities, joint, totals = log_terms(points, mixture)
    volumes = np.linalg.slogdet(mixture.covariances).logabsdet
    for i in range(min(count, len(points))):
        so_far, squares = np.where(rows <= i, step.shares, 0), mahalanobis(points[[i]], mixture)[0]
        yield Weighed(mixture, so_far, i, squares, volumes, densities[i], joint[i], float(totals[i]), round=step.round)
