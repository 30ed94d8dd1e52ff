"""The lecture, which the browser keeps and sends as `lecture`: its title, and its scenes as a saved file lists them.

There a scene has an `id` too, and its `data` is a digest.
"""

import secrets
from dataclasses import replace
from functools import partial
from html import escape
from itertools import accumulate
from urllib.parse import urlencode

from dm_viz.app import forms
from dm_viz.app.forms import FormPart, Parts
from dm_viz.app.own import Own
from dm_viz.app.protocol import Given, Reply, Request, Work
from dm_viz.app.runs import key_of, recorded
from dm_viz.app.shown import read
from dm_viz.classroom import lecture as saved
from dm_viz.classroom.lecture import LONGEST_CAPTION, Lecture, Scene
from dm_viz.lesson import catalog
from dm_viz.spec.links import KEPT, Place, place_in
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import Words
from dm_viz.views.traces import Json

PAGE = "lecture"


def kept(request: Request) -> Lecture:
    listed = request.given["lecture"]["scenes"]
    digests = list(dict.fromkeys(scene["data"] for scene in listed if "data" in scene))
    request.need(digests)
    for size in accumulate(request.thing(digest).json_size for digest in digests):
        saved.check_size(size)
    return Lecture(tuple(_scene(scene, request) for scene in listed), request.given["lecture"]["title"])


def _scene(listed: Given, request: Request) -> Scene:
    data = request.thing(listed["data"]).own.data if "data" in listed else listed["example"]
    return Scene(RunSpec(listed["lesson"], data, listed["settings"]), _place(listed), listed["caption"])


def _place(listed: Given) -> Place:
    return place_in({"step": str(listed["step"])}) or 0


def screen(request: Request) -> Reply:
    """The runs are fetched ahead, starting from the scene on display. `undo` is given if there is a change to undo."""
    say, lecture, listed = request.say, kept(request), request.given["lecture"]["scenes"]
    works = [_work(scene, entry, say) for scene, entry in zip(lecture.scenes, listed, strict=True)]
    scenes = [
        {"id": entry["id"], "key": work.key, "place": scene.place, "caption": scene.caption, "query": _query(entry)}
        for scene, entry, work in zip(lecture.scenes, listed, works, strict=True)
    ]
    named = request.parameters.get("scene", "")
    at = int(named) - 1 if named in map(str, range(1, len(scenes) + 1)) else 0
    head = {
        "page": PAGE,
        "view": "lecture",
        "query": f"lang={say.lang}",
        "scenes": scenes,
        "scene": at if scenes else None,
        "place": place_in(request.parameters) if scenes and "step" in request.parameters else None,
        "empty": say("lecture.empty"),
        "heading": _heading(lecture, say),
        "sidebar": _sidebar(request.given, say),
    }
    return Reply(head, list({work.key: work for work in works[at:] + works[:at]}.values()))


def _work(scene: Scene, listed: Given, say: Words) -> Work:
    spec = replace(scene.spec, lang=say.lang)
    # A digest is only the browser's word for its data, so the key is made from the data itself.
    source = listed["example"] if isinstance(spec.data, str) else scene.key
    key = key_of(PAGE, spec.lesson, source, spec.settings, spec.lang)
    words = catalog.page(spec.lesson).words(say.lang)
    return Work(key, partial(recorded, spec), words, is_public=isinstance(spec.data, str))


def _query(listed: Given) -> str:
    source = {"data": f"{KEPT}.{listed['data']}"} if "data" in listed else {"example": listed["example"]}
    return urlencode({**source, **listed["settings"], "step": listed["step"]}, safe=",")


def _heading(lecture: Lecture, say: Words) -> Parts:
    title, summary = escape(lecture.title or say("lecture")), escape(say("lecture.summary"))
    files = {"lecture": say("lecture.save"), "offline": say("export.download.player")}
    download = partial(forms.button, icon="download", disabled=not lecture.scenes)
    return [
        forms.html("title", f"<h1>{title}</h1><p>{summary}</p>"),
        *(download(f"download-{file}", label, {"name": "download", "file": file}) for file, label in files.items()),
    ]


