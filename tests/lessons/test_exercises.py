"""Every lesson has questions, known slips and fresh exercises."""

import math

import numpy as np
import pytest

from dm_viz.lesson import catalog
from dm_viz.lesson.lesson import EXERCISES
from dm_viz.practice import key
from dm_viz.recording.encode import encode
from dm_viz.recording.questions import question
from dm_viz.spec.sizes import FEW_ROWS
from dm_viz.text.words import load
from tests.lessons.support import drawn_exercises, showcase

every_lesson = pytest.mark.parametrize("name", catalog.names())
every_size = pytest.mark.parametrize("size", EXERCISES)
SEEDS = range(12)


def asked(run):
    return [(step, question) for step in run.steps if (question := run.ask(step))]


@every_lesson
def test_the_first_example_asks_two_kinds_of_question(name):
    assert len({step.kind for step, question in asked(showcase(name, "en")[0]) if question.use != "sheet"}) >= 2


@every_lesson
def test_questions_can_be_answered(name):
    runs = showcase(name, "zh")
    questions = [asking for run in runs for _, asking in asked(run)]
    assert questions
    for asking in questions:
        assert asking.prompt
        assert asking.hint
        assert asking.blanks
        assert not asking.head or {len(row) for row in asking.rows} == {len(asking.head)}
        for blank in asking.blanks:
            assert len(set(blank.options)) == len(blank.options)
            assert [slip for slip in blank.slips if f"slip.{slip}" not in runs[0].job.words] == []
            if isinstance(blank.answer, str | frozenset):
                answers = {blank.answer} if isinstance(blank.answer, str) else blank.answer
                assert {*answers, *blank.ties} <= {*blank.options}
            else:
                assert math.isfinite(blank.answer)


def given_numbers(data):
    """A category, an item or a node counts as its position."""
    match data.kind:
        case "table":
            return np.concatenate([column.values for column in data.columns])
        case "distances":
            return data.matrix
        case "baskets":
            return np.concatenate(data.baskets)
        case "sequences":
            return np.concatenate([event for events in data.sequences for event in events])
        case "series":
            return np.concatenate(data.series)
    return data.links


@every_lesson
@every_size
def test_an_exercise_can_be_worked_by_hand(name, size):
    for seed, run in enumerate(drawn_exercises(name, size, SEEDS)):
        numbers = given_numbers(run.job.data)
        assert len(run.job.data.names) <= FEW_ROWS, seed
        assert np.abs(numbers).max() < 100, seed
        assert np.array_equal(numbers, numbers.round(1)), seed
        assert [bound for bound in run.bounds() if bound.size > bound.most] == [], seed
        assert 4 <= len(key.blanks(run)) <= 120, seed
        assert not run.notes, "A sheet has no room to say that the data or the run was altered."


@every_lesson
@every_size
def test_an_exercise_has_one_solution_which_cannot_be_guessed(name, size):
    for seed, run in enumerate(drawn_exercises(name, size, SEEDS)):
        blanks = key.blanks(run)
        answers = [key.answer(blank) for blank in blanks]
        assert [blank.ties for blank in blanks if blank.ties] == [], seed
        assert len(set(answers)) >= 4, seed
        assert max(map(answers.count, answers)) <= len(answers) * 2 / 3, seed
        assert any(wrong != blank.answer for blank in blanks for wrong in blank.slips.values()), seed


@every_lesson
@every_size
def test_another_seed_gives_another_problem_and_other_answers(name, size):
    runs = drawn_exercises(name, size, SEEDS)
    assert len({encode([run.job.data, run.statement().text]) for run in runs}) >= len(SEEDS) - 1
    assert len({tuple(map(key.answer, key.blanks(run))) for run in runs}) >= len(SEEDS) - 1


@every_lesson
def test_the_large_exercise_is_more_work(name):
    def work(size):
        runs = drawn_exercises(name, size, SEEDS)
        return sum(given_numbers(run.job.data).size + len(key.blanks(run)) for run in runs)

    assert work("exercise-large") > 1.1 * work("exercise-small")


@every_lesson
def test_every_slip_is_met_in_some_run(name):
    page = catalog.page(name)
    slips = {entry["en"] for slip, entry in load(page.files[0]).items() if slip.startswith("slip.")}
    met = set()
    for run in (*drawn_exercises(name, EXERCISES[1], SEEDS), *showcase(name, "en")):
        rows = [row for _, asking in asked(run) for row in question(asking, run.job.words)["rows"]]
        met |= {text for row in rows for cell in row if isinstance(cell, dict) for _, text in cell["slips"]}
        if met and slips <= met:
            return
    pytest.fail(f"No example or exercise meets these slips: {slips - met or 'the lesson has none'}")
