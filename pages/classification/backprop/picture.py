"""Backpropagation as a network with its numbers, and as a boundary, a map for each unit and a loss."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.classification.backprop import Adjusted, Blamed, Consulted, Fed, Fired, Learned, Measured, Started, Swept
from dm_core.classification.backprop_network import Network, decode, forward
from dm_core.evaluation import Evaluated
from dm_core.steps import Bools, Floats
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import fixed, num, subscript
from dm_viz.views.chart import Progress
from dm_viz.views.magnify import magnified
from dm_viz.views.marks import STRIP, Box, Key, Mark, Panel, Plot
from dm_viz.views.network import COOL, MOST_UNITS, TILE, WARM, NetworkDiagram
from dm_viz.views.plane import Plane
from dm_viz.views.regions import Mesh

from .view import BackpropView


class BackpropPicture(Picture[BackpropView]):
    """Its units are counted from 0 through the layers."""

    def set_up(self) -> None:
        view, say, sizes = self.view, self.say, self.view.sizes
        self.encoding, self.large = view.encoding, view.diagram
        self.backwards = [view.number(*unit) - 1 for unit in sorted(view.model.units, key=lambda unit: -unit[0])]
        split = 340 if max(sizes) <= 5 else 300
        self.small = NetworkDiagram(sizes, Box(0, split, 660, 550 - split))
        measures = [step for step in self.steps if isinstance(step, Started | Swept)]
        losses = {say("loss.train"): [step.loss for step in measures]}
        if view.end.test_loss is not None:
            losses[say("loss.test")] = [step.test_loss or 0 for step in measures]
        box = Box(410, 0, 250, split) if self.encoding.classifies else STRIP
        self.progress = Progress(say("loss"), [step.round for step in measures], losses, box)
        self.signs = [Key(say("key.plus"), WARM, "line"), Key(say("key.minus"), COOL, "line")]
        self.shades = [Key(say("key.high"), WARM, "square"), Key(say("key.low"), COOL, "square")]
        edges = [f"{i + 1} → {j + 1}" for i, j in zip(self.small.sources, self.small.targets, strict=True)]
        self.hover_names = [say("unit", j=at + 1) for at in self.small.units] + edges
        if self.encoding.classifies:
            self._set_up_maps(Box(0, 0, 410, split))

    def _set_up_maps(self, box: Box) -> None:
        samples = self.job.samples
        spans = np.ptp(samples.x[:, samples.axes], axis=0)
        self.plane = plane = Plane(samples, self.say, box, equal=bool(spans.max() < 1.3 * spans.min()))
        self.rows = [plane.points(samples.y), plane.test_points, plane.names]
        self.mesh, self.tiles = Mesh(plane, 13), NetworkDiagram(self.view.sizes, self.small.box, tiles=True)
        places = np.stack(np.meshgrid(*np.linspace(plane.low, plane.high, TILE).T), axis=2).reshape(-1, 2)
        self.mesh_inputs, self.tile_inputs = map(self.encoding.inputs, (self.mesh.points, plane.lift(places)))
        self.frames = [self.tiles.frames(fill="paper", edge="soft"), *self._captions(self.tiles, self.encoding.outputs)]

    @for_step
    def measured(self, step: Measured) -> Sequence[Panel]:
        epoch = np.inf if step is self.view.end else step.round
        if self.encoding.classifies:
            return self._boundary(step.net), self.progress.plot(epoch), self._maps(step.net)
        return self._enlarged(self._numbers(self.large, step.net, np.empty(0)), epoch)

    @for_step
    def fed(self, step: Fed) -> Sequence[Panel]:
        return self._updating(step, fired=step.net.sizes[0])

    @for_step
    def fired(self, step: Fired) -> Sequence[Panel]:
        j = self.view.number(step.layer, step.unit)
        return self._updating(step, [j - 1], fired=j)

    @for_step
    def blamed(self, step: Blamed) -> Sequence[Panel]:
        unit = self.view.number(step.layer, step.unit) - 1
        return self._updating(step, [unit], self.backwards[: self.backwards.index(unit) + 1], is_backward=True)

    @for_step
    def adjusted(self, step: Adjusted) -> Sequence[Panel]:
        return self._updating(step, [self.view.number(step.layer, step.unit) - 1], self.backwards)

    @for_step
    def learned(self, step: Learned) -> Sequence[Panel]:
        if not self.encoding.classifies:
            return self._updating(step, blamed=self.backwards)
        ring = self.plane.ring(self.plane.xy[step.update.rows[:50]])
        return self._boundary(step.net, ring), self.progress.plot(step.round - 1), self._maps(step.net)

    @for_step
    def evaluated(self, step: Evaluated) -> Sequence[Panel]:
        return self.measured(self.view.end)

    @for_step
    def consulted(self, step: Consulted) -> Sequence[Panel]:
        net, outputs = step.net, first_row(step.signals.outputs[: step.layer + 1])
        layer = range(sum(net.sizes[: step.layer]), len(outputs))
        if not self.encoding.classifies:
            return self._enlarged(self._numbers(self.large, net, outputs, layer), np.inf)
        label = int(decode(step.signals.outputs[-1])[0]) if step.layer == len(net.weights) else -1
        boundary = self._boundary(net, self.plane.query(self.job.samples.query, label))
        return boundary, self.progress.plot(), self._numbers(self.small, net, outputs, layer)

    def _updating(
        self,
        step: Fed | Learned,
        in_hand: Sequence[int] = (),
        blamed: Sequence[int] = (),
        fired: int | None = None,
        is_backward: bool = False,
    ) -> Sequence[Panel]:
        """Outputs appear unit by unit, until all have `fired`, and then errors from the other end."""
        update, diagram = step.update, self.large
        outputs, errors = first_row(update.signals.outputs)[:fired], first_row(update.back.errors)
        known = {at: errors[at - step.net.sizes[0]] for at in blamed}
        lit = np.isin(diagram.sources if is_backward else diagram.targets, in_hand)
        targets = [f"T = {num(target)}" for target in update.targets[0]]
        return self._enlarged(self._numbers(diagram, step.net, outputs, in_hand, known, lit, targets), step.round - 1)

    def _enlarged(self, network: Plot, epoch: float) -> Sequence[Panel]:
        main = magnified(network, self.view.stage, self.view.zoom)
        return (main,) if self.encoding.classifies else (main, self.progress.plot(epoch))

    def _numbers(
        self,
        diagram: NetworkDiagram,
        net: Network,
        outputs: Floats,
        in_hand: Sequence[int] = (),
        errors: Mapping[int, float] = {},
        lit: Bools | None = None,
        targets: Sequence[str] = (),
    ) -> Plot:
        """With the `outputs` of the first units, the `errors` of some, and the edges that are `lit`."""
        units, weights = diagram.units, diagram.weights(net.weights)
        lit = np.zeros(len(weights), dtype=bool) if lit is None else lit
        inside = [f"O{subscript(at + 1)}" + (f" = {num(outputs[at])}" if at < len(outputs) else "") for at in units]
        marks = [
            diagram.glow(lit),
            *diagram.edges(weights, 0.45),
            diagram.pulses((diagram.targets < len(outputs)) & ~np.isin(diagram.sources, list(errors))),
            diagram.frames(),
            diagram.frames(np.isin(units, in_hand), "in-hand", "lit", "focus"),
            diagram.inside(inside),
            *self._captions(diagram, targets or self.encoding.outputs),
            *diagram.figures(weights, lit),
        ]
        if diagram.is_roomy:
            biases = dict(enumerate(np.concatenate(net.biases), net.sizes[0]))
            above = [f"θ{subscript(at + 1)} = {num(biases[at])}" if at in biases else "" for at in units]
            below = [f"Err{subscript(at + 1)} = {fixed(errors[at], 4)}" if at in errors else "" for at in units]
            marks += [diagram.beside("biases", above, -1), diagram.beside("errors", below, 1, "bad")]
        marks.append(self._hovers(diagram, net, weights))
        return Plot("network", diagram.box, marks, title=self.say("network", sizes=self.view.shape), legend=self.signs)

    def _boundary(self, net: Network, over: Mark | None = None) -> Plot:
        plane, mesh, outputs = self.plane, self.mesh, forward(net, self.mesh_inputs).outputs[-1]
        if outputs.shape[1] == 1:
            lead = outputs[:, 0] - 0.5
            bands = mesh.bands(lead, (0, 0.35), WARM, "warm", 0.12) + mesh.bands(-lead, (0, 0.35), COOL, "cool", 0.12)
            marks: Sequence[Mark] = [*bands, mesh.boundary(lead)]
        else:
            marks = mesh.regions(outputs, outputs.shape[1])
        return plane.plot(*marks, *self.rows, over, legend=plane.legend if plane.is_whole else plane.legend[:3])

    def _maps(self, net: Network) -> Plot:
        """Each unit's output over the plane: about ½ for a logistic unit, and against its own peak if unbounded."""
        diagram, signals = self.tiles, forward(net, self.tile_inputs)
        shades: list[Floats] = []
        for name, outputs in zip(("linear", *net.activations), signals.outputs, strict=True):
            peak = 1 if name == "tanh" else np.maximum(np.abs(outputs).max(axis=0), 1e-12)
            is_output = len(shades) == len(net.weights)
            shades.append(2 * outputs - 1 if name == "logistic" or is_output else outputs / peak)
        values = np.hstack(shades)[:, diagram.units].T.reshape(-1, TILE, TILE)
        weights = diagram.weights(net.weights)
        marks = [*diagram.edges(weights), *self.frames, *diagram.maps(values), self._hovers(diagram, net, weights)]
        if len(weights) <= 9:
            marks += diagram.figures(weights, np.zeros(len(weights), dtype=bool))
        return Plot("network", diagram.box, marks, title=self.say("maps"), legend=self.shades + self.signs)

    def _captions(self, diagram: NetworkDiagram, outputs: Sequence[str]) -> list[Mark]:
        return diagram.captions([feature.title for feature in self.job.samples.features], outputs, self.say.raw("more"))

    def _hovers(self, diagram: NetworkDiagram, net: Network, weights: Floats) -> Mark:
        biases = [f"θ = {num(bias, 2)}" for layer in net.biases for bias in layer[:MOST_UNITS].tolist()]
        texts = [""] * diagram.drawn[0] + biases + [f"w = {num(weight, 2)}" for weight in weights.tolist()]
        return diagram.hovers(self.hover_names, texts)


def first_row(layers: Sequence[Floats]) -> Floats:
    """Its value at each unit."""
    return np.concatenate([layer[0] for layer in layers])
