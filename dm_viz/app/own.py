"""A learner's own data, as the browser keeps it and as an address names it."""

import hashlib
from dataclasses import dataclass

from dm_viz.app.lazy import lazy
from dm_viz.data.kinds import Baskets, Dataset, Distances, Graph, Sequences, Series, Table
from dm_viz.spec.links import KEPT, LONGEST_DATA, packed
from dm_viz.text.words import Words


class Own:
    def __init__(self, data: Dataset, text: str = "") -> None:
        self.data, self._text = data, text

    @lazy
    def text(self) -> str:
        return self._text or packed(self.data)

    @lazy
    def digest(self) -> str:
        return hashlib.blake2b(self.text.encode(), digest_size=12).hexdigest()

    @property
    def fits_a_link(self) -> bool:
        return len(self.text) <= LONGEST_DATA

    @property
    def parameter(self) -> str:
        """The value of `data` in an address."""
        return self.text if self.fits_a_link else f"{KEPT}.{self.digest}"


@dataclass(frozen=True)
class Made:
    """How new data came about, which tells the browser how to keep it."""

    name: str
    """For a new entry of My data."""
    is_edit: bool = False
    """It is the next version of the data that was on display."""
    remarks: dict[str, list[str]] | None = None
    """What the screen must say about how it was read, in each language."""


def size(data: Dataset, say: Words) -> str:
    match data:
        case Table():
            other = len(data.columns)
        case Baskets() | Sequences():
            other = len(data.items)
        case Series():
            other = max(map(len, data.series))
        case Graph():
            other = len(data.links)
        case Distances():
            other = len(data.names)
    return say(f"web.size.{data.kind}", count=len(data.names), other=other)
