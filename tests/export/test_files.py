"""The worked solution in each format, and the command that writes it."""

import json
import re
from html import escape, unescape
from xml.etree import ElementTree

import numpy as np
import pytest
from math_core import LatexToMathML

import dm_viz
from dm_viz.cli import main
from dm_viz.data import examples
from dm_viz.export import markdown, outline, paper
from dm_viz.export.picture import picture
from dm_viz.intake import from_python
from dm_viz.lesson import catalog
from dm_viz.text import tex
from dm_viz.views.grid import shown
from tests.export.support import NAMES, awkward_table
from tests.lessons.support import solved


@pytest.mark.parametrize("name", catalog.names())
def test_every_lesson_prints_all_its_steps_with_a_few_pictures(name):
    run = solved(name, "exercise-small", "zh")
    page, notes = paper.worked(run), markdown.worked(run)
    for step in run.steps:
        text = run.explain(step).text
        assert escape(text) in page
        assert markdown.text(text) in notes
    assert 1 <= page.count('class="dm-picture"') <= outline.PICTURES
    assert outline.passages(run, 1)[-1].plots
    formulas = re.findall(r"^\$\$\n(.*)\n\$\$$", notes, re.MULTILINE)
    assert len(formulas) == notes.count("$$") / 2 > 0
    for formula in formulas:
        LatexToMathML().convert_with_local_state(formula, displaystyle=True)
    assert not re.search("[\U000f0000-\U000f007f]", page + notes)
    drawn = picture(run, "end")
    assert len(ElementTree.fromstring(drawn))
    assert not re.search(r"var\(|color-mix", drawn)


@pytest.mark.parametrize(
    ("lesson", "example", "row"),
    [
        ("kmeans", "han-kmeans", ["A1", "2", "10"]),
        ("agnes", "mao-pam", ["A", "0", "1", "2", "2", "3"]),
        ("apriori", "han-allelectronics", ["T100", "I1, I2, I5"]),
        ("pagerank", "mmds-spider-trap", ["A", "B, C, D"]),
    ],
)
def test_each_kind_of_data_is_a_table(lesson, example, row):
    grid = outline.data_grid(solved(lesson, example).job)
    assert list(grid.rows[0]) == row
    assert len(grid.head) == len(row)
    assert len(grid.rows) == len(examples.load(example, "en").names)


def test_a_table_that_is_cut_says_so():
    data = from_python(np.random.default_rng(0).random((230, 20)), ["table"])
    grid = outline.data_grid(solved("kmeans", data).job)
    assert (len(grid.rows), len(grid.head)) == (200, 17)
    assert "200 of 230 rows" in grid.foot
    assert "16 of 20 columns" in grid.foot


def test_held_out_rows_are_marked():
    job = solved("cart", "iris", test=0.2).job
    assert {row[0] for row in outline.data_grid(job).rows if row[-1] == "✓"} == set(job.samples.test_names)


def test_a_table_that_steps_repeat_is_printed_once():
    run = solved("kmeans", "han-kmeans")
    grids = [passage.explanation.grid for passage in outline.passages(run) if passage.explanation.grid]
    assert sum(shown(grid.head[0]) == "distance to" for grid in grids) == 4


@pytest.mark.parametrize("lesson", ["kmeans", "c45"])
def test_names_stay_text_in_markdown(lesson):
    notes = markdown.worked(solved(lesson, from_python(awkward_table(), ["table"]), target=NAMES[1]))
    assert not re.search(r"<[/!a-z]|(?<!\\)\]\(x|(?<!\\)\\input", notes)
    first_row = next(line for line in notes.splitlines() if line.startswith(r"| \[link"))
    cells = re.split(r"(?<!\\)\|", first_row)[1:-1]
    assert [unescape(re.sub(r"\\(.)", r"\1", cell)).strip() for cell in cells] == [NAMES[1], "2", "3", NAMES[2]]


@pytest.mark.parametrize("name", NAMES)
def test_any_name_makes_a_valid_formula(name):
    formula = markdown.latex(f"X_{tex.text(name)}")
    markup = LatexToMathML().convert_with_local_state(formula, displaystyle=True)
    letters = re.sub(r"<.*?>|&(lt|gt|amp|nbsp);", "", markup)
    assert re.findall(r"[a-z西瓜]", letters) == re.findall(r"[a-z西瓜]", name)
    assert not re.search(r"(?<!\\)[$%]", formula)


@pytest.mark.parametrize(
    ("file", "start", "part"),
    [
        ("run.HTML", "<!doctype html>", "dm-plotly"),
        ("run.print.html", "<!doctype html>", "求解过程"),
        ("run.md", "# k-means 聚类", r"\sqrt{"),
        ("run.txt", "k-means 聚类", "√"),
        ("run.svg", "<svg", "μ₂"),
        ("run.json", "{", '"labels"'),
    ],
)
def test_the_ending_picks_the_format_on_the_command_line_and_in_python(tmp_path, file, start, part):
    path = tmp_path / "new" / file
    main(["export", "kmeans", "--example", "han-kmeans", "--set", "k=2", "--lang", "zh", "-o", str(path)])
    dm_viz.run("kmeans", "han-kmeans", k=2, lang="zh").save(tmp_path / file)
    content = path.read_text(encoding="utf-8")
    assert content.startswith(start)
    assert part in content
    assert path.read_bytes() == (tmp_path / file).read_bytes()
    assert start != "{" or json.loads(content)["settings"]["k"] == 2


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("export kmeans -o out.pdf", ".print.html"),
        ("export kmeans --step 999 -o out.html", "no step 999"),
        ("export kmeans --step -1 -o out.html", "from 1"),
        ("export kmeans --set k=0 -o out.html", "k cannot be"),
        ("site nothing -o out", "no lesson"),
    ],
)
def test_a_bad_request_gets_one_line_and_writes_nothing(tmp_path, monkeypatch, capsys, command, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        main(command.split())
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_a_problem_prints_only_the_columns_that_its_run_uses():
    assert outline.data_grid(solved("cart", "watermelon-3").job).head == ["", "density", "sugar", "good melon"]
