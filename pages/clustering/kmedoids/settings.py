"""The settings of the k-medoids lesson."""

from dm_viz.spec.job import Job
from dm_viz.spec.settings import Typed, read_rows

from ..common.settings import cluster_count

METHODS = ("random", "build")


def read_start(text: str, job: Job) -> str | list[int]:
    """A medoid is an object, so a start is names and never coordinates."""
    if text in METHODS:
        return text
    rows = read_rows(text, job)
    if not rows or len(set(rows)) < len(rows):
        raise ValueError(text)
    return rows


def named_start(start: str | list[int], job: Job) -> str | list[str]:
    return start if isinstance(start, str) else job.named(start)


START = Typed("start", "random", read_start, METHODS, writer=named_start)
K = cluster_count(lambda job: min(2, len(job.names)) if isinstance(job[START], str) else len(job[START]))
