"""Coordinates for Lines and Areas: many shapes in one array, with a row of NaN after each."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from dm_core.steps import Floats

NOWHERE = np.empty((0, 2))


def stacked(paths: ArrayLike) -> Floats:
    """From (m, corners, 2)."""
    corners = np.asarray(paths, dtype=float)
    if not corners.size:
        return NOWHERE
    return np.concatenate([corners, np.full((len(corners), 1, 2), np.nan)], axis=1).reshape(-1, 2)


def joined(paths: Iterable[Floats]) -> Floats:
    """From paths of any lengths."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([NOWHERE, *(part for path in paths for part in (path, gap))])


def segments(starts: ArrayLike, ends: ArrayLike) -> Floats:
    """From each start to its end. Either may be a single point."""
    return stacked(np.stack(np.broadcast_arrays(np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2))), axis=1))


def boxes(left: ArrayLike, top: ArrayLike, right: ArrayLike, bottom: ArrayLike, radius: float = 0) -> Floats:
    """Rectangles. In pixel coordinates their corners may be rounded."""
    x0, y0, x1, y1 = (side[:, None] for side in np.broadcast_arrays(*map(np.atleast_1d, (left, top, right, bottom))))
    if not radius:
        return stacked(np.stack([np.hstack([x0, x1, x1, x0, x0]), np.hstack([y0, y0, y1, y1, y0])], axis=2))
    r = np.minimum(radius, np.minimum(x1 - x0, y1 - y0) / 2)
    angles = np.radians(np.append((np.arange(4)[:, None] * 90 + [180, 210, 240, 270]).ravel(), 180))
    repeats = [4, 4, 4, 4, 1]
    x = np.repeat(np.hstack([x0 + r, x1 - r, x1 - r, x0 + r, x0 + r]), repeats, axis=1) + r * np.cos(angles)
    y = np.repeat(np.hstack([y0 + r, y0 + r, y1 - r, y1 - r, y0 + r]), repeats, axis=1) + r * np.sin(angles)
    return stacked(np.stack([x, y], axis=2))


def circles(centres: ArrayLike, radius: ArrayLike, corners: int = 48) -> Floats:
    angles = np.linspace(0, 2 * np.pi, corners + 1)
    unit = np.column_stack([np.cos(angles), np.sin(angles)])
    return stacked(np.reshape(centres, (-1, 1, 2)) + np.reshape(radius, (-1, 1, 1)) * unit)


def text_width(text: str, size: float = 13) -> float:
    """About how many pixels wide a line of text is."""
    return size * sum(1.0 if character > "\u2e7f" else 0.56 for character in text)


def clipped(text: str, width: float, size: float = 13) -> str:
    """Shortened, with an ellipsis, to fit so many pixels."""
    if text_width(text, size) <= width:
        return text
    text = text[: int(width / size / 0.56)]
    while text and text_width(text + "…", size) > width:
        text = text[:-1]
    return text + "…"
