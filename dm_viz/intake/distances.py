"""A distance matrix, whole, as either triangle or as a list of pairs, with or without names and a diagonal."""

from itertools import combinations

import numpy as np

from dm_core.steps import Floats
from dm_viz.data.kinds import Distances
from dm_viz.intake import names
from dm_viz.intake.limits import MAX_COLUMNS, check_columns
from dm_viz.intake.numerals import amount, either_amount, is_gap, is_number, settle_decimal
from dm_viz.intake.raw import RawRow, RawTable, excerpt, refusal, trimmed
from dm_viz.intake.shape import MOST_TITLES, as_layout
from dm_viz.text.words import InputError


def labelled(raw: RawTable) -> tuple[list[str], list[str], list[RawRow]]:
    """The names along the top and down the side of a matrix, if any, and its rows without them."""
    rows = raw.head

    def is_word(cell: str) -> bool:
        return either_amount(cell, raw) is None

    def is_title(row: RawRow, below: RawRow) -> bool:
        return is_word(row.cells[0]) and (
            sum(map(is_word, below.cells)) > 1 or (not any(row.cells[1:]) and not below.cells[0])
        )

    raw.skip(next((at for at in range(len(rows) - 1) if not is_title(rows[at], rows[at + 1])), 0))
    first, side = [cell for cell in rows[0].cells if cell], [row.cells[0] for row in rows[1:]]
    mirrored = len(set(side)) == len(side) > 1 and first[-len(side) :] == side
    if len(first) > len(side):
        # The corner is a word, or else this is a row of the matrix that happens to end like its first column.
        mirrored = mirrored and is_word(first[0])
    top = [cell for cell in raw.take_header(mirrored or any(map(is_word, first[1:]))) if cell]
    side = [row.cells[0] for row in rows]
    if not (mirrored and top) and not all(map(is_word, side)):
        return top, [], rows
    return top, side, [RawRow(line, cells[1:]) for line, cells in rows]


def _numbers(raw: RawTable) -> tuple[list[str], list[str], list[list[str]]]:
    """The names and the filled cells, or no cells if the rows cannot be a matrix."""
    if raw.declared or not 2 <= len(raw.head) <= MAX_COLUMNS + 5:
        return [], [], []
    if max(len(row.cells) for row in raw.head) < len(raw.head) - MOST_TITLES:
        return [], [], []
    try:
        top, side, rows = labelled(raw.scratch())
    except InputError:
        return [], [], []
    cells = [[cell for cell in row.cells if not is_gap(cell, raw)] for row in rows]
    return top, side, cells if all(is_number(cell) for row in cells for cell in row) else []


def refuse_matrix(raw: RawTable) -> None:
    """A matrix of similarities, or one of distances where a table is needed, would pass for a table."""
    _, _, cells = _numbers(raw)
    values = [[either_amount(cell, raw) or 0.0 for cell in row] for row in cells]
    lengths, count = [len(row) for row in values], len(values)
    if count < 3:
        return
    if lengths == [count] * count and values == [list(column) for column in zip(*values, strict=True)]:
        diagonal = {row[at] for at, row in enumerate(values)}
    elif lengths in (list(range(1, count + 1)), list(range(count, 0, -1))):
        diagonal = {row[-1 if lengths[0] == 1 else 0] for row in values}
    else:
        return
    everything = {value for row in values for value in row}
    if len(everything) > 2 and diagonal == {max(everything)} and diagonal <= {1, 100}:
        raise refusal("similarities", as_layout("table"))
    if len(everything) > 2 and diagonal == {min(everything)} == {0} and "distances" not in raw.kinds:
        raise refusal("needs_table", as_layout("table"))


def looks_like_distances(raw: RawTable) -> bool:
    """A square with zeros down its diagonal, or a triangle. A faulty one still counts, so that its fault is told."""
    if pairs := _pairs(raw):
        count = len({name for _, cells in pairs for name in cells[:2]})
        return len({frozenset(cells[:2]) for _, cells in pairs if cells[0] != cells[1]}) == count * (count - 1) // 2 > 2
    top, side, cells = _numbers(raw)
    if not cells:
        return False
    if all(len(row) == len(cells) for row in cells):
        zeros = all(not row[i].strip("0.,") for i, row in enumerate(cells))
        return (len(cells) > 2 and zeros) or (bool(side) and top[-len(side) :] == side)
    steps = set(np.diff([len(row) for row in cells]).tolist())
    return (steps in ({1}, {-1}) and (len(cells) > 2 or bool(set(top) & set(side)))) or (
        bool(side) and top[-len(side) :] == side
    )


