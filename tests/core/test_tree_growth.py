import inspect
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from dm_core.evaluation import Labelled
from dm_core.steps import finish
from dm_core.trees import grow as growing
from dm_core.trees import splits
from dm_core.trees.bins import binned
from dm_core.trees.c45 import by_filtered_ratio, by_ratio
from dm_core.trees.grow import Branched, Chose, Opened, Policy, by_gain, feature_by_feature, grow
from dm_core.trees.splits import entropy, error, gini, multiway, one_vs_rest, subsets
from dm_core.trees.stump import best_stump
from dm_core.trees.tree import Problem
from dm_core.trees.use import deepened, use
from tests import books
from tests.core.tree_tables import Book, played, problems

CRITERIA = {
    "han-buys-computer": [by_filtered_ratio],
    "watermelon-2-alpha": [by_gain, by_filtered_ratio],
    "watermelon-2": [by_filtered_ratio],
    "watermelon-3": [by_gain, by_gain],
    "weather-nominal": [by_filtered_ratio],
    "weather-numeric": [by_filtered_ratio, by_ratio],
}
MULTIWAY = [(name, run, by_gain) for name, run in books.runs("id3") if "nodes" in run["expect"]] + [
    (name, run, choose)
    for name, criteria in CRITERIA.items()
    for run, choose in zip(
        [run for book, run in books.runs("c4.5") if book == name and "nodes" in run["expect"]], criteria, strict=True
    )
]
FIGURES = {
    "conditional_entropy": lambda c: c.after,
    "gain": lambda c: c.gain,
    "split_info": lambda c: c.split_info,
    "gain_ratio": lambda c: c.ratio,
    "threshold": lambda c: c.test.cut,
    "known_fraction": lambda c: c.known_share,
    "entropy_known": lambda c: c.before,
    "gain_on_known": lambda c: c.before - c.after,
}


def choices(problem, policy):
    steps, tree = played(grow(problem, policy))
    return [step for step in steps if isinstance(step, Chose)], tree


def cloud(n=200, classes=3):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(n, 3)).astype(np.float32).astype(float)
    return Problem(x, np.digitize(x[:, 0] + x[:, 1] + rng.normal(size=n), range(classes - 1)), (0, 0, 0), classes)


@pytest.mark.parametrize(("name", "run", "choose"), MULTIWAY)
def test_every_gain_and_ratio_in_the_books(name, run, choose):
    book, expect = Book.of(name, run), run["expect"]
    chosen, tree = choices(book.problem, Policy(choose=choose, max_depth=run["settings"].get("max_depth"), min_rows=1))
    for step, node in zip(chosen, expect["nodes"], strict=True):
        assert step.impurity == approx(node["entropy"])
        assert step.choice.mean_gain == approx(node.get("mean_gain")) or choose is by_ratio
        assert [book.features[f] for f in step.choice.tied] == node["tied_best"]
        for c, (feature, scores) in zip(step.candidates, node["scores"].items(), strict=True):
            assert book.features[c.feature] == feature
            assert {key: FIGURES[key](c) for key in scores} == approx(scores, abs=1e-9)
    assert book.nested(tree) == expect.get("unpruned_tree", expect["tree"])
    for feature, gains in expect.get("root_gain_by_threshold", {}).items():
        sweep = chosen[0].candidates[book.features.index(feature)]
        assert {f"{cut:g}": gain for cut, gain in zip(sweep.splits.cuts, sweep.gains, strict=True)} == approx(gains)


@pytest.mark.parametrize(("name", "run"), books.runs("cart"))
def test_every_gini_index_in_the_books(name, run):
    book = Book.of(name, run)
    chosen, tree = choices(book.problem, Policy(gini, subsets))
    for step, node in zip(chosen, run["expect"]["nodes"], strict=True):
        each = [replace(c, best=i) for c in step.candidates for i in range(len(c.afters))]
        assert step.impurity == approx(node["gini"])
        assert {book.question(c.test): c.after for c in each} == approx(node["weighted_gini"])
    assert book.nested(tree, binary=True) == run["expect"]["tree"]


@given(problems(0.2), st.sampled_from([entropy, gini, error]), st.sampled_from([multiway, subsets, one_vs_rest]))
def test_a_split_loses_no_weight_and_adds_no_training_errors(problem, impurity, nominal):
    steps, tree = played(grow(problem, Policy(impurity, nominal, min_rows=1)))
    for step in steps:
        if isinstance(step, Branched):
            node = step.at.node
            assert sum(child.counts for child in node.children) == approx(node.counts)
            assert node.leaf_errors <= node.errors + 1e-9
    assert all(leaf.stop for leaf in tree.leaves())
    assert tree.probabilities(problem.x).sum(axis=1) == approx(1)


@given(problems())
def test_a_weight_of_two_is_the_row_written_twice(problem):
    draws = np.random.default_rng(0).integers(0, len(problem.y), len(problem.y))
    weighted = finish(grow(problem, Policy(), np.bincount(draws, minlength=len(problem.y))))
    repeated = finish(grow(replace(problem, x=problem.x[draws], y=problem.y[draws]), Policy()))
    assert weighted.probabilities(problem.x) == approx(repeated.probabilities(problem.x))


