"""The data of the lesson on display, as a table to type over. The browser holds the `Editor`."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from dm_viz.app import forms, intake
from dm_viz.app.editing import carried, edited
from dm_viz.app.forms import Parts
from dm_viz.app.own import size
from dm_viz.app.protocol import Given, Reply, Request
from dm_viz.app.shown import Shown, read
from dm_viz.data.kinds import Dataset, Kind, Table
from dm_viz.intake import Reading
from dm_viz.intake.edits import rename
from dm_viz.intake.limits import MAX_COLUMNS
from dm_viz.intake.sheets import Cells, blank_sheet, from_sheet, new_names, renamed, to_sheet
from dm_viz.lesson.catalog import page_of
from dm_viz.lesson.renaming import followed
from dm_viz.spec.job import Job
from dm_viz.spec.spelling import items, spell
from dm_viz.text.words import InputError


@dataclass(frozen=True)
class Editor:
    kind: Kind
    sheet: Cells
    names: Mapping[str, str] = field(default_factory=dict)
    """The new names of the data's columns or objects, by their old ones."""
    is_blank: bool = False
    """It began empty, and not as the data on display."""

    @property
    def titles(self) -> list[str]:
        """A matrix's first column holds its objects' names."""
        return self.sheet[0][1:] if self.kind == "distances" else self.sheet[0]

    def before(self, job: Job) -> Dataset | None:
        """What the sheet cannot show, such as types and the class, comes from this."""
        return None if self.is_blank else rename(job.data, self.names)

    def reading(self, job: Job) -> Reading:
        return from_sheet(self.sheet, self.kind, self.before(job))

    def retitled(self, text: str, job: Job) -> Self:
        rows = csv.reader([text.replace("，", ",")[:100_000]], skipinitialspace=True)
        titles = [" ".join(name.split()) for row in rows for name in row if name.strip()][: MAX_COLUMNS + 1]
        if not titles:
            return self
        names = {} if self.is_blank else self._names_after(new_names(self.titles, titles), job.data)
        return replace(self, sheet=renamed(self.sheet, titles, self.kind), names=names)

    def _names_after(self, changes: Mapping[str, str], data: Dataset) -> dict[str, str]:
        """`changes` are by the names on the sheet, which may be translations or earlier changes."""
        names = dict(self.names)
        for name in ("id", *(column.name for column in data.columns)) if isinstance(data, Table) else data.names:
            if (title := names.get(name, data.shown(name))) in changes:
                names[name] = changes[title]
        return {name: new for name, new in names.items() if new != data.shown(name)}


def answer(request: Request) -> Reply:
    """Given the `editor`, unless the dialog has just opened; and perhaps new `titles`, or the kind of a `blank` one."""
    job, given = read(request).job, request.given
    say, takes = job.words, job.takes
    editor = held = Editor(**given["editor"]) if given.get("editor") else None
    if given.get("blank") or not (editor or job.has_data):
        kind = given.get("blank", takes.kinds[0])
        editor = Editor(kind, blank_sheet(kind, takes.target != "none"), is_blank=True)
    editor = editor or Editor(job.data.kind, to_sheet(job.data))
    if "titles" in given:
        editor = editor.retitled(given["titles"], job)
    verdict, is_usable = _verdict(editor, job)
    head = intake.dialog(page_of(job), say, "table", [*_grid(editor, job), *verdict], is_usable)
    return Reply(head | {"editor": None if editor is held else editor})


def _grid(editor: Editor, job: Job) -> Parts:
    say, kind = job.words, editor.kind
    tools: Parts = [
        forms.button(f"blank-{name}", say(f"own.blank.{name}"), {"name": "blank", "value": name})
        for name in job.takes.kinds
    ]
    header = editor.sheet[0]
    if kind in ("table", "distances"):
        titles = ", ".join(f'"{name}"' if "," in name else name for name in editor.titles)
        tools.append(forms.field("line", "titles", say(f"own.names.{kind}"), titles))
    else:
        header = [say(f"own.column.{name}") for name in header]
    grid = {"kind": "slot", "name": "grid", "header": header, "isFixed": kind == "distances"}
    return [forms.box("inline", *tools), grid]


def _verdict(editor: Editor, job: Job) -> tuple[Parts, bool]:
    say = job.words
    how = say(f"own.typing.{editor.kind}")
    try:
        reading = editor.reading(job)
    except InputError as error:
        is_empty = error.message.key == "intake.empty"
        return [forms.text(how) if is_empty else forms.text(error.message.say(say), "problem")], False
    return [forms.text(say.sentences(size(reading.data, say), *(note.say(say) for note in reading.notes), how))], True


def use(shown: Shown, change: Given, _: Request) -> Shown:
    """Go on with the same settings if the columns are the same but for their names, and else with the same class."""
    job, editor = shown.job, Editor(**change["editor"])
    before, reading = editor.before(job), editor.reading(job)
    data = reading.data
    if before and _columns(before) == _columns(data):
        return edited(shown, data, {**followed(job, carried(job), editor.names), "frame": None, "held": None})
    after = intake.started(shown, reading, job.words("mine.typed"))
    chosen = [editor.names.get(name, name) for name in items(carried(job).get("target", ""))]
    if before and isinstance(data, Table) and chosen and set(chosen) <= {column.name for column in data.columns}:
        return after.changed({"target": spell(chosen)})
    return after


def _columns(data: Dataset) -> object:
    """While these stay the same, the settings still make sense."""
    if isinstance(data, Table):
        return [(column.name, column.levels is None) for column in data.columns if not column.is_label]
    return data.kind
