"""A self-organising map twice over: as a net among the data, and as its own flat grid."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.som import Competed, Finished, Net, Pulled, Started, Swept, places
from dm_core.steps import Floats, Step
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, by_feature, by_row, figures
from dm_viz.lesson.view import View
from dm_viz.text.numbers import fixed, num, point
from dm_viz.views.chart import Progress, round_name
from dm_viz.views.colours import colour, colours, mix, shapes, tint
from dm_viz.views.marks import HEAD, Axis, Box, Key, Labels, Lines, Mark, Panel, Plot, Points
from dm_viz.views.plane import Plane
from dm_viz.views.shapes import NOWHERE, clipped, segments, stacked

from .questions import Questions
from .settings import GRID, NEIGHBOURHOOD
from .working import FEW, Working

SPACE, LATTICE, HEIGHTS = Box(0, 0, 456, 430), Box(462, 0, 198, 212), Box(462, 216, 198, 214)
ERROR, SCHEDULE = Box(0, 432, 330, 118), Box(334, 432, 326, 118)
WHEEL = ("c0", "c2", "c1", "c3", "c0")
CHAIN = 8
"""A chain of more units than this is folded to fit its panel."""


def unit_colours(grid: tuple[int, int]) -> list[str]:
    """Neighbours on the grid have like colours: along a chain, or around the middle of a sheet."""
    spots = places(grid)
    if len(spots) <= FEW:
        return list(colours(np.arange(len(spots))))
    turns = np.linspace(0, 2.99, len(spots))
    if min(grid) > 1:
        turns = np.arctan2(*(spots - spots.mean(axis=0)).T) / np.pi * 2 % 4
    return [mix(WHEEL[int(turn) + 1], WHEEL[int(turn)], round(turn % 1, 1)) for turn in turns]


class Lattice:
    """The units laid out flat, in a panel's pixels."""

    def __init__(self, grid: tuple[int, int]) -> None:
        self.grid, cells = grid, places(grid)
        if min(grid) == 1 and len(cells) > CHAIN:
            across = int(np.ceil(len(cells) ** 0.5))
            row, column = np.divmod(np.arange(len(cells)), across)
            cells = np.column_stack([row, np.where(row % 2, across - 1 - column, column)]).astype(float)
        room, extent = np.array([LATTICE.width - 8, LATTICE.height - HEAD - 4]), cells.max(axis=0)[::-1] + 1
        self.pitch = float(min(64, *(room / extent)))
        self.xy: Floats = (4, HEAD + 2) + room / 2 + (cells[:, ::-1] + 0.5 - extent / 2) * self.pitch
        self.threads = Lines("threads", self.net(self.xy), "faint")

    def net(self, xy: Floats) -> Floats:
        """Lines through the units (u, 2), along each row and each column."""
        rows = xy.reshape(*self.grid, 2)
        return np.vstack([NOWHERE, *(stacked(lines) for lines in (rows, rows.swapaxes(0, 1)) if lines.shape[1] > 1)])


