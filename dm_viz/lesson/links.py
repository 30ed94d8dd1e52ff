"""A run as the query of an address, and back. The format is described in docs/links.md."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias
from urllib.parse import urlencode

import orjson

from dm_viz.data.kinds import Dataset
from dm_viz.intake import MAX_BYTES, pack, unpack
from dm_viz.lesson.job import Job, Note
from dm_viz.lesson.spec import RunSpec
from dm_viz.text.words import LANGUAGES, Lang, Phrase, Problem

Place: TypeAlias = int | Literal["end"]
"""A step's position from 0, or the last step however many there are."""
VERSION = "1"
RESERVED = ("v", "example", "data", "step", "lang", "play", "view", "with", "embed", "embed_options")
"""The parameters that are not settings."""
LONGEST_DATA = 6000
"""Characters of data in an address. Common proxies refuse a request line of 8 kB."""
KEPT = "kept"
"""Stands in an address for data that is too large for it."""


@dataclass(frozen=True)
class Link:
    spec: RunSpec
    place: Place = 0
    problems: list[Note] = field(default_factory=list)


def to_query(job: Job, data_text: str | None = None) -> str:
    """Every setting is written, so that the link outlives a change of default.

    `data_text` is `packed(job.data)`, for a caller that has it already.
    """
    source = {"example": job.example}
    if not job.example:
        data_text = data_text or packed(job.data)
        source = {"data": data_text if len(data_text) <= LONGEST_DATA else KEPT}
    idle = {s.name for s in job.settings if s.place == "data" and s.when and not s.when(job)} - job.spec.settings.keys()
    settings = {name: text for name, text in job.texts.items() if name not in idle}
    return urlencode({**source, **settings, "lang": job.spec.lang, "v": VERSION}, safe=",")


def from_query(lesson: str, query: Mapping[str, str], lang: Lang) -> Link:
    """What cannot be read is left out, with a note. `lang` is for a link that names no language."""
    problems: list[Phrase] = []
    if query.get("v", VERSION) != VERSION:
        problems.append(Phrase("link.version", version=query["v"][:20]))
    named = next((known for known in LANGUAGES if known == query.get("lang", lang).lower()[:2]), None)
    if not named:
        problems.append(_bad("lang", query, Phrase("expected.choice", options=", ".join(LANGUAGES))))
    step = query.get("step", "1")
    place: Place = (
        "end" if step == "end" else int(step) - 1 if step.isascii() and step.isdecimal() and len(step) < 9 else -1
    )
    if place == -1:
        place = 0
        problems.append(_bad("step", query, Phrase("link.step")))

    settings = {name: text for name, text in query.items() if name not in RESERVED and not name.startswith("utm_")}
    spec = RunSpec(lesson, query.get("example", ""), settings, named or lang)
    try:
        if "data" in query:
            spec = replace(spec, data=unpacked(query["data"]))
        job = Job(spec, lenient=True)
        if job.stopped and not job.has_data:
            raise job.stopped
        spec = replace(spec, settings={name: text for name, text in settings.items() if text != job.defaults.get(name)})
    except Problem as problem:
        problems.append(problem.message)
        spec, place = RunSpec(lesson, lang=spec.lang), 0
    return Link(spec, place, [Note(message, tone="problem") for message in problems])


def _bad(name: str, query: Mapping[str, str], expected: Phrase) -> Phrase:
    return Phrase("problem.value", name=name, text=query[name][:60], expected=expected)


def packed(data: Dataset) -> str:
    return base64.urlsafe_b64encode(zlib.compress(orjson.dumps(pack(data)))).decode().rstrip("=")


def unpacked(text: str) -> Dataset:
    if text == KEPT:
        raise Problem(Phrase("link.kept"))
    try:
        stream = zlib.decompressobj()
        content = stream.decompress(base64.urlsafe_b64decode(text + "==="), MAX_BYTES)
        if stream.unconsumed_tail:
            raise Problem(Phrase("link.large", limit=MAX_BYTES >> 20))
        if not stream.eof:
            raise zlib.error
        value = orjson.loads(content)
    except Problem:
        raise
    except (ValueError, zlib.error) as error:
        raise Problem(Phrase("link.damaged")) from error
    return unpack(value)
