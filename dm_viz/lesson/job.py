"""A request made ready to run: its data loaded, and every setting read and checked."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, TypeVar

import numpy as np

from dm_viz.data import examples
from dm_viz.data.kinds import Baskets, Dataset, Distances, Graph, Table
from dm_viz.lesson import catalog
from dm_viz.lesson.common import NOISE, SEED, SIZE
from dm_viz.lesson.prepare import prepare
from dm_viz.lesson.samples import Samples
from dm_viz.lesson.settings import AnySetting, Setting
from dm_viz.lesson.spec import RunSpec
from dm_viz.lesson.spelling import Ambiguous, spell
from dm_viz.lesson.thinning import thin
from dm_viz.text.words import Phrase, Problem

T = TypeVar("T")
EXERCISES = ("exercise-small", "exercise-large")
"""Every lesson has these two examples, drawn afresh for each seed."""
ATTEMPTS = 2000
LONGEST_SETTING = 20_000


@dataclass(frozen=True)
class Note:
    """Something that the screen must say about the run, with any changes of settings on offer."""

    message: Phrase
    fixes: Sequence[tuple[Phrase, Mapping[str, str | None]]] = ()
    tone: Literal["plain", "hint", "problem"] = "plain"


class Job:
    """`job[SETTING]` is a setting's value.

    Bad input raises a Problem. A page that must stay usable asks for a lenient job, in which a bad setting gives a
    note and its default, and data that cannot be used leaves `stopped` set.
    """

    spec: RunSpec
    """The request, with each setting that could be read in its one spelling."""
    data: Dataset
    samples: Samples
    """A table's chosen rows and columns, as numbers."""

    def __init__(self, spec: RunSpec, *, lenient: bool = False, told: Sequence[Phrase] = ()) -> None:
        """`told` are the first notes: those on how the data was read."""
        self.spec, self.lenient, self.told = spec, lenient, told
        self.page = catalog.page(spec.lesson)
        self.lesson = self.page.lesson
        self.words = self.page.words(spec.lang)
        self.example = (spec.data or self.lesson.examples[0].name) if isinstance(spec.data, str) else ""
        self.source = ""
        """The example's data set, by its name in `dm_viz.data.examples`."""
        self.settings: list[AnySetting] = []
        self.texts: dict[str, str] = {}
        """Each value's one spelling, for links, files and keys. Nothing reads a value back from it."""
        self.defaults: dict[str, str] = {}
        self.unread: set[str] = set()
        """In a lenient job, the names of the given settings that are bad or unknown."""
        self.notes = [Note(message) for message in told]
        self.has_data = False
        self.stopped: Problem | None = None
        self._values: dict[str, Any] = {}
        self._preset: Mapping[str, str] = {}
        try:
            self._load()
        except Problem as problem:
            if not lenient:
                raise
            self.stopped = problem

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

    def rng(self, stream: int = 0) -> np.random.Generator:
        """The algorithm's randomness, which is apart from the data's. Give each use of chance a stream of its own."""
        return np.random.default_rng([self[SEED], 100 + stream])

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
    def graph(self) -> Graph:
        assert isinstance(self.data, Graph)
        return self.data

    def take(self, setting: Setting[T]) -> T:
        """Read a setting from the request, or else from the example, or else from its declaration."""
        name = setting.name
        default = self._preset.get(name)
        # An example's setting may not suit the user's other choices, as its query does not with fewer features.
        if default is None or (self.spec.settings and not self._reads(setting, default)):
            default = spell(setting.default(self) if callable(setting.default) else setting.default)
        self.settings.append(setting)
        self.defaults[name] = default
        with suppress(Problem):  # A default that does not suit the data matters only if it is used.
            self.defaults[name] = setting.write(self._read(setting, default), self)
        text = self.spec.settings.get(name, default).strip()
        try:
            self.texts[name] = self._keep(setting, text)
        except Problem as problem:
            if not self.lenient or text == default:
                raise
            fixes = [*problem.fixes, (Phrase("fix.default"), {name: None})]
            self.notes.append(Note(problem.message, fixes, tone="problem"))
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
        except Problem:
            return False
        return True

    def _read(self, setting: Setting[T], text: str) -> T:
        try:
            if len(text) > LONGEST_SETTING:
                raise ValueError(text)
            return setting.read(text, self)
        except Problem:
            raise
        except Ambiguous as error:
            big, small = spell(error.thousands), spell(error.decimal)
            fits = (reading for reading in (big, small) if self._reads(setting, reading))
            fixes = [(Phrase("fix.reading", value=reading), {setting.name: reading}) for reading in fits]
            message = Phrase("problem.ambiguous", name=setting.name, text=text, big=big, small=small)
            raise Problem(message, fixes) from error
        except ValueError as error:
            shown = text if len(text) <= 60 else text[:60] + "…"
            raise Problem(
                Phrase("problem.value", name=setting.name, text=shown, expected=setting.expected(self))
            ) from error

    def _load(self) -> None:
        self.data = self._example() if isinstance(self.spec.data, str) else self.spec.data
        takes = self.lesson.takes
        if self.data.kind not in takes.kinds:
            wanted = Phrase(f"kind.{takes.kinds[0]}")
            raise Problem(Phrase("problem.kind", wanted=wanted, given=Phrase(f"kind.{self.data.kind}")))
        self.has_data = True
        if SEED.name not in self.texts:
            self.take(SEED)
        if isinstance(self.data, Table):
            self.samples = prepare(self)
        elif isinstance(self.data, Distances) and len(self.data.names) > takes.rows:
            raise Problem(Phrase("problem.rows", rows=len(self.data.names), limit=takes.rows))
        for setting in self.lesson.settings:
            self.take(setting)
        if self.lesson.announce and not self.example:
            self.lesson.announce(self)
        for name in sorted(self.spec.settings.keys() - self.texts.keys()):
            unknown = Phrase("problem.setting", name=name[:60], names=", ".join(self.texts))
            if not self.lenient:
                raise Problem(unknown)
            self.unread.add(name)
            self.notes.append(Note(unknown, [(Phrase("fix.ignore"), {name: None})], tone="problem"))

    def _example(self) -> Dataset:
        if self.example in EXERCISES:
            data, self._preset = exercise(self.page.name, self.example == EXERCISES[1], self.take(SEED))
            return data
        listed = {example.name: example for example in self.lesson.examples}
        self.source = self.example
        if self.example in listed:
            self.source, self._preset = listed[self.example].data, listed[self.example].settings
        elif self.example not in examples.names():
            self.source = ""
            raise Problem(Phrase("problem.example", name=self.example[:60], names=", ".join(listed)))
        if self.is_generated:
            return examples.load(self.source, self.spec.lang, self.take(SIZE), self.take(NOISE), self.take(SEED))
        return examples.load(self.source, self.spec.lang)


@lru_cache(maxsize=256)
def exercise(name: str, large: bool, seed: int) -> tuple[Dataset, Mapping[str, str]]:
    """The first data and settings drawn from this seed whose run is worth doing by hand."""
    lesson = catalog.page(name).lesson
    rng = np.random.default_rng([seed, 2, large])
    for _ in range(ATTEMPTS):
        data, values = lesson.exercise.draw(rng, large)
        settings = {key: spell(value) for key, value in values.items()}
        run = thin(lesson.run(Job(RunSpec(name, data, {SEED.name: str(seed), **settings}))))
        if lesson.exercise.good(run.steps, run.model):
            return data, settings
    raise Problem(Phrase("problem.exercise", seed=seed), [(Phrase("fix.seed"), {SEED.name: str(seed + 1)})])
