"""EM for a Gaussian mixture as students work it. They lie along the first axis of every array."""

import numpy as np

from dm_core.clustering.em import Mixture, Restriction
from dm_core.steps import Floats
from dm_viz.lesson.arithmetic import between, compared, shares_of
from dm_viz.lesson.hand import PLAIN, Hand, for_all


def copied(hand: Hand, mixture: Mixture) -> Mixture:
    covariances = hand.significant(for_all(mixture.covariances))
    return Mixture(hand.copy(mixture.weights), hand.copy(mixture.means), covariances)


# Rounding can leave a student with a weight or a variance of 0, and so with no result.
@np.errstate(all="ignore")
def expect(hand: Hand, points: Floats, mixture: Mixture) -> Floats:
    """The responsibilities (students, n, k) for the points (students, n, d)."""
    identity, gaps = np.eye(points.shape[2]), between(points, mixture.means)
    signs, volumes = np.linalg.slogdet(2 * np.pi * np.nan_to_num(mixture.covariances))
    inverses = np.linalg.pinv(np.where(signs[..., None, None] > 0, mixture.covariances, identity), rcond=0)
    if len(identity) > 1:
        inverses = hand.significant(inverses)
    squares = np.einsum("snka,skab,snkb->snk", gaps, inverses, gaps)
    return weigh(hand, hand.write(squares), np.where(signs > 0, volumes, np.nan)[:, None], mixture.weights[:, None])


@np.errstate(all="ignore")
def weigh(hand: Hand, squares: Floats, volumes: Floats, weights: Floats) -> Floats:
    """The responsibilities from D², the logs of the determinants, and the weights."""
    bells = compared(hand, -hand.write(squares / 2), PLAIN // 4)
    return shares_of(hand, compared(hand, bells - volumes / 2, PLAIN // 2) + np.log(weights))


@np.errstate(all="ignore")
def one_round(hand: Hand, points: Floats, start: Mixture, shape: Restriction, ridge: float) -> tuple[Floats, Mixture]:
    """The shares, and the mixture that is fitted to them."""
    shares = expect(hand, points, start)
    masses = shares.sum(axis=1)
    weights = hand.write(masses / points.shape[1])
    terms = shares[..., None] * points[:, :, None]
    means = hand.write(hand.significant(terms).sum(axis=1) / masses[..., None])
    gaps = between(points, means)
    terms = shares[..., None, None] * gaps[..., :, None] * gaps[..., None, :]
    free = hand.significant(terms).sum(axis=1) / masses[..., None, None]
    shaped = np.array([shape(*own) for own in zip(free, weights, strict=True)])
    return shares, Mixture(weights, means, hand.significant(shaped + ridge * np.eye(points.shape[2])))
