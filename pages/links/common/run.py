"""Which rounds are shown, and which pages' sums."""

import numpy as np

from dm_core.steps import Floats, Ints

WORKED_ROUNDS, SHOWN_ROUNDS = 2, 20
"""So many rounds are shown page by page, and so many are all shown."""
READABLE = 12
"""A graph of at most this many pages has each page's sum worked; a larger one, its three greatest."""


def worked_pages(pages: Ints, scores: Floats) -> list[int]:
    chosen = pages if len(pages) <= READABLE else pages[np.argsort(-scores[pages], kind="stable")[:3]]
    return [int(page) for page in chosen]


def is_shown(t: int) -> bool:
    """Late rounds only settle decimals, so after the first 20 come 30, 40, …, 100, 200, …"""
    return t <= SHOWN_ROUNDS or len(str(t).rstrip("0")) == 1
