"""Large, small, far-off and unequal features, run with no settings."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

import dm_viz
from dm_viz.data.kinds import Distances
from dm_viz.lesson.distances import plane_of
from dm_viz.lesson.exercises import lettered, numeric_table, table
from tests.defaults.tables import INPUTS, accuracy, clicked, from_file, said, two_classes
from tests.lessons.support import on_screen, solved

AWKWARD = {
    "large": {"units": (1e7, 1e7)},
    "overlapping": {"units": (100, 100), "apart": 3.5},
    "tiny": {"units": (1e-4, 1e-4)},
    "drowned": {"units": (4, 15_000)},
    "narrow": {"units": (0.002, 1)},
    "milliseconds": {"offset": 1.7e12},
    "few": {"units": (1e-3, 1e-3), "rows": 10},
}
EIGHT = numeric_table([(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)], classes=list("abbabbba"))
LOANS = numeric_table(
    [(25, 40e3), (35, 60e3), (45, 80e3), (23, 95e3), (48, 220e3), (33, 150e3)], classes=list("nnnyyy")
)


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("lesson", ["backprop", "svm", "knn"])
def test_a_classifier_learns_whatever_the_units(lesson, kind):
    run = solved(lesson, two_classes(**AWKWARD[kind]))
    assert accuracy(run) >= 0.95
    assert "gave_up" not in {step.kind for step in run.steps}


@pytest.mark.parametrize("data", [EIGHT, LOANS])
@pytest.mark.parametrize("lesson", ["svm", "knn", "kmeans", "agnes", "som"])
def test_an_exam_problem_is_worked_on_the_numbers_as_typed(lesson, data):
    assert solved(lesson, data).job.samples.x.T.tolist() == [column.values.tolist() for column in data.columns[:2]]


def test_typed_weights_meet_the_inputs_as_typed():
    run = solved("backprop", LOANS, weights=[[[0.1], [0.2]]])
    assert [run.job.texts[name] for name in ("standardise", "rate", "epochs")] == ["false", "0.3", "100"]


def test_backpropagation_standardises_and_one_click_undoes_it():
    run = from_file("backprop", "backprop-unscaled.csv")
    assert (accuracy(run), accuracy(clicked(run, "chosen"))) == (1, 0.4)


def test_a_choice_is_told_in_python_and_in_the_printed_working():
    run = dm_viz.run("backprop", INPUTS / "backprop-unscaled.csv")
    (note,) = (note for note in run.notes if "standardised inputs" in note)
    assert "standardise=false" in note
    assert note in str(run)


def test_a_network_learns_a_typed_xor():
    assert accuracy(solved("backprop", numeric_table([(0, 0), (0, 1), (1, 0), (1, 1)], classes=list("nyyn")))) == 1


def test_a_network_predicts_large_numbers_in_their_own_units():
    areas = np.random.default_rng(0).uniform(40, 200, 60)
    prices = table({"area": areas.tolist(), "price": (3000 * areas).tolist()}, target="price")
    assert solved("backprop", prices, query=150).view.result()["prediction"] == approx([450_000], rel=0.05)


def test_timestamps_give_the_margin_of_the_same_rows_near_zero():
    run = from_file("svm", "table-timestamps.csv")
    x, y = np.column_stack([column.values for column in run.job.table.columns[:2]]), run.job.samples.y
    result, near = run.view.result(), SVC(kernel="linear", tol=1e-6).fit(x - (1.7e9, 0), y)
    assert accuracy(run) == 1
    assert not re.search(r"2/0(?![.\d])", on_screen(run))
    assert result["margin"] == approx(2 / np.linalg.norm(near.coef_), rel=1e-3)
    assert np.array_equal(x @ result["w"] + result["b"] > 0, y == run.job.samples.classes.index(result["positive"]))
    assert "x − 1700000000" in said(run, "note.shifted").message.say(run.job.words)


def test_a_cut_between_timestamps_is_printed_in_full():
    assert "x ≤ 1700000002." in on_screen(from_file("cart", "table-timestamps.csv"))


def test_a_margin_is_measured_from_the_w_that_is_shown():
    result = solved("svm", two_classes((1, 1e8), rows=12), scale=False).view.result()
    assert result["margin"] == approx(2 / np.linalg.norm(result["w"]))


def test_with_no_w_there_is_no_margin_to_print():
    run = solved("svm", "xor-table", kernel="linear", c=1)
    assert run.view.result()["margin"] is None
    assert "2/0" not in on_screen(run)


@pytest.mark.parametrize("lesson", ["svm", "knn"])
def test_chosen_scaling_is_undone_by_one_click(lesson):
    run = solved(lesson, two_classes((0.002, 1)))
    assert accuracy(clicked(run, "note.scaled.chosen")) < 0.9 < accuracy(run)


@pytest.mark.parametrize(
    "lesson", ["kmeans", "bisecting-kmeans", "fuzzy-cmeans", "em", "som", "agnes", "diana", "dbscan", "kmedoids"]
)
def test_age_against_income_fills_the_picture_and_scaling_is_one_click_away(lesson):
    run = solved(lesson, two_classes((4, 15_000)))
    plot = run.picture(run.steps[-1])[0]
    for axis, values in zip(plot.axes, run.job.samples.x.T, strict=True):
        assert np.ptp(values) > 0.5 * (axis.high - axis.low)
    assert "axes not to one scale" in plot.title
    assert np.ptp(clicked(run, "note.lopsided").job.samples.x, axis=0).tolist() == [1, 1]


def test_like_ranges_keep_one_scale_and_need_no_note():
    run = solved("kmeans", two_classes())
    assert "note.lopsided" not in [note.message.key for note in run.notes]
    assert np.ptp(plane_of(run.job).per_pixel) == 0


def test_the_map_of_a_distance_matrix_is_never_stretched():
    places = np.array([0, 1, 3, 7.0])
    run = solved("agnes", Distances(lettered(4), np.hypot(places[:, None] - places, 0.01) * (1 - np.eye(4))))
    assert np.ptp(plane_of(run.job).per_pixel) == 0


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_eps_finds_two_groups_in_any_units(unit):
    run = solved("dbscan", two_classes((unit, unit), rows=200, apart=9))
    assert run.view.scores()["clusters"] == "2"
    assert float(clicked(run, "chosen").job.texts["eps"]) < float(run.job.texts["eps"])


def test_eps_reaches_the_neighbours_of_evenly_spaced_points():
    assert from_file("dbscan", "backprop-unscaled.csv").view.scores()["noise"] == "0"


@pytest.mark.parametrize("second", [np.zeros(90), np.arange(90) % 2, np.arange(90) * 3], ids=["flat", "flag", "tied"])
def test_a_mixture_is_kept_from_collapsing(second):
    run = solved("em", numeric_table(np.column_stack([np.arange(90), second])))
    assert run.steps[-1].kind != "collapsed"
    assert clicked(run, "chosen").steps[-1].kind == "collapsed"


def test_a_mixture_from_a_typed_start_gets_nothing_added():
    assert solved("em", EIGHT, start="1,3").job.texts["ridge"] == "0"


def test_a_network_on_the_glass_data_is_far_better_than_guessing_its_commonest_class():
    assert accuracy(from_file("backprop", "glass.csv")) > 2 * 76 / 214
