"""A request made ready to run, and the settings that it reads. Each needs the other, so they are declared together."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np

from dm_viz.data import examples
from dm_viz.data.kinds import Baskets, Dataset, Graph, Sequences, Series, Table
from dm_viz.data.samples import Samples
from dm_viz.spec.request import RunSpec
from dm_viz.spec.spelling import Ambiguous, spell
from dm_viz.spec.takes import Takes
from dm_viz.text.words import InputError, Phrase, Words

T = TypeVar("T")
Where: TypeAlias = Literal["headline", "side", "folded", "data"]
"""In the player and live; in the sidebar; under More settings; or with the data."""
LONGEST_SETTING = 20_000


@dataclass(frozen=True)
class Setting(Generic[T]):
    """`default` is a value, its spelling, or a function of the job, which by then holds the earlier settings."""

    name: str
    default: object | Callable[[Job], object]
    _: KW_ONLY
    where: Where = "side"
    when: Callable[[Job], bool] | None = None
    """The widget is shown only when this holds."""
    means: str = ""
    """Settings of different lessons that mean the same, such as "clusters", keep their value in a comparison."""

    def read(self, text: str, job: Job) -> T:
        """The value that `text` spells. Raises ValueError, or an InputError that says more."""
        raise NotImplementedError

    def write(self, value: T, job: Job) -> str:
        """The one spelling of a value, however it was typed. `read` gives the value back."""
        return spell(value)

    def expected(self, job: Job) -> Phrase:
        """What a valid value looks like."""
        return Phrase(f"setting.{self.name}.help")

    def plain(self, job: Job) -> object:
        """The job's value, for JSON."""
        return job[self]


AnySetting: TypeAlias = Setting[Any]


@dataclass(frozen=True)
class Note:
    """Something that the screen must say about the run, with any changes of settings on offer."""

    message: Phrase
    fixes: Sequence[tuple[Phrase, Mapping[str, str | None]]] = ()
    tone: Literal["plain", "hint", "problem"] = "plain"


class Job:
    """`job[SETTING]` is a setting's value. `dm_viz.lesson.loading.load_job` makes one, and says what lenient means."""

    data: Dataset
    samples: Samples
    """A table's chosen rows and columns, as numbers."""

    def __init__(self, spec: RunSpec, takes: Takes, own: Sequence[AnySetting], words: Words, lenient: bool) -> None:
        self.spec = spec
        """The request, with each setting that could be read in its one spelling."""
        self.takes, self.words, self.lenient = takes, words, lenient
        self.own_settings = own
        """Those that the lesson declares. `settings` has the data's too, in the order in which they were read."""
        self.example = ""
        """Empty for the user's own data."""
        self.preset: Mapping[str, str] = {}
        """The example's settings."""
        self.source = ""
        """The example's data set, by its name in `dm_viz.data.examples`."""
        self.settings: list[AnySetting] = []
        self.texts: dict[str, str] = {}
        """Each value's one spelling, for links, files and keys. Nothing reads a value back from it."""
        self.defaults: dict[str, str] = {}
        self.unread: set[str] = set()
        """In a lenient job, the names of the given settings that are bad or unknown."""
        self.notes: list[Note] = []
        self.reading_notes: Sequence[Phrase] = ()
        """The first of the notes: those on how the data was read."""
        self.has_data = False
        self.stopped: InputError | None = None
        self._values: dict[str, Any] = {}

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = self._values[setting.name]
        return value

    def has(self, setting: AnySetting) -> bool:
        return setting.name in self._values

    @property
    def targets(self) -> list[str]:
        """The names of the table's columns that were chosen as the target."""
        names: list[str] = self._values["target"]
        return names

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of the rows, objects, baskets or pages in use, without any that are left out or held for testing."""
        return self.samples.names if isinstance(self.data, Table) else tuple(map(self.data.known, self.data.names))

    def named(self, rows: Iterable[int]) -> list[str]:
        return [self.names[row] for row in rows]

    def rng(self, stream: int = 0) -> np.random.Generator:
        """The algorithm's randomness, which is apart from the data's. Give each use of chance a stream of its own."""
        return np.random.default_rng([self._values["seed"], 100 + stream])

    def note(self, message: Phrase, *fixes: tuple[Phrase, Mapping[str, str | None]]) -> None:
        self.notes.append(Note(message, fixes))

    @property
    def is_generated(self) -> bool:
        return bool(self.source) and examples.is_generated(self.source)

    @property
    def table(self) -> Table:
        assert isinstance(self.data, Table)
        return self.data

    @property
    def baskets(self) -> Baskets:
        assert isinstance(self.data, Baskets)
        return self.data

    @property
    def sequences(self) -> Sequences:
        assert isinstance(self.data, Sequences)
        return self.data

    @property
    def series(self) -> Series:
        assert isinstance(self.data, Series)
        return self.data

    @property
    def graph(self) -> Graph:
        assert isinstance(self.data, Graph)
        return self.data

    def take(self, setting: Setting[T]) -> T:
        """Read a setting from the request, or else from the example, or else from its declaration."""
        name = setting.name
        default = self.preset.get(name)
        # An example's setting may not suit the user's other choices, as its query does not with fewer features.
        if default is None or (self.spec.settings and not self._reads(setting, default)):
            default = spell(setting.default(self) if callable(setting.default) else setting.default)
        self.settings.append(setting)
        self.defaults[name] = default
        with suppress(InputError):  # A default that does not suit the data matters only if it is used.
            self.defaults[name] = setting.write(self._read(setting, default), self)
        text = self.spec.settings.get(name, default).strip()
        try:
            self.texts[name] = self._keep(setting, text)
        except InputError as error:
            if not self.lenient or text == default:
                raise
            fixes = [*error.fixes, (Phrase("fix.default"), {name: None})]
            self.notes.append(Note(error.message, fixes, tone="problem"))
            self.unread.add(name)
            self.texts[name] = self._keep(setting, default)
        else:
            if name in self.spec.settings:
                self.spec = self.spec.changed({name: self.texts[name]})
        return self[setting]

    def _keep(self, setting: Setting[T], text: str) -> str:
        """Keep the value that `text` spells, and return its one spelling."""
        self._values[setting.name] = self._read(setting, text)
        return setting.write(self[setting], self)

    def _reads(self, setting: Setting[T], text: str) -> bool:
        try:
            self._read(setting, text)
        except InputError:
            return False
        return True

    def _read(self, setting: Setting[T], text: str) -> T:
        try:
            if len(text) > LONGEST_SETTING:
                raise ValueError(text)
            return setting.read(text, self)
        except InputError:
            raise
        except Ambiguous as error:
            big, small = spell(error.thousands), spell(error.decimal)
            fits = (reading for reading in (big, small) if self._reads(setting, reading))
            fixes = [(Phrase("fix.reading", value=reading), {setting.name: reading}) for reading in fits]
            message = Phrase("problem.ambiguous", name=setting.name, text=text, big=big, small=small)
            raise InputError(message, fixes) from error
        except ValueError as error:
            shown = text if len(text) <= 60 else text[:60] + "…"
            raise InputError(
                Phrase("problem.value", name=setting.name, text=shown, expected=setting.expected(self))
            ) from error
