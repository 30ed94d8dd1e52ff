"""The dialog that makes a set of homework."""

import secrets
from html import escape

import streamlit as st

from dm_viz.lesson.job import EXERCISES
from dm_viz.practice.homework import MOST, homework, zipped
from dm_viz.text.words import LANGUAGES, Problem, Words
from dm_viz.web.practise import SEEDS, VIEW
from dm_viz.web.session import Session


def homework_button(session: Session, say: Words) -> None:
    if session.visit.view == VIEW and st.button(say("homework"), key="homework", icon=":material/print:"):
        st.dialog(say("homework"))(_homework)(session.visit.spec.lesson, say)


def _homework(lesson: str, say: Words) -> None:
    st.html(f"<p>{escape(say('homework.lead'))}</p>")
    left, right = st.columns(2)
    # With limits of its own, a field would keep a bad number from the server, which would go on with the last good one.
    count = left.number_input(say("homework.count"), value=30)
    fresh = st.session_state.setdefault("homework-seed", secrets.randbelow(SEEDS))
    seed = right.number_input(say("homework.seed"), value=fresh, help=say("homework.secret"))
    size = left.radio(say("homework.size"), EXERCISES, format_func=lambda name: say(f"example.{name}"))
    languages = list(LANGUAGES)
    lang = right.radio(say("web.language"), languages, languages.index(say.lang), format_func=LANGUAGES.__getitem__)
    is_asked = st.button(say("homework.make"), key="homework-make", width="stretch")
    if not is_asked and 1 <= count <= MOST:
        return
    bar = st.progress(0)
    try:
        files = homework(lesson, size, count, seed, lang, lambda done: bar.progress(done / count))
    except Problem as problem:
        bar.html(f"<p role='alert'>{escape(problem.message.say(say))}</p>")
        return
    bar.download_button(
        say("homework.download", count=count, seed=seed),
        zipped(files),
        f"{lesson}-homework.zip",
        "application/zip",
        key="homework-zip",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
        width="stretch",
    )
