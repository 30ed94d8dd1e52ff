"""Tables with a line for each cluster or for each point."""

from collections.abc import Sequence
from typing import Any, TypeVar

from dm_core.steps import Floats
from dm_viz.lesson.parts import Working
from dm_viz.text.numbers import fixed
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Entry, Grid, keyed, shortened, window
from dm_viz.views.shapes import clipped

from .view import CentresView, subscripted

V = TypeVar("V", bound=CentresView[Any])
COLUMNS = 6
"""A table has room for this many centres or features."""


def shaded(share: float, cluster: int) -> Cell:
    return Cell(fixed(share), shade=tint(colour(cluster), round(0.45 * share, 2)))


class CentresWorking(Working[V]):
    def set_up(self) -> None:
        self.points, self.centres = self.view.points, self.view.centres
        self.listed = len(self.names) if len(self.names) <= 8 else 6
        """How many points a table of shares lists."""

    def cluster_table(self, head: list[str], cells: Sequence[Sequence[Entry]], lit: int = -1, most: int = 5) -> Grid:
        rows = [[Cell(self.centres[j], colour(j), True), *line] for j, line in enumerate(cells)]
        return shortened(self.say, head, len(rows), lambda j: rows[j], most=most, lit=lit)

    def point_table(self, head: list[str], cells: dict[int, list[Entry]], lit: int = -1) -> Grid:
        rows = {i: [clipped(self.names[i], 70), *line] for i, line in cells.items()}
        return keyed([self.say("cluster.point"), *head], rows, lit).part_of(len(self.names), self.say)

    def share_table(self, symbol: str, shares: Floats, lit: int = -1, squares: Floats | None = None) -> Grid:
        """The page of shares that has the lit point, after any squared distances."""
        head = subscripted(symbol, len(self.centres))[:COLUMNS]
        rows = window(len(shares), max(lit, 0), self.listed)
        cells: dict[int, list[Entry]] = {i: [shaded(shares[i, j], j) for j in range(len(head))] for i in rows}
        if squares is not None:
            head = [f"{name}²" for name in subscripted("d", len(head))] + head
            cells = {i: [*squares[i], *line] for i, line in cells.items()}
        return self.point_table(head, cells, lit)
