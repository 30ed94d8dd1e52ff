import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from dm_core.classification.naive_bayes import Fitted, Multiplied, Weighed, naive_bayes
from dm_core.evaluation import Evaluated, Labelled
from tests import books

ROWS = st.lists(st.tuples(*[st.sampled_from([0, 1, 2, np.nan])] * 3), min_size=3, max_size=20).map(np.array)


def steps_of(x, y, query, categories, **options):
    rows, none = Labelled(x.astype(float), y), Labelled(x[:0], y[:0])
    return list(naive_bayes(rows, none, np.array(query, dtype=float), y.max() + 1, categories, **options))


@pytest.mark.parametrize(("name", "run"), books.runs("naive-bayes"))
def test_textbook_factors_and_posteriors(name, run):
    table, settings, expect = books.table(name), run["settings"], run["expect"]
    features = settings["features"]
    y, classes = pd.factorize(table[settings["target"]].astype(str))
    columns, query, categories = [], [], []
    for feature in features:
        value = settings["query"][feature]
        nominal = isinstance(value, str)
        codes, levels = pd.factorize(table[feature].astype(str).str.lower()) if nominal else (table[feature], ())
        columns.append(codes)
        query.append(levels.get_loc(value.lower()) if nominal else value)
        categories.append(len(levels))
    options = {"laplace": settings["laplace"], "smooth_prior": settings.get("smooth_prior", False)}
    steps = steps_of(np.column_stack(columns), y, query, categories, **options)

    def close(values):
        return pytest.approx(values, rel=run["tolerance"], abs=0)

    for c, label in enumerate(classes):
        factors = {features[s.feature]: np.exp(s.factors[c]) for s in steps if isinstance(s, Multiplied)}
        assert steps[0].priors.probabilities[0, c] == close(expect["prior"][label])
        assert factors == close(expect["likelihood"][label])
        assert np.prod(list(factors.values())) == close(expect["likelihood_product"][label])
        assert np.exp(steps[-1].logs[c]) == close(expect["score"][label])
        assert steps[-1].posterior[c] == close(expect["posterior"][label])
        for step in (step for step in steps if isinstance(step, Fitted)):
            curve = {"mean": step.bells.means[c], "variance": step.bells.variances[c]}
            assert curve == close(expect["gaussian"][label][features[step.feature]])
    assert classes[steps[-1].winners[0]] == expect["prediction"]


@given(ROWS, st.sampled_from([0, 1]))
def test_beliefs_sum_to_one_with_missing_values_and_constant_columns(x, laplace):
    steps = steps_of(x, np.arange(len(x)) % 3, x[0], [3, 0, 3], laplace=laplace)
    assert all(step.posterior.sum() == pytest.approx(1) for step in steps if isinstance(step, Weighed))


@pytest.mark.parametrize("nominal", [False, True])
def test_agrees_with_scikit_learn(nominal):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=200)
    x = rng.binomial(3, 0.3 + 0.2 * y[:, None], (200, 4)) if nominal else rng.normal(y[:, None], 2, (200, 4))
    theirs = (CategoricalNB(alpha=0.5) if nominal else GaussianNB(var_smoothing=0)).fit(x, y)
    steps = steps_of(x, y, x[0], [4 * nominal] * 4, laplace=0.5, ddof=0)
    assert steps[-1].posterior == pytest.approx(theirs.predict_proba(x[:1])[0])
    assert (next(step for step in steps if isinstance(step, Evaluated)).train.predicted == theirs.predict(x)).all()


def test_a_product_too_small_for_a_float_still_decides():
    y = np.arange(20) % 2
    x = np.random.default_rng(0).normal(1e4 * y[:, None], 1e3, (20, 150))
    last = steps_of(x, y, x[1], [0] * 150)[-1]
    assert (np.exp(last.logs).max(), last.winners.tolist(), last.posterior[1]) == (0, [1], 1)


def test_the_priors_decide_when_every_class_is_vetoed():
    last = steps_of(np.array([[0, 0], [1, 1], [1, 1]]), np.array([0, 1, 1]), [0, 1], [2, 2])[-1]
    assert (last.posterior.tolist(), last.winners.tolist()) == ([0, 0], [1])
