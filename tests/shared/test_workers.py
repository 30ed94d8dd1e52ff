"""The workers, and learners' places in their queue."""

import asyncio
import gzip
import math
import os
import tracemalloc
from dataclasses import replace
from functools import partial

import psutil
import pytest

from dm_viz.app import Work
from dm_viz.app.runs import run_work
from dm_viz.lesson.exercises import numeric_table
from dm_viz.lesson.loading import load_job
from dm_viz.recording import preview
from dm_viz.recording.workers import ALLOWANCE, ATTEMPTS, Computation, Weight, Workers
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import InputError, Words
from dm_viz.web import queueing
from tests.browser import processes
from tests.browser.harness import HUNG, until
from tests.browser.learner import alone
from tests.lessons.support import solved
from tests.shared.chores import die, echo, hang, spin


@pytest.fixture(scope="module")
def on_one_core():
    workers = Workers(1)
    yield workers
    workers.stop()


@pytest.fixture
def computations(on_one_core, monkeypatch):
    """Every computation that the test has had started."""
    started = {}

    def start(computation):
        started[computation] = None
        Workers.start(on_one_core, computation)

    monkeypatch.setattr(on_one_core, "start", start)
    yield started.keys()
    for computation in started:
        on_one_core.drop(computation)
    until(lambda: not on_one_core._under_way)


@pytest.fixture(autouse=True)
def workers(on_one_core, computations, monkeypatch):
    monkeypatch.setattr(queueing, "workers", lambda: on_one_core)
    return on_one_core


def started(workers, make, weight=Weight.UNTRIED):
    computation = Computation(make, weight)
    workers.start(computation)
    return computation


def call(workers, make, weight=Weight.UNTRIED):
    return gzip.decompress(started(workers, make, weight).future.result(HUNG))


async def unheard(news, body):
    pass


async def waiting_for(work):
    """A learner who has asked for the whole of it."""
    waiting = asyncio.create_task(queueing.whole(work, unheard))
    await asyncio.sleep(0)
    return waiting


async def leave(waiting):
    waiting.cancel()
    await asyncio.wait([waiting])


@pytest.mark.parametrize("chore", [spin, hang])
def test_long_tasks_leave_a_worker_for_quick_ones_and_the_rest_are_told_their_place(workers, chore):
    long = [started(workers, chore) for _ in range(3)]
    assert call(workers, partial(echo, b"quick")) == b"quick"
    until(
        lambda: (
            all(computation.weight == Weight.LONG for computation in long)
            and sorted(map(workers.place_of, long)) == [0, 1, 2]
        )
    )
    first, second, third = sorted(long, key=workers.place_of)
    workers.drop(first)
    until(lambda: second.round)
    assert workers.place_of(third) == 1


@pytest.mark.parametrize("weight", [Weight.LIGHT, Weight.UNTRIED, Weight.MIDDLING])
def test_a_task_never_waits_for_heavier_ones(workers, monkeypatch, weight):
    for each in Weight:
        monkeypatch.setitem(ALLOWANCE, each, math.inf)
    for heavier in reversed(list(Weight)[weight + 1 :]):
        for _ in range(workers.count):
            started(workers, spin, heavier)
    assert call(workers, partial(echo, b"through"), weight) == b"through"


def test_a_crowded_line_is_served_from_both_ends(workers, monkeypatch):
    monkeypatch.setitem(ALLOWANCE, Weight.LIGHT, math.inf)
    running = [started(workers, spin, Weight.LIGHT) for _ in range(workers.count)]
    until(lambda: all(computation.round for computation in running))
    oldest, *others, newest = (started(workers, spin, Weight.LIGHT) for _ in range(3 * workers.count))
    for computation in running[:2]:
        workers.drop(computation)
    until(lambda: oldest.round and newest.round)
    assert all(map(workers.place_of, others))


def test_a_dropped_task_gives_up_its_place(workers):
    first, second, third = (started(workers, spin, Weight.LONG) for _ in range(3))
    until(lambda: first.round)
    assert workers.place_of(third) == 2
    workers.drop(second)
    assert workers.place_of(third) == 1


