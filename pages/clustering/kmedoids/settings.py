"""The settings of the k-medoids lesson."""

from dm_viz.spec.job import Job
from dm_viz.spec.settings import Typed, Whole, find
from dm_viz.spec.spelling import items

from ..common.settings import MOST_CLUSTERS, cluster_span

METHODS = ("random", "build")


def read_start(text: str, job: Job) -> str | list[int]:
    """A medoid is an object, so a start is names and never coordinates."""
    if text in METHODS:
        return text
    rows = [find(name, job.names, job) for name in items(text)]
    if not rows or len(set(rows)) < len(rows):
        raise ValueError(text)
    return rows


def named_start(start: str | list[int], job: Job) -> str | list[str]:
    return start if isinstance(start, str) else job.named(start)


START = Typed("start", "random", read_start, METHODS, writer=named_start)
K = Whole(
    "k",
    lambda job: min(2, len(job.names)) if isinstance(job[START], str) else len(job[START]),
    1,
    MOST_CLUSTERS,
    where="headline",
    span=cluster_span,
    means="clusters",
)
