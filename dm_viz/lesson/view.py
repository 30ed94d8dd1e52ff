"""How a page shows its steps."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from dm_core.steps import Floats, Model, Step
from dm_viz.data.kinds import Table
from dm_viz.lesson.job import Job
from dm_viz.lesson.questions import BY_HAND, Bound, Question
from dm_viz.lesson.results import Rows
from dm_viz.views.grid import Grid
from dm_viz.views.marks import Panel


@dataclass(frozen=True)
class Explanation:
    heading: str
    text: str
    """One or two sentences on what happened and why."""
    formulas: Sequence[str] = ()
    """LaTeX: the formula, then the same with this step's numbers. Text in it goes through `tex.text`."""
    grid: Grid | None = None


class View(ABC, Generic[Model]):
    """Made once the run has finished, so that ranges and layouts never jump. Steps are drawn in any order."""

    working: Any
    """A view that keeps its words in another class sets this. Otherwise it has its own explain, ask and statement."""
    questions: Any = None
    """A view sets this too if yet another class has its ask and statement."""

    def __init__(self, job: Job, steps: Sequence[Step], model: Model) -> None:
        self.job, self.steps, self.model = job, steps, model
        self.say = job.words
        self.index = {step: at for at, step in enumerate(steps)}
        """Where each step is in `steps`, which lacks those that a long run left out."""
        self.set_up()

    @abstractmethod
    def set_up(self) -> None:
        """Work out what all the pictures share."""

    @abstractmethod
    def picture(self, step: Step) -> Sequence[Panel]:
        """The first panel is the main one, which stands for the run in the gallery and in comparisons."""

    def explain(self, step: Step) -> Explanation:
        told: Explanation = self.working.explain(step)
        return told

    def ask(self, step: Step) -> Question | None:
        """What to ask before this step is shown."""
        asked: Question | None = (self.questions or self.working).ask(step)
        return asked

    def statement(self) -> Explanation:
        """The run as an exam problem: the task, the starting state and the conventions. The data is shown beside it."""
        stated: Explanation = (self.questions or self.working).statement()
        return stated

    def bounds(self) -> Sequence[Bound]:
        """The sizes beyond which the run has no tables. Within them it must have some."""
        return [Bound(self.job.data.kind, rows_in_use(self.job), BY_HAND)]

    @abstractmethod
    def result(self) -> Mapping[str, object]:
        """The outcome for programs, at full precision and with names as the data spells them."""

    @abstractmethod
    def scores(self) -> Mapping[str, str]:
        """A few figures by which two runs can be compared, by their titles."""

    def tables(self) -> list[Rows]:
        """The outcome for a spreadsheet, in the reader's language and with the names that the screen gives."""
        return [list(self.scores().items())]

    def handles(self) -> Mapping[str, Floats]:
        """For each setting that points can be dragged to set, its coordinates (m, d) in the table's units."""
        return {}


def rows_in_use(job: Job) -> int:
    """Rows, objects, baskets or pages, without any that are left out or held for testing."""
    return len(job.samples.names if isinstance(job.data, Table) else job.data.names)
