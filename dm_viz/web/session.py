"""All that the server holds for one learner. It goes when they leave."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import streamlit as st

from dm_viz.classroom.lecture import Lecture
from dm_viz.data.kinds import Dataset
from dm_viz.lesson import catalog
from dm_viz.lesson.job import Job, Note
from dm_viz.lesson.links import Place, Rival, from_query, packed
from dm_viz.lesson.spec import RunSpec
from dm_viz.text.words import Lang, Phrase, Words
from dm_viz.web.answers import Desk


@dataclass(frozen=True, eq=False)
class Own:
    """The learner's own data, and what the screen must say about how it was read."""

    data: Dataset
    told: Sequence[Phrase] = ()

    @cached_property
    def text(self) -> str:
        return packed(self.data)


@dataclass
class Visit:
    """Where a learner is in one lesson."""

    spec: RunSpec
    view: str = "watch"
    place: Place = 0
    """As the player last reported it. Stepping does not reach the server."""
    move: str = ""
    """Changes when the player is to go to `place`, instead of keeping its own."""
    play: bool = False
    notes: list[Note] = field(default_factory=list)
    """About a link or a scene. They last until the next change."""
    rival: Rival = field(default_factory=Rival)
    compared: Place = "end"
    """Where a comparison opens."""

    def go(self, spec: RunSpec, place: Place = 0, play: bool = False, notes: Sequence[Note] = ()) -> None:
        self.spec, self.place, self.play, self.notes = spec, place, play, list(notes)
        self.move = secrets.token_hex(4)
        self.rival, self.compared = Rival(self.rival.lesson), "end"

    def change(self, settings: Mapping[str, str | None]) -> None:
        """The learner keeps their place."""
        spec = self.spec
        if {"features", "target"} & settings.keys():
            spec = spec.changed(dict.fromkeys(("features", "axes", "query")))
        if {"features", "target", "axes", "scale"} & settings.keys():
            spec = spec.changed({"frame": None})
        if {"test", "seed", "target"} & settings.keys():
            spec = spec.changed({"held": None})
        self.spec = spec.changed(settings)
        self.notes = []


@dataclass
class Bench:
    """A desk for one of the several runs of a comparison or a lecture."""

    desk: Desk = field(default_factory=Desk)
    key: str = ""


@dataclass
class Session:
    lang: Lang
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    """Tells the browser when it is talking to a new session, which knows nothing."""
    page: str | None = None
    visits: dict[str, Visit] = field(default_factory=dict)
    desk: Desk = field(default_factory=Desk)
    benches: list[Bench] = field(default_factory=lambda: [Bench(), Bench()])
    lecture: Lecture | None = None
    own: Own | None = None
    prefers_own: bool = False
    """The learner's data follows them to other lessons, until they choose an example."""

    @property
    def say(self) -> Words:
        return Words(self.lang)

    @property
    def visit(self) -> Visit:
        assert self.page
        return self.visits[self.page]

    def job(self) -> Job:
        """The run of the lesson on display."""
        spec = replace(self.visit.spec, lang=self.lang)
        return Job(spec, lenient=True, told=self.own.told if self.own and spec.data is self.own.data else ())

    def enter(self, lesson: str, query: Mapping[str, str]) -> None:
        """Come to a lesson, by a link that says what to show or else from the menu."""
        self.page = lesson
        visit = self.visits.setdefault(lesson, Visit(RunSpec(lesson)))
        if query.keys() - {"lang", "play", "view"}:
            link = from_query(lesson, query, self.lang)
            visit.go(link.spec, link.place, notes=link.problems)
            visit.rival, visit.compared = link.rival, link.place if "step" in query and "view" in query else "end"
            self.lang, self.prefers_own = link.spec.lang, not isinstance(link.spec.data, str)
            if not isinstance(link.spec.data, str):
                self.own = Own(link.spec.data)
        elif self.own and self.prefers_own and self.takes(self.own) and visit.spec.data is not self.own.data:
            visit.go(RunSpec(lesson, self.own.data))
        else:
            visit.go(visit.spec)
        visit.play, visit.view = "play" in query, query.get("view", "watch")

    def takes(self, own: Own) -> bool:
        return own.data.kind in catalog.page(self.visit.spec.lesson).lesson.takes.kinds

    def use_example(self, name: str) -> None:
        self.prefers_own = False
        self.visit.go(RunSpec(self.visit.spec.lesson, name))

    def use_own(self, own: Own) -> None:
        """Start afresh on the learner's data. To follow an edit of it instead, use `edit_own`."""
        self.own, self.prefers_own = own, True
        self.visit.go(RunSpec(self.visit.spec.lesson, own.data))

    def edit_own(self, own: Own, settings: Mapping[str, str]) -> None:
        """Go on with changed data, at the same place and with these settings."""
        self.own, self.prefers_own = own, True
        self.visit.spec = RunSpec(self.visit.spec.lesson, own.data, settings)
        self.visit.notes = []


def current() -> Session:
    if "session" not in st.session_state:
        asked = st.query_params.get("lang") or st.context.locale or ""
        st.session_state["session"] = Session("zh" if asked.lower().startswith("zh") else "en")
    session: Session = st.session_state["session"]
    return session
