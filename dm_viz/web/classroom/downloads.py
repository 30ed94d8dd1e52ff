"""Buttons that download the run on display. Nothing is worked out until one is pressed."""

from functools import partial
from html import escape

import streamlit as st

from dm_viz.export.formats import FORMATS, written
from dm_viz.lesson.links import Place
from dm_viz.text.words import Problem
from dm_viz.web.answers import workers
from dm_viz.web.session import Session

OFFERED = ("player", "print", "markdown")


def show(session: Session, place: Place = 0) -> None:
    """One button for each format, keyed export-NAME, in the container in hand. The offline player opens at `place`."""
    job = session.job()
    for name in OFFERED:
        chosen = FORMATS[name]
        st.download_button(
            job.words(f"export.download.{name}"),
            partial(_content, name, session, place),
            "-".join(filter(None, (job.page.name, job.example))) + chosen.ending,
            chosen.mime,
            key=f"export-{name}",
            help=job.words(f"export.download.{name}.help"),
            on_click="ignore",
            icon=":material/download:",
            disabled=job.stopped is not None,
        )


def _content(name: str, session: Session, place: Place) -> bytes:
    """The run is read now, since the player's sliders change it without the buttons being drawn again."""
    job = session.job()
    try:
        return workers().call(written, name, job.spec, job.told, place).encode()
    except Problem as problem:
        # A download has no way to tell the page, so the file says why there is no run.
        return escape(problem.message.say(job.words)).encode("utf-8-sig")