@pytest.mark.parametrize("impurity", [entropy, gini])
def test_weighted_trees_agree_with_scikit_learn(impurity):
    problem, weights = cloud(), np.random.default_rng(2).random(200)
    tree = finish(grow(problem, Policy(impurity, max_depth=3), weights))
    theirs = DecisionTreeClassifier(criterion=impurity.__name__, max_depth=3, random_state=0)
    assert tree.probabilities(problem.x) == approx(theirs.fit(problem.x, problem.y, weights).predict_proba(problem.x))


def test_many_levels_in_two_classes_still_give_the_best_subset(monkeypatch):
    table = np.random.default_rng(3).integers(1, 9, (10, 2)).astype(float)
    ordered = splits.scored(0, subsets(table), 0, gini)
    monkeypatch.setattr(splits, "ALL_SUBSETS_UP_TO", 10)
    every = splits.scored(0, subsets(table), 0, gini)
    assert (len(ordered.afters), len(every.afters)) == (9, 511)
    assert ordered.after == approx(every.after)


def test_xor_is_learnt_through_a_split_that_gains_nothing_and_a_split_can_be_overruled():
    problem = Problem(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0]), (2, 2), 2)
    chosen, tree = choices(problem, Policy(overrule={1: 1}))
    assert (chosen[0].winner.gain, chosen[0].choice.tied, tree.test.feature) == (0, (0, 1), 1)
    assert tree.predict(problem.x).tolist() == [0, 1, 1, 0]


def test_a_long_sweep_keeps_its_best_cut_and_its_count():
    problem = cloud(1000)
    kept = choices(problem, Policy(max_depth=1))[0][0].candidates[0]
    full = splits.scored(0, splits.midpoints(problem.x[:, 0], problem.y, np.ones(1000), 3), 0, entropy)
    assert (kept.test.cut, kept.gain, kept.count) == (full.test.cut, full.gain, 999)
    assert len(kept.afters) < 200


def test_a_spent_budget_is_reported(monkeypatch):
    monkeypatch.setattr(growing, "MOST_NODES", 20)
    steps, tree = played(grow(cloud(), Policy()))
    assert steps[-1].cut_short
    assert len(list(tree.walk())) <= 22


def test_a_chain_of_5000_rows_stops_at_the_depth_limit_and_needs_few_stack_frames():
    """The classes alternate along a line, so each split takes one row off the end."""
    problem, limit = Problem(np.arange(5000.0)[:, None], np.arange(5000) % 2, (0,), 2), sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 3 * growing.DEEPEST)
    try:
        steps, tree = played(grow(problem, Policy()))
    finally:
        sys.setrecursionlimit(limit)
    assert max(len(path) for path, _ in tree.walk()) == growing.DEEPEST
    assert [leaf.stop for leaf in tree.leaves()] == ["pure"] * growing.DEEPEST + ["budget"]
    assert steps[-1].cut_short


def test_a_close_up_tries_each_cut_of_the_features_that_fit():
    root = next(step for step in grow(cloud(4), Policy()) if isinstance(step, Opened))
    kinds = [step.kind for step in feature_by_feature(root, tries=5)]
    assert kinds == ["tried"] * 3 + ["scored"] * 3


def test_the_constant_stump_wins_only_when_strictly_better():
    problem = Problem(np.arange(3.0)[:, None], np.array([0, 1, 0]), (0,), 2)
    assert best_stump(problem, np.array([2.0, 1, 2]))[0].test is None
    assert best_stump(problem, np.ones(3))[0].predict(problem.x).tolist() == [0, 1, 1]


def test_a_query_without_its_outlook_goes_down_every_branch():
    book = Book.of(*next(each for each in books.runs("id3") if each[0] == "weather-nominal"))
    tree = finish(grow(book.problem, Policy()))
    steps, _ = played(use(tree, book.problem, Labelled(book.x[:0], book.y[:0]), np.array([np.nan, 0, 0, 1])))
    assert [step.branch for step in steps[1:-1]] == [-1, 0, 1]
    assert steps[-1].shares == approx([4 / 14, 10 / 14])


def test_errors_by_depth_are_those_of_trees_grown_to_each_depth():
    problem = cloud(60)
    errors = deepened(finish(grow(problem, Policy())), problem, Labelled(problem.x, problem.y)).train
    trees = [finish(grow(problem, Policy(max_depth=depth))) for depth in range(len(errors))]
    assert errors == approx([(tree.predict(problem.x) != problem.y).mean() for tree in trees])


def test_bins_have_round_edges_and_keep_missing_values():
    raw = Problem(np.array([[0, 5], [3.3, 5], [np.nan, 5], [10, 5]]), np.zeros(4, int), (0, 0), 1)
    step = binned(raw, 3)
    assert step.edges[0].tolist() == [3.3, 6.7]
    assert step.problem(raw).levels == (3, 1)
    np.testing.assert_equal(step.problem(raw).x[:, 0], [0, 0, np.nan, 2])
