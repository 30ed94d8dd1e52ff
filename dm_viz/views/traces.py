"""From panels and marks to plain Plotly dictionaries. Colours keep their names until the player paints them."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from dm_core.steps import Floats
from dm_viz.views import markup
from dm_viz.views.marks import Areas, Axis, Labels, Lines, Mark, Panel, Plot, Points, Sheet, Texts, margins

Json: TypeAlias = dict[str, Any]
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "%": "&#37;", "$": "&#36;", "\n": "<br>"})
_POSITIONS = {"left": "middle right", "centre": "middle center", "right": "middle left"}


def plotly_text(text: str) -> str:
    """Text that Plotly takes for neither markup, a template nor TeX."""
    return text.translate(_ESCAPES)


class Tracer:
    """Converts the pictures of one run, reusing the work for any mark or array that it was also given last time."""

    def __init__(self) -> None:
        self._last: dict[tuple[object, ...], tuple[object, Any]] = {}

    def panels(self, panels: Sequence[Panel]) -> Json:
        return {panel.id: self._once((panel.id,), panel, self._panel) for panel in panels}

    def _once(self, key: tuple[object, ...], source: Any, convert: Callable[[Any], Any]) -> Any:
        last = self._last.get(key)
        if last is None or last[0] is not source:
            last = self._last[key] = source, convert(source)
        return last[1]

    def _panel(self, panel: Panel) -> Json:
        if isinstance(panel, Sheet):
            html = markup.table(panel.grid, panel.zoom)
            return {"box": list(panel.box), "head": markup.heading(panel.title), "html": html}
        places = _places(panel)
        traces: Json = {}
        for mark in panel.marks:
            if mark is not None and len(mark.xy):
                key = (panel.id, mark.id, places)
                traces[mark.id] = self._once(key, mark, partial(self._trace, key, places))
        return {
            "box": list(panel.box),
            "head": markup.heading(panel.title, panel.legend),
            "layout": _layout(panel),
            "traces": traces,
            "canvas": panel.canvas,
        }

    def _trace(self, key: tuple[object, ...], places: tuple[int, int], mark: Mark) -> Json:
        x, y = self._once((*key, "xy"), mark.xy, lambda xy: _rounded(xy, places))
        trace: Json = {"x": x, "y": y, "hoverinfo": "skip", "meta": {"glide": mark.glide}}
        match mark:
            case Lines():
                trace |= {"mode": "lines", "line": _line(mark.colour, mark.width, mark.dash)}
            case Areas():
                line = _line(mark.edge, mark.edge_width, mark.dash)
                trace |= {"mode": "lines", "line": line, "fill": "toself", "fillcolor": mark.colour}
            case Labels():
                font = {"color": _each(mark.colour), "size": mark.size, "weight": 700 if mark.bold else 400}
                text = self._once((*key, "text"), mark.text, _escaped)
                trace |= {"mode": "text", "text": text, "textfont": font, "textposition": _POSITIONS[mark.align]}
                trace["meta"]["halo"] = mark.halo
            case Points():
                trace |= {"mode": "markers", "marker": _marker(mark)}
                trace["meta"]["drag"] = mark.drag
                self._add_hover(key, mark, trace)
        return trace

    def _add_hover(self, key: tuple[object, ...], mark: Points, trace: Json) -> None:
        lines = []
        if mark.names is not None:
            trace["customdata"] = self._once((*key, "names"), mark.names, _escaped)
            lines.append("<b>%{customdata}</b>")
        if mark.hover is not None:
            trace["hovertext"] = self._once((*key, "hover"), mark.hover, _escaped)
            lines.append("%{hovertext}")
        if lines:
            trace |= {"hoverinfo": "all", "hovertemplate": "<br>".join(lines) + "<extra></extra>"}


def _places(plot: Plot) -> tuple[int, int]:
    """Enough decimals on each axis for a fraction of a pixel."""
    if plot.axes is None:
        return 1, 1
    x, y = (min(300, 3 - math.floor(math.log10(abs(axis.high - axis.low) or 1) - 0.5)) for axis in plot.axes)
    return x, y


def _rounded(xy: Floats, places: tuple[int, int]) -> tuple[Floats, Floats]:
    # Rounding multiplies by 10^places, which must not overflow.
    far = np.array([10.0 ** min(150, 305 - digits) for digits in places])
    x, y = np.maximum(np.minimum(xy, far), -far).T
    return x.round(places[0]), y.round(places[1])


def _escaped(texts: Texts) -> Any:
    """Never empty: Plotly removes an empty label's element, and does not make it again when the label gets text."""
    return np.array([text.translate(_ESCAPES) or "\u00a0" for text in texts], dtype=object)


def _each(value: str | Texts) -> Any:
    return value if isinstance(value, str) else np.asarray(value, dtype=object)


def _amount(value: float | Floats) -> Any:
    return value.astype(float).round(2) if isinstance(value, np.ndarray) else float(value)


def _line(colour: str, width: float, dash: str) -> Json:
    return {"color": colour, "width": round(float(width), 2), "dash": dash, "simplify": False}


def _enlarged(shape: str | Texts) -> float | Floats:
    """Plotly's triangles look far smaller than its other shapes."""
    if isinstance(shape, str):
        return 1.35 if shape.startswith("triangle") else 1
    small = {name for name in set(shape) if name.startswith("triangle")}
    return np.array([1.35 if name in small else 1 for name in shape]) if small else 1


def _marker(mark: Points) -> Json:
    return {
        "color": _each(mark.colour),
        "symbol": _each(mark.shape),
        "size": _amount(mark.size * _enlarged(mark.shape)),
        "opacity": _amount(mark.opacity),
        "line": {"color": _each(mark.edge), "width": mark.edge_width},
    }


def _layout(plot: Plot) -> Json:
    width, height = plot.box.width, plot.box.height
    if plot.axes is None:
        sides = (0, 0, 0, 0)
        x: Json = {"range": [0, width], "visible": False}
        y: Json = {"range": [height, 0], "visible": False}
    else:
        sides = margins(plot.axes[0].title)
        x, y = map(_axis, plot.axes)
    return {"width": width, "height": height, "margin": dict(zip("ltrb", sides, strict=True)), "xaxis": x, "yaxis": y}


def _axis(axis: Axis) -> Json:
    spec: Json = {
        "range": [float(axis.low), float(axis.high)],
        "title": {"text": plotly_text(axis.title), "standoff": 4},
    }
    if axis.ticks is not None:
        spec |= {"tickvals": list(map(float, axis.ticks)), "ticktext": list(map(plotly_text, axis.ticks.values()))}
    return spec
