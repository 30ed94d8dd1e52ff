"""The workers, and learners' places in their queue."""

import math
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from dm_viz.lesson.drawing import numeric_table
from dm_viz.lesson.job import Job
from dm_viz.lesson.spec import RunSpec
from dm_viz.recording import workers as queue
from dm_viz.recording.workers import ATTEMPTS, Task, Workers
from dm_viz.text.words import Problem
from dm_viz.web import answers
from tests.lessons.support import solved
from tests.shared.chores import die, spin


@pytest.fixture(scope="module")
def two():
    workers = Workers(2)
    yield workers
    workers.stop()


@pytest.fixture(autouse=True)
def workers(two, monkeypatch):
    monkeypatch.setattr(queue, "FORGOTTEN", math.inf)
    monkeypatch.setattr(answers, "workers", lambda: two)
    return two


def started(workers, *learners):
    task = Task(spin)
    for learner in learners:
        task.want(learner)
    workers.start(task)
    return task


def ended(task):
    is_done = threading.Event()
    task.future.add_done_callback(lambda _: is_done.set())
    return is_done.wait(600)


def test_long_tasks_leave_a_worker_for_quick_ones_and_the_rest_are_told_their_place(workers):
    tasks = [started(workers, "a learner") for _ in range(3)]
    assert workers.call(abs, -3) == 3
    assert sum(workers.place_of(task) > 0 for task in tasks) == 2
    for task in tasks:
        task.leave("a learner")
    assert all(map(ended, tasks))


def test_work_goes_on_while_anyone_wants_it_and_stops_when_nobody_asks_again(workers, monkeypatch):
    task = started(workers, "one", "another")
    task.leave("one")
    assert workers.call(abs, -1) == 1
    assert not task.future.done()
    monkeypatch.setattr(queue, "FORGOTTEN", 0)
    assert ended(task)
    assert task.future.cancelled()


def test_a_dead_workers_task_is_tried_again(workers, tmp_path):
    assert workers.call(die, ATTEMPTS - 1, tmp_path) == ATTEMPTS


def test_a_task_that_kills_every_worker_ends_in_a_message_and_harms_no_other(workers, tmp_path):
    other = started(workers, "a learner")
    with pytest.raises(Problem, match="lack of memory"):
        workers.call(die, 99, tmp_path)
    assert not other.deaths
    other.leave("a learner")
    assert workers.call(abs, -2) == 2


def test_equal_requests_share_one_computation_and_own_data_is_not_kept(workers):
    def job(last):
        return Job(RunSpec("kmeans", numeric_table([[0, 0], [1, 0], [5, 5], [last, 1]], "ABCD"), {"k": "2"}))

    desks, jobs = [answers.Desk() for _ in range(3)], [job(9), job(9), job(8)]
    with answers._lock:  # so that the first cannot end before the second is ordered
        for desk, one in zip(desks, jobs, strict=True):
            desk.turn_to(one)
            desk.order(one, 0)
    assert desks[0].task is desks[1].task is not desks[2].task
    assert ended(desks[0].task)
    assert desks[1].turn_to(jobs[1])
    assert answers.Desk().turn_to(job(9)) is None


def test_a_learner_who_comes_back_to_dropped_work_has_it_started_again(monkeypatch):
    desk, job = answers.Desk(), Job(RunSpec("kmeans", "blobs", {"seed": "90210"}))
    monkeypatch.setattr(queue, "FORGOTTEN", 0)
    desk.turn_to(job)
    desk.order(job, 0)
    assert ended(desk.task)
    monkeypatch.setattr(queue, "FORGOTTEN", math.inf)
    assert desk.turn_to(job) is None
    assert desk.order(job, 600)


def test_a_newer_change_calls_off_a_run_that_would_never_end():
    desk, job = answers.Desk(), Job(RunSpec("kmeans"))
    desk.turn_to(job, spin)
    desk.order(job, 0, spin)
    task = desk.task
    desk.turn_to(Job(job.spec.changed({"k": "2"})), spin)
    assert ended(task)
    assert task.future.cancelled()


def test_a_crowd_tries_a_slow_preview_only_a_few_times(monkeypatch):
    tries = []
    monkeypatch.setattr(answers, "preview", lambda job, place: tries.append(job))

    def visit(_):
        desk, job = answers.Desk(), Job(RunSpec("dbscan", "blobs", {"seed": "31337"}))
        desk.turn_to(job)
        return desk.preview(job, 0)

    with ThreadPoolExecutor(24) as crowd:
        assert list(crowd.map(visit, range(24))) == [None] * 24
    assert 1 <= len(tries) <= answers.PREVIEWS


def test_dbscan_never_holds_all_its_distances():
    tracemalloc.start()
    solved("dbscan", "blobs", n=5000, seed=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 5000**2 / 2