def _sidebar(given: Given, say: Words) -> Parts:
    title, scenes = given["lecture"]["title"], given["lecture"]["scenes"]
    opener = forms.field("file", "open-lecture", say("lecture.open"), "", button=say("own.choose"))
    undo = forms.button("undo", say("lecture.undo"), once=True) if given.get("undo") else None
    if not scenes:
        return [opener, undo]
    return [
        opener,
        forms.field("line", "title", say("lecture.title"), title, longest=LONGEST_CAPTION, live=True),
        forms.box("row", forms.button("clear", say("lecture.clear"), once=True), undo),
        forms.heading(say("lecture.scenes")),
        *(_entry(scene, at, len(scenes), say) for at, scene in enumerate(scenes)),
    ]


def _entry(scene: Given, at: int, count: int, say: Words) -> FormPart:
    def change(name: str) -> Json:
        return {"name": name, "id": scene["id"]}

    title, label = catalog.page(scene["lesson"]).words(say.lang)("title"), say("lecture.caption")
    name = say("lecture.last" if scene["step"] == "end" else "lecture.scene", number=at + 1, title=title, **scene)
    caption = forms.field("line", "caption", label, scene["caption"], placeholder=label, longest=LONGEST_CAPTION)
    tools = (
        forms.button(tool, say(f"lecture.{tool}"), change(tool), look="icon", icon=tool, disabled=is_off, once=True)
        for tool, is_off in (("up", at == 0), ("down", at == count - 1), ("visit", False), ("remove", False))
    )
    parts = (
        forms.button("show", name, change("show"), look="link"),
        caption | {"look": "bare", "live": True, "change": change("caption")},
        forms.box("icons", *tools),
    )
    return forms.box("scene", *parts) | {"id": scene["id"]}


def add_scene(request: Request) -> Reply:
    """The step on display, with the `caption` given. From a comparison, `first` is its first run's step."""
    shown, before = read(request), kept(request)
    scene = Scene.of(shown.job, request.given.get("first", shown.place), request.given["caption"][:LONGEST_CAPTION])
    number = len(before.joined(Lecture((scene,))).scenes)
    return Reply(_additions([scene], request) | {"message": request.say("lecture.added", number=number)})


def open_file(request: Request) -> Reply:
    """A saved lesson opens in its lesson. A lecture's scenes go after those that are here, unless they are here too."""
    say, file = request.say, request.given["file"]
    saved.check_size(file["size"])
    before, opened = kept(request), saved.read(request.thing(file["id"]).content)
    if opened.lesson:
        added = _additions([opened.lesson], request)
        return Reply(added | {"page": opened.lesson.spec.lesson, "query": _query(added["scenes"][0])})
    here = {(scene.key, scene.place, scene.caption) for scene in before.scenes}
    new = tuple(scene for scene in opened.scenes if (scene.key, scene.place, scene.caption) not in here)
    title = before.joined(Lecture(new, opened.title)).title
    message = say("lecture.joined", count=len(new)) if new else say("lecture.same")
    return Reply(_additions(list(new), request) | {"title": title, "message": message if here else ""})


def _additions(scenes: list[Scene], request: Request) -> Json:
    """The scenes as the browser keeps them, and their data."""
    owns = {id(scene.spec.data): Own(scene.spec.data) for scene in scenes if not isinstance(scene.spec.data, str)}
    listed = [
        scene.listed(None if isinstance(scene.spec.data, str) else owns[id(scene.spec.data)].digest)
        | {"id": secrets.token_hex(6)}
        for scene in scenes
    ]
    return {"scenes": listed, "data": [request.keep(own) for own in owns.values()]}
