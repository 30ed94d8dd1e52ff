import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances_argmin_min

from dm_core.clustering.kmedoids import Compared, Swapped, build, pam, tried
from dm_core.steps import finish
from tests import books

POINTS = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=4, max_size=12).map(np.array)


@pytest.mark.parametrize(("name", "run"), books.runs("k-medoids"))
def test_textbook_swaps(name, run):
    table, expect = books.table(name), run["expect"]
    names = table.index.to_numpy()
    steps = list(pam(table.to_numpy(float), table.index.get_indexer(run["settings"]["start"])))

    def swap(step, slot, new):
        return f"{names[step.state.medoids[slot]]}->{names[new]}"

    assert [
        {
            "medoids": list(names[step.state.medoids]),
            "cost": step.state.cost,
            "swap_cost_change": {swap(step, *at): d for at, d in np.ndenumerate(step.changes) if d < np.inf},
            "swap": swap(step, *step.best[0]) if step.best else None,
            "tied_best": [swap(step, *pair) for pair in step.best],
        }
        for step in steps
        if isinstance(step, Compared)
    ] == expect["rounds"]
    first = next(step for step in steps if isinstance(step, Compared))
    trials = [tried(first, table.to_numpy(float), *pair) for pair in np.argwhere(np.isfinite(first.changes))]
    by_object = {swap(s, s.slot, s.new): list(s.after.gaps - s.state.gaps) for s in trials}
    assert expect["first_round_change_per_object"].items() <= by_object.items()
    end = steps[-1].state
    assert (list(names[end.medoids]), end.cost) == (expect["medoids"], expect["cost"])
    assert [list(names[end.labels == j]) for j in range(2)] == expect["clusters"]


@given(POINTS, st.integers(1, 4))
def test_every_change_is_what_scikit_learn_measures_and_the_cost_falls(points, k):
    def cost(medoids):
        return pairwise_distances_argmin_min(points, points[medoids], metric="manhattan")[1].sum()

    steps = list(pam(cdist(points, points, "cityblock"), np.arange(k)))
    assert all(step.state.cost < step.before.cost for step in steps if isinstance(step, Swapped))
    assert steps[-1].state.cost == cost(steps[-1].state.medoids)
    for step in (step for step in steps if isinstance(step, Compared)):
        distances, medoids = cdist(points, points, "cityblock"), step.state.medoids
        for slot, new in np.argwhere(np.isfinite(step.changes)):
            after = distances[[*np.delete(medoids, slot), new]].min(axis=0).sum()
            assert step.changes[slot, new] == after - step.state.cost


def test_build_starts_in_the_middle_and_then_serves_the_far_group():
    line = np.array([[0.0], [1], [2], [3], [4], [20], [21]])
    assert finish(build(cdist(line, line), 2, np.arange(0))).tolist() == [3, 5]
