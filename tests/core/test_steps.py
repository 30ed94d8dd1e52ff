"""Steps never change, and the caller's arrays stay the caller's."""

import numpy as np
import pytest

from dm_core.classification.backprop_network import Network
from dm_core.clustering.em import em, first_mixture
from dm_core.clustering.kmeans import kmeans, point_by_point
from dm_core.evaluation import Labelled
from dm_core.links.pagerank import pagerank
from dm_core.steps import Facts, frozen
from dm_viz.data.kinds import Table
from dm_viz.lesson import catalog
from dm_viz.lesson.catalog import lesson_of
from dm_viz.lesson.loading import load_job
from dm_viz.recording.encode import encode
from dm_viz.spec.request import RunSpec


def thawed(facts):
    """A copy whose arrays can be written to, as a caller's own can, and those arrays."""
    copy, arrays = object.__new__(type(facts)), []
    for name, value in vars(facts).items():
        if isinstance(value, np.ndarray):
            arrays.append(value := value.copy())
        elif isinstance(value, Facts):
            value, inner = thawed(value)
            arrays += inner
        vars(copy)[name] = value
    return copy, arrays


def assert_untouched(run, arrays):
    steps = [step for step, _ in zip(run, range(300), strict=False)]
    before = encode(steps)
    for array in arrays:
        array[...] = 1
    assert encode(steps) == before


@pytest.mark.parametrize("name", catalog.names())
def test_writing_to_the_data_afterwards_changes_no_step(name):
    job = load_job(RunSpec(name))
    part = "samples" if isinstance(job.data, Table) else "data"
    data, arrays = thawed(getattr(job, part))
    setattr(job, part, data)
    assert_untouched(lesson_of(job).run(job), arrays)


def test_nor_does_writing_to_a_start():
    points, ranks = np.array([[1.0, 1], [2, 1], [4, 3], [5, 5]]), np.array([0.5, 0.25, 0.25])
    means, links = points[:2] + 0.5, np.array([[0, 1], [1, 2], [2, 0]])
    assert_untouched(em(points, first_mixture(points, means)), [means])
    assert_untouched(kmeans(points, points[:2]), [points])
    assert_untouched(pagerank(links, ranks), [links, ranks])


def test_facts_keep_their_own_copy_of_an_array_a_view_or_a_tuple_of_arrays():
    mine = np.zeros((2, 2))
    view = mine[0]
    view.setflags(write=False)
    rows, network = Labelled(mine, view), Network((mine,), (view,), ("logistic",))
    mine += 1
    kept = (rows.x, rows.y, *network.weights, *network.biases)
    assert not any(array.any() or array.flags.writeable for array in kept)


def test_steps_share_what_is_already_frozen():
    array = frozen(np.zeros((2, 2)))
    assert Labelled(array, array[0]).x is array
    points = np.arange(12.0).reshape(6, 2)
    assigned = list(kmeans(points, points[:2]))[1]
    measured = point_by_point(assigned, 6)
    assert [np.shares_memory(step.distances, assigned.distances) for step in measured] == [True] * 6
