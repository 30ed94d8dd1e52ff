"""Lessons from Python and in notebooks."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from dm_core.steps import Step
from dm_viz import intake
from dm_viz.data import examples
from dm_viz.export.formats import format_of, place_of, save
from dm_viz.export.offline import playable_run
from dm_viz.lesson import catalog
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.tries import example_names
from dm_viz.recording.solution import solution_text, written_notes
from dm_viz.recording.solve import Solved, solve
from dm_viz.spec.request import RunSpec
from dm_viz.spec.spelling import spell
from dm_viz.text.words import LANGUAGES, InputError, Lang, Phrase, Words


@dataclass(frozen=True)
class Player:
    """A player for a notebook. It has a frame of its own, which shares nothing with the page or with other players."""

    title: str
    page: str = field(repr=False)
    height: int

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="{escape(self.title)}" srcdoc="{escape(self.page)}" allow="fullscreen" '
            f'style="width:100%;height:{self.height:d}px;border:0"></iframe>'
        )


class Run:
    """A finished run. As the last value of a notebook's cell it shows the player; printed, it is the working."""

    def __init__(self, solved: Solved) -> None:
        job = solved.job
        self._solved = solved
        self.lesson: str = job.spec.lesson
        self.settings: dict[str, object] = {s.name: s.plain(job) for s in job.settings}
        self.steps: list[Step] = solved.steps
        """Those that the player shows. Of a long run, that is fewer than `total`."""
        self.total: int = solved.total
        self.result: Mapping[str, Any] = solved.view.result()
        self.model: Any = solved.view.model
        """What the algorithm's generator returned."""
        self.notes: list[str] = written_notes(solved)
        """Whatever was left out, filled in, sampled, scaled or chosen for the data, and how to change that."""

    def explain(self, step: Step) -> Explanation:
        """The `heading`, `text`, LaTeX `formulas` and `grid` that the player shows for one of `steps`."""
        return self._solved.explain(step)

    def show(self, step: int | str = 1, height: int = 640) -> Player:
        """The player, opened at a step's number (from 1) or at "end"."""
        say = self._solved.job.words
        with _as_value_error(say):
            return Player(say("title"), playable_run(self._solved, place_of(self._solved, step) or 0), height)

    def save(self, path: str | PathLike[str], step: int | str | None = None) -> None:
        """Write the file that `dmviz export` would. The end of its name picks the format."""
        with _as_value_error(self._solved.job.words):
            save(Path(path), format_of(Path(path)).write(self._solved, place_of(self._solved, step)))

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()

    def __repr__(self) -> str:
        scores = "".join(f", {title} {figure}" for title, figure in self._solved.view.scores().items())
        return f"<Run of {self.lesson}: {len(self.steps)} steps{scores}>"

    def __str__(self) -> str:
        return solution_text(self._solved)


def run(
    lesson: str,
    data: object = "",
    *,
    lang: Lang = "en",
    reading: Mapping[str, object] | None = None,
    **settings: object,
) -> Run:
    """Run a lesson, as in `run("kmeans", frame, k=3)`. Bad input raises a ValueError that says what is wrong.

    `data` is an example's name, a file's path, a DataFrame, an array, lists of rows, baskets or links, or a networkx
    graph; by default the lesson's first example. `dmviz list LESSON` names the settings and examples.
    `reading` corrects how the data is read, by the command line's options: `{"layout": "sideways"}`.
    """
    if lang not in LANGUAGES:
        raise ValueError(f"lang is one of {', '.join(LANGUAGES)}, not {lang!r}")
    with _as_value_error(Words(lang)):
        page = catalog.page(lesson)
    texts = {name: spell(value) for name, value in settings.items()}
    takes = page.lesson.takes
    options = intake.Options().corrected({f"--{name}": spell(value) for name, value in (reading or {}).items()})
    needs_class = takes.target == "class" and "target" not in settings
    with _as_value_error(page.words(lang)):
        if isinstance(data, str) and _is_name(data, page):
            return Run(solve(load_job(RunSpec(lesson, data, texts, lang))))
        if isinstance(data, str | PathLike):
            with Path(data).open("rb") as file:
                read = intake.read(file.read(intake.MAX_BYTES + 1), Path(data).name, takes.kinds, options, needs_class)
        else:
            read = intake.read_python(data, takes.kinds, options, needs_class)
        return Run(solve(load_job(RunSpec(lesson, read.data, texts, lang), notes=read.notes)))


def _is_name(text: str, page: catalog.Page) -> bool:
    """An unknown word counts as a name too, so that the message lists the examples."""
    is_word = text.replace("-", "").isalnum() and not Path(text).is_file()
    return is_word or text in ("", *example_names(page), *examples.names())


@contextmanager
def _as_value_error(say: Words) -> Iterator[None]:
    """Turns an InputError into an error in the user's language, with each fix as the arguments that make it."""
    try:
        yield
    except InputError as error:
        fixes = (Phrase("cli.fix", label=label, options=_arguments(fix)) for label, fix in error.fixes)
        raise ValueError(say.sentences(*(phrase.say(say) for phrase in (error.message, *fixes)))) from None


def _arguments(fix: Mapping[str, str]) -> str:
    if reading := {name.removeprefix("--"): text for name, text in fix.items() if name.startswith("--")}:
        return f"reading={reading}"
    return ", ".join(f"{name}={text!r}" for name, text in fix.items())
