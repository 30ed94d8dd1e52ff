"""What is done with a finished tree: measure it, and take a new row through it."""

from collections.abc import Iterator
from dataclasses import field

import numpy as np

from dm_core.evaluation import Labelled, evaluate
from dm_core.numeric import first_least
from dm_core.steps import Floats, Grain, Step, Steps
from dm_core.trees.tree import Node, Path, Problem


class Asked(Step):
    """A share `weight` of the query is at `path`, and its `value` picks a `branch`: -1, all of them, if missing."""

    grain = Grain.KEY
    tree: Node = field(repr=False)
    path: Path
    weight: float
    value: float
    branch: int


class Answered(Step):
    """The leaves that the query reached, how much of it reached each, and their weighted class shares."""

    grain = Grain.KEY
    tree: Node = field(repr=False)
    paths: tuple[Path, ...]
    weights: Floats
    shares: Floats
    prediction: int


class Deepened(Step):
    """The share of rows that the tree gets wrong when it is cut off at depth 0, 1, 2 ..."""

    grain = Grain.KEY
    tree: Node = field(repr=False)
    train: Floats
    test: Floats


def use(tree: Node, problem: Problem, test: Labelled, query: Floats | None = None) -> Steps[Node]:
    yield evaluate(tree.predict, Labelled(problem.x, problem.y), test, problem.classes)
    if query is not None:
        yield from classify(tree, query)
    return tree


def classify(tree: Node, query: Floats) -> Iterator[Asked | Answered]:
    """Follow the query's branch at each test, or every branch where it lacks the value."""
    leaves, weights = [], []
    for path, node, here in tree.route(query[None]):
        weight = float(here.weights[0])
        if node.test:
            value = query[[node.test.feature]]
            yield Asked(tree, path, weight, float(value[0]), int(node.test.branches(value)[0]))
        else:
            leaves.append(path)
            weights.append(weight)
    shares = tree.probabilities(query[None])
    yield Answered(tree, tuple(leaves), np.array(weights), shares[0], int(first_least(-shares)[0]))


def deepened(tree: Node, problem: Problem, test: Labelled) -> Deepened:
    return Deepened(tree, errors_by_depth(tree, Labelled(problem.x, problem.y)), errors_by_depth(tree, test))


def errors_by_depth(tree: Node, rows: Labelled) -> Floats:
    visits = list(tree.route(rows.x))
    votes, errors = np.zeros((len(rows.y), len(tree.counts))), []
    for depth in range(max(len(path) for path, _ in tree.walk()) + 1):
        # Going one level down swaps each parent's vote for its children's.
        for path, node, here in visits:
            if len(path) == depth or (len(path) == depth - 1 and node.test):
                votes[here.rows] += (1 if len(path) == depth else -1) * here.weights[:, None] * node.shares
        errors.append((first_least(-votes) != rows.y).mean())
    return np.array(errors)
