"""The server, spoken to without a browser."""

import asyncio
import os
import signal
import tomllib
from contextlib import AsyncExitStack, aclosing
from urllib.error import HTTPError

import psutil
import pytest

from dm_viz.paths import SERVER_SETTINGS
from dm_viz.web.network import room_addresses
from dm_viz.web.server import address
from tests.browser import processes
from tests.browser.harness import HUNG, fetch, free_port
from tests.browser.learner import ENDLESS, alone, begun, learner, session
from tests.browser.watched import logged, watched

pytestmark = pytest.mark.slow
COMMANDS = {
    "dmviz": "-m dm_viz --no-browser --port {}",
    "streamlit run": "-m streamlit run app.py --server.port={} --server.headless=true",
}


def serving(command, folder):
    port = free_port()
    return logged(folder, port, *COMMANDS[command].format(port).split())


@pytest.fixture(scope="module", params=COMMANDS)
def served(request, tmp_path_factory):
    with serving(request.param, tmp_path_factory.mktemp("served")) as process:
        yield process


@pytest.fixture(scope="module")
def patient(tmp_path_factory):
    with watched(tmp_path_factory.mktemp("patient")) as process:
        yield process


def test_it_listens_on_loopback_alone(served):
    root = psutil.Process(served.pid)
    sockets = [found for process in (root, *root.children(recursive=True)) for found in process.net_connections()]
    assert {found.laddr.ip for found in sockets} == {"127.0.0.1"}


def test_the_page_is_told_to_send_no_statistics_and_show_no_deploy_button(served):
    async def visit():
        async with session(served.url, "kmeans") as me:
            return me.config

    config = alone(visit())
    assert not config.gather_usage_stats
    assert config.toolbar_mode == config.VIEWER
    assert tomllib.loads(SERVER_SETTINGS.read_text(encoding="utf-8"))["client"]["showErrorDetails"] == "none"


def test_it_serves_its_own_files_and_no_others(served):
    assert "immutable" in fetch(f"{served.url}/{address('player/player.js')[2:]}").headers["Cache-Control"]
    with pytest.raises(HTTPError, match="404"):
        fetch(f"{served.url}/{address('player/files.py')[2:]}")


def test_the_frame_on_display_comes_first_and_a_whole_run_is_then_shared(patient):
    async def visit():
        async with learner(patient.url, "kmeans?example=blobs&seed=77") as me:
            await me.show()
            contents = await me.drag({"k": "6"}, place=4)
            first = me.recording["first"]
            await me.finish()
            return contents, first, len(me.recording["frames"]) == len(me.recording["kinds"])

    assert alone(visit()) == (["preview"], 4, True)
    assert alone(visit()) == (["whole"], 0, True)


def test_long_runs_show_a_first_frame_and_are_called_off_by_newer_changes(patient):
    async def visit():
        async with learner(patient.url, ENDLESS) as me:
            first = await me.show(wants=["preview"]), me.recording["first"]
            for rate in range(1, 12):
                async with aclosing(me.screen({"name": "set", "settings": {"rate": str(rate / 100)}})) as messages:
                    while (await anext(messages)).get("content") != "pending":
                        pass
            await me.show({"name": "set", "settings": {"epochs": "2"}})
            return first, max(me.recording["rounds"])

    assert alone(visit()) == ((["preview"], 0), 2)
    processes.until_idle(patient.pid)
    assert patient.count("dropped") == 11


def test_a_run_whose_worker_dies_still_arrives(served):
    async def visit():
        async with learner(served.url, "backprop?example=spiral&n=3000&epochs=8&batch=1") as me:
            async for news in me.screen(wants=["whole"]):
                while news.get("content") == "pending" and frozen:
                    frozen.pop().kill()
            return news["content"], max(me.recording["rounds"])

    # Frozen, the worker that is given the run cannot finish it before it is killed.
    processes.until_idle(served.pid)
    with processes.frozen(served.pid) as frozen:
        assert alone(visit()) == ("whole", 8)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("is_busy", [False, True], ids=["as its workers start", "under endless runs"])
def test_ctrl_c_stops_the_server_and_its_workers_quietly(command, is_busy, tmp_path):
    async def interrupt(server):
        async with AsyncExitStack() as staying:
            for seed in range(2 * is_busy):
                me = await staying.enter_async_context(learner(server.url, f"{ENDLESS}&seed={seed}"))
                messages = await staying.enter_async_context(aclosing(me.screen()))
                while not me.working:
                    await anext(messages)
            staying.enter_context(begun(server.url, 1000))
            workers = processes.workers(server.pid)
            os.killpg(server.pid, signal.SIGINT)
            await asyncio.to_thread(server.wait, HUNG)
            return workers

    with serving(command, tmp_path) as server:
        workers = alone(interrupt(server))
        assert workers
        assert not any(worker.is_running() for worker in workers)
        assert "Traceback" not in server.log()
        assert not any(word in server.log().lower() for word in ("error", "warning"))


def test_a_rooms_addresses_are_this_machines_own():
    own = {entry.address for entries in psutil.net_if_addrs().values() for entry in entries}
    assert set(room_addresses()) <= own - {"127.0.0.1"}
