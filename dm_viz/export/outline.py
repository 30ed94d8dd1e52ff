"""What a worked solution holds, whichever format it is written in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dm_core.steps import Grain, Step
from dm_viz.data import examples
from dm_viz.data.kinds import Baskets, Column, Distances, Graph, Sequences, Series, Table
from dm_viz.intake.writing import texts
from dm_viz.lesson.catalog import page_of
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.tries import example_title
from dm_viz.recording.solve import Solved
from dm_viz.spec.common import NOISE, SAMPLE, SEED, SIZE
from dm_viz.spec.job import AnySetting, Job
from dm_viz.spec.settings import Number
from dm_viz.spec.sizes import PAIRS_BY_HAND
from dm_viz.spec.spelling import items, spell
from dm_viz.text.numbers import num
from dm_viz.views.grid import Grid, shown
from dm_viz.views.marks import Plot, Sheet

PICTURES = 6
ROWS, COLUMNS = 200, 16
"""A larger table of data is cut to this size, and says so."""


@dataclass(frozen=True)
class Passage:
    """One step of a worked solution."""

    number: int
    """As in the player, from 1."""
    explanation: Explanation
    sheets: Sequence[Sheet]
    """The tables on the stage that have changed since they were last printed."""
    plots: Sequence[Plot]
    """The picture, at an important step."""


def passages(run: Solved, pictures: int = PICTURES) -> list[Passage]:
    """Every step that the player shows. A table that steps repeat or add to is printed once, when it is full."""
    pictured = _important(run.steps, pictures)
    explanations = [run.explain(step) for step in run.steps]
    printed: dict[str, list[list[str]]] = {}
    found = []
    for at, step in enumerate(run.steps):
        panels = run.picture(step) if at in pictured or step.grain >= Grain.ROUND else ()
        sheets = [p for p in panels if isinstance(p, Sheet) and p.grid.rows and printed.get(p.id) != _cells(p.grid)]
        printed |= {sheet.id: _cells(sheet.grid) for sheet in sheets}
        grows = (
            step.grain < Grain.ROUND
            and at + 1 < len(explanations)
            and _extends(explanations[at + 1].grid, explanations[at].grid)
        )
        grid = explanations[at].grid
        if grid and not grows and printed.get("") != _cells(grid):
            printed[""] = _cells(grid)
        else:
            grid = None
        plots = [panel for panel in panels if isinstance(panel, Plot) and at in pictured]
        found.append(Passage(at + 1, replace(explanations[at], grid=grid), sheets, plots))
    return found


def _important(steps: Sequence[Step], most: int) -> set[int]:
    """The last step, and others spread evenly over the places where a round ends or the run turns."""
    rounds = {step.round: at for at, step in enumerate(steps) if step.round and step.grain >= Grain.ROUND}
    turns = sorted({*rounds.values(), *(at for at, step in enumerate(steps) if step.grain == Grain.KEY)})
    # Of neighbouring steps the later one will do, as their pictures hardly differ.
    apart = [at for at in turns if at + 1 not in turns or steps[at + 1].round]
    places = sorted({*apart, len(steps) - 1})
    return {places[round(at)] for at in np.linspace(len(places) - 1, 0, min(most, len(places)))}


def _cells(grid: Grid) -> list[list[str]]:
    return [[shown(entry) for entry in row] for row in (grid.head, *grid.rows)]


def _extends(later: Grid | None, earlier: Grid | None) -> bool:
    if not later or not earlier or len(later.rows) < len(earlier.rows):
        return False
    return all(
        len(old) == len(new) and all(was in ("", "?", now) for was, now in zip(old, new, strict=True))
        for old, new in zip(_cells(earlier), _cells(later), strict=False)
    )


def source(job: Job) -> str:
    """The title of the data."""
    return example_title(page_of(job), job.example, job.words.lang) if job.example else job.words("export.own")


def credit(job: Job) -> str:
    return examples.credit(job.source, job.words.lang) if job.source else ""


def settings(job: Job) -> list[tuple[str, str]]:
    """The title and value of each setting that bears on the run. The usual treatment of the data goes unsaid."""
    say, pairs = job.words, []
    for setting in job.settings:
        key, text = f"setting.{setting.name}", job.texts[setting.name]
        is_usual = setting.where == "data" and text == job.defaults[setting.name]
        is_usual &= not (job.is_generated and setting in (SIZE, NOISE, SEED))
        if text and not is_usual and (not setting.when or setting.when(job)):
            worded = next((known for known in (f"{key}.{text}", f"export.value.{text}") if known in say), "")
            pairs.append((say(key), say.raw(worded) if worded and text != "help" else _translated(job, setting)))
    return pairs


def _translated(job: Job, setting: AnySetting) -> str:
    """A value as it is spelt, but with the data's names in the reader's language, and 2/3 cut short."""
    text = job.texts[setting.name]
    if isinstance(setting, Number):
        return spell(float(f"{job[setting]:.10g}"))
    if not job.data.glossary:
        return text
    return re.sub(r'[^,:=\[\]"]+', lambda name: job.data.shown(name[0]), text)


def _is_part_of_the_problem(column: Column, job: Job) -> bool:
    """Columns that the run leaves out would push those that it uses off the page."""
    if column.is_label:
        return tuple(texts(column)) != job.table.names
    return column.name in (*items(job.texts["features"]), *job.targets)


def data_grid(job: Job) -> Grid:
    """The data as it was given, or its sample, in the reader's language. Rows held out for testing are marked."""
    data, say = job.data, job.words
    rows = _sampled(job) if isinstance(data, Table) and job[SAMPLE] else range(len(data.names))
    names = [data.shown(data.names[row]) for row in rows[:ROWS]]
    width, room = 1, COLUMNS
    match data:
        case Table():
            columns = [c for c in data.columns if _is_part_of_the_problem(c, job)]
            width = len(columns)
            head = ["", *(data.shown(column.name) for column in columns[:COLUMNS])]
            written = map(texts, columns[:COLUMNS])
            cells = [[data.shown(column[row]) or "?" for row in rows[:ROWS]] for column in written]
            if held := set(job.samples.test_names):
                head.append(say("export.held"))
                cells.append(["✓" if data.names[row] in held else "" for row in rows[:ROWS]])
        case Distances():
            # A matrix that has tables to fill in must be there in full.
            width = len(data.names)
            room = width if width <= PAIRS_BY_HAND else COLUMNS
            head = ["", *names[:room]]
            cells = [[num(value, 6) for value in column] for column in data.matrix[:ROWS, :room].T]
        case Baskets():
            head = [say("export.basket"), say("export.items")]
            cells = [[", ".join(data.shown(data.items[at]) for at in basket) for basket in data.baskets[:ROWS]]]
        case Sequences():
            head = ["", say("export.events")]
            cells = [[" ".join(f"({event})" for event in data.written(row)) for row in rows[:ROWS]]]
        case Series():
            head = ["", say("export.series")]
            cells = [[", ".join(num(value, 6) for value in values) for values in data.series[:ROWS]]]
        case Graph():
            head = [say("export.node"), say("export.links")]
            ends = (data.links[data.links[:, 0] == node, 1] for node in range(len(names)))
            cells = [[", ".join(data.shown(data.names[end]) for end in some) or "—" for some in ends]]
    foot = say.sentences(
        say("export.rows", shown=ROWS, count=len(rows)) if len(rows) > ROWS else "",
        say("export.columns", shown=room, count=width) if width > room else "",
    )
    return Grid(head, list(zip(names, *cells, strict=True)), foot=foot)


def _sampled(job: Job) -> Sequence[int]:
    used = {*job.samples.names, *job.samples.test_names}
    return [row for row, name in enumerate(job.data.names) if name in used]
