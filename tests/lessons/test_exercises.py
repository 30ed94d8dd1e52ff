"""Every lesson has questions, known slips and fresh exercises."""

import math

import pytest

from dm_viz.lesson import catalog
from dm_viz.lesson.catalog import lesson_of
from dm_viz.recording.encode import encode
from dm_viz.recording.questions import question
from dm_viz.text.words import load
from tests.lessons.support import showcase, solved

every_lesson = pytest.mark.parametrize("name", catalog.names())
SEEDS = range(12)


def asked(run):
    return [(step, question) for step in run.steps if (question := run.ask(step))]


@every_lesson
def test_the_first_example_asks_two_kinds_of_question(name):
    assert len({step.kind for step, question in asked(showcase(name, "en")[0]) if question.use != "sheet"}) >= 2


@every_lesson
def test_questions_can_be_answered(name):
    for run in showcase(name, "zh"):
        for _, asking in asked(run):
            assert asking.prompt
            assert asking.hint
            assert asking.blanks
            assert not asking.head or {len(row) for row in asking.rows} == {len(asking.head)}
            for blank in asking.blanks:
                assert len(set(blank.options)) == len(blank.options)
                if isinstance(blank.answer, str | frozenset):
                    assert {*([blank.answer] if isinstance(blank.answer, str) else blank.answer), *blank.ties} <= {
                        *blank.options
                    }
                else:
                    assert math.isfinite(blank.answer)


@every_lesson
@pytest.mark.parametrize("size", ["exercise-small", "exercise-large"])
def test_exercises_are_fresh_hand_sized_and_meet_their_own_conditions(name, size):
    runs = [solved(name, size, seed=seed) for seed in SEEDS]
    assert len({encode([run.job.data, run.statement().text]) for run in runs}) >= len(SEEDS) - 1
    for run in runs:
        assert lesson_of(run.job).exercise.good(run.steps, run.view.model)
        assert 4 <= sum(len(asking.blanks) for _, asking in asked(run) if asking.use != "quiz") <= 120


@every_lesson
def test_every_slip_is_met_in_some_run(name):
    page = catalog.page(name)
    runs = showcase(name, "en") + [solved(name, "exercise-large", seed=seed) for seed in SEEDS]
    rows = [row for run in runs for _, asking in asked(run) for row in question(asking, run.job.words)["rows"]]
    met = {text for row in rows for cell in row if isinstance(cell, dict) for _, text in cell["slips"]}
    assert met
    assert {entry["en"] for key, entry in load(page.files[0]).items() if key.startswith("slip.")} <= met
