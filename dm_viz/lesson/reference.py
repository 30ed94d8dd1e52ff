"""What a lesson offers, read from its declaration."""

from typing import Any

from dm_viz.lesson.catalog import Page
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.tries import example_names, example_title
from dm_viz.spec.common import NOISE, SIZE
from dm_viz.spec.job import AnySetting, Job
from dm_viz.spec.request import RunSpec
from dm_viz.spec.settings import Typed
from dm_viz.spec.spelling import spell
from dm_viz.text.words import Lang, Phrase


def describe(page: Page, lang: Lang) -> dict[str, Any]:
    """Defaults are those of the first example."""
    job = load_job(RunSpec(page.name, lang=lang))
    own = list(page.lesson.settings)
    settings = own + [setting for setting in job.settings if setting not in own]
    settings += [setting for setting in (SIZE, NOISE) if setting not in settings]
    return {
        "name": page.name,
        "family": page.family,
        "title": job.words("title"),
        "summary": job.words("summary"),
        "takes": list(page.lesson.takes.kinds),
        "settings": [_setting(job, setting) | {"common": setting not in own} for setting in settings],
        "examples": example_names(page),
        "example_titles": {name: example_title(page, name, lang) for name in example_names(page)},
    }


def _setting(job: Job, setting: AnySetting) -> dict[str, Any]:
    say, values = job.words, setting.expected(job).say(job.words)
    if isinstance(setting, Typed) and setting.options:
        values = say.sentences(Phrase("expected.named", options=", ".join(setting.options)).say(say), values)
    default = job.texts[setting.name] if setting.name in job.texts else spell(setting.default)
    return {"name": setting.name, "title": say(f"setting.{setting.name}"), "default": default, "values": values}
