"""Parts for a view's `tables`: the outcome for a reader, named as on the screen and at full precision."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from dm_core.steps import Floats
from dm_viz.data.kinds import Table
from dm_viz.intake.writing import shown_rows
from dm_viz.lesson.job import Job

Rows: TypeAlias = Sequence[Sequence[object]]


def heads(job: Job, *keys: str) -> list[str]:
    """The words result.KEY."""
    return [job.words(f"result.{key}") for key in keys]


def columns(named: Iterable[tuple[str, Iterable[Any]]]) -> Rows:
    """Columns of one length, each under its title."""
    return list(zip(*([title, *values] for title, values in named), strict=True))


def by_row(job: Job, *named: tuple[str, Iterable[Any]]) -> Rows:
    """The rows or objects that the run used, with these columns after them."""
    used = [heads(job, "id"), *([job.data.shown(name)] for name in job.data.names)]
    if isinstance(job.data, Table):
        head, *rows = shown_rows(job.data, job.words)
        if len(head) == len(job.data.columns) and not any(column.is_label for column in job.data.columns):
            # The rows are only numbered, but other tables may name them by those numbers.
            head, rows = [*used[0], *head], [[*name, *row] for name, row in zip(used[1:], rows, strict=True)]
        used = [head, *(rows[at] for at in job.samples.rows)]
    return [[*row, *more] for row, more in zip(used, columns(named), strict=True)]


def by_feature(job: Job, title: str, names: Sequence[str], points: Floats, *named: tuple[str, Iterable[Any]]) -> Rows:
    """Named points (m, d), such as centres, with a column for each feature and then these."""
    titles = (feature.title for feature in job.samples.features)
    return columns([(title, names), *zip(titles, points.T, strict=True), *named])


def figures(job: Job, **values: object) -> Rows:
    """A row for each value, under the words result.KEY. A list of names runs along its row."""
    return [
        [job.words(f"result.{key}"), *(value if isinstance(value, list) else [value])] for key, value in values.items()
    ]


def by_class(job: Job, title: str, values: Iterable[float]) -> Rows:
    return columns([(job.words("result.class"), job.samples.classes), (title, values)])


def yes_or_no(job: Job, answer: bool) -> str:
    return job.words("result.yes" if answer else "result.no")
