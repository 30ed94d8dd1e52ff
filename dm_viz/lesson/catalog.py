"""Finds the lessons: each folder pages/FAMILY/NAME with a words.toml. A page is imported when it is first needed."""

import importlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from dm_viz.lesson.lesson import AnyLesson
from dm_viz.paths import PAGES, PAGES_PACKAGE
from dm_viz.spec.job import Job
from dm_viz.text.words import InputError, Lang, Phrase, Words

FAMILIES = ("trees", "classification", "ensembles", "clustering", "association", "links")


@dataclass(frozen=True)
class Page:
    name: str
    family: str
    folder: Path

    @cached_property
    def lesson(self) -> AnyLesson:
        lesson: AnyLesson = importlib.import_module(f"{PAGES_PACKAGE}.{self.family}.{self.folder.name}").LESSON
        return lesson

    @cached_property
    def files(self) -> tuple[Path, ...]:
        """Its own words, then those that its family shares."""
        return (self.folder / "words.toml", *self.folder.parent.glob("common/words.toml"))

    def words(self, lang: Lang) -> Words:
        return Words(lang, *self.files)


@cache
def _found() -> dict[str, Page]:
    found = (
        Page(words.parent.name.replace("_", "-"), family, words.parent)
        for family in FAMILIES
        for words in sorted((PAGES / family).glob("*/words.toml"))
        if words.parent.name != "common"
    )
    return {page.name: page for page in found}


def names() -> list[str]:
    """The lessons' names, without importing their pages."""
    return list(_found())


@cache
def pages() -> tuple[Page, ...]:
    """Every lesson, in teaching order."""
    return tuple(sorted(_found().values(), key=lambda page: (FAMILIES.index(page.family), page.lesson.rank)))


def page(name: str) -> Page:
    if name not in _found():
        raise InputError(Phrase("problem.lesson", name=name[:60], names=", ".join(_found())))
    return _found()[name]


def page_of(job: Job) -> Page:
    return page(job.spec.lesson)


def lesson_of(job: Job) -> AnyLesson:
    return page_of(job).lesson
