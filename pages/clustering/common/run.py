"""How a run from k centres starts, how long it may take, and how closely it is shown."""

from collections.abc import Callable, Iterable, Iterator

from dm_core.clustering.starts import farthest_first
from dm_core.steps import Floats, Grain, Model, Step, Steps, narrated
from dm_viz.spec.job import Job
from dm_viz.spec.sizes import ONE_BY_ONE
from dm_viz.text.words import Phrase

from .settings import Centres, note_length, placed

BUDGET = 10**9
"""Multiplications in one run, about: a few seconds' work."""


def typed_start(k: int, given: Centres, job: Job) -> Steps[Floats]:
    """The typed centres, cut or completed to k, with a note."""
    note_length(job, len(given), k)
    return farthest_first(job.samples.x, k, job.rng(), given=placed(given, job))


def affordable(rounds: int, work: int, job: Job) -> int:
    """The limit on rounds, lowered with a note when each takes so much `work` that they would pass the budget."""
    if rounds * work > BUDGET:
        job.note(Phrase("soft.budget", rounds=BUDGET // work))
    return min(rounds, BUDGET // work)


def worked_rows(n: int) -> int:
    return n if n <= ONE_BY_ONE else 3


def detailed(run: Steps[Model], close_ups: Callable[[Step], Iterable[Step]], rounds: int) -> Steps[Model]:
    """Each step comes after its close-ups. The run's own single calculations are shown for so many rounds."""

    def narrate(step: Step) -> Iterator[Step]:
        yield from close_ups(step)
        if step.grain != Grain.DETAIL or step.round <= rounds:
            yield step

    return narrated(run, narrate)
