"""The bytes of requests and replies. player/app/line.js is the other end.

Each message is a line of JSON and then the bytes that it announces. A request is one message. Its reply is a stream of
them: the head, news of each piece of work, and the end.
"""

from dataclasses import dataclass
from typing import Any

import orjson

from dm_viz.app import ASKS, Thing
from dm_viz.recording.encode import encode
from dm_viz.text.words import Lang
from dm_viz.views.traces import Json

MEDIA_TYPE = "application/x-dmviz"
"""A page of another site cannot send this type without leave, which it never gets."""
NAME_LENGTHS, SECRET_LENGTHS = range(1, 101), range(12, 101)
MOST_NAMES = 1000
"""Of things attached, or of results held."""


class Malformed(Exception):
    """No page of ours sends this."""


@dataclass(frozen=True)
class Asked:
    page: str
    query: str
    lang: Lang
    ask: str
    given: Json
    wants: list[str]
    held: list[str]
    secret: str
    attached: dict[str, Thing]
    line: bytes
    """All but what is attached, as it came."""


def parsed(body: bytes) -> Asked:
    end = body.find(b"\n")
    line = body[: max(end, 0)]
    try:
        fields = orjson.loads(line)
    except orjson.JSONDecodeError:
        raise Malformed from None
    match fields:
        case {
            "page": str(page),
            "query": str(query),
            "lang": str(lang),
            "ask": str(ask),
            "given": dict(given),
            "wants": list(wants),
            "held": list(held),
            "secret": str(secret),
        } if ask in ASKS and len(secret) in SECRET_LENGTHS and _are_names(wants) and _are_names(held):
            attached = _attached(fields.get("attached", []), memoryview(body)[end + 1 :])
            return Asked(page, query, "zh" if lang == "zh" else "en", ask, given, wants, held, secret, attached, line)
    raise Malformed


def _are_names(values: list[Any]) -> bool:
    return len(values) <= MOST_NAMES and all(isinstance(name, str) and len(name) in NAME_LENGTHS for name in values)


def _attached(sizes: object, rest: memoryview) -> dict[str, Thing]:
    if not isinstance(sizes, list) or len(sizes) > MOST_NAMES:
        raise Malformed
    attached = {}
    for entry in sizes:
        match entry:
            case [str(name), int(size)] if len(name) in NAME_LENGTHS and 0 <= size <= len(rest):
                attached[name], rest = Thing(bytes(rest[:size])), rest[size:]
            case _:
                raise Malformed
    if rest:
        raise Malformed
    return attached


def line(message: Json) -> bytes:
    return encode(message) + b"\n"
