"""Random forest: bagging with trees that may look at only a few features at a time.

A feature's importance is how much a tree's out-of-bag error rises when that feature's values are shuffled.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from dm_core.ensembles.bagging import Bag, Checked, Trained, bagging, bootstraps
from dm_core.ensembles.committee import Member, OutOfWork
from dm_core.ensembles.learners import MOST_WORK, Fit, Learner, trees
from dm_core.evaluation import Labelled
from dm_core.numeric import tied_least
from dm_core.steps import Facts, Floats, Grain, Ints, Run, Step, finish
from dm_core.trees.grow import Chose, Policy
from dm_core.trees.splits import gini, subsets
from dm_core.trees.tree import Problem

DROPPED_SHARE = 1 / 3


class Recipe(Facts):
    trees: int
    max_features: int | None = None
    """m; None for the whole part of the square root of the number of features."""
    sample_share: float = 1.0
    per_tree: bool = False
    """Draw the m features once for a whole tree, not afresh at each node."""
    max_depth: int | None = None
    samples: Sequence[Ints] = ()

    def drawn(self, features: int) -> int:
        return min(self.max_features or math.isqrt(features), features)


class Forest(Facts):
    """A bag of trees grown on `features`, and their importance (d,): NaN for a feature that was not measured."""

    bag: Bag
    features: tuple[int, ...]
    importance: Floats


class Offered(Step):
    """A node chose among the features drawn for it."""

    grain = Grain.DETAIL
    state: Bag
    member: Member
    split: Chose


class Shuffled(Step):
    """For each tree that has out-of-bag rows: how many, and how many are wrong before and after the shuffle."""

    grain = Grain.MOVE
    forest: Forest
    feature: int
    numbers: Ints
    sizes: Ints
    before: Ints
    after: Ints
    rises: Floats


class Ranked(Step):
    """The forests so far, and the last one's features from the most important down."""

    grain = Grain.KEY
    forests: tuple[Forest, ...]
    order: tuple[int, ...]


class Dropped(Ranked):
    grain = Grain.ROUND
    dropped: tuple[int, ...]


class Regrown(Ranked):
    grain = Grain.ROUND


class Kept(Step):
    """The forests with the least out-of-bag error. The last of them, with the fewest features, is kept."""

    grain = Grain.KEY
    forests: tuple[Forest, ...]
    tied: Ints


def random_trees(recipe: Recipe, features: tuple[int, ...], rng: np.random.Generator) -> Learner:
    def some() -> Ints:
        return rng.choice(features, recipe.drawn(len(features)), replace=False)

    def learn(problem: Problem, weights: Floats) -> Fit:
        fixed = some() if recipe.per_tree else None
        return cart(lambda _: (some() if fixed is None else fixed).tolist(), recipe.max_depth)(problem, weights)

    return learn


def cart(features: Callable[[tuple[int, ...]], Sequence[int]], max_depth: int | None = None) -> Learner:
    return trees(Policy(impurity=gini, nominal=subsets, features=features, max_depth=max_depth))


def random_forest(
    problem: Problem, test: Labelled, recipe: Recipe, rng: np.random.Generator, eliminate: bool = False
) -> Run[Forest]:
    """Breiman's algorithm. To `eliminate` is to drop the weakest third and grow again, down to one feature."""
    features = tuple(range(len(problem.levels)))
    forests: tuple[Forest, ...] = ((yield from one_forest(problem, test, recipe, features, rng)),)
    yield Ranked(forests, order := ranking(forests[-1]))
    if not eliminate:
        return forests[0]
    while len(order) > 1:
        last = forests[-1].bag.committee
        if last.work > MOST_WORK:
            yield OutOfWork(last)
            break
        stay = len(order) - math.ceil(DROPPED_SHARE * len(order))
        yield Dropped(forests, order, order[stay:])
        forest = finish(one_forest(problem, test, recipe, tuple(sorted(order[:stay])), rng, last.work))
        if len(forest.bag.committee.members) < recipe.trees:
            # A forest that was cut short cannot be compared with the others.
            yield OutOfWork(last)
            break
        yield Regrown(forests := (*forests, forest), order := ranking(forest))
    tied = tied_least(np.nan_to_num([forest.bag.out_of_bag.error for forest in forests], nan=1.0))
    yield Kept(forests, tied)
    return forests[int(tied[-1])]


def one_forest(
    problem: Problem,
    test: Labelled,
    recipe: Recipe,
    features: tuple[int, ...],
    rng: np.random.Generator,
    spent: int = 0,
) -> Run[Forest]:
    # Separate streams: a change of m leaves the samples as they were.
    for_rows, for_features, for_shuffles = rng.spawn(3)
    n = len(problem.y)
    samples = bootstraps(n, max(round(recipe.sample_share * n), 1), recipe.trees, for_rows, recipe.samples)
    for step in bagging(problem, test, random_trees(recipe, features, for_features), samples, spent=spent):
        if isinstance(step, Trained) and step.round == 1:
            yield from (Offered(step.state, step.member, split, round=1) for split in step.fit.splits)
        yield step
    assert isinstance(step, Checked)
    forest = Forest(step.state, features, np.full(len(problem.levels), np.nan))
    return (yield from measure(problem, forest, for_shuffles))


def measure(problem: Problem, forest: Forest, rng: np.random.Generator) -> Run[Forest]:
    """Permutation importance, averaged over all the trees that have out-of-bag rows."""
    tested = [(m, out) for m in forest.bag.committee.members if len(out := np.flatnonzero(m.counts == 0))]
    if not tested:
        return forest
    numbers, sizes = np.array([(member.number, len(out)) for member, out in tested]).T
    before = np.array([np.count_nonzero(member.predicted[out] != problem.y[out]) for member, out in tested])
    used = [{node.test.feature for _, node in member.tree.walk() if node.test} for member, _ in tested]
    for feature in forest.features:
        after = before.copy()
        for i, (member, out) in enumerate(tested):
            if feature in used[i]:
                x = problem.x[out]
                x[:, feature] = rng.permutation(x[:, feature])
                after[i] = np.count_nonzero(member.tree.predict(x) != problem.y[out])
        rises, importance = (after - before) / sizes, forest.importance.copy()
        importance[feature] = rises.mean()
        forest = replace(forest, importance=importance)
        yield Shuffled(forest, feature, numbers, sizes, before, after, rises)
    return forest


def ranking(forest: Forest) -> tuple[int, ...]:
    """A tie goes to the earlier feature."""
    importance = np.nan_to_num(forest.importance).round(12)
    return tuple(sorted(forest.features, key=lambda feature: -importance[feature]))
