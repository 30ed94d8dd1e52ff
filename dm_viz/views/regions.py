"""Shades the plane by what a model says of each place."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from dm_core.steps import Floats, Ints
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import Areas, Lines
from dm_viz.views.plane import Plane
from dm_viz.views.shapes import NOWHERE, joined

SHADE = 0.13
_PLAIN: dict[str, Any] = {
    "corner_mask": True,
    "line_type": LineType.Separate,
    "fill_type": FillType.ChunkCombinedOffset,
    "quad_as_tri": False,
    "z_interp": ZInterp.Linear,
}


class Contours:
    """The crossings of lines at x and at y. Values are given for each crossing, with x changing fastest."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self.x, self.y = x, y
        self._across, self._up = np.meshgrid(x, y)

    def above(self, values: Floats, level: float = 0) -> Floats:
        """The polygons in which the values exceed a level."""
        filled = self._contours(values).filled(level, np.inf)
        (corners,), (offsets,) = cast(tuple[list[Floats | None], list[Ints | None]], filled)
        return NOWHERE if corners is None or offsets is None else joined(map(turning, np.split(corners, offsets[1:-1])))

    def contour(self, values: Floats, level: float = 0) -> Floats:
        """The lines along which the values equal a level."""
        lines = self._contours(values).lines(level)
        return joined(turning(np.asarray(line, dtype=float)) for line in lines)

    def regions(self, scores: Floats | Ints, classes: int, id: str = "region") -> list[Areas]:
        """Each class's region, from predicted classes (m,), or with smoother edges from scores (m, classes)."""
        scores = np.asarray(scores[:, None] == np.arange(classes) if scores.ndim == 1 else scores, dtype=float)
        scores = scores - 1e-12 * np.arange(classes)
        ranked = np.sort(np.column_stack([scores, scores.min(axis=1) - 1]), axis=1)
        best, second = ranked[:, -1], ranked[:, -2]
        leads = (np.where(own == best, best - second, own - best) for own in scores.T)
        return [Areas(f"{id}{at}", self.above(lead), tint(colour(at), SHADE)) for at, lead in enumerate(leads)]

    def bands(self, values: Floats, levels: Sequence[float], name: str, id: str, opacity: float = 0.07) -> list[Areas]:
        """One see-through layer of a colour for each level passed, so that the shade deepens with the value."""
        return [Areas(f"{id}{at}", self.above(values, level), tint(name, opacity)) for at, level in enumerate(levels)]

    def boundary(self, values: Floats, level: float = 0, id: str = "boundary") -> Lines:
        return Lines(id, self.contour(values, level), "ink", width=1.8)

    def _contours(self, values: Floats) -> SerialContourGenerator:
        """Made directly, as contourpy's checks of its arguments take longer than the contours do."""
        heights = np.asarray(values, dtype=float).reshape(self._up.shape)
        return SerialContourGenerator(self._across, self._up, heights, ~np.isfinite(heights), **_PLAIN)


class Mesh(Contours):
    """A grid over a plane. Give `points` (m, d) to the model, and its m answers to a method here.

    With more than two features the grid is a slice through the hidden ones' middle values.
    """

    def __init__(self, plane: Plane, pixels: int = 8) -> None:
        sides = zip(plane.low, plane.high, plane.area, strict=True)
        super().__init__(*(np.linspace(low, high, size // pixels + 2) for low, high, size in sides))
        self.points = plane.lift(np.stack([self._across, self._up], axis=2).reshape(-1, 2))


class Discs:
    """The union of the first few of some equal discs, as one outline, which is far less to draw than the discs."""

    def __init__(self, plane: Plane, centres: Floats, radius: float) -> None:
        self.centres, self.radius = centres, radius
        # On axes of different scales a disc is a long ellipse, which may be longer than the picture.
        short, long = np.sort(radius / plane.per_pixel)
        step = min(np.sqrt(short * long) / (14 if len(centres) <= 40 else 5), short / 3)
        self.mesh = Mesh(plane, max(2, int(step)))
        self._count, self._depths = 0, np.full(len(self.mesh.points), -radius)

    def outline(self, count: int) -> Floats:
        if count < self._count:
            self._count, self._depths = 0, np.full(len(self.mesh.points), -self.radius)
        x, y = self.centres[self._count : count].T
        columns, rows = self._around(x, self.mesh.x), self._around(y, self.mesh.y)
        across, up = (self.mesh.x[columns] - x[:, None]) ** 2, (self.mesh.y[rows] - y[:, None]) ** 2
        cells = rows[:, :, None] * len(self.mesh.x) + columns[:, None]
        np.maximum.at(self._depths, cells.ravel(), self.radius - np.sqrt(up[:, :, None] + across[:, None]).ravel())
        self._count = count
        return self.mesh.above(self._depths)

    def _around(self, places: Floats, lines: Floats) -> Ints:
        """For each place, the lines of the mesh from just outside its disc on one side to the other."""
        count = min(2 * int(self.radius / (lines[1] - lines[0])) + 4, len(lines))
        first = (np.searchsorted(lines, places) - count // 2).clip(0, len(lines) - count)
        near: Ints = first[:, None] + np.arange(count)
        return near


def turning(path: Floats) -> Floats:
    """Without the corners that lie on a straight run."""
    steps = np.diff(path, axis=0)
    one, other = steps[:-1, 0] * steps[1:, 1], steps[:-1, 1] * steps[1:, 0]
    straight = (np.abs(one - other) <= 1e-3 * np.abs(one)) & ((steps[:-1] * steps[1:]).sum(axis=1) > 0)
    return path[np.concatenate([[True], ~straight, [True]])] if len(path) > 2 else path


def cells(plane: Plane, centres: Floats) -> list[Areas]:
    """The part of the plane nearest to each centre. Nothing when features are hidden, as it would mislead."""
    if not plane.is_whole:
        return []
    sites = [complex(*xy) for xy in plane.at(centres).tolist()]
    (left, bottom), (right, top) = plane.low, plane.high
    areas = []
    for at, site in enumerate(sites):
        cell = [complex(left, bottom), complex(right, bottom), complex(right, top), complex(left, top)]
        for other in sites:
            cell = _nearer(cell, site, other)
        if site not in sites[:at]:
            xy = np.array([(corner.real, corner.imag) for corner in cell]).reshape(-1, 2)
            areas.append(Areas(f"cell{at}", xy, tint(colour(at), 0.1)))
    return areas


def _nearer(polygon: list[complex], site: complex, other: complex) -> list[complex]:
    """The part of a convex polygon that is at least as near to `site` as to `other`."""
    sides = [((corner - (site + other) / 2) * (other - site).conjugate()).real for corner in polygon]
    kept = []
    for at, (corner, side) in enumerate(zip(polygon, sides, strict=True)):
        if (side > 0) != (sides[at - 1] > 0):
            kept.append(corner + (polygon[at - 1] - corner) * side / (side - sides[at - 1]))
        if side <= 0:
            kept.append(corner)
    return kept
