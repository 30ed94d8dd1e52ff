"""The settings and the growth that the tree lessons share."""

from dataclasses import replace

from dm_core.steps import Floats, Steps
from dm_core.trees.grow import Policy, grow
from dm_core.trees.tree import Node, Problem
from dm_viz.lesson.lesson import Example
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Limit, Typed, find
from dm_viz.spec.spelling import items
from dm_viz.text.words import Phrase

BY_HAND = 20
"""Up to this many rows are drawn one by one, and have every split worked in full."""


def overruled(text: str, job: Job) -> dict[int, int]:
    """windy, or 1:windy,2:outlook: the feature to use at each numbered node."""
    names = [feature.name for feature in job.samples.features]
    wishes = (("1", "", part) if part in names else part.replace("：", ":").rpartition(":") for part in items(text))
    return {int(node or 1): find(name.strip(), names, job) for node, _, name in wishes}


def named_wishes(wishes: dict[int, int], job: Job) -> list[str]:
    names = {node: job.samples.features[feature].name for node, feature in sorted(wishes.items())}
    return [names[1]] if list(names) == [1] else [f"{node}:{name}" for node, name in names.items()]


MAX_DEPTH = Limit("max_depth", "none", 0, 100, where="headline", span=(1, 10, 1), means="depth")
OVERRULE = Typed("overrule", "", overruled, writer=named_wishes, where="folded")
WEATHER = Example("weather-nominal", query="sunny,cool,high,TRUE")
COMPUTER = Example("han-buys-computer", query="youth,medium,yes,fair")
IRIS = Example("iris", test=0.3, axes="petal_length,petal_width")
GENERATED = tuple(map(Example, ("blobs", "two-blobs", "moons", "circles", "xor", "diagonal", "spiral")))


def grown(job: Job, problem: Problem, policy: Policy, weights: Floats | None = None) -> Steps[Node]:
    wishes = job[OVERRULE]
    policy = replace(policy, max_depth=job[MAX_DEPTH], overrule=wishes)
    tree = yield from grow(problem, policy, weights, worked=12 if len(problem.y) <= BY_HAND else 2)
    nodes = [node for _, node in tree.walk()]
    if any(node.stop == "budget" for node in nodes):
        job.note(Phrase("tree.budget"), (Phrase("tree.budget.fix"), {MAX_DEPTH.name: "6"}))
    used = {t: node.test.feature for t, node in enumerate(nodes, 1) if node.test}
    if ignored := [t for t, feature in wishes.items() if used.get(t) != feature]:
        job.note(Phrase("tree.ignored", nodes=ignored))
    return tree
