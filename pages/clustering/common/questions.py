"""What the clustering lessons' tables share: their limits and the wording of a long run."""

from collections.abc import Sequence

from dm_core.steps import Floats
from dm_viz.data.kinds import Table
from dm_viz.lesson.questions import FIRST_ROUNDS, Bound
from dm_viz.spec.job import Job
from dm_viz.text.numbers import num, point
from dm_viz.text.words import Words

CLUSTERS, FEATURES = 8, 8
"""A table has room for this many."""
CELLS = 120
"""A table of points against clusters asks for this many numbers at most."""


def limits(job: Job, rows: int, k: int = 0, clusters: int = CLUSTERS) -> list[Bound]:
    features = len(job.samples.features) if isinstance(job.data, Table) else 0
    return [
        Bound(job.data.kind, len(job.names), rows),
        Bound("clusters", k, clusters),
        Bound("features", features, FEATURES),
    ]


def in_order(say: Words, values: Floats) -> str:
    return say.commas(map(num, values))


def in_full(values: Floats) -> str:
    """A point with all its coordinates."""
    return point(values, most=len(values))


def positions(names: Sequence[str], places: Floats) -> str:
    return "; ".join(f"{name} = {in_full(at)}" for name, at in zip(names, places, strict=True))


def first_rows(say: Words, n: int, k: int) -> tuple[int, str]:
    """How many of the points a table with k clusters asks about, and a sentence if that is not all."""
    shown = min(n, CELLS // k)
    return shown, say("tables.first", count=shown) if shown < n else ""


def long_run(say: Words, rounds: int) -> str:
    return say("tables.long", first=FIRST_ROUNDS) if rounds > FIRST_ROUNDS + 1 else ""