def _pairs(raw: RawTable) -> list[RawRow]:
    """The rows, if each but a header is two names and a number. Some name must come on both sides."""
    rows = [RawRow(line, trimmed(cells)) for line, cells in raw.head]
    if raw.declared or any(len(row.cells) != 3 for row in rows):
        return []
    rows = rows if is_number(rows[0].cells[2]) else rows[1:]
    if raw.is_typed and not raw.comment:
        # As d(1, 2) = 5, where the names may be numbers.
        return rows
    if not all(is_number(cells[2]) and not is_number(cells[1]) and not is_gap(cells[1], raw) for _, cells in rows):
        return []
    return [] if {cells[0] for _, cells in rows}.isdisjoint(cells[1] for _, cells in rows) else rows


def _from_pairs(raw: RawTable) -> Distances:
    raw.skip(0)
    raw.take_header(not is_number(raw.head[0].cells[2]))
    settle_decimal((row.cells[2] for row in raw.head), raw)
    objects: dict[str, int] = {}
    given: dict[frozenset[str], float] = {}
    for line, cells in raw.rows():
        if len(trimmed(cells)) != 3:
            raise refusal("ragged", line=line, count=len(trimmed(cells)), width=3)
        a, b, value = cells[0], cells[1], distance(cells[2], line, raw)
        if given.setdefault(frozenset((a, b)), value) != value:
            raise refusal("two_distances", a=a, b=b)
        for name in (a, b):
            objects.setdefault(name, len(objects))
        check_columns(len(objects))
    for a, b in combinations(objects, 2):
        if frozenset((a, b)) not in given:
            raise refusal("no_distance", a=a, b=b)
    return checked(tuple(objects), np.array([[given.get(frozenset((a, b)), 0.0) for b in objects] for a in objects]))


def read_distances(raw: RawTable) -> Distances:
    if _pairs(raw):
        return _from_pairs(raw)
    check_columns(max(len(raw.head), *(len(trimmed(row.cells)) for row in raw.head)) - MOST_TITLES)
    top, side, rows = labelled(raw)
    settle_decimal((cell for row in rows for cell in row.cells), raw)
    values = [[distance(cell, row.line, raw) for cell in row.cells if not is_gap(cell, raw)] for row in rows]
    matrix = _matrix(values)
    count = len(matrix)
    check_columns(count)
    if side and len(side) == count - 1 and len(top) >= count - 1:
        # A bare triangle has no row for its first object and no column for its last, or the other way round.
        side = [top[-count + 1], *side] if len(values[0]) == 1 and top[-1] != side[-1] else [*side, top[-1]]
    objects = names.distinct(
        side if len(side) == count else top[-count:] if len(top) >= count else names.numbered(count)
    )
    return checked(objects, matrix)


def checked(objects: tuple[str, ...], matrix: Floats) -> Distances:
    if (diagonal := np.flatnonzero(matrix.diagonal())).size:
        raise refusal("diagonal", name=objects[diagonal[0]], value=float(matrix.diagonal()[diagonal[0]]))
    if (uneven := np.argwhere(~np.isclose(matrix, matrix.T, rtol=1e-9, atol=0))).size:
        i, j = uneven[0]
        raise refusal("asymmetric", a=objects[i], b=objects[j], there=float(matrix[i, j]), back=float(matrix[j, i]))
    return Distances(objects, np.maximum(matrix, matrix.T))


def distance(cell: str, line: int, raw: RawTable) -> float:
    found = amount(cell, raw.options.decimal)
    if found is None or found[0] < 0:
        raise refusal("not_distance", line=line, value=excerpt(cell))
    return found[0]


def _matrix(values: list[list[float]]) -> Floats:
    lengths = [len(row) for row in values]
    count = len(values)
    if count > 1 and lengths == [count] * count:
        matrix: Floats = np.array(values)
        if np.triu(matrix).any() and np.tril(matrix).any():
            return matrix
        return np.maximum(matrix, matrix.T)
    if count > 1 and lengths == [count - 1] * count:
        return np.array([[*row[:i], 0.0, *row[i:]] for i, row in enumerate(values)])
    values = [row for row in values if row]
    lengths, rising = [len(row) for row in values], list(range(1, len(values) + 1))
    if not values or lengths not in (rising, rising[::-1]):
        raise refusal("not_square")
    lower = lengths == rising
    has_diagonal = 2 * sum(row[-1 if lower else 0] == 0 for row in values) > len(values)
    matrix = np.zeros((len(values) + (not has_diagonal),) * 2)
    cells = np.tril_indices_from(matrix, has_diagonal - 1) if lower else np.triu_indices_from(matrix, 1 - has_diagonal)
    matrix[cells] = matrix.T[cells] = [value for row in values for value in row]
    return matrix
