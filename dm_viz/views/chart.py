"""A quantity followed through a run, and bars for comparing a few values."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dm_core.steps import Floats
from dm_viz.text.numbers import is_dust, measured, num
from dm_viz.text.words import Words
from dm_viz.views.colours import tint
from dm_viz.views.marks import HEAD, STRIP, Areas, Axis, Box, Key, Labels, Lines, Mark, Plot, Points
from dm_viz.views.shapes import boxes, clipped, midpoints, spots, text_width

_SERIES = ("accent", "c1", "c2", "c3")


class Progress:
    """Lines over a common x, such as the round. Only the part that has happened is drawn."""

    def __init__(
        self,
        title: str,
        x: ArrayLike,
        y: ArrayLike | Mapping[str, ArrayLike],
        box: Box = STRIP,
        *,
        from_zero: bool = True,
        latest: bool = True,
        id: str = "progress",
        name_x: Callable[[float], str] = num,
    ) -> None:
        """Several lines are given by name. With `latest`, the legend gives each one's latest value.

        `name_x` writes an x on the axis, such as "round 2", which says what the axis is and takes no room.
        """
        self.title, self.box, self.id, self.latest, self.name_x = title, box, id, latest, name_x
        self.x = np.asarray(x, dtype=float)
        named = y if isinstance(y, Mapping) else {"": y}
        self.series = {
            name: np.column_stack([self.x, np.asarray(values, dtype=float)]) for name, values in named.items()
        }
        values = np.concatenate([xy[:, 1] for xy in self.series.values()])
        values = np.append(values[np.abs(values) < 1e150], [0.0] if from_zero else [])
        low, high = (values.min(), values.max()) if len(values) else (0, 1)
        if is_dust(low) and is_dust(high):
            low = high = 0
        first, last = (self.x.min(), self.x.max()) if len(self.x) else (0, 1)
        tall, wide = high - low or abs(high) or 1, last - first or 1
        across = ticks(first, last, box.width // (70 if name_x is num else 95), whole=True)
        margin = wide * (0.04 if name_x is num else 26 / (box.width - 112))
        self.axes = (
            Axis(first - margin, last + margin, ticks=across if name_x is num else {at: name_x(at) for at in across}),
            Axis(low - 0.12 * tall, high + 0.12 * tall, ticks=ticks(low, high, max(2, box.height // 38))),
        )
        self._plots: dict[int, Plot] = {}

    def plot(self, upto: float = np.inf) -> Plot:
        """The values whose x is at most `upto`."""
        count = int(np.searchsorted(self.x, upto, side="right"))
        if count not in self._plots:
            self._plots = {count: self._plot(count)}
        return self._plots[count]

    def _plot(self, count: int) -> Plot:
        marks: list[Mark] = []
        legend = []
        pitch = np.diff(self.x).min(initial=np.inf) * self.box.width / (self.axes[0].high - self.axes[0].low)
        look: dict[str, Any] = {"size": 3, "edge_width": 0} if pitch < 9 and len(self.x) <= 40 else {"size": 7}
        for (name, whole), tone in zip(self.series.items(), _SERIES, strict=False):
            xy = whole[:count]
            dots = xy if len(self.x) <= 40 else xy[-1:]
            hover = [f"{self.name_x(x)}: {num(y, 4)}" for x, y in dots.tolist()]
            marks += [Lines(f"line-{tone}", xy, tone, width=2), Points(f"dots-{tone}", dots, tone, **look, hover=hover)]
            latest = num(xy[-1, 1]) if count and self.latest else ""
            if name or latest:
                legend.append(Key(f"{name} {latest}".strip(), tone, "line"))
        return Plot(self.id, self.box, marks, self.axes, title=self.title, legend=legend)


def round_name(say: Words) -> Callable[[float], str]:
    """For `name_x`: the lesson's own word for a round."""
    return lambda n: say("round", n=int(n))


