"""HITS: a good authority is linked from good hubs, and a good hub links to good authorities.

Scores are (n,) over all the pages, and 0 outside the base set.
"""

from collections.abc import Callable
from dataclasses import field, replace

import numpy as np

from dm_core.links.flow import WORKED_ROUNDS, is_shown, received, senders, worked_pages
from dm_core.steps import Bools, Facts, Floats, Grain, Ints, Step, Steps

NORMS: dict[str, Callable[[Floats], float]] = {
    "l2": lambda scores: float(np.sqrt((scores**2).sum())),
    "max": lambda scores: float(scores.max()),
    "sum": lambda scores: float(scores.sum()),
}


class Scores(Facts):
    base: Bools = field(repr=False)
    authorities: Floats
    hubs: Floats


class Rooted(Step):
    """The pages that the query found."""

    grain = Grain.KEY
    root: Bools


class Expanded(Rooted):
    """The base set adds the pages that the root set links to (`cited`), and those that link to it (`citing`)."""

    cited: Bools
    citing: Bools
    base: Bools


class Scoring(Step):
    scores: Scores


class Started(Scoring):
    grain = Grain.KEY
    links: int


class Summed(Scoring):
    """One page's new score is the sum of the other score of its `neighbours`."""

    grain = Grain.DETAIL
    page: int
    neighbours: Ints


class Scaled(Scoring):
    """The sums in `raw` were divided by their `norm`."""

    raw: Floats
    norm: float


class AuthoritySummed(Summed): ...


class AuthoritiesSummed(Scoring): ...


class AuthoritiesScaled(Scaled): ...


class HubSummed(Summed): ...


class HubsSummed(Scoring): ...


class HubsScaled(Scaled): ...


class Updated(Scoring):
    """A whole round: the sums and norms of authorities and of hubs, and how far all the scores moved."""

    raw: tuple[Floats, Floats]
    norms: tuple[float, float]
    change: float


class Converged(Updated):
    grain = Grain.KEY
    rounds: int


class GaveUp(Converged):
    """The rounds ran out."""


class Unlinked(Scoring):
    """The base set has no link, so every score is 0."""

    grain = Grain.KEY


def hits(links: Ints, root: Bools, norm: str = "l2", tolerance: float = 1e-8, max_rounds: int = 1000) -> Steps[Scores]:
    """Kleinberg's algorithm on the base set around root (n,). Hubs use the authorities of the same round."""
    base = root if root.all() else (yield from base_set(links, root))
    links = links[base[links].all(axis=1)]
    scores = Scores(base, base.astype(float), base.astype(float))
    yield Started(scores, len(links))
    if not len(links):
        scores = Scores(base, np.zeros(len(base)), np.zeros(len(base)))
        yield Unlinked(scores)
        return scores
    pages, backwards = np.flatnonzero(base), links[:, ::-1]
    for t in range(1, max_rounds + 1):
        before = scores
        a = received(links, scores.hubs)
        a_norm = NORMS[norm](a)
        h = received(backwards, a / a_norm)
        h_norm = NORMS[norm](h)
        if t <= WORKED_ROUNDS:
            for page in worked_pages(pages, a, t):
                scores = replace(scores, authorities=with_score(scores.authorities, page, a[page]))
                yield AuthoritySummed(scores, page, senders(links, page), round=t)
            yield AuthoritiesSummed(replace(scores, authorities=a), round=t)
            scores = replace(scores, authorities=a / a_norm)
            yield AuthoritiesScaled(scores, a, a_norm, round=t)
            for page in worked_pages(pages, h, t):
                scores = replace(scores, hubs=with_score(scores.hubs, page, h[page]))
                yield HubSummed(scores, page, senders(backwards, page), round=t)
            yield HubsSummed(replace(scores, hubs=h), round=t)
            yield HubsScaled(replace(scores, hubs=h / h_norm), h, h_norm, round=t)
        scores = Scores(base, a / a_norm, h / h_norm)
        change = float(np.abs(scores.authorities - before.authorities).sum() + np.abs(scores.hubs - before.hubs).sum())
        if is_shown(t):
            yield Updated(scores, (a, h), (a_norm, h_norm), change, round=t)
        if change < tolerance:
            yield Converged(scores, (a, h), (a_norm, h_norm), change, t)
            return scores
    yield GaveUp(scores, (a, h), (a_norm, h_norm), change, max_rounds)
    return scores


def base_set(links: Ints, root: Bools) -> Steps[Bools]:
    """The root set and every page one link away from it, in either direction."""
    yield Rooted(root)
    cited = (received(links, root.astype(float)) > 0) & ~root
    citing = (received(links[:, ::-1], root.astype(float)) > 0) & ~root
    base = root | cited | citing
    yield Expanded(root, cited, citing, base)
    return base


def with_score(scores: Floats, page: int, score: float) -> Floats:
    return np.where(np.arange(len(scores)) == page, score, scores)
