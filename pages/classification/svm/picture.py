"""A support vector machine as a margin that shifts with each pair, and the parabola that the pair climbs."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dm_core.classification.svm import Clipped, Ended, Paired, Solved, Started, Updated
from dm_core.classification.svm_model import Consulted, Lifted, Machine, Voted, predict
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import num
from dm_viz.views.chart import Progress, ticks
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import STAGE, STRIP, Areas, Axis, Key, Labels, Lines, Mark, Panel, Plot, Points
from dm_viz.views.plane import Plane
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import boxes, joined, segments, stacked

from .view import SvmView, is_flat

HOVERED = 30
"""Up to this many rows give their α and f on hover while training; more only at the end."""
CAMERAS = {"flat": (-0.45, 0.75, 0), "raised": (-0.45, 0.33, 165), "side": (0, 0, 245)}
"""For each stage of the lift: the turn and the tilt in radians, and the pixels of the greatest height."""
WIRES = 43
STEMS = 200


class SvmPicture(Picture[SvmView]):
    def set_up(self) -> None:
        self.plane = Plane(self.job.samples, self.say)
        self.ringed = Plane(self.job.samples, self.say)
        """Places names as if the points were as large as their rings."""
        self.ringed.size += 16
        self.mesh = Mesh(self.plane, 10)
        self.charts = {end.machine.problem: self._chart(end) for end in self.view.every(Ended)}

    @for_step
    def started(self, step: Started) -> Sequence[Panel]:
        return self._training(step.machine), self.charts[step.machine.problem].plot(0)

    @for_step
    def paired(self, step: Paired) -> Sequence[Panel]:
        return self._before_update(step), self.charts[step.machine.problem].plot(step.round - 1)

    @for_step
    def solved(self, step: Solved | Clipped) -> Sequence[Panel]:
        return self._before_update(step), self._parabola(step)

    @for_step
    def updated(self, step: Updated) -> Sequence[Panel]:
        return self._training(step.machine, self._pair(step)), self.charts[step.machine.problem].plot(step.round)

    @for_step
    def ended(self, step: Ended) -> Sequence[Panel]:
        return self._training(step.machine), self.charts[step.machine.problem].plot()

    @for_step
    def lifted(self, step: Lifted) -> Sequence[Panel]:
        return (lift(step, self.plane, self.mesh),)

    @for_step
    def evaluated(self, step: Evaluated) -> Sequence[Panel]:
        return self._trained(self.view.model)

    @for_step
    def consulted(self, step: Consulted) -> Sequence[Panel]:
        return self._trained([step.machine], step.winner)

    @for_step
    def voted(self, step: Voted) -> Sequence[Panel]:
        return self._trained(self.view.model, step.prediction)

    def _training(self, machine: Machine, pair: Sequence[Mark] = (), keys: Sequence[Key] = ()) -> Plot:
        marks = [*self._margin(machine), *self._rows([machine], is_still=not pair)]
        legend = [*self.plane.legend[: len(self.view.classes)], *self._keys(marks), *keys]
        return self.plane.plot(*marks, self.ringed.names, *pair, legend=legend)

    def _trained(self, machines: Sequence[Machine], label: int = -1) -> tuple[Plot, Plot]:
        plane, star = self.plane, self.plane.query(self.job.samples.query, label)
        under = self._combined if len(machines) > 1 else self._margin(machines[0])
        marks = [*under, *self._rows(machines, is_still=True), plane.test_points]
        plot = plane.plot(*marks, self.ringed.names, star, legend=[*plane.legend, *self._keys(marks)])
        return plot, self.charts[machines[-1].problem].plot()

    def _keys(self, marks: Sequence[Mark]) -> list[Key]:
        keys = [Key(self.say("support"), "ink", "circle-open")]
        if any(mark.id == "slack" and len(mark.xy) for mark in marks):
            keys.append(Key(self.say("slack"), "bad", "line"))
        return keys

    def _pair(self, step: Paired) -> list[Mark]:
        plane, xy = self.plane, self.plane.xy[step.machine.problem.rows[step.pair.rows]]
        left = xy - plane.per_pixel * (plane.size / 2 + 19, 0)
        names = Labels("pair-names", left, ("i", "j"), size=16, bold=True, halo=True)
        return [Lines("pair", xy, "focus", width=2, dash="dash"), plane.ring(xy, size=plane.size + 18), names]

    def _before_update(self, step: Paired) -> Plot:
        """The legend gives what the update starts from, in sight while the working is hidden by a question."""
        machine = step.machine
        keys = [
            Key(f"{name}: α = {num(machine.alpha[row])}, f = {num(machine.values[row])}", "focus", "circle-open")
            for name, row in zip("ij", step.pair.rows, strict=True)
        ]
        return self._training(machine, self._pair(step), keys if len(self.view.classes) == 2 else ())

    def _margin(self, machine: Machine) -> list[Mark]:
        """Each side in its class's colour, paler within the margin; then f = ±1, f = 0, and the slack."""
        if not len(machine.support):
            return []
        mesh, plane, problem = self.mesh, self.plane, machine.problem
        values = machine.decide(mesh.points)
        negative, positive = map(colour, problem.classes)
        if is_flat(machine):
            # What is left of w is rounding, whose contours would mean nothing.
            return [*mesh.bands(values, (0.01,), positive, "up"), *mesh.bands(-values, (0.01,), negative, "down")]
        bands = [*mesh.bands(values, (0, 1), positive, "up"), *mesh.bands(-values, (0, 1), negative, "down")]
        edges = joined([mesh.contour(values, 1), mesh.contour(values, -1)])
        marks: list[Mark] = [*bands, Lines("margin", edges, "soft", width=1.2, dash="dash"), mesh.boundary(values)]
        if problem.kernel.is_linear and plane.is_whole:
            inside = (machine.slack > 0.01) & (machine.alpha > 0)
            owed = problem.x[inside] + np.outer((problem.y * machine.slack)[inside] / machine.norm**2, machine.w)
            marks.append(Lines("slack", segments(plane.at(problem.x[inside]), plane.at(owed)), tint("bad", 0.7)))
        return marks

    def _rows(self, machines: Sequence[Machine], is_still: bool) -> list[Mark]:
        """Rows of other classes fade. A support vector has a ring, which is larger for a larger α."""
        plane, labels = self.plane, self.job.samples.y
        alpha, used = np.zeros(len(labels)), np.zeros(len(labels), dtype=bool)
        for machine in machines:
            rows = machine.problem.rows
            alpha[rows], used[rows] = np.maximum(alpha[rows], machine.alpha), True
        hover = None
        if len(machines) == 1 and (is_still or len(labels) <= HOVERED):
            hover = np.array(plane.described, dtype=object)
            figures = zip(machine.alpha.tolist(), machine.values.tolist(), strict=True)
            hover[machine.problem.rows] += [f"\nα = {num(a)}, f = {num(f)}" for a, f in figures]
        support = alpha > 0
        size = plane.size + 5 + 7 * np.sqrt(alpha[support] / (alpha.max() or 1))
        rings = Points("support", plane.xy[support], tint("paper", 0), size=size.round(), edge="ink", edge_width=1.2)
        return [rings, plane.points(labels, opacity=1 if used.all() else np.where(used, 1, 0.15), hover=hover)]

    @cached_property
    def _combined(self) -> list[Areas]:
        mesh, classes = Mesh(self.plane, 6), len(self.view.classes)
        return mesh.regions(predict(self.view.model, classes, mesh.points), classes)

    def _chart(self, end: Ended) -> Progress:
        own = (step for step in self.view.updates if step.machine.problem is end.machine.problem)
        points = {0: 0.0} | {step.round: step.machine.objective for step in own} | {end.updates: end.machine.objective}
        versus = f" · {self.view.versus(end.machine)}" if len(self.view.model) > 1 else ""
        return Progress(self.say("objective") + versus, list(points), list(points.values()))

    def _parabola(self, step: Solved | Clipped) -> Plot:
        """What W gains as α_j moves and α_i follows, with the stretch that the bounds allow."""
        machine, move, (i, j) = step.machine, step.move, step.pair.rows
        old, is_clipped = machine.alpha[j], isinstance(step, Clipped)
        slope = machine.problem.y[j] * (machine.errors[i] - machine.errors[j])

        def curve(alphas: Floats) -> Floats:
            return np.column_stack([alphas, (alphas - old) * (slope - step.pair.etas[j] * (alphas - old) / 2)])

        peak = move.wanted if np.isfinite(move.wanted) else move.alpha_j
        xy = curve(old + (peak - old) * np.linspace(-0.25, 2.1, 48))
        (left, bottom), (right, top) = xy.min(axis=0), xy.max(axis=0)
        stops = curve(np.array([old, move.alpha_j if is_clipped else peak]))
        marks: list[Mark] = []
        legend = [
            Key(self.say("parabola.now", value=old), "soft"),
            Key(self.say("parabola.best", value=move.wanted), "accent", "line"),
        ]
        if is_clipped:
            allowed = boxes(max(move.low, left), bottom, min(move.high, right), 1.6 * top)
            marks.append(Areas("allowed", allowed, tint("good", 0.15)))
            legend.append(Key(self.say("parabola.allowed", low=move.low, high=move.high), "good", "area"))
        above = stops[1:] + np.array([0, 0.38 * top])
        marks.append(Lines("gain", xy, "accent", width=2))
        marks.append(Points("stops", stops, ["soft", "focus"], size=12, glide=is_clipped))
        marks.append(Labels("value", above, [num(stops[1, 0])], bold=True, glide=is_clipped))
        axes = Axis(left, right, ticks=ticks(left, right, 7)), Axis(bottom, 1.6 * top, ticks={})
        return Plot("parabola", STRIP, marks, axes, title=self.say("parabola"), legend=legend)


