"""A run's result as rows for a spreadsheet: a few tables, with an empty row between them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import orjson

from dm_viz.data.kinds import Table
from dm_viz.intake.writing import rows_to_csv, to_rows
from dm_viz.lesson.job import Job
from dm_viz.lesson.spec import RunSpec
from dm_viz.recording.encode import encode
from dm_viz.recording.solve import solve
from dm_viz.text.words import Problem

Rows: TypeAlias = list[list[Any]]


def result_table(spec: RunSpec) -> str:
    """As CSV. A download has no way to tell the page, so when there is no run the file says why."""
    job = Job(spec, lenient=True)
    try:
        result = orjson.loads(encode(dict(solve(job).view.result())))
    except Problem as problem:
        return rows_to_csv([[problem.message.say(job.words)]])
    used = [["id"], *([name] for name in job.data.names)]
    if isinstance(job.data, Table):
        header, *rows = to_rows(job.data)
        used = [header, *(rows[at] for at in job.samples.rows)]
    return rows_to_csv(result_rows(result, used))


def result_rows(result: Mapping[str, Any], data: Sequence[Sequence[str]]) -> Rows:
    """`result` holds plain JSON values. `data` is a header and the rows used, to put beside their clusters."""
    rest = dict(result)
    tables: list[Rows] = []
    if "labels" in rest:
        # The screen counts clusters from 1.
        columns = {"cluster": [label + 1 if label >= 0 else "noise" for label in rest.pop("labels")]}
        for name in [name for name, value in rest.items() if _is_by_row(name, value, len(data) - 1)]:
            values = rest.pop(name)
            wide = isinstance(values[0], list)
            columns |= (
                {f"{name} {at}": list(part) for at, part in enumerate(zip(*values, strict=True), 1)}
                if wide
                else {name: values}
            )
        tables.append(
            [[*data[0], *columns], *([*row, *more] for row, *more in zip(data[1:], *columns.values(), strict=True))]
        )
    by_name = {
        name: value for name, value in rest.items() if isinstance(value, dict) and all(map(_is_flat, value.values()))
    }
    for keys in dict.fromkeys(tuple(sorted(value)) for value in by_name.values()):
        alike = {name: rest.pop(name) for name, value in by_name.items() if tuple(sorted(value)) == keys}
        order = next(iter(alike.values()))
        tables.append([["", *alike], *([key, *(_cell(value[key]) for value in alike.values())] for key in order)])
    for name in [name for name, value in rest.items() if _is_records(value)]:
        records = rest.pop(name)
        head = list(dict.fromkeys(key for record in records for key in record))
        tables.append([[name, *head], *([at, *(_cell(r.get(key)) for key in head)] for at, r in enumerate(records, 1))])
    tables.append([row for name, value in rest.items() for row in _leaves(name, value)])
    return [row for table in filter(None, tables) for row in (*table, [])][:-1]


def _is_by_row(name: str, value: Any, count: int) -> bool:
    """With as many clusters as rows, the clusters' own lists have that length too."""
    of_clusters = name in ("centres", "means", "medoids", "weights", "covariances")
    return not of_clusters and isinstance(value, list) and len(value) == count and all(map(_is_flat, value))


def _is_flat(value: Any) -> bool:
    return not any(isinstance(part, dict | list) for part in (value if isinstance(value, list) else [value]))


def _is_records(value: Any) -> bool:
    records = value if isinstance(value, list) else []
    return bool(records) and all(isinstance(record, dict) and all(map(_is_flat, record.values())) for record in records)


def _cell(value: Any) -> Any:
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def _leaves(path: str, value: Any) -> Iterator[list[Any]]:
    if _is_flat(value):
        yield [path, *(value if isinstance(value, list) else [value])]
    else:
        for key, part in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _leaves(f"{path} {key}", part)
