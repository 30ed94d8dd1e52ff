"""Backpropagation as a network with its numbers, and as a boundary, a map for each unit and a loss."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from dm_core.classification.backprop import Adjusted, Blamed, Consulted, Ended, Fed, Fired, Learned, Measured
from dm_core.classification.backprop_network import Network, Signals, decode, forward
from dm_core.evaluation import Evaluated
from dm_core.steps import Bools, Floats, Step
from dm_viz.lesson.accuracy import accuracy_result, accuracy_scores, accuracy_tables
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, figures, heads
from dm_viz.lesson.view import View
from dm_viz.text.numbers import fixed, num, subscript
from dm_viz.views.chart import Progress
from dm_viz.views.magnify import magnified, shrunk
from dm_viz.views.marks import MAIN, STAGE, STRIP, Box, Key, Mark, Panel, Plot
from dm_viz.views.network import COOL, MOST_UNITS, TILE, WARM, Diagram
from dm_viz.views.plane import Plane
from dm_viz.views.regions import Mesh

from .questions import Questions
from .setup import Task
from .working import Working, weight_name


class BackpropView(View[Network]):
    def set_up(self) -> None:
        say, sizes = self.say, self.model.sizes
        self.task = Task(self.job)
        self.measures = [step for step in self.steps if isinstance(step, Measured) and not isinstance(step, Ended)]
        self.end = next(step for step in self.steps if isinstance(step, Ended))
        self.working: Working = Working(self.job, self.task, self.model)
        self.room = STAGE if self.task.classifies else MAIN
        self.zoom = 1.2 if len(sizes) <= 3 and max(sizes) <= 3 else 1
        split = 340 if max(sizes) <= 5 else 300
        self.top, self.bottom = Box(0, 0, 410, split), Box(0, split, 660, 550 - split)
        losses = {say("loss.train"): [step.loss for step in self.measures]}
        if self.end.test_loss is not None:
            losses[say("loss.test")] = [step.test_loss or 0 for step in self.measures]
        box = Box(410, 0, 250, split) if self.task.classifies else STRIP
        self.progress = Progress(say("loss"), [step.round for step in self.measures], losses, box)
        self.signs = [Key(say("key.plus"), WARM, "line"), Key(say("key.minus"), COOL, "line")]
        self.shades = [Key(say("key.high"), WARM, "square"), Key(say("key.low"), COOL, "square")]
        self.questions: Questions = Questions(self.working, self.steps, self.large.has_figures)

    def picture(self, step: Step) -> Sequence[Panel]:
        epoch = step.round - 1 if isinstance(step, Fed | Learned) else step.round if step in self.measures else np.inf
        if not self.task.classifies:
            return self._enlarged(step), self.progress.plot(epoch)
        if isinstance(step, Fed):
            return (self._enlarged(step),)
        net = step.net if isinstance(step, Measured | Learned) else self.model
        network = self._numbers(self.small, step) if isinstance(step, Consulted) else self._maps(net)
        return self._boundary(step, net), self.progress.plot(epoch), network

    @cached_property
    def plane(self) -> Plane:
        samples = self.job.samples
        spans = np.ptp(samples.x[:, samples.axes], axis=0)
        return Plane(samples, self.say, self.top, equal=bool(spans.max() < 1.3 * spans.min()))

    @cached_property
    def large(self) -> Diagram:
        return Diagram(self.model.sizes, shrunk(self.room, self.zoom))

    def _enlarged(self, step: Step) -> Plot:
        return magnified(self._numbers(self.large, step), self.room, self.zoom)

    @cached_property
    def small(self) -> Diagram:
        return Diagram(self.model.sizes, self.bottom)

    @cached_property
    def _scenery(self) -> tuple[Mesh, Floats, list[Mark | None]]:
        plane = self.plane
        mesh = Mesh(plane, 13)
        return mesh, self.task.inputs(mesh.points), [plane.points(self.job.samples.y), plane.test_points, plane.names]

    def _boundary(self, step: Step, net: Network) -> Plot:
        plane, (mesh, grid, rows) = self.plane, self._scenery
        outputs = forward(net, grid).outputs[-1]
        marks: list[Mark | None] = []
        if outputs.shape[1] == 1:
            lead = outputs[:, 0] - 0.5
            marks += mesh.bands(lead, (0, 0.35), WARM, "warm", 0.12) + mesh.bands(-lead, (0, 0.35), COOL, "cool", 0.12)
            marks.append(mesh.boundary(lead))
        else:
            marks += mesh.regions(outputs, outputs.shape[1])
        marks += rows
        if isinstance(step, Learned):
            marks.append(plane.ring(plane.xy[step.update.rows[:50]]))
        if isinstance(step, Consulted) and self.job.samples.query is not None:
            done = step.layer == len(net.weights)
            marks.append(plane.query(self.job.samples.query, int(decode(step.signals.outputs[-1])[0]) if done else -1))
        return plane.plot(*marks, legend=plane.legend if plane.is_whole else plane.legend[:3])

    @cached_property
    def _tiles(self) -> tuple[Diagram, Floats, list[Mark]]:
        plane, diagram = self.plane, Diagram(self.model.sizes, self.bottom, tiles=True)
        places = np.stack(np.meshgrid(*np.linspace(plane.low, plane.high, TILE).T), axis=2).reshape(-1, 2)
        fixed = [diagram.frames(fill="paper", edge="soft"), *self._captions(diagram, self.task.outputs)]
        return diagram, self.task.inputs(plane.lift(places)), fixed

    def _maps(self, net: Network) -> Plot:
        """Each unit's output over the plane: about ½ for a logistic unit, and against its own peak if unbounded."""
        diagram, grid, fixed = self._tiles
        shades: list[Floats] = []
        for name, outputs in zip(("linear", *net.activations), forward(net, grid).outputs, strict=True):
            peak = 1 if name == "tanh" else np.maximum(np.abs(outputs).max(axis=0), 1e-12)
            is_output = len(shades) == len(net.weights)
            shades.append(2 * outputs - 1 if name == "logistic" or is_output else outputs / peak)
        values = np.hstack(shades)[:, diagram.units].T.reshape(-1, TILE, TILE)
        weights = diagram.weights(net.weights)
        marks = [*diagram.edges(weights), *fixed, *diagram.maps(values), self._hovers(diagram, net, weights)]
        if len(weights) <= 9:
            marks += diagram.figures(weights, np.zeros(len(weights), dtype=bool))
        return Plot("network", diagram.box, marks, title=self.say("maps"), legend=self.shades + self.signs)

    def _numbers(self, diagram: Diagram, step: Step) -> Plot:
        """Outputs appear unit by unit, then errors from the other end."""
        assert isinstance(step, Fed | Learned | Measured | Consulted)
        net, units = step.net, diagram.units
        layers = np.repeat(np.arange(len(net.sizes)), net.sizes)
        unit = self.working.number(step.layer, step.unit) - 1 if isinstance(step, Fired) else -1
        fired, blamed = self._known(step, np.arange(len(layers)), layers, unit)
        outputs = errors = np.zeros(len(layers))
        captions = self.task.outputs
        if not isinstance(step, Measured):
            signals: Signals = step.signals if isinstance(step, Consulted) else step.update.signals
            outputs = np.concatenate([layer[0] for layer in signals.outputs])
        if isinstance(step, Fed | Learned):
            errors = np.concatenate([np.zeros(net.sizes[0]), *(layer[0] for layer in step.update.back.errors)])
            captions = [f"T = {num(target)}" for target in step.update.targets[0]]
        in_hand = layers == step.layer if isinstance(step, Consulted) else np.arange(len(layers)) == unit
        lit = (diagram.sources if type(step) is Blamed else diagram.targets) == unit
        weights, biases = diagram.weights(net.weights), np.concatenate([np.zeros(net.sizes[0]), *net.biases])

        def written(symbol: str, values: Floats, known: Bools, unknown: str = "") -> list[str]:
            names = (f"{symbol}{subscript(at + 1)}" for at in units)
            return [
                f"{name} = {num(values[at])}" if known[at] else unknown and name
                for at, name in zip(units, names, strict=True)
            ]

        marks: list[Mark | None] = [diagram.glow(lit), *diagram.edges(weights, 0.45)]
        marks += [diagram.pulses(fired[diagram.targets] & ~blamed[diagram.sources])]
        marks += [diagram.frames(), diagram.frames(in_hand[units], "in-hand", "lit", "focus")]
        marks += [diagram.inside(written("O", outputs, fired, "name")), *self._captions(diagram, captions)]
        marks += diagram.figures(weights, lit)
        if diagram.is_roomy:
            marks.append(diagram.beside("biases", written("θ", biases, layers > 0), -1))
            marks.append(
                diagram.beside(
                    "errors",
                    [f"Err{subscript(at + 1)} = {fixed(errors[at], 4)}" * bool(blamed[at]) for at in units],
                    1,
                    "bad",
                )
            )
        marks.append(self._hovers(diagram, net, weights))
        title = self.say("network", sizes="-".join(map(str, net.sizes)))
        return Plot("network", diagram.box, marks, title=title, legend=self.signs)

    @staticmethod
    def _known(step: Step, units: np.ndarray, layers: np.ndarray, unit: int) -> tuple[Bools, Bools]:
        """The units that have their output by this step, and those that have their error."""
        match step:
            case Adjusted() | Learned():
                return layers >= 0, layers > 0
            case Blamed():
                return layers >= 0, (layers > step.layer) | ((layers == step.layer) & (units <= unit))
            case Fed():
                return (layers == 0) | (units <= unit), layers < 0
        return layers <= (step.layer if isinstance(step, Consulted) else -1), layers < 0

    def _captions(self, diagram: Diagram, outputs: Sequence[str]) -> list[Mark]:
        return diagram.captions([feature.title for feature in self.job.samples.features], outputs, self.say.raw("more"))

    @cached_property
    def _hover_names(self) -> list[str]:
        diagram = self.small
        edges = zip(diagram.sources.tolist(), diagram.targets.tolist(), strict=True)
        return [self.say("unit", j=at + 1) for at in diagram.units] + [f"{i + 1} → {j + 1}" for i, j in edges]

    def _hovers(self, diagram: Diagram, net: Network, weights: Floats) -> Mark:
        biases = [f"θ = {num(bias, 2)}" for layer in net.biases for bias in layer[:MOST_UNITS].tolist()]
        texts = [""] * diagram.drawn[0] + biases + [f"w = {num(weight, 2)}" for weight in weights.tolist()]
        return diagram.hovers(self._hover_names, texts)

    def explain(self, step: Step) -> Explanation:
        assert isinstance(step, Fed | Learned | Measured | Consulted | Evaluated)
        return self.working.explain(step)

    def bounds(self) -> Sequence[Bound]:
        """The prompts give the rows that they need, so there may be any number."""
        return [self.questions.bound]

    def result(self) -> Mapping[str, object]:
        result: dict[str, object] = {"weights": self.model.weights, "biases": self.model.biases}
        result |= {"loss": self.end.loss, "epochs": self.end.epochs, **accuracy_result(self.job, self.steps)}
        if isinstance(last := self.steps[-1], Consulted):
            outputs = last.signals.outputs[-1]
            samples, task = self.job.samples, self.task
            named = samples.class_name(int(decode(outputs)[0])) if task.classifies else task.answers(outputs[0])
            result |= {"outputs": outputs[0], "prediction": named}
        return result

    def tables(self) -> list[Rows]:
        job, net, last = self.job, self.model, self.steps[-1]
        parameters: list[Sequence[object]] = [heads(job, "parameter", "value")]
        for layer, (weights, biases) in enumerate(zip(net.weights, net.biases, strict=True), 1):
            for unit, bias in enumerate(biases):
                j = self.working.number(layer, unit)
                names = [weight_name(self.working.number(layer - 1, i), j) for i in range(len(weights))]
                parameters += [*zip(names, weights[:, unit], strict=True), (f"θ{subscript(j)}", bias)]
        tables, prediction = [parameters, figures(job, loss=self.end.loss, epochs=self.end.epochs)], None
        if isinstance(last, Consulted):
            outputs = last.signals.outputs[-1]
            tables.append(figures(job, outputs=outputs[0].tolist()))
            if self.task.classifies:
                prediction = int(decode(outputs)[0])
            else:
                tables.append(figures(job, prediction=self.task.answers(outputs[0]).tolist()))
        return [*tables, *accuracy_tables(job, self.steps, prediction)]

    def scores(self) -> Mapping[str, str]:
        return {self.say("loss"): num(self.end.loss, 4), **accuracy_scores(self.job, self.steps)}

    def handles(self) -> Mapping[str, Floats]:
        samples = self.job.samples
        return {} if samples.query is None else {"query": samples.unscaled(samples.query[None, :])}