def lift(step: Lifted, plane: Plane, mesh: Mesh) -> Plot:
    """The rows lifted off their plane, where a flat sheet parts them: three dimensions, projected onto the stage.

    Every mark has the same points at each stage, so the player glides from one to the next.
    """
    say, machine, samples = plane.say, step.machine, plane.samples
    turn, tilt, rise = CAMERAS[step.stage]
    heights = machine.values
    pad = 14 * plane.per_pixel
    low, high = plane.xy.min(axis=0) - pad, plane.xy.max(axis=0) + pad
    grid = np.stack(np.meshgrid(*np.linspace(low, high, WIRES).T), axis=2)
    wires = stacked(np.concatenate([grid[::3], grid.transpose(1, 0, 2)[::3]]))
    surface = machine.decide(plane.lift(np.nan_to_num(wires)))
    # A polynomial soars in the corners, so the surface may set the scale only up to a point.
    tallest = np.clip(np.abs(surface).max(), np.abs(heights).max(), 1.6 * np.abs(heights).max()) or 1

    def seen(xy: Floats, height: Floats | float = 0) -> Floats:
        x, y = (220 * (2 * (xy - low) / (high - low) - 1)).T
        across, away = x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)
        return np.column_stack([330 + across, 290 - away * np.sin(tilt) - rise * height / tallest])

    corners = np.array([low, (high[0], low[1]), high, (low[0], high[1]), low])
    sheet = Areas("sheet", seen(corners), tint("faint", 0.28), edge="soft", edge_width=1.5, glide=True)

    def side(name: str, sign: int, label: int) -> list[Mark]:
        these = (heights >= 0) == (sign > 0)
        y, names = samples.y[these], np.array(samples.names, dtype=object)[these]
        at, hover = seen(plane.xy, heights)[these], [f"f = {num(height)}" for height in heights[these].tolist()]
        points = Points(name, at, size=plane.size, names=names, hover=hover, glide=True).by_label(y)
        if plane.is_whole:
            own = np.maximum(sign * surface, 0)
            shown = (np.convolve(own, np.ones(3), "same") > 0) & (own <= tallest)
            xy = seen(wires, np.where(shown, sign * own, np.nan))
            return [Lines(f"{name}-wires", xy, tint(colour(label), 0.35 if rise else 0), width=1, glide=True), points]
        if len(heights) <= STEMS:
            return [Lines(f"{name}-stems", segments(seen(plane.xy[these]), at), "faint", width=1, glide=True), points]
        return [points]

    cut = mesh.contour(machine.decide(mesh.points))
    cut = np.where(((cut >= low) & (cut <= high)).all(axis=1, keepdims=True), cut, np.nan)
    boundary = Lines("cut", seen(cut), tint("ink", 1 if rise else 0), width=2, glide=True)
    negative, positive = machine.problem.classes
    marks = [*side("under", -1, negative), sheet, boundary, *side("over", 1, positive)]
    levels = np.array([1, 0, -1] if step.stage == "side" and tallest >= 1 else [0])
    ends = seen(np.tile(corners[1], (len(levels), 1)), levels.astype(float))
    if len(levels) > 1:
        marks.append(Lines("margins", segments(ends[::2] - [440, 0], ends[::2]), "soft", dash="dash"))
    if rise:
        texts = [f"f = {num(level)}" for level in levels]
        marks.append(Labels("levels", ends + np.array([8, 0]), texts, "soft", align="left", halo=True))
    return Plot("lift", STAGE, marks, title=say(f"lift.{step.stage}"), legend=plane.legend[:2])
