"""Going to another page with a run in hand, which an address could not hold if its data is large."""

from dataclasses import replace
from typing import NoReturn

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from dm_viz.lesson.links import Place, without_defaults
from dm_viz.lesson.spec import RunSpec
from dm_viz.web.session import Session, Visit


def page(path: str) -> StreamlitPage:
    """Streamlit knows a page by its path alone."""
    return st.Page(lambda: None, url_path=path)


def watch(session: Session, spec: RunSpec, place: Place = 0, play: bool = False) -> NoReturn:
    session.page, session.prefers_own = spec.lesson, bool(session.own and session.own.data is spec.data)
    session.visits[spec.lesson] = Visit(spec)
    session.visit.go(without_defaults(replace(spec, lang=session.lang)), place, play)
    st.switch_page(page(spec.lesson))
