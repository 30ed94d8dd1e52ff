"""No textbook run lies unused."""

import importlib
import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests import books
from tests.lessons.support import solved

WITHOUT_A_LESSON = {"optics"}
ROUNDED = [(name, run) for name, run in books.runs("fuzzy-c-means") if "round_memberships_to" in run["settings"]]


def runs_in(value):
    if isinstance(value, list | tuple):
        return [run for part in value for run in runs_in(part)]
    return [value] if isinstance(value, dict) and "expect" in value else []


def runs_of(test):
    """Those among its parameters or in a constant that it names, and an algorithm's only run if it fetches that."""
    parameters = [mark.args for mark in getattr(test, "pytestmark", ())]
    constants = [test.__globals__.get(name) for name in test.__code__.co_names]
    source = inspect.getsource(test)
    fetched = [runs for name, runs in books.every_run().items() if len(runs) == 1 and f'runs("{name}")' in source]
    return runs_in([parameters, constants, fetched])


def test_every_run_is_given_to_some_test():
    paths = (path for path in books.HERE.rglob("test_*.py") if 'runs("' in path.read_text(encoding="utf-8"))
    names = (".".join(path.relative_to(books.HERE.parent).with_suffix("").parts) for path in paths)
    members = (member for name in names for member in vars(importlib.import_module(name)).items())
    used = [run for name, test in members if name.startswith("test_") for run in runs_of(test)]
    unused = [
        (algorithm, name, run["settings"])
        for algorithm, runs in books.every_run().items()
        for name, run in runs
        if run not in used
    ]
    assert [each for each in unused if each[0] not in WITHOUT_A_LESSON] == []
    assert {algorithm for algorithm, _, _ in unused} == WITHOUT_A_LESSON


def test_a_misspelt_algorithm_is_an_error():
    with pytest.raises(LookupError, match="k-medoids"):
        books.runs("kmedoids")


@pytest.mark.parametrize(("name", "book"), ROUNDED)
def test_each_round_of_fuzzy_c_means_gives_the_memberships_that_han_prints(name, book):
    """Han rounds them before he moves the centres, so each of his rounds is started from his own centres."""
    start = book["settings"]["initial_centres"]
    for printed in book["expect"]["iterations"]:
        run = solved("fuzzy-cmeans", name, start=start, max_rounds=1)
        moved = next(step for step in run.steps if step.kind == "moved")
        assert_allclose(np.round(moved.state.memberships.T, 2), printed["membership"])
        assert_allclose(moved.state.centres, printed["centres"], atol=0.1)
        start = printed["centres"]
