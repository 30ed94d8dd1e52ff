"""The dmviz command."""

import json
import subprocess
import sys

import pytest

from dm_viz.cli import main
from dm_viz.lesson import catalog


@pytest.fixture
def dmviz(capsys):
    def run(line, *more):
        main([*line.split(), *map(str, more)])
        return capsys.readouterr().out

    return run


def test_list_names_every_lesson_and_its_examples(dmviz):
    listed = json.loads(dmviz("list --json"))
    assert sorted(lesson["name"] for lesson in listed) == sorted(catalog.names())
    assert all(lesson["examples"] for lesson in listed)
    assert len(dmviz("list").splitlines()) == len(listed)
    assert "start=A1,B1,C1" in dmviz("list kmeans")


def test_run_prints_the_working_in_either_language(dmviz):
    assert "= (6.5, 5.25)" in dmviz("run kmeans --example han-kmeans")
    assert "算法收敛" in dmviz("run kmeans --lang zh")


def test_run_json_has_the_public_names(dmviz, tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("name;u;v\np;0,5;0\nq;0;1\nr;9;9\n", encoding="utf-8")
    solution = json.loads(dmviz("run kmeans --json --set k=2 start=p,r --set scale=false --data", path))
    assert solution["lesson"] == "kmeans"
    assert {"k": 2, "scale": False}.items() <= solution["settings"].items()
    assert {"rows": 3, "features": ["u", "v"], "target": None}.items() <= solution["data"].items()
    assert solution["steps"][0].keys() == {"kind", "text", "values"}
    assert solution["result"]["labels"] == [0, 0, 1]
    assert solution["result"]["centres"][0] == [0.25, 0.5]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("run kmean", "no lesson “kmean”"),
        ("run kmeans --example ../iris", "no example"),
        ("run kmeans --set k=0", "whole number from 1 to 30"),
        ("run kmeans --set k=9", "--set k=8"),
        ("run kmeans --set k=x --lang zh", "整数"),
        ("run kmeans --set kk=2", "not a setting"),
        ("run kmeans --set k", "NAME=VALUE"),
        ("run kmeans --data nowhere.csv", "nowhere.csv"),
        ("run kmeans --example mmds-hits", "takes a table"),
        ("--port 70000", "port"),
        ("dance", "invalid choice"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(line, told, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(line.split())
    printed = capsys.readouterr()
    assert (stopped.value.code, printed.out, len(printed.err.splitlines())) == (2, "", 1)
    assert told in printed.err


def test_run_does_not_import_streamlit():
    program = "import sys; from dm_viz.cli import main; main(['run', 'kmeans']); sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=False).returncode == 0


def test_an_interrupt_ends_quietly(dmviz, capsys, monkeypatch):
    def interrupted(job):
        raise KeyboardInterrupt

    monkeypatch.setattr("dm_viz.cli.solving.solve", interrupted)
    with pytest.raises(SystemExit, match="130"):
        dmviz("run kmeans")
    assert capsys.readouterr().err == ""
