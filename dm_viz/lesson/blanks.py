"""Blanks from arrays of answers, with the figures that the students of a `Hand` get."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from dm_core.numeric import tied_least
from dm_core.steps import Floats
from dm_viz.lesson.hand import ROUNDERS, alike
from dm_viz.lesson.questions import Answer, Blank, Row


def blanks(
    answers: Floats, worked: Floats, slips: Mapping[str, Floats] | None = None, before: Floats | None = None
) -> list[Blank]:
    """One for each of the answers (m,), with the students' figures (students, m) and each slip's (m,).

    Where the answers replace the values `before` (m,), an old value must not pass for its new one.
    """
    made = []
    for at, answer in enumerate(answers):
        own = {name: wrong[at] for name, wrong in (slips or {}).items()}
        made.append(Blank(answer, slips=own, worked=worked[:, at], rivals=() if before is None else [before[at]]))
    return made


def one_of(
    options: Sequence[str], at: int, tied: Iterable[int] = (), slips: Mapping[str, Answer] | None = None
) -> Blank:
    """The choice of an option by its position. Those at the `tied` positions are just as right."""
    return Blank(options[at], options, ties=[options[other] for other in sorted({*tied} - {at})], slips=slips or {})


def least(options: Sequence[str], values: Floats, worked: Floats, slips: Mapping[str, Answer] | None = None) -> Blank:
    """The choice of the first least of the values (m,). Any that rounding makes look least is just as right."""
    first = int(tied_least(values)[0])
    return one_of(options, first, [*alike(values, first), *worked[:ROUNDERS].argmin(axis=1)], slips)


def named_rows(names: Sequence[str], answers: Floats, worked: Floats) -> list[Row]:
    """A row for each name, from the answers (rows, columns) and the students' figures (students, rows, columns)."""
    return [[name, *blanks(*row)] for name, *row in zip(names, answers, np.swapaxes(worked, 0, 1), strict=True)]
