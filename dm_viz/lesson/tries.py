"""A lesson's examples and scenes as requests, with their titles."""

from dm_viz.data import examples
from dm_viz.lesson.catalog import Page
from dm_viz.lesson.lesson import EXERCISES, Try
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import Lang


def example_names(page: Page) -> list[str]:
    return [*(example.name for example in page.lesson.examples), *EXERCISES]


def example_title(page: Page, name: str, lang: Lang) -> str:
    say = page.words(lang)
    return say(f"example.{name}") if f"example.{name}" in say else examples.title(name, lang)


def try_spec(page: Page, scene: Try, lang: Lang) -> RunSpec:
    return RunSpec(page.name, scene.example, scene.settings, lang)


def cover_spec(page: Page, lang: Lang) -> RunSpec:
    """The run whose last picture stands for the lesson."""
    scenes = {scene.name: scene for scene in page.lesson.tries}
    cover = page.lesson.cover
    if cover in scenes and cover not in example_names(page):
        return try_spec(page, scenes[cover], lang)
    return RunSpec(page.name, cover, {}, lang)
