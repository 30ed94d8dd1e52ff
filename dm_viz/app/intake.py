"""What was read from a file or from pasted text, with a way to correct every guess.

The browser holds the draft: the file's `id`, `name` and `size`, and `options`, which are the learner's corrections.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from html import escape
from typing import Any

import numpy as np

from dm_viz.app import forms
from dm_viz.app.forms import FormPart, Parts
from dm_viz.app.own import Made, Own, size
from dm_viz.app.protocol import Given, Reply, Request
from dm_viz.app.shown import Shown
from dm_viz.data.kinds import Column, Table
from dm_viz.intake import Options, Reading
from dm_viz.intake.choosing import Attempt
from dm_viz.intake.limits import MAX_MEGABYTES, check_size
from dm_viz.intake.options import COLUMN_TYPES, DECIMALS, ENCODINGS, LAYOUTS, SEPARATORS
from dm_viz.intake.raw import Doubt, RawTable, excerpt
from dm_viz.intake.reading import attempt
from dm_viz.intake.sheets import to_sheet
from dm_viz.intake.tables import type_of
from dm_viz.intake.writing import texts
from dm_viz.lesson import catalog
from dm_viz.lesson.catalog import Page
from dm_viz.spec.links import packed
from dm_viz.spec.takes import Takes
from dm_viz.text.words import LANGUAGES, InputError, Words
from dm_viz.views.traces import Json

WAYS = ("upload", "paste", "table")
ROWS, CELLS = 9, 20
BEFORE_COLUMNS = ("layout", "encoding", "sheet", "separator", "skip", "header", "literal")
"""Corrections that may change the columns' names, so that those made by name are dropped."""


def answer(request: Request) -> Reply:
    """Given the `way`, the `draft` if there is one, and `corrections` that are not yet in it."""
    page, way, draft = catalog.page(request.page), request.given["way"], request.given.get("draft")
    say, takes = page.words(request.say.lang), page.lesson.takes
    preview: Parts = [forms.text(say("own.waiting"), "empty")]
    guesses: Parts = []
    options, reading = Options(), None
    if draft:
        options = _options(draft, takes)
        for correction in request.given.get("corrections", ()):
            options = _corrected(options, correction)
        tried = _attempt(draft, options, takes, request)
        try:
            reading = tried.reading()
            preview = _summary(draft["name"], reading, say)
        except InputError as error:
            lines = [[str(row.line), *row.cells] for row in tried.raw.head[:ROWS]]
            preview = [*refusal(error, say), _rows(lines, header=False)]
        guesses = _guesses(tried.raw, reading, bool(draft["name"]), say) if tried.raw.head or options.encoding else []
    source = forms.box("source", *_source(way, takes, say), forms.box("guesses", *guesses))
    body = forms.box("intake", source, forms.box("preview", *preview))
    return Reply(dialog(page, say, way, [body], reading is not None) | {"options": asdict(options)})


def use(shown: Shown, change: Given, request: Request) -> Shown:
    draft, takes = change["draft"], shown.job.takes
    reading = _attempt(draft, _options(draft, takes), takes, request).reading()
    return started(shown, reading, draft["name"] or shown.job.words("mine.pasted"))


def started(shown: Shown, reading: Reading, name: str) -> Shown:
    remarks: dict[str, list[str]] = {lang: [note.say(Words(lang)) for note in reading.notes] for lang in LANGUAGES}
    return replace(shown.started(Own(reading.data, packed(reading.data))), made=Made(name, remarks=remarks))


def dialog(page: Page, say: Words, way: str, body: Parts, is_usable: bool) -> Json:
    """What is around each of the ways in."""
    ways = forms.choice("way", say("own.way"), {name: say(f"own.way.{name}") for name in WAYS}, way, "tabs")
    hint = forms.text(say.sentences(*(say(f"own.takes.{kind}") for kind in page.lesson.takes.kinds)))
    done = forms.button("use", say("own.use"), look="primary", disabled=not is_usable, once=True)
    form = [forms.box("wrap", ways, hint), *body, forms.box("wrap", done)]
    return {"title": say("own.title"), "form": form, "isUsable": is_usable}


def refusal(error: InputError, say: Words) -> Parts:
    fixes = (
        forms.button(f"fix-{at}", label.say(say), {"name": "fix", "value": dict(fix)})
        for at, (label, fix) in enumerate(error.fixes)
    )
    tone = "doubt" if isinstance(error, Doubt) else "problem"
    return [forms.text(error.message.say(say), tone), forms.box("wrap", *fixes)]


def _options(draft: Given, takes: Takes) -> Options:
    options = Options(**draft["options"])
    # A layout may have been chosen in another lesson.
    layout = options.layout if LAYOUTS.get(options.layout or "") in takes.kinds else None
    return replace(options, layout=layout, missing=tuple(options.missing))


def _corrected(options: Options, correction: Given) -> Options:
    name, value = correction["name"], correction["value"]
    if name == "fix":
        return options.corrected(value)
    if name == "type":
        return replace(options, types={**options.types, correction["column"]: value})
    if name == "missing":
        value = tuple(value.split())
    if name in ("skip", "sample"):
        value = int(value) if str(value).isdecimal() and len(value) < 10 else 0
    stale: dict[str, Any] = {"types": {}, "target": None} if name in BEFORE_COLUMNS else {}
    return replace(options, **(stale | {name: value}))


