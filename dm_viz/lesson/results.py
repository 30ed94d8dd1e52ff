"""A run's outcome as tables for a reader, named as on the screen and at full precision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from dm_core.steps import Floats
from dm_viz.spec.job import Job

Titled: TypeAlias = tuple[str, Iterable[Any]]
"""A column's title and its values."""


@dataclass(frozen=True)
class PerRow:
    """Columns with a value for each row or object that the run used. They are set beside the data."""

    columns: Sequence[Titled]


@dataclass(frozen=True)
class Listing:
    """Things that the run found, such as centres or rules, one to a row."""

    head: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: Sequence[object] = ()
    """A row above the head."""


@dataclass(frozen=True)
class Figures:
    """Single values by their titles. A list of names runs along its row."""

    values: Sequence[tuple[str, object]]


ResultTable: TypeAlias = PerRow | Listing | Figures


def heads(job: Job, *keys: str) -> list[str]:
    """The words result.KEY."""
    return [job.words(f"result.{key}") for key in keys]


def by_row(*columns: Titled) -> PerRow:
    return PerRow(columns)


def columns(titled: Sequence[Titled]) -> Listing:
    """From columns of one length."""
    return Listing([title for title, _ in titled], list(zip(*(values for _, values in titled), strict=True)))


def by_feature(job: Job, title: str, names: Sequence[str], points: Floats, *more: Titled) -> Listing:
    """Named points (m, d), such as centres, with a column for each feature and then these."""
    titles = (feature.title for feature in job.samples.features)
    return columns([(title, names), *zip(titles, points.T, strict=True), *more])


def by_class(job: Job, title: str, values: Iterable[float]) -> Listing:
    return columns([(job.words("result.class"), job.samples.classes), (title, values)])


def figures(job: Job, **values: object) -> Figures:
    """Each value under the words result.KEY, with yes or no for a bool."""
    shown = (yes_or_no(job, value) if isinstance(value, bool) else value for value in values.values())
    return Figures(list(zip(heads(job, *values), shown, strict=True)))


def yes_or_no(job: Job, answer: bool) -> str:
    return job.words("result.yes" if answer else "result.no")
