"""A run as the query of an address, in the format of docs/links.md. `dm_viz.lesson.queries` opens one."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias
from urllib.parse import urlencode

import orjson

from dm_viz.data.kinds import Dataset
from dm_viz.intake import MAX_BYTES, pack, unpack
from dm_viz.spec.job import Job
from dm_viz.text.words import LANGUAGES, InputError, Lang, Phrase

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


def to_query(job: Job, data: str | None = None) -> str:
    """`data` stands for own data in place of its packed text. A setting that was not read stays as typed."""
    source = {"example": job.example} if job.example else {"data": data or packed(job.data)}
    settings = {**written_settings(job), **job.spec.settings}
    return urlencode({**source, **settings, "lang": job.spec.lang, "v": VERSION}, safe=",")


def written_settings(job: Job) -> dict[str, str]:
    """Every setting is written, so that a link or a file outlives a change of default."""
    idle = {s.name for s in job.settings if s.where == "data" and s.when and not s.when(job)} - job.spec.settings.keys()
    return {name: text for name, text in job.texts.items() if name not in idle}


def given_settings(job: Job) -> dict[str, str]:
    """Those that differ from their defaults. Settings that follow from others then go on following them."""
    return {name: text for name, text in job.spec.settings.items() if text != job.defaults.get(name)}


def rival_query(job: Job) -> dict[str, str]:
    names = [setting.name for setting in job.own_settings if setting.name in job.texts]
    if not job.example and job.texts.get("scale") == job.defaults.get("scale") == "true":
        names.append("scale")
    return {"with": job.spec.lesson, **{f"with.{name}": job.spec.settings.get(name, job.texts[name]) for name in names}}


def language_of(query: Mapping[str, str], usual: Lang) -> Lang | None:
    """None if it names a language that there is not."""
    return next((known for known in LANGUAGES if known == query.get("lang", usual).lower()[:2]), None)


def place_in(query: Mapping[str, str]) -> Place | None:
    """None if its step is not one."""
    step = query.get("step", "1")
    if step == "end":
        return "end"
    return int(step) - 1 if step.isascii() and step.isdecimal() and len(step) < 9 and int(step) else None


def packed(data: Dataset) -> str:
    content = orjson.dumps(pack(data))
    if len(content) > LARGEST_KEPT:
        raise InputError(Phrase("link.unkeepable", limit=LARGEST_KEPT >> 20))
    return base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


def unpacked(text: str, limit: int = MAX_BYTES) -> Dataset:
    try:
        value = orjson.loads(inflated(text, limit))
    except orjson.JSONDecodeError as error:
        raise InputError(Phrase("link.damaged")) from error
    return unpack(value)


def inflated(text: str, limit: int) -> bytes:
    if text.partition(".")[0] == KEPT:
        raise InputError(Phrase("link.kept"))
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(base64.urlsafe_b64decode(text + "==="), limit)
    except (ValueError, zlib.error) as error:
        raise InputError(Phrase("link.damaged")) from error
    if stream.unconsumed_tail:
        raise InputError(Phrase("link.large", limit=limit >> 20))
    if not stream.eof:
        raise InputError(Phrase("link.damaged"))
    return content
