"""A lecture, and the saved file that holds one. The format is described in docs/links.md."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import orjson

from dm_viz.data.kinds import Dataset
from dm_viz.export import offline
from dm_viz.intake import pack, unpack
from dm_viz.lesson.loading import load_job
from dm_viz.recording.encode import encode
from dm_viz.recording.record import recording, run_id
from dm_viz.recording.solve import solve
from dm_viz.spec.job import Job
from dm_viz.spec.links import Place, written_settings
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import InputError, Lang, Phrase, Words

FORMAT, VERSION, ENDING = "dmviz-lecture", 1, ".dmviz.json"
MOST_MEGABYTES = 20
MOST_SCENES = 100
LONGEST_CAPTION = 500
"""Characters, of a title too."""


@dataclass(frozen=True, eq=False)
class Scene:
    spec: RunSpec
    place: Place = 0
    caption: str = ""

    @classmethod
    def of(cls, job: Job, place: Place, caption: str = "") -> Self:
        return cls(RunSpec(job.spec.lesson, job.example or job.data, written_settings(job)), place, caption)

    def job(self, lang: Lang) -> Job:
        """Lenient, so that a file outlives a setting that a lesson has since dropped."""
        return load_job(replace(self.spec, lang=lang), lenient=True)

    def listed(self, data: object) -> dict[str, object]:
        """As a file lists it, with `data` standing for its own data."""
        spec, step = self.spec, "end" if self.place == "end" else self.place + 1
        source = {"example": spec.data} if isinstance(spec.data, str) else {"data": data}
        return {"lesson": spec.lesson, **source, "settings": spec.settings, "step": step, "caption": self.caption}

    @cached_property
    def key(self) -> str:
        """The same for scenes of one run."""
        spec = self.spec
        return hashlib.blake2b(encode([spec.lesson, spec.data, spec.settings]), digest_size=8).hexdigest()


@dataclass(frozen=True, eq=False)
class Lecture:
    """A saved lesson is a lecture of one scene."""

    scenes: tuple[Scene, ...] = ()
    title: str = ""

    @property
    def lesson(self) -> Scene | None:
        """The scene, if there is just one and nothing is said about it."""
        return self.scenes[0] if len(self.scenes) == 1 and not self.title and not self.scenes[0].caption else None

    def joined(self, more: "Lecture") -> "Lecture":
        """Refused if the whole could not be saved and opened again."""
        whole = Lecture(self.scenes + more.scenes, self.title or more.title)
        _check_scenes(len(whole.scenes))
        check_size(len(whole.file) + 6 * LONGEST_CAPTION * (len(whole.scenes) + 1))
        return whole

    @cached_property
    def file(self) -> bytes:
        """Each data set is written once, however many scenes use it."""
        stored: dict[bytes, int] = {}
        positions: dict[int, int] = {}
        scenes = []
        for scene in self.scenes:
            data = scene.spec.data
            if not isinstance(data, str) and id(data) not in positions:
                positions[id(data)] = stored.setdefault(orjson.dumps(pack(data)), len(stored))
            scenes.append(scene.listed(positions.get(id(data))))
        packed = list(map(orjson.Fragment, stored))
        whole = {"format": FORMAT, "version": VERSION, "title": self.title, "scenes": scenes, "data": packed}
        return orjson.dumps(whole, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def read(content: bytes) -> Lecture:
    """The file may come from anyone, so nothing in it is trusted."""
    check_size(len(content))
    try:
        value = orjson.loads(content.removeprefix(b"\xef\xbb\xbf"))
        if value["format"] != FORMAT:
            raise ValueError
        if _whole(value["version"], 1) > VERSION:
            raise InputError(Phrase("saved.version", version=value["version"]))
        listed, packed = value["scenes"], value.get("data", [])
        if not isinstance(listed, list) or not listed or len(packed) > MOST_SCENES:
            raise ValueError
        _check_scenes(len(listed))
        title = _caption(value.get("title", ""))
    except InputError:
        raise
    except (KeyError, TypeError, ValueError):
        raise InputError(Phrase("saved.damaged", ending=ENDING)) from None
    data = [unpack(one) for one in packed]
    return Lecture(tuple(_scene(one, number, data) for number, one in enumerate(listed, 1)), title)


def _scene(value: Any, number: int, data: list[Dataset]) -> Scene:
    try:
        source = data[_whole(value["data"], 0)] if "data" in value else _text(value["example"])
        settings = {name: _text(text) for name, text in value.get("settings", {}).items()}
        step = value.get("step", 1)
        place: Place = "end" if step == "end" else _whole(step, 1) - 1
        scene = Scene(RunSpec(_text(value["lesson"]), source, settings), place, _caption(value.get("caption", "")))
        job = scene.job("en")
        if job.stopped and not job.has_data:
            raise job.stopped
    except InputError as error:
        raise InputError(Phrase("saved.scene", number=number, why=error.message)) from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError(Phrase("saved.scene", number=number, why=Phrase("saved.scene.damaged"))) from None
    return scene


def _whole(value: object, least: int) -> int:
    if type(value) is not int or not least <= value < 10**8:
        raise ValueError(value)
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value


def _caption(value: object) -> str:
    if len(text := _text(value)) > LONGEST_CAPTION:
        raise InputError(Phrase("saved.caption", limit=LONGEST_CAPTION))
    return text


def check_size(size: int) -> None:
    if size > MOST_MEGABYTES * 2**20:
        raise InputError(Phrase("saved.large", limit=MOST_MEGABYTES))


def _check_scenes(count: int) -> None:
    if count > MOST_SCENES:
        raise InputError(Phrase("saved.scenes", count=count, limit=MOST_SCENES))


def playable(lecture: Lecture, lang: Lang) -> str:
    """The offline HTML file."""
    recordings, scenes = {}, []
    for number, scene in enumerate(lecture.scenes, 1):
        job = scene.job(lang)
        try:
            if (key := run_id(job)) not in recordings:
                recordings[key] = recording(solve(job))
        except InputError as error:
            why = error.message.say(job.words)
            raise InputError(Phrase("saved.scene", number=number, why=why)) from None
        scenes.append(offline.Clip(recordings[key], scene.place, scene.caption))
    return offline.playable(scenes, lecture.title or (Words(lang)("lecture") if len(scenes) > 1 else ""))
