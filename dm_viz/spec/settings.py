"""A setting is declared once. The declaration gives its widget, its name in links and commands, and its validation."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TypeAlias, TypeVar

from dm_viz.spec.job import Job, Setting
from dm_viz.spec.spelling import as_json, folded, items, number, spell
from dm_viz.text.words import Phrase

T = TypeVar("T")
Span: TypeAlias = tuple[float, float, float]
"""A slider's least value, greatest value and step."""


@dataclass(frozen=True)
class Ranged(Setting[T]):
    """Values from `low` to `high` are valid. A slider covers `span`, or moves between uneven `stops`."""

    low: float
    high: float
    _: KW_ONLY
    span: Span | Callable[[Job], Span] | None = None
    stops: Sequence[float] = ()

    def within(self, text: str, is_count: bool = False) -> float:
        value = number(text, is_count)
        if not self.low <= value <= self.high:
            raise ValueError(text)
        return value

    def whole(self, text: str) -> int:
        value = self.within(text, is_count=True)
        if not value.is_integer():
            raise ValueError(text)
        return int(value)

    def extent(self, job: Job) -> Span:
        span = self.span(job) if callable(self.span) else self.span
        return span or (self.low, self.high, 0.01 if isinstance(self, Number) else 1)


class Number(Ranged[float]):
    def read(self, text: str, job: Job) -> float:
        return self.within(text)

    def expected(self, job: Job) -> Phrase:
        return Phrase("expected.number", low=spell(self.low), high=spell(self.high))

    def plain(self, job: Job) -> object:
        return "inf" if job[self] == float("inf") else job[self]


class Whole(Ranged[int]):
    def read(self, text: str, job: Job) -> int:
        return self.whole(text)

    def expected(self, job: Job) -> Phrase:
        return Phrase("expected.whole", low=self.low, high=self.high)


class Limit(Ranged[int | None]):
    """A whole number, or `none` for no limit, which is the slider's last stop."""

    def read(self, text: str, job: Job) -> int | None:
        return None if folded(text) in ("", "none", "inf", "∞") else self.whole(text)

    def write(self, value: int | None, job: Job) -> str:
        return "none" if value is None else spell(value)

    def expected(self, job: Job) -> Phrase:
        return Phrase("expected.limit", low=self.low, high=self.high)


@dataclass(frozen=True)
class Choice(Setting[str]):
    """One of `options`, whose labels are the words setting.NAME.OPTION."""

    options: Sequence[str]

    def read(self, text: str, job: Job) -> str:
        return self.options[list(map(folded, self.options)).index(folded(text))]

    def expected(self, job: Job) -> Phrase:
        return Phrase("expected.choice", options=", ".join(self.options))


class Switch(Setting[bool]):
    def read(self, text: str, job: Job) -> bool:
        if folded(text) in ("true", "yes", "on", "1"):
            return True
        if folded(text) in ("false", "no", "off", "0"):
            return False
        raise ValueError(text)

    def expected(self, job: Job) -> Phrase:
        return Phrase("expected.choice", options="true, false")


@dataclass(frozen=True)
class Typed(Setting[T]):
    """Free text, read by `reader`. Any named `options` are offered too. setting.NAME.help gives the form."""

    reader: Callable[[str, Job], T]
    options: Sequence[str] = ()
    _: KW_ONLY
    writer: Callable[[T, Job], object] | None = None
    """Undoes `reader` for a value that cannot be spelt as it is: from rows' positions to their names, say."""

    def read(self, text: str, job: Job) -> T:
        option = next((option for option in self.options if folded(option) == folded(text)), None)
        # A row that is called Random can still be named.
        return self.reader(text if option is None or text in job.data.names else option, job)

    def write(self, value: T, job: Job) -> str:
        written = self.writer(value, job) if self.writer else value
        text = spell(written)
        return as_json(written) if text in self.options and written == [text] else text

    def plain(self, job: Job) -> object:
        return job.texts[self.name]


@dataclass(frozen=True)
class Pick(Setting[list[str]]):
    """From `least` to `most` of the names that the data offers, such as its columns."""

    offered: Callable[[Job], Sequence[str]]
    least: int = 1
    most: int = 200

    def read(self, text: str, job: Job) -> list[str]:
        offered = self.offered(job)
        parts = [text] if text in offered else items(text)
        picked = list(dict.fromkeys(offered[find(part, offered, job)] for part in parts))
        if not self.least <= len(picked) <= self.most:
            raise ValueError(text)
        return picked

    def expected(self, job: Job) -> Phrase:
        key = "expected.one" if self.most == 1 else "expected.two" if self.least == 2 else "expected.some"
        return Phrase(key, names=list(self.offered(job)))


def read_rows(text: str, job: Job) -> list[int]:
    """For a `Typed` list of rows' names: their positions."""
    return [find(name, job.names, job) for name in items(text)]


def write_rows(rows: list[int], job: Job) -> list[str]:
    return job.named(rows)


def find(name: str, names: Sequence[str], job: Job) -> int:
    """The position of a typed name: as spelt, or else in any letter case or width, or as the screen shows it."""
    if name in names:
        return names.index(name)
    for fold in (str.casefold, folded):
        wanted = fold(name)
        for at, candidate in enumerate(names):
            if wanted in (fold(candidate), fold(job.data.shown(candidate))):
                return at
    raise ValueError(name)
