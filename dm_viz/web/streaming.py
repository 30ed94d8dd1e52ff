"""Sends a reply as its work gets done. The work is called off when the browser hangs up or stops reading."""

import logging
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import anyio
from starlette.types import Message, Receive, Scope, Send

from dm_viz.app import Work
from dm_viz.text.words import InputError
from dm_viz.views.traces import Json
from dm_viz.web import queueing, wire

AT_ONCE = 2
"""Pieces of work for one request, so that one learner never has all the workers, or many results waiting."""
PIECE = 2**16
"""Bytes sent at a time. A connection copies what it cannot send, and a crowd should share one copy of a result."""
PATIENCE = 30
"""Seconds for the browser to take a piece."""
HEADERS = [
    (b"content-type", wire.MEDIA_TYPE.encode()),
    (b"cache-control", b"no-store"),
    # Compressing or buffering would hold the first messages back.
    (b"content-encoding", b"identity"),
    (b"x-accel-buffering", b"no"),
]

_log = logging.getLogger(__name__)


class Stream:
    """An ASGI response."""

    def __init__(self, head: bytes, works: Iterable[Work], wants: Sequence[str], size: int) -> None:
        """`size` is the bytes that it holds."""
        self.size, self._head, self._works = size, head, deque(works)
        self._wants_preview, self._wants_whole = "preview" in wants, "whole" in wants
        self._has_failed = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._carry, self._turn = send, anyio.Lock(fast_acquire=True)
        async with anyio.create_task_group() as exchange:
            self._call_off = exchange.cancel_scope.cancel
            exchange.start_soon(self._listen, receive)
            await self._send({"type": "http.response.start", "status": 200, "headers": HEADERS})
            await self._write(self._head)
            async with anyio.create_task_group() as attending:
                for _ in range(min(AT_ONCE, len(self._works))):
                    attending.start_soon(self._attend)
            end = wire.line({"content": "failed" if self._has_failed else "end"})
            await self._send({"type": "http.response.body", "body": end})
            self._call_off()

    async def _listen(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self._call_off()

    async def _attend(self) -> None:
        while self._works:
            work = self._works.popleft()
            tell = partial(self._tell, work.key)
            try:
                if work.stopped:
                    raise work.stopped
                if self._wants_preview:
                    await queueing.preview(work, tell)
                # A preview holds all that was prepared for the run, which is too much to keep through a long wait.
                work = replace(work, preview=None)
                if self._wants_whole or queueing.is_finished(work):
                    await queueing.whole(work, tell)
            except InputError as error:
                await tell({"content": "nothing", "notes": work.refusal(error)}, b"")
            except Exception:
                _log.exception("A run failed.")
                self._has_failed = True

    async def _tell(self, key: str, news: Json, body: bytes) -> None:
        async with self._turn:
            await self._write(wire.line(news | {"key": key, "length": len(body)}) + body[:PIECE])
            await self._write(body, PIECE)

    async def _write(self, content: bytes, start: int = 0) -> None:
        for at in range(start, len(content), PIECE):
            await self._send({"type": "http.response.body", "body": content[at : at + PIECE], "more_body": True})

    async def _send(self, message: Message) -> None:
        with anyio.move_on_after(PATIENCE) as patience:
            await self._carry(message)
        if patience.cancelled_caught:
            self._call_off()
            await anyio.sleep_forever()
