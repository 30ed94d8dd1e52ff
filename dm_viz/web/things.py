"""What each page has lately sent, so that it need not be sent with every request. Only that page's secret finds it."""

import gc
from collections.abc import Mapping
from operator import attrgetter
from typing import NamedTuple

from cachetools import TTLCache

from dm_viz.app import Thing
from dm_viz.web.memory import footprint
from dm_viz.web.wire import Asked

BYTES, SECONDS = 128 * 2**20, 45
"""A thing is kept for so long after its last use."""
LARGEST = BYTES // 3
LEAST = 2**15
"""Each counts for at least so many bytes, which keeps them few enough to look through."""


class Kept(NamedTuple):
    thing: Thing
    size: int
    """With all that has been parsed from it."""


_kept: TTLCache[tuple[str, str], Kept] = TTLCache(BYTES, SECONDS, getsizeof=attrgetter("size"))


def named_in(asked: Asked) -> dict[str, Kept]:
    """Only these can be of use to the request, and so only these count as used."""
    with _kept.timer:
        names = [name for secret, name in _kept if secret == asked.secret and name.encode() in asked.line]
        return {name: _kept[asked.secret, name] for name in names}


def weighed(things: Mapping[str, Thing]) -> dict[str, Kept]:
    """Those that can be kept. An empty one is what the browser did not have, and may have by its next request."""
    sized = {name: _weighed(thing) for name, thing in things.items() if thing.content}
    return {name: kept for name, kept in sized.items() if kept.size <= LARGEST}


def _weighed(thing: Thing) -> Kept:
    size = LEAST + footprint(thing)
    return Kept(thing, size) if size <= LARGEST else Kept(Thing(thing.content), LEAST + len(thing.content))


def keep(secret: str, things: Mapping[str, Kept]) -> None:
    _kept.update({(secret, name): kept for name, kept in things.items()})


def forget_old() -> None:
    # Errors' tracebacks hold data in cycles, which a server with nothing to do would never collect.
    if _kept.expire() and not _kept:
        gc.collect()
