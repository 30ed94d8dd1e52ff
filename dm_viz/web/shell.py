"""What every page has: the menu, the language and the styles."""

from functools import cache, partial
from pathlib import Path

import streamlit as st

from dm_viz.lesson import catalog
from dm_viz.paths import ASSETS
from dm_viz.player import files
from dm_viz.text.words import LANGUAGES
from dm_viz.web import home, lesson_page
from dm_viz.web.classroom import lecture_page
from dm_viz.web.session import Session, current
from dm_viz.web.widgets import bound

SIDEBAR = 236
"""Pixels."""


def main() -> None:
    session = current()
    st.set_page_config(page_icon=_icon(), layout="wide", initial_sidebar_state=SIDEBAR)
    pages = {
        page.name: st.Page(partial(lesson_page.show, page), title=page.words(session.lang)("title"), url_path=page.name)
        for page in catalog.pages()
    }
    menu = {"": [st.Page(partial(home.show, pages), title="DMViz", default=True)]}
    for page in catalog.pages():
        menu.setdefault(session.say(f"family.{page.family}"), []).append(pages[page.name])
    menu[""].append(st.Page(lecture_page.show, title=session.say("lecture"), url_path=lecture_page.PATH))
    chosen = st.navigation(menu, position="top", expanded=True)
    if chosen.url_path != session.page:
        if chosen.url_path in pages:
            session.enter(chosen.url_path, st.query_params.to_dict())
        session.page = chosen.url_path
    st.html(_styles())
    st.html(f"<script>document.documentElement.lang = '{session.lang}'</script>", unsafe_allow_javascript=True)
    _language(session)
    chosen.run()


@cache
def _icon() -> str:
    return (ASSETS / "icon.svg").read_text(encoding="utf-8")


@cache
def _styles() -> str:
    own = "".join(
        path.read_text(encoding="utf-8")
        for path in sorted(Path(__file__).parent.rglob("*.css"), key=lambda path: path.name)
    )
    return f"<style>{files.styles()}{own}</style>"


def _language(session: Session) -> None:
    def switch(lang: str) -> None:
        session.lang = "zh" if lang == "zh" else "en"
        if not session.page:
            st.query_params["lang"] = session.lang

    st.segmented_control(
        session.say("web.language"),
        LANGUAGES,
        required=True,
        format_func=LANGUAGES.__getitem__,
        label_visibility="collapsed",
        **bound("language", session.lang, switch),
    )
