"""The data, the settings that are not in the player, and the scenes to try."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from dm_viz.data import examples
from dm_viz.lesson.common import NOISE, SEED, SIZE
from dm_viz.lesson.job import EXERCISES, Job, Note
from dm_viz.lesson.lesson import Try
from dm_viz.lesson.scenes import example_names, example_title, try_spec
from dm_viz.lesson.settings import AnySetting
from dm_viz.recording.opening import try_place
from dm_viz.text.words import Phrase
from dm_viz.web.own import panel as own_data
from dm_viz.web.own.preview import size
from dm_viz.web.session import Session
from dm_viz.web.widgets import bound, setting_widget

_OWN = "\0"


def show(session: Session) -> None:
    job = session.job()
    say, settings = job.words, visible(job)
    st.session_state["sidebar"] = signature(job)

    def widgets(these: Sequence[AnySetting]) -> None:
        for setting in these:
            setting_widget(job, session.visit, setting)

    def folded(title: str, these: Sequence[AnySetting]) -> None:
        """A closed fold has no widgets, since the page draws every widget again at each move of a slider."""
        if these and (fold := st.expander(say(title), key=f"fold-{title}", on_change="rerun")).open:
            with fold:
                widgets(these)

    _heading(say("web.data"))
    _source(session, job)
    own_data.buttons(session, job)
    of_data = [setting for setting in settings if setting.place == "data"]
    drawn = [setting for setting in of_data if setting in (SIZE, NOISE, SEED)]
    is_drawn = job.is_generated or job.example in EXERCISES
    folded("web.generate" if job.is_generated else "web.chance", drawn if is_drawn else [])
    folded("web.columns", [setting for setting in of_data if setting not in drawn])
    side, rare = ([setting for setting in settings if setting.place == place] for place in ("side", "folded"))
    _heading(say("web.settings"))
    widgets(sorted(side, key=lambda setting: setting not in job.lesson.settings))
    folded("web.conventions", rare if is_drawn else rare + drawn)
    _heading(say("web.try"))
    with st.container(key="tries", gap=None):
        for scene in job.lesson.tries:
            st.button(
                say(f"try.{scene.name}"),
                f"try-{scene.name}",
                type="tertiary",
                on_click=_try,
                args=(session, job, scene),
            )


def visible(job: Job) -> list[AnySetting]:
    """When the data cannot be used, these are the settings that were read before that was found."""
    read = (setting for setting in job.settings if setting.place != "headline" and setting.name in job.texts)
    return [s for s in read if not s.when or ((s.place == "data" or not job.stopped) and s.when(job))]


def signature(job: Job) -> object:
    """Changes when the sidebar must be drawn again."""
    return (
        job.example,
        job.has_data and size(job.data, job.words),
        [(setting.name, job.texts[setting.name]) for setting in visible(job)],
    )


def _heading(text: str) -> None:
    st.html(f"<h2 class='dm-section'>{escape(text)}</h2>")


def _source(session: Session, job: Job) -> None:
    say, own = job.words, session.own
    names = dict.fromkeys([*example_names(job.page), *filter(None, [job.example])])
    titles = {name: example_title(job.page, name, say.lang) for name in names}
    if not job.example or (own and session.takes(own)):
        titles = {_OWN: say("web.own")} | titles

    def choose(name: str) -> None:
        if name != _OWN:
            session.use_example(name)
        elif own:
            session.use_own(own)

    chosen = bound(f"example-{job.page.name}-{say.lang}", job.example or _OWN, choose)
    st.selectbox(say("web.example"), titles, format_func=titles.__getitem__, label_visibility="collapsed", **chosen)
    if job.has_data:
        credit = examples.credit(job.source, say.lang) if job.source else ""
        st.html(f"<p class='dm-palette dm-credit'>{escape(say.sentences(credit, size(job.data, say)))}</p>")


def _try(session: Session, job: Job, scene: Try) -> None:
    session.prefers_own, session.visit.view = False, "watch"
    hint = Note(Phrase(f"try.{scene.name}.watch"), tone="hint")
    session.visit.go(try_spec(job.page, scene, session.lang), try_place(job.page, scene), scene.play, [hint])
