"""Rows of text cells: what every format is turned into, and every kind of data is made from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from dm_viz.data.kinds import Kind
from dm_viz.intake.options import ColumnType, Options
from dm_viz.text.words import InputError, Phrase

Kinds: TypeAlias = Sequence[Kind]
Fix: TypeAlias = tuple[Phrase, dict[str, str]]
AS_WRITTEN: Fix = Phrase("intake.fix.literal"), {"--literal": "true"}
HEAD = 1000
"""Guesses look at up to this many rows. The rest are streamed, so a file that is too long is refused early."""


class RawRow(NamedTuple):
    line: int
    cells: list[str]


class RawTable:
    """The rows, with the guesses made and the notes taken while they are read."""

    def __init__(self, options: Options, kinds: Kinds = ("table",), needs_class: bool = False) -> None:
        self.options = options
        self.kinds, self.needs_class = kinds, needs_class
        """What the lesson takes, the preferred kind first, and whether it must have a class."""
        self.notes: list[Phrase] = []
        self.head: list[RawRow] = []
        self._rest: Iterator[RawRow] = iter(())
        self.comment: list[str] = []
        """The cells of the last comment above the data, which may be the header."""
        self.above = 0
        """How many lines of prose above the data are gone already."""
        self.prose = ""
        """What the text says around the data."""
        self.is_typed = False
        """The rows come from a notation such as A(2, 10), which has no title rows, header or separator to correct."""
        self.has_ids: bool | None = None
        """Whether each basket starts with its id, where the notation has shown it."""
        self.sheets: tuple[str, ...] = ()
        self.declared: dict[int, ColumnType] = {}
        self.levels: dict[int, tuple[str, ...]] = {}
        self.target: int | None = None
        """These three are what the file itself declares, by column."""

    def anew(self, fix: Mapping[str, str]) -> "RawTable":
        """An empty grid for another try."""
        return RawTable(self.options.corrected(fix), self.kinds, self.needs_class)

    def scratch(self) -> "RawTable":
        """A copy of the first rows, to try a guess on."""
        copy = RawTable(self.options, self.kinds).fill(self.head)
        copy.above = self.above
        return copy

    def fill(self, rows: Iterable[RawRow]) -> "RawTable":
        self._rest = (row for row in rows if any(row.cells))
        self.head, cells = [], 0
        for row in islice(self._rest, HEAD):
            self.head.append(row)
            if (cells := cells + len(row.cells)) > HEAD * 100:
                break
        return self

    def rows(self) -> Iterator[RawRow]:
        """Every row that is left. They can be gone through only once."""
        return chain(self.head, self._rest)

    def settle(self, **guesses: Any) -> None:
        """Take the guesses for the options that the user left open."""
        still_open = {name: guess for name, guess in guesses.items() if getattr(self.options, name) is None}
        self.options = replace(self.options, **still_open)

    def note(self, key: str, /, **values: object) -> None:
        self.notes.append(Phrase(f"intake.note.{key}", **values))

    def skip(self, guess: int) -> None:
        """Leave out the title rows."""
        self.settle(skip=self.above + guess)
        if titles := self.head[: (self.options.skip or 0) - self.above]:
            self.note("titles", lines=[row.line for row in titles], text=excerpt(" ".join(titles[0].cells)))
            del self.head[: len(titles)]
        if not self.head:
            raise refusal("empty")

    def take_header(self, guess: bool) -> list[str]:
        """Remove and return the first row if it is a header."""
        self.settle(header=guess)
        header = self.head.pop(0).cells if self.options.header else []
        if not self.head:
            raise refusal("only_header")
        return header


class Doubt(InputError):
    """A question: the rows can be read in several ways, and there is a fix for each."""


def refusal(key: str, /, *fixes: Fix, **values: object) -> InputError:
    return InputError(Phrase(f"intake.{key}", **values), fixes)


def doubt(key: str, /, *answers: Fix, **values: object) -> Doubt:
    return Doubt(Phrase(f"intake.doubt.{key}", **values), answers)


def excerpt(text: str) -> str:
    text = " ".join(text[:200].split())
    return text if len(text) <= 40 else text[:39] + "…"


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at the end."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]
