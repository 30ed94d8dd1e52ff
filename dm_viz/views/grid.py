"""Tables of figures, as a book would print them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from dm_core.steps import Floats, Ints
from dm_viz.text.names import Shortened
from dm_viz.text.numbers import num
from dm_viz.text.words import Words


class Cell(NamedTuple):
    value: str | float
    colour: str = ""
    bold: bool = False
    shade: str = ""
    """The background colour."""
    struck: bool = False


Entry: TypeAlias = str | float | Cell
Key = TypeVar("Key")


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

    def part_of(self, count: int, say: Words) -> "Grid":
        """The same table, with a foot that says so if its rows are only some of `count`."""
        feet = left_out(say, len(self.rows), count), self.foot
        return replace(self, foot=" · ".join(filter(None, feet)))


def left_out(say: Words, shown: int, count: int, key: str = "grid.more") -> str:
    """The foot of a table that shows only some of `count` things. Other words than those for rows have their `key`."""
    return say(key, shown=shown, count=count) if shown < count else ""


def keyed(head: Sequence[Entry], rows: Mapping[Key, Sequence[Entry]], *lit: Key) -> Grid:
    """A table of chosen things, in which those in hand are named by their keys."""
    return Grid(head, list(rows.values()), lit=[at for at, key in enumerate(rows) if key in lit])


def shortened(
    say: Words,
    head: Sequence[Entry],
    count: int,
    row: Callable[[int], Sequence[Entry]],
    *,
    most: int = 8,
    lit: int = -1,
    dim: Collection[int] = (),
) -> Grid:
    """A table of `count` rows, of which only a page of at most `most` is made: the page with the `lit` one."""
    page = window(count, max(lit, 0), most)
    dimmed = [at - page.start for at in page if at in dim]
    return Grid(head, [row(at) for at in page], lit=[lit - page.start], dim=dimmed).part_of(count, say)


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


def greatest(values: Floats | Ints, count: int | None = None) -> Ints:
    """The positions of all the values, or of so many, from the greatest down. Equal ones keep their order."""
    return np.argsort(-values, kind="stable")[:count]
