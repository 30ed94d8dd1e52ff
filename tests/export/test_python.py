"""dm_viz.run, and the code that the docs show."""

import doctest
import importlib
import re
import subprocess
import sys

import numpy as np
import pytest

import dm_viz
from dm_viz.paths import ROOT
from tests.export.support import notebook_outputs

GUIDE = ROOT / "docs/python.md"
POINTS = [[0, 0.5], [1, -0.5], [8, 5.5], [9.5, 4.5]]


def test_the_guide_prints_what_it_says():
    outcome = doctest.testfile(str(GUIDE), module_relative=False, encoding="utf-8", optionflags=doctest.ELLIPSIS)
    assert outcome.attempted > 20
    assert not outcome.failed


def test_the_generators_that_the_guide_lists_exist():
    rows = re.findall(r"^\| `(dm_core\.\w+)` \| (.*)", GUIDE.read_text(encoding="utf-8"), re.MULTILINE)
    assert len(rows) == 6
    for package, listed in rows:
        for module, function in re.findall(r"`(\w+)\.(\w+)`", listed):
            assert callable(getattr(importlib.import_module(f"{package}.{module}"), function))


def test_the_example_notebook_runs():
    run, distances, shown, prediction = notebook_outputs()
    assert run._repr_html_().startswith("<iframe")
    assert shown._repr_html_().startswith("<iframe")
    assert distances.shape == (8, 3)
    assert prediction == "是"


def test_importing_the_package_loads_nothing_else():
    code = "import sys, dm_viz; print([name for name in sys.modules if name.startswith(('dm_', 'numpy'))])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "['dm_viz']"


def test_arrays_lists_and_files_give_the_same_run(tmp_path):
    path, array = tmp_path / "points.csv", np.array(POINTS)
    path.write_text("x,y\n" + "\n".join(f"{x},{y}" for x, y in POINTS))
    for data in (array, path, str(path), {"x": array[:, 0], "y": array[:, 1]}):
        run = dm_viz.run("kmeans", data, k=2, start=array[:2])
        assert run.result["centres"].tolist() == [[0.5, 0], [8.75, 5]]
        assert run.settings["k"] == 2
    assert array.flags.writeable


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (["k-mean"], {}, "The lessons are: .*kmeans"),
        (["kmeans", "mons"], {}, "no example “mons”"),
        (["kmeans"], {"k": 0}, "k cannot be “0”"),
        (["kmeans"], {"clusters": 2, "lang": "zh"}, "没有“clusters”"),
        (["kmeans"], {"lang": "fr"}, "en, zh"),
        (["kmeans", 7], {}, "int"),
    ],
)
def test_bad_input_is_explained(arguments, settings, message):
    with pytest.raises(ValueError, match=message):
        dm_viz.run(*arguments, **settings)


def test_a_step_beyond_the_run_is_refused():
    with pytest.raises(ValueError, match="no step 999"):
        dm_viz.run("kmeans", "han-kmeans").show(999)
