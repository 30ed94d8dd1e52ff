"""A finished run for those who do not watch it: as plain text, and as values for a program."""

import unicodedata

from dm_viz.data.kinds import Baskets, Graph, Sequences, Table
from dm_viz.lesson.parts import Explanation
from dm_viz.recording.solve import Solved
from dm_viz.spec.job import Job
from dm_viz.text.formula import plain
from dm_viz.views.grid import Grid, in_full
from dm_viz.views.marks import Sheet
from dm_viz.views.traces import Json


def solution_json(run: Solved) -> Json:
    job = run.job
    return {
        "lesson": job.spec.lesson,
        "settings": {setting.name: setting.plain(job) for setting in job.settings},
        "data": data_summary(job),
        "notes": written_notes(run),
        "steps": [{"kind": step.kind, "text": run.explain(step).text, "values": step} for step in run.steps],
        "result": run.view.result(),
    }


def written_notes(run: Solved) -> list[str]:
    """In place of a button, a note names the settings that it would make, if the user gave none of them."""
    say, notes = run.job.words, []
    for note in run.notes:
        fixes = (
            say("cli.fix", label=label, options=", ".join(f"{name}={text}" for name, text in settings.items()))
            for label, settings in note.fixes
            if settings.keys().isdisjoint(run.job.spec.settings)
        )
        notes.append(say.sentences(note.message.say(say), *fixes))
    return notes


def data_summary(job: Job) -> Json:
    """How many rows were used, by which features and for which target."""
    data = job.data
    summary: Json = {"example": job.example or None, "rows": len(data.names), "features": [], "target": None}
    if isinstance(data, Table):
        samples = job.samples
        summary["rows"] = len(samples.names) + len(samples.test_names)
        summary["features"] = [feature.name for feature in samples.features]
        if job.takes.target != "none":
            summary["target"] = samples.target.name if samples.target else job.texts["target"]
    elif isinstance(data, Baskets | Sequences):
        summary["features"] = list(data.items)
    elif isinstance(data, Graph):
        summary["links"] = len(data.links)
    return summary


def solution_text(run: Solved) -> str:
    say = run.job.words
    blocks = [f"{say('title')}\n{say('summary')}", *written_notes(run)]
    printed: dict[str, str] = {}
    for number, step in enumerate(run.steps, 1):
        explanation = run.explain(step)
        tables = {"": _lines(explanation.grid)} if explanation.grid else {}
        tables |= {
            p.id: "\n".join(filter(None, (p.title, _lines(p.grid)))) for p in run.picture(step) if isinstance(p, Sheet)
        }
        fresh = [text for key, text in tables.items() if printed.get(key) != text]
        printed |= tables
        blocks.append(f"{number}. {_with_working(explanation, fresh)}")
    blocks.append("\n".join(f"{title}: {figure}" for title, figure in run.view.scores().items()))
    return "".join(
        character for character in "\n\n".join(blocks) if character == "\n" or unicodedata.category(character) != "Cc"
    )


def _with_working(explanation: Explanation, tables: list[str]) -> str:
    working = "\n".join([*map(plain, explanation.formulas), *tables]).splitlines()
    return "\n".join([explanation.heading, explanation.text, *(f"    {line}" for line in working)])


def _lines(grid: Grid) -> str:
    rows = [[in_full(entry) for entry in row] for row in (grid.head, *grid.rows) if row]
    widths = [max(_width(row[at]) for row in rows if at < len(row)) for at in range(max(map(len, rows), default=0))]
    lines = [
        "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=False)).rstrip()
        for row in rows
    ]
    return "\n".join([*lines, grid.foot] if grid.foot else lines)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
