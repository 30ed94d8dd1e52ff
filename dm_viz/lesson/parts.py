"""A lesson's picture, working and questions. Each has a method for each kind of step that it deals with:

    class KMeansWorking(Working[KMeansView]):
        @for_step
        def averaged(self, step: Averaged) -> Explanation: ...

A part is made when it is first needed, from the finished run, so that ranges and layouts never jump.
Steps come in any order.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Generic, TypeVar, get_args, get_type_hints

from dm_core.steps import Floats, Step
from dm_viz.data.kinds import Table
from dm_viz.lesson.questions import Bound, Question
from dm_viz.lesson.view import View
from dm_viz.spec.sizes import BY_HAND
from dm_viz.views.grid import Grid
from dm_viz.views.marks import Panel

V = TypeVar("V", bound=View[Any])
Shows = TypeVar("Shows")
Method = TypeVar("Method", bound=Callable[..., object])
_KINDS: dict[object, tuple[type[Step], ...]] = {}
"""The kinds of step that each method is for."""


@dataclass(frozen=True)
class Explanation:
    heading: str
    text: str
    """One or two sentences on what happened and why."""
    formulas: Sequence[str] = ()
    """LaTeX: the formula, then the same with this step's numbers. Text in it goes through `tex.text`."""
    grid: Grid | None = None


def for_step(method: Method) -> Method:
    """Attaches a method to the kinds that its `step` is annotated with, and to subclasses that have no method."""
    kinds = get_type_hints(method)["step"]
    _KINDS[method] = get_args(kinds) or (kinds,)
    return method


@cache
def method_name(part: type, kind: type) -> str | None:
    """The method for the nearest kind. Of two for one kind, a subclass's comes first."""
    for each in kind.__mro__:
        for owner in part.__mro__:
            for name, method in vars(owner).items():
                if callable(method) and each in _KINDS.get(method, ()):
                    return name
    return None


class Part(ABC, Generic[V, Shows]):
    def __init__(self, view: V) -> None:
        self.view = view
        self.job, self.steps, self.say = view.job, view.steps, view.say
        self.names, self.named = view.names, view.named
        self.set_up()

    def set_up(self) -> None:
        """Work out what this part's methods share."""

    def at(self, step: Step) -> Shows:
        kind: type = type(step)
        name = method_name(type(self), kind)
        if name is None:
            raise NotImplementedError(f"{type(self).__name__} has no method for {kind.__name__}")
        shown: Shows = getattr(self, name)(step)
        return shown


class Picture(Part[V, Sequence[Panel]]):
    """The first panel is the main one, which stands for the run in the gallery and in comparisons."""

    def handles(self) -> Mapping[str, Floats]:
        """For each setting that points can be dragged to set, its coordinates (m, d) in the table's units."""
        if not isinstance(self.job.data, Table) or self.job.samples.query is None:
            return {}
        return {"query": self.job.samples.unscaled(self.job.samples.query[None])}


class Working(Part[V, Explanation]):
    """What a step says, with its formulas and its table."""

    def heading(self, step: Step, **values: object) -> str:
        """The words heading.KIND, in which {t} is the round."""
        return self.say(f"heading.{step.kind}", t=step.round, **values)


class Questions(Part[V, Question | None]):
    """What to ask before a step is shown."""

    @for_step
    def nothing(self, step: Step) -> None:
        """Most kinds of step have no question."""

    @abstractmethod
    def statement(self) -> Explanation:
        """The run as an exam problem: the task, the starting state and the conventions. The data is shown beside it."""

    def pose(self, *sentences: str, formulas: Sequence[str] = (), grid: Grid | None = None) -> Explanation:
        """A statement under the lesson's title. Empty sentences are left out."""
        return Explanation(self.say("title"), self.say.sentences(*sentences), formulas, grid)

    def bounds(self) -> list[Bound]:
        """The sizes beyond which the run has no tables. Within them it must have some."""
        return [self.row_bound(BY_HAND)]

    def row_bound(self, most: int) -> Bound:
        return Bound(self.job.data.kind, len(self.names), most)

    @cached_property
    def has_tables(self) -> bool:
        return all(bound.size <= bound.most for bound in self.bounds())