class MapView(View[Finished]):
    def set_up(self) -> None:
        say, samples, start = self.say, self.job.samples, self.steps[0]
        assert isinstance(start, Started)
        self.start, self.lattice, self.tones = start.weights, Lattice(self.job[GRID]), unit_colours(self.job[GRID])
        self.is_few = len(self.start) <= FEW
        self.plane = Plane(samples, say, SPACE, include=self.start)
        self.working: Working = Working(self.job, self.steps, self.start)
        self.questions: Questions = Questions(self.working, self.model)
        self.grey = self.plane.points(np.full(len(samples.x), -1))
        epochs = [step for step in self.steps if isinstance(step, Swept) and step.round]
        self.surveys: list[Started | Swept] = [start, *epochs]
        rounds = [step.round for step in self.surveys]
        schedule = {say("rate"): [step.rate for step in epochs], say("radius"): [step.radius for step in epochs]}
        if self.job[NEIGHBOURHOOD] == "winner":
            del schedule[say("radius")]
        self.charts = (
            Progress(say("error"), rounds, [step.error for step in self.surveys], ERROR, name_x=round_name(say)),
            Progress("", rounds[1:], schedule, SCHEDULE, id="schedule", name_x=round_name(say)),
        )
        self._heights: dict[Step, Plot] = {}

    def picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Net)
        survey = [past for past in self.surveys if self.index[past] <= self.index[step]][-1]
        measured = step if isinstance(step, Swept) else survey
        if measured not in self._heights:
            self._heights[measured] = self._u_matrix(measured)
        # A few vectors of a few features can all be seen whole, where a pair of axes would hide half of each.
        whole = self.is_few and len(self.plane.xy) <= 12 and 2 < self.start.shape[1] <= 12
        main = self._profiles(step) if whole else self._space(step)
        charts = self.charts[0].plot(survey.round), self.charts[1].plot(step.round or survey.round)
        return main, self._grid(step), self._heights[measured], *charts

    def _space(self, step: Net) -> Plot:
        plane, xy, names = self.plane, self.plane.at(step.weights), self.working.units
        points, reach, rings = self.grey, NOWHERE, NOWHERE
        if isinstance(step, Finished):
            labels = step.winners if self.is_few else np.zeros_like(step.winners)
            points = plane.points(labels, colour=np.array(self.tones)[step.winners], opacity=1 if self.is_few else 0.5)
        elif isinstance(step, Competed | Pulled):
            winner = step.nearest[0] if isinstance(step, Competed) else step.winner
            rings = np.array([plane.xy[step.point], xy[winner]])
            reach = segments(rings[0], xy if self.is_few and isinstance(step, Competed) else rings[1])
        # Between turns that are skipped, a trail would not start where its unit was last seen.
        trails = (
            segments(plane.at(step.previous), xy)
            if isinstance(step, Pulled) and self.working.is_worked(step)
            else NOWHERE
        )
        size = 16 if self.is_few else float(np.clip(62 / len(xy) ** 0.5, 5, 11))
        hover = [point(row) for row in step.weights.tolist()] if self.is_few or isinstance(step, Finished) else None
        return plane.plot(
            points,
            plane.names,
            Lines("trails", trails, tint("focus", 0.7), width=1.2),
            Lines("net", self.lattice.net(xy), tint("ink", 0.65), width=1.3, glide=True),
            Lines("reach", reach, "focus", width=2, dash="dash"),
            Points(
                "units",
                xy,
                self.tones,
                shape="square",
                size=size,
                edge="ink",
                names=names,
                hover=hover,
                glide=True,
                drag="weights" * isinstance(step, Started),
            ),
            plane.labels("unit-names", xy, names, self.tones) if self.is_few else None,
            plane.ring(rings, size=size + 12),
            legend=[Key(self.say("data"), "faint"), Key(self.say("units"), "c0", "square")] * plane.is_whole,
        )

    def _profiles(self, step: Net) -> Plot:
        """Each vector as a line through its value for each feature."""
        samples = self.job.samples
        x = np.arange(len(samples.features))
        rows = np.stack(np.broadcast_arrays(x, samples.x), axis=2)
        units = np.stack(np.broadcast_arrays(x, step.weights), axis=2)
        in_hand = rows[step.point] if isinstance(step, Competed | Pulled) else NOWHERE
        marks: list[Mark] = [
            Lines("rows", stacked(rows), tint("faint", 0.6), width=1),
            Lines("point", in_hand, "focus", width=4, dash="dash"),
        ]
        marks += [Lines(f"unit{j}", unit, colour(j), width=2.5, glide=True) for j, unit in enumerate(units)]
        owners, hover = np.repeat(np.arange(len(units)), len(x)), [num(value) for value in step.weights.ravel()]
        marks.append(
            Points(
                "weights", units.reshape(-1, 2), colours(owners), shape=shapes(owners), size=12, hover=hover, glide=True
            )
        )
        low, high = min(samples.x.min(), self.start.min()), max(samples.x.max(), self.start.max())
        pad = 0.08 * (high - low) or 1
        ticks = {float(at): clipped(feature.title, 380 / len(x)) for at, feature in enumerate(samples.features)}
        legend = [Key(name, colour(j), "line") for j, name in enumerate(self.working.units)]
        legend += [Key(self.say("data"), "faint", "line"), Key(self.say("in-hand"), "focus", "dash")]
        return Plot(
            "profiles",
            SPACE,
            marks,
            (Axis(-0.3, len(x) - 0.7, ticks=ticks), Axis(low - pad, high + pad)),
            legend=legend,
        )

    def _grid(self, step: Net) -> Plot:
        """A unit's area is its share of the pull, or after an epoch the number of points that it wins."""
        lattice, key, winner = self.lattice, "grid", []
        amounts, figures = np.full(len(self.start), 0.3), list(self.working.units)
        if isinstance(step, Pulled):
            key, amounts, winner = "grid.pulls", step.pulls, [step.winner]
            figures = [fixed(pull, 2) for pull in step.pulls[:FEW]]
        elif isinstance(step, Swept):
            wins = np.bincount(step.winners, minlength=len(amounts))
            key, amounts, figures = "grid.wins", wins / wins.max(), [str(count) for count in wins[:FEW]]
        elif isinstance(step, Competed):
            winner = step.nearest[:1].tolist()
        sizes = np.maximum(min(6, lattice.pitch / 4), 0.8 * lattice.pitch * np.sqrt(np.abs(amounts))).round()
        outlines = np.where(amounts < -0.005, "square-open", "square")
        marks: list[Mark] = [
            lattice.threads,
            Points("cells", lattice.xy, self.tones, shape=outlines, size=sizes, names=self.working.units),
            Points("winner", lattice.xy[winner], "focus", shape="square-open", size=lattice.pitch, edge_width=2.5),
        ]
        if self.is_few:
            marks.append(
                Labels(
                    "figures",
                    lattice.xy + np.array([0, lattice.pitch / 2 + 8]) * (lattice.grid[0] == 1),
                    figures,
                    halo=True,
                )
            )
        return Plot("grid", LATTICE, marks, title=self.say(key))

    def _u_matrix(self, step: Started | Swept) -> Plot:
        lattice, heights = self.lattice, step.heights
        deepest = 0.35 if self.is_few else 0.8
        shades = [mix("ink", "panel", round(deepest * share, 2)) for share in (heights / (heights.max() or 1)) ** 2]
        hover = [num(height) for height in heights]
        marks: list[Mark] = [
            lattice.threads,
            Points(
                "heights",
                lattice.xy,
                shades,
                shape="square",
                size=lattice.pitch - 1,
                edge_width=0,
                names=self.working.units,
                hover=hover,
            ),
        ]
        if self.is_few:
            marks.append(Labels("figures", lattice.xy, [num(height, 2) for height in heights]))
        when = "heights.end" if isinstance(step, Finished) else "heights" if step.round else "heights.start"
        title = self.say(when, t=step.round)
        return Plot("heights", HEIGHTS, marks, title=title)

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def result(self) -> Mapping[str, object]:
        end = self.model
        return {
            "labels": end.winners,
            "weights": end.weights,
            "quantisation_error": end.error,
            "u_matrix": end.heights.reshape(self.job[GRID]),
        }

    def tables(self) -> list[Rows]:
        job, end, units, title = self.job, self.model, self.working.units, self.say("result.unit")
        return [
            by_row((title, [units[j] for j in end.winners])),
            by_feature(job, title, units, end.weights, (self.say("result.u_matrix"), end.heights)),
            figures(job, quantisation=end.error),
        ]

    def scores(self) -> Mapping[str, str]:
        return {self.say("error"): num(self.model.error), self.say("twisted"): str(self.model.twisted)}

    def handles(self) -> Mapping[str, Floats]:
        return {"weights": self.job.samples.unscaled(self.start)}
