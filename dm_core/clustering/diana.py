"""DIANA: split the widest cluster. Its most distant point starts a splinter group, and others follow one by one.

distances (n, n) are between all points; inner (m, m) between the members of the cluster that is being split.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from dm_core.clustering.hierarchy import Cluster, Fork, Hierarchy, Partition, undivided
from dm_core.numeric import at_most, tied_greatest
from dm_core.steps import Facts, Floats, Grain, Ints, Step, Steps


class Parties(Facts):
    """The two groups, with each old point's distance to the splinter group and to the rest of the old party."""

    splinter: Ints
    old: Ints
    to_splinter: Floats
    to_old: Floats
    movers: Ints
    """Positions in `old`: the point that moves now and those tied with it. Empty when none moves."""


class Stage(Step):
    state: Partition


class Started(Stage):
    grain = Grain.KEY


class Widest(Stage):
    """The cluster with the largest diameter, the two points that span it, and the clusters that are as wide."""

    grain = Grain.MOVE
    cluster: Cluster
    ends: Ints
    tied: Ints
    """Positions in the state's clusters."""


class Seeded(Stage):
    """Each member's mean distance to the others. The first of the `greatest` (positions) starts the splinter group."""

    grain = Grain.MOVE
    cluster: Cluster
    means: Floats
    greatest: Ints


class Weighed(Stage):
    grain = Grain.MOVE
    cluster: Cluster
    parties: Parties


class Moved(Weighed):
    """A point leaves the old party; `parties` is how things stood before."""


class Settled(Weighed):
    """No point is nearer to the splinter group, or the old party is down to one point."""


class Split(Stage):
    """The fork's parts are the splinter group and the old party."""

    fork: Fork


class Ended(Stage):
    grain = Grain.KEY


class Finished(Ended):
    """There are k clusters."""


class Exhausted(Ended):
    """There are fewer than k clusters, but each has diameter 0."""


SplinterRule: TypeAlias = Callable[[Floats, int], Iterator[Parties]]
"""From a cluster's distances and its seed, the parties before each move and after the last, as positions in it."""


def average(inner: Floats, seed: int) -> Iterator[Parties]:
    """Kaufman and Rousseeuw: by mean distances; the point that gains most moves, if it gains anything."""
    splinter, old = np.array([seed]), np.delete(np.arange(len(inner)), seed)
    totals, to_group = inner.sum(axis=1), inner[seed].copy()
    while True:
        to_splinter, to_old = to_group[old] / len(splinter), (totals - to_group)[old] / max(len(old) - 1, 1)
        best = tied_greatest(to_old - to_splinter)
        movers = best[~at_most(to_old[best], to_splinter[best]) & (len(old) > 1)]
        yield Parties(splinter, old, to_splinter, to_old, movers)
        if not len(movers):
            return
        to_group += inner[old[movers[0]]]
        splinter, old = np.append(splinter, old[movers[0]]), np.delete(old, movers[0])


def diana(distances: Floats, k: int, rule: SplinterRule = average) -> Steps[Hierarchy]:
    """A tie goes to the first row, or to the cluster with the first row."""
    state = undivided(len(distances), float(distances.max()))
    forks: list[Fork] = []
    yield Started(state)
    for t in range(1, k):
        cluster, tied = widest(state)
        if cluster.height == 0:
            yield Exhausted(state)
            return Hierarchy(tuple(forks), state)
        inner = distances[np.ix_(cluster.members, cluster.members)]
        yield Widest(state, cluster, diameter_ends(cluster, inner), tied, round=t)
        means = inner.sum(axis=1) / (len(inner) - 1)
        seeds = tied_greatest(means)
        yield Seeded(state, cluster, means, seeds, round=t)
        for parties in as_rows(cluster, rule(inner, int(seeds[0]))):
            if len(parties.movers):
                yield Moved(state, cluster, parties, round=t)
        yield Settled(state, cluster, parties, round=t)
        parts = with_diameter(2 * t - 1, parties.splinter, distances), with_diameter(2 * t, parties.old, distances)
        forks.append(Fork(cluster, parts))
        state = state.split(forks[-1])
        yield Split(state, forks[-1], round=t)
    yield Finished(state)
    return Hierarchy(tuple(forks), state)


def nearest(inner: Floats, seed: int) -> Iterator[Parties]:
    """Mao: by nearest points, sweeping the rows in order; a point moves on a tie too, but the last one stays."""
    m = len(inner)
    splinter, old, moved = np.array([seed]), np.delete(np.arange(m), seed), -1
    to_group, within = inner[seed].copy(), inner.copy()
    np.fill_diagonal(within, np.inf)
    within[:, seed] = np.inf
    partner, stale = np.zeros(m, dtype=np.intp), old
    while True:
        # The last of equally near partners is the last to leave, so duplicates are not searched again at every move.
        partner[stale] = m - 1 - within[stale, ::-1].argmin(axis=1)
        to_splinter, to_old = to_group[old], within[old, partner[old]]
        ready = np.flatnonzero(at_most(to_splinter, to_old) & (len(old) > 1))
        movers = np.roll(ready, -np.searchsorted(old[ready], moved))[:1]
        yield Parties(splinter, old, to_splinter, to_old, movers)
        if not len(movers):
            return
        moved = old[movers[0]]
        splinter, old = np.append(splinter, moved), np.delete(old, movers[0])
        to_group, within[:, moved], stale = np.minimum(to_group, inner[moved]), np.inf, old[partner[old] == moved]


RULES: dict[str, SplinterRule] = {"average": average, "nearest": nearest}


def widest(state: Partition) -> tuple[Cluster, Ints]:
    """The cluster with the largest diameter, and the positions of all that are as wide."""
    tied = tied_greatest(np.array([cluster.height for cluster in state.clusters]))
    return min((state.clusters[at] for at in tied), key=lambda cluster: int(cluster.members[0])), tied


def diameter_ends(cluster: Cluster, inner: Floats) -> Ints:
    return cluster.members[list(divmod(inner.argmax(), len(inner)))]


def as_rows(cluster: Cluster, moves: Iterator[Parties]) -> Iterator[Parties]:
    """The same parties, with rows of the data for positions in the cluster."""
    for parties in moves:
        yield replace(parties, splinter=cluster.members[parties.splinter], old=cluster.members[parties.old])


def with_diameter(number: int, members: Ints, distances: Floats) -> Cluster:
    return Cluster(number, np.sort(members), float(distances[np.ix_(members, members)].max()))
