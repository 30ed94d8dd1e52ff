"""Sequential minimal optimisation (SMO): raise the dual objective of a support vector machine, two α at a time.

Maximise W = Σ α_i - ½ Σ Σ α_i α_j y_i y_j K_ij, with 0 ≤ α ≤ C and Σ α_i y_i = 0. The error of a row is E = f(x) - y.
Rows i and j are positions in the problem, not in the training table.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from dm_core.classification.svm_model import BinaryProblem, Kernel, Machine
from dm_core.evaluation import Labelled
from dm_core.numeric import TOLERANCE, tied_greatest, tied_least
from dm_core.steps import Bools, Facts, Floats, Grain, Ints, Step, Steps

GAP = 1e-4
"""Training ends when no pair's errors differ by more than this in a direction that the pair can move."""
NARROW = 1e-3
"""A hard margin is given up once it must be narrower than this share of the data's spread."""


class Pair(Facts):
    """Of the rows that can pull f up, i has the least error. Of those that can pull it down, j gains most with i."""

    i: int
    j: int
    tied_i: Ints
    tied_j: Ints
    etas: Floats
    """K_ii + K_jj - 2 K_ij for every j."""
    gains: Floats
    """(E_j - E_i)² / 2η for every j that can pair with i, and 0 for the others."""

    @property
    def rows(self) -> list[int]:
        return [self.i, self.j]


class Move(Facts):
    """α_j is best at `wanted`, infinite if η = 0, and is clipped to [low, high]. k is (K_ii, K_jj, K_ij)."""

    k: Floats
    wanted: float
    low: float
    high: float
    alpha_i: float
    alpha_j: float


class Started(Step):
    grain = Grain.KEY
    machine: Machine


class Paired(Step):
    grain = Grain.DETAIL
    machine: Machine
    pair: Pair


class Moving(Paired):
    move: Move


class Solved(Moving):
    pass


class Clipped(Moving):
    pass


class Updated(Moving):
    grain = Grain.ROUND
    before: Machine


class Ended(Step):
    """`gap` is the largest difference of errors that a pair could still reduce."""

    grain = Grain.KEY
    machine: Machine
    updates: int
    gap: float


class Converged(Ended):
    pass


class GaveUp(Ended):
    pass


class Inseparable(Ended):
    """With C = ∞ the α grow without end: no margin wider than `room` separates the classes."""

    room: float


