"""The page at an address, after the change that the learner has proposed, if any."""

from dataclasses import asdict
from html import escape

from dm_viz.app import changes, compare, forms, gestures, lectures
from dm_viz.app.forms import Parts
from dm_viz.app.protocol import Reply, Request
from dm_viz.app.runs import run_work
from dm_viz.app.shown import VIEWS, Shown, read
from dm_viz.app.sidebar import sidebar
from dm_viz.export import paper
from dm_viz.lesson.catalog import lesson_of
from dm_viz.recording.record import notes
from dm_viz.spec.job import Note
from dm_viz.text.words import Phrase, Words
from dm_viz.views.traces import Json

CLIENT_WORDS = ("mine.", "share.", "compare.", "practise.", "own.grid.")
"""For the parts of the page that the browser builds itself."""


def answer(request: Request) -> Reply:
    """Given `change`, and `spoken`: the language whose words the browser has."""
    say = request.say
    if request.page == lectures.PAGE:
        made = lectures.screen(request)
    elif request.page:
        made = _lesson(request)
    else:
        made = Reply({"page": "", "view": "", "query": f"lang={say.lang}"})
    head = {"lang": say.lang, "heading": [], "sidebar": [], "notes": [], **made.head}
    if request.given.get("spoken") != say.lang:
        head["words"] = {prefix[:-1]: say.under(prefix) for prefix in CLIENT_WORDS}
    return Reply(head | {"runs": [work.key for work in made.works]}, made.works)


def _lesson(request: Request) -> Reply:
    shown, change = read(request), request.given.get("change")
    if change:
        shown = changes.apply(shown, change, request)
    shown = shown.settled()
    job = shown.job
    head = {
        "page": job.spec.lesson,
        "place": shown.place,
        "play": shown.play,
        "isElsewhere": shown.is_elsewhere,
        "heading": _heading(shown),
        "about": _about(job.words),
        "sidebar": sidebar(job),
        "notes": notes([*shown.notes, *_hint(shown)], job.words),
    }
    if not (change and change.get("isUnderWay")):
        head |= _address(shown, request)
    view = compare.view(shown) if shown.view == "compare" and job.has_data else _watch(shown)
    return Reply(head | view.head, view.works)


def _address(shown: Shown, request: Request) -> Json:
    """A gesture under way gets none, since each of its reports starts again from the address as it was."""
    own, made = shown.own, shown.made
    head: Json = {"query": shown.query, "example": shown.job.example, "made": made and asdict(made)}
    if own and (own.fits_a_link or own.digest not in request.things):
        head["data"] = request.keep(own)
    elif own:
        head["data"] = {"digest": own.digest, "kind": own.data.kind}
    return head


def _watch(shown: Shown) -> Reply:
    job = shown.job
    head: Json = {"view": "watch", "tools": gestures.offer(job), "practise": None}
    if shown.view == "practise":
        head["practise"] = {"data": "" if job.stopped else paper.data_table(job)}
    return Reply(head, [run_work(job, shown.place)])


def _hint(shown: Shown) -> list[Note]:
    job = shown.job
    is_known = any(scene.name == shown.scene and scene.example == job.example for scene in lesson_of(job).tries)
    return [Note(Phrase(f"try.{shown.scene}.watch"), tone="hint")] if is_known else []


def _heading(shown: Shown) -> Parts:
    say = shown.job.words
    views = {view: say(f"view.{view}") for view in VIEWS}
    return [
        forms.html("title", f"<h1>{escape(say('title'))}</h1><p>{escape(say('summary'))}</p>"),
        forms.button("homework", say("homework"), icon="print") if shown.view == "practise" else None,
        forms.choice("view", say("view"), views, shown.view, "tabs"),
        forms.button("about", say("web.about")),
        forms.button("share", say("share")),
    ]


def _about(say: Words) -> Json:
    sections = (
        f"<section><h3>{escape(title)}</h3><p>{escape(say.raw(f'about.{part}'))}</p></section>"
        for part, title in say.under("web.about.").items()
    )
    return {"title": say("title"), "form": [forms.html("about", "".join(sections))]}
