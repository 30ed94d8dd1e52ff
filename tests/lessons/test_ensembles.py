"""What the bagging, boosting, AdaBoost and random forest lessons show, and what their scenes claim."""

import numpy as np
import pytest

from dm_viz.lesson.exercises import numeric_table
from dm_viz.text.words import InputError
from dm_viz.views.marks import Labels
from pages.ensembles.common.picture_maps import Maps
from tests import books
from tests.lessons.support import on_screen, solved, tried


def labels(run, step, id):
    marks = (mark for panel in run.picture(step) for mark in panel.marks)
    return next(list(mark.text) for mark in marks if isinstance(mark, Labels) and mark.id == id)


def votes(run):
    return [step for step in run.steps if step.kind == "voted"]


def tally(run):
    return run.view.committee.tally


def test_bagging_shows_tans_stumps_and_vote():
    run = solved("bagging")
    assert all(f"The test x ≤ {cut} has" in on_screen(run) for cut in (0.35, 0.7, 0.3, 0.75))
    assert labels(run, run.steps[-1], "sums") == ["2", "2", "2", "−6", "−6", "−6", "−6", "2", "2", "2"]
    assert run.view.result()["prediction"] == "-1"


def test_adaboost_shows_li_hangs_figures_and_fractions():
    run = solved("adaboost")
    assert all(f"= {alpha}" in on_screen(run) for alpha in (0.4236, 0.6496, 0.752))
    second = [step for step in run.steps if step.kind == "normalised"][1]
    assert labels(run, second, "figures0") == ["1/22"] * 3 + ["1/6"] * 3 + ["7/66"] * 3 + ["1/22"]


@pytest.mark.parametrize("lesson", ["boosting", "adaboost"])
def test_tans_printed_alphas_need_his_convention(lesson):
    assert solved(lesson, "tan-printed").view.result()["alphas"] == pytest.approx([1.738, 2.778, 4.120], abs=1e-3)
    standard = solved(lesson, "tan-bagging-boosting").view.result()["alphas"]
    assert standard == pytest.approx([0.424, 0.458, 0.867], abs=1e-3)


def test_typed_samples_set_the_rounds_and_must_name_training_rows():
    run = solved("bagging", "moons", n=20, test=0, samples="(1,2,2),(3,20)")
    assert [np.flatnonzero(member.weights).tolist() for member in run.view.model.members] == [[0, 1], [2, 19]]
    assert [note.message.key for note in solved("bagging", rounds=12).notes] == ["samples.short"]
    with pytest.raises(InputError, match=r"samples\.unknown"):
        solved("bagging", samples="[[1,11]]")


def test_a_useless_stump_is_explained_whether_it_stops_the_run_or_resets_it():
    xor = numeric_table([[0, 0], [0, 1], [1, 0], [1, 1]], classes=list("abba"))
    assert "so boosting stops" in on_screen(solved("adaboost", xor, query="0,0"))
    assert "thrown away" in on_screen(solved("adaboost", xor, resample=True, rounds=2))


@pytest.mark.parametrize(("lesson", "example"), [("bagging", "spiral"), ("random-forest", "iris")])
def test_the_shading_is_the_committees_vote(lesson, example):
    view = solved(lesson, example).view
    maps = Maps(view)
    for member in view.committee.members:
        assert np.array_equal(maps.painted(member.tree), member.tree.predict(maps.mesh.points))


def test_bagging_helps_deep_trees_and_not_stumps():
    deep, stumps = tally(tried("bagging", "variance")), tally(tried("bagging", "stable"))
    assert deep.test_error < 0.7 * deep.alone
    assert stumps.test_error == pytest.approx(stumps.alone, abs=0.02)


def test_weights_and_resamples_give_other_stumps_and_as_good_a_vote():
    weighted, resampled = tried("boosting", "weights"), tried("boosting", "resample")
    assert weighted.view.result()["alphas"] != resampled.view.result()["alphas"]
    assert tally(weighted).test_error == pytest.approx(tally(resampled).test_error, abs=0.03)


