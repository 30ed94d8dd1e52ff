"""EM for two coins: share each row's tosses between the coins, re-estimate each coin from its share, repeat.

Each row was tossed with one hidden coin: the first with chance π. The coins show heads with chances p and q.
counts (n, 2) are the rows' heads and tails; shares (n, 2) are the chances of each coin, 0 until they are known.
`likelihood` is the natural log-likelihood of the sequences, so it has no binomial coefficient.
"""

import numpy as np

from dm_core.steps import Facts, Floats, Grain, Step, Steps, frozen


class Coins(Facts):
    mix: float
    p: float
    q: float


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
    grain = Grain.KEY


class GaveUp(Maximised):
    grain = Grain.KEY


def em_coins(
    counts: Floats,
    coins: Coins,
    update_mix: bool = True,
    tolerance: float = 1e-4,
    max_rounds: int = 100,
    worked: int = 0,
    detailed: int = 3,
) -> Steps[Guess]:
    """Start strictly between 0 and 1. It stops when no estimate moves by `tolerance`.

    Round 1 weighs its first `worked` rows one by one. The first `detailed` rounds report each estimate.
    """
    n = len(counts)
    joint = log_joint(counts, coins)
    likelihood = float(np.logaddexp(*joint.T).sum())
    yield Started(coins, np.zeros((n, 2)), np.zeros((n, 2, 2)), likelihood)
    for t in range(1, max_rounds + 1):
        shares = frozen(np.exp(joint - np.logaddexp(*joint.T)[:, None]))
        credits = frozen(shares[:, :, None] * counts[:, None, :])
        for i in range(min(worked, n) if t == 1 else 0):
            done = (np.arange(n) <= i)[:, None]
            yield Weighed(coins, shares * done, credits * done[:, None], i, np.exp(joint[i]), round=t)
        totals = credits.sum(axis=0)
        yield Expected(coins, shares, credits, totals, round=t)

        old, chances = coins, [coins.p, coins.q]
        for j, (heads, tails) in enumerate(totals.tolist()):
            previous = chances[j]
            chances[j] = heads / (heads + tails) if heads + tails else previous
            coins = Coins(old.mix, *chances)
            if t <= detailed:
                yield Estimated(coins, shares, credits, j, heads, tails, previous, round=t)
        if update_mix:
            mass = float(shares[:, 0].sum())
            coins = Coins(mass / n, *chances)
            if t <= detailed:
                yield Mixed(coins, shares, credits, mass, old.mix, round=t)

        joint, before = log_joint(counts, coins), likelihood
        likelihood = float(np.logaddexp(*joint.T).sum())
        change = max(abs(coins.mix - old.mix), abs(coins.p - old.p), abs(coins.q - old.q))
        facts = (coins, shares, credits, totals, likelihood, likelihood - before, change)
        yield Maximised(*facts, round=t)
        if change < tolerance:
            break
    last = (Converged if change < tolerance else GaveUp)(*facts)
    yield last
    return last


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


def _log(chances: Floats) -> Floats:
    """An estimate can reach 0. A finite log keeps 0 × ln 0 at 0."""
    return np.log(np.maximum(chances, np.finfo(float).tiny))
