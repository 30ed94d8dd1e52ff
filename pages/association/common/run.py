"""A search for itemsets, and then the rules."""

from collections.abc import Callable, Iterator
from functools import partial

from dm_core.association.itemsets import Counts
from dm_core.association.mining import GaveUp, mine
from dm_core.association.rules import Findings, Sifted, Split, itemset_by_itemset, rule_by_rule
from dm_core.steps import Step, Steps, narrated
from dm_viz.spec.job import Job
from dm_viz.spec.spelling import spell
from dm_viz.text.words import InputError, Phrase

from .settings import MAX_SIZE, MIN_CONFIDENCE, MIN_COUNT, MIN_SUPPORT, min_count


def mined(
    job: Job, search: Callable[..., Steps[tuple[Counts, bool]]], close_up: Callable[[Step], Iterator[Step]]
) -> Steps[Findings]:
    """`search` is a `Search` that also takes `max_size`, and `close_up` says what to show for each of its steps."""
    if not any(job.baskets.baskets):
        raise InputError(Phrase("mining.empty"))

    def narrate(step: Step) -> Iterator[Step]:
        if isinstance(step, GaveUp):
            note_budget(job, spell(step.suggestion))
        return rules_singly(step) if isinstance(step, Sifted) else close_up(step)

    steps = mine(partial(search, max_size=job[MAX_SIZE]), job.baskets.baskets, min_count(job), job[MIN_CONFIDENCE])
    return narrated(steps, narrate)


def rules_singly(step: Sifted) -> Iterator[Step]:
    """Itemsets and rules get a step each: all of a few, or the first six of many."""
    singly = step.tested if step.tested <= 24 else 6
    for part in itemset_by_itemset(step, step.itemsets if step.itemsets <= 16 else 6):
        if isinstance(part, Split) and singly > 0:
            singly -= len(part.rules)
            yield from rule_by_rule(part)
        yield part


def note_budget(job: Job, share: str) -> None:
    """Offers a support that fits the budget, if there is one, and a limit on size."""
    fixes = []
    if share:
        fixes.append((Phrase("mining.raise", share=share), {MIN_SUPPORT.name: share, MIN_COUNT.name: "none"}))
    if not job[MAX_SIZE]:
        fixes.append((Phrase("mining.limit", size=3), {MAX_SIZE.name: "3"}))
    job.note(Phrase("mining.stopped"), *fixes)
