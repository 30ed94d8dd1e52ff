"""What is downloaded has the language, the names and the numbering of the screen."""

import csv
import io
import re
from itertools import groupby

import numpy as np
import pytest

from dm_viz.export import markdown, outline
from dm_viz.export.results import data_table, result_table
from dm_viz.intake import read
from dm_viz.intake.writing import to_rows
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import numeric_table
from dm_viz.lesson.loading import load_job
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import LANGUAGES
from tests.lessons.support import on_screen, plain, solved

every_lesson = pytest.mark.parametrize("name", catalog.names())
both_languages = pytest.mark.parametrize("lang", LANGUAGES)
CHINESE = re.compile("[一-鿿]")


def tables(text):
    return [list(rows) for filled, rows in groupby(csv.reader(io.StringIO(text)), bool) if filled]


def cells(text):
    return [cell for table in tables(text) for row in table for cell in row]


def jobs(name, lang):
    """Every stored example, and one that is generated."""
    every = [load_job(RunSpec(name, example.name, lang=lang)) for example in catalog.page(name).lesson.examples]
    return [job for job in every if not job.is_generated] + [job for job in every if job.is_generated][:1]


def untranslated(job, texts):
    """The names that the screen shows in another way."""
    hidden = job.data.glossary.keys() - job.data.glossary.values()
    return {word for text in texts for word in re.split(r'[\s,，、=:\[\]"{}（）]+', text) if word in hidden}


@every_lesson
@both_languages
def test_downloads_are_in_the_language_on_display(name, lang):
    for job in jobs(name, lang):
        values = [value for _, value in outline.settings(job)]
        texts = [*cells(data_table(job)), *cells(result_table(job.spec)), *values]
        assert untranslated(job, texts) == set(), job.example
        if lang == "en":
            assert [text for text in texts if CHINESE.search(text)] == [], job.example
        else:
            names = {cell for row in to_rows(job.data) for cell in row} - {"id", "source", "target"}
            english = {
                word for text in texts for word in re.findall("(?<![A-Za-z])[a-z]{3,}", text) if text not in names
            }
            assert english <= {"base", "inf", "means", "min", "max", "tanh"}, job.example


def test_a_worked_solution_in_english_has_no_chinese():
    assert not CHINESE.search(markdown.worked(solved("c45", "watermelon-2-alpha")))
    assert not CHINESE.search(markdown.worked(solved("random-forest", "watermelon-given")))


@every_lesson
@both_languages
def test_downloaded_data_can_be_uploaded_again(name, lang):
    for job in jobs(name, lang):
        text = data_table(job)
        again = read(text.encode("utf-8-sig"), "data.csv", [job.data.kind]).data
        assert len(again.names) == len(job.data.names), job.example
        assert sorted(map(sorted, to_rows(again)[1:])) == sorted(map(sorted, tables(text)[0][1:])), job.example


def numbers_in(value):
    if isinstance(value, dict | list):
        return {x for part in (value.values() if isinstance(value, dict) else value) for x in numbers_in(part)}
    return {value} if isinstance(value, float) and not value.is_integer() else set()


@every_lesson
def test_the_result_has_every_figure_that_a_program_gets_at_full_precision(name):
    written = set(cells(result_table(RunSpec(name))))
    assert {repr(x) for x in numbers_in(plain(solved(name).view.result()))} <= written


@pytest.mark.parametrize("name", ["agnes", "diana", "bisecting-kmeans"])
def test_a_hierarchy_is_written_in_the_names_on_screen(name):
    points = numeric_table(np.array([[0], [1], [10], [13], [30]]))
    run = solved(name, points, k=3)
    rows, tree, *_ = tables(result_table(run.job.spec))
    assert all(cluster in on_screen(run) for cluster in {*(row[-1] for row in rows[1:]), *(row[0] for row in tree[1:])})
    if name == "agnes":
        assert [row[-1] for row in rows[1:]] == ["G₁", "G₁", "G₂", "G₂", "5"]
        assert [row[:4] for row in tree[1:3]] == [["G₁", "1", "2", "1"], ["G₂", "3", "4", "3"]]
    else:
        assert tree[1][:3] == ["G₀", "G₁", "G₂"]
        assert [len(list(same)) for _, same in groupby(row[-1] for row in rows[1:])] == [2, 2, 1]


def test_clusters_stand_beside_their_rows_and_count_from_one():
    rows, centres, _ = tables(result_table(RunSpec("kmeans", "han-kmeans")))
    assert rows[:3] == [["id", "x", "y", "cluster"], ["A1", "2", "10", "1"], ["A2", "2", "5", "3"]]
    assert centres[3] == ["μ₃", "1.5", "3.5"]


def test_the_result_says_what_was_done_to_the_data():
    assert "scaled to 0–1" in tables(result_table(RunSpec("kmeans", "", {"scale": "true"})))[-1][0][0]
