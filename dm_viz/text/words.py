"""Sentences in English and Chinese, from TOML files whose leaves are {en, zh} pairs."""

import re
import tomllib
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np

from dm_viz.paths import PACKAGE
from dm_viz.text.numbers import num

Lang: TypeAlias = Literal["en", "zh"]
LANGUAGES: dict[Lang, str] = {"en": "English", "zh": "中文"}
Wording: TypeAlias = Mapping[str, Any]
"""The keys en and zh, and any others that the file gives beside them."""
LISTED = 8
"""A sentence names this many items of a list and counts the rest."""
_GAP = "\ufdd0"
"""Stands for a space beside a placeholder, which is kept next to Latin letters or digits and not between Chinese."""
_IDLE_GAP = re.compile(f"(?<=[、-鿿！-？]){_GAP}(?=[、-鿿！-？])")


@cache
def load(path: Path) -> dict[str, Wording]:
    """A file's entries by dotted key, in the file's order."""
    return dict(_entries(tomllib.loads(path.read_text(encoding="utf-8")), ""))


def _entries(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Wording]]:
    for key, value in table.items():
        if isinstance(value, dict):
            if "en" in value or "zh" in value:
                yield prefix + key, value
            yield from _entries(value, f"{prefix}{key}.")


@cache
def shared_files() -> tuple[Path, ...]:
    """Each sub-package keeps its own words beside its code."""
    return tuple(sorted(path for path in PACKAGE.rglob("*.toml") if "_bundle" not in path.relative_to(PACKAGE).parts))


class Words:
    """Looks a key up in the given files, then in the shared ones, and fills its placeholders.

    A float is printed by `num`, a list as "A, B and C", and `{n:row|rows}` as "1 row" or "2 rows".
    The result is plain text, which is escaped where it is drawn.
    """

    def __init__(self, lang: Lang, *files: Path) -> None:
        self.lang = lang
        self._texts = _texts(lang, files)

    def __call__(self, key: str, /, **values: object) -> str:
        text, filling = self._texts[key], {name: _Value(self, value) for name, value in values.items()}
        if self.lang != "zh":
            return text.format_map(filling)
        text = text.replace(" {", _GAP + "{").replace("} ", "}" + _GAP).format_map(filling)
        return _IDLE_GAP.sub("", text).replace(_GAP, " ")

    def __contains__(self, key: str) -> bool:
        return key in self._texts

    def raw(self, key: str) -> str:
        """The text with its braces left alone, for prose and for templates that the player fills."""
        return self._texts[key]

    def under(self, prefix: str) -> dict[str, str]:
        """The raw texts whose keys start with `prefix`, by the rest of the key."""
        return {key.removeprefix(prefix): text for key, text in self._texts.items() if key.startswith(prefix)}

    def listed(self, items: Sequence[object]) -> str:
        shown = [format(_Value(self, item)) for item in items[:LISTED]]
        comma = self._texts["list.comma"]
        if len(items) > LISTED:
            return self("list.more", items=comma.join(shown), more=len(items) - LISTED)
        if len(shown) > 1:
            return self("list.and", items=comma.join(shown[:-1]), last=shown[-1])
        return shown[0] if shown else self._texts["list.none"]

    def commas(self, items: Iterable[str]) -> str:
        """All of the items, with only commas between them."""
        return self._texts["list.comma"].join(items)

    def sentences(self, *sentences: str) -> str:
        """Sentences in a row, without the empty ones."""
        return self._texts["list.space"].join(filter(None, sentences))


@cache
def _texts(lang: Lang, files: tuple[Path, ...]) -> dict[str, str]:
    return {key: entry[lang] for key, entry in ChainMap(*map(load, (*files, *shared_files()))).items()}


class _Value:
    __slots__ = ("value", "words")

    def __init__(self, words: Words, value: object) -> None:
        self.words, self.value = words, value

    def __format__(self, spec: str) -> str:
        value = self.value
        if "|" in spec:
            one, many = spec.split("|")
            return f"{self} {one if value == 1 else many}"
        if isinstance(value, Phrase):
            return value.say(self.words)
        if isinstance(value, list | tuple):
            return self.words.listed(value)
        if isinstance(value, float | np.floating) and not spec:
            return num(float(value))
        return format(value, spec)


class Phrase:
    """A sentence whose language is chosen later. Its values may be phrases too."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values

    def say(self, words: Words) -> str:
        return words(self.key, **self.values)


class InputError(ValueError):
    """Bad input, to be told to the user. Each fix is a label and the settings that would put it right."""

    def __init__(self, message: Phrase, fixes: Sequence[tuple[Phrase, Mapping[str, str]]] = ()) -> None:
        super().__init__(message, fixes)
        self.message, self.fixes = message, fixes

    def __str__(self) -> str:
        words = Words("en")
        return self.message.say(words) if self.message.key in words else self.message.key
