"""The one frame that a learner is looking at, which is sent before the rest of its run."""

import time

from dm_core.steps import Step
from dm_viz.lesson.catalog import lesson_of
from dm_viz.lesson.loading import load_job
from dm_viz.recording.record import recording
from dm_viz.recording.solve import Solved, solve
from dm_viz.spec.job import Job
from dm_viz.spec.links import Place
from dm_viz.spec.spelling import spell
from dm_viz.views.traces import Json

PATIENCE = 0.12
"""Seconds of work after which a run is left to the workers."""
BEFORE_SKETCH = 0.02
"""The same, for a lesson that can show its first frames from a shorter run."""


def preview(job: Job, place: Place) -> Json | None:
    """The frame at `place`; or for a run that must train first, an early one that `isSketch`; or nothing, if slow."""
    sketch = {name: spell(value) for name, value in lesson_of(job).sketch.items()}
    notes = list(job.notes)
    if run := _within(job, BEFORE_SKETCH if sketch else PATIENCE):
        return recording(run, -1 if place == "end" else place)
    job.notes = notes
    short = _within(load_job(job.spec.changed(job.texts).changed(sketch), lenient=True), PATIENCE) if sketch else None
    if short is None:
        return None
    at = place if place != "end" and place < len(short.steps) and short.steps[place].round == 1 else 0
    return recording(Solved(job, short.steps[: at + 1], at + 1, short.view), at) | {"isSketch": True}


def _within(job: Job, seconds: float) -> Solved | None:
    deadline = time.thread_time() + seconds

    def watch(_: Step) -> None:
        if time.thread_time() > deadline:
            raise TimeoutError

    try:
        return solve(job, watch)
    except TimeoutError:
        return None
