"""The Streamlit app: a page for each lesson, the menu, the gallery, and the two places where the app's client draws.

It follows the address, and keeps nothing of the learner's. player/app/streamlit.js is the other end.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import streamlit as st

from dm_viz.app import lectures, line_words
from dm_viz.lesson import catalog
from dm_viz.paths import ASSETS
from dm_viz.player import files
from dm_viz.text.words import Lang, Words
from dm_viz.web import home
from dm_viz.web.server import address

SIDEBAR = 236
"""Pixels."""
_LOADER = """
const at = (path) => new URL(path, location.href).href;
const [client, plotly] = [import(at("{module}")), import(at("{plotly}"))];
export default async (component) => (await client).default(component, plotly);
"""


def main() -> None:
    lang = _language()
    say = Words(lang)
    st.set_page_config(page_icon=_icon(), layout="wide", initial_sidebar_state=SIDEBAR)

    def page(path: str, title: str) -> st.Page:
        return st.Page(partial(st.set_page_config, page_title=f"{title} · DMViz"), title=title, url_path=path)

    lessons = {lesson.name: page(lesson.name, lesson.words(lang)("title")) for lesson in catalog.pages()}
    gallery = st.Page(partial(home.show, lessons, lang), title="DMViz", default=True)
    menu = {"": [gallery, page(lectures.PAGE, say("lecture"))]}
    for lesson in catalog.pages():
        menu.setdefault(say(f"family.{lesson.family}"), []).append(lessons[lesson.name])
    chosen = st.navigation(menu, position="top", expanded=True)
    st.html(_styles())
    # Outside the pages, the client outlives a move from one lesson to another.
    shown = {"page": chosen.url_path, "lang": lang, "pages": [lectures.PAGE, *lessons], "words": line_words()}
    _place()(key="main", data={"place": "main", **shown})
    if chosen.url_path:
        with st.sidebar:
            _place()(key="side", data={"place": "side"})
    chosen.run()


def _language() -> Lang:
    """The menu's links name no language, so until the address has caught up the last one holds."""
    asked = st.query_params.get("lang") or st.session_state.get("lang") or st.context.locale or ""
    lang: Lang = "zh" if asked.lower().startswith("zh") else "en"
    st.session_state["lang"] = lang
    return lang


@cache
def _place() -> Callable[..., Any]:
    loader = _LOADER.format(module=address("player/app/streamlit.js"), plotly=address("plotly.js"))
    return st.components.v2.component("dmviz", js=loader, isolate_styles=False)


@cache
def _icon() -> str:
    return (ASSETS / "icon.svg").read_text(encoding="utf-8")


@cache
def _styles() -> str:
    return f"<style>{files.styles()}{files.styles(of_app=True)}</style>"
