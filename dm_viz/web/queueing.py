"""Seeing a piece of work through. Equal requests share one computation, and only results on examples are kept."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cache
from typing import TypeAlias

from anyio import CapacityLimiter, move_on_after, to_thread
from cachetools import LRUCache, TTLCache

from dm_viz.app import Work
from dm_viz.recording.encode import encode
from dm_viz.recording.workers import Computation, Weight, Workers
from dm_viz.text.words import Phrase
from dm_viz.views.traces import Json

Tell: TypeAlias = Callable[[Json, bytes], Awaitable[None]]
"""Sends the browser news of a piece of work: its `content`, which is whole, preview, pending or nothing, and a body."""
CACHE_BYTES = 96 * 2**20
PREVIEWS, WAITING_PREVIEWS = 2, 100
"""So many are drawn at once, and so many wait, to bound their memory. Waiting is quicker than the whole run."""
NEWS = 0.5
"""Seconds between reports on a long run."""


class Order:
    """A computation, and how many wait for it."""

    def __init__(self, computation: Computation) -> None:
        self.computation, self.waiting, self.done = computation, 0, asyncio.Event()
        soon, wake = asyncio.get_running_loop().call_soon_threadsafe, self.done.set
        computation.future.add_done_callback(lambda _: soon(wake))


_finished: LRUCache[str, bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
_orders: dict[str, Order] = {}
"""A key holds the digest of its data, so a computation is joined only by someone who has that data."""
_weights: TTLCache[str, Weight] = TTLCache(10_000, 60)
"""What previews have shown of their runs. A crowd on one link does not try again one that was too slow."""
_drawing = CapacityLimiter(PREVIEWS)


@cache
def workers() -> Workers:
    return Workers(modules=["dm_viz.app"])


def is_finished(work: Work) -> bool:
    return work.key in _finished


async def preview(work: Work, tell: Tell) -> None:
    """Tells nothing if the frame would be slow to come, or the whole run is to hand."""
    if not work.preview or not _is_worth_drawing(work) or _drawing.statistics().tasks_waiting >= WAITING_PREVIEWS:
        return
    async with _drawing:
        if not _is_worth_drawing(work):
            return
        frame = await to_thread.run_sync(work.preview)
        if frame is None:
            _weights[work.key] = Weight.MIDDLING
            return
    _weights[work.key] = Weight.UNTRIED if frame.get("isSketch") else Weight.LIGHT
    await tell({"content": "preview"}, encode(frame))


def _is_worth_drawing(work: Work) -> bool:
    return not is_finished(work) and _weights.get(work.key) != Weight.MIDDLING


async def whole(work: Work, tell: Tell) -> None:
    """Cancelling this calls the work off, unless others wait for it too."""
    await tell({"content": "whole"}, _finished.get(work.key) or await _result(work, tell))


async def _result(work: Work, tell: Tell) -> bytes:
    if work.key not in _orders:
        _orders[work.key] = Order(Computation(work.make, _weights.get(work.key, Weight.UNTRIED)))
        workers().start(_orders[work.key].computation)
    order = _orders[work.key]
    order.waiting += 1
    try:
        while not await _is_done_soon(order):
            await tell({"content": "pending", "working": _progress(work, order.computation)}, b"")
    finally:
        order.waiting -= 1
        if not order.waiting:
            workers().drop(_orders.pop(work.key).computation)
    result = order.computation.future.result()
    if work.is_public and len(result) < CACHE_BYTES / 16:
        _finished[work.key] = result
    return result


async def _is_done_soon(order: Order) -> bool:
    with move_on_after(NEWS):
        await order.done.wait()
    return order.done.is_set()


def _progress(work: Work, computation: Computation) -> str:
    if place := workers().place_of(computation):
        return Phrase("web.busy", count=place).say(work.say)
    return work.progress(computation.round).say(work.say) if computation.round else ""
