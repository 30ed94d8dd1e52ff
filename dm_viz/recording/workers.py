"""Whole runs are made in other processes, so that a heavy one holds up nobody and can be called off.

A computation has a weight, and those of each weight leave a worker free for those of every lighter one. One that
outlasts its weight's allowance becomes heavier. If there is no room for it there, it is stopped and waits its turn.
"""

import itertools
import math
import multiprocessing
import threading
from bisect import insort
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future, InvalidStateError, wait
from contextlib import suppress
from enum import IntEnum
from operator import attrgetter

import psutil

from dm_viz.recording.worker import Make, Worker
from dm_viz.text.words import InputError, Phrase


class Weight(IntEnum):
    LIGHT = 0
    UNTRIED = 1
    MIDDLING = 2
    LONG = 3


ALLOWANCE = {Weight.LIGHT: 1.0, Weight.UNTRIED: 0.4, Weight.MIDDLING: 1.0, Weight.LONG: math.inf}
"""Seconds of a worker's own time, which a busy machine does not shorten."""
ATTEMPTS = 3
"""A computation is given up when so many workers have died on it."""
GLANCE = 0.05

_serials = itertools.count()
_by_age = attrgetter("serial")


class Computation:
    def __init__(self, make: Make, weight: Weight = Weight.UNTRIED) -> None:
        self.make, self.weight, self.serial = make, weight, next(_serials)
        self.future: Future[bytes] = Future()
        """Is cancelled if the computation is dropped."""
        self.worker: Worker | None = None
        self.deaths = 0

    @property
    def round(self) -> int:
        worker = self.worker
        return worker.round if worker else 0


class Workers:
    def __init__(self, cores: int = 0, modules: Sequence[str] = ()) -> None:
        """Long runs may have so many workers, by default one for each core. Each imports `modules` as it starts."""
        self.count = (cores or min(psutil.cpu_count() or 1, 4)) + Weight.LONG
        self._modules = modules
        self._changed = threading.Condition()
        self._lines: dict[Weight, list[Computation]] = {weight: [] for weight in Weight}
        self._ends = {weight: itertools.cycle((0, -1)) for weight in Weight}
        self._under_way: dict[Computation, Weight] = {}
        """With the weight that each was let in at."""
        self._is_stopped = False
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(self.count)]
        for thread in self._threads:
            thread.start()

    def start(self, computation: Computation) -> None:
        with self._changed:
            if not computation.future.done():
                insort(self._lines[computation.weight], computation, key=_by_age)
                self._changed.notify_all()

    def drop(self, computation: Computation) -> None:
        with self._changed, suppress(ValueError):
            computation.future.cancel()
            self._lines[computation.weight].remove(computation)

    def place_of(self, computation: Computation) -> int:
        """Its place in its queue, from 1, or 0 if it is not waiting for other computations."""
        with self._changed, suppress(ValueError):
            return self._lines[computation.weight].index(computation) + 1 if self._under_way else 0
        return 0

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify_all()
        # A thread would otherwise wait for a worker that is still starting.
        for process in multiprocessing.active_children():
            process.kill()
        for thread in self._threads:
            thread.join()
        for computation in itertools.chain(*self._lines.values()):
            computation.future.cancel()

    def _serve(self) -> None:
        """Each worker has a thread that hands it computations and watches them."""
        worker = Worker(self._modules)
        while self._take_one(worker):
            pass
        worker.end()

    def _take_one(self, worker: Worker) -> bool:
        """A function of its own, so that an idle thread holds nobody's data."""
        computation = self._next()
        if computation is None:
            return False
        self._attempt(computation, worker)
        computation.worker = None
        # It keeps its room meanwhile, or others of its weight would take the workers left for lighter ones.
        if not self._is_stopped:
            worker.revive()
        with self._changed:
            del self._under_way[computation]
            self._changed.notify_all()
            self.start(computation)
        return True

    def _next(self) -> Computation | None:
        """From the line that has waited longest, of those that there is room for."""
        with self._changed:
            while not self._is_stopped:
                for first in sorted((line[0] for line in self._lines.values() if line), key=_by_age):
                    if self._has_room(first):
                        computation = self._taken_from(first.weight)
                        self._under_way[computation] = computation.weight
                        return computation
                self._changed.wait()
        return None

    def _taken_from(self, weight: Weight) -> Computation:
        """A crowded line of quick computations is served from each end in turn.

        Served from the front alone, it would grow until each run began just as its learner moved on, and none ended.
        """
        line = self._lines[weight]
        is_crowded = weight <= Weight.UNTRIED and len(line) > self.count
        return line.pop(next(self._ends[weight]) if is_crowded else 0)

    def _has_room(self, computation: Computation) -> bool:
        """Whether, with this computation at its weight, enough workers would be left for lighter ones."""
        weights = (self._under_way | {computation: computation.weight}).values()
        return all(sum(weight >= level for weight in weights) <= self.count - level for level in Weight)

    def _admits(self, computation: Computation) -> bool:
        """Lets a computation go on at its new weight, if there is room."""
        with self._changed:
            if has_room := self._has_room(computation):
                self._under_way[computation] = computation.weight
            return has_room

    def _attempt(self, computation: Computation, worker: Worker) -> None:
        """Unless its future is then done, the computation has to start again."""
        worker.revive()
        running, computation.worker = worker.begin(computation.make), worker
        while not wait([running], GLANCE).done:
            if self._is_stopped:
                return
            has_outgrown = worker.seconds > ALLOWANCE[computation.weight]
            if has_outgrown:
                computation.weight = Weight.MIDDLING if computation.weight == Weight.UNTRIED else Weight.LONG
            if computation.future.cancelled() or (has_outgrown and not self._admits(computation)):
                worker.interrupt(running)
                break
        else:
            if isinstance(running.exception(), BrokenExecutor):
                worker.end()
            _settle(computation, running)


def _settle(computation: Computation, running: Future[bytes]) -> None:
    error = running.exception()
    if isinstance(error, BrokenExecutor):
        computation.deaths += 1
        if computation.deaths < ATTEMPTS:
            return
        error = InputError(Phrase("problem.died"))
    # It may have been dropped at the last moment.
    with suppress(InvalidStateError):
        if error:
            computation.future.set_exception(error)
        else:
            computation.future.set_result(running.result())
