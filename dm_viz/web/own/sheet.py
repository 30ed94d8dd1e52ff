"""The data of the lesson on display, as a table to type over."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field

import streamlit as st

from dm_viz.data.kinds import Dataset, Kind, Table
from dm_viz.intake.edits import rename
from dm_viz.intake.limits import MAX_COLUMNS
from dm_viz.intake.sheets import Sheet, blank_sheet, from_sheet, new_names, renamed, to_sheet
from dm_viz.lesson.job import Job
from dm_viz.lesson.renaming import followed
from dm_viz.lesson.spelling import items, spell
from dm_viz.text.words import Problem
from dm_viz.web.own.history import State, adopt, carried, history
from dm_viz.web.own.preview import say_text, size, tell
from dm_viz.web.session import Own, Session
from dm_viz.web.widgets import bound


@dataclass
class Editor:
    """Outlasts the dialog. The grid shows `start` with the learner's edits on top, which makes `typed`."""

    source: object
    """Tells when the lesson has gone on to other data."""
    kind: Kind
    original: Dataset | None
    start: Sheet
    typed: Sheet
    version: int = 0
    names: dict[str, str] = field(default_factory=dict)
    """The new names of the original's columns or objects, by their old ones."""

    @property
    def before(self) -> Dataset | None:
        """What the sheet cannot show, such as types and the class, comes from this."""
        return rename(self.original, self.names) if self.original else None

    def restart(self, sheet: Sheet) -> None:
        self.start, self.typed, self.version = sheet, sheet, self.version + 1

    def clear(self, kind: Kind, with_class: bool) -> None:
        self.kind, self.original, self.names = kind, None, {}
        self.restart(blank_sheet(kind, with_class))

    def rename(self, text: str) -> None:
        names = [
            " ".join(name.split())
            for row in csv.reader([text.replace("，", ",")[:100_000]], skipinitialspace=True)
            for name in row
        ]
        if names := list(filter(None, names))[: MAX_COLUMNS + 1]:
            self._note(new_names(self.typed[0][self.kind == "distances" :], names))
            self.restart(renamed(self.typed, names, self.kind))

    def _note(self, changes: Mapping[str, str]) -> None:
        """`changes` are by the names on the sheet, which may be translations or earlier changes."""
        if data := self.original:
            for name in ("id", *(c.name for c in data.columns)) if isinstance(data, Table) else data.names:
                if (shown := self.names.get(name, data.shown(name))) in changes:
                    self.names[name] = changes[shown]
            self.names = {name: new for name, new in self.names.items() if new != data.shown(name)}


def show(session: Session, job: Job) -> None:
    import pandas as pd

    say, takes, editor = job.words, job.lesson.takes, _editor(job)
    header, *rows = editor.start
    has_names = editor.kind in ("table", "distances")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for kind in takes.kinds:
            st.button(say(f"own.blank.{kind}"), on_click=editor.clear, args=(kind, takes.target != "none"))
        if has_names:
            names = ", ".join(f'"{name}"' if "," in name else name for name in header[editor.kind == "distances" :])
            st.text_input(say(f"own.names.{editor.kind}"), **bound("own-names", names, editor.rename))
    titles = header if has_names else [say(f"own.column.{name}") for name in header]
    frame = st.data_editor(
        pd.DataFrame(rows, columns=[f"c{at}" for at in range(len(header))], dtype=str),
        key=f"own-sheet-{editor.version}-{st.session_state['opened']}",
        column_config={f"c{at}": st.column_config.TextColumn(title, default="") for at, title in enumerate(titles)},
        num_rows="fixed" if editor.kind == "distances" else "dynamic",
        hide_index=True,
        height=360,
        row_height=28,
        placeholder="",
        alt=say("own.way.table"),
    )
    editor.typed = [header, *frame.fillna("").to_numpy().tolist()]
    reading = None
    try:
        reading = from_sheet(editor.typed, editor.kind, editor.before)
        say_text(
            say.sentences(
                size(reading.data, say), *(note.say(say) for note in reading.notes), say(f"own.typing.{editor.kind}")
            )
        )
    except Problem as problem:
        if problem.message.key == "intake.empty":
            say_text(say(f"own.typing.{editor.kind}"))
        else:
            tell(problem, say)
    if st.button(say("own.use"), type="primary", key="own-use") and reading:
        use(session, job, editor, Own(reading.data, reading.notes))
        st.rerun()


def use(session: Session, job: Job, editor: Editor, own: Own) -> None:
    """Go on with the same settings if the columns are the same but for their names, and else with the same class."""
    if editor.before and _columns(editor.before) == _columns(own.data):
        before = State.of(session)
        adopt(session, job, own, {**followed(job, carried(job), editor.names), "frame": None, "held": None})
        history(session).record(before, session)
        return
    chosen = [editor.names.get(name, name) for name in items(carried(job).get("target", ""))]
    session.use_own(own)
    if editor.before and isinstance(own.data, Table) and chosen and set(chosen) <= {c.name for c in own.data.columns}:
        session.visit.change({"target": spell(chosen)})


def _editor(job: Job) -> Editor:
    editor: Editor | None = st.session_state.get("editor")
    source = (job.page.name, job.example or job.spec.data, [job.texts.get(name) for name in ("n", "noise", "seed")])
    if editor is None or editor.source != source:
        before = job.data if job.has_data else None
        kind = before.kind if before else job.lesson.takes.kinds[0]
        sheet = to_sheet(before) if before else blank_sheet(kind)
        editor = st.session_state["editor"] = Editor(
            source, kind, before, sheet, sheet, editor.version + 1 if editor else 0
        )
    elif f"own-sheet-{editor.version}-{st.session_state['opened']}" not in st.session_state:
        # The grid forgets its edits when it leaves the screen.
        editor.restart(editor.typed)
    return editor


def _columns(data: Dataset) -> object:
    """While these stay the same, the settings still make sense."""
    return (
        [(c.name, c.levels is None) for c in data.columns if not c.is_label] if isinstance(data, Table) else data.kind
    )
