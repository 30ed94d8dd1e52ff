"""The thresholds and examples of any lesson that mines baskets."""

import math

from dm_core.association.itemsets import least_count
from dm_core.association.mining import SUPPORTS
from dm_core.association.thresholds import CONFIDENCES, Thresholds, first_guess, suited, top_support
from dm_viz.lesson.lesson import Example
from dm_viz.spec.choices import instead, is_chosen, remembered
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Limit, Number, Span
from dm_viz.spec.spelling import spell
from dm_viz.text.words import Phrase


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
    if len(job.names) <= 200:
        return 0.01, 1, 0.01
    return 0.001, max(1, math.ceil(20 * top_support(job.baskets.baskets))) / 20, 0.001


MIN_COUNT: Limit = Limit("min_count", "none", 1, 50_000, span=lambda job: (1, min(len(job.names), 100), 1))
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
    return job[MIN_COUNT] or least_count(job[MIN_SUPPORT], len(job.names))


def announce(job: Job) -> None:
    support, confidence = job[MIN_SUPPORT], job[MIN_CONFIDENCE]
    if is_chosen(job, MIN_SUPPORT) and job[MIN_COUNT] is None:
        n, least = len(job.names), min_count(job)
        lower = [share for share in SUPPORTS if least_count(share, n) < least][-1:]
        higher = [share for share in SUPPORTS if least_count(share, n) > least][:1]
        message = Phrase("mining.chosen", share=spell(support), count=least, baskets=n)
        job.note(message, *(instead(MIN_SUPPORT, share) for share in lower + higher))
    if is_chosen(job, MIN_CONFIDENCE) and confidence != CONFIDENCES[0]:
        job.note(Phrase("mining.chosen.confidence", share=spell(confidence)), instead(MIN_CONFIDENCE, CONFIDENCES[0]))
    if is_chosen(job, MAX_SIZE) and job[MAX_SIZE]:
        job.note(Phrase("mining.chosen.size", size=job[MAX_SIZE]), (Phrase("mining.unlimit"), {MAX_SIZE.name: "none"}))
