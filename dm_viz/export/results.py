"""A run's data and its result for a spreadsheet, in the language and with the names that the screen has."""

from dm_viz.intake.writing import rows_to_csv, shown_rows
from dm_viz.lesson.job import Job
from dm_viz.lesson.spec import RunSpec
from dm_viz.recording.solve import solve


def data_table(job: Job) -> str:
    """As CSV that can be uploaded again."""
    return rows_to_csv(shown_rows(job.data, job.words))


def result_table(spec: RunSpec) -> str:
    """As CSV: a few tables and then the run's notes, with empty rows between them."""
    job = Job(spec, lenient=True)
    run = solve(job)
    notes = [[note.message.say(job.words)] for note in job.notes]
    tables = (table for table in (*run.view.tables(), notes) if table)
    return rows_to_csv([row for table in tables for row in (*table, [])][:-1])
