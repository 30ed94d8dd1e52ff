"""The server survives its users: crowds, heavy runs, and learners who leave or stall."""

import asyncio
import gzip
import re
from contextlib import AsyncExitStack, ExitStack, aclosing

import pytest
from playwright.sync_api import expect

from dm_viz.lesson.exercises import numeric_table
from dm_viz.spec.links import packed
from tests.browser import processes
from tests.browser.harness import until
from tests.browser.learner import ENDLESS, Learner, alone, begun, learner
from tests.browser.watched import watched

pytestmark = pytest.mark.slow
SOME_DATA = b"name,u,v\np,0,0\nq,0,1\nr,9,9\ns,9,8\n"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """As on one core, whatever the machine."""
    with watched(tmp_path_factory.mktemp("strain"), "import psutil; psutil.cpu_count = lambda: 1") as process:
        yield process


@pytest.fixture
def server(shared):
    """With an empty log, which must stay free of tracebacks."""
    until(lambda: shared.count("started") == shared.count("finished") + shared.count("dropped"))
    shared.clear_log()
    yield shared
    assert "Traceback" not in shared.log()


async def staying(stack, url, path, wants=("whole",)):
    """A learner who has had the head of a reply, and the rest of its messages."""
    me = await stack.enter_async_context(learner(url, path))
    messages = await stack.enter_async_context(aclosing(me.screen(wants=wants)))
    await anext(messages)
    return me, messages


async def until_told(me, messages, pattern):
    while not (found := re.search(pattern, me.working)):
        await anext(messages)
    return found


def test_a_crowd_on_one_link_shares_one_computation_in_bounded_memory(server):
    async def arrive():
        async with learner(server.url, "dbscan?example=blobs&n=5000&seed=2") as me:
            await me.show()
            return me.runs[me.head["runs"][0]]["body"]

    async def crowd():
        everyone, peak = asyncio.gather(*(arrive() for _ in range(24))), 0
        while not everyone.done():
            peak = max(peak, await asyncio.to_thread(processes.megabytes, server.pid))
            await asyncio.sleep(0.2)
        return await everyone, peak

    bodies, peak = alone(crowd())
    (body,) = set(bodies)
    assert b'"lesson":"dbscan"' in gzip.decompress(body)
    assert server.count("started") == 1
    assert peak < 1500


def test_beside_more_heavy_runs_than_workers_light_ones_arrive_and_the_rest_are_told_their_place(server):
    async def visit():
        async with AsyncExitStack() as stack:
            hogs = [await staying(stack, server.url, f"{ENDLESS}&seed={seed}") for seed in range(5)]
            async with learner(server.url, "kmeans?example=blobs&seed=5") as me:
                watching = await me.show(), await me.show({"name": "set", "settings": {"k": "5"}})
                comparing = await me.show({"name": "view", "value": "compare"})
            while {re.sub(r"\D", "", hog.working) for hog, _ in hogs if "queue" in hog.working} != set("1234"):
                await asyncio.gather(*(anext(messages) for _, messages in hogs))
            return watching, set(comparing)

    assert alone(visit()) == ((["preview", "whole"],) * 2, {"whole"})


def test_a_learner_who_waits_with_no_picture_yet_sees_their_place(server, new_tab):
    first, second = new_tab(server.url), new_tab(server.url)
    first.page.goto(f"{server.url}/{ENDLESS}&seed=11")
    expect(first.player.get_by_text("Working: epoch")).to_be_visible()
    # A comparison has no preview.
    second.page.goto(f"{server.url}/{ENDLESS}&seed=12&view=compare")
    expect(second.player.get_by_text("in the queue")).to_be_visible()
    assert second.player.get_attribute("data-run") is None


