"""The docs say what the product does."""

import re
import shlex
import shutil
from urllib.parse import parse_qsl

import pytest

from dm_viz.cli import main
from dm_viz.lesson import catalog
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.queries import from_query
from dm_viz.paths import ASSETS, ROOT
from dm_viz.spec.request import RunSpec
from tests.reference import PAGE, reference

DOCS = {path: path.read_text(encoding="utf-8") for path in (*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"))}
TEXT = "\n".join(DOCS.values())
SHOWN = re.findall(r"(?m)(?:^ *|`)(?:uv run )?dmviz ((?:list|run|export|exercises|site) [^`\n#]+)", TEXT)
COMMANDS = sorted({line.strip() for line in SHOWN if not re.search(r"LESSON|\[|^\w+ --json$", line)})


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_that_the_docs_show(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ASSETS / "examples" / "weather-nominal.csv", "mine.csv")
    shutil.copy(next((ROOT / "tests" / "classroom" / "kept").glob("*.json")), "lecture.dmviz.json")
    (tmp_path / "survey.csv").write_text("age,grade\n20,1\n-999,2\n40,2\n22,1\n", encoding="utf-8")
    words = shlex.split(command)
    # The whole site is slow to write, so one lesson stands for it.
    main([words[0], "kmeans", *words[1:]] if words[0] == "site" else words)
    assert (tmp_path / words[words.index("-o") + 1]).exists() if "-o" in words else capsys.readouterr().out


@pytest.mark.parametrize(("lesson", "query"), sorted(set(re.findall(r"(?m)(?:^ +|`)/([a-z0-9-]+)\?([^\s`]+)", TEXT))))
def test_a_link_that_the_docs_show(lesson, query):
    link = from_query(lesson, dict(parse_qsl(query)), "en")
    assert link.problems == []
    assert load_job(link.spec).has_data


def test_the_table_of_conventions_names_real_settings():
    rows = re.findall(r"(?m)^\| `([a-z0-9-]+)`(.*)", DOCS[ROOT / "docs" / "conventions.md"])
    assert {lesson for lesson, _ in rows} >= set(catalog.names()) - {"bagging", "adaboost"}
    for lesson, row in rows:
        assert set(re.findall(r"`(\w+)=", row)) <= load_job(RunSpec(lesson)).texts.keys()


def test_the_reference_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run python -m tests.reference"


def test_the_readme_lists_every_lesson():
    assert [name for name in catalog.names() if f"`{name}`" not in DOCS[ROOT / "README.md"]] == []


def test_files_that_the_docs_link_to_exist():
    targets = [(path, target) for path, text in DOCS.items() for target in re.findall(r"\]\(([^)#:]+)[)#]", text)]
    assert [target for path, target in targets if not (path.parent / target).exists()] == []


def test_the_page_on_homework_warns_that_the_app_solves_any_sheet():
    assert "DMViz solves any sheet" in " ".join(DOCS[ROOT / "docs" / "practice.md"].split())
