"""The rows at a node, and a tree's rules, as tables."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice

import numpy as np

from dm_core.steps import Ints
from dm_core.trees.grow import Validated
from dm_core.trees.tree import Node, Path, Sample, Test
from dm_viz.text.names import Shortened
from dm_viz.text.numbers import num
from dm_viz.views.colours import colour
from dm_viz.views.decisions import tally, trail
from dm_viz.views.grid import Cell, Entry, Grid, window
from dm_viz.views.grid import shown as in_sight
from dm_viz.views.marks import HEAD, Box, Sheet
from dm_viz.views.shapes import clipped, text_width

from .context import Context

COLUMNS = 8


def lines_in(box: Box) -> int:
    return (box.height - HEAD) // 22 - 1


def _zoom(box: Box, lines: int, width: float) -> float:
    """For a table of so many lines and this natural width to fill a box."""
    return float(np.clip(min((box.height - HEAD) / (23 * (lines + 1)), 0.9 * box.width / width), 1, 1.3))


def _width(text: str) -> float:
    """In a table, whose Latin letters are narrow."""
    return text_width(text) * (0.85 if max(text, default="") < "\u2e80" else 1)


def row_sheets(
    context: Context,
    sample: Sample,
    title: str,
    box: Box,
    test: Test | None = None,
    more: Mapping[str, Sequence[str]] | None = None,
) -> list[Sheet]:
    """In two columns if they are narrow enough. With a test, the rows are grouped by its branches.

    `more` gives further columns, by their titles.
    """
    lines = lines_in(box)
    samples, order = context.samples, np.arange(len(sample.rows))
    features = list(range(len(samples.features)))[:COLUMNS]
    if test:
        order = np.argsort(test.branches(context.problem.x[sample.rows, test.feature]) % (test.ways + 1), kind="stable")
        features[-1] = max(features[-1], test.feature)
    more = dict(more or {})
    if (sample.weights < 1).any():
        more[context.say("tree.weight")] = [num(weight) for weight in sample.weights.tolist()]
    assert samples.target
    head = ["", *(samples.features[at].title for at in features), samples.target.title, *more]
    shown = order[: 2 * lines]
    texts = [
        [
            samples.names[row],
            *(samples.features[f].show(samples.x[row, f]) for f in features),
            context.classes[samples.y[row]],
            *(column[at] for column in more.values()),
        ]
        for at, row in zip(shown.tolist(), sample.rows[shown].tolist(), strict=True)
    ]
    widths = np.array([max(map(_width, column)) for column in zip(head, *texts, strict=True)])
    most = next((w for w in range(200, 30, -5) if np.minimum(widths, w).sum() + 12 * len(head) < box.width), 30) / 0.9
    rows: list[list[Entry]] = [[clipped(text, most) for text in row] for row in texts]
    for cells, row in zip(rows, sample.rows[shown].tolist(), strict=True):
        cells[len(features) + 1] = Cell(in_sight(cells[len(features) + 1]), colour(samples.y[row]), True)
        if test:
            at = features.index(test.feature) + 1
            cells[at] = Cell(in_sight(cells[at]), bold=True, shade="lit")
    head = [clipped(text, most) for text in head]
    if lines < len(order) <= 2 * lines and widths.sum() + 12 * len(head) < box.width / 2:
        half, width = (len(rows) + 1) // 2, box.width // 2 - 4
        return [
            Sheet("rows", box._replace(width=width), Grid(head, rows[:half]), title),
            Sheet("more-rows", box._replace(x=box.x + width + 8, width=width), Grid(head, rows[half:]), " "),
        ]
    foot = context.say("grid.more", shown=lines - 1, count=len(order)) if len(order) > lines else ""
    zoom = _zoom(box, len(order), widths.sum() + 12 * len(head))
    return [Sheet("rows", box, Grid(head, rows[: lines - bool(foot)], foot=foot), title, zoom)]


def validation_sheets(context: Context, step: Validated, held: Ints, box: Box) -> list[Sheet]:
    """Which held-out rows each choice gets right. Of many, those that the choice affects come first."""
    order = np.argsort((step.leaf_right == step.split_right) & (len(held) > lines_in(box)), kind="stable")
    verdicts = {
        context.say(f"prune.{key}.short"): np.where(right[order], "✓", "✗").tolist()
        for key, right in (("leaf", step.leaf_right), ("split", step.split_right))
    }
    return row_sheets(context, Sample(held[order], np.ones(len(held))), context.say("rows.held"), box, more=verdicts)


def way_sheet(context: Context, tree: Node, path: Path, box: Box) -> Sheet:
    """The conditions from the root to a node, with the class counts after each."""
    conditions = [context.say("tree.root"), *context.naming.conditions(tree, path)]
    rows = [
        [clipped(condition, 170), clipped(tally(tree.at(at).counts.tolist()), 100)]
        for condition, at in list(zip(conditions, trail(path), strict=True))[-lines_in(box) :]
    ]
    head = ["…" * (len(rows) < len(conditions)), context.class_order(100)]
    return Sheet("way", box, Grid(head, rows, lit=[len(rows) - 1]), context.say("chart.way"))


def rule_sheet(context: Context, tree: Node, box: Box, lit: Collection[Path]) -> Sheet:
    grid = rules(context, tree, box.width, lines_in(box), lit)
    widest = max(_width(str(row[0])) for row in grid.rows) + 140
    return Sheet("rules", box, grid, context.say("rules"), _zoom(box, tree.leaf_count, widest))


def rules(context: Context, tree: Node, width: int, lines: int, lit: Collection[Path] = ()) -> Grid:
    """One for each leaf. A rule that is too long loses its first conditions."""
    say, paths = context.say, (path for path, node in tree.walk() if not node.test)
    leaves = list(paths if lit else islice(paths, lines))
    room = lines - (tree.leaf_count > lines)
    shown = [leaves[at] for at in window(len(leaves), leaves.index(min(lit)) if lit else 0, room)]
    rows: list[list[Entry]] = []
    for path in shown:
        leaf, conditions = tree.at(path), context.naming.conditions(tree, path)
        tails = (say("rules.and").join(["…"] * bool(at) + conditions[at:]) for at in range(len(conditions)))
        text = next((tail for tail in tails if _width(tail) < width - 140), None)
        text = text or (clipped(conditions[-1], width - 170) if conditions else say("rules.always"))
        text = Shortened(text, say("rules.and").join(conditions) or text)
        label = Cell(clipped(context.classes[leaf.label], 90), colour(leaf.label), True)
        rows.append([text, label, f"{num(leaf.weight - leaf.errors, 2)} / {num(leaf.weight, 2)}"])
    foot = say("grid.more", shown=len(rows), count=tree.leaf_count) if len(rows) < tree.leaf_count else ""
    head = [say("rules.if"), say("rules.then"), say("rules.right")]
    return Grid(head, rows, lit=[at for at, path in enumerate(shown) if path in lit], foot=foot)
