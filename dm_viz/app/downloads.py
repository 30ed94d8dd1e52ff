"""Files to take away. Each is made from the address as it is at the click."""

import secrets
from collections.abc import Callable
from functools import partial

from dm_viz.app import lectures
from dm_viz.app.protocol import OnProgress, Reply, Request, Work
from dm_viz.app.shown import read
from dm_viz.classroom.lecture import ENDING, Lecture, Scene, playable
from dm_viz.export.formats import FORMATS, written
from dm_viz.export.results import data_table, result_table
from dm_viz.spec.links import Place
from dm_viz.text.words import Phrase, Words


def answer(request: Request) -> Reply:
    """Given `file`; `remarks` on how own data was read; and from a comparison `first`, its first run's step."""
    file, given = request.given["file"], request.given
    if request.page == lectures.PAGE:
        lecture = lectures.kept(request)
        if file == "lecture":
            return _file(lectures.PAGE + ENDING, request.say, bytes, lecture.file)
        return _file(f"{lectures.PAGE}.html", request.say, playable, lecture, request.say.lang)
    shown = read(request)
    job = shown.job
    place: Place = given.get("first", shown.place)
    name = "-".join(filter(None, (job.spec.lesson, job.example)))
    if file == "data":
        return _file(f"{job.spec.lesson}-data.csv", job.words, str, data_table(job))
    if file == "result":
        return _file(f"{job.spec.lesson}-result.csv", job.words, result_table, job.spec)
    if file == "lesson":
        return _file(name + ENDING, job.words, bytes, Lecture((Scene.of(job, place),)).file)
    remarks = [Phrase("as_is", text=text) for text in given.get("remarks", ())]
    return _file(name + FORMATS[file].ending, job.words, written, file, job.spec, remarks, place)


def _file(name: str, say: Words, write: Callable[..., str | bytes], *arguments: object) -> Reply:
    # A spreadsheet program needs the byte order mark to know UTF-8.
    encoding = "utf-8-sig" if name.endswith(".csv") else "utf-8"
    return Reply({"name": name}, [Work(secrets.token_hex(), partial(_content, encoding, write, arguments), say)])


def _content(encoding: str, write: Callable[..., str | bytes], arguments: tuple[object, ...], _: OnProgress) -> bytes:
    content = write(*arguments)
    return content if isinstance(content, bytes) else content.encode(encoding)
