"""The player on the page. bridge.js is the other end.

The browser sends a request: {serial, settings, place, whole, actions, restore}. The reply is a line of JSON, which says
what it answers and where the player should be, and then the recording.
"""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from dm_viz.lesson.job import Note
from dm_viz.lesson.links import LONGEST_DATA, to_query
from dm_viz.recording.encode import encode
from dm_viz.recording.record import notes
from dm_viz.text.words import Problem
from dm_viz.web import sidebar
from dm_viz.web.answers import Answer, answer
from dm_viz.web.component import mount
from dm_viz.web.session import Session, current

ACTIONS: dict[str, Callable[[Session, Mapping[str, Any]], None]] = {}
"""What the player's parts can ask for, besides a change of settings. An action may raise a Problem."""


def show(session: Session) -> None:
    _player()


@st.fragment
def _player() -> None:
    session = current()
    visit, job = session.visit, session.job()
    is_preview = st.session_state.pop("preview", False)
    if not is_preview and sidebar.signature(job) != st.session_state["sidebar"]:
        st.rerun()
    told = list(visit.notes)
    try:
        reply = answer(job, visit.place if is_preview else None)
    except Problem as problem:
        reply = Answer(b"", True)
        told += [*job.notes, Note(problem.message, problem.fixes, tone="problem")]
    own = session.own if session.own and session.own.data is job.spec.data else None
    head = {
        "session": session.token,
        "lesson": job.page.name,
        "serial": st.session_state.get("serial", 0),
        "whole": reply.is_whole,
        "move": visit.move,
        "place": visit.place,
        "play": visit.play,
        "notes": notes(told, job.words),
        "query": to_query(job, own.text if own else None) if job.has_data else "",
    }
    if own and len(own.text) > LONGEST_DATA and st.session_state.get("entrusted") is not own and reply.is_whole:
        st.session_state["entrusted"] = own
        head["keep"] = own.text
    mount("bridge.js", "player", encode(head) + b"\n" + reply.body, _heard)


def _heard(request: Mapping[str, Any]) -> None:
    session = current()
    st.session_state["serial"] = request["serial"]
    if request["lesson"] != session.page:
        return
    if "restore" in request:
        session.enter(request["lesson"], dict(parse_qsl(request["restore"], keep_blank_values=True)))
        st.session_state["sidebar"] = None
    visit = session.visit
    visit.place = "end" if request["place"] == "end" else max(0, int(request["place"]))
    if request["settings"]:
        visit.change({str(name): None if text is None else str(text) for name, text in request["settings"].items()})
    for action in request["actions"]:
        try:
            ACTIONS[action["name"]](session, action)
        except Problem as problem:
            visit.notes = [Note(problem.message, problem.fixes, tone="problem")]
    st.session_state["preview"] = not request["whole"]
