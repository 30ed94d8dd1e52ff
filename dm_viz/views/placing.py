"""Puts each label beside its point, where it covers the least."""

from collections.abc import Sequence

import numpy as np

from dm_core.steps import Floats
from dm_viz.views.shapes import text_width

_SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)], dtype=float)


def place(
    anchors: Floats, texts: Sequence[str], size: float, taken: Floats, area: tuple[int, int], gap: float
) -> Floats:
    """Boxes (m, 4) of centre and half-size for the labels, clear of the boxes `taken` if they can be. All in pixels."""
    reach = np.where(np.abs(_SIDES).sum(axis=1, keepdims=True) == 2, 0.55 * gap, gap)
    placed = np.empty((len(texts), 4))
    for at, (anchor, text) in enumerate(zip(anchors, texts, strict=True)):
        half = np.array([text_width(text, size) / 2, size / 2])
        centres = np.concatenate([anchor + _SIDES * (half + reach), anchor + _SIDES * (half + reach + size)])
        others = np.concatenate([taken, placed[:at]])
        overlap = (half + others[:, 2:] - np.abs(centres[:, None] - others[:, :2])).clip(0, 2 * half)
        outside = ((half - centres).clip(0) + (centres + half - area).clip(0)).sum(axis=1)
        cost = overlap.prod(axis=2).sum(axis=1) + 30 * outside + 0.5 * np.arange(len(centres))
        placed[at] = *centres[cost.argmin()], *half
    return placed
