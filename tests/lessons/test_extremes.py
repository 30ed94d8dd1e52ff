"""Extreme settings and degenerate data give a run, or a translated message that names the cause."""

from itertools import chain, islice

import pytest

from dm_viz.lesson import catalog
from dm_viz.recording.encode import encode
from dm_viz.recording.record import recording
from dm_viz.spec.request import RunSpec
from dm_viz.spec.settings import Typed
from dm_viz.text.words import InputError
from tests.lessons.support import plain, shared
from tests.lessons.variations import AWKWARD, MARKUP, OWN_TABLES, attempt, cases, examined, varied, varied_in

every_lesson = pytest.mark.parametrize("name", catalog.names())
NEVER_A_VALUE = ["no such thing", "nan", "1e999", "[[", "{}", '[{"a":1}]']
SOMETIMES_A_VALUE = ["x", "-1", "0", "[[1],[2,3]]", "1,2,3,4,5,6,7", "9" * 30]
BLANK = ["", "[]", "[[]]", "[null]"]
MOST_CASES = 40
"""A setting that changes none of so many runs is taken to do nothing."""


def sketch(name):
    """Settings for a short run, where the rest of it would show nothing more."""
    return {key: str(value) for key, value in catalog.page(name).lesson.sketch.items()}


def excuses(takes, title):
    """The messages with which a lesson may refuse the awkward data of this title, and what each must mention."""
    if title == "missing" and not takes.missing:
        return {"problem.missing": "in x"}
    if title in ("one row", "one class") and "class" in takes.target:
        return {"classes.one": "same class"}
    if title == "a class for each row" and "class" in takes.target:
        return {"classes.many": "12 classes"}
    return {}


@every_lesson
def test_degenerate_data_is_run_unless_the_lesson_has_an_excuse(name):
    page = catalog.page(name)
    takes = page.lesson.takes
    for kind in takes.kinds:
        for title, data in OWN_TABLES.get(name, AWKWARD[kind]).items():
            result = examined(RunSpec(name, data))
            if not isinstance(result, InputError):
                assert result.steps, title
                assert title != "missing" or takes.missing
                continue
            allowed, told = excuses(takes, title), result.message.say(page.words("en"))
            assert result.message.key in allowed, f"{title}: {told}"
            assert allowed[result.message.key] in told
            assert result.fixes or title != "missing"
            for _, fix in result.fixes:
                assert attempt(RunSpec(name, data, sketch(name) | fix)), (title, fix)


@pytest.mark.parametrize(
    ("title", "cause"),
    [("constant column", "Row 1 has 0.13 heads"), ("huge", "Row 1 has"), ("many features", "There are 15")],
)
def test_a_table_that_is_not_of_tosses_is_refused_for_that(title, cause):
    error = examined(RunSpec("em-coins", AWKWARD["table"][title]))
    assert cause in error.message.say(catalog.page("em-coins").words("en"))


def outcome(run):
    return encode([len(run.steps), run.steps[:3], run.steps[-1], run.view.result()])


def changes_some_run(name, setting):
    for at, job in enumerate(islice(cases(name, setting), MOST_CASES)):
        runs = varied_in(job, setting) if at else (run for which, run in varied(name) if which == setting.name)
        usual = outcome(shared(job.spec))
        if any(run and outcome(run) != usual for run in runs):
            return True
    return False


@every_lesson
def test_every_setting_changes_some_run(name):
    idle = [setting.name for setting in catalog.page(name).lesson.settings if not changes_some_run(name, setting)]
    assert not idle, (
        f"No run was changed by {idle}. If the run does read it, add an Example or a Try in which it is shown and "
        "matters. A typed setting needs one that gives it a value."
    )


def typed_settings(name):
    """(job, setting) for the lesson's own typed settings, each where it applies, and for those of the data."""
    first = shared(RunSpec(name)).job
    for setting in first.settings:
        if isinstance(setting, Typed):
            yield next(chain(cases(name, setting), [first])), setting


@pytest.mark.parametrize(
    "name",
    [
        page.name
        for page in catalog.pages()
        if page.lesson.takes.target != "none" or any(isinstance(each, Typed) for each in page.lesson.settings)
    ],
)
def test_junk_in_a_typed_setting_is_refused_and_odd_values_do_no_harm(name):
    typed = list(typed_settings(name))
    assert typed
    for job, setting in typed:
        spec = job.spec.changed(sketch(name))
        for text in NEVER_A_VALUE:
            error = examined(spec.changed({setting.name: text}))
            assert isinstance(error, InputError), f"{setting.name} took {text}"
            told = error.message.say(job.words)
            assert f"“{text}”" in told or setting.name == "query", (setting.name, text, told)
        runs = [attempt(spec.changed({setting.name: text})) for text in SOMETIMES_A_VALUE]
        taken = [run.job.texts[setting.name] for run in runs if run]
        assert len(set(taken)) == len(taken), f"{setting.name} took different texts for one value"
        for text in BLANK:
            attempt(spec.changed({setting.name: text}))


@every_lesson
def test_names_stay_text(name):
    for kind in catalog.page(name).lesson.takes.kinds:
        run = attempt(RunSpec(name, OWN_TABLES[name]["markup"] if name in OWN_TABLES else MARKUP[kind]))
        assert run, "If this lesson cannot read a table of any numbers, give it some in OWN_TABLES."
        frames = plain(recording(run))["frames"]
        # The player sets these two as text, and the rest as HTML.
        as_text = encode([frame.pop(key, "") for frame in frames for key in ("heading", "text")])
        as_html = encode(frames)
        assert b"&lt;img" in as_html
        assert b"<im" not in as_html
        assert b"</sc" not in as_html
        assert b"&amp;lt;" not in as_html
        assert b"&lt;" not in as_text
