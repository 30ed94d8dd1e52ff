"""Whole recordings are made in other processes, so that a heavy run holds up nobody, and can be called off."""

import gzip
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, MutableSequence, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from typing import Protocol, TypeVar, cast

import psutil

from dm_core.steps import Step
from dm_viz.lesson import catalog
from dm_viz.lesson.job import Job
from dm_viz.lesson.spec import RunSpec
from dm_viz.recording.encode import encode
from dm_viz.recording.record import recording
from dm_viz.recording.solve import Solved, solve
from dm_viz.text.words import Phrase

SLOTS = 4096
"""Far more than can be under way at once."""
CALLED_OFF = -1
_board: MutableSequence[int] = []
"""Shared by the processes: the round that each slot's run has reached, and then whether each is called off."""
T = TypeVar("T")


class Writer(Protocol):
    """Makes of a finished run what is sent: its recording, or something smaller."""

    def __call__(self, run: Solved, *, watch: Callable[[Step], None]) -> object: ...


class Task:
    def __init__(self, future: Future[bytes], slot: int) -> None:
        self.future, self.slot = future, slot

    @property
    def round(self) -> int:
        return _board[self.slot]

    def call_off(self) -> None:
        if not self.future.done():
            _board[SLOTS + self.slot] = CALLED_OFF
            self.future.cancel()


class Workers:
    def __init__(self) -> None:
        # One more than the cores, so that a long run leaves enough workers for the short ones.
        self.count = min(psutil.cpu_count() or 1, 4) + 1
        self._slots = itertools.cycle(range(SLOTS))
        self._context = multiprocessing.get_context("spawn")
        _share(cast(MutableSequence[int], self._context.RawArray("q", 2 * SLOTS)))
        self._pool = self._started()

    def _started(self) -> ProcessPoolExecutor:
        # Threads inside NumPy would only fight the other workers for the cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        return ProcessPoolExecutor(self.count, self._context, _start_worker, (_board,))

    def warm(self) -> None:
        for _ in range(self.count):
            self._pool.submit(int)

    def record(self, spec: RunSpec, told: Sequence[Phrase], write: Writer = recording) -> Task:
        """The future gives the gzipped recording of a lenient job, or raises its Problem."""
        slot = next(self._slots)
        _board[slot] = _board[SLOTS + slot] = 0
        return Task(self._submit(_record, spec, told, slot, write), slot)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Wait for a module's function to run in a worker."""
        return self._submit(function, *arguments).result()

    def _submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        try:
            return self._pool.submit(function, *arguments)
        except BrokenExecutor:
            self._pool = self._started()
            return self._pool.submit(function, *arguments)

    def stop(self) -> None:
        _board[SLOTS:] = [CALLED_OFF] * SLOTS
        self._pool.shutdown(cancel_futures=True)


def _share(board: MutableSequence[int]) -> None:
    global _board
    _board = board


def _start_worker(board: MutableSequence[int]) -> None:
    _share(board)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The frame on display, which the server draws itself, comes first.
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", min(19, psutil.Process().nice() + 10)))
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    catalog.pages()


def _end_with_the_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(0)


def _record(spec: RunSpec, told: Sequence[Phrase], slot: int, write: Writer) -> bytes:
    def watch(step: Step) -> None:
        if _board[SLOTS + slot] == CALLED_OFF:
            raise CancelledError
        if step.round > _board[slot]:
            _board[slot] = step.round

    run = solve(Job(spec, lenient=True, told=told), watch)
    return gzip.compress(encode(write(run, watch=watch)), 3, mtime=0)
