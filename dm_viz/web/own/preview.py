"""What was read from a file or from pasted text, with a way to correct every guess."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dm_viz.data.kinds import Dataset, Table
from dm_viz.intake import Options, Reading
from dm_viz.intake.grid import Doubt, Grid, excerpt
from dm_viz.intake.options import COLUMN_TYPES, DECIMALS, ENCODINGS, LAYOUTS, SEPARATORS
from dm_viz.intake.reading import attempt
from dm_viz.intake.sheets import to_sheet
from dm_viz.intake.tables import type_of
from dm_viz.intake.writing import texts
from dm_viz.lesson.lesson import Takes
from dm_viz.text.words import Problem, Words
from dm_viz.web.widgets import bound

ROWS = 9
COLUMNS = 20
"""On one page of the preview."""


@dataclass
class Draft:
    """Outlasts the dialog, so that closing it loses nothing."""

    content: bytes | None = None
    name: str = ""
    options: Options = field(default_factory=Options)
    """Only the learner's corrections."""

    def correct(self, name: str, value: Any) -> None:
        """Those that come before the columns may change their names, so corrections by name are then dropped."""
        by_name: dict[str, Any] = {"types": {}, "target": None}
        stale = by_name if name in ("layout", "encoding", "sheet", "separator", "skip", "header", "literal") else {}
        self.options = replace(self.options, **(stale | {name: value}))


def say_text(text: str, tone: str = "plain") -> None:
    """Text that may quote the learner's, and so must not pass through Markdown."""
    role = " role='alert'" * (tone in ("problem", "question"))
    st.html(f"<p class='dm-palette dm-own-{tone}'{role}>{escape(text)}</p>")


def tell(problem: Problem, say: Words, fix: Callable[[Mapping[str, str]], None] | None = None) -> None:
    say_text(problem.message.say(say), "question" if isinstance(problem, Doubt) else "problem")
    with st.container(horizontal=True):
        for at, (label, change) in enumerate(problem.fixes if fix else ()):
            st.button(label.say(say), key=f"own-fix-{at}", on_click=fix, args=(change,))


def show(draft: Draft, takes: Takes, say: Words, side: DeltaGenerator, main: DeltaGenerator) -> Reading | None:
    if draft.content is None:
        with main:
            say_text(say("own.waiting"), "blank")
        return None
    if draft.options.layout and LAYOUTS[draft.options.layout] not in takes.kinds:
        # It was chosen in another lesson.
        draft.correct("layout", None)
    tried = attempt(draft.content, draft.name, Grid(draft.options, takes.kinds, takes.target == "class"))
    grid, reading = tried.grid, None
    with main:
        try:
            reading = tried.reading()
        except Problem as problem:
            tell(problem, say, lambda fix: setattr(draft, "options", draft.options.corrected(fix)))
            _rows([[str(row.line), *row.cells] for row in grid.head[:ROWS]], header=False)
        else:
            _summary(draft, reading, say)
    with side, st.container(horizontal=True, gap="xsmall", key="own-options"):
        _corrections(draft, grid, reading, say)
    return reading


def size(data: Dataset, say: Words) -> str:
    parts = {"table": "columns", "baskets": "items", "graph": "links", "distances": "names"}
    return say(f"web.size.{data.kind}", count=len(data.names), other=len(getattr(data, parts[data.kind])))


def _summary(draft: Draft, reading: Reading, say: Words) -> None:
    data = reading.data
    gaps = sum(int(np.isnan(column.values).sum()) for column in data.columns) if isinstance(data, Table) else 0
    name = f"{draft.name}: " * bool(draft.name)
    say_text(name + say.sentences(size(data, say), say("own.gaps", count=gaps) if gaps else ""), "size")
    if isinstance(data, Table):
        _columns(draft, data, say)
    else:
        header, *rows = to_sheet(data)[: ROWS + 1]
        _rows([header if data.kind == "distances" else [say(f"own.column.{title}") for title in header], *rows])
    for note in reading.notes[:12]:
        say_text(note.say(say))


