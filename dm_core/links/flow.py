"""What link analysis is made of: scores sent along links, round after round.

links (m, 2) are distinct pairs of source and target among n pages. No n × n matrix is ever built.
"""

import numpy as np

from dm_core.steps import Floats, Ints


def received(links: Ints, sent: Floats) -> Floats:
    """For each page, the sum of sent (n,) over the pages that link to it."""
    return np.bincount(links[:, 1], sent[links[:, 0]], minlength=len(sent)).astype(float)


def senders(links: Ints, page: int) -> Ints:
    """The pages that link to a page, in order."""
    return np.sort(links[links[:, 1] == page, 0])
