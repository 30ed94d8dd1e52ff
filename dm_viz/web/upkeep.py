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
import uvicorn
from streamlit import net_util

from dm_viz.lesson import catalog
from dm_viz.web import things
from dm_viz.web.network import urls
from dm_viz.web.queueing import workers
from dm_viz.web.server import gzipped

SWEEP = 10
"""Seconds between looks for what has been kept too long."""
SILENCE = 60
"""Seconds after which a browser that acknowledges nothing, as on a closed laptop, has gone."""
FAREWELL = 0.3
"""Seconds that connections have to close when the server stops."""
_shut_down = uvicorn.Server.shutdown


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Streamlit would look these up on the internet to judge a request from another origin.
    net_util.get_external_ip = net_util.get_internal_ip = cache(lambda: None)
    asyncio.base_events._set_nodelay = _tune  # type: ignore[attr-defined]
    uvicorn.Server.shutdown = _shut_down_promptly  # type: ignore[method-assign]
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


def _tune(connection: socket.socket) -> None:
    if connection.family in (socket.AF_INET, socket.AF_INET6) and connection.type == socket.SOCK_STREAM:
        # asyncio does this itself, but not for a socket made as Streamlit's is. Each reply would then wait 40 ms.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * SILENCE)


async def _shut_down_promptly(self: uvicorn.Server, sockets: list[socket.socket] | None = None) -> None:
    """Uvicorn would wait for every reply to end, however long its run. A page that is cut off asks again."""

    def hang_up() -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()

    asyncio.get_running_loop().call_later(FAREWELL, hang_up)
    await _shut_down(self, sockets)


async def _sweep() -> None:
    """A cache lets go of what has expired only when it is used, so a quiet server would keep learners' data."""
    while True:
        await asyncio.sleep(SWEEP)
        things.forget_old()
