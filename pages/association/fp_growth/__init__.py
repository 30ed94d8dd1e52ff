"""The FP-growth lesson."""

from collections.abc import Sequence

from dm_core.association.fp_growth import Built, Conditioned, fp_growth
from dm_core.association.rules import Findings
from dm_core.steps import Step
from dm_viz.lesson.lesson import Exercise, Lesson, Try
from dm_viz.spec.takes import Takes

from ..common.support import EXAMPLES, SETTINGS, announce, draw, has_rules_to_sort, mined
from .view import FpView


def good(steps: Sequence[Step], model: Findings) -> bool:
    """The tree branches, and some item is too rare for a conditional tree."""
    branches = any(not step.tree.is_path for step in steps if isinstance(step, Built))
    dropped = any(len(s.conditional.header) < len(s.totals) for s in steps if isinstance(s, Conditioned))
    return branches and dropped and has_rules_to_sort(model)


LESSON = Lesson(
    rank=2,
    task="find patterns",
    takes=Takes(kinds=("baskets",)),
    settings=SETTINGS,
    examples=EXAMPLES,
    tries=(
        Try("same", "han-allelectronics", play=True),
        Try("packing", "baskets", at=Built, n=1000, noise=0),
        Try("scattered", "baskets", at=Built, n=1000, noise=1),
    ),
    run=lambda job: mined(job, fp_growth),
    view=FpView,
    exercise=Exercise(draw, good),
    announce=announce,
)
