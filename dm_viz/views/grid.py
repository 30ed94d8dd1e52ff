"""Tables of figures, as a book would print them."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple, TypeAlias

from dm_viz.text.names import Shortened
from dm_viz.text.numbers import num


class Cell(NamedTuple):
    value: str | float
    colour: str = ""
    bold: bool = False
    shade: str = ""
    """The background colour."""
    struck: bool = False


Entry: TypeAlias = str | float | Cell


@dataclass(frozen=True, eq=False)
class Grid:
    head: Sequence[Entry]
    rows: Sequence[Sequence[Entry]]
    _: KW_ONLY
    lit: Collection[int] = ()
    """The rows in hand, by position in `rows`."""
    dim: Collection[int] = ()
    foot: str = ""
    """A line underneath, to say for instance how many rows are left out."""


def shown(entry: Entry) -> str:
    value = entry.value if isinstance(entry, Cell) else entry
    return value if isinstance(value, str) else num(value)


def in_full(entry: Entry) -> str:
    """With any names that were shortened to fit made whole again."""
    text = shown(entry)
    return text.whole if isinstance(text, Shortened) else text


def window(count: int, focus: int = 0, size: int = 8) -> range:
    """At most `size` of `count` positions, turning a page at a time to keep `focus` among them."""
    start = max(0, min(focus - focus % size, count - size))
    return range(start, min(count, start + size))
