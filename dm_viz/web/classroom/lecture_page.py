"""The lecture: its scenes in the sidebar, to put in order and caption, and the player that goes through them."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from dm_viz.classroom import lecture as saved
from dm_viz.classroom.lecture import ENDING, LONGEST_CAPTION, Lecture, Scene
from dm_viz.lesson import catalog
from dm_viz.text.words import Problem, Words
from dm_viz.web.answers import workers
from dm_viz.web.classroom import moving
from dm_viz.web.classroom.feed import Action, feed
from dm_viz.web.own.preview import say_text
from dm_viz.web.session import Own, Session, current
from dm_viz.web.widgets import bound

PATH = "lecture"
LARGEST_COPY = 2 * 2**20
"""Bytes. A browser keeps about 5 MB for a tab."""


def show() -> None:
    session = current()
    say, lecture = session.say, session.lecture or Lecture()
    st.set_page_config(page_title=f"{say('lecture')} · DMViz")
    if scene := st.session_state.pop("visited", None):
        if not isinstance(scene.spec.data, str):
            session.own = Own(scene.spec.data)
        moving.watch(session, scene.spec, scene.place)
    with st.sidebar:
        _sidebar(session, lecture)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="heading"):
        title, summary = escape(lecture.title or say("lecture")), escape(say("lecture.summary"))
        st.html(f"<header class='dm-palette dm-title dm-own-title'><h1>{title}</h1><p>{summary}</p></header>")
        download = partial(
            st.download_button, on_click="ignore", icon=":material/download:", disabled=not lecture.scenes
        )
        # The title may be changed by the very click that downloads.
        download(say("lecture.save"), lambda: _now(session).file, PATH + ENDING, "application/json", "lecture-save")
        download(say("export.download.player"), partial(_offline, session), f"{PATH}.html", "text/html", "lecture-html")
    if refusal := st.session_state.pop("refusal", None):
        say_text(refusal.say(say), "problem")
    if not lecture.scenes:
        say_text(say("lecture.empty"), "blank")
    _player()


def _now(session: Session) -> Lecture:
    return session.lecture or Lecture()


def _offline(session: Session) -> bytes:
    try:
        return workers().call(saved.playable, _now(session), session.lang).encode()
    except Problem as problem:
        # A download has no way to tell the page, so the file says why there is no lecture.
        return escape(problem.message.say(session.say)).encode("utf-8-sig")


@st.fragment
def _player() -> None:
    session = current()
    if st.session_state.pop("restored", False):
        st.rerun()
    lang, scenes, at = session.lang, _now(session).scenes, st.session_state.get("scene", 0)
    listed = [{"key": scene.key + lang, "place": scene.place, "caption": scene.caption} for scene in scenes]
    runs = {scene.key + lang: partial(scene.job, lang) for scene in scenes[at:] + scenes[:at]}
    head = {"scenes": listed, "at": at, "move": st.session_state.get("shown", 0), **copy(session)}
    feed(session, "lectern.js", head, runs, _act)


def _act(session: Session, action: Action) -> None:
    if action["name"] == "scene":
        st.session_state["scene"] = int(action["at"])
    else:
        restore(session, action)
        st.session_state["restored"] = True


def copy(session: Session) -> dict[str, str | None]:
    """For keep.js."""
    lecture = session.lecture
    if lecture is None:
        return {"lecture": None}
    return {"lecture": lecture.file.decode() if lecture.scenes and len(lecture.file) <= LARGEST_COPY else ""}


def restore(session: Session, action: Action) -> None:
    if session.lecture is None:
        session.lecture = Lecture()
        with suppress(Problem):
            session.lecture = saved.read(action["file"].encode())


def _sidebar(session: Session, lecture: Lecture) -> None:
    say = session.say
    key = f"lecture-file-{st.session_state.get('opened', 0)}"
    with st.container(key=f"own-drop-{say.lang}"):
        st.file_uploader(say("lecture.open"), key=key, on_change=_open, args=(session, key))
    if lecture.scenes:
        title = bound("lecture-title", lecture.title, lambda text: _edit(session, title=text))
        st.text_input(say("lecture.title"), max_chars=LONGEST_CAPTION, **title)
        st.html(f"<h2 class='dm-section'>{escape(say('lecture.scenes'))}</h2>")
    for at in range(len(lecture.scenes)):
        with st.container(key=f"scene-{at}", gap=None):
            _scene(session, lecture.scenes, at)
    with st.container(horizontal=True, gap="xsmall"):
        if lecture.scenes:
            st.button(say("lecture.clear"), "lecture-clear", on_click=_remove, args=(session, (), ""))
        before, after = st.session_state.get("undo", (None, None))
        if after is lecture:
            st.button(say("lecture.undo"), "lecture-undo", on_click=setattr, args=(session, "lecture", before))


def _scene(session: Session, scenes: tuple[Scene, ...], at: int) -> None:
    say, scene = session.say, scenes[at]
    before, after = scenes[:at], scenes[at + 1 :]

    def caption(text: str) -> None:
        _edit(session, scenes=(*before, replace(scene, caption=text), *after))

    def move(to: int) -> None:
        rest = before + after
        _edit(session, scenes=(*rest[:to], scene, *rest[to:]))
        _turn_to(to)

    st.button(_name(scene, at, say), f"scene-{at}-show", on_click=_turn_to, args=(at,), type="tertiary")
    st.text_input(
        say("lecture.caption"),
        max_chars=LONGEST_CAPTION,
        placeholder=say("lecture.caption"),
        label_visibility="collapsed",
        **bound(f"scene-{at}-caption", scene.caption, caption),
    )
    tools = (
        ("up", "arrow_upward", partial(move, at - 1), not before),
        ("down", "arrow_downward", partial(move, at + 1), not after),
        ("visit", "open_in_new", partial(st.session_state.__setitem__, "visited", scene), False),
        ("remove", "delete", partial(_remove, session, before + after, _now(session).title), False),
    )
    with st.container(horizontal=True, gap=None, key=f"tools-{at}"):
        for name, icon, act, is_off in tools:
            label, symbol = say(f"lecture.{name}"), f":material/{icon}:"
            st.button(label, f"scene-{at}-{name}", label, act, icon=symbol, type="tertiary", disabled=is_off)


def _name(scene: Scene, at: int, say: Words) -> str:
    title = catalog.page(scene.spec.lesson).words(say.lang)("title")
    if scene.place == "end":
        return say("lecture.last", number=at + 1, title=title)
    return say("lecture.scene", number=at + 1, title=title, step=scene.place + 1)


def _edit(session: Session, title: str | None = None, scenes: tuple[Scene, ...] | None = None) -> None:
    now = _now(session)
    session.lecture = Lecture(now.scenes if scenes is None else scenes, now.title if title is None else title)


def _remove(session: Session, left: tuple[Scene, ...], title: str) -> None:
    before = session.lecture
    _edit(session, title, left)
    st.session_state["undo"] = before, session.lecture


def _turn_to(at: int) -> None:
    st.session_state["scene"] = at
    st.session_state["shown"] = st.session_state.get("shown", 0) + 1


def _open(session: Session, key: str) -> None:
    """A saved lesson opens in its lesson. A lecture goes after any scenes that are here, so none is lost."""
    file = st.session_state[key]
    if not file:
        return
    st.session_state["opened"] = st.session_state.get("opened", 0) + 1
    try:
        opened = saved.read(file.getvalue())
        if opened.lesson:
            st.session_state["visited"] = opened.lesson
        else:
            count = len(_now(session).scenes)
            session.lecture = _now(session).joined(opened)
            _turn_to(count)
    except Problem as problem:
        st.session_state["refusal"] = problem.message
