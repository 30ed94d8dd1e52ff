"""A trained network, with its units numbered from 1 through the layers, as Han does."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from dm_core.classification.backprop import Consulted, Ended
from dm_core.classification.backprop_network import Network, decode
from dm_viz.lesson.accuracy import ClassifierView
from dm_viz.lesson.results import Listing, ResultTable, figures, heads
from dm_viz.text.numbers import num, subscript
from dm_viz.views.magnify import shrunk
from dm_viz.views.marks import MAIN, STAGE
from dm_viz.views.network import NetworkDiagram

from .settings import training_of
from .settings_network import RowEncoding


class BackpropView(ClassifierView[Network]):
    def set_up(self) -> None:
        self.encoding, self.training, self.sizes = RowEncoding(self.job), training_of(self.job), self.model.sizes
        self.shape = "-".join(map(str, self.sizes))
        self.end = self.first(Ended)
        self.stage = STAGE if self.encoding.classifies else MAIN
        self.zoom = 1.2 if len(self.sizes) <= 3 and max(self.sizes) <= 3 else 1
        last = self.steps[-1]
        self.outputs = last.signals.outputs[-1][0] if isinstance(last, Consulted) else None
        """For the query, if there is one."""
        if self.outputs is not None and self.encoding.classifies:
            self.prediction = int(decode(self.outputs[None])[0])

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
        result |= {"loss": self.end.loss, "epochs": self.end.epochs, **self.accuracy_result()}
        if self.outputs is not None:
            result["outputs"] = self.outputs
            if not self.encoding.classifies:
                result["prediction"] = self.encoding.answers(self.outputs)
        return result | self.prediction_result()

    def tables(self) -> Sequence[ResultTable]:
        job, net = self.job, self.model
        rows = [row for unit in net.units for row in zip(self.parameters(*unit), net.into(*unit), strict=True)]
        tables: list[ResultTable] = [Listing(heads(job, "parameter", "value"), rows)]
        tables.append(figures(job, loss=self.end.loss, epochs=self.end.epochs))
        if self.outputs is not None:
            tables.append(figures(job, outputs=self.outputs.tolist()))
            if not self.encoding.classifies:
                tables.append(figures(job, prediction=self.encoding.answers(self.outputs).tolist()))
        return [*tables, *super().tables()]

    def scores(self) -> Mapping[str, str]:
        return {self.say("loss"): num(self.end.loss, 4), **super().scores()}
