"""Both languages say everything."""

import re
from string import Formatter

import pytest

from dm_viz.lesson import catalog
from dm_viz.paths import PACKAGE, PAGES, ROOT
from dm_viz.spec.settings import Choice, Typed
from dm_viz.text.words import load, shared_files

FILES = [*shared_files(), *sorted(PAGES.rglob("*.toml"))]


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_both_languages_have_the_same_keys_and_placeholders(path):
    for key, entry in load(path).items():
        assert {"en", "zh"} <= entry.keys(), key
        if not re.match(r"about\.|code\.|slip\.", key):
            assert placeholders(entry["en"]) == placeholders(entry["zh"]), key


def test_no_two_shared_files_define_one_key():
    keys = [key for path in shared_files() for key in load(path)]
    assert sorted(keys) == sorted(set(keys))


@pytest.mark.parametrize("name", catalog.names())
def test_a_lesson_has_all_its_words(name):
    page = catalog.page(name)
    lesson = page.lesson
    keys = ["title", "summary", *(f"about.{part}" for part in ("idea", "cost", "strengths", "limits", "variants"))]
    keys += [key for scene in lesson.tries for key in (f"try.{scene.name}", f"try.{scene.name}.watch")]
    keys += [f"example.{example.name}" for example in lesson.examples if example.data != example.name]
    for setting in lesson.settings:
        options = setting.options if isinstance(setting, Choice | Typed) else ()
        endings = ["", *(f".{option}" for option in options), *[".help"] * isinstance(setting, Typed)]
        keys += [f"setting.{setting.name}{ending}" for ending in endings]
    assert [key for key in keys if key not in page.words("en")] == []
    assert 2 <= len(lesson.tries) <= 4
    assert 1 <= sum(setting.where == "headline" for setting in lesson.settings) <= 3


def test_every_key_that_the_code_spells_out_has_words():
    """Some are reached only by rare input."""
    known = {key for path in FILES for key in load(path)}
    sources = (path for folder in (PACKAGE, PAGES) for path in folder.rglob("*.py"))
    spelt = re.compile(r'\b(?:Phrase|say|words)\(\s*"([^"]+)"')
    assert {key for path in sources for key in spelt.findall(path.read_text(encoding="utf-8"))} - known == set()
