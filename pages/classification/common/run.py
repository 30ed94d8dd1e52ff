"""What the classifiers in this family cannot run on."""

from dm_viz.spec.job import Job
from dm_viz.text.words import InputError, Phrase

GAPS = 100_000_000
"""The most differences between two rows' values that all pairs of rows may need."""


def check_classes(job: Job, most: int = 30) -> None:
    count = len(job.samples.classes)
    if count < 2:
        raise InputError(Phrase("classes.one"))
    if count > most:
        raise InputError(Phrase("classes.many", count=count, most=most))


def check_pairs(job: Job) -> None:
    samples = job.samples
    rows, width = len(samples.x) + len(samples.test_names), len(samples.features)
    if rows * rows * width > GAPS:
        size = int((GAPS / width) ** 0.5)
        fix = (Phrase("fix.sample", size=size), {"sample": str(size)})
        raise InputError(Phrase("pairs.many", rows=rows, width=width, size=size), [fix])
