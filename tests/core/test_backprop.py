from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neural_network import MLPRegressor

from dm_core.classification import backprop as bp
from dm_core.classification.backprop_network import Network, decode, encode, forward, loss, predict, random_network
from dm_core.steps import finish, narrated
from tests import books

NO_ROWS = bp.RowsWithTargets(np.empty((0, 0)), np.empty((0, 0)))
XOR = bp.RowsWithTargets(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.0], [1], [1], [0]]))


def only(steps, kind):
    return [step for step in steps if type(step) is kind]


def worked(net, rows, training):
    """The steps of a run whose first update goes unit by unit."""

    def close_up(step):
        if isinstance(step, bp.Descended) and step.number == 1:
            return [*bp.unit_by_unit(step, training), bp.with_losses(step)]
        return [step]

    return list(narrated(bp.backprop(net, rows, NO_ROWS, training), close_up))


def flat(net):
    return np.concatenate([values.ravel() for values in net.weights + net.biases])


def from_flat(net, values):
    arrays = net.weights + net.biases
    parts = np.split(values, np.cumsum([array.size for array in arrays])[:-1])
    shaped = tuple(part.reshape(array.shape) for part, array in zip(parts, arrays, strict=True))
    return replace(net, weights=shaped[: len(net.weights)], biases=shaped[len(net.weights) :])


def problem(seed, sizes, hidden, output, n):
    rng = np.random.default_rng(seed)
    net = random_network(sizes, [hidden] * (len(sizes) - 2) + [output], rng)
    # Unrounded values keep every ReLU away from its corner, where it has no slope.
    net = from_flat(net, rng.uniform(-1, 1, len(flat(net))))
    return net, bp.RowsWithTargets(rng.normal(size=(n, sizes[0])), rng.random((n, sizes[-1])))


problems = st.builds(
    problem,
    st.integers(0, 10_000),
    st.lists(st.integers(1, 4), min_size=2, max_size=5),
    st.sampled_from(["logistic", "tanh", "relu"]),
    st.sampled_from(["logistic", "linear"]),
    st.integers(1, 6),
)


@pytest.mark.parametrize(("name", "run"), books.runs("backpropagation"))
def test_textbook_update(name, run):
    table, given, expect = books.table(name), run["settings"], run["expect"]
    net = Network(tuple(map(np.array, given["weights"])), tuple(map(np.array, given["biases"])), ("logistic",) * 2)
    rows = bp.RowsWithTargets(table[given["features"]].to_numpy(float), table[given["targets"]].to_numpy(float))
    steps = worked(net, rows, bp.Training(given["learning_rate"], 1))
    (learned,) = only(steps, bp.Learned)
    signals, errors = learned.update.signals, learned.update.back.errors
    found = {
        "hidden_net": signals.nets[1][0],
        "hidden_out": signals.outputs[1][0],
        "output_net": signals.nets[2][0],
        "output_out": signals.outputs[2][0],
        "hidden_err": errors[0][0],
        "output_err": errors[1][0],
        "half_squared_error": learned.loss_before,
        "half_squared_error_after": learned.loss_after,
    }
    for key, value in found.items():
        assert value == pytest.approx(expect[key], abs=run["tolerance"]), key
    final = steps[-1].net
    for ours, theirs in zip(final.weights + final.biases, expect["new_weights"] + expect["new_biases"], strict=True):
        np.testing.assert_allclose(ours, theirs, atol=run["tolerance"])
    assert [(step.layer, step.unit) for step in only(steps, bp.Blamed)] == [(2, 0), (1, 0), (1, 1)]


@given(problems)
def test_an_update_follows_the_finite_difference_gradient(case):
    net, rows = case
    after = finish(bp.backprop(net, rows, NO_ROWS, bp.Training(0.1, 1, batch=len(rows.x))))

    def loss_at(values):
        return loss(forward(from_flat(net, values), rows.x).outputs[-1], rows.t)

    here = flat(net)
    gradient = [(loss_at(here + h) - loss_at(here - h)) / 2e-6 for h in 1e-6 * np.eye(len(here))]
    np.testing.assert_allclose((here - flat(after)) / 0.1, gradient, atol=1e-6)


