"""Starts the server for the `dmviz` command, with the settings that `streamlit run app.py` reads for itself."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import streamlit as st

from dm_viz.paths import SERVER_SETTINGS
from dm_viz.web.server import routes
from dm_viz.web.shell import main
from dm_viz.web.upkeep import lifespan


def serve(host: str | None, port: int | None, browser: bool) -> None:
    """Streamlit's own environment variables overrule the file, and the command's options overrule both."""
    stored = _flat(tomllib.loads(SERVER_SETTINGS.read_text(encoding="utf-8")))
    settings = {key: value for key, value in stored if _variable(key) not in os.environ}
    given = {"server.address": host, "server.port": port, "server.headless": not browser}
    settings |= {key: value for key, value in given.items() if value is not None}
    st.App(main, routes=routes(), lifespan=lifespan).run(config=settings)


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _variable(key: str) -> str:
    return "STREAMLIT_" + re.sub(r"\.|(?<=[a-z])(?=[A-Z])", "_", key).upper()
