"""Runs a job."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dm_core.steps import Step
from dm_viz.data.kinds import Table
from dm_viz.lesson.job import Job, Note
from dm_viz.lesson.thinning import BUDGET, HEAVY_BUDGET, HEAVY_ROWS, thin
from dm_viz.lesson.view import View
from dm_viz.text.words import Phrase


@dataclass(frozen=True)
class Solved:
    job: Job
    steps: list[Step]
    """The steps that are shown."""
    total: int
    """How many there were."""
    view: View[Any]

    @property
    def notes(self) -> list[Note]:
        thinned = Note(Phrase("note.thinned", shown=len(self.steps), total=self.total))
        return self.job.notes + [thinned] * (self.total > len(self.steps))


def solve(job: Job, watch: Callable[[Step], None] | None = None) -> Solved:
    if job.stopped:
        raise job.stopped
    is_heavy = job.lesson.heavy and isinstance(job.data, Table) and len(job.samples.x) > HEAVY_ROWS
    run = thin(job.lesson.run(job), watch, HEAVY_BUDGET if is_heavy else BUDGET)
    return Solved(job, run.steps, run.total, job.lesson.view(job, run.steps, run.model))
