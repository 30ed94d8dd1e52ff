"""The units that an algorithm works in: the table's own, unless the user asks for others or they spoil the run."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.steps import Floats
from dm_viz.data.samples import Feature, is_lopsided
from dm_viz.spec.choices import is_chosen, remembered
from dm_viz.spec.common import SCALE
from dm_viz.spec.job import Job
from dm_viz.spec.spelling import LARGEST, spell
from dm_viz.text.names import Joined
from dm_viz.text.words import Phrase

FAR = 1e5
"""A feature is far from 0 at this many times the widest range. Its square then has few digits left for differences."""
LEAST_ROWS = 5
"""Fewer rows say little about a feature's range."""


def choose_units(job: Job, train: Labelled, features: Sequence[Feature]) -> tuple[Floats, Floats]:
    """Each feature's offset and unit: the algorithm gets (x - offset) / unit."""
    takes = job.takes
    offset = np.zeros(len(features))
    if not takes.scalable:
        return offset, _workable_units(job, train.x, features)
    numeric = np.array([feature.levels is None for feature in features])
    low, high = np.fmin.reduce(train.x), np.fmax.reduce(train.x)
    ranges = np.where(numeric, high - low, 0)
    if takes.from_zero:
        offset = _origin(low, ranges)
    if job.take(replace(SCALE, default=_is_spoilt(job, Labelled(train.x - offset, train.y)))):
        message = Phrase("note.scaled.chosen" if is_chosen(job, SCALE) else "note.scaled")
        job.note(message, *([] if job.example else [(Phrase("fix.unscale"), {SCALE.name: "false"})]))
        return np.where(numeric, low, 0), np.where(ranges > 0, ranges, 1)
    if far := np.flatnonzero(offset).tolist():
        job.note(Phrase("note.shifted", features=[_less(features[at], offset[at]) for at in far]))
    if takes.distances and not job.example and len(train.x) >= LEAST_ROWS and is_lopsided(ranges):
        _offer_scaling(job, features, ranges)
    return offset, _workable_units(job, train.x, features)


def retitled(features: Sequence[Feature], offset: Floats) -> tuple[Feature, ...]:
    """An axis must say where its feature is measured from."""
    return tuple(
        replace(feature, title=_less(feature, origin)) if origin else feature
        for feature, origin in zip(features, offset, strict=True)
    )


def _less(feature: Feature, origin: float) -> str:
    return Joined(feature.title, " − " if origin > 0 else " + ", spell(abs(origin)))


def _origin(low: Floats, ranges: Floats) -> Floats:
    """A round value near each feature that is far from 0, and 0 for the others."""
    widest = ranges.max()
    if not widest > 0:
        return np.zeros(len(low))
    places = -int(np.ceil(np.log10(widest))) - 1
    return np.array([round(value, places) if abs(value) > FAR * widest else 0 for value in low.tolist()], dtype=float)


def _workable_units(job: Job, x: Floats, features: Sequence[Feature]) -> Floats:
    """Values too small to square are worked in a smaller unit, as 3e−200 is 3 in units of 1e−200."""
    takes, sizes = job.takes, np.nan_to_num(np.abs(x)).max(axis=0)
    if takes.scalable:
        # One unit for all keeps the distances in proportion.
        sizes = np.full(len(sizes), sizes.max())
    elif not takes.variances:
        return np.ones(len(sizes))
    units = np.array(list(map(_unit_for, sizes)))
    for unit in np.unique(units[units < 1]):
        titles = [feature.title for feature, own in zip(features, units, strict=True) if own == unit]
        job.note(Phrase("note.unit", columns=titles, unit=spell(unit)))
    return units


def _unit_for(size: float) -> float:
    if not size or size >= 1 / LARGEST:
        return 1
    return float(f"1e{max(math.floor(math.log10(size)), -307)}")


def _is_spoilt(job: Job, train: Labelled) -> bool:
    spoilt_by = job.takes.spoilt_by
    if job.example or not spoilt_by:
        return False
    inputs = job.spec.lesson, hash(train.x.tobytes()), hash(train.y.tobytes())
    return remembered(job.data, SCALE.name, inputs, lambda: spoilt_by(train))


def _offer_scaling(job: Job, features: Sequence[Feature], ranges: Floats) -> None:
    wide, narrow = int(ranges.argmax()), int(np.where(ranges > 0, ranges, np.inf).argmin())
    message = Phrase(
        "note.lopsided",
        wide=features[wide].title,
        most=ranges[wide],
        narrow=features[narrow].title,
        least=ranges[narrow],
    )
    job.note(message, (Phrase("fix.scale"), {SCALE.name: "true"}))
