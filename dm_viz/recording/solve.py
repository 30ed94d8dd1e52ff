"""Runs a job."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dm_core.steps import Floats, Step
from dm_viz.data.kinds import Table
from dm_viz.lesson.catalog import lesson_of
from dm_viz.lesson.parts import Explanation, Picture, Questions, Working
from dm_viz.lesson.questions import Bound, Question
from dm_viz.lesson.thinning import BUDGET, HEAVY_BUDGET, HEAVY_ROWS, thin
from dm_viz.lesson.view import View
from dm_viz.spec.job import Job, Note
from dm_viz.text.words import Phrase
from dm_viz.views.marks import Panel


@dataclass(frozen=True)
class Solved:
    """A finished run, and what its lesson shows for each step."""

    job: Job
    steps: list[Step]
    """The steps that are shown."""
    total: int
    """How many there were."""
    view: View[Any]

    @cached_property
    def _picture(self) -> Picture[Any]:
        return lesson_of(self.job).picture(self.view)

    @cached_property
    def _working(self) -> Working[Any]:
        return lesson_of(self.job).working(self.view)

    @cached_property
    def _questions(self) -> Questions[Any]:
        return lesson_of(self.job).questions(self.view)

    def picture(self, step: Step) -> Sequence[Panel]:
        return self._picture.at(step)

    def handles(self) -> Mapping[str, Floats]:
        return self._picture.handles()

    def explain(self, step: Step) -> Explanation:
        return self._working.at(step)

    def ask(self, step: Step) -> Question | None:
        return self._questions.at(step)

    def statement(self) -> Explanation:
        return self._questions.statement()

    def bounds(self) -> Sequence[Bound]:
        return self._questions.bounds()

    @property
    def notes(self) -> list[Note]:
        thinned = Note(Phrase("note.thinned", shown=len(self.steps), total=self.total))
        return [*self.job.notes, thinned] if self.total > len(self.steps) else list(self.job.notes)


def solve(job: Job, watch: Callable[[Step], None] | None = None) -> Solved:
    if job.stopped:
        raise job.stopped
    is_heavy = lesson_of(job).heavy and isinstance(job.data, Table) and len(job.samples.x) > HEAVY_ROWS
    run = thin(lesson_of(job).run(job), watch, HEAVY_BUDGET if is_heavy else BUDGET)
    return Solved(job, run.steps, run.total, lesson_of(job).view(job, run.steps, run.model))
