"""A picture as SVG, drawn without a browser: for the gallery and for paper."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from html import escape

import numpy as np

from dm_core.steps import Floats
from dm_viz.paths import PLAYER
from dm_viz.views.chart import ticks
from dm_viz.views.grid import Cell, shown
from dm_viz.views.marks import HEAD, Areas, Axis, Labels, Lines, Mark, Panel, Plot, Points, Sheet, margins
from dm_viz.views.markup import css
from dm_viz.views.shapes import text_width
from dm_viz.views.symbols import symbol

_FONTS = "'Source Sans 3',Segoe UI,Helvetica,Arial,Noto Sans CJK SC,sans-serif"
_DASHES = {"solid": "none", "dot": "3 3", "dash": "8 6"}
_ANCHORS = {"left": "start", "centre": "middle", "right": "end"}


def svg(panels: Sequence[Panel], *, bare: bool = False) -> str:
    """An image that stands alone, as large as its panels. A `bare` one has no axes, titles or legends."""
    boxes = np.array([_inside(panel) if bare else panel.box for panel in panels])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
    body = "".join(
        part for panel in panels for part in (_sheet(panel) if isinstance(panel, Sheet) else _plot(panel, bare))
    )
    heads = "" if bare else "".join(map(_head, panels))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {right - left} {bottom - top}" '
        f'class="dm-palette" font-family="{_FONTS}"><style>{_palette()}</style>{body}{heads}</svg>'
    )


@cache
def _palette() -> str:
    return ":root{color-scheme:light dark}" + " ".join(
        (PLAYER / "palette.css").read_text(encoding="utf-8").split("*/")[1].split()
    )


def _inside(panel: Panel) -> tuple[int, int, int, int]:
    x, y, width, height = panel.box
    left, top, right, bottom = margins(panel.axes[0].title) if isinstance(panel, Plot) and panel.axes else (0, 0, 0, 0)
    return x + left, y + top, width - left - right, height - top - bottom


def _text(
    x: float, y: float, text: str, colour: str = "soft", size: float = 12, align: str = "centre", more: str = ""
) -> str:
    lines = "".join(character for character in text if character == "\n" or character.isprintable()).split("\n")
    return "".join(
        f'<text x="{x:.1f}" y="{y + size * (0.35 + 1.3 * (at - (len(lines) - 1) / 2)):.1f}" font-size="{size:g}" '
        f'text-anchor="{_ANCHORS[align]}" style="fill:{css(colour)};{more}">{escape(line)}</text>'
        for at, line in enumerate(lines)
        if line
    )


def _head(panel: Panel) -> str:
    x, y = panel.box.x + 4.0, panel.box.y + 11
    parts = [_text(x, y, panel.title, "ink", 13, "left", "font-weight:600")]
    x += text_width(panel.title) + 12 * bool(panel.title)
    for key in panel.legend if isinstance(panel, Plot) else ():
        shape = {"area": "square", "line": "", "dash": ""}.get(key.shape, key.shape)
        outline = symbol(shape, 9, x + 6, y) if shape else f"M{x:.1f},{y}h12"
        paint = (
            f"fill:none;stroke-width:2;stroke:{css(key.colour)}"
            if not shape or "-open" in shape
            else f"fill:{css(key.colour)}"
        )
        parts += [f'<path d="{outline}" style="{paint}"/>', _text(x + 16, y, key.text, size=13, align="left")]
        x += 26 + text_width(key.text)
    return "".join(parts)


def _plot(plot: Plot, bare: bool) -> Iterator[str]:
    x, y, width, height = _inside(plot)
    origin, scale = np.zeros(2), np.ones(2)
    if plot.axes:
        across, up = plot.axes
        origin = np.array([across.low, up.high])
        scale = np.array([width / (across.high - across.low), height / (up.low - up.high)])
    if plot.axes and not bare:
        for value, label in _ticks(across, width // 70).items():
            at = x + (value - origin[0]) * scale[0]
            yield f'<path d="M{at:.1f},{y}v{height}" style="stroke:var(--line)"/>' + _text(at, y + height + 10, label)
        for value, label in _ticks(up, max(2, height // 45)).items():
            at = y + (value - origin[1]) * scale[1]
            yield f'<path d="M{x},{at:.1f}h{width}" style="stroke:var(--line)"/>' + _text(
                x - 4, at, label, align="right"
            )
        yield _text(x + width / 2, y + height + 28, across.title, size=13)
        yield f'<g transform="translate({x - 42},{y + height / 2}) rotate(-90)">{_text(0, 0, up.title, size=13)}</g>'
    yield f'<svg x="{x}" y="{y}" width="{width}" height="{height}" style="overflow:hidden">'
    for mark in plot.marks:
        if mark is not None and len(mark.xy):
            yield from _mark(mark, ((np.asarray(mark.xy, dtype=float) - origin) * scale).clip(-1e5, 1e5))
    yield "</svg>"


def _ticks(axis: Axis, most: int) -> Mapping[float, str]:
    low, high = sorted((axis.low, axis.high))
    found = ticks(low, high, max(most, 1)) if axis.ticks is None else axis.ticks
    return {value: label for value, label in found.items() if low <= value <= high}


def _mark(mark: Mark, xy: Floats) -> Iterator[str]:
    def each(*values: object) -> Iterator[tuple[float, float, list[str]]]:
        columns = [np.broadcast_to(np.asarray(value, dtype=object), len(xy)).tolist() for value in values]
        return ((x, y, rest) for (x, y), *rest in zip(xy.tolist(), *columns, strict=True) if x == x and y == y)

    match mark:
        case Lines():
            stroke = f"stroke:{css(mark.colour)};stroke-width:{mark.width:g};stroke-dasharray:{_DASHES[mark.dash]}"
            yield f'<path d="{_path(xy)}" style="fill:none;{stroke}"/>'
        case Areas():
            stroke = f"stroke:{css(mark.edge)};stroke-width:{mark.edge_width:g};stroke-dasharray:{_DASHES[mark.dash]}"
            yield f'<path d="{_path(xy)}" style="fill:{css(mark.colour)};{stroke}"/>'
        case Labels():
            more = "font-weight:700;" if mark.bold else ""
            if mark.halo:
                more += "paint-order:stroke;stroke:var(--paper);stroke-width:3"
            for x, y, (text, colour) in each(mark.text, mark.colour):
                yield _text(x, y, text, colour, mark.size, mark.align, more)
        case Points():
            groups: dict[tuple[str, str, float], list[str]] = {}
            for x, y, (colour, shape, size, edge, opacity) in each(
                mark.colour, mark.shape, mark.size, mark.edge, mark.opacity
            ):
                fill, stroke = ("none", css(colour)) if shape.endswith("-open") else (css(colour), css(edge))
                groups.setdefault((fill, stroke, round(float(opacity), 2)), []).append(
                    symbol(shape, round(float(size), 1), x, y)
                )
            for (fill, stroke, alpha), paths in groups.items():
                style = f"fill:{fill};stroke:{stroke};stroke-width:{mark.edge_width};opacity:{alpha}"
                yield f'<path d="{"".join(paths)}" style="{style}"/>'


def _path(xy: Floats) -> str:
    parts, pen = [], "M"
    for x, y in xy.tolist():
        if x == x and y == y:
            parts.append(f"{pen}{x:.1f},{y:.1f}")
        pen = "L" if x == x and y == y else "M"
    return "".join(parts)


def _sheet(sheet: Sheet) -> Iterator[str]:
    grid, (x, top, width, height) = sheet.grid, sheet.box
    rows = [grid.head, *grid.rows] if grid.head else list(grid.rows)
    needs = [
        8 + max(text_width(shown(row[at])) for row in rows if at < len(row))
        for at in range(max(map(len, rows), default=0))
    ]
    edges = x + np.cumsum([0, *needs]) * width / (sum(needs) or 1)
    size = min(13, 13 * width / (sum(needs) or 1))
    rows = rows[: (height - HEAD) // 22]
    for number, row in enumerate(rows):
        y, position = top + HEAD + 22 * number, number - bool(grid.head)
        if position in grid.lit and position >= 0:
            yield f'<path d="M{x},{y}h{width}v22H{x}Z" style="fill:var(--lit)"/>'
        for at, entry in enumerate(row):
            cell = entry if isinstance(entry, Cell) else Cell(entry)
            if cell.shade:
                outline = f"M{edges[at]:.1f},{y}H{edges[at + 1]:.1f}v22H{edges[at]:.1f}Z"
                yield f'<path d="{outline}" style="fill:{css(cell.shade)}"/>'
            more = "font-weight:700;" if cell.bold or position < 0 else ""
            if cell.struck:
                more += "text-decoration:line-through"
            colour = cell.colour or ("soft" if position in grid.dim else "ink")
            yield _text(
                edges[at + 1] - 4 if at else x + 4, y + 11, shown(cell), colour, size, "right" if at else "left", more
            )
    yield _text(x + 4, top + HEAD + 22 * len(rows) + 10, grid.foot, align="left")
