"""A finished run as its lesson sees it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from dm_core.steps import Model, Step
from dm_viz.lesson.results import Figures, ResultTable
from dm_viz.spec.job import Job
from dm_viz.spec.sizes import FEW_ROWS

S = TypeVar("S", bound=Step)


class View(ABC, Generic[Model]):
    """Holds the outcome, and what the picture, the working and the questions share. With no model, it is View[None]."""

    def __init__(self, job: Job, steps: Sequence[Step], model: Model) -> None:
        self.job, self.steps, self.model = job, steps, model
        self.say, self.names, self.named = job.words, job.names, job.named
        self.index = {step: at for at, step in enumerate(steps)}
        """Where each step is in `steps`, which lacks those that a long run left out."""
        self.is_small = len(self.names) <= FEW_ROWS
        self.set_up()

    def set_up(self) -> None:
        """Work out what the parts share."""

    def every(self, kind: type[S]) -> list[S]:
        """The steps of a kind. A long run is sure to have only its key steps and its last round."""
        return [step for step in self.steps if isinstance(step, kind)]

    def first(self, kind: type[S]) -> S:
        return self.every(kind)[0]

    def last(self, kind: type[S]) -> S:
        return self.every(kind)[-1]

    @cached_property
    def rounds(self) -> int:
        return max(step.round for step in self.steps)

    def up_to(self, step: Step, among: Sequence[S]) -> list[S]:
        """Those that come no later than this step."""
        return [other for other in among if self.index[other] <= self.index[step]]

    def rounds_done(self, step: Step, ends: Sequence[Step]) -> int:
        """The round of the last of the `ends` that this step has reached."""
        return max((end.round for end in self.up_to(step, ends)), default=0)

    @abstractmethod
    def result(self) -> Mapping[str, object]:
        """The outcome for programs, at full precision and with names as the data spells them."""

    @abstractmethod
    def scores(self) -> Mapping[str, str]:
        """A few figures by which two runs can be compared, by their titles."""

    def tables(self) -> Sequence[ResultTable]:
        """The outcome for a spreadsheet, in the reader's language and with the names that the screen gives."""
        return [Figures(list(self.scores().items()))]
