from functools import partial

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from dm_core.evaluation import Labelled
from dm_core.steps import finish
from dm_core.trees.c45 import collapse, j48
from dm_core.trees.grow import Chose, Policy, Validated, grow
from dm_core.trees.prune import prune_by_cost, prune_by_error, prune_by_validation, validate_split
from dm_core.trees.splits import gini, subsets
from dm_core.trees.tree import Problem
from tests import books
from tests.core.tree_tables import Book, played, problems

PRE, POST = [(name, run) for name, run in books.runs("id3") if "validation" in run["settings"]]


def check_j48(book, run):
    expect, settings = run["expect"], run["settings"]
    steps, tree = played(grow(book.problem, j48(book.problem)))
    if "growth_nodes" in expect:
        for step, node in zip([s for s in steps if isinstance(s, Chose)], expect["growth_nodes"], strict=True):
            assert step.choice.mean_gain == approx(node["mean_gain"])
            for c, (feature, scores) in zip(step.candidates, node["scores"].items(), strict=True):
                assert book.features[c.feature] == feature
                assert (c.gain, c.ratio) == approx((scores["gain"], scores["gain_ratio"]), abs=1e-9)
                assert c.test.cut == scores.get("threshold")
    tree = finish(collapse(tree))
    if settings["prune"]:
        steps, tree = played(prune_by_error(tree, book.problem, 0.25, settings["subtree_raising"], 0.1))
        for step, node in zip(steps, expect["pruning_steps"], strict=True):
            theirs = [node[f"estimated_errors_{key}"] for key in ("as_leaf", "subtree", "largest_branch")]
            assert [step.leaf.expected, step.as_split, step.as_branch] == approx(theirs)
            assert step.action == node["action"]

    def leaf(node):
        return {"label": book.classes[node.label], "weight": approx(node.weight), "errors": approx(node.errors)}

    assert book.nested(tree, leaf=leaf) == expect["tree"]


@pytest.mark.parametrize(("name", "run"), [each for each in books.runs("c4.5") if "tree_text" in each[1]["expect"]])
def test_wekas_trees(name, run):
    check_j48(Book.of(name, run), run)


def held_out(book, run):
    rows = book.part(run["settings"]["validation"])
    return Labelled(rows.x, rows.y)


def test_zhous_pre_pruning():
    book, expect = Book.of(*PRE), PRE[1]["expect"]
    steps, tree = played(grow(book.problem, Policy(validate=partial(validate_split, held_out(book, PRE[1])))))
    for step, row in zip([s for s in steps if isinstance(s, Validated)], expect["steps"], strict=True):
        assert (step.as_leaf / 7, step.as_split / 7) == approx((row["accuracy_before"], row["accuracy_after"]))
    assert book.nested(tree) == expect["tree"]


def test_zhous_post_pruning():
    book, expect = Book.of(*POST), POST[1]["expect"]
    steps, tree = played(
        prune_by_validation(finish(grow(book.problem, Policy())), book.problem, held_out(book, POST[1]))
    )
    for step, row in zip(steps, expect["steps"], strict=True):
        assert (step.as_leaf / 7, step.as_split / 7) == approx((row["accuracy_as_leaf"], row["accuracy_before"]))
    assert book.nested(tree) == expect["tree"]


@given(problems(0.2))
def test_each_validation_count_is_that_of_the_whole_tree(problem):
    rows = Labelled(problem.x, problem.y[::-1])
    for step in prune_by_validation(finish(grow(problem, Policy(min_rows=1))), problem, rows):
        assert (step.at.tree.predict(rows.x) == rows.y).sum() == max(step.as_leaf, step.as_split)


@given(problems(0.2))
def test_raising_and_pruning_lose_no_rows(problem):
    tree = finish(grow(problem, Policy(min_rows=1)))
    for step in prune_by_error(tree, problem, 0.25, raising=True):
        assert sum(leaf.counts for leaf in step.at.tree.leaves()) == approx(tree.counts)
        assert step.at.node.leaf_count < step.split.leaf_count or step.action == "keep"


@given(problems())
def test_the_weakest_link_only_gets_stronger_until_the_root_is_a_leaf(problem):
    steps, tree = played(prune_by_cost(finish(grow(problem, Policy(gini, subsets))), 1))
    assert (np.diff([step.g.min() for step in steps]) > 0).all()
    assert tree.leaf_count == 1


def test_the_cost_complexity_path_agrees_with_scikit_learn():
    rng = np.random.default_rng(4)
    x, y, weights = rng.permutation(80)[:, None].astype(float), rng.integers(0, 3, 80), rng.random(80)
    steps, _ = played(prune_by_cost(finish(grow(Problem(x, y, (0,), 3), Policy(gini), weights)), 1, gini))
    theirs = DecisionTreeClassifier().cost_complexity_pruning_path(x, y, weights)
    # Rounding error makes scikit-learn split a few pure nodes, which then go at no cost.
    assert [step.g.min() for step in steps] == approx(theirs.ccp_alphas[theirs.ccp_alphas > 1e-12])


@pytest.mark.parametrize(("gap", "leaves"), [(0.9e-5, 1), (1.1e-5, 2)])
def test_j48_makes_no_cut_between_values_within_a_hundred_thousandth(gap, leaves):
    y = np.arange(12) // 6
    problem = Problem(1.5 + gap * y[:, None], y, (0,), 2)
    assert finish(grow(problem, j48(problem))).leaf_count == leaves
    assert finish(grow(problem, Policy())).leaf_count == 2


def test_j48_cuts_timestamps_at_the_last_value_of_a_class():
    problem = Problem(1.7e9 + np.arange(12.0)[:, None], np.arange(12) // 6, (0,), 2)
    assert finish(grow(problem, j48(problem))).test.cut == 1.7e9 + 5
