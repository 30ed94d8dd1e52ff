import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris, make_moons
from sklearn.svm import SVC

from dm_core.classification import svm
from dm_core.classification.svm_model import Kernel, consult, predict
from dm_core.evaluation import Labelled
from dm_core.steps import finish
from tests import books

KERNELS = [Kernel(), Kernel("poly", 0.5, 3), Kernel("rbf", 0.7)]
XOR = Labelled(np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]]), np.array([0, 1, 1, 0]))


def ending(*arguments, **options):
    return list(svm.svm(*arguments, **options))[-1]


@pytest.mark.parametrize(("name", "run"), books.runs("svm"))
def test_textbook_hard_margin(name, run):
    table, given = books.table(name), run["settings"]
    x = table[given["features"]].to_numpy(float)
    last = ending(Labelled(x, (table[given["target"]] > 0).to_numpy(int)), Kernel(), np.inf)
    machine = last.machine
    found = {
        "gram": Kernel()(x, x),
        "alpha": machine.alpha,
        "support_vectors": machine.support + 1,
        "w": machine.w,
        "b": machine.b,
        "margin_width": 2 / machine.norm,
        "functional_margins": machine.margins,
        "dual_objective": machine.objective,
    }
    assert type(last) is svm.Converged
    for key, value in run["expect"].items():
        np.testing.assert_allclose(found[key], value, atol=run["tolerance"], err_msg=key)


@given(st.integers(0, 10_000), st.sampled_from(KERNELS), st.sampled_from([0.1, 1, 10]))
def test_every_update_is_feasible_and_raises_the_objective(seed, kernel, c):
    rng = np.random.default_rng(seed)
    x = rng.integers(-2, 3, size=(10, 2)) / 2
    steps = list(svm.svm(Labelled(x, np.arange(10) % 2), kernel, c))
    for step in steps:
        if type(step) is svm.Updated:
            machine = step.machine
            assert 0 <= machine.alpha.min() <= machine.alpha.max() <= c
            assert machine.alpha @ machine.problem.y == pytest.approx(0, abs=1e-7)
            assert machine.objective > step.before.objective
            assert set(np.flatnonzero(machine.alpha != step.before.alpha)) <= {step.pair.i, step.pair.j}
            np.testing.assert_allclose(machine.decide(x), machine.values, atol=1e-8)
    machine = steps[-1].machine
    assert type(steps[-1]) is svm.Converged
    assert machine.norm**2 / 2 + c * machine.slack.sum() == pytest.approx(machine.objective, abs=10 * c * svm.GAP)


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)
@pytest.mark.parametrize("c", [0.01, 1, 30])
def test_agrees_with_scikit_learn(kernel, c):
    x, y = make_moons(80, noise=0.25, random_state=0)
    theirs = SVC(C=c, kernel=kernel.name, gamma=kernel.gamma, degree=kernel.degree, coef0=1, tol=1e-7).fit(x, y)
    (ours,) = finish(svm.svm(Labelled(x, y), kernel, c))
    np.testing.assert_allclose(ours.decide(x + 0.1), theirs.decision_function(x + 0.1), atol=5e-3)
    assert set(ours.support) == set(theirs.support_)


def test_three_classes_vote_as_in_scikit_learn():
    x, y = load_iris(return_X_y=True)
    machines = finish(svm.svm(Labelled(x, y), Kernel("rbf", 0.5), 1))
    expected = SVC(gamma=0.5).fit(x, y).predict(x)
    np.testing.assert_array_equal(predict(machines, 3, x), expected)
    *asked, voted = consult(machines, 3, x[70])
    assert (voted.prediction, voted.votes.sum()) == (expected[70], 3)
    for step in asked:
        assert step.terms.sum() + step.machine.b == pytest.approx(step.value)


def test_an_updates_stages_start_from_the_machine_before_it():
    update = list(svm.svm(XOR, Kernel("poly"), 1))[2]
    stages = list(svm.stage_by_stage(update))
    assert [step.kind for step in stages] == ["paired", "solved", "clipped"]
    assert all((step.machine, step.pair, step.round) == (update.before, update.pair, 2) for step in stages)


def test_xor_has_a_hard_margin_only_with_a_kernel():
    assert type(ending(XOR, Kernel(), np.inf)) is svm.Inseparable
    assert ending(XOR, Kernel("poly"), np.inf).machine.alpha == pytest.approx([1 / 8] * 4, abs=1e-4)


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)
def test_one_point_in_both_classes(kernel):
    twins = Labelled(np.ones((2, 2)), np.array([0, 1]))
    assert ending(twins, kernel, np.inf).room == 0
    assert ending(twins, kernel, 2).machine.alpha.tolist() == [2, 2]


def test_the_budget_ends_the_run():
    last = ending(Labelled(*make_moons(40, random_state=0)), Kernel(), 100, max_updates=3)
    assert (type(last), last.updates) == (svm.GaveUp, 3)
    assert last.gap > svm.GAP
