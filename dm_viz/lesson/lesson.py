"""The value that each lesson declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeAlias

import numpy as np

from dm_core.steps import Model, Step, Steps
from dm_viz.data.kinds import Dataset
from dm_viz.lesson.parts import Picture, Questions, V, Working
from dm_viz.spec.job import AnySetting, Job
from dm_viz.spec.spelling import spell
from dm_viz.spec.takes import Takes

Task: TypeAlias = Literal[
    "describe",
    "transform",
    "classify",
    "regress",
    "cluster",
    "score outliers",
    "find patterns",
    "rank",
    "recommend",
    "evaluate",
]
Proposal: TypeAlias = tuple[Dataset, Mapping[str, object]]
"""An exercise's data, and its settings by name."""
EXERCISES = ("exercise-small", "exercise-large")
"""Every lesson has these two examples, drawn afresh for each seed."""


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
class Exercise(Generic[V]):
    """`draw(rng, large)` proposes data and settings until `good` accepts the view of their run."""

    draw: Callable[[np.random.Generator, bool], Proposal]
    good: Callable[[V], bool]


@dataclass(frozen=True, kw_only=True)
class Lesson(Generic[Model, V]):
    rank: int
    """Its place in its family's menu."""
    task: Task
    """Lessons with the same task are compared with each other."""
    takes: Takes = field(default_factory=Takes)
    """By default, a table of numbers with no target."""
    settings: Sequence[AnySetting]
    examples: Sequence[Example]
    """The lesson opens on the first."""
    tries: Sequence[Try]
    run: Callable[[Job], Steps[Model]]
    view: Callable[[Job, Sequence[Step], Model], V]
    picture: Callable[[V], Picture[Any]]
    working: Callable[[V], Working[Any]]
    questions: Callable[[V], Questions[Any]]
    exercise: Exercise[V]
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


AnyLesson = Lesson[Any, Any]
