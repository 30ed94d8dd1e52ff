"""Random forest: bagging with trees that may look at only a few features at a time.

A feature's importance is how much a tree's out-of-bag error rises when that feature's values are shuffled.
"""

import math
from collections.abc import Sequence

import numpy as np

from dm_core.ensembles.bagging import Bag, bagging, bootstraps
from dm_core.ensembles.committee import OutOfWork
from dm_core.ensembles.learners import MOST_WORK, FittedTree, Learner, trees
from dm_core.evaluation import Labelled
from dm_core.numeric import tied_least
from dm_core.steps import Facts, Floats, Grain, Ints, Step, Steps, finish
from dm_core.trees.grow import Policy
from dm_core.trees.splits import gini, subsets
from dm_core.trees.tree import Problem

DROPPED_SHARE = 1 / 3


class Recipe(Facts):
    trees: int
    max_features: int
    """m: how many features are drawn, or all of them when there are fewer."""
    sample_share: float = 1.0
    per_tree: bool = False
    """Draw the m features once for a whole tree, not afresh at each node."""
    max_depth: int | None = None
    samples: Sequence[Ints] = ()
    drawn: Sequence[Sequence[Sequence[int]]] = ()
    """Given draws of features, by tree and then by node, parents first. Chance takes over where they run out."""


class Ranking(Facts):
    """A forest's out-of-bag error, importance (d,) with NaN where unmeasured, and features from the strongest down."""

    error: float
    importance: Floats
    order: tuple[int, ...]


class Forests(Facts):
    """Every forest that was grown, and which of them is the result."""

    bags: tuple[Bag, ...]
    rankings: tuple[Ranking, ...]
    kept: int = 0


class Permutation(Facts):
    """A tree's out-of-bag rows, their values x with one feature shuffled, and the rows wrong before and after."""

    number: int
    rows: Ints
    x: Floats
    before: Ints
    after: Ints


class Shuffled(Step):
    """counts (trees, 4): each tree's number, its out-of-bag rows, and its errors on them before and after."""

    grain = Grain.MOVE
    feature: int
    first: Permutation
    counts: Ints
    rises: Floats
    importance: Floats


class Compared(Step):
    """The forests so far."""

    rankings: tuple[Ranking, ...]


class Ranked(Compared):
    """The first forest's features are in order."""

    grain = Grain.KEY


class Dropped(Compared):
    dropped: tuple[int, ...]


class Regrown(Compared):
    """One more forest was grown, without the features that were dropped."""


class Kept(Compared):
    """The forests with the least out-of-bag error. The last of them, with the fewest features, is kept."""

    grain = Grain.KEY
    tied: Ints


def random_forest(
    problem: Problem, test: Labelled, recipe: Recipe, rng: np.random.Generator, *, eliminate: bool = False
) -> Steps[Forests]:
    """Breiman's algorithm. To `eliminate` is to drop the weakest third and grow again, down to one feature."""
    bag, ranking = yield from ranked_forest(problem, test, recipe, tuple(range(len(problem.levels))), rng)
    grown = Forests((bag,), (ranking,))
    yield Ranked(grown.rankings)
    if not eliminate:
        return grown
    while len(order := ranking.order) > 1 and bag.work <= MOST_WORK:
        stay = len(order) - math.ceil(DROPPED_SHARE * len(order))
        yield Dropped(grown.rankings, order[stay:])
        bag, ranking = finish(ranked_forest(problem, test, recipe, tuple(sorted(order[:stay])), rng, bag.work))
        if len(bag.members) < recipe.trees:
            # A forest that was cut short cannot be compared with the others.
            break
        grown = Forests((*grown.bags, bag), (*grown.rankings, ranking))
        yield Regrown(grown.rankings)
    if len(order) > 1:
        yield OutOfWork(grown.bags[-1].tally)
    tied = tied_least(np.nan_to_num([ranking.error for ranking in grown.rankings], nan=1.0))
    yield Kept(grown.rankings, tied)
    return Forests(grown.bags, grown.rankings, int(tied[-1]))


def ranked_forest(
    problem: Problem, test: Labelled, recipe: Recipe, features: tuple[int, ...], rng: np.random.Generator, work: int = 0
) -> Steps[tuple[Bag, Ranking]]:
    """One forest on these features, and their importance in it."""
    # Separate streams: a change of m leaves the samples as they were.
    for_rows, for_features, for_shuffles = rng.spawn(3)
    n = len(problem.y)
    samples = bootstraps(n, max(round(recipe.sample_share * n), 1), recipe.trees, for_rows, recipe.samples)
    learn = random_trees(recipe, features, for_features, first=len(features) == len(problem.levels))
    bag = yield from bagging(problem, test, learn, samples, work)
    ranking = yield from rank(problem, bag, features, for_shuffles)
    return bag, ranking


def random_trees(recipe: Recipe, features: tuple[int, ...], rng: np.random.Generator, first: bool = True) -> Learner:
    """Trees whose nodes each choose among m of the features."""
    # Given draws may name a feature that has since been dropped, so only the first forest takes them.
    given = iter(recipe.drawn if first else ())

    def learn(problem: Problem, weights: Floats) -> FittedTree:
        nodes = iter(next(given, ()))

        def draw() -> Sequence[int]:
            return next(nodes, None) or [features[at] for at in rng.permutation(len(features))[: recipe.max_features]]

        fixed = draw() if recipe.per_tree else None
        policy = Policy(gini, subsets, features=lambda _: fixed or draw(), max_depth=recipe.max_depth)
        return trees(policy)(problem, weights)

    return learn


def rank(problem: Problem, bag: Bag, features: tuple[int, ...], rng: np.random.Generator) -> Steps[Ranking]:
    """Permutation importance, averaged over all the trees that have out-of-bag rows. A tie goes to the earlier one."""
    tested = [(member, out) for member in bag.members if len(out := np.flatnonzero(member.weights == 0))]
    used = [{node.test.feature for _, node in member.tree.walk() if node.test} for member, _ in tested]
    importance = np.full(len(problem.levels), np.nan)
    for feature in features if tested else ():
        counts = np.empty((len(tested), 4), dtype=np.intp)
        for i, (member, out) in enumerate(tested):
            before = after = out[member.predicted[out] != problem.y[out]]
            # Shuffling a feature that a tree never tests changes nothing, so only the first tree's is done, to be seen.
            if feature in used[i] or i == 0:
                x = problem.x[out]
                x[:, feature] = rng.permutation(x[:, feature])
                after = out[member.tree.predict(x) != problem.y[out]]
                if i == 0:
                    first = Permutation(member.number, out, x, before, after)
            counts[i] = member.number, len(out), len(before), len(after)
        rises, importance = (counts[:, 3] - counts[:, 2]) / counts[:, 1], importance.copy()
        importance[feature] = rises.mean()
        yield Shuffled(feature, first, counts, rises, importance)
    strength = np.nan_to_num(importance).round(12)
    return Ranking(bag.out_of_bag.error, importance, tuple(sorted(features, key=lambda feature: -strength[feature])))
