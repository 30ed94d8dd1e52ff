"""The FP-growth lesson."""

from collections.abc import Iterator, Sequence

from dm_core.association.fp_growth import Built, Conditioned, Grown, Mining, Swept, base_of, fp_growth, insertions
from dm_core.association.itemsets import Itemset
from dm_core.steps import Step
from dm_viz.lesson.lesson import Exercise, Lesson, Try
from dm_viz.spec.sizes import FEW_ROWS
from dm_viz.spec.takes import Takes

from ..common.exercise import draw, has_rules_to_sort
from ..common.run import mined
from ..common.settings import EXAMPLES, SETTINGS, announce
from .picture import FpGrowthPicture
from .questions import FpGrowthQuestions
from .view import FpGrowthView
from .working import FpGrowthWorking

ITEMS = 10
"""Up to this many items are mined step by step. Of more, only the two rarest and the four commonest are."""
NESTED = 6
"""This many items of conditional trees are mined step by step."""


class FpGrowthNarrator:
    def __init__(self, baskets: Sequence[Itemset]) -> None:
        self.inserted = baskets if len(baskets) <= FEW_ROWS else baskets[:8]
        self.nested = 0
        self.opened: set[Itemset] = set()
        """The suffixes whose pattern bases have been shown."""
        self.swept_rounds = range(0)
        self.swept: dict[int, int] = {}

    def close_up(self, step: Step) -> Iterator[Step]:
        if isinstance(step, Built) and step.nodes:
            if len(step.tree.header) > ITEMS:
                self.swept_rounds = range(3, len(step.tree.header) - 3)
            yield from insertions(step, self.inserted)
        yield from self._mining(step) if isinstance(step, Mining) else [step]

    def _mining(self, step: Mining) -> Iterator[Step]:
        is_nested = len(step.suffix) > 1
        if step.round in self.swept_rounds:
            if isinstance(step, Grown) and not is_nested:
                self.swept[step.suffix[0]] = len(step.patterns)
                if step.round == self.swept_rounds[-1]:
                    yield Swept(step.tree, self.swept, round=step.round)
        elif isinstance(step, Conditioned):
            if is_nested:
                self.nested += 1
            if step.base and (not is_nested or self.nested <= NESTED):
                self.opened.add(step.suffix)
                yield from (base_of(step), step)
        elif not is_nested or step.suffix in self.opened:
            yield step


def good(view: FpGrowthView) -> bool:
    """The tree branches, and some item is too rare for a conditional tree."""
    branches = any(not step.tree.is_path for step in view.every(Built))
    dropped = any(len(s.conditional.header) < len(s.totals) for s in view.every(Conditioned))
    return branches and dropped and has_rules_to_sort(view.model)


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
    run=lambda job: mined(job, fp_growth, FpGrowthNarrator(job.baskets.baskets).close_up),
    view=FpGrowthView,
    picture=FpGrowthPicture,
    working=FpGrowthWorking,
    questions=FpGrowthQuestions,
    exercise=Exercise(draw, good),
    announce=announce,
)
