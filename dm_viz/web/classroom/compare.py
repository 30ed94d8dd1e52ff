"""The Compare view: two runs side by side (pair.js), or every lesson's result at once (overview.js)."""

from functools import partial
from itertools import groupby
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from dm_viz.classroom import rivals
from dm_viz.classroom.overview import card
from dm_viz.lesson import catalog
from dm_viz.lesson.job import Job, Note
from dm_viz.lesson.links import ALL, Rival, rival_query, to_query
from dm_viz.lesson.settings import AnySetting, Choice, Switch, Typed
from dm_viz.recording.controls import headline, help_for
from dm_viz.recording.record import notes, run_id
from dm_viz.text.words import Phrase
from dm_viz.views.traces import Json
from dm_viz.web import sidebar
from dm_viz.web.classroom import moving
from dm_viz.web.classroom.feed import Action, feed
from dm_viz.web.own.preview import say_text
from dm_viz.web.session import Session, current


def show(session: Session) -> None:
    _comparison()


@st.fragment
def _comparison() -> None:
    session = current()
    visit, job = session.visit, session.job()
    if sidebar.signature(job) != st.session_state["sidebar"]:
        st.rerun()
    if job.stopped and not job.has_data:
        say_text(job.stopped.message.say(job.words), "problem")
        return
    if lesson := st.session_state.pop("watched", None):
        moving.watch(session, rivals.peer(job, catalog.page(lesson)).spec, play=True)
    own = session.own.text if session.own and session.own.data is job.spec.data else None
    query = f"{to_query(job, own)}&view=compare"
    head = {"lesson": job.page.name, "lang": session.lang, "words": job.words.under("compare.")}
    if visit.rival.lesson == ALL:
        _overview(session, job, head | {"query": f"{query}&with={ALL}"})
        return
    if visit.rival.settings is None:
        visit.rival = rivals.opening(job, visit.rival.lesson)
    other = rivals.second(job, visit.rival)
    visit.rival = Rival(other.page.name, visit.rival.settings)
    query = f"{query}&{urlencode(rival_query(other), safe=',')}"
    _pair(session, job, other, head | {"query": query})


def _pair(session: Session, job: Job, other: Job, head: Json) -> None:
    visit, say = session.visit, job.words
    differing = rivals.differences(job, other)
    alike = [Note(Phrase("compare.alike"), tone="hint")] * (other.page is job.page and not differing)
    sides = [
        {
            "key": _key(one),
            "lesson": one.page.name,
            "title": one.words("title"),
            "name": f"{letter}: {one.words('title')}",
            "controls": [] if one.stopped else headline(one),
            "differing": differing,
            "differences": _shown(one, [s.name for s in one.settings if s.name in differing and s.place != "headline"]),
            "notes": notes(told, say),
        }
        for letter, one, told in (("A", job, visit.notes), ("B", other, alike))
    ]
    titles = {page: page.words(session.lang)("title") for page in rivals.candidates(job)}
    titles[job.page] = say("compare.same", title=say("title"))
    lessons = [
        (say(f"family.{family}"), [(page.name, titles[page]) for page in pages])
        for family, pages in groupby(titles, lambda page: page.family)
    ]
    rest = (s for s in other.lesson.settings if s.place != "headline" and s.name in other.texts)
    # Two lessons may count different things, such as epochs and nodes.
    usual = session.say.raw("round")
    head |= {
        "sides": sides,
        "lessons": lessons,
        "fields": [_field(other, s) for s in rest if not s.when or (not other.stopped and s.when(other))],
        "move": visit.move,
        "place": visit.compared,
        "playerWords": say.under("player.") | {"round": say.raw("round") if other.page is job.page else usual},
    }
    feed(session, "pair.js", head, {_key(job): lambda: job, _key(other): lambda: other}, _act)


def _overview(session: Session, job: Job, head: Json) -> None:
    # The jobs are kept between the requests that gather their results, since large data is slow to prepare.
    key = _key(job)
    if st.session_state.get("peers", ("",))[0] != key:
        jobs = [rivals.peer(job, page) for page in rivals.peers(job)]
        st.session_state["peers"] = key, {_key(one): one for one in jobs}
    peers: dict[str, Job] = st.session_state["peers"][1]
    head["cards"] = [
        {
            "key": key,
            "lesson": one.page.name,
            "title": one.words("title"),
            "settings": [] if one.stopped else _shown(one, [control["name"] for control in headline(one)]),
        }
        for key, one in peers.items()
    ]
    feed(session, "overview.js", head, {key: partial(peers.__getitem__, key) for key in peers}, _act, card)


def _key(job: Job) -> str:
    """Runs that differ only in what is said about them are different runs."""
    told = [note.message.say(job.words) for note in job.notes] + [str(job.stopped)]
    return f"{run_id(job)}{hash(tuple(told)):x}"


def _options(job: Job, setting: AnySetting) -> dict[str, str]:
    if isinstance(setting, Switch):
        return {text: job.words(f"export.value.{text}") for text in ("true", "false")}
    options = setting.options if isinstance(setting, Choice | Typed) else ()
    return {option: job.words(f"setting.{setting.name}.{option}") for option in options}


def _shown(job: Job, names: list[str]) -> list[tuple[str, str]]:
    texts = ((s, job.texts[s.name]) for s in job.lesson.settings if s.name in names)
    plain = {"none": "∞", "": "–"}
    return [(job.words(f"setting.{s.name}"), (plain | _options(job, s)).get(text, text)) for s, text in texts]


def _field(job: Job, setting: AnySetting) -> Json:
    name = setting.name
    return {
        "name": name,
        "label": job.words(f"setting.{name}"),
        "help": help_for(job, setting),
        "text": job.spec.settings.get(name, job.texts[name]),
        "options": list(_options(job, setting).items()),
        "isOpen": not isinstance(setting, Choice | Switch),
    }


def _act(session: Session, action: Action) -> None:
    visit = session.visit
    match action["name"]:
        case "choose" if action["lesson"] in ("", ALL, *catalog.names()):
            visit.rival = Rival(action["lesson"])
        case "open" if action["lesson"] in catalog.names():
            st.session_state["watched"] = action["lesson"]
        case "restore":
            session.enter(visit.spec.lesson, dict(parse_qsl(action["query"], keep_blank_values=True)))
            st.session_state["sidebar"] = None
        case "change":
            settings = {str(name): None if text is None else str(text) for name, text in action["settings"].items()}
            if action["side"] and visit.rival.settings is not None:
                visit.rival, settings = rivals.changed(visit.rival, settings)
            visit.change(settings)
