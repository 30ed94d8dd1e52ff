"""How long a run may take, and how closely it is shown."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from dm_core.steps import Grain, Model, Step, Steps, narrated
from dm_viz.spec.job import Job
from dm_viz.spec.sizes import ONE_BY_ONE
from dm_viz.text.words import Phrase

S = TypeVar("S", bound=Step)
BUDGET = 10**9
"""Multiplications in one run, about: a few seconds' work."""


def affordable(rounds: int, work: int, job: Job) -> int:
    """The limit on rounds, lowered with a note when each takes so much `work` that they would pass the budget."""
    if rounds * work > BUDGET:
        job.note(Phrase("soft.budget", rounds=BUDGET // work))
    return min(rounds, BUDGET // work)


def worked_rows(n: int) -> int:
    return n if n <= ONE_BY_ONE else 3


def detailed(
    run: Steps[Model], kind: type[S], close_up: Callable[[S], Iterable[Step]], *, rounds: int, count: int = 1
) -> Steps[Model]:
    """The first `count` steps of a kind follow their close-ups. Other details are dropped after so many `rounds`."""

    def narrate(step: Step) -> Iterator[Step]:
        nonlocal count
        if count and isinstance(step, kind):
            count -= 1
            yield from close_up(step)
        if step.grain != Grain.DETAIL or step.round <= rounds:
            yield step

    return narrated(run, narrate)
