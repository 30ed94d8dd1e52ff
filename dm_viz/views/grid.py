"""Tables of figures, as a book would print them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple, TypeAlias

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
        if len(self.rows) >= count:
            return self
        more = say("grid.more", shown=len(self.rows), count=count)
        return replace(self, foot=f"{more} · {self.foot}" if self.foot else more)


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
