"""The outlines of the point shapes, for pictures that are drawn without Plotly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_CROSS = [(1.2, 0.4), (0.4, 0.4), (0.4, 1.2), (-0.4, 1.2), (-0.4, 0.4), (-1.2, 0.4)]
_PLUS = np.array([complex(x, y) for x, y in _CROSS] + [complex(-x, -y) for x, y in _CROSS])


def _regular(corners: int, radius: float, turn: float = -90) -> NDArray[Any]:
    return radius * np.exp(1j * np.radians(turn + 360 * np.arange(corners) / corners))


_CORNERS = {
    "square": _regular(4, 1.41, 45),
    "diamond": _regular(4, 1.3),
    "triangle-up": _regular(3, 1.35),
    "triangle-down": _regular(3, 1.3, 90),
    "pentagon": _regular(5, 1.1),
    "hexagon": _regular(6, 1.05),
    "star": _regular(10, 1) * np.tile([1.4, 0.6], 5),
    "bowtie": np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]),
    "cross": _PLUS,
    "x": _PLUS * np.exp(1j * np.pi / 4),
}


def symbol(shape: str, size: float, x: float = 0, y: float = 0) -> str:
    """SVG path data for a shape of this diameter around (x, y)."""
    shape, r = shape.removesuffix("-open"), size / 2
    if shape == "circle":
        return f"M{x - r:.1f},{y:.1f}a{r:g},{r:g} 0 1 0 {2 * r:g},0a{r:g},{r:g} 0 1 0 {-2 * r:g},0Z"
    return "M" + "L".join(f"{x + r * c.real:.1f},{y + r * c.imag:.1f}" for c in _CORNERS[shape].tolist()) + "Z"
