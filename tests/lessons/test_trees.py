"""What the four tree lessons show, and what their scenes claim."""

import numpy as np
import pytest
from pytest import approx

import dm_viz
from dm_viz.lesson.exercises import numeric_table, table
from dm_viz.text.words import InputError
from tests.defaults.tables import INPUTS
from tests.lessons.support import on_screen, solved, tried


def of_kind(run, kind):
    return [step for step in run.steps if step.kind == kind]


def root(run):
    return run.view.result()["tree"]["feature"]


def leaves(run):
    return run.view.result()["leaves"]


def accuracy(run, part="test"):
    return run.view.result()[f"{part}_accuracy"]


def test_id3_works_out_the_weather_data_as_the_books_do():
    run = solved("id3")
    text = on_screen(run)
    assert "5/14 log_2 5/14 − 9/14 log_2 9/14 = 0.940" in text
    assert "0.9403 − 0.6935 ≈ 0.247" in text
    assert "outlook = sunny and humidity = normal" in text
    assert run.view.result()["prediction"] == "no"


def test_an_unweighted_average_and_natural_logarithms_are_known_slips():
    run = solved("id3")
    (gain,) = run.ask(of_kind(run, "scored")[0]).blanks
    assert (gain.slips["unweighted"], gain.slips["ln"]) == approx((0.293, 0.171), abs=1e-3)


def test_id3_says_that_it_bins_and_bins_the_query_too():
    run = solved("id3", numeric_table([[0], [1], [5], [9]], classes=list("aabc")), query="4")
    assert [note.message.key for note in run.notes] == ["note.class", "binned.note"]
    assert run.view.result()["tree"]["values"] == ["≤ 3", "(3, 6]", "> 6"]
    assert run.view.result()["prediction"] == "b"


def test_an_id_column_wins_in_id3_and_loses_in_c45():
    assert (root(tried("id3", "id")), leaves(tried("id3", "id"))) == ("id", 14)
    run = tried("c45", "id")
    assert root(run) == "纹理"
    assert all(figure in on_screen(run) for figure in ("0.998", "4.087", "0.244", "0.263"))


def test_noise_overfits_past_depth_two():
    (errors,) = of_kind(tried("id3", "noise"), "deepened")
    assert errors.test.argmin() == 2
    assert errors.test[-1] > errors.test[2] + 0.05
    assert errors.train[-1] < errors.train[2] - 0.05


def test_the_greedy_tree_is_twice_the_size_of_the_overruled_one():
    greedy, overruled = tried("tree-induction", "greedy"), tried("tree-induction", "overrule")
    assert (root(greedy), leaves(greedy), leaves(overruled)) == ("time", 8, 4)
    assert accuracy(greedy, "train") == accuracy(overruled, "train") == 1


def test_xor_gains_nothing_at_the_root_and_is_learnt():
    run = tried("tree-induction", "xor")
    assert of_kind(run, "chose")[0].gains == (0, 0)
    assert accuracy(run, "train") == 1


def test_a_deeper_node_can_be_overruled_and_a_wish_that_cannot_be_met_is_reported():
    run = solved("id3", overrule="2:windy,99:outlook")
    assert run.view.result()["tree"]["children"][0]["feature"] == "windy"
    assert [note.message.values for note in run.notes] == [{"nodes": [99]}]


def test_j48_cuts_humidity_at_75_and_the_default_at_the_midpoint():
    assert "humidity ≤ 77.5" in on_screen(solved("c45"))
    text = on_screen(solved("c45", "weather-j48"))
    assert all(figure in text for figure in ("humidity ≤ 75", "3.222", "6.761", "5.392"))


def test_j48_grows_wekas_tree_on_the_glass_data():
    result = dm_viz.run("c45", INPUTS / "glass.csv", j48=True).result
    assert (result["leaves"], result["train_accuracy"]) == (30, approx(206 / 214))


@pytest.mark.parametrize(("example", "count"), [("watermelon-early", 3), ("watermelon-post", 7)])
def test_zhous_pruned_trees(example, count):
    run = solved("c45", example)
    assert (root(run), leaves(run)) == ("脐部", count)
    assert "5/7 = 0.714" in on_screen(run)


def test_validation_cannot_take_every_row():
    with pytest.raises(InputError):
        solved("c45", prune="validation", validation=list(range(1, 15)))


def test_the_ratio_alone_cuts_off_one_row():
    run = tried("c45", "filter")
    assert (root(run), run.view.model.test.cut, run.view.model.children[1].weight) == ("temperature", 84, 1)
    assert root(tried("c45", "filter", criterion="filtered")) == "outlook"


@pytest.mark.parametrize(("lesson", "before", "after"), [("c45", "unpruned", "pruned"), ("cart", "depth", "alpha")])
def test_pruning_halves_the_leaves_and_does_better_on_new_rows(lesson, before, after):
    whole, pruned = tried(lesson, before), tried(lesson, after)
    assert leaves(pruned) < leaves(whole) / 2
    assert accuracy(pruned) > accuracy(whole) + 0.02


def test_a_full_tree_is_perfect_in_training_and_not_the_best_on_test_rows():
    (errors,) = of_kind(tried("cart", "depth"), "deepened")
    assert errors.train[-1] == 0
    assert errors.test.min() < errors.test[-1] - 0.02


def test_a_diagonal_needs_a_staircase():
    run = tried("cart", "staircase")
    x = run.job.samples.x
    assert np.array_equal(x[:, 0] > x[:, 1], run.job.samples.y)
    assert leaves(run) > 12


def test_the_boxes_drawn_are_the_trees_predictions():
    run = solved("cart", "moons")
    for label, area in enumerate(run.picture(run.steps[-1])[0].marks[:2]):
        middles = area.xy.reshape(-1, 6, 2)[:, :4].mean(axis=1)
        assert set(run.view.model.predict(middles)) == {label}


def test_subsets_can_pair_values_where_one_against_the_rest_cannot():
    data = table({"v": list("pqrs"), "class": list("abab")}, target="class")
    assert (leaves(solved("cart", data)), leaves(solved("cart", data, nominal_split="one-vs-rest"))) == (2, 3)


def test_a_problem_names_its_attributes_only_if_the_table_has_others():
    assert "Use only these attributes: density, sugar." in solved("cart").statement().text
    assert "Use only" not in solved("id3").statement().text
