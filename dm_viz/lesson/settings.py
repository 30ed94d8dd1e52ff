"""A setting is declared once. The declaration gives its widget, its name in links and commands, and its validation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar

from dm_viz.lesson.spelling import items, number, spell
from dm_viz.text.words import Phrase

if TYPE_CHECKING:
    from dm_viz.lesson.job import Job

T = TypeVar("T")
Place: TypeAlias = Literal["headline", "side", "folded", "data"]
"""In the player and live; in the sidebar; under More settings; or with the data."""
Span: TypeAlias = tuple[float, float, float]
"""A slider's least value, greatest value and step."""


@dataclass(frozen=True)
class Setting(Generic[T]):
    """`default` is a value, its spelling, or a function of the job, which by then holds the earlier settings."""

    name: str
    default: object | Callable[[Job], object]
    _: KW_ONLY
    place: Place = "side"
    when: Callable[[Job], bool] | None = None
    """The widget is shown only when this holds."""

    def read(self, text: str, job: Job) -> T:
        """The value that `text` spells. Raises ValueError, or a Problem that says more."""
        raise NotImplementedError

    def expected(self, job: Job) -> Phrase:
        """What a valid value looks like."""
        return Phrase(f"setting.{self.name}.help")

    def plain(self, text: str, job: Job) -> object:
        """The value for JSON."""
        return self.read(text, job)


@dataclass(frozen=True)
class Ranged(Setting[T]):
    """Values from `low` to `high` are valid. A slider covers `span`, or moves between uneven `stops`."""

    low: float
    high: float
    _: KW_ONLY
    span: Span | Callable[[Job], Span] | None = None
    stops: Sequence[float] = ()

    def within(self, text: str) -> float:
        value = number(text)
        if not self.low <= value <= self.high:
            raise ValueError(text)
        return value

    def whole(self, text: str) -> int:
        value = self.within(text)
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

    def plain(self, text: str, job: Job) -> object:
        value = self.read(text, job)
        return "inf" if value == float("inf") else value


class Whole(Ranged[int]):
    def read(self, text: str, job: Job) -> int:
        return self.whole(text)

    def expected(self, job: Job) -> Phrase:
        return Phrase("expected.whole", low=self.low, high=self.high)


class Limit(Ranged[int | None]):
    """A whole number, or `none` for no limit, which is the slider's last stop."""

    def read(self, text: str, job: Job) -> int | None:
        return None if text.lower() in ("", "none", "inf") else self.whole(text)

    def expected(self, job: Job) -> Phrase:
        return Phrase("expected.limit", low=self.low, high=self.high)


@dataclass(frozen=True)
class Choice(Setting[str]):
    """One of `options`, whose labels are the words setting.NAME.OPTION."""

    options: Sequence[str]

    def read(self, text: str, job: Job) -> str:
        return self.options[self.options.index(text.lower())]

    def expected(self, job: Job) -> Phrase:
        return Phrase("expected.choice", options=", ".join(self.options))


class Switch(Setting[bool]):
    def read(self, text: str, job: Job) -> bool:
        return bool(["false", "true"].index(text.lower()))

    def expected(self, job: Job) -> Phrase:
        return Phrase("expected.choice", options="true, false")


@dataclass(frozen=True)
class Typed(Setting[T]):
    """Free text, read by `reader`. Any named `options` are offered too. setting.NAME.help gives the form."""

    reader: Callable[[str, Job], T]
    options: Sequence[str] = ()

    def read(self, text: str, job: Job) -> T:
        return self.reader(text, job)

    def plain(self, text: str, job: Job) -> object:
        return text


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


def find(name: str, names: Sequence[str], job: Job) -> int:
    """The position of a typed name: as spelt, or else in any letter case, or as the screen translates it."""
    if name in names:
        return names.index(name)
    for at, candidate in enumerate(names):
        if name.casefold() in (candidate.casefold(), job.data.shown(candidate).casefold()):
            return at
    raise ValueError(name)


AnySetting: TypeAlias = Setting[Any]