def test_work_goes_on_while_another_waits_and_stops_when_the_last_hangs_up(server):
    async def visit():
        async with AsyncExitStack() as last:
            async with AsyncExitStack() as first:
                await until_told(*await staying(first, server.url, ENDLESS), "Working")
                me, messages = await staying(last, server.url, ENDLESS)
                reached = int((await until_told(me, messages, r"Working\D*(\d+)"))[1])
            while int((await until_told(me, messages, r"Working\D*(\d+)"))[1]) < reached + 3:
                await anext(messages)
            return server.count("started"), server.count("dropped")

    assert alone(visit()) == (1, 0)
    until(lambda: server.count("dropped") == 1)
    processes.until_idle(server.pid)


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    """It has room for one large request arriving, one large reply, and three requests in all."""
    limits = "answers._open.size = 3", "answers._arriving.size = answers._waiting.size = 1"
    with watched(tmp_path_factory.mktemp("cramped"), *limits, "answers.PAUSE = answers.PATIENCE") as process:
        yield process
        assert "Traceback" not in process.log()


async def status(me):
    async with me.post(me.body(wants=[])) as response:
        await response.read()
        return response.status, response.headers.get("Retry-After")


def test_a_full_server_says_to_ask_again_and_then_answers(cramped):
    async def visit():
        async with learner(cramped.url, "kmeans") as me:
            async with AsyncExitStack() as stack:
                for _ in range(3):
                    await staying(stack, cramped.url, ENDLESS)
                refused = await status(me)
            return refused, await me.show(wants=["whole"])

    assert alone(visit()) == ((503, "1"), ["whole"])


def test_data_that_waits_for_a_worker_counts_at_its_parsed_size_and_keeps_no_small_request_out(cramped):
    rows = range(5000)
    table = numeric_table([[row % 7, row % 2] for row in rows], [f"P{row}" for row in rows])
    link = f"data={packed(table)}"
    assert len(link) < 2**15

    async def visit():
        async with (
            learner(cramped.url, f"kmeans?{link}") as large,
            learner(cramped.url, "kmeans") as small,
        ):
            async with AsyncExitStack() as stack:
                await staying(stack, cramped.url, f"kmeans?{link}&k=2")
                meanwhile = await status(large), await status(small)
            return meanwhile, "preview" in await large.show(wants=["preview"])

    processes.until_idle(cramped.pid)
    with processes.frozen(cramped.pid):
        assert alone(visit()) == (((503, "1"), (200, None)), True)


def test_a_large_request_waits_for_room_and_small_ones_pass_it(cramped):
    async def visit():
        async with learner(cramped.url, "kmeans") as small, learner(cramped.url, "kmeans") as large:
            with begun(cramped.url, 2**20):
                await small.show()
                uploading = asyncio.create_task(large.upload(SOME_DATA + b"\n" * 2**18))
                await asyncio.to_thread(until, lambda: large.sent)
                await small.show({"name": "set", "settings": {"k": "2"}})
                assert "data" not in large.head
            return await uploading

    assert "whole" in alone(visit())


def test_a_request_that_stops_arriving_and_a_learner_who_stops_reading_are_let_go(tmp_path):
    scenes = [
        {"id": str(seed), "lesson": "kmeans", "example": "blobs", "settings": {"seed": str(seed)}}
        | {"step": 1, "caption": ""}
        for seed in range(20)
    ]
    body = Learner(None, "", "lecture").body(given={"lecture": {"title": "", "scenes": scenes}})
    # Every result is made larger than a socket's buffers.
    swollen = (
        "from dm_viz.web import queueing",
        "async def swollen(work, tell, result=queueing._result): return await result(work, tell) + bytes(2**24)",
        "queueing._result = swollen",
    )
    with watched(tmp_path, "answers.PAUSE = streaming.PATIENCE = 1", *swollen) as server, ExitStack() as stack:
        assert stack.enter_context(begun(server.url, 1000)).recv(12) == b"HTTP/1.1 408"
        stack.enter_context(begun(server.url, len(body), body))
        until(lambda: "without completing response" in server.log())
        assert server.count("started") == 2
        assert "Traceback" not in server.log()