def _attempt(draft: Given, options: Options, takes: Takes, request: Request) -> Attempt:
    """Pasted text has no name."""
    encoding = options.encoding if options.encoding in ENCODINGS else None
    raw = RawTable(
        replace(options, encoding=encoding if draft["name"] else "utf-8"), takes.kinds, takes.target == "class"
    )
    try:
        check_size(draft["size"])
    except InputError as error:
        return Attempt(raw, error)
    return attempt(request.thing(draft["id"]).content, draft["name"], raw)


def _source(way: str, takes: Takes, say: Words) -> Parts:
    if way == "upload":
        return [forms.field("file", "file", say("own.file", limit=MAX_MEGABYTES), "", button=say("own.choose"))]
    sample = say(f"own.form.{takes.kinds[0]}")
    return [forms.field("area", "text", say("own.text"), None, placeholder=sample, live=True)]


def _summary(name: str, reading: Reading, say: Words) -> Parts:
    data = reading.data
    gaps = sum(int(np.isnan(column.values).sum()) for column in data.columns) if isinstance(data, Table) else 0
    counts = say.sentences(size(data, say), say("own.gaps", count=gaps) if gaps else "")
    if isinstance(data, Table):
        rows = forms.box("own-columns", *(_column(data, column, at, say) for at, column in enumerate(data.columns)))
    else:
        header, *first = to_sheet(data)[: ROWS + 1]
        rows = _rows([header if data.kind == "distances" else [say(f"own.column.{title}") for title in header], *first])
    remarks = (forms.text(note.say(say)) for note in reading.notes[:12])
    return [forms.text(f"{name}: {counts}" if name else counts, "size"), rows, *remarks]


def _rows(rows: Sequence[Sequence[str]], header: bool = True) -> FormPart:
    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell[:300])}</{tag}>" for cell in cells[:CELLS]) + "</tr>"

    lines = "".join(line(cells, "th" if header and not at else "td") for at, cells in enumerate(rows))
    return forms.html("own-table", f"<div class='dm-own-rows' tabindex='0'><table>{lines}</table></div>")


def _column(table: Table, column: Column, at: int, say: Words) -> FormPart:
    missing, is_class = int(np.isnan(column.values).sum()), column.name == table.target
    facts = [say("own.class") if is_class else "", say("own.lacking", count=missing) if missing else ""]
    about = " · ".join(filter(None, facts)) or (say("own.levels", count=len(column.levels)) if column.levels else "")
    first = texts(replace(column, values=column.values[:ROWS]))
    cells = "".join(f"<div>{escape(excerpt(text) or '?')}</div>" for text in first)
    name, role = escape(column.name), "target" if is_class else type_of(column)
    types = {kind: say(f"own.type.{kind}") for kind in COLUMN_TYPES}
    change = {"name": "type", "column": column.name}
    return forms.box(
        "own-column",
        forms.html("own-top", f"<p class='dm-own-name dm-own-{role}' title='{name}'><b>{name}</b>{about}</p>"),
        forms.choice("type", say("own.type", number=at + 1), types, type_of(column), look="bare", change=change),
        forms.html("own-rest", f"<div class='dm-own-cells dm-own-{role}'>{cells}</div>"),
    )


def _guesses(raw: RawTable, reading: Reading | None, is_file: bool, say: Words) -> Parts:
    """Each shows the guess. After a refusal, those not yet guessed are blank."""
    options, kinds = raw.options, raw.kinds

    def menu(name: str, titles: Mapping[Any, str]) -> FormPart:
        return forms.choice(name, say(f"own.{name}"), titles, getattr(options, name))

    def named(name: str, values: Sequence[str]) -> FormPart:
        return menu(name, {value: say(f"own.{name}.{value}") for value in values})

    def field(kind: str, name: str, value: object) -> FormPart:
        return forms.field(kind, name, say(f"own.{name}"), value)

    parts: Parts = []
    layouts = {layout: say(f"intake.layout.{layout}") for layout, kind in LAYOUTS.items() if kind in kinds}
    if len(layouts) > 1:
        parts.append(menu("layout", layouts))
    if raw.sheets:
        parts.append(menu("sheet", {sheet: sheet for sheet in raw.sheets}))
    elif is_file:
        familiar = {"gb18030": "GBK", "cp1252": "Windows-1252"}
        parts.append(menu("encoding", {name: familiar.get(name, name.upper()) for name in ENCODINGS}))
    if options.separator:
        parts.append(named("separator", SEPARATORS))
    if not raw.is_typed:
        parts.append(menu("header", {True: say("own.header.yes"), False: say("own.header.no")}))
        parts.append(field("number", "skip", str(options.skip or 0)))
    if kinds[0] in ("table", "distances"):
        parts.append(named("decimal", DECIMALS))
    if reading and isinstance(reading.data, Table):
        parts.append(menu("target", {"": say("own.target.none")} | {c.name: c.name for c in reading.data.columns}))
    parts.append(field("line", "missing", " ".join(options.missing)))
    if options.sample is not None:
        parts.append(field("number", "sample", str(options.sample)))
    switches = ("exact", "literal", "undirected") if "graph" in kinds else ("exact", "literal")
    return [*parts, *(field("switch", name, getattr(options, name)) for name in switches)]
