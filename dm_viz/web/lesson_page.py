"""A lesson's page: its heading, its sidebar and the view that the learner chose."""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from dm_viz.lesson.catalog import Page
from dm_viz.text.words import Words
from dm_viz.web import practise, sidebar, watch
from dm_viz.web.classroom import compare, share
from dm_viz.web.homework import homework_button
from dm_viz.web.session import Session, current
from dm_viz.web.widgets import bound

VIEWS: dict[str, Callable[[Session], None]] = {"watch": watch.show, "compare": compare.show, practise.VIEW: watch.show}
"""By their names in links. Their labels are the words view.NAME."""


def show(page: Page) -> None:
    session = current()
    say, visit = page.words(session.lang), session.visit
    st.set_page_config(page_title=f"{say('title')} · DMViz")
    if visit.view not in VIEWS:
        visit.view = "watch"
    with st.sidebar:
        sidebar.show(session)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="heading"):
        title, summary = escape(say("title")), escape(say("summary"))
        st.html(f"<header class='dm-palette dm-title'><h1>{title}</h1><p>{summary}</p></header>")
        homework_button(session, say)
        st.segmented_control(
            say("view"),
            VIEWS,
            required=True,
            format_func=lambda view: say(f"view.{view}"),
            label_visibility="collapsed",
            **bound("view", visit.view, partial(setattr, visit, "view")),
        )
        if st.button(say("web.about"), key="about"):
            st.dialog(say("title"), width="large")(_about)(say)
        share.button(say)
    VIEWS[visit.view](session)


def _about(say: Words) -> None:
    parts = (
        f"<section><h3>{escape(title)}</h3><p>{escape(say.raw(f'about.{part}'))}</p></section>"
        for part, title in say.under("web.about.").items()
    )
    st.html(f"<div class='dm-palette dm-about'>{''.join(parts)}</div>")
