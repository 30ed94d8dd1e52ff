"""Where the server can be reached."""

import socket

import psutil
import streamlit as st


def urls() -> list[str]:
    """This machine's own, and then those for others in the room."""
    host, port, prefix = (st.get_option(f"server.{key}") for key in ("address", "port", "baseUrlPath"))
    hosts = ["localhost", *room()] if is_open() else [f"[{host}]" if ":" in host else host]
    return [f"http://{name}:{port}/{prefix.strip('/')}" for name in hosts]


def room() -> list[str]:
    return room_addresses() if is_open() else []


def is_open() -> bool:
    """Whether the server listens on every network."""
    return st.get_option("server.address") in ("0.0.0.0", "::")


def room_addresses() -> list[str]:
    """This machine's IPv4 addresses on the networks that are up, read from its interfaces."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = (entry for name, entries in psutil.net_if_addrs().items() if name in up for entry in entries)
    return [
        entry.address
        for entry in found
        if entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
    ]