def _rows(rows: Sequence[Sequence[str]], header: bool = True) -> None:
    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell[:300])}</{tag}>" for cell in cells[:COLUMNS]) + "</tr>"

    lines = "".join(line(cells, "th" if header and not at else "td") for at, cells in enumerate(rows))
    st.html(f"<div class='dm-palette dm-own-rows' tabindex='0'><table>{lines}</table></div>")


def _columns(draft: Draft, table: Table, say: Words) -> None:
    pages = -(-len(table.columns) // COLUMNS)
    start = COLUMNS * (st.pagination(pages, key=f"own-page-{pages}") - 1) if pages > 1 else 0
    with st.container(horizontal=True, wrap=False, gap=None, key="own-columns"):
        for at, column in list(enumerate(table.columns))[start : start + COLUMNS]:

            def retype(kind: str, name: str = column.name) -> None:
                draft.correct("types", {**draft.options.types, name: kind})

            missing = int(np.isnan(column.values).sum())
            facts = [say("own.class")] * (column.name == table.target) + [say("own.lacking", count=missing)] * bool(
                missing
            )
            facts = facts or [say("own.levels", count=len(column.levels)) if column.levels else ""]
            cells = "".join(
                f"<div>{escape(excerpt(text) or '?')}</div>"
                for text in texts(replace(column, values=column.values[:ROWS]))
            )
            role = "target" if column.name == table.target else type_of(column)
            with st.container(width=122, gap=None):
                name, about = escape(column.name), " · ".join(facts)
                st.html(f"<p class='dm-palette dm-own-name dm-own-{role}' title='{name}'><b>{name}</b>{about}</p>")
                st.selectbox(
                    say("own.type", number=at + 1),
                    COLUMN_TYPES,
                    format_func=lambda kind: say(f"own.type.{kind}"),
                    label_visibility="collapsed",
                    **bound(f"own-type-{at}-{say.lang}", type_of(column), retype),
                )
                st.html(f"<div class='dm-palette dm-own-cells dm-own-{role}'>{cells}</div>")


def _corrections(draft: Draft, grid: Grid, reading: Reading | None, say: Words) -> None:
    """Each shows the guess. After a refusal, those not yet guessed are blank."""
    options, kinds = grid.options, grid.kinds

    def wired(name: str, value: object, convert: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
        change = bound(f"own-{name}-{say.lang}", value, lambda new: draft.correct(name, convert(new)))
        return {"label": say(f"own.{name}"), **change}

    def menu(name: str, titles: Mapping[Any, str]) -> None:
        st.selectbox(
            options=titles, format_func=titles.__getitem__, placeholder="", **wired(name, getattr(options, name))
        )

    def named(name: str, values: Sequence[str]) -> dict[str, str]:
        return {value: say(f"own.{name}.{value}") for value in values}

    layouts = {layout: say(f"intake.layout.{layout}") for layout, kind in LAYOUTS.items() if kind in kinds}
    if len(layouts) > 1:
        menu("layout", layouts)
    if grid.sheets:
        menu("sheet", {sheet: sheet for sheet in grid.sheets})
    elif draft.name:
        menu(
            "encoding",
            {name: {"gb18030": "GBK", "cp1252": "Windows-1252"}.get(name, name.upper()) for name in ENCODINGS},
        )
    if options.separator:
        menu("separator", named("separator", SEPARATORS))
    if not grid.is_typed:
        menu("header", {True: say("own.header.yes"), False: say("own.header.no")})
        st.number_input(min_value=0, step=1, **wired("skip", options.skip or 0))
    if kinds[0] in ("table", "distances"):
        menu("decimal", named("decimal", DECIMALS))
    if reading and isinstance(reading.data, Table):
        menu("target", {"": say("own.target.none")} | {column.name: column.name for column in reading.data.columns})
    st.text_input(**wired("missing", " ".join(options.missing), lambda marks: tuple(marks.split())))
    st.checkbox(**wired("exact", options.exact))
    st.checkbox(**wired("literal", options.literal))
    if "graph" in kinds:
        st.checkbox(**wired("undirected", options.undirected))
    if options.sample is not None:
        st.number_input(min_value=0, step=1, **wired("sample", options.sample))
