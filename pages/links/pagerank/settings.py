"""The settings of the PageRank lesson."""

import numpy as np

from dm_core.steps import Floats
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Number, Typed, find
from dm_viz.spec.spelling import numbers


def typed_start(text: str, job: Job) -> str | Floats:
    """Nothing, a page's name, or a number for each page."""
    names = job.graph.names
    if not text:
        return text
    try:
        return names[find(text, names, job)]
    except ValueError:
        ranks = numbers(text)
    if ranks.shape != (len(names),) or ranks.min() < 0 or ranks.sum() < 1e-9:
        raise ValueError(text)
    return ranks


DAMPING = Number("damping", 0.85, 0, 1, where="headline")
DANGLING = Choice("dangling", "spread", ("spread", "leak"), where="headline")
TOTAL = Choice("total", "one", ("one", "n"), where="folded")
START = Typed("start", "", typed_start)


def total_rank(job: Job) -> float:
    return 1.0 if job[TOTAL] == "one" else float(len(job.graph.names))


def starting_ranks(job: Job) -> Floats:
    """The same for all, everything on one page, or as typed."""
    start, names = job[START], job.graph.names
    if not isinstance(start, str):
        return start
    if not start:
        return np.full(len(names), total_rank(job) / len(names))
    return np.where(np.arange(len(names)) == names.index(start), total_rank(job), 0.0)
