"""An exercise's answers, for whoever marks it: as tables, and as rows of a spreadsheet."""

from collections.abc import Iterator

from dm_viz.lesson.questions import Blank, Question
from dm_viz.recording.room import Marker
from dm_viz.recording.solve import Solved
from dm_viz.spec.common import SEED
from dm_viz.text.numbers import num
from dm_viz.text.words import Words
from dm_viz.views.grid import Cell, Entry, Grid

COLUMNS = ("sheet", "seed", "part", "question", "row", "column", "answer", "ties", "tolerance", "lowest", "highest")


def parts(run: Solved) -> list[Question]:
    """The exam's tables, in order."""
    return [asked for step in run.steps if (asked := run.ask(step)) and asked.use != "quiz"]


def blanks(run: Solved) -> list[Blank]:
    return [blank for part in parts(run) for blank in part.blanks]


def answer(blank: Blank) -> str:
    if isinstance(blank.answer, frozenset):
        return "; ".join(option for option in blank.options if option in blank.answer) or "∅"
    return blank.answer if isinstance(blank.answer, str) else num(blank.answer, 4)


def filled(part: Question, say: Words) -> Grid:
    def entry(cell: str | Blank) -> Entry:
        if isinstance(cell, str):
            return cell
        tied = say("homework.or", answer=answer(cell), ties=", ".join(cell.ties))
        return Cell(tied if cell.ties else answer(cell), bold=True)

    return Grid(part.head, [list(map(entry, row)) for row in part.rows])


def rows(run: Solved, number: int) -> Iterator[list[object]]:
    """One for each blank, under COLUMNS. Numbers are written so that a spreadsheet reads them as numbers."""
    for index, part in enumerate(parts(run), 1):
        marker = Marker(part)
        for row in part.rows:
            for at, cell in enumerate(row):
                if isinstance(cell, str):
                    continue
                place = [part.prompt, row[0] if isinstance(row[0], str) else "", part.head[at] if part.head else ""]
                if isinstance(cell.answer, str | frozenset):
                    marking = [answer(cell), "; ".join(cell.ties), "", "", ""]
                else:
                    value, (low, high, *_) = float(cell.answer), marker.room(cell)
                    tolerance = max(value - low, high - value)
                    marking = [f"{value:z.6g}", "", f"{tolerance:.2g}", f"{low:z.8g}", f"{high:z.8g}"]
                yield [number, run.job[SEED], index, *place, *marking]
