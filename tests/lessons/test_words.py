"""Both languages say everything."""

import fnmatch
import re
from string import Formatter

import pytest

from dm_core.steps import Step
from dm_viz.lesson import catalog
from dm_viz.paths import PACKAGE, PAGES, ROOT
from dm_viz.spec.settings import Choice, Typed
from dm_viz.text.words import load, shared_files
from tests.lessons.word_keys import KeyFinder, keys_in

FILES = [*shared_files(), *sorted(PAGES.rglob("*.toml"))]


def short(path):
    return path.relative_to(ROOT).as_posix()


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("path", FILES, ids=short)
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


def keys_without_words(folder, files):
    """Some keys are reached only by rare input, so these are read from the source."""
    known = {key for path in (*shared_files(), *files) for key in load(path)}
    kinds = {kind for path in files for line in load(path).values() for kind in line.get("steps", ())}
    sources = sorted(folder.rglob("*.py"))
    assert sources
    return [
        f"{short(path)}:{line} {key}"
        for path in sources
        for line, key in keys_in(path, kinds)
        if key not in known and not fnmatch.filter(known, key)
    ]


@pytest.mark.parametrize("name", catalog.names())
def test_a_lesson_can_reach_the_words_of_every_key_that_it_spells_or_builds(name):
    page = catalog.page(name)
    assert keys_without_words(page.folder, page.files) == []


@pytest.mark.parametrize("folder", sorted(PAGES.glob("*/common")), ids=short)
def test_a_family_has_the_words_of_every_key_that_its_common_code_spells_or_builds(folder):
    assert keys_without_words(folder, list(folder.parent.rglob("*.toml"))) == []


def test_every_key_that_the_package_spells_or_builds_has_words():
    assert keys_without_words(PACKAGE, FILES) == []


@pytest.mark.parametrize(
    ("source", "keys"),
    [
        ('say("a"); self.say.raw("b"); job.words("c"); Phrase("d", n=1); other("e")', "a b c d"),
        ('say("a" if x else "b")', "a b"),
        ('say(f"a.{x.y}.b")', "a.*.b"),
        ("""say(f"a.{'b' if x else 'c'}")""", "a.b a.c"),
        ('[say(f"a.{key}") for key in ("b", "c")]', "a.b a.c"),
        ('[say(f"a.{key}") for key in KEYS]', "a.b a.c"),
        ('def f():\n key = "a" if x else "b"\n say(key)', "a b"),
        ('def f(key):\n say(f"a.{key}")', "a.*"),
        ('say(f"a.{self.job[WAY]}")', "a.left a.right"),
        ('heads(job, "a", "b"); figures(job, c=1)', "result.a result.b result.c"),
        ('Bound("a", 1, 2)', "bound.a"),
        ('Blank(1, slips={"a": 2}); slips = {"b": 3}; slips["c"] = 4', "slip.a slip.b slip.c"),
    ],
)
def test_keys_are_found_however_they_are_written(source, keys):
    constants = {"KEYS": ("b", "c"), "WAY": Choice("way", "left", ("left", "right"))}
    assert sorted(key for _, key in KeyFinder(source, constants, set()).found()) == keys.split()


WORKING = """
class Working:
    @for_step
    def ended(self, step: Ended):
        return self.heading(step)

    @for_step
    def failed(self, step: Failed | Unlisted):
        return self.say(f"why.{step.kind}")
"""


def test_a_key_built_from_a_steps_kind_is_found_for_each_kind_that_comes_to_its_method():
    class Ended(Step): ...

    class Stalled(Ended): ...

    class Failed(Ended): ...

    class Unlisted(Step): ...

    finder = KeyFinder(WORKING, locals(), {"ended", "stalled", "failed"})
    assert [key for _, key in finder.found()] == ["heading.ended", "heading.stalled", "why.failed"]
