"""A support vector machine as a margin that shifts with each pair, and the parabola that the pair climbs."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from dm_core.classification.svm import Clipped, Converged, Ended, Paired, Solved, Started, Updated
from dm_core.classification.svm_model import Consulted, Lifted, Machine, Voted, predict
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Step
from dm_viz.lesson.accuracy import accuracy_result, accuracy_scores, accuracy_tables
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, by_feature, columns, figures
from dm_viz.lesson.view import View
from dm_viz.spec.common import SCALE
from dm_viz.text.numbers import num
from dm_viz.views.chart import Progress, ticks
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import STRIP, Areas, Axis, Key, Labels, Lines, Mark, Panel, Plot, Points
from dm_viz.views.plane import Plane
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import boxes, joined, segments

from .lift import lift
from .questions import Questions
from .working import Working, is_flat, is_zero

HOVERED = 30
"""Up to this many rows give their α and f on hover while training; more only at the end."""


class SvmView(View[tuple[Machine, ...]]):
    def set_up(self) -> None:
        self.plane = Plane(self.job.samples, self.say)
        self.ringed = Plane(self.job.samples, self.say)
        """Places names as if the points were as large as their rings."""
        self.ringed.size += 16
        self.mesh = Mesh(self.plane, 10)
        self.working: Working = Working(self.job, self.steps)
        self.questions: Questions = Questions(self.working, any(isinstance(step, Converged) for step in self.steps))
        self._charts: dict[tuple[int, int], Progress] = {}

    def picture(self, step: Step) -> Sequence[Panel]:
        if isinstance(step, Lifted):
            return (lift(step, self.plane, self.mesh),)
        plane, samples = self.plane, self.job.samples
        is_training = isinstance(step, Started | Paired | Ended)
        machine = step.machine if isinstance(step, Started | Paired | Ended | Consulted) else self.model[-1]
        is_combined = len(self.model) > 1 and isinstance(step, Evaluated | Voted)
        marks: list[Mark | None] = list(self._combined) if is_combined else self._margin(machine)
        marks += self._rows(self.model if is_combined else (machine,), not isinstance(step, Paired))
        marks += [None if is_training else plane.test_points, self.ringed.names]
        if isinstance(step, Paired):
            xy = plane.xy[machine.problem.rows[[step.pair.i, step.pair.j]]]
            marks += [Lines("pair", xy, "focus", width=2, dash="dash"), plane.ring(xy, size=plane.size + 18)]
            left = xy - plane.per_pixel * (plane.size / 2 + 19, 0)
            marks.append(Labels("pair-names", left, ("i", "j"), size=16, bold=True, halo=True))
        if samples.query is not None and not is_training:
            known = step.prediction if isinstance(step, Voted) else step.winner if isinstance(step, Consulted) else -1
            marks.append(plane.query(samples.query, known))
        legend = [
            *plane.legend[: len(samples.classes) + (not is_training)],
            Key(self.say("support"), "ink", "circle-open"),
        ]
        if any(mark and mark.id == "slack" and len(mark.xy) for mark in marks):
            legend.append(Key(self.say("slack"), "bad", "line"))
        if isinstance(step, Paired) and not isinstance(step, Updated) and len(samples.classes) == 2:
            legend += self._pair(step)
        if isinstance(step, Solved) and not isinstance(step, Updated):
            return plane.plot(*marks, legend=legend), self._parabola(step)
        done = step.round - (not isinstance(step, Updated)) if isinstance(step, Paired) else np.inf
        return plane.plot(*marks, legend=legend), self._chart(machine).plot(0 if isinstance(step, Started) else done)

    def _pair(self, step: Paired) -> list[Key]:
        """What the update starts from, in sight while the working is hidden by a question."""
        machine = step.machine
        return [
            Key(f"{name}: α = {num(machine.alpha[row])}, f = {num(machine.values[row])}", "focus", "circle-open")
            for name, row in (("i", step.pair.i), ("j", step.pair.j))
        ]

    def _margin(self, machine: Machine) -> list[Mark | None]:
        """Each side in its class's colour, paler within the margin; then f = ±1, f = 0, and the slack."""
        if not len(machine.support):
            return []
        mesh, plane, problem = self.mesh, self.plane, machine.problem
        values = machine.decide(mesh.points)
        negative, positive = map(colour, problem.classes)
        if is_flat(machine):
            # What is left of w is rounding, whose contours would mean nothing.
            return [*mesh.bands(values, (0.01,), positive, "up"), *mesh.bands(-values, (0.01,), negative, "down")]
        marks: list[Mark | None] = [
            *mesh.bands(values, (0, 1), positive, "up"),
            *mesh.bands(-values, (0, 1), negative, "down"),
        ]
        edges = joined([mesh.contour(values, 1), mesh.contour(values, -1)])
        marks += [Lines("margin", edges, "soft", width=1.2, dash="dash"), mesh.boundary(values)]
        if problem.kernel.name == "linear" and plane.is_whole:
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
        mesh, classes = Mesh(self.plane, 6), len(self.job.samples.classes)
        return mesh.regions(predict(self.model, classes, mesh.points), classes)

    def _chart(self, machine: Machine) -> Progress:
        pair = machine.problem.classes
        if pair not in self._charts:
            points = {0: 0.0} | {
                step.updates if isinstance(step, Ended) else step.round: step.machine.objective
                for step in self.steps
                if isinstance(step, Updated | Ended) and step.machine.problem is machine.problem
            }
            title = self.say("objective") + (f" · {self.working.versus(machine)}" if len(self.model) > 1 else "")
            self._charts[pair] = Progress(title, list(points), list(points.values()))
        return self._charts[pair]

    def _parabola(self, step: Solved) -> Plot:
        """What W gains as α_j moves and α_i follows, with the stretch that the bounds allow."""
        machine, move, (i, j) = step.machine, step.move, (step.pair.i, step.pair.j)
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
        marks.append(Lines("gain", xy, "accent", width=2))
        marks.append(Points("stops", stops, ["soft", "focus"], size=12, glide=is_clipped))
        marks.append(
            Labels("value", stops[1:] + np.array([0, 0.38 * top]), [num(stops[1, 0])], bold=True, glide=is_clipped)
        )
        axes = Axis(left, right, ticks=ticks(left, right, 7)), Axis(bottom, 1.6 * top, ticks={})
        return Plot("parabola", STRIP, marks, axes, title=self.say("parabola"), legend=legend)

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def result(self) -> Mapping[str, object]:
        samples, machines = self.job.samples, []
        for machine in self.model:
            problem = machine.problem
            negative, positive = map(samples.class_name, problem.classes)
            facts = {"positive": positive, "negative": negative, "alpha": machine.alpha, "b": machine.b}
            facts |= {"support_vectors": [samples.names[row] for row in problem.rows[machine.support]]}
            facts |= {"objective": machine.objective, "margin": None if is_zero(machine) else 2 / machine.norm}
            if problem.kernel.name == "linear":
                facts["w"] = machine.w
                if not self.job[SCALE]:
                    # For the table's own values, where the working measures a feature from a nearer origin.
                    facts["b"] = machine.b - float(machine.w @ samples.offset)
            machines.append(facts)
        result = (machines[0] if len(machines) == 1 else {"machines": machines}) | accuracy_result(self.job, self.steps)
        if samples.query is not None:
            label = predict(self.model, len(samples.classes), samples.query[None, :])[0]
            result["prediction"] = samples.class_name(label)
        return result

    def tables(self) -> list[Rows]:
        job, samples = self.job, self.job.samples
        tables: list[Rows] = []
        for machine in self.model:
            problem = machine.problem
            negative, positive = (samples.classes[label] for label in problem.classes)
            margin = "" if is_zero(machine) else 2 / machine.norm
            facts = figures(job, positive=positive, negative=negative, dual=machine.objective, margin=margin)
            tables.append([*facts.values, ["b", machine.b]])
            if problem.kernel.name == "linear":
                tables.append(by_feature(job, "", ["w"], machine.w[None, :]))
            names = [samples.names[row] for row in problem.rows[machine.support]]
            tables.append(columns([(self.say("result.support_vector"), names), ("α", machine.alpha[machine.support])]))
        query = samples.query
        prediction = None if query is None else predict(self.model, len(samples.classes), query[None, :])[0]
        return [*tables, *accuracy_tables(job, self.steps, prediction)]

    def scores(self) -> Mapping[str, str]:
        support = np.unique(np.concatenate([machine.problem.rows[machine.support] for machine in self.model]))
        return {self.say("support.count"): str(len(support)), **accuracy_scores(self.job, self.steps)}

    def handles(self) -> Mapping[str, Floats]:
        samples = self.job.samples
        return {} if samples.query is None else {"query": samples.unscaled(samples.query[None, :])}
