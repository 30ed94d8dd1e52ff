"""Outlines in a plane: around a group of rows, and around all that is near a point."""

import numpy as np

from dm_core.steps import Floats, Ints
from dm_viz.views.plane import Plane
from dm_viz.views.shapes import boxes, directions


def hull(plane: Plane, rows: Ints, margin: float = 0) -> Floats:
    """A rounded outline: in each direction, the point that lies farthest out, and a few pixels beyond it."""
    pixels, rays = plane.xy[rows] / plane.per_pixel, directions(64 if len(rows) > 12 or plane.names else 20)
    outline: Floats = pixels[(pixels @ rays.T).argmax(axis=0)] + (plane.size + 2 + margin) * rays
    return outline * plane.per_pixel


def ball(plane: Plane, centre: Floats, radius: float, p: float) -> Floats:
    """All the places within a Minkowski distance of a point (d,): a circle, a diamond, a square or between."""
    if len(plane.features) == 1:
        return boxes(centre[0] - radius, 0.9 * plane.low[1], centre[0] + radius, 0.9 * plane.high[1])
    rays = directions(96)
    reach: Floats = radius * rays / np.linalg.norm(rays, p, axis=1, keepdims=True)
    return plane.at(centre) + reach
