"""All that a learner can do to a lesson on display. Each change gives what is on display next."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from dm_viz.app import gestures, intake, sheet
from dm_viz.app.editing import edited, fitted
from dm_viz.app.homework import SEEDS
from dm_viz.app.own import Own
from dm_viz.app.protocol import Given, Request
from dm_viz.app.shown import VIEWS, Shown, read
from dm_viz.classroom import rivals
from dm_viz.data.kinds import Graph
from dm_viz.lesson import catalog
from dm_viz.lesson.catalog import page_of
from dm_viz.lesson.lesson import EXERCISES
from dm_viz.recording.opening import try_place
from dm_viz.spec.common import SEED
from dm_viz.spec.job import Note
from dm_viz.spec.links import ALL, Rival
from dm_viz.spec.spelling import spell
from dm_viz.text.words import InputError


def apply(shown: Shown, change: Given, request: Request) -> Shown:
    """A change that is refused leaves all as it was, with a note."""
    try:
        return _CHANGES[change["name"]](shown, change, request)
    except InputError as error:
        return replace(shown, notes=[Note(error.message, error.fixes, "problem")])


def _set(shown: Shown, change: Given, _: Request) -> Shown:
    """`side` is 1 for the second run of a comparison. No value puts a setting back to its default."""
    settings = {name: None if value is None else spell(value) for name, value in change["settings"].items()}
    if change.get("side") and shown.is_pair:
        rival, settings = rivals.changed(Rival(shown.second.spec.lesson, shown.rival.settings), settings)
        shown = replace(shown, rival=rival)
    return shown.changed(settings)


def _example(shown: Shown, change: Given, _: Request) -> Shown:
    return shown.started(str(change["value"]))


def _mine(shown: Shown, change: Given, request: Request) -> Shown:
    """To an entry of My data."""
    return shown.started(request.thing(change["digest"]).own)


def _enter(shown: Shown, change: Given, request: Request) -> Shown:
    """Into a lesson, whose data may have been edited since. The data that the learner brings follows them if it can."""
    brought = change.get("brought")
    if brought and brought["kind"] in shown.job.takes.kinds:
        return replace(_mine(shown, brought, request), play=shown.play, is_elsewhere=False)
    return fitted(shown) if change.get("isEdited") else shown


def _try(shown: Shown, change: Given, _: Request) -> Shown:
    page = page_of(shown.job)
    scene = {scene.name: scene for scene in page.lesson.tries}[change["scene"]]
    started = shown.started(scene.example, scene.settings)
    return replace(started, view="watch", place=try_place(page, scene), play=scene.play, scene=scene.name)


def _exercise(shown: Shown, change: Given, _: Request) -> Shown:
    return shown.started(EXERCISES[bool(change["large"])], {SEED.name: str(secrets.randbelow(SEEDS))})


def _view(shown: Shown, change: Given, _: Request) -> Shown:
    """A comparison counts its steps differently, so the place is not taken into one or out of it."""
    view = VIEWS[VIEWS.index(change["value"])]
    if view == shown.view:
        return shown
    place = "end" if view == "compare" else 0 if shown.view == "compare" else shown.place
    return replace(shown, view=view, place=place, scene="", is_elsewhere=True)


def _compare_with(shown: Shown, change: Given, _: Request) -> Shown:
    lesson = change["value"] if change["value"] in ("", ALL) else catalog.page(change["value"]).name
    turned = replace(shown, view="compare", rival=Rival(lesson))
    return replace(turned, place="end", is_elsewhere=True) if ALL in (lesson, shown.rival.lesson) else turned


def _peer(shown: Shown, change: Given, _: Request) -> Shown:
    """From a tile of the overview to its lesson."""
    spec = rivals.peer(shown.job, catalog.page(change["lesson"])).spec
    own = None if isinstance(spec.data, str) else shown.own or Own(spec.data)
    return Shown(spec, own, play=True, is_elsewhere=True)


def _draw(shown: Shown, change: Given, _: Request) -> Shown:
    job = shown.job
    if job.stopped:
        return shown
    data, settings = (gestures.on_graph if isinstance(job.data, Graph) else gestures.on_table)(job, change["gesture"])
    if data is not job.data:
        return edited(shown, data, settings)
    return replace(shown, spec=shown.spec.changed(settings), scene="") if settings else shown


def _travel(shown: Shown, change: Given, request: Request) -> Shown:
    """Undo or redo an edit, which had led from the query `wanted` to `left` or the other way.

    Settings that the learner has changed since stay as they are. An edit made in another lesson brings only its data.
    """
    wanted, left = (read(replace(request, page=change["lesson"], query=change[end])) for end in ("wanted", "left"))
    if change["lesson"] != shown.spec.lesson:
        data = wanted.job.data
        return fitted(replace(shown, spec=replace(shown.spec, data=data), own=wanted.own or Own(data)))
    now, then = shown.spec.settings, left.spec.settings
    since = {name: now.get(name) for name in {*now, *then} if now.get(name) != then.get(name)}
    spec = replace(wanted.spec, lang=shown.spec.lang).changed(since)
    return fitted(replace(shown, spec=spec, own=wanted.own, scene=""))


_CHANGES: dict[str, Callable[[Shown, Given, Request], Shown]] = {
    "set": _set,
    "example": _example,
    "mine": _mine,
    "enter": _enter,
    "try": _try,
    "exercise": _exercise,
    "view": _view,
    "with": _compare_with,
    "peer": _peer,
    "draw": _draw,
    "travel": _travel,
    "read": intake.use,
    "sheet": sheet.use,
}
