"""The player's grader, in one browser page, on what people type."""

import numpy as np
import pytest

from dm_viz.lesson import catalog
from dm_viz.lesson.hand import ROUNDERS, STUDENTS
from dm_viz.lesson.questions import Blank, Question
from dm_viz.recording.questions import question
from dm_viz.text.words import Words


def sent(*blanks):
    return question(Question("?", [blanks], "hint"), Words("en"))


def outcome(grader, blank, given):
    return grader("grade", [[sent(blank)["rows"][0][0], given]])[0]["outcome"]


@pytest.mark.parametrize(
    ("answer", "spellings"),
    [
        (0.75, ["0.75", ".75", "0,75", "3/4", " 3 / 4 ", "75%", "75 %", "+0.75", "7.5e-1", "¾", "1.5/2", "=3/4"]),
        (0.75, ["０．７５", "０，７５", "０。７５", "３／４", "７５％"]),
        (-1.5, ["-1.5", "−1.5", "– 1,5", "－１．５", "-3/2", "−1 1/2", "-1½", "−150%"]),
        (20**0.5, ["4.47", "4.472", "4.5", "√20", "2√5", "2*sqrt(5)", "10/√5"]),
        (2 / 3, ["2/3", "0.67", "0.667", "0.666", "67%", "66.7%", "≈0.67"]),
        (1250, ["1250", "1,250", "1250.0", "1.25e3"]),
        (1.25, ["1,250"]),
        (0.00442, ["0.0044", "0.004", "0.44%"]),
        (0.0004, ["0.000", "0.0004", "4e-4"]),
        (0.9996, ["1", "1.000", "0.999"]),
    ],
)
def test_a_right_number_is_accepted_however_it_is_written(grader, answer, spellings):
    assert {text: outcome(grader, Blank(answer), text) for text in spellings} == dict.fromkeys(spellings, "right")


@pytest.mark.parametrize(
    ("answer", "text", "expected"),
    [
        (0.75, "75", "wrong"),
        (0.75, "-0.75", "wrong"),
        (0.75, "0.78", "wrong"),
        (5, "5.01", "wrong"),
        (149, "1.5e2", "wrong"),
        (0.544, "1", "wrong"),
        (0.247, "0", "wrong"),
        (0.94, "1", "wrong"),
        (0.97, "1.0", "wrong"),
        (0.996, "1.00", "coarse"),
        (0.0004, "0", "wrong"),
        (5.099, "5", "wrong"),
        (149.4, "149", "coarse"),
        (0.25, "0.251", "wrong"),
        (0.152, "0.141", "wrong"),
        (2 / 3, "0.66", "wrong"),
        (0.544, "0.5", "coarse"),
        (0.544, "0.50", "wrong"),
        (0, " ", "empty"),
    ],
)
def test_other_numbers_are_not(grader, answer, text, expected):
    assert outcome(grader, Blank(answer), text) == expected


@pytest.mark.parametrize(
    "text",
    ["30+2", "3 2", "3²", "0x20", "1/0", "0/0", "64/2/1", "3.2.0", "NaN", "Infinity", "1e999", "-", "%", "√", "9" * 99],
)
def test_anything_but_one_number_is_unreadable(grader, text):
    assert outcome(grader, Blank(32), text) == "unreadable"


def test_typed_text_is_not_run(grader):
    assert outcome(grader, Blank(32), "(() => 32)()") == "unreadable"


def test_a_slip_is_named_however_it_is_rounded(grader):
    blank = sent(Blank(10.4))["rows"][0][0] | {"slips": [[108.16, "squared"], [10, "largest gap"]]}
    verdicts = grader("grade", [[blank, text] for text in ("108", "108.2", "10.0", "10", "50")])
    assert [verdict.get("slip") for verdict in verdicts] == ["squared", "squared", "largest gap", "largest gap", None]


def test_the_room_stops_short_of_a_rival(grader):
    worked = 0.148 + np.append(np.zeros(ROUNDERS), np.linspace(-0.004, 0.004, STUDENTS - ROUNDERS))
    alone, beside = Blank(0.148, worked=worked), Blank(0.148, worked=worked, rivals=[0.151])
    assert [outcome(grader, alone, text) for text in ("0.151", "0.15", "0.145")] == ["right"] * 3
    assert [outcome(grader, beside, text) for text in ("0.151", "0.149", "0.145")] == ["coarse", "right", "right"]
    assert [outcome(grader, Blank(0.148, rivals=[0.151]), text) for text in ("0.151", "0.15")] == ["wrong", "coarse"]


def test_a_figure_that_rounding_really_gives_passes_and_more_digits_tell_it_from_a_rival(grader):
    blank = Blank(0.1483, worked=np.full(STUDENTS, 0.149), rivals=[0.14912])
    assert [outcome(grader, blank, text) for text in ("0.149", "0.14912", "0.1483")] == ["right", "wrong", "right"]


def test_a_slips_figure_is_right_only_if_rounding_usually_gives_it(grader):
    seldom, usually = np.full(STUDENTS, 0.5), np.full(STUDENTS, 0.504)
    seldom[5:7] = 0.504, 0.506
    blanks = [Blank(0.5, worked=worked, slips={"ln": 0.5041}) for worked in (seldom, usually)]
    cells = [question(Question("?", [[blank]], ""), catalog.page("id3").words("en"))["rows"][0][0] for blank in blanks]
    verdicts = grader("grade", [[cell, text] for cell in cells for text in ("0.504", "0.503")])
    assert [verdict["outcome"] for verdict in verdicts] == ["coarse", "right", "right", "right"]


def test_a_figure_that_rounding_takes_far_out_costs_no_mark_and_does_not_widen_the_room(grader):
    blank = Blank(0.805, worked=np.append(np.full(STUDENTS - 2, 0.805), [0.667, 1]))
    expected = {"0.667": "coarse", "1.000": "coarse", "1": "wrong", "0.750": "wrong", "0.805": "right"}
    assert {text: outcome(grader, blank, text) for text in expected} == expected


def test_two_decimal_working_is_told_to_keep_three(grader):
    assert grader("grade", [[sent(Blank(0.1559))["rows"][0][0], "0.15"]]) == [{"outcome": "wrong", "rough": True}]


def test_a_table_points_to_its_first_fault_and_excuses_what_follows_a_tie(grader):
    table = sent(Blank(1), Blank("A", "ABC", ties=["B"]), Blank(2), Blank(frozenset(), "AB"))
    tries = [["1", "A", "2", []], ["", "C", "9", []], ["1", "B", "9", []], ["1", "", "2", []], ["1", "A", "2", ["A"]]]
    marks = [(m["solved"], m["fault"], m["gap"], m["missed"]) for m in grader("mark", [[table, one] for one in tries])]
    assert marks == [
        (True, -1, -1, False),
        (False, 1, 0, True),
        (False, 2, -1, False),
        (False, -1, 1, False),
        (False, 3, -1, True),
    ]
