"""Extreme settings and degenerate data give a run or a translated message."""

import pytest

from dm_viz.lesson import catalog
from dm_viz.recording.encode import encode
from dm_viz.recording.record import recording
from dm_viz.spec.request import RunSpec
from dm_viz.spec.settings import Typed
from tests.lessons.support import plain, solved
from tests.lessons.variations import AWKWARD, MARKUP, attempt, varied, varied_on

every_lesson = pytest.mark.parametrize("name", catalog.names())
JUNK = [
    "",
    "x",
    "-1",
    "0",
    "nan",
    "1e999",
    "[[",
    "[[1],[2,3]]",
    "[]",
    "[[]]",
    "[null]",
    "{}",
    '[{"a":1}]',
    "1,2,3,4,5,6,7",
    "9" * 30,
]


def outcome(run):
    return encode([len(run.steps), run.steps[:3], run.steps[-1], run.view.result()]) if run else None


@every_lesson
def test_degenerate_data(name):
    kinds = catalog.page(name).lesson.takes.kinds
    runs = [attempt(RunSpec(name, data)) for kind in kinds for data in AWKWARD[kind].values()]
    assert all(run.steps for run in runs if run)


@every_lesson
def test_every_setting_changes_some_run(name):
    lesson = catalog.page(name).lesson
    assert any(run for _, run in varied(name))
    for setting in lesson.settings:
        if isinstance(setting, Typed) and not setting.options:
            continue
        changes = (
            outcome(run) not in (None, outcome(solved(name, example.name)))
            for example in lesson.examples
            for run in varied_on(name, example.name, setting)
        )
        assert setting.when or any(changes), setting.name


@every_lesson
def test_junk_in_a_typed_setting(name):
    settings = [setting.name for setting in solved(name).job.settings if isinstance(setting, Typed)]
    runs = [attempt(RunSpec(name, "", {setting: text})) for setting in settings for text in JUNK]
    assert not settings or None in runs


@every_lesson
def test_names_stay_text(name):
    for kind in catalog.page(name).lesson.takes.kinds:
        run = attempt(RunSpec(name, MARKUP[kind]))
        frames = plain(recording(run))["frames"] if run else []
        marked_up = encode(
            [{key: part for key, part in frame.items() if key not in ("heading", "text")} for frame in frames]
        )
        assert b"<img" not in marked_up
        assert b"</script" not in marked_up
