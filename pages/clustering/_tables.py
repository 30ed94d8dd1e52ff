"""What the clustering lessons' tables share: their limits, their blanks and the wording of a long run."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from dm_core.numeric import tied_least
from dm_core.steps import Floats
from dm_viz.data.kinds import Table
from dm_viz.lesson.hand import ROUNDERS, alike
from dm_viz.lesson.job import Job
from dm_viz.lesson.questions import FIRST_ROUNDS, Answer, Blank, Bound
from dm_viz.lesson.view import rows_in_use
from dm_viz.text.numbers import point
from dm_viz.text.words import Words

Row: TypeAlias = list[str | Blank]
CLUSTERS, FEATURES = 8, 8
"""A table has room for this many."""
CELLS = 120
"""A table of points against clusters asks for this many numbers at most."""


def limits(job: Job, rows: int, k: int = 0, clusters: int = CLUSTERS) -> list[Bound]:
    features = len(job.samples.features) if isinstance(job.data, Table) else 0
    return [
        Bound(job.data.kind, rows_in_use(job), rows),
        Bound("clusters", k, clusters),
        Bound("features", features, FEATURES),
    ]


def blanks(answers: Floats, worked: Floats, slips: Mapping[str, Floats] | None = None) -> list[Blank]:
    """One for each of the answers (m,), with the students' figures (students, m) and each slip's (m,)."""
    return [
        Blank(answer, slips={name: wrong[at] for name, wrong in (slips or {}).items()}, worked=worked[:, at])
        for at, answer in enumerate(answers)
    ]


def least(options: Sequence[str], values: Floats, worked: Floats, slips: Mapping[str, Answer] | None = None) -> Blank:
    """The choice of the first least of the values (m,). Any that rounding makes look least is just as right."""
    first = int(tied_least(values)[0])
    others = {*alike(values, first).tolist(), *worked[:ROUNDERS].argmin(axis=1).tolist()} - {first}
    return Blank(options[first], options, ties=[options[at] for at in sorted(others)], slips=slips or {})


def feature_titles(job: Job) -> list[str]:
    return [feature.title for feature in job.samples.features]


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


def named_rows(names: Sequence[str], answers: Floats, worked: Floats) -> list[Row]:
    """A row for each name, from the answers (rows, columns) and the students' figures (students, rows, columns)."""
    return [[name, *blanks(*row)] for name, *row in zip(names, answers, np.swapaxes(worked, 0, 1), strict=True)]