def ticks(low: float, high: float, most: int, whole: bool = False) -> dict[float, str]:
    """Round values between low and high, in about `most` intervals."""
    rough = (high - low) / most
    if not rough > 1e-12 * abs(high):
        return {float(low): _short(low)}
    unit = 10 ** np.floor(np.log10(rough))
    step = max(min(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.8), float(whole))
    values = np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1) * step
    return {float(value): _short(value) for value in values}


def upright_axis(low: float, high: float, title: str) -> Axis:
    """A y-axis whose figures leave room for its title. Long ones are shifted or scaled, and the title says how."""
    marks = np.array(list(ticks(low, high, 6)))
    if len(marks) < 2:
        return Axis(low, high, title)
    size, step = np.abs(marks).max(), marks[1] - marks[0]
    is_far = size > 100 * step
    # Plotly shortens thousands and millions by itself.
    if _are_short(marks) or (1 <= size < 1e9 and not is_far):
        return Axis(low, high, title)
    figures = marks
    if is_far:
        coarse = 10 ** np.ceil(np.log10(high - low))
        origin = np.trunc(marks[np.abs(marks).argmin()] / coarse) * coarse
        fine = 10 ** np.floor(np.log10(1.5 * step))
        figures = np.round((marks - origin) / fine) * fine
        title = f"{title} {'−' if origin > 0 else '+'} {_plain(abs(origin), 14)}"
    if not _are_short(figures):
        unit = 10 ** np.floor(np.log10(np.abs(figures).max()))
        figures, title = figures / unit, f"{f'({title})' if is_far else title} / {_plain(unit)}"
    return Axis(low, high, title, dict(zip(marks.tolist(), map(num, figures), strict=True)))


def _are_short(figures: Floats) -> bool:
    texts = [_plain(abs(figure), 14) for figure in figures]
    return all(len(text) <= 5 and "e" not in text for text in texts)


def _plain(value: float, digits: int = 6) -> str:
    return f"{value:.{digits}g}".replace("-", "−")


def _short(value: float) -> str:
    return f"{value:.2g}".replace("e+0", "e").replace("-", "−") if abs(value) >= 1e5 else num(value)


def bars(
    box: Box,
    names: Sequence[str],
    values: Sequence[float],
    *,
    title: str = "",
    lit: Collection[int] = (),
    tones: Sequence[str] = (),
    top: float = 0,
    slots: int = 0,
    id: str = "bars",
) -> Plot:
    """Horizontal bars from 0 to `top`, with room for `slots` of them. A NaN has its name and no bar yet."""
    amounts = np.asarray(values, dtype=float)
    pitch = min(26, (box.height - HEAD - 2) / max(slots, len(names), 1))
    size = float(np.clip(pitch - 3, 9, 13))
    left = min(box.width * 0.36, 12 + max((text_width(name, size) for name in names), default=0))
    y = midpoints(HEAD, pitch, len(names))
    known = np.nan_to_num(amounts).clip(0)
    ends = left + np.maximum(1.5, (box.width - left - 56) * (known / (top or known.max(initial=0) or 1)).clip(0, 1))
    fills = np.array(
        tones or ["focus" if at in lit else tint("accent", 0.55) for at in range(len(names))], dtype=object
    )
    marks: list[Mark] = []
    for at, fill in enumerate(dict.fromkeys(fills)):
        these = (fills == fill) & ~np.isnan(amounts)
        marks.append(
            Areas(f"bars{at}", boxes(left, y[these] - 0.34 * pitch, ends[these], y[these] + 0.34 * pitch), fill)
        )
    figures = [
        "" if np.isnan(value) else num(value) if value.is_integer() else measured(value) for value in amounts.tolist()
    ]
    shown = [clipped(name, left - 8, size) for name in names]
    marks += [
        Labels("names", spots(left - 6, y), shown, size=size, align="right"),
        Labels("values", spots(ends + 5, y), figures, size=size, align="left"),
    ]
    return Plot(id, box, marks, title=title)
