"""What link analysis is made of: scores sent along links, round after round.

links (m, 2) are distinct pairs of source and target among n pages. No n × n matrix is ever built.
"""

import numpy as np

from dm_core.steps import Floats, Ints

WORKED_ROUNDS = 2
"""The rounds that are shown page by page."""
SHOWN_ROUNDS = 20
"""The rounds that are all shown."""
READABLE = 12
"""A graph of at most this many pages has each page's sum worked; a larger one, its three greatest."""


def received(links: Ints, sent: Floats) -> Floats:
    """For each page, the sum of sent (n,) over the pages that link to it."""
    return np.bincount(links[:, 1], sent[links[:, 0]], minlength=len(sent)).astype(float)


def senders(links: Ints, page: int) -> Ints:
    """The pages that link to a page, in order."""
    return np.sort(links[links[:, 1] == page, 0])


def worked_pages(pages: Ints, scores: Floats, t: int) -> list[int]:
    """Those of the pages whose sums get a step of their own in round t."""
    if t > WORKED_ROUNDS:
        return []
    chosen = pages if len(pages) <= READABLE else pages[np.argsort(-scores[pages], kind="stable")[:3]]
    return [int(page) for page in chosen]


def is_shown(t: int) -> bool:
    """Late rounds only settle decimals, so after the first 20 come 30, 40, …, 100, 200, …"""
    return t <= SHOWN_ROUNDS or len(str(t).rstrip("0")) == 1
