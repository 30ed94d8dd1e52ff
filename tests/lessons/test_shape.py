"""Every lesson has the one shape that docs/adding-an-algorithm.md describes."""

import ast
import re
from collections import defaultdict

import pytest

from dm_core.steps import Step
from dm_viz.lesson import catalog
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.paths import ROOT
from tests.lessons.support import solved

FILE = re.compile(r"__init__\.py|words\.toml|(settings|view|picture|working|questions)(_\w+)?\.py")


@pytest.mark.parametrize("name", catalog.names())
def test_a_lesson_holds_the_usual_files(name):
    files = [path.name for path in catalog.page(name).folder.iterdir() if path.is_file()]
    assert [file for file in files if not FILE.fullmatch(file)] == []


def kinds_of_step(kind=Step):
    for each in kind.__subclasses__():
        yield each.__name__
        yield from kinds_of_step(each)


def test_a_type_has_a_name_of_its_own():
    """Except a kind of step, since many algorithms have started or converged."""
    catalog.pages()
    homes = defaultdict(list)
    for path in (path for folder in ("dm_core", "dm_viz", "pages") for path in (ROOT / folder).rglob("*.py")):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path)
            elif isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias":
                homes[node.target.id].append(path)
    assert {name for name, paths in homes.items() if len(paths) > 1} - set(kinds_of_step()) == set()


class Moved(Step):
    pass


class Stopped(Moved):
    pass


class Stuck(Moved):
    pass


class Lost(Step):
    pass


class Plain(Working):
    @for_step
    def moved(self, step: Moved):
        return Explanation("moved", "")

    @for_step
    def stuck(self, step: Stuck):
        return Explanation("stuck", "")


class Richer(Plain):
    @for_step
    def either(self, step: Moved | Lost):
        return Explanation("either", "")


def test_a_step_goes_to_the_method_for_its_nearest_kind():
    view, steps = solved("kmeans").view, [Moved(), Stopped(), Stuck()]
    assert [Plain(view).at(step).heading for step in steps] == ["moved", "moved", "stuck"]
    assert [Richer(view).at(step).heading for step in [*steps, Lost()]] == ["either", "either", "stuck", "either"]
    with pytest.raises(NotImplementedError, match="Plain has no method for Lost"):
        Plain(view).at(Lost())