def test_xor_needs_depth_two():
    assert tally(tried("boosting", "depth")).test_error < 0.05
    assert tally(tried("boosting", "depth", max_depth=1)).test_error > 0.4
    run = tried("adaboost", "xor")
    assert tally(run).test_error > 0.4
    assert min(step.wrong.error for step in votes(run)) > 0.38


def test_a_full_grown_tree_ends_boosting_at_once():
    assert tried("boosting", "too-strong").view.result()["alphas"] == [np.inf]


def test_poor_stumps_fence_in_the_ring():
    end = tally(tried("adaboost", "circle"))
    assert (end.train_error, end.test_error < 0.05, end.alone > 0.3) == (0, True, True)


def test_wrong_labels_gain_weight_and_raise_the_test_error():
    first, *_, last = votes(tried("adaboost", "noise"))
    assert last.tally.train_error < first.tally.train_error
    assert last.tally.test_error > first.tally.test_error
    assert last.weights[first.wrong.rows].mean() > 3 * last.weights.mean()


def test_the_noise_columns_go_first_and_the_forest_without_them_is_kept():
    run = tried("random-forest", "useless")
    assert run.view.result()["kept"] == ["x", "y"]
    assert list(run.view.result()["importance"])[:2] == ["x", "y"]


def test_one_draw_for_a_whole_tree_does_worse():
    once, afresh = tried("random-forest", "per-tree"), tried("random-forest", "per-tree", feature_draw="node")
    assert tally(once).test_error > tally(afresh).test_error + 0.1
    assert once.view.result()["oob_error"] > afresh.view.result()["oob_error"]


def test_the_forest_beats_its_trees_on_the_moons():
    end = tally(tried("random-forest", "smooth"))
    assert end.test_error < 0.7 * end.alone


def test_a_full_gallery_puts_the_newest_member_in_the_place_of_the_oldest():
    run = solved("adaboost", "moons", rounds=17)
    names = [caption.split()[1] for caption in labels(run, run.steps[-1], "captions")]
    assert (len(names), names[:3]) == (15, ["h₁₆", "h₁₇", "h₃"])


def test_hidden_categories_give_a_table_that_marks_the_rows_out_of_bag():
    run = solved("random-forest", "watermelon-3")
    table = run.picture(run.steps[-1])[0].grid
    column = [row[table.head.index("h₂")].value for row in table.rows]
    assert [cell.startswith("(") for cell in column] == (run.view.trained.members[1].weights == 0).tolist()


def test_the_watermelon_forest_replays_the_given_rows_and_features():
    [(_, book)] = books.runs("random-forest")
    run = solved("random-forest", "watermelon-given")
    assert run.view.result()["votes"].tolist() == [list(row.values()) for row in book["expect"]["votes"]]
    assert run.view.result()["oob_error"] == 5 / 15
    assert "h₁: {root, touch, density}, {root, touch, density}, {sound, texture, density}" in run.statement().text


def test_given_features_serve_a_whole_tree_if_asked_and_only_the_first_forest():
    run = solved("random-forest", drawn='[[["x"]],[["y"]]]', feature_draw="tree", trees=2, eliminate=True)
    used = [{node.test.feature for _, node in m.tree.walk() if node.test} for m in run.view.trained.members]
    assert used == [{0}, {1}]
    last, (only,) = run.view.model.bags[-1], run.view.model.rankings[-1].order
    assert {member.tree.test.feature for member in last.members} == {only}


@pytest.mark.parametrize("drawn", ['[[["nothing"]]]', '[["x"]]', "[[[]]]", "x"])
def test_given_features_must_be_names_by_tree_and_node(drawn):
    with pytest.raises(InputError):
        solved("random-forest", drawn=drawn)


def test_the_printed_factors_give_the_printed_z():
    run = solved("adaboost")
    assert "3/10 × 1.5275 + 7/10 × 0.6547 = 0.9165" in on_screen(run)
    assert "sign(0.4236" in on_screen(run).replace("sign (", "sign(")