def svm(
    train: Labelled, kernel: Kernel, c: float, max_updates: int = 20_000, order: Sequence[int] = ()
) -> Steps[tuple[Machine, ...]]:
    """One machine for each pair of classes, of which the later in `order` is +1. They share the budget equally."""
    pairs = list(combinations(order or np.unique(train.y).tolist(), 2))
    machines: list[Machine] = []
    for negative, positive in pairs:
        rows = np.flatnonzero(np.isin(train.y, (negative, positive)))
        y = np.where(train.y[rows] == positive, 1.0, -1.0)
        problem = BinaryProblem((negative, positive), rows, train.x[rows], y, kernel, c)
        machines.append((yield from smo(problem, max_updates // len(pairs))))
    return tuple(machines)


def smo(problem: BinaryProblem, max_updates: int) -> Steps[Machine]:
    """Pairs are chosen as in LIBSVM, and a tie goes to the earlier row."""
    y, gram = problem.y, problem.kernel(problem.x, problem.x)
    spread = np.sqrt(max(0, gram.diagonal().mean() - gram.mean()))
    machine = Machine(problem, np.zeros(len(y)), np.zeros(len(y)), 0.0)
    yield Started(machine)
    t = 0
    while (gap := widest_gap(machine)) > GAP:
        if t == max_updates:
            yield GaveUp(machine, t, gap)
            return machine
        pair = choose(machine, gram)
        move = solve(machine, pair, gram)
        if np.isinf(problem.c) and (room := hull_gap(machine, move)) <= NARROW * spread:
            yield Inseparable(machine, t, gap, room)
            return machine
        t += 1
        before, machine = machine, moved(machine, pair, move, gram)
        yield Updated(machine, pair, move, before, round=t)
    yield Converged(machine, t, max(gap, 0.0))
    return machine


def stage_by_stage(step: Updated) -> Iterator[Paired]:
    """What led to an update."""
    yield Paired(step.before, step.pair, round=step.round)
    yield Solved(step.before, step.pair, step.move, round=step.round)
    yield Clipped(step.before, step.pair, step.move, round=step.round)


def movable(problem: BinaryProblem, alpha: Floats) -> tuple[Bools, Bools]:
    """The rows whose α y can rise, which pulls f up around them, and those whose α y can fall."""
    below, above, positive = alpha < problem.c, alpha > 0, problem.y > 0
    return np.where(positive, below, above), np.where(positive, above, below)


def widest_gap(machine: Machine) -> float:
    """The KKT conditions hold when this is at most 0."""
    (up, down), errors = movable(machine.problem, machine.alpha), machine.errors
    return float(errors[down].max() - errors[up].min())


def choose(machine: Machine, gram: Floats) -> Pair:
    (up, down), errors = movable(machine.problem, machine.alpha), machine.errors
    # Errors near 0 are compared on the scale of the labels, so that rounding does not break their ties.
    tied_i = tied_least(np.where(up, errors - errors[up].min() + 1, np.inf))
    i = int(tied_i[0])
    etas = np.maximum(gram[i, i] + gram.diagonal() - 2 * gram[i], 0)
    gains = np.where(down & (errors > errors[i]), (errors - errors[i]) ** 2 / (2 * np.maximum(etas, 1e-12)), 0)
    tied_j = tied_greatest(gains)
    return Pair(i, int(tied_j[0]), tied_i, tied_j, etas, gains)


def solve(machine: Machine, pair: Pair, gram: Floats) -> Move:
    """The best α_j on the line α_i y_i + α_j y_j = constant, kept inside the square [0, C]²."""
    i, j, y, c = pair.i, pair.j, machine.problem.y, machine.problem.c
    old_i, old_j, eta = float(machine.alpha[i]), float(machine.alpha[j]), pair.etas[j]
    pull = y[j] * (machine.errors[i] - machine.errors[j])
    wanted = float(old_j + float(pull) / float(eta) if eta > 0 else pull * np.inf)
    low, high = map(float, limits(old_i, old_j, y[i] == y[j], c))
    new_j = min(max(wanted, low), high)
    new_i = float(old_i + y[i] * y[j] * (old_j - new_j))

    def snapped(value: float) -> float:
        """Rounding must not leave an α a hair from its bound, where it would count as free."""
        hair = TOLERANCE * abs(new_j - old_j)
        if np.isinf(value):
            return value
        if value < hair:
            return 0.0
        return c if value > c - hair else value

    return Move(gram[[i, j, i], [i, j, j]], wanted, low, high, snapped(new_i), snapped(new_j))


def limits(old_i: float | Floats, old_j: float | Floats, same_class: bool, c: float) -> tuple[Floats, Floats]:
    """L and H: how far α_j can move before it or α_i leaves [0, C]."""
    if same_class:
        return np.maximum(0.0, old_i + old_j - c), np.minimum(c, old_i + old_j)
    return np.maximum(0.0, old_j - old_i), np.minimum(c, c + old_j - old_i)


def moved(machine: Machine, pair: Pair, move: Move, gram: Floats) -> Machine:
    """The pair takes its new α, and f and b follow."""
    problem, alpha, both = machine.problem, machine.alpha.copy(), pair.rows
    alpha[both] = move.alpha_i, move.alpha_j
    sums = machine.sums + ((alpha[both] - machine.alpha[both]) * problem.y[both]) @ gram[both]
    return Machine(problem, alpha, sums, threshold(problem, alpha, sums))


def threshold(problem: BinaryProblem, alpha: Floats, sums: Floats) -> float:
    """b puts the free rows on their margins, on average. Without any, it is midway between its two limits."""
    (up, down), wishes = movable(problem, alpha), problem.y - sums
    free = wishes[up & down]
    return float(free.sum() / len(free) if len(free) else (wishes[up].max() + wishes[down].min()) / 2)


def hull_gap(machine: Machine, move: Move) -> float:
    """The distance between the two classes' α-weighted means, which no separating margin can exceed."""
    if np.isinf(move.alpha_j):  # The pair is one point in both classes.
        return 0.0
    total = float(machine.alpha.sum())
    return 2 * machine.norm / total if total else np.inf
