"""EM for a Gaussian mixture: share each point among the components, refit each one to its shares, repeat.

points (n, d) are the data; a mixture has weights (k,), means (k, d) and covariances (k, d, d);
shares (n, k) are the responsibilities, 0 until they are known; `likelihood` is the natural log-likelihood.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from dm_core.steps import Facts, Floats, Grain, Step, Steps, frozen

THINNEST = 1e-12
"""A component has collapsed when its variance in some direction is below this share of the data's."""

Shape: TypeAlias = Callable[[Floats, Floats], Floats]
"""Restricts covariances (k, d, d), given the weights (k,)."""

SHAPES: dict[str, Shape] = {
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
    grain = Grain.KEY


class GaveUp(Maximised):
    grain = Grain.KEY


class Collapsed(Fit):
    """Refitting would leave a component with no width in some direction, so the mixture is the one before."""

    grain = Grain.KEY
    component: int
    mass: float
    likelihood: float


def first_mixture(points: Floats, means: Floats, variance: float | None = None) -> Mixture:
    """Equal weights and round components: `variance` in every column, or else each column's own variance over k."""
    k = len(means)
    diagonal = spreads(points) / k if variance is None else np.full(points.shape[1], variance, dtype=float)
    return Mixture(np.full(k, 1 / k), means.astype(float), np.tile(np.diag(diagonal), (k, 1, 1)))


def em(
    points: Floats,
    mixture: Mixture,
    shape: Shape = SHAPES["full"],
    ridge: float = 0,
    tolerance: float = 1e-5,
    max_rounds: int = 100,
    worked: int = 0,
    detailed: int = 3,
) -> Steps[Fit]:
    """It stops when the likelihood changes by less than `tolerance` a point. `ridge` is added to every variance.

    Round 1 weighs its first `worked` points one by one. The first `detailed` rounds refit the components one by one.
    """
    n, d = points.shape
    mixture = Mixture(mixture.weights, mixture.means, shape(mixture.covariances, mixture.weights))
    densities, joint, totals = log_terms(points, mixture)
    yield Started(mixture, np.zeros_like(joint), float(totals.sum()))
    for t in range(1, max_rounds + 1):
        shares, before = frozen(np.exp(joint - totals[:, None])), float(totals.sum())
        for i in range(min(worked, n) if t == 1 else 0):
            so_far = shares * (np.arange(n) <= i)[:, None]
            squares, volumes = mahalanobis(points[[i]], mixture)[0], np.linalg.slogdet(mixture.covariances).logabsdet
            yield Weighed(mixture, so_far, i, squares, volumes, densities[i], joint[i], float(totals[i]), round=t)
        yield Expected(mixture, shares, int(shares.max(axis=1).argmin()), round=t)

        masses, sums = shares.sum(axis=0), shares.T @ points
        divisors = np.maximum(masses, np.finfo(float).tiny)
        means = sums / divisors[:, None]
        scatters = np.array(
            [(share * (points - mean).T) @ (points - mean) for share, mean in zip(shares.T, means, strict=True)]
        )
        covariances = shape(scatters / divisors[:, None, None], masses / n) + ridge * np.eye(d)
        widths = np.where(masses / n > 0, least_widths(points, covariances), 0)
        if widths.min() < THINNEST:
            j = int(widths.argmin())
            yield (end := Collapsed(mixture, shares, j, float(masses[j]), before))
            return end
        previous = mixture
        for j in range(len(means)):
            mixture = with_component(mixture, j, masses[j] / n, means[j], covariances[j])
            if t <= detailed:
                yield Refitted(mixture, shares, j, float(masses[j]), sums[j], scatters[j], previous, round=t)

        densities, joint, totals = log_terms(points, mixture)
        likelihood = float(totals.sum())
        yield Maximised(mixture, shares, likelihood, likelihood - before, round=t)
        if settled := abs(likelihood - before) < tolerance * n:
            break
    last = (Converged if settled else GaveUp)(mixture, np.exp(joint - totals[:, None]), likelihood, likelihood - before)
    yield last
    return last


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


def with_component(mixture: Mixture, j: int, weight: float, mean: Floats, covariance: Floats) -> Mixture:
    weights, means, covariances = mixture.weights.copy(), mixture.means.copy(), mixture.covariances.copy()
    weights[j], means[j], covariances[j] = weight, mean, covariance
    return Mixture(weights, means, covariances)


def spreads(points: Floats) -> Floats:
    """Each column's variance (d,), or 1 for a column that is constant, or too nearly so to divide by."""
    variances = points.var(axis=0)
    varies = (np.ptp(points, axis=0) > 0) & (variances > 1e-290 * max(variances.max(), 1))
    return np.where(varies, variances, 1.0)


def least_widths(points: Floats, covariances: Floats) -> Floats:
    """Each component's least variance in any direction (k,), with every column measured in its own spread."""
    scale = np.sqrt(spreads(points))
    return np.linalg.eigvalsh(covariances / np.outer(scale, scale))[:, 0]
