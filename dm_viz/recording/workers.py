"""Whole runs are made in other processes, so that a heavy one holds up nobody and can be called off.

Every task starts as a quick one. Once it has had its second, it goes on only if workers are left for the quick ones.
Otherwise it is stopped, and starts again when another long task has ended. The last worker is only for tasks that are
known to be light, so that these need not wait while a crowd of new tasks each have their second.
"""

import threading
from collections import deque
from concurrent.futures import BrokenExecutor, Future, wait

import psutil

from dm_viz.recording.worker import Make, Worker
from dm_viz.text.words import Phrase, Problem

QUICK = 1.0
"""Seconds of a worker's own time, which a busy machine does not shorten."""
ATTEMPTS = 3
"""A task is given up when so many workers have died on it."""
GLANCE = 0.05


class Task:
    """Work for a worker, for as long as anyone wants its result."""

    def __init__(self, make: Make, is_light: bool = False) -> None:
        self.make, self.is_light = make, is_light
        self.future: Future[bytes] = Future()
        """Is cancelled if the task is dropped."""
        self.wanted_by: set[object] = set()
        self.worker: Worker | None = None
        self.is_long, self.deaths = False, 0

    @property
    def round(self) -> int:
        worker = self.worker
        return worker.round if worker else 0


class Workers:
    def __init__(self, count: int = 0) -> None:
        """By default two more than the cores, so that the long tasks can have every core."""
        self.count = count or min(psutil.cpu_count() or 1, 4) + 2
        self._changed = threading.Condition()
        self._quick: deque[Task] = deque()
        self._long: deque[Task] = deque()
        self._under_way: set[Task] = set()
        self._long_under_way: set[Task] = set()
        self._is_stopped = False
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(self.count)]
        for thread in self._threads:
            thread.start()

    def start(self, task: Task) -> None:
        with self._changed:
            (self._long if task.is_long else self._quick).append(task)
            self._changed.notify_all()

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
            self._under_way.discard(task)
            self._long_under_way.discard(task)
            self._changed.notify_all()
        if not is_over:
            self.start(task)
        return True

    def _next(self) -> Task | None:
        with self._changed:
            while not self._is_stopped:
                if task := self._first_in_line():
                    self._under_way.add(task)
                    return task
                self._changed.wait()
        return None

    def _first_in_line(self) -> Task | None:
        is_last_worker = sum(task.is_long or not task.is_light for task in self._under_way) >= self.count - 1
        if self._long and not is_last_worker and self._admits(self._long[0]):
            return self._long.popleft()
        task = next((task for task in self._quick if task.is_light or not is_last_worker), None)
        if task:
            self._quick.remove(task)
        return task

    def _admits(self, task: Task) -> bool:
        """Gives a long task its place, unless that would leave too few workers for the quick ones."""
        with self._changed:
            if len(self._long_under_way) < self.count - 2:
                self._long_under_way.add(task)
            return task in self._long_under_way

    def _drop_unwanted(self) -> None:
        """From those that wait, so that they hold no place and no data."""
        with self._changed:
            unwanted = {task for task in (*self._quick, *self._long) if not task.wanted_by}
            self._quick, self._long = (
                deque(t for t in line if t not in unwanted) for line in (self._quick, self._long)
            )
        for task in unwanted:
            task.future.cancel()

    def _see_through(self, task: Task, worker: Worker) -> bool:
        """False if the task has to start again."""
        if not task.wanted_by:
            return task.future.cancel()
        task.worker, running = worker, worker.begin(task.make)
        while not wait([running], GLANCE).done:
            self._drop_unwanted()
            if self._is_stopped or not task.wanted_by:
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
