"""What is on display in a lesson. It is read from the address, and written back to it whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self
from urllib.parse import urlencode

from dm_viz.app.lazy import lazy
from dm_viz.app.own import Made, Own
from dm_viz.app.protocol import Request
from dm_viz.classroom import rivals
from dm_viz.data.kinds import Dataset
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.queries import from_query
from dm_viz.spec.job import Job, Note
from dm_viz.spec.links import ALL, KEPT, Place, Rival, given_settings, rival_query, to_query, unpacked
from dm_viz.spec.request import RunSpec

VIEWS = ("watch", "compare", "practise")
"""Their labels are the words view.NAME."""


@dataclass(frozen=True)
class Shown:
    spec: RunSpec
    own: Own | None = None
    view: str = "watch"
    place: Place = 0
    rival: Rival = field(default_factory=Rival)
    scene: str = ""
    """The "Try this" scene whose hint is on display."""

    # The rest is about the latest change, and is not in the address.
    play: bool = False
    notes: Sequence[Note] = ()
    is_elsewhere: bool = False
    """The learner has gone to something else, from which Back returns."""
    made: Made | None = None

    @lazy
    def job(self) -> Job:
        return load_job(self.spec, lenient=True)

    @lazy
    def second(self) -> Job:
        """The other run of a comparison."""
        return rivals.second(self.job, self.rival)

    @property
    def is_pair(self) -> bool:
        return self.view == "compare" and self.job.has_data and self.rival.lesson != ALL

    def changed(self, settings: Mapping[str, str | None]) -> Self:
        """The learner keeps their place."""
        spec = self.spec
        if {"features", "target"} & settings.keys():
            spec = spec.changed(dict.fromkeys(("features", "axes", "query")))
        if {"features", "target", "axes", "scale"} & settings.keys():
            spec = spec.changed({"frame": None})
        if {"test", "seed", "target"} & settings.keys():
            spec = spec.changed({"held": None})
        return replace(self, spec=spec.changed(settings), scene="")

    def started(self, source: str | Own, settings: Mapping[str, str] | None = None) -> "Shown":
        """Afresh on an example or on own data, in the same view."""
        data, own = (source, None) if isinstance(source, str) else (source.data, source)
        spec = RunSpec(self.spec.lesson, data, settings or {}, self.spec.lang)
        place: Place = "end" if self.view == "compare" else 0
        return Shown(spec, own, self.view, place, Rival(self.rival.lesson), is_elsewhere=True)

    def settled(self) -> "Shown":
        """As its address will be read, so that a reload changes nothing."""
        settings, shown = given_settings(self.job), self
        if settings != self.spec.settings:
            shown = replace(shown, spec=replace(self.spec, settings=settings))
        if shown.is_pair and shown.rival.settings is None:
            shown = replace(shown, rival=rivals.opening(shown.job, shown.rival.lesson))
        return shown

    @property
    def query(self) -> str:
        """All of the address but the step, which the player moves."""
        rest = {"try": self.scene} if self.scene else {}
        if self.view != "watch":
            rest["view"] = self.view
        if self.is_pair:
            rest |= rival_query(self.second)
        elif self.view == "compare" and self.rival.lesson == ALL:
            rest["with"] = ALL
        run = to_query(self.job, self.own.parameter if self.own else None)
        return f"{run}&{urlencode(rest, safe=',')}" if rest else run


def read(request: Request) -> Shown:
    query, own = request.parameters, None

    def find(text: str) -> Dataset:
        nonlocal own
        mark, _, digest = text.partition(".")
        own = request.thing(digest).own if mark == KEPT and digest else Own(unpacked(text), text)
        return own.data

    link = from_query(request.page, query, request.lang, find)
    view = query["view"] if query.get("view") in VIEWS else "watch"
    return Shown(
        link.spec,
        None if isinstance(link.spec.data, str) else own,
        view,
        "end" if view == "compare" and "step" not in query else link.place,
        link.rival,
        query.get("try", ""),
        play="play" in query,
        notes=link.problems,
    )
