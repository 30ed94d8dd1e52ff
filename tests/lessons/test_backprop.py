"""What the backpropagation lesson shows, and what its scenes claim."""

import numpy as np
import pytest

from dm_core.classification.backprop_network import forward
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import table
from dm_viz.recording.room import Marker
from dm_viz.text.words import InputError
from tests.lessons.support import on_screen, solved, tried


def accuracy(run):
    return run.view.result()["train_accuracy"]


def written(run, step, mark):
    return list(next(each for each in run.picture(step)[0].marks if each and each.id == mark).text)


def test_hans_example_shows_the_books_figures():
    run = solved("backprop", "han-backprop")
    text = on_screen(run)
    assert all(figure in text for figure in ("0.332", "0.525", "0.474", "0.1312", "−0.0087", "−0.0065", "−0.2608"))
    assert run.view.result()["biases"][1] == pytest.approx([0.2180521704])
    assert {"0.192", "−0.306", "−0.508", "0.194", "−0.261", "−0.138"} <= set(written(run, run.steps[-1], "figures"))


def test_the_picture_reveals_one_unit_at_a_time():
    run = solved("backprop", "han-backprop")
    fired, blamed = (next(step for step in run.steps if step.kind == kind) for kind in ("fired", "blamed"))
    assert written(run, fired, "values")[3:] == ["O₄ = 0.332", "O₅", "O₆"]
    assert written(run, blamed, "errors")[3:] == ["", "", "Err₆ = 0.1312"]


def test_updated_weights_in_the_backward_pass_are_a_known_slip():
    run = solved("backprop", "han-backprop")
    question = run.ask([step for step in run.steps if step.kind == "blamed"][1])
    (blank,) = question.blanks
    assert blank.slips["new-weights"] == pytest.approx(0.3318122 * 0.6681878 * -0.2608288 * 0.1311691, abs=1e-7)
    assert blank.slips["new-weights"] > Marker(question).room(blank).high


def test_several_numeric_targets_with_fixed_biases():
    row = table({"i1": [0.05], "i2": [0.1], "o1": [0.01], "o2": [0.99]})
    start = {"weights": [[[0.15, 0.25], [0.2, 0.3]], [[0.4, 0.5], [0.45, 0.55]]], "biases": [[0.35] * 2, [0.6] * 2]}
    result = solved("backprop", row, target="o1,o2", rate=0.5, epochs=1, update_biases=False, **start).view.result()
    assert result["weights"][1][0] == pytest.approx([0.358916, 0.511301], abs=1e-6)
    assert result["biases"][1].tolist() == [0.6, 0.6]


def test_numbers_beyond_one_get_a_linear_output():
    x = np.linspace(-1, 1, 8)
    run = solved("backprop", table({"x": x, "t": 3 * x + 5.5}), hidden="none", rate=0.1, query=0.5)
    assert run.view.result()["prediction"] == pytest.approx([7], abs=1e-3)


def test_typed_weights_must_fit_but_an_examples_give_way():
    with pytest.raises(InputError) as refusal:
        solved("backprop", "han-backprop", weights=[[[1, 2]]], hidden=2)
    assert "3×2 and 2×1" in refusal.value.message.say(catalog.page("backprop").words("en"))
    assert [note.message.key for note in solved("backprop", "han-backprop", hidden=3).notes] == ["shape.replaced"]


def test_the_rate_does_not_change_the_start():
    slow, fast = (solved("backprop", rate=rate, epochs=1).steps[0].net for rate in (0.1, 3))
    assert np.array_equal(slow.weights[0], fast.weights[0])


def test_the_epochs_shown_account_for_every_epoch():
    swept = [step for step in solved("backprop", "moons").steps if step.kind == "swept"]
    assert len(swept) < 50
    assert sum(step.epochs for step in swept) == swept[-1].round == 200


def test_xor_needs_a_hidden_layer():
    assert accuracy(tried("backprop", "xor")) < 0.7
    assert accuracy(tried("backprop", "xor", hidden=4)) > 0.95


def test_a_high_rate_saturates_the_units():
    run = tried("backprop", "rate")
    assert run.view.end.loss > 10 * tried("backprop", "rate", rate=0.9).view.end.loss
    assert np.median(np.abs(forward(run.view.model, run.view.encoding.train.x).outputs[1])) > 0.99


def test_zero_weights_leave_only_the_last_bias_to_learn():
    net = tried("backprop", "zero").view.model
    assert not any(values.any() for values in net.weights + net.biases[:-1])
    assert net.biases[-1].all()
