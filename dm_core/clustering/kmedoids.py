"""k-medoids by PAM: try every swap of a medoid for another object, make the best, repeat.

distances (n, n) are all that it knows of the objects. medoids (k,) are objects, and labels (n,) positions in medoids.
The cost is the sum of each object's distance to its medoid.
"""

import numpy as np

from dm_core.numeric import TOLERANCE, first_least, tied_least
from dm_core.steps import Facts, Floats, Grain, Ints, Step, Steps


class Medoids(Facts):
    medoids: Ints
    labels: Ints
    gaps: Floats
    """(n,) each object's distance to its medoid."""
    cost: float


class Standing(Step):
    state: Medoids


class Picked(Standing):
    """The last medoid was added, as it leaves the least cost; `costs` (n,) are what each object would have left."""

    costs: Floats


class Started(Standing):
    grain = Grain.KEY


class Tried(Standing):
    """What would follow if the object `new` took the place of medoid number `slot`."""

    grain = Grain.DETAIL
    slot: int
    new: int
    after: Medoids
    change: float


class Compared(Standing):
    """changes[slot, new] (k, n) in the cost, which is infinite for a medoid; and the (slot, new) that tie for least."""

    changes: Floats
    best: tuple[tuple[int, int], ...]
    """Empty if no swap lowers the cost."""


class Swapped(Standing):
    slot: int
    before: Medoids


class Converged(Standing):
    grain = Grain.KEY


def pam(distances: Floats, medoids: Ints) -> Steps[Medoids]:
    """A tie goes to the earlier medoid, and then to the earlier object. The cost falls in every round, so it ends."""
    state, t = assign(distances, medoids), 0
    yield Started(state)
    while len(medoids) < len(distances):
        t += 1
        changes = swap_changes(distances, state)
        best = least_swaps(changes) if changes.min() < 0 else ()
        yield Compared(state, changes, best, round=t)
        if not best:
            break
        slot, new = best[0]
        before, state = state, assign(distances, swap(state.medoids, slot, new))
        yield Swapped(state, slot, before, round=t)
    yield Converged(state)
    return state


def build(distances: Floats, k: int, given: Ints) -> Steps[Ints]:
    """PAM's own start: to any medoids `given`, keep adding the object that leaves the least cost."""
    medoids = given[:k]
    while len(medoids) < k:
        costs = np.minimum(distances, distances[medoids].min(axis=0, initial=np.inf)).sum(axis=1)
        costs[medoids] = np.inf
        medoids = np.append(medoids, tied_least(costs)[0])
        yield Picked(assign(distances, medoids), costs)
    return medoids


def tried(step: Compared, distances: Floats, slot: int, new: int) -> Tried:
    """One of a round's swaps, object by object."""
    after = assign(distances, swap(step.state.medoids, slot, new))
    return Tried(step.state, slot, new, after, float(step.changes[slot, new]), round=step.round)


def assign(distances: Floats, medoids: Ints) -> Medoids:
    """Each object goes to its nearest medoid. A medoid keeps itself, even if it coincides with an earlier one."""
    labels = first_least(distances[:, medoids])
    labels[medoids] = np.arange(len(medoids))
    gaps = distances[np.arange(len(distances)), medoids[labels]]
    return Medoids(medoids, labels, gaps, float(gaps.sum()))


def swap(medoids: Ints, slot: int, new: int) -> Ints:
    return np.where(np.arange(len(medoids)) == slot, new, medoids)


def swap_changes(distances: Floats, state: Medoids) -> Floats:
    """All k × n swaps in O(n²): only an object that loses its medoid cares which one goes."""
    to_medoids = distances[:, state.medoids]
    to_medoids[np.arange(len(distances)), state.labels] = np.inf
    second = to_medoids.min(axis=1, keepdims=True)
    changes = np.zeros((len(state.medoids), len(distances)))
    for slot in range(len(state.medoids)):
        own = state.labels == slot
        to_new, gaps = distances[own], state.gaps[own, None]
        if_kept = np.minimum(to_new, gaps).sum(axis=0)
        if_lost = np.minimum(to_new, second[own]).sum(axis=0)
        changes += if_kept - gaps.sum()
        changes[slot] += if_lost - if_kept
    changes[np.abs(changes) <= TOLERANCE * state.cost] = 0
    changes[:, state.medoids] = np.inf
    return changes


def least_swaps(changes: Floats) -> tuple[tuple[int, int], ...]:
    """All the (slot, new) that tie for the least change, in order."""
    return tuple(divmod(int(at), changes.shape[1]) for at in tied_least(changes.ravel()))
