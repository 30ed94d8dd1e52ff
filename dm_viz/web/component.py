"""Puts one of this package's ES modules on the page."""

from collections.abc import Callable
from functools import cache
from pathlib import PurePosixPath
from typing import Any

import streamlit as st

from dm_viz.web.server import address

_LOADER = """
const at = (path) => new URL(path, location.href).href;
const modules = Promise.all([import(at("{module}")), import(at("{plotly}"))]);
// Streamlit puts dialogs outside the element that carries its theme.
const theme = () => (document.body.style.colorScheme = getComputedStyle(document.querySelector(".stApp")).colorScheme);
export default async (component) => (requestAnimationFrame(theme), (await modules)[0].default(component));
"""


@cache
def _component(module: str) -> Callable[..., Any]:
    loader = _LOADER.format(module=address(f"web/{module}"), plotly=address("plotly.js"))
    return st.components.v2.component(f"dmviz_{PurePosixPath(module).stem}", js=loader, isolate_styles=False)


def mount(module: str, key: str, data: bytes, heard: Callable[[Any], None] = lambda _: None) -> None:
    """The module's default export gets `data` once Plotly is there. Its setStateValue("request", …) calls `heard`."""
    _component(module)(key=key, data=data, on_request_change=lambda: heard(st.session_state[key]["request"]))
