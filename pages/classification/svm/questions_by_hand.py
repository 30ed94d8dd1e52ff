"""Updates of SMO, and the optimum, as the students of a `Hand` work them out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dm_core.classification.svm import Moving, Updated, limits
from dm_core.classification.svm_model import BinaryProblem, Machine
from dm_core.steps import Floats, Ints
from dm_viz.lesson.hand import PLAIN, STUDENTS, Hand, for_all


class UpdateByHand(NamedTuple):
    """One update. Each figure is (students,), and `gap` is Eᵢ − Eⱼ."""

    gap: Floats
    eta: Floats
    wanted: Floats
    low: Floats
    high: Floats
    alpha_j: Floats
    alpha_i: Floats


@np.errstate(all="ignore")
def update(hand: Hand, step: Moving, alpha: Floats, errors: Floats) -> UpdateByHand:
    """From the students' α and E (students, 2) of the pair."""
    problem, (old_i, old_j) = step.machine.problem, alpha.T
    y_i, y_j = problem.y[step.pair.rows]
    gap, eta = errors[:, 0] - errors[:, 1], np.maximum(hand.copy(step.move.k) @ [1, 1, -2], 0)
    wanted = old_j + y_j * gap / eta
    if np.isfinite(step.move.wanted):
        wanted = hand.significant(old_j + hand.significant(wanted - old_j), PLAIN)
    low, high = limits(old_i, old_j, y_i == y_j, problem.c)
    new_j = np.clip(wanted, low, high)
    return UpdateByHand(gap, eta, wanted, low, high, new_j, old_i + y_i * y_j * (old_j - new_j))


def from_prompt(step: Moving) -> UpdateByHand:
    """An update whose starting figures are printed."""
    hand, pair = Hand(), step.pair.rows
    return update(hand, step, hand.significant(for_all(step.machine.alpha[pair])), hand.copy(step.machine.errors[pair]))


@np.errstate(all="ignore")
def carried(updates: Sequence[Updated]) -> list[tuple[UpdateByHand, Floats]]:
    """Each update from the first, with the α (students, n) that it leaves."""
    hand, problem = Hand(), updates[0].machine.problem
    alpha, worked = np.zeros((STUDENTS, len(problem.y))), []
    for step in hand.each(updates):
        pair = step.pair.rows
        errors = _sums(hand, step.before, alpha, np.array(pair)) - problem.y[pair]
        stages = update(hand, step, alpha[:, pair], errors)
        alpha = alpha.copy()
        alpha[:, pair] = np.column_stack([stages.alpha_i, stages.alpha_j])
        worked.append((stages, alpha))
    return worked


@np.errstate(all="ignore")
def solved(machine: Machine) -> Floats:
    """The α (students, n) of those who spot the support vectors, and solve for y f = 1 on the margin."""
    hand, problem, free = Hand(), machine.problem, np.flatnonzero(machine.free)
    signed = np.tile(machine.alpha * problem.y, (STUDENTS, 1))
    if len(free):
        gram = problem.kernel(problem.x[free], problem.x)
        equations = np.block([[gram[:, free], np.ones((len(free), 1))], [np.ones(len(free)), 0]])
        # One correction from the run's α is enough. Student 0 stays with the run, which stops just short of the top.
        misses = problem.y[free] - hand.copy(gram) @ signed[0] - machine.b
        signed[1:, free] += misses[1:] @ np.linalg.pinv(equations, 1e-9)[:-1, :-1]
    return hand.significant(signed * problem.y)


@np.errstate(all="ignore")
def gram(problem: BinaryProblem) -> Floats:
    """A polynomial or RBF kernel's matrix (students, n, n)."""
    hand, kernel = Hand(), problem.kernel
    x = hand.copy(problem.x)
    if kernel.name == "rbf":
        squares = hand.write((x[:, :, None] - x[:, None]) ** 2).sum(axis=3)
        return np.exp(-hand.write(kernel.gamma * squares))
    products = hand.write(x[:, :, None] * x[:, None]).sum(axis=3)
    return (hand.write(kernel.gamma * products) + 1) ** kernel.degree


@np.errstate(all="ignore")
def weights(hand: Hand, machine: Machine, alpha: Floats) -> Floats:
    """w = Σ α y x, (students, d)."""
    problem = machine.problem
    terms = hand.write((alpha * problem.y)[:, :, None] * hand.copy(problem.x))
    total: Floats = terms.sum(axis=1)
    return total


@np.errstate(all="ignore")
def optimum(machine: Machine, alpha: Floats) -> tuple[Floats, Floats, Floats]:
    """w, b and the margin's width from the students' α. Each takes b from a different row on the margin."""
    hand, problem, free = Hand(), machine.problem, np.flatnonzero(machine.free)
    w, sums = weights(hand, machine, alpha), _sums(hand, machine, alpha, np.arange(len(problem.y)))
    b = np.full(STUDENTS, machine.b)
    if len(free):
        b[1:] = (problem.y - sums)[np.arange(1, STUDENTS), np.resize(free, STUDENTS - 1)]
    squares = hand.significant(w**2 if problem.kernel.is_linear else alpha * problem.y * sums)
    return w, b, 2 / hand.write(np.sqrt(squares.sum(axis=1)))


def _sums(hand: Hand, machine: Machine, alpha: Floats, rows: Ints) -> Floats:
    """f − b (students, rows): from w, or with another kernel from the support vectors."""
    problem = machine.problem
    if problem.kernel.is_linear:
        terms = weights(hand, machine, alpha)[:, None] * hand.copy(problem.x[rows])
    else:
        support = machine.support
        terms = (alpha * problem.y)[:, None, support] * hand.copy(problem.kernel(problem.x[rows], problem.x[support]))
    total: Floats = hand.write(terms).sum(axis=2)
    return total
