"""Kernels, and how trained support vector machines classify: one machine for each pair of classes, then a vote."""

from dataclasses import field
from typing import Literal

import numpy as np

from dm_core.numeric import TOLERANCE, squared_distances, tied_greatest
from dm_core.steps import Bools, Facts, Floats, Grain, Ints, Step, Steps


class Kernel(Facts):
    """linear: x·z. poly: (γ x·z + 1)^degree. rbf: exp(-γ ‖x - z‖²)."""

    name: str = "linear"
    gamma: float = 1.0
    degree: int = 2

    @property
    def is_linear(self) -> bool:
        return self.name == "linear"

    def __call__(self, a: Floats, b: Floats) -> Floats:
        """K (m, n) between the rows of a (m, d) and b (n, d)."""
        if self.name == "rbf":
            return np.exp(-self.gamma * squared_distances(a, b))
        return a @ b.T if self.is_linear else (self.gamma * (a @ b.T) + 1) ** self.degree


class BinaryProblem(Facts):
    """Tell two `classes` apart: the first has y = -1 and the second y = +1. `rows` (n,) are x's training rows."""

    classes: tuple[int, int]
    rows: Ints
    x: Floats
    y: Floats
    kernel: Kernel
    c: float


class Machine(Facts):
    """f(x) = Σ α_i y_i K(x_i, x) + b. `sums` (n,) are f - b at the problem's own rows."""

    problem: BinaryProblem = field(repr=False)
    alpha: Floats
    sums: Floats
    b: float

    @property
    def support(self) -> Ints:
        return np.flatnonzero(self.alpha > 0)

    @property
    def free(self) -> Bools:
        """The rows with 0 < α < C, which belong exactly on the margin."""
        return (self.alpha > 0) & (self.alpha < self.problem.c)

    @property
    def values(self) -> Floats:
        return self.sums + self.b

    @property
    def errors(self) -> Floats:
        """E = f(x) - y."""
        return self.values - self.problem.y

    @property
    def margins(self) -> Floats:
        """The functional margins y f(x)."""
        return self.problem.y * self.values

    @property
    def slack(self) -> Floats:
        return np.maximum(0, 1 - self.margins)

    @property
    def w(self) -> Floats:
        """Σ α_i y_i x_i: the normal of the boundary when the kernel is linear."""
        return (self.alpha * self.problem.y) @ self.problem.x

    @property
    def norm(self) -> float:
        """‖w‖ in the kernel's space. The margin is 2 / ‖w‖ wide."""
        norm = float(np.sqrt(np.maximum(0, (self.alpha * self.problem.y) @ self.sums)))
        if not self.problem.kernel.is_linear:
            return norm
        # That sum is of squares that nearly cancel. On large values only rounding is left of it, and w knows better.
        direct = float(np.linalg.norm(self.w))
        return norm if abs(norm - direct) <= 1e-6 * direct else direct

    @property
    def objective(self) -> float:
        """The dual objective W = Σ α - ½ ‖w‖²."""
        return float(self.alpha.sum() - self.norm**2 / 2)

    def decide(self, x: Floats) -> Floats:
        """f (m,) at any rows (m, d)."""
        problem, support = self.problem, self.support
        if problem.kernel.is_linear:
            return x @ self.w + self.b
        return problem.kernel(x, problem.x[support]) @ (self.alpha * problem.y)[support] + self.b


class Lifted(Step):
    """The rows keep their place in the plane, and get as their height f: their place along w in the kernel's space."""

    grain = Grain.KEY
    machine: Machine
    stage: Literal["flat", "raised", "side"]


class Consulted(Step):
    """One machine's f(query) = Σ terms + b, where `similarities` and `terms` have an entry for each support vector."""

    grain = Grain.KEY
    machine: Machine
    similarities: Floats
    terms: Floats
    value: float
    winner: int


class Voted(Step):
    """Each class's wins. Of the `tied` classes, the earliest is the prediction."""

    grain = Grain.KEY
    votes: Ints
    tied: Ints
    prediction: int


def winners(machine: Machine, values: Floats) -> Ints:
    """The class for each value of f. A row on the boundary goes to the +1 class."""
    negative, positive = machine.problem.classes
    return np.where(values >= -TOLERANCE, positive, negative)


def predict(machines: tuple[Machine, ...], classes: int, x: Floats) -> Ints:
    votes = np.zeros((len(x), classes), dtype=np.intp)
    for machine in machines:
        votes[np.arange(len(x)), winners(machine, machine.decide(x))] += 1
    labels: Ints = votes.argmax(axis=1)
    return labels


def consult(machines: tuple[Machine, ...], classes: int, query: Floats) -> Steps[int]:
    """Take one row (d,) through every machine, and return its class."""
    wins = []
    for machine in machines:
        problem, support = machine.problem, machine.support
        similarities = problem.kernel(query[None, :], problem.x[support])[0]
        value = machine.decide(query[None, :])
        wins.append(int(winners(machine, value)[0]))
        terms = (machine.alpha * problem.y)[support] * similarities
        yield Consulted(machine, similarities, terms, float(value[0]), wins[-1])
    votes = np.bincount(wins, minlength=classes)
    if len(machines) > 1:
        yield Voted(votes, tied_greatest(votes.astype(float)), int(votes.argmax()))
    return int(votes.argmax())
