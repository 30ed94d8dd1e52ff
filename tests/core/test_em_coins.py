import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.stats import binom

from dm_core.clustering.em_coins import Coins, em_coins, landscape
from dm_core.steps import finish
from tests import books
from tests.core.clouds import only

chances = st.floats(0.01, 0.99)


def counts(name):
    table = books.table(name)
    return np.column_stack([table.heads, table.tosses - table.heads]).astype(float)


def values(coins):
    return [coins.mix, coins.p, coins.q]


@pytest.mark.parametrize(("name", "run"), books.runs("em-coins"))
def test_three_coins_match_the_book(name, run):
    steps = list(em_coins(counts(name), Coins(*run["settings"]["start"].values())))
    for step, expect in zip(only("maximised", steps), run["expect"]["iterations"], strict=True):
        assert_allclose(step.shares[:, 0], expect["responsibility_first_coin"])
        assert_allclose(step.totals.ravel(), expect["expected_heads_tails"])
        assert_allclose(values(step.coins), list(expect["parameters"].values()))
        assert step.likelihood - step.gain == pytest.approx(expect["log_likelihood_before"])
    assert_allclose(values(steps[-1].coins), list(run["expect"]["converged"].values()))


def test_two_coins_match_do_and_batzoglou():
    rounds = only("maximised", em_coins(counts("do-two-coins"), Coins(0.5, 0.6, 0.5), update_mix=False))
    assert_allclose(rounds[0].shares[:, 0], [0.45, 0.80, 0.73, 0.35, 0.65], atol=0.005)
    assert_allclose(rounds[0].totals, [[21.3, 8.6], [11.7, 8.4]], atol=0.05)
    assert_allclose(values(rounds[0].coins), [0.5, 0.71, 0.58], atol=0.005)
    assert_allclose(values(rounds[-1].coins), [0.5, 0.80, 0.52], atol=0.005)


@given(
    rows=st.lists(st.tuples(st.integers(0, 900), st.integers(0, 9)), min_size=1, max_size=8),
    coins=st.builds(Coins, chances, chances, chances),
    update_mix=st.booleans(),
)
def test_every_toss_is_credited_and_the_likelihood_never_falls(rows, coins, update_mix):
    for step in only("maximised", em_coins(np.array(rows, dtype=float), coins, update_mix, max_rounds=20)):
        assert_allclose(step.credits.sum(axis=1), rows)
        assert step.gain > -1e-9


def test_agrees_with_scipy_maximising_the_likelihood_directly():
    data = counts("do-two-coins")

    def loss(x):
        return -np.log(x[0] * binom.pmf(data[:, 0], 10, x[1]) + (1 - x[0]) * binom.pmf(data[:, 0], 10, x[2])).sum()

    best = minimize(loss, [0.5, 0.8, 0.5], bounds=[(0.01, 0.99)] * 3, tol=1e-12).x
    end = finish(em_coins(data, Coins(0.5, 0.6, 0.5), tolerance=1e-9, max_rounds=500))
    assert_allclose(values(end.coins), best, atol=1e-4)


def test_the_landscape_has_p_across_and_q_down():
    data = counts("lihang-three-coins")
    start = next(em_coins(data, Coins(0.3, 0.2, 0.7)))
    assert landscape(data, 0.3, np.array([0.2, 0.7]))[1, 0] == pytest.approx(start.likelihood)


def test_running_out_of_rounds_is_the_last_step():
    assert finish(em_coins(counts("do-two-coins"), Coins(0.5, 0.6, 0.5), max_rounds=2)).kind == "gave_up"
