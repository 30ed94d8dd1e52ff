"""Whole runs are made in other processes, so that a heavy one holds up nobody and can be called off.

Every task starts as a quick one. Once it has had its second, it goes on only if a worker is left for the quick ones.
Otherwise it is stopped, and starts again when another long task has ended.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, wait
from typing import Any, TypeVar

import psutil

from dm_viz.recording.worker import Worker
from dm_viz.text.words import Phrase, Problem

QUICK = 1.0
"""Seconds of a worker's own time, which a busy machine does not shorten."""
FORGOTTEN = 15.0
"""Seconds after which a learner who has not asked again is taken to have left."""
ATTEMPTS = 3
"""A task is given up when so many workers have died on it."""
GLANCE = 0.05
T = TypeVar("T")


class Task:
    """A function to run in a worker, for as long as anyone wants its result."""

    def __init__(self, function: Callable[..., Any], *arguments: object) -> None:
        self.function, self.arguments = function, arguments
        self.future: Future[Any] = Future()
        """Is cancelled if the task is dropped."""
        self.worker: Worker | None = None
        self.is_long, self.deaths = False, 0
        self._asked: dict[object, float] = {}

    def want(self, learner: object) -> None:
        self._asked[learner] = time.monotonic()

    def leave(self, learner: object) -> None:
        self._asked.pop(learner, None)

    @property
    def is_wanted(self) -> bool:
        return any(time.monotonic() - asked < FORGOTTEN for asked in list(self._asked.values()))

    @property
    def round(self) -> int:
        worker = self.worker
        return worker.round if worker else 0


class Workers:
    def __init__(self, count: int = 0) -> None:
        """By default one more than the cores, so that the long tasks can have every core."""
        self.count = count or min(psutil.cpu_count() or 1, 4) + 1
        self._changed = threading.Condition()
        self._quick: deque[Task] = deque()
        self._long: deque[Task] = deque()
        self._long_under_way: set[Task] = set()
        self._is_stopped = False
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(self.count)]
        for thread in self._threads:
            thread.start()

    def start(self, task: Task) -> None:
        with self._changed:
            (self._long if task.is_long else self._quick).append(task)
            self._changed.notify_all()

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Wait for a module's function to run in a worker."""
        task = Task(function, *arguments)
        task.want(self)
        self.start(task)
        while not (wait([task.future], 1).done or task.future.cancelled()):
            task.want(self)
        result: T = task.future.result()
        return result

    def place_of(self, task: Task) -> int:
        """Its place in the queue, from 1, if it has to wait for long tasks or behind a crowd; or else 0."""
        with self._changed:
            if task in self._long:
                return self._long.index(task) + 1
            place = self._quick.index(task) + 1 if task in self._quick else 0
            return place if place > self.count else 0

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()
        for task in (*self._quick, *self._long):
            task.future.cancel()

    def _serve(self) -> None:
        """Each worker has a thread that hands it tasks and watches them."""
        worker = Worker()
        while self._take_one(worker):
            pass
        worker.end()

    def _take_one(self, worker: Worker) -> bool:
        """A function of its own, so that an idle thread holds nobody's data."""
        task = self._next()
        if task is None:
            return False
        is_over = self._see_through(task, worker)
        with self._changed:
            task.worker = None
            self._long_under_way.discard(task)
            self._changed.notify_all()
        if not is_over:
            self.start(task)
        return True

    def _next(self) -> Task | None:
        with self._changed:
            while not self._is_stopped:
                if self._long and self._admits(self._long[0]):
                    return self._long.popleft()
                if self._quick:
                    return self._quick.popleft()
                self._changed.wait()
        return None

    def _admits(self, task: Task) -> bool:
        """Gives a long task its place, unless that would leave no worker for the quick ones."""
        with self._changed:
            if len(self._long_under_way) < self.count - 1:
                self._long_under_way.add(task)
            return task in self._long_under_way

    def _drop_unwanted(self) -> None:
        """From those that wait, so that they hold no place and no data."""
        with self._changed:
            unwanted = {task for task in (*self._quick, *self._long) if not task.is_wanted}
            self._quick, self._long = (
                deque(t for t in line if t not in unwanted) for line in (self._quick, self._long)
            )
        for task in unwanted:
            task.future.cancel()

    def _see_through(self, task: Task, worker: Worker) -> bool:
        """False if the task has to start again."""
        if not task.is_wanted:
            return task.future.cancel()
        task.worker, running = worker, worker.begin(task.function, *task.arguments)
        while not wait([running], GLANCE).done:
            self._drop_unwanted()
            if self._is_stopped or not task.is_wanted:
                task.future.cancel()
                worker.interrupt(running)
                return True
            task.is_long = task.is_long or worker.seconds > QUICK
            if task.is_long and not self._admits(task):
                worker.interrupt(running)
                return False
        error = running.exception()
        if isinstance(error, BrokenExecutor):
            worker.replace()
            task.deaths += 1
            if task.deaths < ATTEMPTS:
                return False
            error = Problem(Phrase("problem.died"))
        if error:
            task.future.set_exception(error)
        else:
            task.future.set_result(running.result())
        return True
