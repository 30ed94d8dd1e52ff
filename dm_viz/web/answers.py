"""Takes a request in and has the app answer it, within bounds of memory however many ask at once."""

import asyncio
import io
import logging
from contextlib import ExitStack
from http import HTTPStatus

from anyio import CapacityLimiter, to_thread
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from dm_viz.app import Request, Thing, reply
from dm_viz.web import things, wire
from dm_viz.web.memory import Space, footprint
from dm_viz.web.network import room
from dm_viz.web.streaming import Stream

LARGEST, LARGE = 64 * 2**20, 2**17
"""Bytes of a request."""
BULKY = 2**21
"""Bytes of parsed data, beyond which a request is slow to answer."""
PATIENCE, PAUSE = 300, 20
"""Seconds for a request to arrive, and for any more of it to."""

_log = logging.getLogger(__name__)
_open = Space(1000)
"""Requests of any size. Beyond these, the browser is told to ask again."""
_arriving = Space(128 * 2**20)
"""Bytes of large requests, until they are answered. The rest are left unread meanwhile."""
_waiting = Space(192 * 2**20)
"""Bytes of large replies and of the data for their work, until that is done. Beyond these, the browser asks again."""
_answering, _reading = CapacityLimiter(2), CapacityLimiter(2)
"""So many quick requests are answered at once, and so many that read files or bulky data."""


class Refused(Exception):
    def __init__(self, status: HTTPStatus) -> None:
        self.status = status


async def answer(_: HttpRequest) -> ASGIApp:
    """In place of a response, all of the exchange, since what a request takes is held until its reply ends."""
    return _exchange


async def _exchange(scope: Scope, receive: Receive, send: Send) -> None:
    with ExitStack() as held:
        response: ASGIApp
        try:
            _take(held, _open, 1)
            stream = await _answered(HttpRequest(scope, receive))
            _take(held, _waiting, _if_large(stream.size))
            response = stream
        except Refused as refused:
            is_full = refused.status == HTTPStatus.SERVICE_UNAVAILABLE
            response = Response(status_code=refused.status, headers={"Retry-After": "1"} if is_full else None)
        except (wire.Malformed, ClientDisconnect):
            response = Response(status_code=HTTPStatus.BAD_REQUEST)
        except Exception:
            _log.exception("A request could not be answered.")
            response = Response(status_code=HTTPStatus.INTERNAL_SERVER_ERROR)
        await response(scope, receive, send)


def _take(held: ExitStack, space: Space, amount: int) -> None:
    if not space.fits(amount):
        raise Refused(HTTPStatus.SERVICE_UNAVAILABLE)
    held.enter_context(space.taken(amount))


def _if_large(size: int) -> int:
    """Small ones are bounded by their number, and so never wait for large ones."""
    return size if size > LARGE else 0


async def _answered(http: HttpRequest) -> Stream:
    size = _if_large(_length(http))
    await _arriving.wait_for(size)
    with _arriving.taken(size):
        body = await _body(http)
        async with _reading if size or _is_slow(wire.parsed(body)) else _answering:
            if await http.is_disconnected():
                raise ClientDisconnect
            asked = wire.parsed(body)
            known = {name: kept.thing for name, kept in things.named_in(asked).items()}
            stream, used = await to_thread.run_sync(_reply, asked, known | asked.attached)
    things.keep(asked.secret, used)
    return stream


def _length(http: HttpRequest) -> int:
    if http.headers.get("content-type") != wire.MEDIA_TYPE:
        raise Refused(HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
    if "content-length" not in http.headers or "transfer-encoding" in http.headers:
        raise Refused(HTTPStatus.LENGTH_REQUIRED)
    if (length := int(http.headers["content-length"])) > LARGEST:
        raise Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    return length


async def _body(http: HttpRequest) -> bytes:
    body, now = io.BytesIO(), asyncio.get_running_loop().time
    try:
        async with asyncio.timeout(PATIENCE), asyncio.timeout(PAUSE) as pause:
            async for chunk in http.stream():
                body.write(chunk)
                pause.reschedule(now() + PAUSE)
    except TimeoutError:
        raise Refused(HTTPStatus.REQUEST_TIMEOUT) from None
    return body.getvalue()


def _is_slow(asked: wire.Asked) -> bool:
    return asked.ask == "intake" or sum(kept.size for kept in things.named_in(asked).values()) > BULKY


def _reply(asked: wire.Asked, known: dict[str, Thing]) -> tuple[Stream, dict[str, things.Kept]]:
    """All that may take long, for a thread to do."""
    made = reply(Request(asked.page, asked.query, asked.lang, asked.ask, asked.given, known, room))
    head, works = wire.line(made.head), [work for work in made.works if work.key not in asked.held]
    size = footprint(head, *(work.make for work in works))
    return Stream(head, works, asked.wants, size), things.weighed(known)
