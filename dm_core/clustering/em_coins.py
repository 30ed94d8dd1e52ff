"""EM for two coins: share each row's tosses between the coins, re-estimate each coin from its share, repeat.

Each row was tossed with one hidden coin: the first with chance π. The coins show heads with chances p and q.
counts (n, 2) are the rows' heads and tails; shares (n, 2) are the chances of each coin, 0 until they are known.
`likelihood` is the natural log-likelihood of the sequences, so it has no binomial coefficient.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dm_core.steps import Facts, Floats, Grain, Step, Steps, frozen


class Coins(Facts):
    mix: float
    p: float
    q: float

    def chance(self, coin: int) -> float:
        """Of heads."""
        return (self.p, self.q)[coin]


class Guess(Step):
    """`credits` (n, 2, 2) are the heads and tails that each row gives to each coin: share × count."""

    coins: Coins
    shares: Floats
    credits: Floats


class Started(Guess):
    grain = Grain.KEY
    likelihood: float


class Weighed(Guess):
    """One row's shares are its `joint` (2,) = chance of the coin × chance of the tosses, over their total."""

    grain = Grain.DETAIL
    row: int
    joint: Floats


class Expected(Guess):
    """The E-step is done; totals (2, 2) are each coin's expected heads and tails."""

    totals: Floats


class Estimated(Guess):
    """One coin's chance became its expected heads over its expected tosses. A coin with no tosses keeps its own."""

    grain = Grain.DETAIL
    coin: int
    heads: float
    tails: float
    previous: float


class Mixed(Guess):
    """π became mass / n, the first coin's mean share."""

    grain = Grain.DETAIL
    mass: float
    previous: float


class Maximised(Guess):
    """The M-step is done. No estimate moved by more than `change`."""

    totals: Floats
    likelihood: float
    gain: float
    change: float


class Converged(Maximised):
    """The last round moved no estimate by as much as the tolerance."""

    grain = Grain.KEY


class GaveUp(Maximised):
    """The rounds ran out first."""

    grain = Grain.KEY


def em_coins(
    counts: Floats, coins: Coins, update_mix: bool = True, tolerance: float = 1e-4, max_rounds: int = 100
) -> Steps[Maximised]:
    """Start strictly between 0 and 1. It stops when no estimate moves by `tolerance`."""
    n, likelihood = len(counts), log_likelihood(counts, coins)
    yield Started(coins, np.zeros((n, 2)), np.zeros((n, 2, 2)), likelihood)
    for t in range(1, max_rounds + 1):
        old, before = coins, likelihood
        shares, credits, totals = expectation(counts, coins)
        yield Expected(coins, shares, credits, totals, round=t)
        for j, (heads, tails) in enumerate(totals.tolist()):
            if heads + tails:
                coins = with_chance(coins, j, heads / (heads + tails))
            yield Estimated(coins, shares, credits, j, heads, tails, old.chance(j), round=t)
        if update_mix:
            mass = float(shares[:, 0].sum())
            coins = replace(coins, mix=mass / n)
            yield Mixed(coins, shares, credits, mass, old.mix, round=t)
        likelihood = log_likelihood(counts, coins)
        change = max(abs(coins.mix - old.mix), abs(coins.p - old.p), abs(coins.q - old.q))
        yield Maximised(coins, shares, credits, totals, likelihood, likelihood - before, change, round=t)
        if change < tolerance:
            break
    ending = Converged if change < tolerance else GaveUp
    last = ending(coins, shares, credits, totals, likelihood, likelihood - before, change)
    yield last
    return last


def expectation(counts: Floats, coins: Coins) -> tuple[Floats, Floats, Floats]:
    """The E-step: the shares by Bayes' rule, the tosses that they credit to each coin, and the credits' totals."""
    joint = log_joint(counts, coins)
    shares = frozen(np.exp(joint - np.logaddexp(*joint.T)[:, None]))
    credits = frozen(shares[:, :, None] * counts[:, None, :])
    return shares, credits, credits.sum(axis=0)


def with_chance(coins: Coins, coin: int, chance: float) -> Coins:
    return replace(coins, p=chance) if coin == 0 else replace(coins, q=chance)


def log_likelihood(counts: Floats, coins: Coins) -> float:
    return float(np.logaddexp(*log_joint(counts, coins).T).sum())


def log_joint(counts: Floats, coins: Coins) -> Floats:
    """ln(chance of the coin × chance of the row's tosses with it), (n, 2)."""
    return log_tosses(counts, np.array([coins.p, coins.q])) + _log(np.array([coins.mix, 1 - coins.mix]))


def log_tosses(counts: Floats, chances: Floats) -> Floats:
    """ln(chance^heads × (1 - chance)^tails) for each row and each of m chances, (n, m)."""
    return counts @ _log(np.array([chances, 1 - chances]))


def landscape(counts: Floats, mix: float, chances: Floats) -> Floats:
    """The likelihood (m, m) at every q (down) and p (across) among m chances."""
    first, second = _log(np.array([mix, 1 - mix]))
    rows, repeats = np.unique(counts, axis=0, return_counts=True)
    total = np.zeros((len(chances), len(chances)))
    for logs, repeat in zip(log_tosses(rows, chances), repeats, strict=True):
        total += repeat * np.logaddexp(first + logs, second + logs[:, None])
    return total


def row_by_row(step: Expected, counts: Floats, count: int) -> Iterator[Weighed]:
    """The first rows of a first E-step, one at a time."""
    joint = log_joint(counts, step.coins)
    for i in range(min(count, len(counts))):
        shares, credits = step.shares.copy(), step.credits.copy()
        shares[i + 1 :] = credits[i + 1 :] = 0
        yield Weighed(step.coins, shares, credits, i, np.exp(joint[i]), round=step.round)


def _log(chances: Floats) -> Floats:
    """An estimate can reach 0. A finite log keeps 0 × ln 0 at 0."""
    return np.log(np.maximum(chances, np.finfo(float).tiny))
