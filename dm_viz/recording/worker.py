"""One worker process: how the server holds it, and what runs inside it."""

import gc
import gzip
import importlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, MutableSequence, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from typing import TypeAlias, cast

import psutil

from dm_viz.lesson import catalog

Make: TypeAlias = Callable[[Callable[[int], None]], bytes]
"""What a worker runs. It reports how far it has got, which is also where it can be called off."""
GRACE = 1.0
"""Seconds that a task has to stop at its next step, before its process is ended."""
ROUND, CALLED_OFF = range(2)
_board: MutableSequence[int] = []
"""Inside a worker, what it shares with the server: the round that its run has reached, and whether to stop."""


class Worker:
    """It does one thing at a time, so its death or its being ended loses nobody else's work."""

    def __init__(self, modules: Sequence[str]) -> None:
        # Threads inside NumPy would only fight the other workers for the cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        self._context = multiprocessing.get_context("spawn")
        self._board = cast(MutableSequence[int], self._context.RawArray("q", 2))
        self._modules, self._used_before = modules, 0.0
        self._launch()

    def _launch(self) -> None:
        self._pool = ProcessPoolExecutor(1, self._context, _start, (self._board, self._modules))
        self.process: psutil.Process | None = None
        if sys.platform != "win32":
            # Ctrl+C reaches the whole process group. The worker inherits this, and so is quiet even while it starts.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        # If it dies while starting, its first task finds that out.
        with suppress(BrokenExecutor, psutil.Error):
            self.process = psutil.Process(self._pool.submit(os.getpid).result())

    def begin(self, make: Make) -> Future[bytes]:
        """The result is gzipped."""
        self._board[ROUND] = self._board[CALLED_OFF] = 0
        self._used_before = self._used()
        try:
            return self._pool.submit(_perform, make)
        except BrokenExecutor as error:
            failed: Future[bytes] = Future()
            failed.set_exception(error)
            return failed

    @property
    def round(self) -> int:
        return self._board[ROUND]

    @property
    def seconds(self) -> float:
        """Of processor time, on the task in hand."""
        return self._used() - self._used_before

    def _used(self) -> float:
        with suppress(psutil.Error):
            return sum(self.process.cpu_times()[:2]) if self.process else 0
        return 0

    def interrupt(self, running: Future[bytes]) -> None:
        self._board[CALLED_OFF] = 1
        if not wait([running], GRACE).done:
            self.end()

    def revive(self) -> None:
        """Starts another process if this one has been ended or has died."""
        with suppress(psutil.Error):
            if self.process and self.process.status() != psutil.STATUS_ZOMBIE:
                return
        self.end()
        self._launch()

    def end(self) -> None:
        if self.process:
            with suppress(psutil.Error):
                self.process.kill()
        self._pool.shutdown()
        self.process = None


def _perform(make: Make) -> bytes:
    return gzip.compress(make(_reached), 3, mtime=0)


def _reached(count: int) -> None:
    if _board[CALLED_OFF]:
        raise CancelledError
    _board[ROUND] = max(_board[ROUND], count)


def _start(board: MutableSequence[int], modules: Sequence[str]) -> None:
    global _board
    _board = board
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    catalog.pages()
    for module in modules:
        importlib.import_module(module)
    # What is loaded by now stays, so collections need not look at it.
    gc.freeze()
    # The frame on display, which the server draws itself, comes first.
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", min(19, psutil.Process().nice() + 10)))


def _end_with_the_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(0)
