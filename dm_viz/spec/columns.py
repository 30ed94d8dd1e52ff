"""Which of a table's columns are features and which the target, and how they become numbers."""

from collections.abc import Sequence

import numpy as np

from dm_core.steps import Floats, Ints
from dm_viz.data.kinds import Column, Table
from dm_viz.data.samples import Feature
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Pick, find
from dm_viz.spec.spelling import LARGEST, items, number, spell
from dm_viz.text.names import Joined
from dm_viz.text.words import InputError, Phrase

MOST_CLASSES = 30
MOST_FEATURES = 200
ROW_NAMES = "id"
"""Chosen as a feature, this is the rows' names, unless a column has that name."""


def choose_targets(job: Job) -> list[Column]:
    """A lesson without a target still takes the setting, so that the class stays out of the features."""
    table, wanted = job.table, job.takes.target
    columns = {column.name: column for column in table.columns}
    if wanted == "none":
        job.take(
            Pick(
                "target",
                [table.target] if table.target else [],
                lambda _: list(columns),
                0,
                1,
                where="data",
                when=lambda _: False,
            )
        )
        if table.target:
            _name_class(job, "note.class_apart", table.target)
        return []
    usable = [name for name, column in columns.items() if not column.is_label]
    if len(columns) < 2 or not usable:
        raise InputError(Phrase("problem.target"))
    if wanted == "number":
        return [_choose_number(job)]
    most = 1 if wanted == "class" else 10
    chosen = job.take(Pick("target", [table.target or usable[-1]], lambda _: list(columns), 1, most, where="data"))
    _name_class(job, "note.class", chosen[0])
    return [columns[name] for name in chosen]


def _choose_number(job: Job) -> Column:
    table = job.table
    numeric = _numeric_columns(table)
    if not numeric:
        raise InputError(Phrase("problem.no_numbers"))
    usual = table.target if table.target in numeric else list(numeric)[-1]
    (name,) = job.take(Pick("target", [usual], lambda _: list(numeric), 1, 1, where="data"))
    _name_class(job, "note.target", name)
    return numeric[name]


def choose_weights(job: Job) -> list[Column]:
    """The column that says how much each row counts, if the lesson can use one and the user has named one."""
    if not job.takes.weights:
        return []
    numeric = {name: column for name, column in _numeric_columns(job.table).items() if name not in job.targets}
    chosen = [numeric[name] for name in job.take(Pick("weight", [], lambda _: list(numeric), 0, 1, where="data"))]
    for column in chosen:
        if not (column.values >= 0).all() or not column.values.any():
            raise InputError(Phrase("problem.weights", column=job.table.shown(column.name)))
    return chosen


def _numeric_columns(table: Table) -> dict[str, Column]:
    return {column.name: column for column in table.columns if column.levels is None and not column.is_label}


def _name_class(job: Job, key: str, column: str) -> None:
    """In the user's own data the target is a guess, until a setting chooses it."""
    if not job.example and "target" not in job.spec.settings:
        job.note(Phrase(key, column=job.table.shown(column)))


def choose_features(job: Job, apart: Sequence[Column]) -> list[Column]:
    """The columns `apart` are the targets and the weights."""
    table, takes = job.table, job.takes
    taken = {column.name for column in apart}
    columns = {column.name: column for column in _with_row_names(table) if column.name not in taken}
    fit = [name for name, column in columns.items() if not column.is_label and spell([name]) != job.texts["target"]]
    fit = [name for name in fit if not np.isnan(columns[name].values).all()]
    usual = [name for name in fit if takes.nominal or columns[name].levels is None]
    nominal = [table.shown(name) for name in fit if name not in usual]
    encode = (Phrase("fix.encode"), {"features": spell(fit)})
    if not usual and "features" not in job.spec.settings:
        raise (
            InputError(Phrase("problem.nominal", columns=nominal), [encode])
            if fit
            else InputError(Phrase("problem.bare"))
        )
    chosen = job.take(Pick("features", usual or fit, lambda _: list(columns), where="data"))
    if not job.example and chosen == usual:
        if nominal:
            job.note(Phrase("note.nominal", columns=nominal), encode)
        unused = [c.name for c in table.columns if c.name not in (*fit, *taken, *items(job.texts["target"]), ROW_NAMES)]
        if unused:
            job.note(Phrase("note.unused", columns=unused))
    return [columns[name] for name in chosen]


