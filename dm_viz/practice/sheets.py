"""One exercise on paper: the student's sheet, and its solution."""

from pathlib import Path

from dm_viz.export import paper
from dm_viz.export.document import tag
from dm_viz.practice import key
from dm_viz.recording.solve import Solved
from dm_viz.spec.common import SEED

PICTURES = 3


def sheet(run: Solved, number: int) -> str:
    """It has no tables to fill in, since their labels and their number would tell how the run goes."""
    say = run.job.words
    fields = "".join(tag("span", say(f"homework.{field}")) for field in ("name", "id", "date"))
    parts = (
        tag("h1", say("homework.sheet", lesson=say("title"), number=number)),
        f'<p class="dm-student">{fields}</p>',
        tag("h2", say("export.problem")),
        paper.problem(run),
        tag("h2", say("homework.show")),
        tag("p", say.sentences(say("homework.task"), say("homework.precision"))),
        '<div class="dm-room"></div>',
    )
    return f'<div class="dm-homework">{"".join(parts)}</div>'


def solution(run: Solved, number: int) -> str:
    """The answers come first, so that marking needs only the first page."""
    job, say = run.job, run.job.words
    tables = (
        f"<div>{tag('p', f'{index}. {part.prompt}')}{paper.table(key.filled(part, say))}</div>"
        for index, part in enumerate(key.parts(run), 1)
    )
    parts = (
        tag("h1", say("homework.solution", lesson=say("title"), number=number)),
        tag(
            "p",
            say("homework.replay", link=f"/{job.spec.lesson}?example={job.example}&seed={job[SEED]}"),
            class_="dm-aside",
        ),
        tag("h2", say("export.problem")),
        paper.problem(run),
        tag("h2", say("homework.answers")),
        f'<div class="dm-key">{"".join(tables)}</div>',
        tag("h2", say("export.solution")),
        paper.solution(run, PICTURES),
    )
    return "".join(parts)


def styles() -> str:
    return Path(__file__).with_name("sheets.css").read_text(encoding="utf-8")
