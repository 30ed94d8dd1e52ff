"""A set of different exercises, and the three files that a lecturer needs for it."""

import io
import zipfile
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from dm_viz.export import outline, paper
from dm_viz.intake import rows_to_csv
from dm_viz.lesson import catalog
from dm_viz.lesson.loading import load_job
from dm_viz.practice import key, sheets
from dm_viz.recording.solve import Solved, solve
from dm_viz.spec.common import SEED
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import InputError, Lang, Phrase
from dm_viz.views.grid import shown

MOST = 200
PATIENCE = 100
"""So many repeats in a row mean that the lesson has run out of exercises."""


def exercises(lesson: str, size: str, count: int, seed: int | str, lang: Lang) -> Iterator[Solved]:
    """No two have the same problem or the same answers. A larger count only adds to the end.

    Their own seeds are drawn from `seed`, so that a sheet's number does not lead to its solution in the app.
    """
    if not 1 <= count <= MOST:
        raise InputError(Phrase("homework.limit", most=MOST, count=count))
    first = load_job(RunSpec(lesson, size, {SEED.name: str(seed)}, lang))
    rng = np.random.default_rng([first[SEED], 3])
    seen: set[object] = set()
    for found in range(count):
        for _ in range(PATIENCE):
            run = solve(load_job(first.spec.changed({SEED.name: str(rng.integers(int(SEED.high)))})))
            if not seen & (marks := _fingerprints(run)):
                break
        else:
            raise InputError(Phrase("homework.few", count=found))
        seen |= marks
        yield run


def _fingerprints(run: Solved) -> set[object]:
    """The problem whatever the order and names of its rows, and the answers."""
    statement = run.statement()
    rows = sorted(tuple(map(shown, row[1:])) for row in outline.data_grid(run.job).rows)
    start = [tuple(map(shown, row)) for row in statement.grid.rows] if statement.grid else []
    return {(statement.text, *start, *rows), tuple(map(key.answer, key.blanks(run)))}


def homework(
    lesson: str, size: str, count: int, seed: int | str, lang: Lang, watch: Callable[[int], object] = lambda _: None
) -> dict[str, bytes]:
    """Each file's content by its name. `watch` hears how many sheets are done."""
    say = catalog.page(lesson).words(lang)
    problems, solutions = [], []
    answers: list[list[object]] = [[say(f"homework.column.{name}") for name in key.COLUMNS]]
    for number, run in enumerate(exercises(lesson, size, count, seed, lang), 1):
        problems.append(sheets.sheet(run, number))
        solutions.append(sheets.solution(run, number))
        answers += key.rows(run, number)
        watch(number)
    documents = {
        f"{name}.html": paper.printable(say(f"homework.{name}", lesson=say("title")), lang, parts, sheets.styles())
        for name, parts in (("sheets", problems), ("solutions", solutions))
    }
    files = {name: text.encode() for name, text in documents.items()}
    return files | {"answers.csv": rows_to_csv(answers).encode("utf-8-sig")}


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
