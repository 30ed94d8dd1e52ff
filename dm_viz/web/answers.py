"""Recordings for the page. Equal requests share one computation, and only those of examples are kept."""

import threading
from concurrent.futures import Future, wait
from functools import cache, partial

from cachetools import LRUCache, TTLCache

from dm_viz.lesson.job import Job
from dm_viz.lesson.links import Place
from dm_viz.recording.preview import preview
from dm_viz.recording.record import recording, run_id
from dm_viz.recording.worker import Writer, record
from dm_viz.recording.workers import Task, Workers
from dm_viz.text.words import Phrase
from dm_viz.views.traces import Json

CACHE_BYTES = 96 * 2**20
PREVIEWS, TURN = 2, 1.0
"""So many previews are drawn at once, to bound their memory. One that gets no turn in so many seconds is left out."""

_lock = threading.RLock()
_finished: LRUCache[object, bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
_under_way: dict[object, Task] = {}
"""A key holds the digest of its data, so a task is joined only by someone who has that data."""
_turns = threading.Semaphore(PREVIEWS)
_too_slow: TTLCache[object, bool] = TTLCache(1000, 60)


@cache
def workers() -> Workers:
    return Workers()


class Desk:
    """One learner's place in the queue. Turning to another run calls off the last, unless others wait for it too."""

    def __init__(self) -> None:
        self._key: object = None
        self.task: Task | None = None

    def turn_to(self, job: Job, write: Writer = recording) -> bytes | None:
        """The gzipped recording, if it is ready. Raises the run's Problem, if that is how it ended."""
        key = run_id(job), write, tuple(note.message.say(job.words) for note in job.notes)
        with _lock:
            if self.task and (key != self._key or self.task.future.cancelled()):
                self.task.leave(self)
                self.task = None
            self._key = key
            return _result(self.task) or _finished.get(key)

    def order(self, job: Job, seconds: float, write: Writer = recording) -> bytes | None:
        """After `turn_to`: have the run recorded, and wait for it this long. Ask again, or it will be dropped."""
        with _lock:
            task = self.task or _under_way.get(self._key)
            is_new = task is None
            self.task = task = task or Task(record, job.spec, job.told, write)
            task.want(self)
            if is_new:
                _under_way[self._key] = task
                task.future.add_done_callback(partial(_keep, self._key, bool(job.example)))
                workers().start(task)
        wait([task.future], seconds)
        return _result(task)

    def preview(self, job: Job, place: Place) -> Json | None:
        """After `turn_to`: the frame on display, drawn here. If it is too slow, a crowd on one link tries it once."""
        if not _turns.acquire(timeout=TURN):
            return None
        try:
            with _lock:
                if self._key in _too_slow:
                    return None
            frame = preview(job, place)
            if frame is None:
                with _lock:
                    _too_slow[self._key] = True
            return frame
        finally:
            _turns.release()

    def progress(self) -> Phrase | None:
        """What to tell a learner who is waiting."""
        if self.task is None:
            return None
        if place := workers().place_of(self.task):
            return Phrase("web.busy", count=place)
        return Phrase("web.working", round=Phrase("round", n=self.task.round)) if self.task.round else None


def _result(task: Task | None) -> bytes | None:
    return task.future.result() if task and task.future.done() and not task.future.cancelled() else None


def _keep(key: object, is_public: bool, future: Future[bytes]) -> None:
    with _lock:
        del _under_way[key]
        if is_public and not future.cancelled() and not future.exception() and len(future.result()) < CACHE_BYTES / 16:
            _finished[key] = future.result()
