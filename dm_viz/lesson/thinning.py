"""Runs a generator and keeps a bounded number of its steps, without ever holding the rest."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from dm_core.evaluation import Evaluated
from dm_core.steps import Grain, Model, Step, Steps

BUDGET = 400
HEAVY_BUDGET, HEAVY_ROWS = 150, 200
"""A lesson whose every frame redraws all the rows keeps this many steps, on a table with more rows than this."""
IN_FULL = 60
"""This many steps are all kept at the start, and again after training, where a query goes through the model."""


@dataclass(frozen=True)
class Thinned(Generic[Model]):
    steps: list[Step]
    model: Model
    total: int
    """How many steps there were."""


def thin(run: Steps[Model], watch: Callable[[Step], None] | None = None, budget: int = BUDGET) -> Thinned[Model]:
    """Keep every n-th step of each kind, where n doubles for the finest grain whenever the budget is passed.

    The last of each kind that is shown round by round stays too, so that the steps tell how far the run went.
    `watch` sees every step, and may abandon the run by raising.
    """
    kept: list[tuple[int, Step, int]] = []
    """Each step, after its place in the run and before its count among its kind; 0 for one that always stays."""
    latest: dict[str, tuple[int, Step]] = {}
    seen: Counter[str] = Counter()
    strides = dict.fromkeys(Grain, 1)
    total, in_full, last = 0, IN_FULL * budget // BUDGET, None
    while True:
        try:
            step = next(run)
        except StopIteration as stop:
            by_place = {at: step for at, step, _ in kept} | dict(latest.values())
            if last is not None:
                by_place[total] = last
            return Thinned([by_place[at] for at in sorted(by_place)], stop.value, total)
        if watch:
            watch(step)
        total, last = total + 1, step
        count = 0 if total <= in_full or step.grain == Grain.KEY else seen[step.kind]
        seen[step.kind] += 1
        if step.grain == Grain.ROUND:
            latest[step.kind] = total, step
        if isinstance(step, Evaluated):
            in_full = total + IN_FULL
        if count % strides[step.grain] == 0:
            kept.append((total, step, count))
            while len(kept) > budget and (sizes := Counter(step.grain for _, step, count in kept if count)):
                grain = _to_thin(sizes)
                strides[grain] *= 2**30 if grain == Grain.DETAIL else 2
                kept = [(at, step, count) for at, step, count in kept if count % strides[step.grain] == 0]


def _to_thin(sizes: Counter[Grain]) -> Grain:
    if sizes[Grain.DETAIL]:
        return Grain.DETAIL
    return Grain.MOVE if 3 * sizes[Grain.MOVE] > sizes[Grain.ROUND] else Grain.ROUND
