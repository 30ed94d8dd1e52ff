"""Blanks from arrays of answers, with the figures that the students of a `Hand` get."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from dm_core.numeric import tied_least
from dm_core.steps import Floats
from dm_viz.lesson.hand import ROUNDERS, alike
from dm_viz.lesson.questions import Answer, Blank

Row: TypeAlias = list[str | Blank]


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


def named_rows(names: Sequence[str], answers: Floats, worked: Floats) -> list[Row]:
    """A row for each name, from the answers (rows, columns) and the students' figures (students, rows, columns)."""
    return [[name, *blanks(*row)] for name, *row in zip(names, answers, np.swapaxes(worked, 0, 1), strict=True)]
