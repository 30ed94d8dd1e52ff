"""PageRank: every page shares its rank among the pages that it links to, until the ranks stop changing.

R(i) = d · Σ R(j) / N(j) over the pages j that link to i, + d · (rank on dead ends) / n + (1 − d) / n,
where d is the chance of following a link and N(j) the number of links out of j.
"""

from collections.abc import Iterable, Iterator
from dataclasses import field

import numpy as np

from dm_core.links.flow import received, senders
from dm_core.steps import Bools, Facts, Floats, Grain, Ints, Step, Steps, frozen


class Flow(Facts):
    """One round, in which ranks = damping · (inflow + spread) + escape. The arrays are (n,)."""

    previous: Floats = field(repr=False)
    degrees: Ints = field(repr=False)
    shares: Floats
    """What a page sends along each of its links."""
    inflow: Floats
    stranded: float
    """The rank on dead ends, the pages with no link out."""
    spread: float
    """What each page gets of the stranded rank."""
    escape: float
    ranks: Floats
    change: float
    """The sum of |ranks − previous|."""


class Started(Step):
    grain = Grain.KEY
    ranks: Floats
    degrees: Ints


class Flowing(Step):
    flow: Flow


class Shared(Flowing):
    """Each page has split its rank among its links."""


class Summed(Flowing):
    """One page added up what its `sources` sent. The pages in `done` (n,) have their new rank."""

    grain = Grain.DETAIL
    page: int
    sources: Ints
    done: Bools = field(repr=False)


class Updated(Flowing):
    """Every page has its new rank."""


class Ended(Flowing):
    grain = Grain.KEY
    rounds: int


class Converged(Ended):
    """The ranks have stopped changing."""


class Flipped(Ended):
    """The ranks are back where they were two rounds ago, and will swap for ever."""


class GaveUp(Ended):
    """The rounds ran out."""


def pagerank(
    links: Ints,
    ranks: Floats,
    damping: float = 0.85,
    leak: bool = False,
    tolerance: float = 1e-8,
    max_rounds: int = 1000,
    total: float = 1.0,
) -> Steps[Floats]:
    """Power iteration from ranks (n,) that sum to `total`. A dead end spreads its rank evenly, or lets it `leak`."""
    n = len(ranks)
    degrees = frozen(np.bincount(links[:, 0], minlength=n))
    escape = (1 - damping) * total / n
    ranks = earlier = ranks.astype(float)
    yield Started(ranks, degrees)
    for t in range(1, max_rounds + 1):
        previous = ranks
        shares = np.divide(previous, degrees, out=np.zeros(n), where=degrees > 0)
        inflow = received(links, shares)
        stranded = float(previous[degrees == 0].sum())
        spread = 0.0 if leak else stranded / n
        ranks = frozen(damping * (inflow + spread) + escape)
        change = float(np.abs(ranks - previous).sum())
        flow = Flow(previous, degrees, shares, inflow, stranded, spread, escape, ranks, change)
        yield Updated(flow, round=t)
        if change < tolerance:
            yield Converged(flow, t)
            return ranks
        # A swing that is dying away also nears the ranks of two rounds ago, but only damping 1 lets one last.
        if damping == 1 and np.abs(ranks - earlier).sum() < 1e-9 * change:
            yield Flipped(flow, t)
            return ranks
        earlier = previous
    yield GaveUp(flow, max_rounds)
    return ranks


def page_by_page(step: Updated, links: Ints, pages: Iterable[int]) -> Iterator[Step]:
    """A round as it is worked by hand: the shares, and then the sums of some pages."""
    yield Shared(step.flow, round=step.round)
    done = np.zeros(len(step.flow.ranks), dtype=bool)
    for page in pages:
        done[page] = True
        yield Summed(step.flow, page, senders(links, page), done, round=step.round)
