"""The `start` setting of the lessons that begin from k centres: a method by name, row names, or coordinates."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np

from dm_core.clustering import starts
from dm_core.steps import Floats, Steps
from dm_viz.lesson.lesson import Example
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Span, Typed, Whole, find
from dm_viz.spec.spelling import items, numbers
from dm_viz.text.words import InputError, Phrase

Centres: TypeAlias = list[str] | Floats
"""Rows' names, or coordinates (m, d) in the table's units."""
MOST_CLUSTERS, MOST_SOFT_CLUSTERS = 30, 12
METHODS = {
    "random": starts.random_start,
    "kmeans++": starts.plus_plus,
    "farthest": starts.farthest_first,
    "canopy": starts.canopy,
    "hierarchical": starts.hierarchical,
}
GROUPS = {"iris": 3, "blobs": 3, "five-blobs": 5, "uneven": 3, "stretched": 3, "outliers": 3}
GROUPS |= {"moons": 2, "circles": 2, "spiral": 2, "xor": 4}


def shaped(usual: int, changes: Mapping[str, Mapping[str, object]] | None = None) -> list[Example]:
    """Examples with as many clusters as they have groups. The `usual` k is left unset, for a typed start to set."""
    settings: dict[str, dict[str, object]] = {name: {} if k == usual else {"k": k} for name, k in GROUPS.items()}
    settings["iris"]["axes"] = "petal_length,petal_width"
    return [Example(name, name, **{**own, **(changes or {}).get(name, {})}) for name, own in settings.items()]


def start_settings(*methods: str, is_soft: bool = False) -> tuple[Typed[str | Centres], Whole]:
    """`start`, which is one of the methods or else typed centres, and `k`, which follows it."""
    start = Typed("start", methods[0], lambda text, job: text if text in methods else typed_centres(text, job), methods)
    most = MOST_SOFT_CLUSTERS if is_soft else MOST_CLUSTERS

    def usual(job: Job) -> int:
        if isinstance(job[start], str):
            return min(3, len(job.names))
        return min(len(job[start]), most) if is_soft else len(job[start])

    return start, cluster_count(usual, most)


def cluster_count(usual: Callable[[Job], int], most: int = MOST_CLUSTERS) -> Whole:
    return Whole("k", usual, 1, most, where="headline", span=cluster_span, means="clusters")


def typed_centres(text: str, job: Job) -> Centres:
    names, width = job.samples.names, len(job.samples.features)
    if text.startswith(("[", "(", "（", "［")) and not text.startswith('["'):
        centres = numbers(text)
    else:
        try:
            return [names[find(name, names, job)] for name in items(text) or [""]]
        except ValueError:
            if width > 1:
                raise
            centres = numbers(text)
    centres = centres.reshape(-1, 1) if width == 1 and centres.ndim == 1 else np.atleast_2d(centres)
    if centres.shape[1:] != (width,) or not len(centres):
        raise InputError(Phrase("start.width", width=width))
    return centres


def first_centres(start: str | Centres, k: int, job: Job) -> Steps[Floats]:
    """By a method, or else the typed ones in the algorithm's units, cut or completed to k."""
    samples = job.samples
    if isinstance(start, str):
        return METHODS[start](samples.x, k, job.rng())
    note_length(job, len(start), k)
    given = samples.x[list(map(job.names.index, start))] if isinstance(start, list) else samples.scaled(start)
    return starts.farthest_first(samples.x, k, job.rng(), given)


def cluster_span(job: Job) -> Span:
    return 1, min(8, len(job.data.names)), 1


def check_clusters(k: int, rows: int) -> None:
    if k > rows:
        raise InputError(Phrase("start.few", k=k, rows=rows), [(Phrase("start.fewer", k=rows), {"k": str(rows)})])


def note_length(job: Job, given: int, k: int) -> None:
    """Say so if a typed start has to be cut or completed to k."""
    if given != k:
        job.note(Phrase("start.completed" if given < k else "start.shortened", given=given, k=k))
