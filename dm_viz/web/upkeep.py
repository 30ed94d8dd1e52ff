"""What the server does from start to stop, besides answering. All that we change inside Streamlit is here."""

import asyncio
import gc
import socket
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

import streamlit as st
from streamlit import net_util, runtime

from dm_viz.lesson import catalog
from dm_viz.web.answers import workers
from dm_viz.web.server import welcome


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Streamlit would look these up on the internet to judge a request from another origin.
    net_util.get_external_ip = net_util.get_internal_ip = cache(lambda: None)
    asyncio.base_events._set_nodelay = _send_at_once  # type: ignore[attr-defined]
    workers()
    catalog.pages()
    # What is loaded by now stays, so collections need not look at it.
    gc.freeze()
    threading.Thread(target=welcome, daemon=True).start()
    sweeping = asyncio.create_task(_forget_those_who_left())
    yield
    sweeping.cancel()
    workers().stop()


def _send_at_once(connection: socket.socket) -> None:
    """asyncio does this itself, but not for a socket made as Streamlit's is. Each reply would then wait 40 ms."""
    if connection.family in (socket.AF_INET, socket.AF_INET6) and connection.type == socket.SOCK_STREAM:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


async def _forget_those_who_left() -> None:
    """Streamlit drops an expired session only when another one ends, so a quiet server would keep its data."""
    sessions: Any = runtime.get_instance()._session_mgr
    while True:
        await asyncio.sleep(max(1, st.get_option("server.disconnectedSessionTTL") / 3))
        with sessions._storage_lock:
            left = [info.session for _, info in sessions._session_storage._cache.expire()]
        had_left = bool(left)
        while left:
            left.pop().shutdown()
        if had_left:
            gc.collect()
