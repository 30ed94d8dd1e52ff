"""From a request to a job: finds the lesson, loads the data, and reads every setting."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from dm_viz.data import examples
from dm_viz.data.kinds import Dataset, Distances, Table
from dm_viz.lesson import catalog
from dm_viz.lesson.lesson import EXERCISES, AnyLesson
from dm_viz.lesson.thinning import thin
from dm_viz.spec.common import NOISE, SEED, SIZE
from dm_viz.spec.job import Job, Note
from dm_viz.spec.prepare import prepare
from dm_viz.spec.request import RunSpec
from dm_viz.spec.spelling import spell
from dm_viz.text.words import InputError, Phrase

ATTEMPTS = 2000


def load_job(spec: RunSpec, *, lenient: bool = False, notes: Sequence[Phrase] = ()) -> Job:
    """Bad input raises an InputError. `notes` are those on how the data was read.

    A page that must stay usable asks for a lenient job, in which a bad setting gives a note and its default, and data
    that cannot be used leaves `stopped` set.
    """
    page = catalog.page(spec.lesson)
    job = Job(spec, page.lesson.takes, page.lesson.settings, page.words(spec.lang), lenient)
    job.reading_notes = notes
    job.notes += map(Note, notes)
    try:
        _load_data(job, page.lesson)
        _read_settings(job, page.lesson)
    except InputError as error:
        if not lenient:
            raise
        job.stopped = error
    return job


def _load_data(job: Job, lesson: AnyLesson) -> None:
    if isinstance(job.spec.data, str):
        job.example = job.spec.data or lesson.examples[0].name
        job.data = _example(job, lesson)
    else:
        job.data = job.spec.data
    if job.data.kind not in job.takes.kinds:
        wanted = Phrase(f"kind.{job.takes.kinds[0]}")
        raise InputError(Phrase("problem.kind", wanted=wanted, given=Phrase(f"kind.{job.data.kind}")))
    job.has_data = True
    if not job.has(SEED):
        job.take(SEED)
    if isinstance(job.data, Table):
        job.samples = prepare(job)
    elif isinstance(job.data, Distances) and len(job.data.names) > job.takes.rows:
        raise InputError(Phrase("problem.rows", rows=len(job.data.names), limit=job.takes.rows))


def _example(job: Job, lesson: AnyLesson) -> Dataset:
    if job.example in EXERCISES:
        data, job.preset = exercise(job.spec.lesson, job.example == EXERCISES[1], job.take(SEED))
        return data
    listed = {example.name: example for example in lesson.examples}
    if job.example in listed:
        job.source, job.preset = listed[job.example].data, listed[job.example].settings
    elif job.example in examples.names():
        job.source = job.example
    else:
        raise InputError(Phrase("problem.example", name=job.example[:60], names=", ".join(listed)))
    if job.is_generated:
        return examples.load(job.source, job.spec.lang, job.take(SIZE), job.take(NOISE), job.take(SEED))
    return examples.load(job.source, job.spec.lang)


def _read_settings(job: Job, lesson: AnyLesson) -> None:
    for setting in lesson.settings:
        job.take(setting)
    if lesson.announce and not job.example:
        lesson.announce(job)
    for name in sorted(job.spec.settings.keys() - job.texts.keys()):
        unknown = Phrase("problem.setting", name=name[:60], names=", ".join(job.texts))
        if not job.lenient:
            raise InputError(unknown)
        job.unread.add(name)
        job.notes.append(Note(unknown, [(Phrase("fix.ignore"), {name: None})], tone="problem"))


@lru_cache(maxsize=256)
def exercise(name: str, large: bool, seed: int) -> tuple[Dataset, Mapping[str, str]]:
    """The first data and settings drawn from this seed whose run is worth doing by hand."""
    lesson = catalog.page(name).lesson
    rng = np.random.default_rng([seed, 2, large])
    for _ in range(ATTEMPTS):
        data, values = lesson.exercise.draw(rng, large)
        settings = {key: spell(value) for key, value in values.items()}
        job = load_job(RunSpec(name, data, {SEED.name: str(seed), **settings}))
        run = thin(lesson.run(job))
        if lesson.exercise.good(lesson.view(job, run.steps, run.model)):
            return data, settings
    raise InputError(Phrase("problem.exercise", seed=seed), [(Phrase("fix.seed"), {SEED.name: str(seed + 1)})])
