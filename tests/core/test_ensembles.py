"""Bagging, boosting and random forests against the books, their own invariants and scikit-learn."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from dm_core.ensembles import bagging as bag
from dm_core.ensembles import boosting as boost
from dm_core.ensembles import forest as rf
from dm_core.ensembles.committee import Answered, Asked, OutOfWork, consult, winners
from dm_core.ensembles.learners import stumps, trees
from dm_core.evaluation import Labelled
from dm_core.steps import finish
from dm_core.trees.grow import Policy
from dm_core.trees.splits import gini
from dm_core.trees.tree import Problem
from tests import books

SIGN = np.array([1, -1])
"""Both books list class +1 first."""


def numeric(x, y):
    x, y = np.array(x, dtype=float).reshape(len(y), -1), np.array(y)
    return Problem(x, y, (0,) * x.shape[1], max(y.max() + 1, 2)), Labelled(x[:0], y[:0])


def book(name):
    rows = books.table(name)
    return numeric(rows.x, (rows.y < 0).astype(int))


def made(classes=2, n=150, features=4, informative=3):
    shape = {"n_informative": informative, "n_redundant": 0, "n_clusters_per_class": 1, "shuffle": False}
    x, y = make_classification(n, features, n_classes=classes, flip_y=0.05, random_state=1, **shape)
    return numeric(x.astype(np.float32), y)


@st.composite
def small_problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, d, k = draw(st.integers(1, 25)), draw(st.integers(1, 3)), draw(st.integers(2, 4))
    x = np.where(rng.random((n, d)) < draw(st.sampled_from([0, 0.15])), np.nan, rng.integers(4, size=(n, d)))
    levels = tuple(draw(st.sampled_from([0, 4])) for _ in range(d))
    return Problem(x, rng.integers(k, size=n), levels, k), Labelled(x[:3], np.zeros(len(x[:3]), int))


def of(kind, steps):
    return [step for step in steps if type(step) is kind]


def ties(step):
    return [test.cut for test in step.split.tied] if step.split else []


def rows(samples):
    return [np.array(sample) - 1 for sample in samples]


def assert_stump(tree, stump):
    sides = [SIGN[side.label] for side in tree.children or (tree, tree)]
    assert sides == [stump["left"], stump["right"]]
    if tree.test:
        assert tree.test.cut == pytest.approx(stump["threshold"])


@pytest.mark.parametrize(("name", "run"), books.runs("bagging"))
def test_bagging_follows_the_book(name, run):
    samples, expect = rows(run["settings"]["bootstrap_rows"]), run["expect"]
    steps = list(bag.bagging(*book(name), trees(Policy(max_depth=1)), samples))
    for drew, trained, want in zip(of(bag.Drew, steps), of(bag.Trained, steps), expect["rounds"], strict=True):
        assert_stump(trained.member.tree, want["stump"])
        assert ties(trained) == pytest.approx(want["tied_thresholds"])
        assert SIGN[trained.member.predicted].tolist() == want["predictions"]
        assert (drew.out + 1).tolist() == want["oob_rows"]
    tally = steps[-1].tally
    assert (tally.votes @ SIGN).tolist() == expect["vote_sum"]
    assert SIGN[tally.predicted].tolist() == expect["prediction"]
    assert tally.train_error * 10 == pytest.approx(expect["training_errors"])


@pytest.mark.parametrize("learn", [stumps, trees(Policy(max_depth=1))], ids=["least-error", "entropy"])
@pytest.mark.parametrize(("name", "run"), books.runs("adaboost"))
def test_adaboost_follows_the_book(name, run, learn):
    samples, expect = run["settings"].get("resampled_rows"), run["expect"]["rounds"]
    draw = samples and boost.resampler(None, rows(samples))
    steps = list(boost.boosting(*book(name), learn if samples else stumps, 3, draw, over_n=expect[0]["error"] < 0.1))
    for trained, step, want in zip(of(boost.Trained, steps), of(boost.Voted, steps), expect, strict=True):
        assert_stump(step.member.tree, want["stump"])
        assert ties(trained) == [tied["threshold"] for tied in want["tied_stumps"]]
        assert (step.wrong.error, step.member.say, step.update.z) == pytest.approx(
            (want["error"], want["alpha"], want["z"])
        )
        assert step.weights == pytest.approx(want["weights_after"])
        assert step.tally.votes @ SIGN == pytest.approx(want["scores"])
        assert step.tally.train_error * 10 == pytest.approx(want["training_errors"])


def test_a_forest_replays_given_rows_and_features():
    [(name, run)] = books.runs("random-forest")
    settings, expect, table = run["settings"], run["expect"], books.table(name)
    names, (y, classes) = settings["features"], pd.factorize(table[settings["target"]])
    x = np.column_stack([table[c] if table[c].dtype == float else pd.factorize(table[c])[0] for c in names])
    problem = Problem(x, y, tuple(0 if table[c].dtype == float else table[c].nunique() for c in names), 2)
    drawn = [
        [list(map(names.index, node)) for node in tree] for tree in settings["candidate_features_per_split_in_preorder"]
    ]
    learn = rf.random_trees(rf.Recipe(5, 3, drawn=drawn), tuple(range(8)), np.random.default_rng(0))
    samples = rows(settings["bootstrap_rows"])
    steps = list(bag.bagging(problem, Labelled(x[:0], y[:0]), learn, samples))
    for trained, want in zip(of(bag.Trained, steps), expect["trees"], strict=True):
        assert list(classes[trained.member.predicted]) == want["predictions"]
    nodes = (node for tree in expect["trees"] for node in tree["nodes"])
    for step, node in zip(of(bag.Offered, steps), nodes, strict=True):
        scores = node["weighted_gini"]
        for test, score in step.split.offers:
            assert score == pytest.approx(min(scores[key] for key in scores if key.startswith(names[test.feature])))
        assert node["chosen"].startswith(names[step.split.winner.feature])
        assert len(step.split.tied) == len(node["tied_best"]) - 1
    state = steps[-1]
    assert state.tally.votes.tolist() == [[votes[c] for c in classes] for votes in expect["votes"]]
    assert list(classes[winners(state.out_of_bag.votes)][state.out_of_bag.judged]) == list(
        filter(None, expect["oob_prediction"])
    )
    assert state.out_of_bag.error == expect["oob_errors"] / expect["rows_with_oob_vote"]


@given(small_problems())
def test_every_model_votes_once_and_out_of_bag_only_on_rows_it_never_saw(data):
    n = len(data[0].y)
    samples = bag.bootstraps(n, n, 4, np.random.default_rng(0))
    unseen = np.zeros(n)
    for step in of(bag.Voted, bag.bagging(*data, trees(Policy()), samples)):
        unseen += step.member.weights == 0
        assert (step.tally.votes.sum(axis=1) == step.round).all()
        assert (step.out_of_bag.votes.sum(axis=1) == unseen).all()


@given(small_problems(), st.booleans(), st.sampled_from([stumps, trees(Policy(max_depth=2))]))
def test_new_weights_reduce_the_last_model_to_guessing(data, resample, learn):
    steps = list(boost.boosting(*data, learn, 8, boost.resampler(np.random.default_rng(0)) if resample else None))
    bound, k = 1.0, steps[0].classes
    for step in of(boost.Voted, steps):
        assert step.weights.sum() == pytest.approx(1)
        assert step.weights[step.wrong.rows].sum() == pytest.approx(1 - 1 / k)
        assert step.member.say > 0
        bound *= step.update.z
        if k == 2 and not resample:
            assert step.tally.train_error <= bound


@pytest.mark.parametrize("classes", [2, 3])
def test_boosting_agrees_with_scikit_learn(classes):
    problem, test = made(classes)
    theirs = AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=15).fit(problem.x, problem.y)
    steps = of(boost.Voted, boost.boosting(problem, test, trees(Policy(gini, max_depth=1)), 15))
    assert [step.wrong.error for step in steps] == pytest.approx(theirs.estimator_errors_)
    assert [s.member.say * (2 if classes == 2 else 1) for s in steps] == pytest.approx(theirs.estimator_weights_)
    assert (steps[-1].tally.predicted == theirs.predict(problem.x)).all()


def test_bagging_agrees_with_scikit_learn_on_its_samples():
    problem, test = made(3)
    problem, test = numeric(problem.x[:, 0], problem.y)
    theirs = BaggingClassifier(n_estimators=40, oob_score=True, random_state=0).fit(problem.x, problem.y)
    ours = finish(bag.bagging(problem, test, trees(Policy(gini)), theirs.estimators_samples_))
    assert ours.tally.votes / 40 == pytest.approx(theirs.predict_proba(problem.x))
    assert [finish(consult(ours, row)) for row in problem.x + 0.01] == theirs.predict(problem.x + 0.01).tolist()
    assert ours.out_of_bag.error == pytest.approx(1 - theirs.oob_score_)


def test_a_perfect_model_ends_boosting_and_decides_alone():
    problem, test = numeric([1, 2, 3, 4], [0, 0, 1, 1])
    last = list(boost.boosting(problem, test, stumps, 5))[-1]
    assert (type(last), last.round, last.member.say) == (boost.Perfect, 1, math.inf)
    assert finish(consult(finish(boost.boosting(problem, test, stumps, 5)), np.array([9.0]))) == 1


def test_guessing_stops_boosting_on_weights_and_resets_it_on_samples():
    xor = numeric([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    last = list(boost.boosting(*xor, stumps, 5))[-1]
    assert (type(last), last.wrong.error, last.tally.size) == (boost.TooWeak, 0.5, 0)
    same = [np.array([0, 3, 7])] * 3
    steps = list(boost.boosting(*book("tan-bagging-boosting"), stumps, 3, boost.resampler(None, same)))
    [reset] = of(boost.Reset, steps)
    assert (reset.round, reset.weights.tolist()) == (2, [0.1] * 10)
    assert [(step.round, step.tally.size) for step in of(boost.Voted, steps)] == [(1, 1), (3, 2)]


def test_samme_trusts_a_stump_that_is_wrong_more_often_than_right():
    [step] = of(boost.Trusted, boost.boosting(*numeric(range(5), range(5)), stumps, 1))
    assert (step.wrong.error, step.member.say) == pytest.approx((0.6, 0.981), abs=5e-4)


def test_weights_stay_positive_when_the_error_is_divided_by_n():
    steps = of(boost.Normalised, boost.boosting(*book("lihang-adaboost"), stumps, 100, over_n=True))
    assert all((step.weights > 0).all() and math.isfinite(step.member.say) for step in steps)


def test_a_query_is_put_to_each_member_and_a_tie_goes_to_the_first_class():
    samples = [np.array([3]), np.array([0])]
    state = finish(bag.bagging(*book("tan-bagging-boosting"), stumps, samples))
    *asked, answer = consult(state, np.array([0.5]))
    assert [step.votes.tolist() for step in of(Asked, asked)] == [[0, 1], [1, 1]]
    assert (type(answer), answer.leaders.tolist()) == (Answered, [0, 1])


def test_a_forest_finds_the_useless_features_and_errs_like_scikit_learn():
    problem, test = made(n=200, features=6, informative=2)
    grown = finish(rf.random_forest(problem, test, rf.Recipe(30, 2), np.random.default_rng(0), eliminate=True))
    theirs = RandomForestClassifier(100, oob_score=True, random_state=0).fit(problem.x, problem.y)
    first = grown.rankings[0]
    assert first.error == pytest.approx(1 - theirs.oob_score_, abs=0.03)
    assert first.order[0] == theirs.feature_importances_.argmax()
    assert abs(first.importance[2:]).max() < 0.02
    assert [len(ranking.order) for ranking in grown.rankings] == [6, 4, 2, 1]
    assert grown.bags[grown.kept].out_of_bag.error == min(ranking.error for ranking in grown.rankings)


@given(small_problems(), st.booleans())
def test_a_forest_uses_only_the_features_and_rows_that_it_drew(data, per_tree):
    recipe = rf.Recipe(3, max_features=1, sample_share=0.6, per_tree=per_tree)
    grown = finish(rf.random_forest(*data, recipe, np.random.default_rng(0), eliminate=True))
    for forest, ranking in zip(grown.bags, grown.rankings, strict=True):
        for member in forest.members:
            used = {node.test.feature for _, node in member.tree.walk() if node.test}
            assert used <= set(ranking.order)
            assert len(used) <= 1 or not per_tree
            assert member.weights.sum() == max(round(0.6 * len(data[0].y)), 1)


def test_the_work_budget_ends_a_run_with_the_members_so_far(monkeypatch):
    for module in (bag, boost, rf):
        monkeypatch.setattr(module, "MOST_WORK", 1)
    for run in (
        boost.boosting(*made(), stumps, 9),
        rf.random_forest(*made(), rf.Recipe(9, 2), np.random.default_rng(0), eliminate=True),
    ):
        assert {step.tally.size for step in of(OutOfWork, run)} == {1}
