"""Carries requests to the app, and its replies back. player/app/line.js is the other end.

Each message is a line of JSON and then the bytes that it announces. A request is one message. Its reply is a stream of
them: the head, and then news of each piece of work. The work is called off when the browser hangs up.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import orjson
from anyio import CapacityLimiter, to_thread
from cachetools import TTLCache
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response, StreamingResponse

from dm_viz.app import Reply, Request, Thing, Work, reply
from dm_viz.recording.encode import encode
from dm_viz.text.words import Lang
from dm_viz.views.traces import Json
from dm_viz.web.network import room
from dm_viz.web.queueing import see_through

MEDIA_TYPE = "application/x-dmviz"
"""A page of another site cannot send this type without leave, which it never gets."""
LARGEST, LARGE = 64 * 2**20, 2**18
"""Bytes of a request."""
PATIENCE = 300
"""Seconds for a request to arrive."""
KEPT_BYTES, KEPT_SECONDS = 64 * 2**20, 45
AT_ONCE = 2
"""Pieces of work for one request, so that one learner never has all the workers."""

_log = logging.getLogger(__name__)
_things: TTLCache[str, dict[str, Thing]] = TTLCache(
    KEPT_BYTES, KEPT_SECONDS, getsizeof=lambda things: 1000 + sum(len(thing.content) for thing in things.values())
)
"""What each page has lately sent, by a secret of that page's, so that it need not be sent with every request."""
_answering, _reading, _arriving = CapacityLimiter(3), CapacityLimiter(2), CapacityLimiter(6)
"""So many requests are answered at once, files read, and large requests held in memory. The rest wait their turn."""


def forget_old_things() -> None:
    _things.expire()


async def answer(http: HttpRequest) -> Response:
    if http.headers.get("content-type") != MEDIA_TYPE:
        return Response(status_code=415)
    length = int(http.headers.get("content-length", LARGEST + 1))
    if length > LARGEST:
        return Response(status_code=413)
    try:
        async with _arriving if length > LARGE else nullcontext():
            asked, attached = _parsed(await asyncio.wait_for(http.body(), PATIENCE))
            async with _reading if length > LARGE or asked["ask"] == "intake" else _answering:
                if await http.is_disconnected():
                    raise ClientDisconnect
                made = await _reply(asked, attached)
    except (ClientDisconnect, TimeoutError, orjson.JSONDecodeError):
        return Response(status_code=400)
    works = [work for work in made.works if work.key not in asked["held"]]
    # Compressing or buffering would hold the first messages back.
    headers = {"Cache-Control": "no-store", "Content-Encoding": "identity", "X-Accel-Buffering": "no"}
    return StreamingResponse(_messages(made.head, works, asked["wants"]), headers=headers, media_type=MEDIA_TYPE)


def _parsed(body: bytes) -> tuple[Json, dict[str, Thing]]:
    line, _, rest = body.partition(b"\n")
    asked, attached, at = orjson.loads(line), {}, 0
    for name, length in asked.get("attached", ()):
        attached[name], at = Thing(rest[at : at + length]), at + length
    return asked, attached


async def _reply(asked: Mapping[str, Any], attached: dict[str, Thing]) -> Reply:
    things = _things.get(asked["secret"], {}) | attached
    lang: Lang = "zh" if asked["lang"] == "zh" else "en"
    request = Request(asked["page"], asked["query"], lang, asked["ask"], asked["given"], things, room)
    made = await to_thread.run_sync(reply, request)
    _things[asked["secret"]] = _latest(things)
    return made


def _latest(things: Mapping[str, Thing]) -> dict[str, Thing]:
    """As many as one page may have of the cache. What a browser did not have, it may have by the next request."""
    latest, space = {}, KEPT_BYTES // 3
    for name, thing in reversed(list(things.items())[-100:]):
        if 0 < len(thing.content) <= space:
            latest[name], space = thing, space - len(thing.content)
    return dict(reversed(latest.items()))


async def _messages(head: Json, works: Sequence[Work], wants: Sequence[str]) -> AsyncIterator[bytes]:
    yield encode(head) + b"\n"
    ready: asyncio.Queue[bytes] = asyncio.Queue()
    turns = asyncio.Semaphore(AT_ONCE)

    def tell(work: Work, news: Json, body: bytes) -> None:
        ready.put_nowait(encode(news | {"key": work.key, "length": len(body)}) + b"\n" + body)

    async def attend(work: Work) -> None:
        async with turns:
            await see_through(work, partial(tell, work), "preview" in wants, "whole" in wants)

    tasks = [asyncio.create_task(attend(work)) for work in works]
    everything = asyncio.gather(*tasks, return_exceptions=True)
    everything.add_done_callback(lambda _: ready.put_nowait(b""))
    try:
        while message := await ready.get():
            yield message
    finally:
        everything.cancel()
    failures = [error for error in everything.result() if error]
    for error in failures:
        _log.error("A run failed.", exc_info=error)
    yield encode({"content": "failed" if failures else "end"}) + b"\n"