def test_a_dead_workers_task_is_tried_again(workers, tmp_path):
    assert call(workers, partial(die, ATTEMPTS - 1, tmp_path)) == bytes([ATTEMPTS])


def test_workers_that_died_idle_count_against_no_task(workers):
    processes.until_idle(os.getpid())
    idle = processes.workers(os.getpid())
    assert len(idle) == workers.count
    for child in idle:
        child.kill()
    until(lambda: not set(idle) & set(psutil.Process().children()))
    computation = started(workers, partial(echo, b""))
    computation.future.result(HUNG)
    assert not computation.deaths


def test_a_task_that_kills_every_worker_ends_in_a_message_and_harms_no_other(workers, tmp_path):
    other = started(workers, spin)
    with pytest.raises(InputError, match="lack of memory"):
        call(workers, partial(die, 99, tmp_path))
    assert not other.deaths
    assert call(workers, partial(echo, b"well")) == b"well"


@pytest.mark.parametrize("chore", [spin, hang])
def test_work_goes_on_while_anyone_wants_it_and_stops_when_the_last_has_left(workers, computations, chore):
    async def visit():
        one, another = [await waiting_for(Work("endless", chore, Words("en"))) for _ in range(2)]
        (computation,) = computations
        await leave(one)
        await asyncio.to_thread(until, lambda: computation.round)
        assert not computation.future.done()
        await leave(another)
        return computation

    computation = alone(visit())
    assert computation.future.cancelled()
    until(lambda: not computation.worker)


def test_equal_requests_share_one_computation_and_own_data_is_not_kept(computations):
    def work(last):
        table = numeric_table([[0, 0], [1, 0], [5, 5], [last, 1]], "ABCD")
        return run_work(load_job(RunSpec("kmeans", table, {"k": "2"})))

    async def visit(*works):
        await asyncio.gather(*(queueing.whole(one, unheard) for one in works))

    alone(visit(work(9), work(9), work(8)))
    assert len(computations) == 2
    alone(visit(work(9)))
    assert len(computations) == 3


def test_a_learner_who_comes_back_to_dropped_work_has_it_started_again(computations):
    work = Work("dropped", spin, Words("en"), is_public=True)

    async def visit():
        await leave(await waiting_for(work))
        await queueing.whole(replace(work, make=partial(echo, b"again")), unheard)

    alone(visit())
    dropped, again = computations
    assert dropped.future.cancelled()
    assert gzip.decompress(again.future.result()) == b"again"


def test_a_crowd_tries_a_slow_preview_only_a_few_times():
    tries = []
    work = Work("slow", spin, Words("en"), preview=partial(tries.append, "tried"))

    async def crowd():
        await asyncio.gather(*(queueing.preview(work, unheard) for _ in range(24)))

    alone(crowd())
    assert 1 <= len(tries) <= queueing.PREVIEWS


@pytest.mark.parametrize(
    ("lesson", "patience", "weight"),
    [("kmeans", math.inf, Weight.LIGHT), ("backprop", math.inf, Weight.UNTRIED), ("dbscan", -1, Weight.MIDDLING)],
)
def test_a_run_counts_as_light_only_if_its_preview_saw_all_of_it(computations, monkeypatch, lesson, patience, weight):
    monkeypatch.setattr(preview, "PATIENCE", patience)
    monkeypatch.setattr(preview, "BEFORE_SKETCH", -1)
    for each in Weight:
        monkeypatch.setitem(ALLOWANCE, each, math.inf)
    work = run_work(load_job(RunSpec(lesson)), 0)

    async def visit():
        await queueing.preview(work, unheard)
        await leave(await waiting_for(work))

    alone(visit())
    assert [computation.weight for computation in computations] == [weight]


def test_dbscan_never_holds_all_its_distances():
    tracemalloc.start()
    solved("dbscan", "blobs", n=5000, seed=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 5000**2 / 2
