"""Tables, legends and formulas as HTML. Every text is escaped here."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape

from dm_viz.text.formula import mathml
from dm_viz.views.grid import Cell, Entry, Grid, in_full, shown
from dm_viz.views.marks import Key
from dm_viz.views.symbols import symbol

_COLOUR = re.compile(r"(\w+)(?:\*(\d+)\+(\w+))?(?:/([\d.]+))?")


@lru_cache(maxsize=4096)
def css(colour: str) -> str:
    """A colour's name as CSS, in terms of the palette."""
    match = _COLOUR.fullmatch(colour)
    if not match:
        raise ValueError(colour)
    one, share, other, opacity = match.groups()
    value = f"color-mix(in srgb,var(--{one}) {share}%,var(--{other}))" if other else f"var(--{one})"
    return f"color-mix(in srgb,{value} {round(100 * float(opacity))}%,transparent)" if opacity else value


def table(grid: Grid, zoom: float = 1) -> str:
    head = f"<thead><tr>{''.join(_cell(entry, 'th') for entry in grid.head)}</tr></thead>" if grid.head else ""
    rows = "".join(
        f"<tr{' class=lit' if at in grid.lit else ' class=dim' if at in grid.dim else ''}>"
        f"{''.join([_cell(entry, 'td') for entry in row])}</tr>"
        for at, row in enumerate(grid.rows)
    )
    foot = f"<caption>{escape(grid.foot)}</caption>" if grid.foot else ""
    few = " few" if max(map(len, (grid.head, *grid.rows[:1]))) <= 3 else ""
    style = f" style='zoom:{zoom:.2f}'" if zoom != 1 else ""
    return f"<table class='dm-grid{few}'{style}>{foot}{head}<tbody>{rows}</tbody></table>"


def _cell(entry: Entry, tag: str) -> str:
    text, style = escape(shown(entry)), ""
    if isinstance(entry, Cell):
        rules = (
            entry.colour and f"color:{css(entry.colour)};",
            "font-weight:700;" if entry.bold else "",
            entry.shade and f"background:{css(entry.shade)};",
            "text-decoration:line-through;" if entry.struck else "",
        )
        style = f' style="{"".join(rules)}"'
    if in_full(entry) != shown(entry):
        style += f' title="{escape(in_full(entry))}"'
    return f"<{tag}{style}>{text}</{tag}>" if text else f"<td{style}></td>"


def formulas(lines: Iterable[str]) -> str:
    return "".join(f"<div class=dm-formula>{mathml(line)}</div>" for line in lines)


def heading(title: str, legend: Sequence[Key] = ()) -> str:
    keys = "".join(f"<span>{_swatch(key.colour, key.shape)}{escape(key.text)}</span>" for key in legend)
    return (f"<b>{escape(title)}</b>" if title else "") + keys


@lru_cache(maxsize=512)
def _swatch(colour: str, shape: str) -> str:
    paint = css(colour)
    if shape in ("line", "dash"):
        dash = ";stroke-dasharray:3 2" if shape == "dash" else ""
        inside = f'<path d="M-7,0H7" style="stroke:{paint};stroke-width:2.5{dash}"/>'
    else:
        style = f"fill:none;stroke:{paint};stroke-width:1.5" if shape.endswith("-open") else f"fill:{paint}"
        inside = f'<path d="{symbol("square", 13) if shape == "area" else symbol(shape, 9)}" style="{style}"/>'
    return f'<svg viewBox="-7 -7 14 14" aria-hidden="true">{inside}</svg>'
