"""A self-organising map twice over: as a net among the data, and as its own flat grid."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from dm_core.clustering.som import Competed, Decayed, Ended, Net, Pulled, Started, Surveyed, Swept, places
from dm_core.steps import Floats, Ints
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import fixed, num, point
from dm_viz.views.chart import Progress, round_name
from dm_viz.views.colours import colour, colours, mix, tint
from dm_viz.views.marks import HEAD, Axis, Box, Key, Labels, Lines, Mark, Panel, Plot, Points
from dm_viz.views.plane import Plane
from dm_viz.views.shapes import NOWHERE, clipped, segments, stacked

from .settings import GRID, has_radius
from .view import FEW_UNITS, MapView

SPACE, FLAT, HEIGHTS = Box(0, 0, 456, 430), Box(462, 0, 198, 212), Box(462, 216, 198, 214)
ERROR, SCHEDULE = Box(0, 432, 330, 118), Box(334, 432, 326, 118)
WHEEL = ("c0", "c2", "c1", "c3", "c0")
CHAIN = 8
"""A chain of more units than this is folded to fit its panel."""


def unit_colours(grid: tuple[int, int]) -> list[str]:
    """Neighbours on the grid have like colours: along a chain, or around the middle of a sheet."""
    spots = places(grid)
    if len(spots) <= FEW_UNITS:
        return list(colours(np.arange(len(spots))))
    turns = np.linspace(0, 2.99, len(spots))
    if min(grid) > 1:
        turns = np.arctan2(*(spots - spots.mean(axis=0)).T) / np.pi * 2 % 4
    return [mix(WHEEL[int(turn) + 1], WHEEL[int(turn)], round(turn % 1, 1)) for turn in turns]


def laid_flat(grid: tuple[int, int]) -> tuple[Floats, float]:
    """The units' places (u, 2) in a panel's pixels, and the gap between neighbours."""
    cells = places(grid)
    if min(grid) == 1 and len(cells) > CHAIN:
        across = int(np.ceil(len(cells) ** 0.5))
        row, column = np.divmod(np.arange(len(cells)), across)
        cells = np.column_stack([row, np.where(row % 2, across - 1 - column, column)]).astype(float)
    room, extent = np.array([FLAT.width - 8, FLAT.height - HEAD - 4]), cells.max(axis=0)[::-1] + 1
    pitch = float(min(64, *(room / extent)))
    return (4, HEAD + 2) + room / 2 + (cells[:, ::-1] + 0.5 - extent / 2) * pitch, pitch


class MapPicture(Picture[MapView]):
    def set_up(self) -> None:
        say, self.units, self.is_few = self.say, self.view.units, self.view.is_few
        self.tones = unit_colours(self.job[GRID])
        self.flat, self.pitch = laid_flat(self.job[GRID])
        self.threads = Lines("threads", self._net(self.flat), "faint")
        self.plane = Plane(self.job.samples, say, SPACE, include=self.view.start)
        self.grey = self.plane.points(np.full(len(self.names), -1))
        self.surveys = [step for step in self.steps if isinstance(step, Started | Swept)]
        epochs, rounds = self.view.every(Swept), [step.round for step in self.surveys]
        schedule = {say("rate"): [step.rate for step in epochs]}
        if has_radius(self.job):
            schedule[say("radius")] = [step.radius for step in epochs]
        errors = [step.error for step in self.surveys]
        self.errors = Progress(say("error"), rounds, errors, ERROR, name_x=round_name(say))
        self.schedule = Progress("", rounds[1:], schedule, SCHEDULE, id="schedule", name_x=round_name(say))
        self.heights = cache(self._heights)

    def handles(self) -> Mapping[str, Floats]:
        return {"weights": self.job.samples.unscaled(self.view.start)}

    @for_step
    def resting(self, step: Started | Decayed) -> Sequence[Panel]:
        return self._panels(step, self._main(step), self._grid())

    @for_step
    def competed(self, step: Competed) -> Sequence[Panel]:
        xy, winner = self.plane.at(step.weights), step.nearest[0]
        main = self._main(step, step.point, winner, reached=xy if self.is_few else xy[winner])
        return self._panels(step, main, self._grid(winner=[winner]))

    @for_step
    def pulled(self, step: Pulled) -> Sequence[Panel]:
        xy = self.plane.at(step.weights)
        # Between turns that are skipped, a trail would not start where its unit was last seen.
        trails = segments(self.plane.at(step.previous), xy) if self.view.is_worked(step) else NOWHERE
        main = self._main(step, step.point, step.winner, reached=xy[step.winner], trails=trails)
        figures = [fixed(pull, 2) for pull in step.pulls[:FEW_UNITS]]
        return self._panels(step, main, self._grid("grid.pulls", step.pulls, figures, [step.winner]))

    @for_step
    def swept(self, step: Swept) -> Sequence[Panel]:
        return self._panels(step, self._main(step), self._wins(step))

    @for_step
    def ended(self, step: Ended) -> Sequence[Panel]:
        main, grid, _, *charts = self._panels(step, self._main(step), self._wins(step))
        return main, grid, self._u_matrix(step.heights, self.say("heights.end")), *charts

    def _panels(self, step: Net, main: Plot, grid: Plot) -> list[Panel]:
        survey = self.view.up_to(step, self.surveys)[-1]
        charts = self.errors.plot(survey.round), self.schedule.plot(step.round or survey.round)
        return [main, grid, self.heights(survey), *charts]

    def _heights(self, survey: Surveyed) -> Plot:
        return self._u_matrix(survey.heights, self.say("heights" if survey.round else "heights.start", t=survey.round))

    def _main(
        self, step: Net, row: int | None = None, winner: int = 0, reached: Floats = NOWHERE, trails: Floats = NOWHERE
    ) -> Plot:
        """In a turn, its row and its winner have rings, and the row is tied to the places `reached`."""
        # A few vectors of a few features can all be seen whole, where a pair of axes would hide half of each.
        if self.is_few and len(self.names) <= 12 and 2 < step.weights.shape[1] <= 12:
            return self._profiles(step.weights, row)
        plane, xy, rings, reach = self.plane, self.plane.at(step.weights), NOWHERE, NOWHERE
        if row is not None:
            rings, reach = np.array([plane.xy[row], xy[winner]]), segments(plane.xy[row], reached)
        size = 16 if self.is_few else float(np.clip(62 / len(xy) ** 0.5, 5, 11))
        keys = [Key(self.say("data"), "faint"), Key(self.say("units"), "c0", "square")]
        return plane.plot(
            self._coloured(step.winners) if isinstance(step, Ended) else self.grey,
            plane.names,
            Lines("trails", trails, tint("focus", 0.7), width=1.2),
            Lines("net", self._net(xy), tint("ink", 0.65), width=1.3, glide=True),
            Lines("reach", reach, "focus", width=2, dash="dash"),
            self._units(step, size),
            plane.labels("unit-names", xy, self.units, self.tones) if self.is_few else None,
            plane.ring(rings, size=size + 12),
            legend=keys if plane.is_whole else [],
        )

    def _coloured(self, winners: Ints) -> Points:
        """The rows in the colours of their winners."""
        labels, opacity = (winners, 1) if self.is_few else (np.zeros_like(winners), 0.5)
        return self.plane.points(labels, colour=np.array(self.tones)[winners], opacity=opacity)

    def _units(self, step: Net, size: float) -> Points:
        xy, tones, names = self.plane.at(step.weights), self.tones, self.units
        hover = [point(unit) for unit in step.weights.tolist()] if self.is_few or isinstance(step, Ended) else None
        drag = "weights" if isinstance(step, Started) else ""
        return Points(
            "units", xy, tones, shape="square", size=size, edge="ink", names=names, hover=hover, glide=True, drag=drag
        )

    def _net(self, xy: Floats) -> Floats:
        """Lines through the units (u, 2), along each row and each column."""
        rows = xy.reshape(*self.job[GRID], 2)
        return np.vstack([NOWHERE, *(stacked(lines) for lines in (rows, rows.swapaxes(0, 1)) if lines.shape[1] > 1)])

    def _profiles(self, weights: Floats, row: int | None) -> Plot:
        """Each vector as a line through its value for each feature."""
        samples, start, x = self.job.samples, self.view.start, np.arange(weights.shape[1])
        rows, units = (np.stack(np.broadcast_arrays(x, values), axis=2) for values in (samples.x, weights))
        xy, owners, hover = units.reshape(-1, 2), np.repeat(np.arange(len(units)), len(x)), list(map(num, weights.flat))
        marks: list[Mark] = [
            Lines("rows", stacked(rows), tint("faint", 0.6), width=1),
            Lines("point", NOWHERE if row is None else rows[row], "focus", width=4, dash="dash"),
            *(Lines(f"unit{j}", unit, colour(j), width=2.5, glide=True) for j, unit in enumerate(units)),
            Points("weights", xy, size=12, hover=hover, glide=True).by_label(owners),
        ]
        low, high = min(samples.x.min(), start.min()), max(samples.x.max(), start.max())
        pad = 0.08 * (high - low) or 1
        ticks = {float(at): clipped(feature.title, 380 / len(x)) for at, feature in enumerate(samples.features)}
        axes = Axis(-0.3, len(x) - 0.7, ticks=ticks), Axis(low - pad, high + pad)
        legend = [Key(name, colour(j), "line") for j, name in enumerate(self.units)]
        legend += [Key(self.say("data"), "faint", "line"), Key(self.say("in-hand"), "focus", "dash")]
        return Plot("profiles", SPACE, marks, axes, legend=legend)

    def _wins(self, step: Surveyed) -> Plot:
        wins = np.bincount(step.winners, minlength=len(self.units))
        return self._grid("grid.wins", wins / wins.max(), [str(count) for count in wins[:FEW_UNITS]])

    def _grid(
        self, title: str = "grid", areas: Floats | None = None, figures: Sequence[str] = (), winner: Sequence[int] = ()
    ) -> Plot:
        """A unit's area is its share of the pull, or after an epoch the number of points that it wins."""
        flat, pitch = self.flat, self.pitch
        if areas is None:
            areas, figures = np.full(len(flat), 0.3), self.units
        sizes = np.maximum(min(6, pitch / 4), 0.8 * pitch * np.sqrt(np.abs(areas))).round()
        outlines = np.where(areas < -0.005, "square-open", "square")
        drop = pitch / 2 + 8 if self.job[GRID][0] == 1 else 0
        marks: list[Mark | None] = [
            self.threads,
            Points("cells", flat, self.tones, shape=outlines, size=sizes, names=self.units),
            Points("winner", flat[list(winner)], "focus", shape="square-open", size=pitch, edge_width=2.5),
            Labels("figures", flat + np.array([0, drop]), figures, halo=True) if self.is_few else None,
        ]
        return Plot("grid", FLAT, marks, title=self.say(title))

    def _u_matrix(self, heights: Floats, title: str) -> Plot:
        deepest, flat, size = 0.35 if self.is_few else 0.8, self.flat, self.pitch - 1
        shades = [mix("ink", "panel", round(deepest * share, 2)) for share in (heights / (heights.max() or 1)) ** 2]
        hover = [num(height) for height in heights]
        cells = Points("heights", flat, shades, shape="square", size=size, edge_width=0, names=self.units, hover=hover)
        figures = Labels("figures", flat, [num(height, 2) for height in heights]) if self.is_few else None
        return Plot("heights", HEIGHTS, [self.threads, cells, figures], title=title)
