"""The Apriori lesson."""

from collections.abc import Iterator, Sized

from dm_core.association.apriori import Counted, Joined, Pruned, apriori, checks, pairings, tallies
from dm_core.association.itemsets import Index
from dm_core.association.rules import Findings
from dm_core.steps import Step, Steps
from dm_viz.lesson.lesson import Exercise, Lesson, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes

from ..common.exercise import draw, has_rules_to_sort
from ..common.run import mined
from ..common.settings import EXAMPLES, SETTINGS, announce
from .picture import AprioriPicture
from .questions import AprioriQuestions
from .view import READABLE, AprioriView
from .working import AprioriWorking


def run(job: Job) -> Steps[Findings]:
    index = Index(job.baskets.baskets)

    def close_up(step: Step) -> Iterator[Step]:
        if isinstance(step, Joined) and step.round > 2:  # Any two items join, so pairs need no explaining.
            yield from pairings(step, singly(step.candidates))
        elif isinstance(step, Pruned):
            yield from checks(step, singly(step.levels[-1].candidates))
        elif isinstance(step, Counted):
            yield from tallies(step, singly(step.counts), index)
        yield step

    return mined(job, apriori, close_up)


def singly(candidates: Sized) -> int:
    """How many get a step of their own: all of a few, or three of many."""
    return len(candidates) if len(candidates) <= READABLE else 3


def good(view: AprioriView) -> bool:
    """A candidate is pruned, and few enough pairs are frequent for the join to be short."""
    pruned = any(step.pruned for step in view.every(Pruned))
    return pruned and has_rules_to_sort(view.model) and sum(len(itemset) == 2 for itemset in view.model.frequent) <= 6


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
    run=run,
    view=AprioriView,
    picture=AprioriPicture,
    working=AprioriWorking,
    questions=AprioriQuestions,
    exercise=Exercise(draw, good),
    announce=announce,
)
