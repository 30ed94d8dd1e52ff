"""Going on with changed data, at the same step and as far as possible with the same settings."""

from collections.abc import Mapping
from dataclasses import replace

from dm_viz.app.own import Made, Own
from dm_viz.app.shown import Shown
from dm_viz.data.kinds import Dataset
from dm_viz.lesson.catalog import page_of
from dm_viz.lesson.tries import example_title
from dm_viz.recording.solve import solve
from dm_viz.spec.common import NOISE, SIZE
from dm_viz.spec.job import Job, Note
from dm_viz.spec.spelling import spell
from dm_viz.text.words import Phrase


def carried(job: Job) -> Mapping[str, str]:
    """An example that becomes the learner's own data brings the settings that it was shown with."""
    shown = {name: text for name, text in job.texts.items() if name not in (SIZE.name, NOISE.name)}
    return shown if job.example else job.spec.settings


def edited(shown: Shown, data: Dataset, changes: Mapping[str, str | None]) -> Shown:
    job, say = shown.job, shown.job.words
    spec = replace(job.spec, data=data, settings=carried(job)).changed(changes)
    title = example_title(page_of(job), job.example, say.lang) if job.example else say("web.own")
    after = replace(shown, spec=spec, own=Own(data), scene="", made=Made(say("mine.edited", name=title), is_edit=True))
    lost = after.job.unread - job.unread
    if lost and not job.stopped:
        # A centre that started at a row stays where it was when the row goes.
        places = {name: spell(points) for name, points in solve(job).handles().items() if name in lost}
        after = replace(after, spec=spec.changed(places))
    return fitted(after)


def fitted(shown: Shown) -> Shown:
    """Settings that do not suit the data any more, such as one that names an erased row, go back to their defaults."""
    job = shown.job
    if not job.unread:
        return shown
    labels = [Phrase(f"setting.{name}") for name in job.texts if name in job.unread]
    reset = [Note(Phrase("mine.reset", settings=labels))] if labels else []
    return replace(shown, spec=shown.spec.changed(dict.fromkeys(job.unread)), notes=[*shown.notes, *reset])
