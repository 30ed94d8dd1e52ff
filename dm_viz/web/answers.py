"""Whole recordings for the page. Those of examples are shared between learners; a learner's own data never is."""

import threading
from collections import Counter
from concurrent.futures import Future, wait
from functools import cache, partial

from cachetools import LRUCache

from dm_viz.lesson.job import Job
from dm_viz.recording.record import recording, run_id
from dm_viz.recording.workers import Task, Workers, Writer

CACHE_BYTES = 96 * 2**20

_lock = threading.RLock()
_finished: LRUCache[object, bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
_under_way: dict[object, Task] = {}
_waiting: Counter[Task] = Counter()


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
            if key != self._key:
                self._leave()
                self._key = key
            if self.task and self.task.future.done():
                return self.task.future.result()
            return _finished.get(key) if job.example else None

    def order(self, job: Job, seconds: float, write: Writer = recording) -> bytes | None:
        """After `turn_to`: have the run recorded, and wait for it this long."""
        with _lock:
            if self.task is None:
                self.task = (
                    _shared(self._key, job, write) if job.example else workers().record(job.spec, job.told, write)
                )
            future = self.task.future
        return future.result() if wait([future], seconds).done else None

    def _leave(self) -> None:
        task, self.task = self.task, None
        if task and _waiting[task] > 1:
            _waiting[task] -= 1
        elif task:
            _forget(self._key, task)
            task.call_off()


def _shared(key: object, job: Job, write: Writer) -> Task:
    is_new = key not in _under_way
    if is_new:
        _under_way[key] = workers().record(job.spec, job.told, write)
    task = _under_way[key]
    _waiting[task] += 1
    if is_new:
        task.future.add_done_callback(partial(_keep, key, task))
    return task


def _keep(key: object, task: Task, future: Future[bytes]) -> None:
    with _lock:
        _forget(key, task)
        if not future.cancelled() and not future.exception() and len(future.result()) < CACHE_BYTES / 16:
            _finished[key] = future.result()


def _forget(key: object, task: Task) -> None:
    del _waiting[task]
    if _under_way.get(key) is task:
        del _under_way[key]
