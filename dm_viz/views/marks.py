"""A picture is a few panels on a stage of fixed size, and a plot is a few marks. All text here is plain text.

A mark's id says what it is, and stays the same from step to step: only what changed is sent and redrawn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import NDArray

from dm_core.steps import Floats, Ints
from dm_viz.views.colours import colours, shapes
from dm_viz.views.grid import Grid

Texts: TypeAlias = Sequence[str] | NDArray[Any]
Dash: TypeAlias = Literal["solid", "dot", "dash"]


class Box(NamedTuple):
    """Pixels on the stage, from its top left corner. The player scales the stage to fit."""

    x: int
    y: int
    width: int
    height: int


STAGE = Box(0, 0, 660, 550)
MAIN = Box(0, 0, 660, 430)
STRIP = Box(0, 432, 660, 118)
"""Under MAIN, for a progress chart."""
HEAD = 24
"""A panel's title and legend take this many pixels at its top."""


@dataclass(frozen=True, eq=False)
class Points:
    id: str
    xy: Floats
    colour: str | Texts = "ink"
    _: KW_ONLY
    shape: str | Texts = "circle"
    """One of `colours.SHAPES`, or "x" or "cross"; with "-open" after it for an outline alone."""
    size: float | Floats = 10
    edge: str | Texts = "paper"
    edge_width: float = 1
    opacity: float | Floats = 1
    names: Texts | None = None
    """Shown on hover, and what a click on the point answers."""
    hover: Texts | None = None
    """More for the hover label. A newline starts a line."""
    glide: bool = False
    """Move smoothly from the step before."""
    drag: str = ""
    """What dragging changes: "data" for the rows or nodes themselves, or a setting among the picture's handles."""

    def by_label(self, labels: Ints) -> "Points":
        """The same points, each with the colour and the shape of its class or cluster."""
        return replace(self, colour=colours(labels), shape=shapes(labels))


@dataclass(frozen=True, eq=False)
class Lines:
    """A row of NaN lifts the pen."""

    id: str
    xy: Floats
    colour: str = "soft"
    _: KW_ONLY
    width: float = 1.5
    dash: Dash = "solid"
    glide: bool = False


@dataclass(frozen=True, eq=False)
class Areas:
    """Filled polygons, with a row of NaN between them. One that winds the other way cuts a hole."""

    id: str
    xy: Floats
    colour: str
    _: KW_ONLY
    edge: str = "paper"
    edge_width: float = 0
    dash: Dash = "solid"
    glide: bool = False


@dataclass(frozen=True, eq=False)
class Labels:
    id: str
    xy: Floats
    text: Texts
    colour: str | Texts = "ink"
    _: KW_ONLY
    size: float = 13
    align: Literal["left", "centre", "right"] = "centre"
    bold: bool = False
    halo: bool = False
    """An outline in the paper's colour, for text over lines."""
    glide: bool = False


Mark: TypeAlias = Points | Lines | Areas | Labels


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str = ""
    ticks: Mapping[float, str] | None = None
    """In place of automatic ones. With none at all, the axis is bare."""


class Key(NamedTuple):
    """An entry of a legend. Its shape may also be "line", "dash" or "area"."""

    text: str
    colour: str
    shape: str = "circle"


@dataclass(frozen=True, eq=False)
class Plot:
    """With axes, marks are in the data's units. Without, they are in the panel's own pixels, with y down."""

    id: str
    box: Box
    marks: Sequence[Mark | None]
    """Back to front. None is skipped."""
    axes: tuple[Axis, Axis] | None = None
    _: KW_ONLY
    title: str = ""
    legend: Sequence[Key] = ()
    canvas: bool = False
    """The data is drawn here as it is, so a click can add a point or a node."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table on the stage. Its rows are 22 pixels high."""

    id: str
    box: Box
    grid: Grid
    title: str = ""
    zoom: float = 1
    """Enlarges its rows and type."""


Panel: TypeAlias = Plot | Sheet


def margins(x_title: str) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, around a plot that has axes."""
    return 50, HEAD, 10, 38 if x_title else 22


def inner(box: Box, x_title: str = "x") -> tuple[int, int]:
    """The width and height inside the axes."""
    left, top, right, bottom = margins(x_title)
    return box.width - left - right, box.height - top - bottom
