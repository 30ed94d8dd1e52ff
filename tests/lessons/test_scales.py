"""Data of any size gives the same answers, and small values are told from what rounding leaves."""

import re

import numpy as np
import pytest

from dm_core.numeric import pairwise
from dm_viz.data.kinds import Distances
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import numbered, numeric_table
from dm_viz.recording.encode import encode
from dm_viz.recording.record import draw_frame, recording
from dm_viz.spec.request import RunSpec
from dm_viz.spec.settings import Choice
from dm_viz.text import tex
from dm_viz.text.numbers import measured, num
from dm_viz.text.words import InputError
from dm_viz.views.traces import Tracer
from tests.lessons.support import on_screen, plain, solved
from tests.lessons.variations import OWN_TABLES, attempt

RNG = np.random.default_rng(1)
POINTS = (np.tile([[0, 0], [6, 0], [3, 6]], (5, 1)) + RNG.normal(size=(15, 2))).round(2)
SCALES = (1e-300, 1e-200, 1e-160, 1e-99, 1e-13, 1e13, 1e98)
UNEVEN = (
    [1e-200, 1],
    [1e98, 1e-99],
    [1e-320, 1e-200],
    np.repeat([[1e-200], [1e-160], [1]], 5, axis=0),
    np.repeat([[1e-99], [1e-99], [1e98]], 5, axis=0),
)
FEEL_THE_SCALE = ("backprop", "svm")
"""A learning rate and C mean something else at another scale."""
TABLES = [page.name for page in catalog.pages() if "table" in page.lesson.takes.kinds and page.name not in OWN_TABLES]
SMALL = re.compile(r"e(?:−|\\u2212)(1[3-9]|[2-9]\d)|10\^\(−(1[3-9]|[2-9]\d)")


def sized(scale):
    return numeric_table(POINTS * scale, classes=list("abc") * 5)


def outcome(run):
    return run.total, plain(run.view.result().get("labels")), [step.kind for step in run.steps]


@pytest.mark.parametrize("name", TABLES)
def test_the_size_of_the_data_does_not_change_the_run(name):
    usual = attempt(RunSpec(name, sized(1)))
    for scale in SCALES:
        run = attempt(RunSpec(name, sized(scale)))
        assert run, scale
        assert name in FEEL_THE_SCALE or outcome(run) == outcome(usual), scale


@pytest.mark.parametrize("name", TABLES)
def test_values_of_very_different_sizes_give_a_run_or_a_message(name):
    choices = (s for s in catalog.page(name).lesson.settings if isinstance(s, Choice) and s.where == "headline")
    for settings in ({}, *({setting.name: option} for setting in choices for option in setting.options[1:])):
        runs = [attempt(RunSpec(name, sized(scale), settings)) for scale in UNEVEN]
        assert any(runs), settings


@pytest.mark.parametrize(
    ("name", "settings"),
    [("agnes", {"linkage": "ward"}), ("agnes", {}), ("diana", {}), ("dbscan", {}), ("kmedoids", {})],
)
def test_the_size_of_distances_does_not_change_the_run(name, settings):
    matrices = (Distances(numbered(15), pairwise(POINTS, POINTS) * scale) for scale in (1, *SCALES))
    usual, *others = (outcome(attempt(RunSpec(name, matrix, settings))) for matrix in matrices)
    assert others == [usual] * len(SCALES)


@pytest.mark.parametrize("name", ["em", "bisecting-kmeans"])
def test_values_too_small_to_square_are_worked_in_a_unit_that_a_note_names(name):
    run = solved(name, sized(1e-200), k=3)
    assert np.array_equal(run.view.result()["labels"], solved(name, sized(1), k=3).view.result()["labels"])
    assert any("in units of 1e-200" in note.message.say(run.job.words) for note in run.notes)


def test_a_power_that_would_vanish_is_refused():
    with pytest.raises(InputError, match="too small"):
        solved("knn", sized(1e-40), metric="minkowski", p=10)


def test_small_values_print_as_what_they_are():
    shown = [num(value) for value in (1e-13, -2.5e-17, 1.3e-201, 2**0.5 * 1e-15)]
    assert shown == ["1e−13", "−2.5e−17", "1.3e−201", "1.41e−15"]
    assert (tex.n(3e-15), measured(3e-15), measured(0.5)) == (r"3\times 10^{-15}", "3e−15", "0.500")


def test_small_data_is_written_out_and_drawn_apart():
    run = solved("kmeans", numeric_table(np.array([[1, 1], [2, 1], [4, 3], [5, 4]]) * 1e-20), start="1,2")
    assert "(1.5e−20, 1e−20)" in on_screen(run)
    assert "3.61e−20" in on_screen(run)
    traces = plain(draw_frame(run, run.steps[0], Tracer()))["panels"]["plane"]["traces"].values()
    assert [1, 2, 4, 5] in [[round(x * 1e20) for x in trace["x"] if x] for trace in traces]


def test_what_rounding_leaves_prints_as_zero():
    dust = 0.1 + 0.2 - 0.3
    leftovers = (dust, -dust / 3, dust / 7 * 0.1, np.hypot(dust, 2 * dust), dust**2 + (dust / 64) ** 2)
    assert {num(value) for value in leftovers} == {"0"}
    assert measured(dust) == "0.000"


@pytest.mark.parametrize("name", ["kmeans", "bisecting-kmeans", "kmedoids", "knn", "svm", "diana", "agnes"])
def test_decimals_that_cancel_leave_nothing_on_screen(name):
    tenths = np.array([[1, 7], [2, -3], [-3, -4]]) / 10
    for points in (np.tile(tenths, (3, 1)), np.vstack([tenths, tenths + np.array([5, 0]), -tenths])):
        run = solved(name, numeric_table(points, classes=list("aabaabbab")))
        assert not SMALL.search(on_screen(run) + encode(recording(run)).decode())
