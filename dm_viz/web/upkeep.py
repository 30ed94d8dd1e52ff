"""What the server does from start to stop, besides answering. All that we change inside Streamlit is here."""

import asyncio
import gc
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from streamlit import net_util

from dm_viz.lesson import catalog
from dm_viz.web.answers import KEPT_SECONDS, forget_old_things
from dm_viz.web.network import urls
from dm_viz.web.queueing import workers
from dm_viz.web.server import gzipped


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Streamlit would look these up on the internet to judge a request from another origin.
    net_util.get_external_ip = net_util.get_internal_ip = cache(lambda: None)
    asyncio.base_events._set_nodelay = _send_at_once  # type: ignore[attr-defined]
    workers()
    catalog.pages()
    # What is loaded by now stays, so collections need not look at it.
    gc.freeze()
    threading.Thread(target=_welcome, daemon=True).start()
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()
    workers().stop()


def _welcome() -> None:
    own, *others = urls()
    lines = [f"DMViz is at {own}", *(f"Students open {url}" for url in others), "Press Ctrl+C to stop."]
    print(*lines, sep="\n", flush=True)
    gzipped("plotly.js")
    if not st.get_option("server.headless"):
        webbrowser.open(own)


def _send_at_once(connection: socket.socket) -> None:
    """asyncio does this itself, but not for a socket made as Streamlit's is. Each reply would then wait 40 ms."""
    if connection.family in (socket.AF_INET, socket.AF_INET6) and connection.type == socket.SOCK_STREAM:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


async def _sweep() -> None:
    """A cache lets go of what has expired only when it is used, so a quiet server would keep learners' data."""
    while True:
        await asyncio.sleep(KEPT_SECONDS / 3)
        forget_old_things()
