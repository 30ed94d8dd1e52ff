"""The files that one run can become, for the command line, the app and Python alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dm_viz.export import markdown, paper
from dm_viz.export.offline import playable_run
from dm_viz.export.picture import picture
from dm_viz.lesson.loading import load_job
from dm_viz.recording.encode import encode
from dm_viz.recording.solution import solution_json, solution_text
from dm_viz.recording.solve import Solved, solve
from dm_viz.spec.links import Place
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import InputError, Phrase


@dataclass(frozen=True)
class Format:
    ending: str
    mime: str
    write: Callable[[Solved, Place | None], str]
    """From the run and a step. Without one, a player opens at the first and a picture is of the last."""


FORMATS = {
    "print": Format(".print.html", "text/html", lambda run, _: paper.worked(run)),
    "player": Format(".html", "text/html", lambda run, place: playable_run(run, place or 0)),
    "markdown": Format(".md", "text/markdown", lambda run, _: markdown.worked(run)),
    "picture": Format(".svg", "image/svg+xml", lambda run, place: picture(run, "end" if place is None else place)),
    "text": Format(".txt", "text/plain", lambda run, _: solution_text(run) + "\n"),
    "json": Format(".json", "application/json", lambda run, _: encode(solution_json(run)).decode()),
}


def written(name: str, spec: RunSpec, notes: Sequence[Phrase], place: Place) -> str:
    """From plain values, so that a worker can be asked."""
    return FORMATS[name].write(solve(load_job(spec, lenient=True, notes=notes)), place)


def format_of(path: Path) -> Format:
    for known in FORMATS.values():
        if path.name.lower().endswith(known.ending):
            return known
    endings = ", ".join(known.ending for known in FORMATS.values())
    raise InputError(Phrase("export.ending", name=path.name[-60:], endings=endings))


def place_of(run: Solved, step: int | str | None) -> Place | None:
    """From a step's number as the player shows it, or "end"."""
    if step is None:
        return None
    if step == "end":
        return "end"
    if isinstance(step, str) or not 1 <= step <= len(run.steps):
        raise InputError(Phrase("export.step", step=step, count=len(run.steps)))
    return step - 1


def save(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode())
