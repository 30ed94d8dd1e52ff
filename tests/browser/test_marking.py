"""Both sides of marking, on every lesson's examples, exam problems and exercises, with the player's own grader."""

from functools import cache
from typing import NamedTuple

import pytest

from dm_viz.lesson import catalog
from dm_viz.lesson.questions import Blank
from dm_viz.recording.questions import question
from tests.browser.answering import sent_numbers
from tests.by_hand import all_runs, asked, declared, exercises, numeric, r
from tests.by_hand.points import plainly

every_lesson = pytest.mark.parametrize("name", catalog.names())


class Case(NamedTuple):
    where: str
    blank: Blank
    sent: dict
    by_hand: float
    neighbours: list
    is_exercise: bool


@cache
def cases(name):
    """Every blank. A student is needed only where a lesson says that rounding on the way matters."""
    student, found = declared("STUDENTS").get(name, lambda run: {}), []
    for run in all_runs(name):
        questions = asked(run)
        typed = student(run) if questions else {}
        for step, one in questions.items():
            where = f"{run.job.example or run.job.data.names} {run.job.spec.settings} {step.kind} {step.round}"
            answers = [float(blank.answer) for blank in numeric(one)]
            assert step in typed or all(blank.worked is None for blank in one.blanks), where
            by_hand = iter([got for got, _ in zip(typed.get(step, answers), answers, strict=True)] if answers else [])
            sent = (cell for row in question(one, run.job.words)["rows"] for cell in row if isinstance(cell, dict))
            for blank, cell in zip(one.blanks, sent, strict=True):
                got = None if blank.options else next(by_hand)
                found.append(Case(where, blank, cell, got, answers[:12], run in exercises(name)))
    return found


def numbers(name):
    found = [case for case in cases(name) if not case.blank.options]
    assert found
    return found


def graded(grader, trials):
    """Each trial is a case and what is typed."""
    verdicts = grader("grade", [[case.sent, given] for case, given in trials])
    return [(case, given, verdict) for (case, given), verdict in zip(trials, verdicts, strict=True)]


def shown(results):
    return [(case.where, case.sent["answer"], case.sent.get("room"), given, got) for case, given, got in results][:5]


def three(value):
    return f"{r(value):.3f}"


@every_lesson
def test_a_student_who_keeps_three_decimals_is_always_right(grader, name):
    """Unless their figure is a slip's too, which is rare and costs no mark."""
    trials = [(case, three(case.by_hand)) for case in numbers(name)]
    doubted = [result for result in graded(grader, trials) if result[2]["outcome"] != "right"]
    assert len(doubted) <= 0.003 * len(trials), shown(doubted)
    for case, given, verdict in doubted:
        assert (verdict["outcome"], case.is_exercise) == ("coarse", False), case.where
        assert given in [three(wrong) for wrong, _ in case.sent["slips"]], case.where


@every_lesson
def test_the_answer_is_right_with_three_decimals_or_more(grader, name):
    trials = [(case, f"{case.blank.answer:{form}}") for case in numbers(name) for form in (".3f", ".4f", ".12e")]
    assert shown(result for result in graded(grader, trials) if result[2]["outcome"] != "right") == []


@pytest.mark.parametrize("name", ["em", "em-coins", "fuzzy-cmeans", "naive-bayes", "svm", "knn"])
def test_a_student_who_rounds_small_figures_away_is_asked_for_digits_before_losing_a_mark(grader, name):
    firsts = []
    for run in all_runs(name):
        questions = asked(run)
        with plainly():
            typed = declared("STUDENTS")[name](run) if questions else {}
        for left_out in ("quiz", "sheet"):
            trials = [
                [cell, three(figure)]
                for step, one in questions.items()
                if one.use != left_out
                for cell, figure in zip(sent_numbers(run, one), typed.get(step, []), strict=False)
            ]
            outcomes = (verdict["outcome"] for verdict in grader("grade", trials))
            firsts.append((next((one for one in outcomes if one != "right"), "right"), run.job.spec))
    assert [spec for outcome, spec in firsts if outcome == "wrong"] == []


@pytest.mark.parametrize("name", ["em", "em-coins", "fuzzy-cmeans"])
def test_a_number_a_tenth_out_is_never_right_where_rounding_adds_up(grader, name):
    trials = [
        (case, three(case.blank.answer + off * max(1, abs(case.blank.answer))))
        for case in numbers(name)
        for off in (-0.1, 0.1)
    ]
    assert shown(result for result in graded(grader, trials) if result[2]["outcome"] == "right") == []


@every_lesson
def test_the_lessons_own_students_work_out_the_same_number_as_the_algorithm(name):
    for case in numbers(name):
        if case.blank.worked is not None:
            assert case.blank.worked[0] == pytest.approx(case.blank.answer, rel=1e-5, abs=1e-7), case.where


@every_lesson
def test_a_slip_is_wrong_and_is_named(grader, name):
    trials = [
        (case, wrong if case.blank.options else f"{wrong:.12e}")
        for case in cases(name)
        for wrong, _ in case.sent["slips"]
        if wrong != []
    ]
    assert trials

    def is_named(case, given, verdict):
        given = given if case.blank.options else pytest.approx(float(given))
        return verdict.get("slip") in [text for wrong, text in case.sent["slips"] if wrong == given]

    assert shown(result for result in graded(grader, trials) if not is_named(*result)) == []


@every_lesson
def test_a_guess_of_0_or_1_is_not_right_and_costs_the_mark(grader, name):
    trials = [(case, guess) for case in numbers(name) for guess in "01" if r(case.blank.answer) != int(guess)]
    results = graded(grader, trials)
    assert shown(result for result in results if result[2]["outcome"] == "right") == []
    excused = [result for result in results if result[2]["outcome"] != "wrong" and result[0].is_exercise]
    assert shown(result for result in excused if abs(result[0].blank.answer - int(result[1])) > 0.005) == []


@every_lesson
def test_a_rounded_slip_or_a_neighbouring_value_is_not_right_in_an_exercise(grader, name):
    """Only where three decimals cannot tell the two apart, which must be rare."""
    reach, trials = declared("REACH").get(name, 0.01), []
    for case in numbers(name):
        answer = case.blank.answer
        off = reach * max(1, abs(answer))
        wrong = [*(wrong for wrong, _ in case.sent["slips"]), *case.blank.rivals, *case.neighbours]
        wrong += [answer - 1.001 * off, answer + 1.001 * off]
        trials += [(case, three(value)) for value in wrong if case.is_exercise and r(value) != r(answer)]
    passed = [result for result in graded(grader, trials) if result[2]["outcome"] == "right"]
    far = [one for one in passed if abs(float(one[1]) - one[0].blank.answer) > 0.5 * reach * max(1, abs(float(one[1])))]
    assert shown(far) == []
    assert len(passed) <= 0.005 * len(trials), shown(passed)


@every_lesson
def test_a_choice_is_right_only_if_it_is_the_answer_or_ties_with_it(grader, name):
    trials, expected = [], []
    for case in cases(name):
        answer, options = case.sent["answer"], case.sent["options"]
        if isinstance(answer, list):
            changed = [other for option in options[:12] if (other := sorted(set(answer) ^ {option}))]
            trials += [(case, given) for given in (answer[::-1], *changed)]
            expected += ["right", *["wrong"] * len(changed)]
        else:
            trials += [(case, option) for option in options]
            expected += ["right" if o == answer else "tie" if o in case.sent["ties"] else "wrong" for o in options]
    results = zip(graded(grader, trials), expected, strict=True)
    assert shown(result for result, outcome in results if result[2]["outcome"] != outcome) == []
