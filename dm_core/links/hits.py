"""HITS: a good authority is linked from good hubs, and a good hub links to good authorities.

Scores are (n,) over all the pages, and 0 outside the base set.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import field, replace
from typing import ClassVar

import numpy as np

from dm_core.links.flow import received, senders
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


class OneSided(Scoring):
    """A step that changes only one of the two scores."""

    side: ClassVar[str]

    @property
    def own(self) -> Floats:
        return self.scores.hubs if self.side == "hub" else self.scores.authorities

    @property
    def other(self) -> Floats:
        return self.scores.authorities if self.side == "hub" else self.scores.hubs


class Summed(OneSided):
    """One page's new score is the sum of the other score of its `neighbours`."""

    grain = Grain.DETAIL
    page: int
    neighbours: Ints


class AllSummed(OneSided):
    """Every page has its sum in place of its `previous` score."""

    previous: Floats = field(repr=False)


class Scaled(OneSided):
    """The sums in `raw` were divided by their `norm`."""

    raw: Floats
    norm: float


class AuthoritySummed(Summed):
    side = "authority"


class AuthoritiesSummed(AllSummed):
    side = "authority"


class AuthoritiesScaled(Scaled):
    side = "authority"


class HubSummed(Summed):
    side = "hub"


class HubsSummed(AllSummed):
    side = "hub"


class HubsScaled(Scaled):
    side = "hub"


class Iterated(Scoring):
    """A whole round: the sums and norms of authorities and of hubs, and how far all the scores moved."""

    raw: tuple[Floats, Floats]
    norms: tuple[float, float]
    change: float


class Updated(Iterated):
    """Both sides have their new scores."""


class Ended(Iterated):
    grain = Grain.KEY
    rounds: int


class Converged(Ended):
    """The scores have stopped changing."""


class GaveUp(Ended):
    """The rounds ran out."""


class Unlinked(Scoring):
    """The base set has no link, so every score is 0."""

    grain = Grain.KEY


def hits(links: Ints, root: Bools, norm: str = "l2", tolerance: float = 1e-8, max_rounds: int = 1000) -> Steps[Scores]:
    """Kleinberg's algorithm on the base set around root (n,). Hubs use the authorities of the same round."""
    base = root if root.all() else (yield from base_set(links, root))
    links = links_within(links, base)
    scores = Scores(base, base.astype(float), base.astype(float))
    yield Started(scores, len(links))
    if not len(links):
        scores = Scores(base, np.zeros(len(base)), np.zeros(len(base)))
        yield Unlinked(scores)
        return scores
    for t in range(1, max_rounds + 1):
        before = scores
        a = received(links, scores.hubs)
        yield AuthoritiesSummed(replace(scores, authorities=a), before.authorities, round=t)
        a_norm = NORMS[norm](a)
        scores = replace(scores, authorities=a / a_norm)
        yield AuthoritiesScaled(scores, a, a_norm, round=t)
        h = received(links[:, ::-1], scores.authorities)
        yield HubsSummed(replace(scores, hubs=h), before.hubs, round=t)
        h_norm = NORMS[norm](h)
        scores = replace(scores, hubs=h / h_norm)
        yield HubsScaled(scores, h, h_norm, round=t)
        change = float(np.abs(scores.authorities - before.authorities).sum() + np.abs(scores.hubs - before.hubs).sum())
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


def links_within(links: Ints, pages: Bools) -> Ints:
    inside: Ints = links[pages[links].all(axis=1)]
    return inside


def page_by_page(step: AllSummed, links: Ints, pages: Iterable[int]) -> Iterator[Summed]:
    """The sums of some pages, one at a time."""
    links, sums, t = links_within(links, step.scores.base), step.previous.copy(), step.round
    for page in pages:
        sums[page] = step.own[page]
        if step.side == "hub":
            yield HubSummed(replace(step.scores, hubs=sums), page, senders(links[:, ::-1], page), round=t)
        else:
            yield AuthoritySummed(replace(step.scores, authorities=sums), page, senders(links, page), round=t)
