"""Objects known by their distances: the matrix as a table, and a plane for them when they have no coordinates."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from dm_core.clustering.pairs import blocks
from dm_core.evaluation import Labelled
from dm_core.numeric import pairwise
from dm_core.steps import Floats, Ints
from dm_viz.data.kinds import Distances
from dm_viz.data.samples import Feature, Samples
from dm_viz.text.numbers import fixed, num
from dm_viz.text.words import Words
from dm_viz.views.colours import tint
from dm_viz.views.grid import Cell, Entry, Grid, shown
from dm_viz.views.marks import MAIN, Box, Mark, Plot, Points
from dm_viz.views.plane import Plane
from dm_viz.views.shapes import clipped

SHOWN = 8
"""A matrix is readable up to this many objects; of a larger one, show those `around` the objects in hand."""
LANDMARKS = 150


def around(distances: Floats, rows: Sequence[int] | Ints) -> Ints:
    """These objects and those nearest to them, as many as a table can show, in order."""
    gaps = distances[rows].min(axis=0)
    gaps[rows] = -1
    return np.sort(np.argsort(gaps, kind="stable")[:SHOWN])


def matrix_grid(
    names: Sequence[str | Cell],
    distances: Floats,
    marked: Mapping[tuple[int, int], str] | None = None,
    foot: str = "",
    room: int = 0,
) -> Grid:
    """A square matrix, darker where objects are nearer. `marked` cells take a colour; NaN is not yet known.

    A matrix that shrinks keeps `room` for as many columns as it began with.
    """
    top, places = float(np.nanmax(distances)), _places(distances, max(room, len(names)))

    def cell(i: int, j: int, value: float) -> Cell:
        if i == j or value != value:
            return Cell("0", "faint") if i == j else Cell("?", "soft")
        text = fixed(value, places) if 0.01 < top < 1e6 else num(value, 2)
        if marked and (i, j) in marked:
            return Cell(text, bold=True, shade=tint(marked[i, j], 0.4))
        return Cell(text, shade=tint("soft", 0.02 + 0.03 * round(6 * (1 - value / (top or 1)))))

    cells = [name if isinstance(name, Cell) else Cell(name, bold=True) for name in names]
    head: list[Entry] = [name._replace(value=clipped(shown(name), 280 / len(names))) for name in cells]
    rows = [[head[i], *(cell(i, j, value) for j, value in enumerate(row))] for i, row in enumerate(distances.tolist())]
    spare = ["\u2007" * (places + 1)] * (room - len(names))
    return Grid(["", *head], [[*row, *spare] for row in rows], foot=foot)


def _places(distances: Floats, columns: int) -> int:
    top = float(np.nanmax(distances))
    places = 0 if (np.nan_to_num(distances) % 1 == 0).all() or top >= 1000 else 1 if top >= 100 else 2
    if places == 2:
        # As many decimals as there is room for.
        places += (top < 0.3 or (top < 10 and columns < SHOWN - 1)) - (top >= 10 and columns == SHOWN)
    return places


def as_shown(distances: Floats) -> Floats:
    """The figures that a reader takes from the matrix's table. Very small ones are shown with significant digits."""
    return distances.round(_places(distances, len(distances))) if distances.max() > 0.01 else distances


def lay_out(distances: Floats) -> Floats:
    """Places (n, 2) whose distances are close to those given: classical scaling, from landmarks if there are many."""
    unit = distances.max() or 1
    landmarks = np.unique(np.linspace(0, len(distances) - 1, LANDMARKS).astype(int))
    squares = (distances[:, landmarks] / unit) ** 2
    squares -= squares[landmarks].mean(axis=0)
    products = -(squares - squares.mean(axis=1, keepdims=True)) / 2
    values, vectors = np.linalg.eigh(products[landmarks])
    places = np.zeros((len(distances), 2))
    for axis, at in enumerate(np.flatnonzero(values > 1e-9)[::-1][:2]):
        along = products @ vectors[:, at] / np.sqrt(values[at])
        # An eigenvector's sign is arbitrary; the first object that is off the middle settles it.
        places[:, axis] = -unit * along * np.sign(along[np.argmax(np.abs(along) > 1e-6)])
    return places


class DistancePlane(Plane):
    """The axes mean nothing, so they are bare, and the points cannot be dragged."""

    may_stretch = False

    def __init__(self, data: Distances, say: Words, box: Box = MAIN) -> None:
        xy, n = lay_out(data.matrix), len(data.names)
        samples = Samples(
            x=xy,
            names=tuple(map(data.known, data.names)),
            rows=np.arange(n),
            features=(Feature("x", " "), Feature("y", "")),
            target=None,
            y=np.zeros(n, dtype=np.intp),
            outputs=None,
            test=Labelled(xy[:0], np.arange(0)),
            test_names=(),
            query=None,
            axes=(0, 1),
            offset=np.zeros(2),
            unit=np.ones(2),
        )
        super().__init__(samples, say, box)
        error = max(np.abs(pairwise(xy[rows], xy) - data.matrix[rows]).max() for rows in blocks(n))
        self.is_whole = bool(error <= 1e-3 * data.matrix.max())
        self.axes = replace(self.axes[0], ticks={}), replace(self.axes[1], ticks={})

    def plot(self, *marks: Mark | None, **options: Any) -> Plot:
        note = self.say("matrix.exact" if self.is_whole else "matrix.rough")
        title = " · ".join(filter(None, (options.get("title"), note)))
        return replace(super().plot(*marks, **options), title=title, canvas=False)

    def points(self, labels: Ints, **options: Any) -> Points:
        return replace(super().points(labels, **options), drag="")

    @cached_property
    def described(self) -> Sequence[str]:
        return [""] * len(self.xy)
