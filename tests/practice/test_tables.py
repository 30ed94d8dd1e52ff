"""Whatever an exam would set has tables, and a refusal names the limit that was passed."""

import json
from pathlib import Path

import pytest

from dm_viz.export.outline import data_grid
from dm_viz.lesson import catalog
from dm_viz.lesson.questions import FIRST_ROUNDS
from dm_viz.recording.questions import question
from dm_viz.recording.worksheet import worksheet
from dm_viz.spec.sizes import PAIRS_BY_HAND
from tests.by_hand import declared, exercises, pasted, problems
from tests.by_hand.association import BREAD
from tests.lessons.support import showcase, solved

KEPT = Path(__file__).with_name("kept")
every_lesson = pytest.mark.parametrize("name", catalog.names())


def sheet(run):
    """As the recording has it, without the cost of the pictures."""
    asked = {str(at): run.ask(step) for at, step in enumerate(run.steps)}
    return worksheet(run, {at: question(one, run.job.words) for at, one in asked.items() if one})


def tables(run):
    return [(step, asked) for step in run.steps if (asked := run.ask(step)) and asked.use != "quiz"]


@every_lesson
def test_the_first_example_the_small_ones_and_exam_problems_have_tables(name):
    first, *others = showcase(name, "en")
    assert len(problems(name)) >= 2
    for run in (first, *(run for run in others if len(run.job.data.names) <= PAIRS_BY_HAND), *problems(name)):
        assert "refusal" not in sheet(run), (run.job.example, run.job.spec.settings)
        assert sum(len(asked.blanks) for _, asked in tables(run)) >= 4


@every_lesson
def test_a_refusal_names_the_size_and_the_limit(name):
    for run in showcase(name, "zh"):
        passed = [bound for bound in run.bounds() if bound.size > bound.most]
        refusal = sheet(run).get("refusal", "")
        assert bool(refusal) == bool(passed), run.job.example
        assert not passed or (f"{passed[0].size:,}" in refusal and str(passed[0].most) in refusal)


@every_lesson
def test_an_exercise_has_nothing_to_skip(name):
    assert [sheet(run)["further"] for run in exercises(name)[::6]] == [[]] * 10


def test_a_long_run_asks_for_its_first_rounds_and_its_result_and_offers_the_rest():
    run = pasted("pagerank", "A,B\nA,C\nB,C\nC,A", max_rounds=7)
    assert [step.round for step, _ in tables(run)] == [1, 2, 3, 4, 5, 6, 7]
    assert [run.steps[at].round for at in sheet(run)["further"]] == list(range(FIRST_ROUNDS + 1, 7))


@pytest.mark.parametrize("settings", [{}, {"min_support": 0.6}])
def test_apriori_asks_for_its_levels_before_the_rules_whose_labels_would_tell(settings):
    *levels, last = [step.kind for step, _ in tables(pasted("apriori", BREAD, **settings))]
    assert {"counted", "kept", "joined"} <= set(levels)
    assert last == "split" not in levels


def test_more_rounds_take_over_the_working_of_fewer():
    short, long = (sheet(solved("pagerank", "mmds-hits", max_rounds=rounds))["keys"] for rounds in (2, 5))
    assert short[0] in long[1:]


@pytest.mark.parametrize("name", sorted(path.stem for path in KEPT.glob("*.json")))
def test_working_stored_by_the_first_release_is_found(name):
    """The file has the key under which that release kept the working of each of these runs."""
    stored = json.loads((KEPT / f"{name}.json").read_text(encoding="utf-8"))
    assert stored
    for example, settings, key in stored:
        assert key in sheet(solved(name, example, **settings))["keys"], (example, settings)


def test_every_student_and_problem_belongs_to_a_lesson():
    assert {*declared("STUDENTS"), *declared("PROBLEMS"), *declared("REACH")} <= set(catalog.names())


def test_a_sample_is_shown_as_the_problems_data():
    run = solved("kmeans", "iris", sample=12)
    assert "refusal" not in sheet(run)
    assert [row[0] for row in data_grid(run.job).rows] == list(run.job.samples.names)
