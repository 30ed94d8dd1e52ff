"""The server, spoken to without a browser."""

import asyncio
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import psutil
import pytest

from dm_viz.paths import SERVER_SETTINGS
from dm_viz.web.server import address, room_addresses
from tests.browser.harness import dmviz, fetch, free_port, running
from tests.browser.learner import learner

ENDLESS = "backprop?example=spiral&n=3000&epochs=1000&batch=1"
WITHOUT_DEADLINES = """
from dm_viz.cli import main
from dm_viz.recording import preview
from dm_viz.web import watch

preview.PATIENCE, preview.BEFORE_SKETCH, watch.WAITS["page"] = float("inf"), -1, 0
main()
"""


def alone(visit):
    """In a thread of its own, as Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, visit).result()


@pytest.fixture(scope="module", params=["dmviz", "streamlit run"])
def served(request):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={port}", "--server.headless=true"]
    with dmviz() if request.param == "dmviz" else running(command, port) as process:
        yield process


@pytest.fixture(scope="module")
def patient():
    """A server that gives previews no deadline, so that what it sends first does not depend on the machine."""
    port = free_port()
    command = [sys.executable, "-c", WITHOUT_DEADLINES, "--no-browser", "--port", str(port)]
    with running(command, port) as process:
        yield process


def test_it_listens_on_loopback_alone(served):
    root = psutil.Process(served.pid)
    sockets = [found for process in (root, *root.children(recursive=True)) for found in process.net_connections()]
    assert {found.laddr.ip for found in sockets} == {"127.0.0.1"}


def test_the_page_is_told_to_send_no_statistics_and_show_no_deploy_button(served):
    async def visit():
        async with learner(served.url, "kmeans") as me:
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
            await me.finish()
            content = await me.ask({"k": "6"}, place=4)
            first = me.recording["first"]
            await me.finish()
            return content, first, len(me.recording["frames"]) == len(me.recording["kinds"])

    assert alone(visit()) == ("preview", 4, True)
    assert alone(visit()) == ("whole", 0, True)


def test_long_runs_show_a_first_frame_and_are_called_off_by_newer_changes(patient):
    async def visit():
        async with learner(patient.url, ENDLESS) as me:
            first = me.head["content"], me.recording["first"]
            for rate in range(1, 12):
                await me.ask({"rate": str(rate / 100)}, whole=True)
            await me.ask({"epochs": "2"}, whole=True)
            await me.finish()
            return first, max(me.recording["rounds"])

    assert alone(visit()) == (("preview", 0), 2)


def test_a_run_whose_worker_dies_still_arrives(served):
    async def visit():
        async with learner(served.url, "backprop?example=spiral&n=3000&epochs=8&batch=1") as me:
            while not (me.head["working"] or me.head["content"] == "whole"):
                await me.ask(whole=True)
            for child in psutil.Process(served.pid).children():
                if "spawn_main" in " ".join(child.cmdline()):
                    child.kill()
            await me.finish()
            return me.head["content"], max(me.recording["rounds"])

    assert alone(visit()) == ("whole", 8)


def test_a_rooms_addresses_are_this_machines_own():
    own = {entry.address for entries in psutil.net_if_addrs().values() for entry in entries}
    assert set(room_addresses()) <= own - {"127.0.0.1"}
