"""The player's grader, in one browser page: on what people type, and on every lesson's questions."""

import pytest

from dm_viz.lesson import catalog
from dm_viz.lesson.job import EXERCISES
from dm_viz.lesson.questions import Blank, Question
from dm_viz.player import files
from dm_viz.recording.encode import encode
from dm_viz.recording.questions import question
from dm_viz.text.words import Words
from tests.lessons.support import solved

SEEDS = range(12)


@pytest.fixture(scope="module")
def grader(browser):
    """Calls one of the module's functions on each list of arguments."""
    page = browser.new_page()
    page.set_content(f'<script type="importmap">{files.import_map()}</script>')
    script = """async ([name, cases]) => {
      const grader = await import("dmviz/grade.js");
      return JSON.parse(cases).map((values) => grader[name](...values));
    }"""
    yield lambda name, cases: page.evaluate(script, [name, encode(cases).decode()])
    page.close()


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
        (2 / 3, ["2/3", "0.67", "0.667", "0.66", "67%", "66.7%", "≈0.67"]),
        (1250, ["1250", "1,250", "1250.0", "1.25e3"]),
        (1.25, ["1,250"]),
        (0.00442, ["0.0044", "0.004", "0.44%"]),
        (149.4, ["149"]),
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
        (0.544, "1", "coarse"),
        (0.544, "0.5", "coarse"),
        (0.544, "0.50", "wrong"),
        (0.3, "0", "coarse"),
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


def test_a_rounded_slip_is_named_and_a_rounding_that_is_also_a_slip_needs_more_digits(grader):
    blank = sent(Blank(10.4))["rows"][0][0] | {"slips": [[108.16, "squared"], [10, "largest gap"]]}
    verdicts = grader("grade", [[blank, text] for text in ("108", "108.2", "10.0", "10", "50")])
    assert [verdict.get("slip") for verdict in verdicts] == ["squared", "squared", "largest gap", None, None]
    assert [verdict["outcome"] for verdict in verdicts[3:]] == ["coarse", "wrong"]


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


def typed(answer):
    return f"{answer:.12e}" if isinstance(answer, float) else answer


def trials(blank):
    """What is given, its outcome, and the slips that may be named."""
    answer, options, slips = blank["answer"], blank["options"], blank["slips"]
    yield typed(answer), "right", [None]
    for tie in blank["ties"]:
        yield tie, "tie" if tie != answer else "right", [None]
    for wrong, _ in slips:
        same = [text for other, text in slips if other == (pytest.approx(wrong) if not options else wrong)]
        yield typed(wrong), *(("wrong", same) if wrong != [] else ("empty", [None]))
    anything = [None, *(text for _, text in slips)]
    if isinstance(answer, float):
        for places in (2, 3, 4):
            if not any(round(answer, places) == pytest.approx(wrong) for wrong, _ in slips):
                yield f"{answer:.{places}f}".replace(".", ",").replace("-", "−"), "right", [None]
        yield typed(answer + 0.2 * abs(answer) + 0.2), "wrong", anything
    elif isinstance(answer, list):
        yield answer[::-1], "right", [None]
        for option in options:
            if changed := sorted(set(answer) ^ {option}):
                yield changed, "wrong", anything
    else:
        for option in set(options) - {answer, *blank["ties"]}:
            yield option, "wrong", anything


@pytest.mark.parametrize("name", catalog.names())
def test_right_answers_and_ties_are_accepted_wrong_ones_refused_and_slips_named(grader, name):
    runs = [solved(name), *(solved(name, size, seed=seed) for size in EXERCISES for seed in SEEDS)]
    asked = [question(one, run.job.words) for run in runs for step in run.steps if (one := run.view.ask(step))]
    blanks = {encode(cell): cell for one in asked for row in one["rows"] for cell in row if isinstance(cell, dict)}
    cases = [(blank, *trial) for blank in blanks.values() for trial in trials(blank)]
    verdicts = grader("grade", [case[:2] for case in cases])
    pairs = zip(cases, verdicts, strict=True)
    assert [(case, got) for case, got in pairs if got["outcome"] != case[2] or got.get("slip") not in case[3]][:3] == []
    assert any(verdict.get("slip") for verdict in verdicts)
