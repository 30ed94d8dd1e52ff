"""Homework: the sheets differ, hold no answers, and agree with their solutions and the spreadsheet."""

import csv
import html
import re
from dataclasses import replace

import pytest

from dm_viz.cli import main
from dm_viz.export import paper
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import numeric_table
from dm_viz.lesson.lesson import EXERCISES, Exercise
from dm_viz.lesson.loading import exercise
from dm_viz.practice import key, sheets
from dm_viz.practice.homework import MOST, exercises, homework
from dm_viz.recording.record import recording
from dm_viz.text.words import InputError
from tests.lessons.support import solved

every_lesson = pytest.mark.parametrize("name", catalog.names())


def articles(content):
    return re.findall("<article>(.*?)</article>", content.decode(), re.DOTALL)


@every_lesson
def test_sixty_sheets_have_different_answers_and_differ_only_in_their_problems(name):
    runs = list(exercises(name, EXERCISES[0], 60, 1, "en"))
    assert len({tuple(map(key.answer, key.blanks(run))) for run in runs}) == 60
    (frame,) = {sheets.sheet(run, 1).replace(paper.problem(run), "") for run in runs}
    assert not re.search("href|seed|<svg|<table", frame)


@every_lesson
def test_the_files_agree_with_the_exercises_that_their_seeds_open(name):
    files = homework(name, EXERCISES[1], 2, 5, "zh")
    _, *rows = csv.reader(files["answers.csv"].decode("utf-8-sig").splitlines())
    pages = zip(articles(files["sheets.html"]), articles(files["solutions.html"]), strict=True)
    for number, (sheet, solution) in enumerate(pages, 1):
        own = [dict(zip(key.COLUMNS, row, strict=True)) for row in rows if row[0] == str(number)]
        run = solved(name, EXERCISES[1], "zh", seed=own[0]["seed"])
        assert run.statement().text in html.unescape(sheet)
        assert own[0]["seed"] not in sheet
        assert own[0]["seed"] in solution
        assert "<svg" in solution
        for row, blank in zip(own, key.blanks(run), strict=True):
            if blank.options:
                assert row["answer"].removeprefix("'") == key.answer(blank)
            else:
                assert float(row["answer"]) == pytest.approx(blank.answer, rel=1e-5, abs=1e-12)
    assert number == 2


@every_lesson
def test_working_is_kept_under_the_same_key_in_both_languages(name):
    requests = (("en", 0), ("zh", 0), ("en", 1))
    keys = [recording(solved(name, EXERCISES[0], lang, seed=seed))["worksheet"]["keys"] for lang, seed in requests]
    assert keys[0] == keys[1] != keys[2]


def test_a_seed_gives_the_same_sheets_and_more_are_added_at_the_end():
    few, more, other = (homework("kmeans", EXERCISES[0], *asked, "en") for asked in ((2, 7), (3, 7), (3, 8)))
    assert articles(few["sheets.html"]) == articles(more["sheets.html"])[:2]
    assert not {*articles(more["sheets.html"])} & {*articles(other["sheets.html"])}


def test_a_lesson_that_runs_out_of_exercises_says_so(monkeypatch):
    page, data = catalog.page("kmeans"), numeric_table([[0, 0], [1, 1], [5, 5]], "ABC")
    only = Exercise(lambda *_: (data, {"start": "A,B"}), lambda *_: True)
    monkeypatch.setitem(vars(page), "lesson", replace(page.lesson, exercise=only))
    monkeypatch.setattr("dm_viz.lesson.loading.exercise", exercise.__wrapped__)
    with pytest.raises(InputError, match="Only 1 different"):
        homework("kmeans", EXERCISES[0], 2, 0, "en")


def test_the_command_writes_three_files(tmp_path, capsys):
    main(["exercises", "id3", "--count", "4", "--seed", "9", "--size", "large", "--lang", "zh", "-o", str(tmp_path)])
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == homework("id3", EXERCISES[1], 4, 9, "zh")
    assert "4 份作业" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("kmeans --count 0", f"from 1 to {MOST}"),
        (f"kmeans --count {MOST + 1}", f"from 1 to {MOST}"),
        ("kmeans --seed -1", "seed"),
        ("kmeans --size huge", "--size"),
        ("k-mean", "kmeans"),
    ],
)
def test_bad_requests_get_one_line_and_no_files(line, told, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["exercises", *line.split(), "-o", str(tmp_path / "out")])
    (message,) = capsys.readouterr().err.splitlines()
    assert told in message
    assert not (tmp_path / "out").exists()
