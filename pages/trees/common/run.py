"""The examples that the tree lessons share, and how much of a run they show."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from dm_core.evaluation import Labelled
from dm_core.steps import Floats, Step, Steps, narrated
from dm_core.trees.grow import Opened, Policy, feature_by_feature, grow
from dm_core.trees.tree import Node, Problem
from dm_core.trees.use import Asked, use
from dm_viz.lesson.lesson import Example
from dm_viz.spec.job import Job
from dm_viz.spec.sizes import FEW_ROWS
from dm_viz.text.words import Phrase

from .settings import MAX_DEPTH, OVERRULE

WEATHER = Example("weather-nominal", query="sunny,cool,high,TRUE")
COMPUTER = Example("han-buys-computer", query="youth,medium,yes,fair")
IRIS = Example("iris", test=0.3, axes="petal_length,petal_width")
GENERATED = tuple(map(Example, ("blobs", "two-blobs", "moons", "circles", "xor", "diagonal", "spiral")))
MOST_TRIED, MOST_ASKED = 20, 30


def grown(job: Job, problem: Problem, policy: Policy, weights: Floats | None = None) -> Steps[Node]:
    wishes, opened = job[OVERRULE], count()
    worked = 12 if len(problem.y) <= FEW_ROWS else 2

    def close_up(step: Step) -> Iterator[Step]:
        """The first nodes are scored feature by feature, and the root's first few features cut by cut."""
        if type(step) is not Opened:
            yield step
        elif next(opened) < worked and any(candidate.separates for candidate in step.candidates):
            yield step
            yield from feature_by_feature(step, tries=0 if step.at.path else MOST_TRIED)

    policy = replace(policy, max_depth=job[MAX_DEPTH], overrule=wishes)
    tree = yield from narrated(grow(problem, policy, weights), close_up)
    nodes = [node for _, node in tree.walk()]
    if any(node.stop == "budget" for node in nodes):
        job.note(Phrase("tree.budget"), (Phrase("tree.budget.fix"), {MAX_DEPTH.name: "6"}))
    tested = {t: node.test.feature for t, node in enumerate(nodes, 1) if node.test}
    if ignored := [t for t, feature in wishes.items() if tested.get(t) != feature]:
        job.note(Phrase("tree.ignored", nodes=ignored))
    return tree


def used(tree: Node, problem: Problem, test: Labelled, query: Floats | None) -> Steps[Node]:
    """A query with missing values may meet thousands of tests. Only the first are shown."""
    steps, asked = use(tree, problem, test, query), count()
    return narrated(steps, lambda step: [] if isinstance(step, Asked) and next(asked) >= MOST_ASKED else [step])
