"""The kinds of data. Names are as the file spells them; titles and labels are what a reader is shown."""

from collections.abc import Mapping
from dataclasses import field
from functools import cached_property
from typing import ClassVar, Literal, TypeAlias

from dm_core.steps import Facts, Floats, Ints
from dm_viz.text.names import Family, Name

Kind: TypeAlias = Literal["table", "distances", "baskets", "sequences", "series", "graph"]


class Data(Facts):
    kind: ClassVar[Kind]
    names: tuple[str, ...]
    """One for each row, object, basket, sequence, series or node; all different."""
    glossary: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """An example's columns, categories and items in the reader's language."""

    def shown(self, name: str) -> str:
        """A column, category, item or node as the reader sees it."""
        return self.known(self.glossary.get(name, name))

    def known(self, name: str) -> str:
        """The same text, which if it is ever shortened is told from the data's other names."""
        return name if len(name) <= 4 and name.isascii() else Name(name, self._family)

    def vocabulary(self) -> tuple[str, ...]:
        return self.names

    @cached_property
    def _family(self) -> Family:
        return Family([*self.vocabulary(), *self.glossary.values()])


class Column(Facts):
    """Numbers, or positions in `levels` for a nominal column. NaN is a missing value."""

    name: str
    values: Floats
    levels: tuple[str, ...] | None = None
    """The categories, in the order declared or first seen; None for a numeric column."""
    is_label: bool = False
    """An ID or a name: a feature only when the user asks for it."""


class Table(Data):
    kind = "table"
    columns: tuple[Column, ...]
    target: str | None = None
    """The column that is the class, unless the user chooses another."""

    def vocabulary(self) -> tuple[str, ...]:
        return (*self.names, *(name for column in self.columns for name in (column.name, *(column.levels or ()))))


class Distances(Data):
    kind = "distances"
    matrix: Floats
    """Symmetric (n, n), with a zero diagonal."""


class Baskets(Data):
    kind = "baskets"
    items: tuple[str, ...]
    """In sorted order."""
    baskets: tuple[tuple[int, ...], ...]
    """Each basket's positions in `items`, ascending."""

    def vocabulary(self) -> tuple[str, ...]:
        return (*self.names, *self.items)


class Sequences(Data):
    kind = "sequences"
    items: tuple[str, ...]
    """In sorted order."""
    sequences: tuple[tuple[tuple[int, ...], ...], ...]
    """Each sequence's events in their order. An event is like a basket."""

    def vocabulary(self) -> tuple[str, ...]:
        return (*self.names, *self.items)

    def written(self, row: int) -> list[str]:
        """A sequence's events, as the reader sees them."""
        return [", ".join(self.shown(self.items[at]) for at in event) for event in self.sequences[row]]


class Series(Data):
    kind = "series"
    series: tuple[Floats, ...]
    """Each one's values in their order. Their lengths may differ."""


class Graph(Data):
    kind = "graph"
    links: Ints
    """(m, 2) distinct pairs of source and target, as positions in `names`."""
    places: Floats | None = None
    """(n, 2) where each node is drawn, from 0 to 1 with y down; None for an automatic layout."""


Dataset: TypeAlias = Table | Distances | Baskets | Sequences | Series | Graph
