"""A run's data and its result for a spreadsheet, in the language and with the names that the screen has."""

from collections.abc import Sequence

from dm_viz.data.kinds import Table
from dm_viz.intake.writing import rows_to_csv, shown_rows
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.results import Figures, Listing, PerRow, ResultTable, columns, heads
from dm_viz.recording.solve import solve
from dm_viz.spec.job import Job
from dm_viz.spec.request import RunSpec


def data_table(job: Job) -> str:
    """As CSV that can be uploaded again."""
    return rows_to_csv(shown_rows(job.data, job.words))


def result_table(spec: RunSpec) -> str:
    """As CSV: a few tables and then the run's notes, with empty rows between them."""
    job = load_job(spec, lenient=True)
    run = solve(job)
    notes = [[note.message.say(job.words)] for note in job.notes]
    tables = (table for table in (*(_rows(table, job) for table in run.view.tables()), notes) if table)
    return rows_to_csv([row for table in tables for row in (*table, [])][:-1])


def _rows(table: ResultTable, job: Job) -> Sequence[Sequence[object]]:
    match table:
        case PerRow():
            found = _rows(columns(table.columns), job)
            return [[*row, *more] for row, more in zip(_rows_in_use(job), found, strict=True)]
        case Listing():
            return [table.caption, table.head, *table.rows] if table.caption else [table.head, *table.rows]
        case Figures():
            return [[title, *value] if isinstance(value, list) else [title, value] for title, value in table.values]


def _rows_in_use(job: Job) -> Sequence[Sequence[object]]:
    """The data's head and rows, or only the names where it is no table."""
    names = [heads(job, "id"), *([job.data.shown(name)] for name in job.data.names)]
    if not isinstance(job.data, Table):
        return names
    rows = shown_rows(job.data, job.words)
    if len(rows[0]) == len(job.data.columns) and not any(column.is_label for column in job.data.columns):
        # The rows are only numbered, but other tables may name them by those numbers.
        rows = [[*name, *row] for name, row in zip(names, rows, strict=True)]
    return [rows[0], *(rows[1 + at] for at in job.samples.rows)]
