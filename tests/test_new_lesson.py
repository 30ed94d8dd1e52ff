"""The lesson that docs/adding-an-algorithm.md builds is whole, and needs no edit to any other code."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from scipy.stats import zscore

from dm_viz.paths import ROOT
from tests import books

GUIDE = (ROOT / "docs" / "adding-an-algorithm.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"(?ms)^`([\w/.]+)`\n\n```\w+\n(.*?)^```", GUIDE))
SHARED = ["test_every_lesson.py", "test_exercises.py", "test_extremes.py", "test_shape.py", "test_words.py"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    for folder in ("assets", "dm_core", "dm_viz", "pages", "tests"):
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copy(ROOT / "pyproject.toml", root)
    for name, text in FILES.items():
        assert not (root / name).exists()
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def python(project, *arguments):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    done = subprocess.run(
        [sys.executable, "-m", *arguments], cwd=project, env=env, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_it_passes_the_shared_checks(project):
    report = python(project, "pytest", "-n0", "-v", "-k", "z-score", *(f"tests/lessons/{name}" for name in SHARED))
    assert {name for name in SHARED if re.search(f"{name}::.* PASSED", report)} == set(SHARED)


def test_the_command_runs_it(project):
    result = json.loads(python(project, "dm_viz", "run", "z-score", "--json"))["result"]
    assert result == {"scores": pytest.approx(zscore(books.table("far-point")["x"]).tolist()), "outliers": ["Z"]}
