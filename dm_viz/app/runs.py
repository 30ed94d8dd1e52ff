"""A run as a piece of work for the host."""

import hashlib
from functools import partial

from dm_viz.app.protocol import OnProgress, Work
from dm_viz.classroom.overview import card
from dm_viz.lesson.loading import load_job
from dm_viz.recording.encode import encode
from dm_viz.recording.preview import preview
from dm_viz.recording.record import recording, run_id
from dm_viz.recording.solve import solve
from dm_viz.spec.job import Job
from dm_viz.spec.links import Place
from dm_viz.spec.request import RunSpec


def key_of(*facts: object) -> str:
    return hashlib.blake2b(encode(facts), digest_size=16).hexdigest()


def run_work(job: Job, place: Place | None = None, as_card: bool = False) -> Work:
    """With a `place`, it offers the frame there as a preview. A card is the last picture and the scores."""
    # Runs that differ only in what is said about them are different work.
    texts = [note.message.say(job.words) for note in job.notes]
    return Work(
        key_of(run_id(job), texts, job.stopped and job.stopped.message.say(job.words), as_card),
        partial(_card if as_card else recorded, job.spec),
        job.words,
        is_public=bool(job.example),
        preview=None if place is None else partial(preview, job, place),
        notes=list(job.notes),
        stopped=job.stopped,
    )


def recorded(spec: RunSpec, progress: OnProgress) -> bytes:
    run = solve(load_job(spec, lenient=True), lambda step: progress(step.round))
    return encode(recording(run, watch=lambda step: progress(step.round)))


def _card(spec: RunSpec, progress: OnProgress) -> bytes:
    return encode(card(solve(load_job(spec, lenient=True), lambda step: progress(step.round))))
