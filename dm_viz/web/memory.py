"""Counting memory, and sharing it out."""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import BuiltinFunctionType, FunctionType, ModuleType

import numpy as np

_CODE = (type, ModuleType, FunctionType, BuiltinFunctionType)


def footprint(*roots: object) -> int:
    """Bytes of all the data that these hold. A data set can be a thousand times the size of its packed text."""
    seen: set[int] = set()
    total, reached = 0, list(roots)
    while reached:
        distinct = dict(zip(map(id, reached), reached, strict=True))
        new = [one for key, one in distinct.items() if key not in seen and not isinstance(one, _CODE)]
        seen.update(distinct)
        total += sum(one.nbytes if isinstance(one, np.ndarray) else sys.getsizeof(one) for one in new)
        reached = gc.get_referents(*new)
    return total


class Space:
    """An amount of which requests each take some for a while. One that needs more than all of it may have it alone."""

    def __init__(self, size: int) -> None:
        self.size, self.used = size, 0
        self._freed = asyncio.Event()

    def fits(self, amount: int) -> bool:
        return not amount or not self.used or self.used + amount <= self.size

    async def wait_for(self, amount: int) -> None:
        while not self.fits(amount):
            self._freed.clear()
            await self._freed.wait()

    @contextmanager
    def taken(self, amount: int) -> Iterator[None]:
        self.used += amount
        try:
            yield
        finally:
            self.used -= amount
            if amount:
                self._freed.set()
