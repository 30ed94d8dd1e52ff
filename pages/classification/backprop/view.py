"""A trained network, with its units numbered from 1 through the layers, as Han does."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from dm_core.classification.backprop import Consulted, Ended
from dm_core.classification.backprop_network import Network, decode
from dm_viz.lesson.accuracy import accuracy_result, accuracy_scores, accuracy_tables
from dm_viz.lesson.results import Listing, ResultTable, figures, heads
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num, subscript
from dm_viz.views.magnify import shrunk
from dm_viz.views.marks import MAIN, STAGE
from dm_viz.views.network import NetworkDiagram

from .settings import training_of
from .settings_network import RowEncoding


class BackpropView(View[Network]):
    def set_up(self) -> None:
        self.encoding, self.training, self.sizes = RowEncoding(self.job), training_of(self.job), self.model.sizes
        self.shape = "-".join(map(str, self.sizes))
        self.end = self.first(Ended)
        self.stage = STAGE if self.encoding.classifies else MAIN
        self.zoom = 1.2 if len(self.sizes) <= 3 and max(self.sizes) <= 3 else 1

    @cached_property
    def diagram(self) -> NetworkDiagram:
        """The network as it fills the stage. The questions give the weights that it has no room for."""
        return NetworkDiagram(self.sizes, shrunk(self.stage, self.zoom))

    def number(self, layer: int, unit: int) -> int:
        return sum(self.sizes[:layer]) + unit + 1

    def parameters(self, layer: int, unit: int) -> list[str]:
        """The names of a unit's incoming weights, and then of its bias."""
        j = self.number(layer, unit)
        sources, gap = range(self.number(layer - 1, 0), self.number(layer, 0)), "," if j > 9 else ""
        return [*(f"w{subscript(i)}{gap}{subscript(j)}" for i in sources), f"θ{subscript(j)}"]

    def trained(self, layer: int, unit: int) -> list[str]:
        """Those of them that training changes."""
        names = self.parameters(layer, unit)
        return names if self.training.update_biases else names[:-1]

    def result(self) -> Mapping[str, object]:
        result: dict[str, object] = {"weights": self.model.weights, "biases": self.model.biases}
        result |= {"loss": self.end.loss, "epochs": self.end.epochs, **accuracy_result(self.job, self.steps)}
        if isinstance(last := self.steps[-1], Consulted):
            outputs = last.signals.outputs[-1]
            samples, encoding = self.job.samples, self.encoding
            named = samples.class_name(int(decode(outputs)[0])) if encoding.classifies else encoding.answers(outputs[0])
            result |= {"outputs": outputs[0], "prediction": named}
        return result

    def tables(self) -> Sequence[ResultTable]:
        job, net, last, prediction = self.job, self.model, self.steps[-1], None
        rows = [row for unit in net.units for row in zip(self.parameters(*unit), net.into(*unit), strict=True)]
        tables: list[ResultTable] = [Listing(heads(job, "parameter", "value"), rows)]
        tables.append(figures(job, loss=self.end.loss, epochs=self.end.epochs))
        if isinstance(last, Consulted):
            outputs = last.signals.outputs[-1]
            tables.append(figures(job, outputs=outputs[0].tolist()))
            if self.encoding.classifies:
                prediction = int(decode(outputs)[0])
            else:
                tables.append(figures(job, prediction=self.encoding.answers(outputs[0]).tolist()))
        return [*tables, *accuracy_tables(job, self.steps, prediction)]

    def scores(self) -> Mapping[str, str]:
        return {self.say("loss"): num(self.end.loss, 4), **accuracy_scores(self.job, self.steps)}
