"""Recordings, ready to send. Those of examples are shared between learners; a learner's own data is never cached."""

import gzip
import threading
from dataclasses import dataclass

from cachetools import LRUCache

from dm_viz.lesson.job import Job
from dm_viz.lesson.links import Place
from dm_viz.recording.encode import encode
from dm_viz.recording.record import recording, run_id
from dm_viz.recording.solve import solve

CACHE_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Answer:
    body: bytes
    is_whole: bool
    """The whole recording, gzipped; or else one frame of it, as it is."""


_cache: LRUCache[object, bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
_lock = threading.Lock()


def answer(job: Job, only: Place | None) -> Answer:
    key = (run_id(job), tuple(sorted(job.spec.settings.items()))) if job.example else None
    with _lock:
        body = _cache.get(key)
    if body:
        return Answer(body, True)
    run = solve(job)
    if only is not None:
        return Answer(encode(recording(run, -1 if only == "end" else only)), False)
    body = gzip.compress(encode(recording(run)), 3, mtime=0)
    if key and len(body) < CACHE_BYTES / 16:
        with _lock:
            _cache[key] = body
    return Answer(body, True)
