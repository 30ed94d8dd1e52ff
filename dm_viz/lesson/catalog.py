"""Finds the lessons: pages/FAMILY/NAME.py, with NAME.toml beside it. A page is imported when it is first needed."""

import importlib
import importlib.util
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from dm_viz.lesson.lesson import AnyLesson
from dm_viz.paths import PAGES
from dm_viz.text.words import Lang, Phrase, Problem, Words

FAMILIES = ("trees", "classification", "ensembles", "clustering", "association", "links")
PACKAGE = "dmviz_pages"
"""The pages are imported under this name, since a user's own project may well have a `pages` package."""


@dataclass(frozen=True)
class Page:
    name: str
    family: str
    path: Path

    @cached_property
    def lesson(self) -> AnyLesson:
        lesson: AnyLesson = importlib.import_module(f"{PACKAGE}.{self.family}.{self.path.stem}").LESSON
        return lesson

    @cached_property
    def files(self) -> tuple[Path, ...]:
        """Its own words, then those that its family shares."""
        return (self.path.with_suffix(".toml"), *sorted(self.path.parent.glob("_*.toml")))

    def words(self, lang: Lang) -> Words:
        return Words(lang, *self.files)


@cache
def _found() -> dict[str, Page]:
    spec = importlib.util.spec_from_file_location(PACKAGE, PAGES / "__init__.py")
    assert spec
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    found = (
        Page(path.stem.replace("_", "-"), family, path.with_suffix(".py"))
        for family in FAMILIES
        for path in sorted((PAGES / family).glob("[!_]*.toml"))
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
        raise Problem(Phrase("problem.lesson", name=name[:60], names=", ".join(_found())))
    return _found()[name]
