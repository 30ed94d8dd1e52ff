"""A finished run of SMO, and its outcome."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from dm_core.classification.svm import Paired, Updated
from dm_core.classification.svm_model import Kernel, Machine, predict
from dm_core.steps import Ints
from dm_viz.lesson.accuracy import ClassifierView
from dm_viz.lesson.results import Figures, ResultTable, by_feature, columns, figures
from dm_viz.spec.common import SCALE
from dm_viz.text import tex
from dm_viz.views.shapes import clipped

STAGED = 4
"""So many updates are shown stage by stage."""
ETA = r"\eta = K_{ii} + K_{jj} - 2K_{ij}"
BEST = r"\alpha_j^* = \alpha_j + \frac{y_j (E_i - E_j)}{\eta}"


def kernel_formula(kernel: Kernel) -> str:
    gamma = tex.n(kernel.gamma)
    forms = {"poly": rf"({gamma}\,x \cdot z + 1)^{kernel.degree}", "rbf": rf"\exp(-{gamma}\,\lVert x - z \rVert^2)"}
    return "K(x, z) = " + forms.get(kernel.name, r"x \cdot z")


def is_flat(machine: Machine) -> bool:
    """f is all but the same for every row, so there is no boundary to speak of."""
    return bool(np.ptp(machine.sums) < 1e-3 or not machine.norm)


def is_zero(machine: Machine) -> bool:
    """Nothing but rounding is left of w, so there is no margin to measure."""
    return bool(machine.norm < 1e-9 * np.sqrt(machine.alpha.sum()) or not machine.norm)


def signed(y: float) -> str:
    return "+1" if y > 0 else "−1"


class SvmView(ClassifierView[tuple[Machine, ...]]):
    def set_up(self) -> None:
        self.is_linear = self.model[0].problem.kernel.is_linear
        self.updates = self.every(Updated)
        self.skipped = {after: after.round - before.round - 1 for before, after in pairwise(self.updates)}
        if (query := self.job.samples.query) is not None:
            self.prediction = predict(self.model, len(self.classes), query[None, :])[0]

    def row_names(self, machine: Machine, rows: Ints) -> list[str]:
        return self.named(machine.problem.rows[rows])

    def pair_names(self, step: Paired) -> list[str]:
        return self.named(step.machine.problem.rows[step.pair.rows])

    def versus(self, machine: Machine) -> str:
        negative, positive = (clipped(self.classes[label], 90) for label in machine.problem.classes)
        return self.say("versus", positive=positive, negative=negative)

    def result(self) -> Mapping[str, object]:
        machines = [self._facts(machine) for machine in self.model]
        facts = machines[0] if len(machines) == 1 else {"machines": machines}
        return {**facts, **self.accuracy_result(), **self.prediction_result()}

    def _facts(self, machine: Machine) -> dict[str, object]:
        negative, positive = map(self.job.samples.class_name, machine.problem.classes)
        facts = {"positive": positive, "negative": negative, "alpha": machine.alpha, "b": machine.b}
        facts |= {"support_vectors": self.row_names(machine, machine.support)}
        facts |= {"objective": machine.objective, "margin": None if is_zero(machine) else 2 / machine.norm}
        if self.is_linear:
            facts["w"] = machine.w
            if not self.job[SCALE]:
                # For the table's own values, where the working measures a feature from a nearer origin.
                facts["b"] = machine.b - float(machine.w @ self.job.samples.offset)
        return facts

    def tables(self) -> Sequence[ResultTable]:
        tables: list[ResultTable] = []
        for machine in self.model:
            negative, positive = (self.classes[label] for label in machine.problem.classes)
            margin = "" if is_zero(machine) else 2 / machine.norm
            facts = figures(self.job, positive=positive, negative=negative, dual=machine.objective, margin=margin)
            tables.append(Figures([*facts.values, ("b", machine.b)]))
            if self.is_linear:
                tables.append(by_feature(self.job, "", ["w"], machine.w[None, :]))
            names = self.row_names(machine, machine.support)
            tables.append(columns([(self.say("result.support_vector"), names), ("α", machine.alpha[machine.support])]))
        return [*tables, *super().tables()]

    def scores(self) -> Mapping[str, str]:
        support = np.unique(np.concatenate([machine.problem.rows[machine.support] for machine in self.model]))
        return {self.say("support.count"): str(len(support)), **super().scores()}
