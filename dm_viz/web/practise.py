"""The server's side of the Practise view, which practise.js lays over the player, and the homework dialog."""

import secrets
from collections.abc import Mapping
from html import escape
from typing import Any

import streamlit as st

from dm_viz.export import paper
from dm_viz.lesson.common import SEED
from dm_viz.lesson.job import EXERCISES, Job
from dm_viz.lesson.spec import RunSpec
from dm_viz.practice.homework import MOST, homework, zipped
from dm_viz.recording.questions import BY_HAND
from dm_viz.text.words import LANGUAGES, Problem, Words
from dm_viz.web.session import Session

VIEW = "practise"
SEEDS = 1_000_000
"""Few enough digits to read out to a class."""


def offer(session: Session, job: Job) -> dict[str, object] | None:
    """What the view needs besides the recording, if it is on display."""
    if session.visit.view != VIEW:
        return None
    is_shown = not job.stopped and len(job.data.names) <= BY_HAND
    return {"words": job.words.under("practise."), "data": paper.data_table(job) if is_shown else ""}


def new_exercise(session: Session, action: Mapping[str, Any]) -> None:
    session.prefers_own = False
    settings = {SEED.name: str(secrets.randbelow(SEEDS))}
    session.visit.go(RunSpec(session.visit.spec.lesson, EXERCISES[bool(action["large"])], settings))


def homework_button(session: Session, say: Words) -> None:
    if session.visit.view == VIEW and st.button(say("homework"), key="homework", icon=":material/print:"):
        st.dialog(say("homework"))(_homework)(session.visit.spec.lesson, say)


def _homework(lesson: str, say: Words) -> None:
    st.html(f"<p>{escape(say('homework.lead'))}</p>")
    left, right = st.columns(2)
    count = left.number_input(say("homework.count"), 1, MOST, 30)
    fresh = st.session_state.setdefault("homework-seed", secrets.randbelow(SEEDS))
    seed = right.number_input(say("homework.seed"), 0, int(SEED.high), fresh, help=say("homework.secret"))
    size = left.radio(say("homework.size"), EXERCISES, format_func=lambda name: say(f"example.{name}"))
    languages = list(LANGUAGES)
    lang = right.radio(say("web.language"), languages, languages.index(say.lang), format_func=LANGUAGES.__getitem__)
    if not st.button(say("homework.make"), key="homework-make", width="stretch"):
        return
    bar = st.progress(0)
    try:
        files = homework(lesson, size, count, seed, lang, lambda done: bar.progress(done / count))
    except Problem as problem:
        bar.html(f"<p role='alert'>{escape(problem.message.say(say))}</p>")
        return
    bar.download_button(
        say("homework.download"),
        zipped(files),
        f"{lesson}-homework.zip",
        "application/zip",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
        width="stretch",
    )
