"""The rows at a node, and a tree's rules, as tables."""

from collections.abc import Collection, Sequence

import numpy as np

from dm_core.trees.tree import Node, Path, RowSample, Test
from dm_viz.lesson.results import Titled
from dm_viz.text.numbers import num
from dm_viz.views.colours import colour
from dm_viz.views.decisions import tally, trail
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import HEAD, Box, Sheet
from dm_viz.views.shapes import clipped

from .view import DecisionTreeView, cell_width

COLUMNS = 8


def lines_in(box: Box) -> int:
    return (box.height - HEAD) // 22 - 1


def _zoom(box: Box, lines: int, width: float) -> float:
    """For a table of so many lines and this natural width to fill a box."""
    return float(np.clip(min((box.height - HEAD) / (23 * (lines + 1)), 0.9 * box.width / width), 1, 1.3))


def row_sheets(
    view: DecisionTreeView,
    sample: RowSample,
    title: str,
    box: Box,
    test: Test | None = None,
    more: Sequence[Titled] = (),
) -> list[Sheet]:
    """With any `more` columns, and in two halves if narrow enough. A test groups the rows by its branches."""
    samples, lines, order = view.samples, lines_in(box), np.arange(len(sample.rows))
    features = list(range(len(samples.features)))[:COLUMNS]
    if test:
        # The remainder puts the rows that lack the value, whose branch is -1, last.
        order = np.argsort(test.branches(view.problem.x[sample.rows, test.feature]) % (test.ways + 1), kind="stable")
        features[-1] = max(features[-1], test.feature)
    shown = order[: 2 * lines]
    here = sample.rows[shown]
    assert samples.target
    columns = [["", *view.named(here)]]
    columns += [[samples.features[f].title, *map(samples.features[f].show, samples.x[here, f])] for f in features]
    columns.append([samples.target.title, *(view.classes[k] for k in samples.y[here])])
    columns += [[name, *np.array(texts)[shown].tolist()] for name, texts in more]
    if (sample.weights < 1).any():
        columns.append([view.say("tree.weight"), *map(num, sample.weights[shown].tolist())])
    widths, padding = np.array([max(map(cell_width, column)) for column in columns]), 12 * len(columns)
    most = next((w for w in range(200, 30, -5) if np.minimum(widths, w).sum() + padding < box.width), 30) / 0.9
    head, *texts = ([clipped(text, most) for text in line] for line in zip(*columns, strict=True))
    rows: list[list[Entry]] = [list(line) for line in texts]
    for cells, line, label in zip(rows, texts, samples.y[here], strict=True):
        cells[len(features) + 1] = Cell(line[len(features) + 1], colour(label), True)
        if test:
            at = features.index(test.feature) + 1
            cells[at] = Cell(line[at], bold=True, shade="lit")
    natural = widths.sum() + padding
    if lines < len(order) <= 2 * lines and natural < box.width / 2:
        half, width = (len(rows) + 1) // 2, box.width // 2 - 4
        return [
            Sheet("rows", box._replace(width=width), Grid(head, rows[:half]), title),
            Sheet("more-rows", box._replace(x=box.x + width + 8, width=width), Grid(head, rows[half:]), " "),
        ]
    grid = Grid(head, rows if len(order) <= lines else rows[: lines - 1]).part_of(len(order), view.say)
    return [Sheet("rows", box, grid, title, _zoom(box, len(order), natural))]


def way_sheet(view: DecisionTreeView, tree: Node, path: Path, box: Box) -> Sheet:
    """The conditions from the root to a node, with the class counts after each."""
    conditions = [view.say("tree.root"), *view.naming.conditions(tree, path)]
    rows = [
        [clipped(condition, 170), clipped(tally(tree.at(at).counts.tolist()), 100)]
        for condition, at in list(zip(conditions, trail(path), strict=True))[-lines_in(box) :]
    ]
    head = ["…" if len(rows) < len(conditions) else "", view.class_order(100)]
    return Sheet("way", box, Grid(head, rows, lit=[len(rows) - 1]), view.say("chart.way"))


def rule_sheet(view: DecisionTreeView, tree: Node, box: Box, lit: Collection[Path] = ()) -> Sheet:
    grid = view.rules(tree, box.width, lines_in(box), lit)
    widest = max(cell_width(str(row[0])) for row in grid.rows) + 140
    return Sheet("rules", box, grid, view.say("rules"), _zoom(box, tree.leaf_count, widest))
