"""Changes to the data of the lesson on display, which can be undone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import streamlit as st

from dm_viz.data.kinds import Dataset
from dm_viz.lesson.common import NOISE, SIZE
from dm_viz.lesson.job import Job
from dm_viz.lesson.spec import RunSpec
from dm_viz.web.session import Own, Session

DEPTH = 50


@dataclass(frozen=True)
class State:
    spec: RunSpec
    own: Own | None
    prefers_own: bool

    @staticmethod
    def of(session: Session) -> "State":
        return State(session.visit.spec, session.own, session.prefers_own)

    def restore(self, session: Session) -> None:
        session.visit.spec, session.own, session.prefers_own = self.spec, self.own, self.prefers_own


@dataclass
class History:
    move: str
    """The visit's. Another example, file or lesson starts another history."""
    past: list[tuple[State, State]] = field(default_factory=list)
    future: list[tuple[State, State]] = field(default_factory=list)
    """Pairs of the state to go back to and the state that replaced it."""

    def record(self, before: State, session: Session) -> None:
        self.past = [*self.past[1 - DEPTH :], (before, State.of(session))]
        self.future = []

    def undo(self, session: Session) -> None:
        _travel(self.past, self.future, session)

    def redo(self, session: Session) -> None:
        _travel(self.future, self.past, session)


def _travel(source: list[tuple[State, State]], sink: list[tuple[State, State]], session: Session) -> None:
    """Settings that the learner has changed since stay as they are."""
    if source:
        wanted, left = source.pop()
        now, then = session.visit.spec.settings, left.spec.settings
        since = {name: now.get(name) for name in {*now, *then} if now.get(name) != then.get(name)}
        sink.append((left, wanted))
        replace(wanted, spec=wanted.spec.changed(since)).restore(session)
        session.visit.notes = []


def history(session: Session) -> History:
    kept: History | None = st.session_state.get("history")
    if kept is None or kept.move != session.visit.move:
        kept = st.session_state["history"] = History(session.visit.move)
    return kept


def carried(job: Job) -> Mapping[str, str]:
    """An example that becomes the learner's own data brings the settings that it was shown with."""
    shown = {name: text for name, text in job.texts.items() if name not in (SIZE.name, NOISE.name)}
    return shown if job.example else job.spec.settings


def adopt(session: Session, job: Job, own: Own, changes: Mapping[str, str | None]) -> None:
    """Go on with edited data, at the same step."""
    session.edit_own(own, replace(job.spec, settings=carried(job)).changed(changes).settings)


def edited(session: Session, job: Job, data: Dataset) -> Own:
    """What had to be said about the file is still true of it."""
    return Own(data, session.own.told if session.own and not job.example else ())
