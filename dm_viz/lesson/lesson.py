"""The value that each page declares."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.steps import Model, Run, Step
from dm_viz.data.kinds import Dataset, Kind
from dm_viz.lesson.spelling import spell

if TYPE_CHECKING:
    from dm_viz.lesson.job import Job
    from dm_viz.lesson.settings import AnySetting
    from dm_viz.lesson.view import View

ROWS = 5000
PAIRED_ROWS = 2000
"""The row limit of an algorithm that needs all pairs."""


@dataclass(frozen=True)
class Takes:
    """The data that a lesson can use."""

    kinds: tuple[Kind, ...] = ("table",)
    target: Literal["none", "class", "class or numbers"] = "none"
    nominal: bool = False
    """It uses categories as they are. Otherwise a chosen nominal column becomes 0/1 columns."""
    missing: bool = False
    scalable: bool = True
    """Scaling the features can change its result."""
    distances: bool = True
    """If scalable: it measures distances, in which a feature of wide range drowns the others."""
    spoilt_by: Callable[[Labelled], bool] | None = None
    """Whether the units of the user's rows would make nonsense of the run. They are then scaled by default."""
    from_zero: bool = False
    """It multiplies rows together, so a feature that lies very far from 0 is measured from a nearer value."""
    variances: bool = False
    """It squares each column's values, although scaling would not change its result."""
    rows: int = ROWS


class Example:
    """Data from `dm_viz.data.examples`, with the settings that suit it.

    A second example on the same data takes a name of its own, whose title is the words example.NAME.
    """

    def __init__(self, name: str, /, data: str = "", **settings: object) -> None:
        self.name, self.data = name, data or name
        self.settings = {key: spell(value) for key, value in settings.items()}


class Try:
    """A one-click scene. Its words are try.NAME and try.NAME.watch.

    It opens at its end; or `at` the last step of a kind, if the end does not show its claim; or it is to `play`.
    """

    def __init__(
        self, name: str, example: str, /, play: bool = False, at: type[Step] | None = None, **settings: object
    ) -> None:
        self.name, self.example, self.play, self.at = name, example, play, at
        self.settings = {key: spell(value) for key, value in settings.items()}


@dataclass(frozen=True)
class Exercise(Generic[Model]):
    """`draw(rng, large)` proposes data and settings until `good` accepts the run's steps and model."""

    draw: Callable[[np.random.Generator, bool], tuple[Dataset, Mapping[str, object]]]
    good: Callable[[Sequence[Step], Model], bool]


@dataclass(frozen=True, kw_only=True)
class Lesson(Generic[Model]):
    rank: int
    """Its place in its family's menu."""
    takes: Takes
    settings: Sequence[AnySetting]
    examples: Sequence[Example]
    """The lesson opens on the first."""
    tries: Sequence[Try]
    run: Callable[[Job], Run[Model]]
    view: type[View[Model]]
    exercise: Exercise[Model]
    announce: Callable[[Job], None] | None = None
    """Notes what was chosen for the user's own data, once the settings are read."""
    sketch: Mapping[str, object] = field(default_factory=dict)
    """For a lesson that must train: settings for a short run whose first round is the same, such as one epoch."""
    heavy: bool = False
    """Its runs are long and each frame redraws all the rows, so fewer frames are kept on a large table."""
    contrast: Mapping[str, object] = field(default_factory=dict)
    """The settings of the second run when a comparison opens; by default the first headline setting is moved."""
    cover: str = ""
    """The example or scene whose last picture stands for the lesson in the gallery; by default the first example."""


AnyLesson = Lesson[Any]