def _with_row_names(table: Table) -> Sequence[Column]:
    if any(column.name == ROW_NAMES for column in table.columns):
        return table.columns
    return (Column(ROW_NAMES, np.arange(len(table.names), dtype=float), table.names, is_label=True), *table.columns)


def class_column(job: Job, targets: Sequence[Column], rows: Ints) -> tuple[Feature | None, Ints]:
    """The classes that occur in these rows, and each row's class. Each value of a numeric column is a class."""
    numbers_will_do = job.takes.target == "class or numbers" and all(c.levels is None for c in targets)
    if job.takes.target == "number":
        return None, np.zeros(len(rows), dtype=np.intp)
    if len(targets) == 1:
        column = targets[0]
        values, y = np.unique(column.values[rows], return_inverse=True)
        if len(values) <= MOST_CLASSES:
            levels = tuple(column.levels[int(value)] if column.levels else spell(value) for value in values)
            return Feature(column.name, job.data.shown(column.name), levels, tuple(map(job.data.shown, levels))), y
        if not numbers_will_do:
            raise InputError(Phrase("problem.classes", column=column.name, count=len(values), limit=MOST_CLASSES))
    elif targets and not numbers_will_do:
        raise InputError(Phrase("problem.targets"))
    return None, np.zeros(len(rows), dtype=np.intp)


class Encoding:
    """Leaves columns as they are, or for a lesson that needs numbers gives each category a 0/1 column."""

    def __init__(self, job: Job, columns: Sequence[Column]) -> None:
        self.job, self.columns = job, columns
        self.sources: list[tuple[int, int | None]] = []
        features, shown = [], job.data.shown
        for at, column in enumerate(columns):
            if column.levels is None or job.takes.nominal:
                features.append(
                    Feature(column.name, shown(column.name), column.levels, tuple(map(shown, column.levels or ())))
                )
                self.sources.append((at, None))
                continue
            for level, name in list(enumerate(column.levels))[len(column.levels) == 2 :]:
                features.append(Feature(f"{column.name}={name}", Joined(shown(column.name), "=", shown(name))))
                self.sources.append((at, level))
        self.features = tuple(features)
        encoded = dict.fromkeys(shown(columns[at].name) for at, level in self.sources if level is not None)
        if encoded:
            job.note(Phrase("note.encoded", columns=list(encoded)))

    def __call__(self, raw: Floats) -> Floats:
        return np.column_stack(
            [raw[:, at] if level is None else raw[:, at] == level for at, level in self.sources]
        ).astype(float)

    def typed(self, text: str) -> Floats | None:
        """A row typed as one value for each chosen column, not yet encoded."""
        parts = items(text[1:-1] if text[:1] in "(（" and text[-1:] in ")）" else text)
        if not parts:
            return None
        if len(parts) != len(self.columns):
            names = [self.job.data.shown(column.name) for column in self.columns]
            raise InputError(Phrase("problem.query", given=len(parts), count=len(names), columns=names))
        return np.array(list(map(self._value, parts, self.columns)), dtype=float)

    def written(self, row: Floats | None) -> list[object]:
        """The values of a typed row, with categories as the data spells them."""
        if row is None:
            return []
        pairs = zip(row.tolist(), self.columns, strict=True)
        return ["?" if np.isnan(x) else column.levels[int(x)] if column.levels else x for x, column in pairs]

    def _value(self, text: str, column: Column) -> float:
        if text in ("", "?", "？") and self.job.takes.missing:
            return np.nan
        try:
            value = number(text) if column.levels is None else find(text, column.levels, self.job)
            if not abs(value) <= LARGEST:
                raise ValueError(text)
        except ValueError as error:
            shown = self.job.data.shown
            expected = (
                Phrase("expected.one", names=list(map(shown, column.levels)))
                if column.levels
                else Phrase("expected.any")
            )
            raise InputError(
                Phrase("problem.value", name=shown(column.name), text=text[:60], expected=expected)
            ) from error
        return value