@given(problems, st.booleans())
def test_each_adjustment_changes_one_unit_by_what_it_reports(case, update_biases):
    net, rows = case
    steps = worked(net, rows, bp.Training(0.3, 1, 2, update_biases))
    for step in only(steps, bp.Adjusted):
        into, j = step.layer - 1, step.unit
        moved = np.append(
            (step.net.weights[into] - net.weights[into])[:, j], (step.net.biases[into] - net.biases[into])[j]
        )
        np.testing.assert_allclose(moved, step.changes, atol=1e-12)
        assert np.abs(flat(step.net) - flat(net)).sum() == pytest.approx(np.abs(moved).sum())
        assert update_biases or moved[-1] == 0
        net = step.net
    np.testing.assert_array_equal(flat(net), flat(only(steps, bp.Learned)[0].net))


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu"])
@pytest.mark.parametrize("batch", [1, 7])
def test_agrees_with_scikit_learn(activation, batch):
    net, rows = problem(1, [3, 4, 4, 2], activation, "linear", 20)
    theirs = MLPRegressor(
        hidden_layer_sizes=(4, 4),
        activation=activation,
        solver="sgd",
        alpha=0,
        batch_size=batch,
        learning_rate_init=0.05,
        momentum=0,
        shuffle=False,
    ).partial_fit(rows.x, rows.t)
    theirs.coefs_, theirs.intercepts_ = [w.copy() for w in net.weights], [b.copy() for b in net.biases]
    for _ in range(5):
        theirs.partial_fit(rows.x, rows.t)
    ours = finish(bp.backprop(net, rows, NO_ROWS, bp.Training(0.05, 5, batch)))
    np.testing.assert_allclose(finish(bp.consult(ours, rows.x[0])), theirs.predict(rows.x[:1])[0])
    np.testing.assert_allclose(ours.weights[0], theirs.coefs_[0])


def test_xor_needs_a_hidden_layer():
    def right(sizes):
        net = random_network(sizes, ["tanh"] * (len(sizes) - 2) + ["logistic"], np.random.default_rng(0))
        return (predict(finish(bp.backprop(net, XOR, NO_ROWS, bp.Training(1, 300))), XOR.x) == [0, 1, 1, 0]).sum()

    assert right([2, 1]) < right([2, 4, 1]) == 4


def test_shuffling_uses_every_row_once_an_epoch():
    net, rows = problem(0, [2, 1], "tanh", "logistic", 6)
    steps = bp.backprop(net, rows, NO_ROWS, bp.Training(0.1, 2, 4), np.random.default_rng(0))
    first, second = np.concatenate([step.update.rows for step in only(steps, bp.Descended)]).reshape(2, 6).tolist()
    assert first != second
    assert sorted(first) == sorted(second) == list(range(6))


def test_divergence_ends_with_the_last_sound_network():
    net, rows = problem(0, [2, 1], "relu", "linear", 500)
    last = list(bp.backprop(net, rows, rows, bp.Training(50, 10)))[-1]
    assert (type(last), last.epochs, last.net) == (bp.Diverged, 0, net)


def test_the_budget_stops_after_a_whole_epoch():
    net = random_network([2, 1], ["logistic"], np.random.default_rng(0))
    last = list(bp.backprop(net, XOR, NO_ROWS, bp.Training(1, 100, max_updates=30)))[-1]
    assert (type(last), last.epochs, last.updates) == (bp.GaveUp, 7, 28)


@pytest.mark.parametrize(("classes", "outputs"), [(2, 1), (3, 3)])
def test_classes_survive_encoding(classes, outputs):
    targets = encode(np.arange(classes), classes)
    assert targets.shape == (classes, outputs)
    assert decode(targets).tolist() == list(range(classes))
    assert decode(np.full((1, outputs), 0.5)).tolist() == [0]
