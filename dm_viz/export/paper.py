"""HTML for printing. Each function gives markup in which all text is escaped; `printable` makes a document of it."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from dm_viz.export import outline
from dm_viz.export.document import document, stylesheet, tag
from dm_viz.lesson.parts import Explanation
from dm_viz.paths import PLAYER
from dm_viz.recording.solve import Solved
from dm_viz.spec.job import Job
from dm_viz.text.words import Lang
from dm_viz.views import markup
from dm_viz.views.grid import Grid
from dm_viz.views.marks import Panel
from dm_viz.views.svg import svg

BLOCK = 25
"""A long table of data is set in blocks of this many rows, side by side where they fit."""


def printable(title: str, lang: Lang, sheets: Sequence[str], css: str = "") -> str:
    """A document that is always light and has no script. Each of `sheets` is markup that starts a new page."""
    shared = "".join((PLAYER / name).read_text(encoding="utf-8") for name in ("palette.css", "content.css"))
    articles = "".join(f"<article>{sheet}</article>\n" for sheet in sheets)
    return document(title, lang, f"<style>{shared}{stylesheet('paper.css')}{css}</style>", f"<main>{articles}</main>")


def table(grid: Grid, title: str = "") -> str:
    return f'<div class="dm-table">{tag("b", title) if title else ""}{markup.table(grid)}</div>'


def data_table(job: Job) -> str:
    """The job's data, whether a table, distances, baskets or a graph."""
    grid = outline.data_grid(job)
    blocks = (replace(grid, rows=grid.rows[at : at + BLOCK], foot="") for at in range(0, len(grid.rows), BLOCK))
    return f'<div class="dm-data">{"".join(map(table, blocks))}</div>{_aside(grid.foot)}'


def explained(explanation: Explanation, heading: str = "h3") -> str:
    """Its heading in an element of that name, or not at all for ""; then its sentence, formulas and table."""
    title = tag(heading, explanation.heading) if heading else ""
    return (
        title
        + tag("p", explanation.text)
        + markup.formulas(explanation.formulas)
        + (table(explanation.grid) if explanation.grid else "")
    )


def picture(panels: Sequence[Panel], label: str) -> str:
    """`label` is for screen readers."""
    return f'<div class="dm-picture" role="img" aria-label="{escape(label)}">{svg(panels)}</div>' if panels else ""


def problem(run: Solved) -> str:
    """The task, the data, and whatever must be said about how the data was used."""
    notes = "".join(_aside(note.message.say(run.job.words)) for note in run.notes)
    return explained(run.statement(), "") + data_table(run.job) + notes


def solution(run: Solved, pictures: int = outline.PICTURES) -> str:
    """The numbered steps under <h3> headings, with at most so many pictures, and then the scores."""
    parts = []
    for passage in outline.passages(run, pictures):
        explanation = replace(passage.explanation, heading=f"{passage.number}. {passage.explanation.heading}")
        words = explained(explanation) + "".join(table(sheet.grid, sheet.title) for sheet in passage.sheets)
        parts.append(
            f'<section class="dm-step"><div>{words}</div>{picture(passage.plots, explanation.heading)}</section>\n'
        )
    return "".join(parts) + _pairs(list(run.view.scores().items()), "dm-scores")


def worked(run: Solved) -> str:
    """The whole document for one run: the problem, its settings and its solution."""
    job, say = run.job, run.job.words
    title = say("export.title", lesson=say("title"), data=outline.source(job))
    parts = (
        tag("h1", title),
        _aside(say.sentences(say("summary"), outline.credit(job))),
        tag("h2", say("export.problem")),
        problem(run),
        _pairs(outline.settings(job), "dm-settings"),
        tag("h2", say("export.solution")),
        solution(run),
    )
    return printable(title, say.lang, ["".join(parts)])


def _aside(text: str) -> str:
    return tag("p", text, class_="dm-aside") if text else ""


def _pairs(pairs: Sequence[tuple[str, str]], kind: str) -> str:
    items = "".join(f"<div>{tag('dt', title)}{tag('dd', value)}</div>" for title, value in pairs)
    return f'<dl class="{kind}">{items}</dl>' if pairs else ""
