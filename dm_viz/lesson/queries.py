"""Opens the query of an address as a request for a lesson."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from dm_viz.data.kinds import Dataset
from dm_viz.lesson import catalog
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.strays import strays
from dm_viz.spec.job import Note
from dm_viz.spec.links import ALL, RESERVED, VERSION, Place, Rival, given_settings, language_of, place_in, unpacked
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import LANGUAGES, InputError, Lang, Phrase


@dataclass(frozen=True)
class Link:
    spec: RunSpec
    place: Place = 0
    problems: list[Note] = field(default_factory=list)
    rival: Rival = field(default_factory=Rival)


def from_query(lesson: str, query: Mapping[str, str], lang: Lang, find: Callable[[str], Dataset] | None = None) -> Link:
    """What cannot be read is left out, with a note. `lang` is for a link that names no language.

    `find` gives the data that the link's `data` stands for. By default it must be in the link itself.
    """
    problems: list[Phrase] = []
    if query.get("v", VERSION) != VERSION:
        problems.append(Phrase("link.version", version=query["v"][:20]))
    named = language_of(query, lang)
    if not named:
        problems.append(_bad("lang", query, Phrase("expected.choice", options=", ".join(LANGUAGES))))
    place = place_in(query)
    if place is None:
        place = 0
        problems.append(_bad("step", query, Phrase("link.step")))

    others = {name.removeprefix("with."): text for name, text in query.items() if name.startswith("with.")}
    rival = Rival(query.get("with", ""), others or None)
    if rival.lesson not in ("", ALL, *catalog.names()):
        rival = Rival()
        problems.append(_bad("with", query, Phrase("expected.choice", options=", ".join([ALL, *catalog.names()]))))

    names = (name for name in query if name not in RESERVED and not name.startswith("with."))
    settings = {name: query[name] for name in names}
    spec = RunSpec(lesson, query.get("example", ""), settings, named or lang)
    try:
        if "data" in query:
            spec = replace(spec, data=(find or unpacked)(query["data"]))
        job = load_job(spec, lenient=True)
        if job.stopped and not job.has_data:
            raise job.stopped
        spec = replace(spec, settings=given_settings(job)).changed(dict.fromkeys(strays(job, RESERVED)))
    except InputError as error:
        problems.append(error.message)
        spec, place = RunSpec(lesson, lang=spec.lang), 0
    return Link(spec, place, [Note(message, tone="problem") for message in problems], rival)


def _bad(name: str, query: Mapping[str, str], expected: Phrase) -> Phrase:
    return Phrase("problem.value", name=name, text=query[name][:60], expected=expected)
