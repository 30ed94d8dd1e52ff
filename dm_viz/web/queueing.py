"""Seeing a piece of work through. Equal requests share one computation, and only results on examples are kept."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import TypeAlias

from anyio import CapacityLimiter, to_thread
from cachetools import LRUCache, TTLCache

from dm_viz.app import Work
from dm_viz.recording.encode import encode
from dm_viz.recording.workers import Task, Workers
from dm_viz.text.words import Phrase, Problem
from dm_viz.views.traces import Json

Tell: TypeAlias = Callable[[Json, bytes], None]
"""Sends the browser news of a piece of work: its `content`, which is whole, preview, pending or nothing, and a body."""
CACHE_BYTES = 96 * 2**20
PREVIEWS, WAITING_PREVIEWS = 2, 8
"""So many are drawn at once, to bound their memory. With so many waiting, the server has no time for more."""
NEWS = 0.5
"""Seconds between reports on a long run."""

_finished: LRUCache[str, bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
_under_way: dict[str, Task] = {}
"""A key holds the digest of its data, so a task is joined only by someone who has that data."""
_is_light: TTLCache[str, bool] = TTLCache(10_000, 60)
"""Whether the run was quick enough for a preview. If not, a crowd on one link does not try again."""
_drawing = CapacityLimiter(PREVIEWS)


@cache
def workers() -> Workers:
    return Workers()


async def see_through(work: Work, tell: Tell, wants_preview: bool, wants_whole: bool) -> None:
    """Cancelling this calls the work off, unless others wait for it too."""
    try:
        if work.stopped:
            raise work.stopped
        if work.key not in _finished and wants_preview and (frame := await _preview(work)):
            tell({"content": "preview"}, frame)
        if work.key in _finished or wants_whole:
            tell({"content": "whole"}, _finished.get(work.key) or await _result(work, tell))
    except Problem as problem:
        tell({"content": "nothing", "notes": work.refusal(problem)}, b"")


async def _preview(work: Work) -> bytes:
    if not work.preview or _drawing.statistics().tasks_waiting >= WAITING_PREVIEWS:
        return b""
    async with _drawing:
        if not _is_light.get(work.key, True):
            return b""
        frame = await to_thread.run_sync(work.preview)
    _is_light[work.key] = frame is not None
    return encode(frame) if frame else b""


async def _result(work: Work, tell: Tell) -> bytes:
    task, me = _under_way.get(work.key), object()
    if task is None:
        task = _under_way[work.key] = Task(work.make, _is_light.get(work.key, False))
        task.wanted_by.add(me)
        workers().start(task)
    task.wanted_by.add(me)
    done = asyncio.wrap_future(task.future)
    try:
        while not (await asyncio.wait([done], timeout=NEWS))[0]:
            tell({"content": "pending", "working": _progress(work, task)}, b"")
    finally:
        task.wanted_by.remove(me)
        if not task.wanted_by:
            del _under_way[work.key]
    if work.is_public and len(done.result()) < CACHE_BYTES / 16:
        _finished[work.key] = done.result()
    return done.result()


def _progress(work: Work, task: Task) -> str:
    if place := workers().place_of(task):
        return Phrase("web.busy", count=place).say(work.say)
    return work.progress(task.round).say(work.say) if task.round else ""
