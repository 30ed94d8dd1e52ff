"""The Share dialog: the link and its QR code, the files, and the way into a lecture."""

from html import escape
from urllib.parse import parse_qs, urlsplit

import streamlit as st

from dm_viz.classroom import addresses
from dm_viz.classroom.lecture import ENDING, LONGEST_CAPTION, Lecture, Scene
from dm_viz.lesson.job import Job
from dm_viz.lesson.links import KEPT, Place
from dm_viz.text.words import Problem, Words
from dm_viz.web.classroom import downloads, lecture_page, moving
from dm_viz.web.classroom.feed import Action, feed
from dm_viz.web.own.preview import say_text
from dm_viz.web.server import is_open, room_addresses
from dm_viz.web.session import Session, current


def button(say: Words) -> None:
    if st.button(say("share"), key="share"):
        st.session_state["shared"] = None
        st.dialog(say("share"), width="medium")(_dialog)()


def _dialog() -> None:
    session = current()
    job = session.job()
    say = job.words
    address, place = st.session_state["shared"] or (None, 0)
    head = {"links": address and _links(address, say), "words": say.under("share."), **lecture_page.copy(session)}
    feed(session, "share.js", head, {}, _act)
    if not address or job.stopped:
        return
    _heading(say("share.files"))
    if session.visit.view == "compare":
        say_text(say("share.first"))
    with st.container(horizontal=True, gap="xsmall", key="share-files"):
        st.download_button(
            say("share.save"),
            lambda: Lecture((Scene.of(job, place),)).file,
            "-".join(filter(None, (job.page.name, job.example))) + ENDING,
            "application/json",
            key="share-save",
            help=say("share.save.help"),
            on_click="ignore",
            icon=":material/download:",
        )
        downloads.show(session, place)
    _lecture(session, job, place)


def _lecture(session: Session, job: Job, place: Place) -> None:
    say = job.words

    def add() -> None:
        scene = Scene.of(job, place, st.session_state["share-caption"])
        try:
            session.lecture = (session.lecture or Lecture()).joined(Lecture((scene,)))
            st.session_state["added"] = say("lecture.added", number=len(session.lecture.scenes)), "plain"
            st.session_state["share-caption"] = ""
        except Problem as problem:
            st.session_state["added"] = problem.message.say(say), "problem"

    _heading(say("lecture"))
    with st.form("share-scene", border=False), st.container(horizontal=True, gap="xsmall"):
        st.text_input(
            say("lecture.caption"),
            key="share-caption",
            max_chars=LONGEST_CAPTION,
            placeholder=say("lecture.hint"),
            label_visibility="collapsed",
        )
        st.form_submit_button(say("lecture.add"), key="share-add", on_click=add)
    count = len(session.lecture.scenes) if session.lecture else 0
    with st.container(horizontal=True, vertical_alignment="center"):
        label = say("lecture.go", count=count) if count else say("lecture.open")
        st.page_link(moving.page(lecture_page.PATH), label=label, icon=":material/arrow_forward:")
        if added := st.session_state.pop("added", None):
            say_text(*added)


def _heading(text: str) -> None:
    st.html(f"<h3 class='dm-share-heading'>{escape(text)}</h3>")


def _act(session: Session, action: Action) -> None:
    if action["name"] == "here":
        place = "end" if action["place"] == "end" else max(0, int(action["place"]))
        st.session_state["shared"] = str(action["address"]), place
    else:
        lecture_page.restore(session, action)


def _links(address: str, say: Words) -> list[dict[str, str]]:
    if parse_qs(urlsplit(address).query).get("data") == [KEPT]:
        return []
    room = room_addresses() if is_open() else []
    links = []
    for link in addresses.offered(address, room):
        code = addresses.qr_code(link)
        is_shut = addresses.is_private(link) and not room
        note = say.sentences("" if code else say("share.long"), say("share.private") if is_shut else "")
        links.append({"link": link, "frame": addresses.frame(link, say("title")), "code": code, "note": note})
    return links
