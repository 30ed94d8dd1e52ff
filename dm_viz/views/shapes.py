"""Coordinates for marks. Lines and Areas hold many shapes in one array, with a row of NaN after each."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from dm_core.steps import Floats
from dm_viz.text.names import Shortened, join, length, shortened

NOWHERE = np.empty((0, 2))
_CORNERS = np.array([(0, 1), (2, 1), (2, 3), (0, 3), (0, 1)])
"""Which of left, top, right and bottom make each corner of a box."""
_ROUNDED = np.repeat(_CORNERS, [4, 4, 4, 4, 1], axis=0)
_ANGLES = np.radians(np.append(np.arange(4)[:, None] * 90 + [180, 210, 240, 270], 180))
_ARCS = np.where(_ROUNDED < 2, 1, -1) + np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def spots(x: ArrayLike, y: ArrayLike) -> Floats:
    """Places (m, 2). Either x or y may be one number, for a column or a row."""
    return np.column_stack(np.broadcast_arrays(x, y))


def midpoints(start: float, pitch: float, count: int) -> Floats:
    """Of so many rows or columns side by side, each `pitch` wide."""
    return start + pitch * (np.arange(count) + 0.5)


def directions(count: int) -> Floats:
    """Unit vectors at equal angles, and then the first again, to close an outline."""
    angles = np.linspace(0, 2 * np.pi, count + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def stacked(paths: ArrayLike) -> Floats:
    """From (m, corners, 2)."""
    corners = np.asarray(paths, dtype=float)
    if not corners.size:
        return NOWHERE
    spaced = np.empty((len(corners), corners.shape[1] + 1, 2))
    spaced[:, :-1], spaced[:, -1] = corners, np.nan
    return spaced.reshape(-1, 2)


def joined(paths: Iterable[Floats]) -> Floats:
    """From paths of any lengths."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([NOWHERE, *(part for path in paths for part in (path, gap))])


def segments(starts: ArrayLike, ends: ArrayLike) -> Floats:
    """From each start to its end. Either may be a single point."""
    starts, ends = np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2))
    spaced = np.empty((np.broadcast(starts, ends).shape[0], 3, 2))
    spaced[:, 0], spaced[:, 1], spaced[:, 2] = starts, ends, np.nan
    return spaced.reshape(-1, 2)


def boxes(left: ArrayLike, top: ArrayLike, right: ArrayLike, bottom: ArrayLike, radius: float = 0) -> Floats:
    """Rectangles. In pixel coordinates their corners may be rounded."""
    sides = np.empty((np.broadcast(left, top, right, bottom).size, 4))
    sides[:, 0], sides[:, 1], sides[:, 2], sides[:, 3] = left, top, right, bottom
    if not radius:
        return stacked(sides[:, _CORNERS])
    r = np.minimum(radius, (sides[:, 2:] - sides[:, :2]).min(axis=1) / 2)
    return stacked(sides[:, _ROUNDED] + r[:, None, None] * _ARCS)


def circles(centres: ArrayLike, radius: ArrayLike, corners: int = 48) -> Floats:
    return stacked(np.reshape(centres, (-1, 1, 2)) + np.reshape(radius, (-1, 1, 1)) * directions(corners))


def text_width(text: str, size: float = 13) -> float:
    """About how many pixels wide a line of text is."""
    return size * length(text)


def clipped(text: str, width: float, size: float = 13) -> str:
    """Shortened, with an ellipsis, to fit so many pixels. A name from the data keeps what tells it from the others."""
    return shortened(text, width / size)


def clipped_list(names: Iterable[str], width: float, gap: str = ", ") -> str:
    """The names are shortened first, and then whatever still does not fit is lost from the end."""
    whole = join(gap, names)
    short = clipped(str(clipped(whole, width)), width + 1)
    return short if short == whole else Shortened(short, whole)
