"""Tables that stand in for the plane when it has no maps."""

from collections.abc import Mapping, Sequence

from dm_core.ensembles.committee import Member, Tally
from dm_core.steps import Floats
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import Sheet
from dm_viz.views.shapes import clipped

from .view import LEFT, EnsembleView, fraction, name_of

LINES, COLUMNS = 17, 5


def ballot(
    view: EnsembleView,
    members: Sequence[Member],
    tally: Tally,
    weights: Floats | None = None,
    counts: Floats | None = None,
) -> Sheet:
    """Each row's class by the latest members and by the vote, with its weight and how often it was drawn."""
    say, n, elected = view.say, len(view.names), tally.predicted
    rows = range(n if n <= LINES else LINES - 1)
    columns: dict[str, list[Entry]] = {}
    if weights is not None:
        columns["w"] = [fraction(weights[row]) for row in rows]
    if counts is not None:
        columns[say("ballot.drawn")] = [f"×{counts[row]:.0f}" if counts[row] else "—" for row in rows]
    for member in members[len(columns) - COLUMNS :]:
        columns[name_of(member)] = [_cell(view, member.predicted[row], row, not member.weights[row]) for row in rows]
    if tally.size:
        columns[say("ballot.vote", count=tally.size)] = [_cell(view, elected[row], row) for row in rows]
    return row_sheet(view, rows, n, columns, say("ballot.votes") if members else "")


def row_sheet(
    view: EnsembleView, rows: Sequence[int], count: int, columns: Mapping[str, Sequence[Entry]], title: str
) -> Sheet:
    """Some of `count` rows, with their names, their classes and then the columns."""
    body: list[list[Entry]] = []
    for at, row in enumerate(rows):
        actual = _cell(view, view.samples.y[row], row)._replace(bold=True)
        body.append([clipped(view.names[row], 50), actual, *(cells[at] for cells in columns.values())])
    grid = Grid([view.say("vote.row"), view.say("query.class"), *columns], body)
    return Sheet("ballot", LEFT, grid.part_of(count, view.say), title)


def _cell(view: EnsembleView, label: int, row: int, is_unseen: bool = False) -> Cell:
    name, shade = clipped(view.classes[label], 40), "" if label == view.samples.y[row] else tint("bad", 0.16)
    return Cell(f"({name})" if is_unseen else name, colour(label), shade=shade)
