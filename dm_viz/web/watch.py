"""The player on the page. bridge.js is the other end.

The browser sends a request: {serial, settings, place, whole, actions, restore}. The reply is a line of JSON, which says
what it answers and where the player should be, and then the recording.
"""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias
from urllib.parse import parse_qsl

import streamlit as st

from dm_viz.lesson.job import Job, Note
from dm_viz.lesson.links import LONGEST_DATA, to_query
from dm_viz.recording.encode import encode
from dm_viz.recording.record import notes
from dm_viz.text.words import Problem
from dm_viz.web import practise, sidebar
from dm_viz.web.component import mount
from dm_viz.web.own import gestures
from dm_viz.web.session import Session, current

Content: TypeAlias = Literal["whole", "preview", "pending", "nothing"]
"""The gzipped recording; one frame of it; nothing yet, so ask again; or nothing, for the reason in the notes."""
WAITS = {"page": 0.4, "whole": 0.1}
"""Seconds to wait for a recording before replying without it. Streamlit hears no newer change meanwhile."""
ACTIONS: dict[str, Callable[[Session, Mapping[str, Any]], None]] = {
    "draw": gestures.heard,
    "exercise": practise.new_exercise,
}
"""What the player's parts can ask for, besides a change of settings. An action may raise a Problem."""


def show(session: Session) -> None:
    _player()


@st.fragment
def _player() -> None:
    session = current()
    visit, job = session.visit, session.job()
    asked = st.session_state.pop("asked", "page")
    if asked != "preview" and sidebar.signature(job) != st.session_state["sidebar"]:
        st.rerun()
    told = list(visit.notes)
    try:
        content, body = _reply(session, job, asked)
    except Problem as problem:
        content, body = "nothing", b""
        told += [*job.notes, Note(problem.message, problem.fixes, tone="problem")]
    progress = session.desk.progress()
    own = session.own if session.own and session.own.data is job.spec.data else None
    head = {
        "session": session.token,
        "lesson": job.page.name,
        "serial": st.session_state.get("serial", 0),
        "content": content,
        "working": progress.say(job.words) if progress else "",
        "move": visit.move,
        "place": visit.place,
        "play": visit.play,
        "offer": gestures.offer(session, job),
        "practise": practise.offer(session, job),
        "notes": notes(told, job.words),
        "query": to_query(job, own.text if own else None) if job.has_data else "",
    }
    if head["practise"] and head["query"]:
        head["query"] = f"{head['query']}&view={practise.VIEW}"
    if own and len(own.text) > LONGEST_DATA and st.session_state.get("entrusted") is not own and asked != "preview":
        st.session_state["entrusted"] = own
        head["keep"] = own.text
    mount("bridge.js", "player", encode(head) + b"\n" + body, _heard)


def _reply(session: Session, job: Job, asked: str) -> tuple[Content, bytes]:
    if job.stopped:
        raise job.stopped
    whole = session.desk.turn_to(job)
    is_first = session.desk.task is None
    if not whole and asked != "preview":
        whole = session.desk.order(job, WAITS[asked] if is_first else 0)
    if whole:
        return "whole", whole
    frame = session.desk.preview(job, session.visit.place) if is_first and asked != "whole" else None
    return ("preview", encode(frame)) if frame else ("pending", b"")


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
    st.session_state["asked"] = "whole" if request["whole"] else "preview"
