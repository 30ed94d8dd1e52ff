"""The data's names, which are shortened to fit so that different ones never print alike.

A `Name` is a string that knows the data's other names. Anything made from it is a plain string again, so a text of
several names is put together by `Joined`. Widths are in ems.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

LATIN = 0.56
"""The width of a letter that is not Chinese."""
LEAST = 2.8
"""A name among others keeps at least this width."""
NEIGHBOURS = 12
"""A shortened name is compared with this many on either side of it in sorted order, which are those most like it."""
_WORD = re.compile(r"\d+|[^\W\d_\u2e80-\uffff]+|.", re.DOTALL)


def length(text: str) -> float:
    wide = 0 if text.isascii() else sum(character > "\u2e7f" or character == "…" for character in text)
    return wide + LATIN * (len(text) - wide)


def head(text: str, room: float) -> str:
    """As much of the start as fits before an ellipsis."""
    text = text[: int(room / LATIN)]
    while text and length(text + "…") > room:
        text = text[:-1]
    return text


class Family:
    """All the names of one data set."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._shortened: dict[tuple[str, float], str] = {}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(set(self._names))

    def shorten(self, name: str, room: float) -> str:
        """A name that cannot be told from the others in that room takes more."""
        # Whole letters make few sizes of room, whose results can be used again.
        room = LATIN * int(room / LATIN) + 0.01
        short, at = self._abridge(name, room), bisect_left(self._sorted, name)
        near = self._sorted[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1]
        if any(other != name and self._abridge(other, room) == short for other in near):
            return name
        return short

    def _abridge(self, name: str, room: float) -> str:
        if (name, room) not in self._shortened:
            self._shortened[name, room] = name if length(name) <= room else _abridged(name, self._forks(name), room)
        return self._shortened[name, room]

    def _forks(self, name: str) -> list[int]:
        """The positions at which other names, the same up to there, go another way."""
        forks, first, end = [], 0, len(self._sorted)
        for at in range(len(name)):
            start, before = name[: at + 1], end - first
            first = bisect_left(self._sorted, start, first, end)
            end = bisect_left(self._sorted, start + "\U0010ffff", first, end)
            if end - first < before:
                forks.append(at)
            if end - first <= 1:
                return forks
        # Others go on where this one ends, so its end must be seen.
        return [*forks, len(name) - 1]


def _abridged(name: str, forks: Sequence[int], room: float) -> str:
    """The start alone, if that tells it apart. Otherwise the telling letters, then their words, then the start."""
    start, value = head(name, room), name.rfind("=")
    if value < 0 and all(fork < len(start) for fork in forks):
        return start + "…"
    words = [range(*word.span()) for word in _WORD.finditer(name)]
    telling = [word for word in reversed(words) if any(fork in word for fork in forks)]
    kept = set(forks)
    # Part of a number would read as another number.
    kept.update(at for word in telling if name[word.start].isdigit() and len(word) <= 6 for at in word)
    # In column=value, the value is what a rule says.
    wishes = [range(value, end) for end in (value + 4, len(name)) if value >= 0 and end <= len(name)]
    for wish in (*wishes, *(word for word in telling if word.start)):
        if length(_only(name, kept | set(wish))) <= room:
            kept.update(wish)
    for at in range(len(name)):
        if at not in kept and length(_only(name, kept | {at})) > room:
            break
        kept.add(at)
    return _only(name, kept)


def _only(name: str, kept: set[int]) -> str:
    """These letters, with an ellipsis for each gap, unless the gap is no wider."""
    text, last = "", -1
    for at in [*sorted(kept), len(name)]:
        gap = name[last + 1 : at]
        text += (gap if length(gap) <= 1 else "…") + name[at : at + 1]
        last = at
    return text


class Text(str):
    """What a subclass adds is for drawing, and stays behind when the text is copied or sent."""

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


class Name(Text):
    family: Family

    def __new__(cls, text: str, family: Family) -> Self:
        name = super().__new__(cls, text)
        name.family = family
        return name


class Joined(Text):
    """Names with other text between them. Only the names are ever shortened, and none is lost."""

    parts: Sequence[str]

    def __new__(cls, *parts: str) -> Self:
        joined = super().__new__(cls, "".join(parts))
        joined.parts = [piece for part in parts for piece in (part.parts if isinstance(part, Joined) else [part])]
        return joined


class Shortened(Text):
    """It keeps the `whole` text, for places that have room: a tooltip, or a table in a text file."""

    whole: str

    def __new__(cls, text: str, whole: str) -> Self:
        shortened = super().__new__(cls, text)
        shortened.whole = whole
        return shortened


def join(gap: str, names: Iterable[str]) -> Joined:
    return Joined(*[part for name in names for part in (gap, name)][1:])


def shortened(text: str, room: float) -> str:
    """The text, with an ellipsis wherever something had to go."""
    if length(text) <= room:
        return text
    match text:
        case Shortened():
            return shortened(text.whole, room)
        case Name():
            return Shortened(text.family.shorten(str(text), room), text)
        case Joined():
            return Shortened("".join(_shared(text.parts, room)), text)
    return head(text, room) + "…"


def _shared(parts: Sequence[str], room: float) -> list[str]:
    """The short names stay whole, and the long ones share what room is left."""
    widths = sorted(length(part) for part in parts if isinstance(part, Name))
    room -= sum(length(part) for part in parts if not isinstance(part, Name))
    each = max([LEAST, *((room - sum(widths[:at])) / (len(widths) - at) for at in range(len(widths)))])
    return [shortened(part, each) if isinstance(part, Name) else part for part in parts]
