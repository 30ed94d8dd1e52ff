"""The Apriori lesson."""

from collections.abc import Sequence

from dm_core.association.apriori import Pruned, apriori
from dm_core.association.rules import Findings
from dm_core.steps import Step
from dm_viz.lesson.lesson import Exercise, Lesson, Try
from dm_viz.spec.takes import Takes

from ..common.support import EXAMPLES, SETTINGS, announce, draw, has_rules_to_sort, mined
from .view import AprioriView


def good(steps: Sequence[Step], model: Findings) -> bool:
    """A candidate is pruned, and few enough pairs are frequent for the join to be short."""
    pruned = any(step.pruned for step in steps if isinstance(step, Pruned))
    return pruned and has_rules_to_sort(model) and sum(len(itemset) == 2 for itemset in model.frequent) <= 6


LESSON = Lesson(
    rank=1,
    task="find patterns",
    takes=Takes(kinds=("baskets",)),
    settings=SETTINGS,
    examples=EXAMPLES,
    tries=(
        Try("pruning", "baskets", min_support=0.12, play=True),
        Try("lift", "market", min_support=0.25),
        Try("explosion", "baskets", min_support=0.01),
    ),
    run=lambda job: mined(job, apriori),
    view=AprioriView,
    exercise=Exercise(draw, good),
    announce=announce,
)
