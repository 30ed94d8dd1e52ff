"""The gallery of lessons."""

from collections.abc import Mapping
from html import escape
from itertools import groupby

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from dm_viz.lesson import catalog
from dm_viz.text.words import Lang, Words
from dm_viz.web.server import address


def show(links: Mapping[str, StreamlitPage], lang: Lang) -> None:
    with st.container(key="home"):
        _gallery(links, lang)


def _gallery(links: Mapping[str, StreamlitPage], lang: Lang) -> None:
    say = Words(lang)
    st.set_page_config(page_title="DMViz")
    st.html(
        f"<header class='dm-palette dm-hero'><h1>{escape(say('home.title'))}</h1>"
        f"<p>{escape(say('home.lead', count=len(links)))}</p></header>"
    )
    for family, pages in groupby(catalog.pages(), lambda page: page.family):
        st.html(f"<h2 class='dm-palette dm-family'>{escape(say(f'family.{family}'))}</h2>")
        with st.container(horizontal=True, key=f"gallery-{family}"):
            for page in pages:
                with st.container(key=f"card-{page.name}"):
                    cover = address(f"covers/{page.name}.{lang}.svg")
                    st.html(f"<img class='dm-palette' src='{cover}' alt='' loading='lazy'>")
                    st.page_link(links[page.name], query_params={"play": "1"})
                    st.html(f"<p class='dm-palette'>{escape(page.words(lang)('summary'))}</p>")
