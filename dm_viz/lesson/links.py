"""A run as the query of an address, and back. The format is described in docs/links.md."""

import base64
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias
from urllib.parse import urlencode

import orjson

from dm_viz.data.kinds import Dataset
from dm_viz.intake import MAX_BYTES, pack, unpack
from dm_viz.lesson import catalog
from dm_viz.lesson.job import Job, Note
from dm_viz.lesson.spec import RunSpec
from dm_viz.lesson.strays import strays
from dm_viz.text.words import LANGUAGES, Lang, Phrase, Problem

Place: TypeAlias = int | Literal["end"]
"""A step's position from 0, or the last step however many there are."""
VERSION = "1"
RESERVED = ("v", "example", "data", "step", "lang", "play", "view", "with", "try", "embed", "embed_options")
"""The parameters that are not settings."""
LONGEST_DATA = 6000
"""Characters of data in an address. Common proxies refuse a request line of 8 kB."""
KEPT = "kept"
"""Stands in an address for data that is too large for it. After a dot comes its digest, by which a browser keeps it."""
LARGEST_KEPT = 3 * MAX_BYTES
"""Bytes of such data as JSON, which can be longer than the file that it came from."""
ALL = "all"
"""After `with`, in place of a lesson: the overview."""


@dataclass(frozen=True)
class Rival:
    """The second run of a comparison. Its data, and the data's settings, are the first run's."""

    lesson: str = ""
    """By default the first run's."""
    settings: Mapping[str, str] | None = None
    """None until they have been chosen."""


@dataclass(frozen=True)
class Link:
    spec: RunSpec
    place: Place = 0
    problems: list[Note] = field(default_factory=list)
    rival: Rival = Rival()


def to_query(job: Job, data: str | None = None) -> str:
    """`data` stands for own data in place of its packed text. A setting that was not read stays as typed."""
    source = {"example": job.example} if job.example else {"data": data or packed(job.data)}
    settings = {**written_settings(job), **job.spec.settings}
    return urlencode({**source, **settings, "lang": job.spec.lang, "v": VERSION}, safe=",")


def written_settings(job: Job) -> dict[str, str]:
    """Every setting is written, so that a link or a file outlives a change of default."""
    idle = {s.name for s in job.settings if s.place == "data" and s.when and not s.when(job)} - job.spec.settings.keys()
    return {name: text for name, text in job.texts.items() if name not in idle}


def given_settings(job: Job) -> dict[str, str]:
    """Those that differ from their defaults. Settings that follow from others then go on following them."""
    return {name: text for name, text in job.spec.settings.items() if text != job.defaults.get(name)}


def rival_query(job: Job) -> dict[str, str]:
    names = [setting.name for setting in job.lesson.settings if setting.name in job.texts]
    if not job.example and job.texts.get("scale") == job.defaults.get("scale") == "true":
        names.append("scale")
    return {"with": job.page.name, **{f"with.{name}": job.spec.settings.get(name, job.texts[name]) for name in names}}


def language_of(query: Mapping[str, str], usual: Lang) -> Lang | None:
    """None if it names a language that there is not."""
    return next((known for known in LANGUAGES if known == query.get("lang", usual).lower()[:2]), None)


def place_in(query: Mapping[str, str]) -> Place | None:
    """None if its step is not one."""
    step = query.get("step", "1")
    if step == "end":
        return "end"
    return int(step) - 1 if step.isascii() and step.isdecimal() and len(step) < 9 and int(step) else None


def from_query(lesson: str, query: Mapping[str, str], lang: Lang, find: Callable[[str], Dataset] | None = None) -> Link:
    """What cannot be read is left out, with a note. `lang` is for a link that names no language.

    `find` gives the data that the link's `data` stands for. By default it must be in the link itself.
    """
    problems: list[Phrase] = []
    if query.get("v", VERSION) != VERSION:
        problems.append(Phrase("link.version", version=query["v"][:20]))
    named = language_of(query, lang)
    if not named:
        problems.append(_bad("lang", query, Phrase("expected.choice", options=", ".join(LANGUAGES))))
    place = place_in(query)
    if place is None:
        place = 0
        problems.append(_bad("step", query, Phrase("link.step")))

    others = {name.removeprefix("with."): text for name, text in query.items() if name.startswith("with.")}
    rival = Rival(query.get("with", ""), others or None)
    if rival.lesson not in ("", ALL, *catalog.names()):
        rival = Rival()
        problems.append(_bad("with", query, Phrase("expected.choice", options=", ".join([ALL, *catalog.names()]))))

    names = (name for name in query if name not in RESERVED and not name.startswith("with."))
    settings = {name: query[name] for name in names}
    spec = RunSpec(lesson, query.get("example", ""), settings, named or lang)
    try:
        if "data" in query:
            spec = replace(spec, data=(find or unpacked)(query["data"]))
        job = Job(spec, lenient=True)
        if job.stopped and not job.has_data:
            raise job.stopped
        spec = replace(spec, settings=given_settings(job)).changed(dict.fromkeys(strays(job, RESERVED)))
    except Problem as problem:
        problems.append(problem.message)
        spec, place = RunSpec(lesson, lang=spec.lang), 0
    return Link(spec, place, [Note(message, tone="problem") for message in problems], rival)


def _bad(name: str, query: Mapping[str, str], expected: Phrase) -> Phrase:
    return Phrase("problem.value", name=name, text=query[name][:60], expected=expected)


def packed(data: Dataset) -> str:
    content = orjson.dumps(pack(data))
    if len(content) > LARGEST_KEPT:
        raise Problem(Phrase("link.unkeepable", limit=LARGEST_KEPT >> 20))
    return base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


def unpacked(text: str, limit: int = MAX_BYTES) -> Dataset:
    try:
        value = orjson.loads(inflated(text, limit))
    except orjson.JSONDecodeError as error:
        raise Problem(Phrase("link.damaged")) from error
    return unpack(value)


def inflated(text: str, limit: int) -> bytes:
    if text.partition(".")[0] == KEPT:
        raise Problem(Phrase("link.kept"))
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(base64.urlsafe_b64decode(text + "==="), limit)
    except (ValueError, zlib.error) as error:
        raise Problem(Phrase("link.damaged")) from error
    if stream.unconsumed_tail:
        raise Problem(Phrase("link.large", limit=limit >> 20))
    if not stream.eof:
        raise Problem(Phrase("link.damaged"))
    return content
