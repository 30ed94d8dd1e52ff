"""Which nodes of a directed graph to draw, and where."""

from collections.abc import Sequence

import numpy as np

from dm_core.steps import Floats, Ints
from dm_viz.views.matrix import lay_out
from dm_viz.views.shapes import circles

WHOLE, PART = (36, 150), (22, 48)
"""The most nodes and links of a graph that is drawn whole, and of the part that stands for a larger one."""
LEADERS = 10
"""A part of a graph is built around this many nodes."""


def part(links: Ints, weights: Floats, keep: Sequence[int]) -> Ints:
    """All the nodes if they fit. Otherwise those to keep, the heaviest, and then their heaviest neighbours."""
    if len(weights) <= WHOLE[0] and len(links) <= WHOLE[1]:
        return np.arange(len(weights))
    most, most_links = PART
    order = np.argsort(-weights, kind="stable")
    leaders = np.concatenate([np.array(keep, dtype=np.intp), order[:LEADERS]])
    near = np.zeros(len(weights), dtype=bool)
    near[links[np.isin(links, leaders).any(axis=1)]] = True
    wanted = [*leaders.tolist(), *order[near[order]][:most].tolist(), *order[:most].tolist()]
    nodes = list(dict.fromkeys(wanted))[:most]
    among = links[np.isin(links, nodes).all(axis=1)]
    while len(among) > most_links and len(nodes) > LEADERS + 2:
        among = among[(among != nodes.pop()).all(axis=1)]
    return np.sort(nodes)


def spread(n: int, links: Ints) -> Floats:
    """Places (n, 2) from 0 to 1 whose distances follow the numbers of links between nodes: stress majorization."""
    if n == 1:
        return np.full((1, 2), 0.5)
    hops = np.full((n, n), np.inf)
    hops[links[:, 0], links[:, 1]] = hops[links[:, 1], links[:, 0]] = 1
    np.fill_diagonal(hops, 0)
    for via in range(n):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    weights = np.divide(1, hops**2, out=np.zeros((n, n)), where=hops > 0)
    # Nodes with the same neighbours would start on one spot, and never part.
    xy = lay_out(hops) + circles((0, 0), 0.2, n)[:n]
    weights /= weights.sum(axis=1, keepdims=True)
    for _ in range(80):
        wanted = xy + hops[..., None] * _offsets(xy)[1]
        xy = 0.3 * xy + 0.7 * (weights[..., None] * wanted).sum(axis=1)
    xy = (xy - (xy.min(axis=0) + xy.max(axis=0)) / 2) / np.maximum(np.ptp(xy, axis=0), 0.4 * np.ptp(xy)) + 0.5
    room = min(0.33, 0.98 / np.sqrt(n))
    for _ in range(40):
        gaps, away = _offsets(xy)
        xy = (xy + 0.4 * ((room - gaps).clip(0)[..., None] * away).sum(axis=1)).clip(0, 1)
    places: Floats = xy
    return places


def _offsets(xy: Floats) -> tuple[Floats, Floats]:
    """The distances (n, n) and the unit vectors (n, n, 2) from each node j to each node i."""
    offsets = xy[:, None] - xy
    gaps = np.hypot(offsets[..., 0], offsets[..., 1])
    return gaps, offsets / np.maximum(gaps, 1e-9)[..., None]
