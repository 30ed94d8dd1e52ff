"""The thresholds, examples and exercise data of any lesson that mines baskets."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain

import numpy as np

from dm_core.association.itemsets import Counts, least_count
from dm_core.association.mining import SUPPORTS, GaveUp, mine
from dm_core.association.rules import Findings, Mined
from dm_core.association.thresholds import CONFIDENCES, Thresholds, first_guess, suited
from dm_core.steps import Steps
from dm_viz.data.kinds import Baskets
from dm_viz.lesson.exercises import lettered, numbered
from dm_viz.lesson.lesson import Example
from dm_viz.spec.choices import instead, is_chosen, remembered
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Limit, Number, Span
from dm_viz.spec.spelling import spell
from dm_viz.text.words import InputError, Phrase


def top_support(data: Baskets) -> float:
    """That of the commonest item."""
    return max(Counter(chain.from_iterable(data.baskets)).values(), default=0) / len(data.baskets)


def usual(job: Job) -> Thresholds:
    """An example brings its own thresholds, and so does a user who gives a count."""
    baskets = job.baskets.baskets
    if job.example or job[MIN_COUNT]:
        return Thresholds(first_guess(baskets))
    return remembered(job.data, "thresholds", None, lambda: suited(baskets))


def usual_size(job: Job) -> int | str:
    """The limit goes with the support that needs it. At any other support a run finds all the itemsets."""
    chosen = usual(job)
    return chosen.max_size if chosen.max_size and job[MIN_SUPPORT] == chosen.support else "none"


def support_span(job: Job) -> Span:
    if len(job.baskets.baskets) <= 200:
        return 0.01, 1, 0.01
    return 0.001, max(1, math.ceil(20 * top_support(job.baskets))) / 20, 0.001


MIN_COUNT: Limit = Limit("min_count", "none", 1, 50_000, span=lambda job: (1, min(len(job.baskets.baskets), 100), 1))
MIN_SUPPORT: Number = Number(
    "min_support",
    lambda job: usual(job).support,
    0,
    1,
    where="headline",
    span=support_span,
    when=lambda job: job[MIN_COUNT] is None,
)
MIN_CONFIDENCE = Number("min_confidence", lambda job: usual(job).confidence, 0, 1, where="headline")
MAX_SIZE = Limit("max_size", usual_size, 2, 30, where="folded", span=(2, 8, 1))
SETTINGS = (MIN_COUNT, MIN_SUPPORT, MIN_CONFIDENCE, MAX_SIZE)
EXAMPLES = (
    Example("han-allelectronics", min_support=0.22, min_confidence=0.7),
    Example("mao-apriori", min_support=0.4, min_confidence=0.6),
    Example("market", min_support=0.2, min_confidence=0.7),
    Example("baskets", min_support=0.15, min_confidence=0.7),
)


def min_count(job: Job) -> int:
    return job[MIN_COUNT] or least_count(job[MIN_SUPPORT], len(job.baskets.baskets))


def announce(job: Job) -> None:
    support, confidence = job[MIN_SUPPORT], job[MIN_CONFIDENCE]
    if is_chosen(job, MIN_SUPPORT) and job[MIN_COUNT] is None:
        n = len(job.baskets.baskets)
        lower = [share for share in SUPPORTS if least_count(share, n) < min_count(job)][-1:]
        higher = [share for share in SUPPORTS if least_count(share, n) > min_count(job)][:1]
        message = Phrase("mining.chosen", share=spell(support), count=min_count(job), baskets=n)
        job.note(message, *(instead(MIN_SUPPORT, share) for share in lower + higher))
    if is_chosen(job, MIN_CONFIDENCE) and confidence != CONFIDENCES[0]:
        job.note(Phrase("mining.chosen.confidence", share=spell(confidence)), instead(MIN_CONFIDENCE, CONFIDENCES[0]))
    if is_chosen(job, MAX_SIZE) and job[MAX_SIZE]:
        job.note(Phrase("mining.chosen.size", size=job[MAX_SIZE]), (Phrase("mining.unlimit"), {MAX_SIZE.name: "none"}))


def mined(job: Job, search: Callable[..., Steps[tuple[Counts, bool]]]) -> Steps[Findings]:
    """Itemsets, then rules. A run that meets the budget gets a note with the support to try.

    `search` is a `Search` that also takes `max_size`, the most items in an itemset.
    """
    if not any(job.baskets.baskets):
        raise InputError(Phrase("mining.empty"))
    for step in mine(partial(search, max_size=job[MAX_SIZE]), job.baskets.baskets, min_count(job), job[MIN_CONFIDENCE]):
        yield step
    if isinstance(step, GaveUp):
        share = spell(step.suggestion)
        fix = Phrase("mining.raise", share=share), {MIN_SUPPORT.name: share, MIN_COUNT.name: "none"}
        fixes = [fix] if share else []
        if not job[MAX_SIZE]:
            fixes.append((Phrase("mining.limit", size=3), {MAX_SIZE.name: "3"}))
        job.note(Phrase("mining.stopped"), *fixes)
    assert isinstance(step, Mined)
    return step.findings


def draw(rng: np.random.Generator, large: bool) -> tuple[Baskets, Mapping[str, object]]:
    """A few baskets of two to four items out of five."""
    count, least = (9, 3) if large else (5, 2)
    popularity = rng.permutation([0.3, 0.25, 0.2, 0.15, 0.1])
    sizes = rng.choice([2, 3, 4], count, p=[0.35, 0.5, 0.15])
    baskets = tuple(tuple(np.sort(rng.choice(5, size, replace=False, p=popularity)).tolist()) for size in sizes)
    return Baskets(numbered(count), lettered(5), baskets), {MIN_COUNT.name: least, MIN_CONFIDENCE.name: 0.7}


def has_rules_to_sort(findings: Findings) -> bool:
    """One longest itemset, of three items, some of whose rules are strong and some not."""
    verdicts = [rule.strong for rule in findings.rules if len(rule.itemset) > 2]
    return len(verdicts) == 6 and len(set(verdicts)) == 2
