import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dm_core.clustering.diana import RULES, Exhausted, Seeded, Split, Weighed, diana
from dm_core.clustering.pairs import distance_matrix
from dm_core.steps import finish
from tests.books import runs
from tests.clusters import book, groups, lattices, line, only


@pytest.mark.parametrize(("name", "run"), runs("diana"))
def test_textbook(name, run):
    (points, rows), expect = book(name, run), run["expect"]
    rule = "nearest" if "nearest_old" in expect["splits"][0]["moves"][0] else "average"
    steps = list(diana(distance_matrix(points), run["settings"]["k"], RULES[rule]))
    for seeded, split, want in zip(only(Seeded, steps), only(Split, steps), expect["splits"], strict=True):
        assert seeded.cluster.members.tolist() == rows(want["cluster"])
        assert seeded.cluster.height == pytest.approx(want["diameter"])
        assert seeded.means == pytest.approx(list(want["mean_dissimilarity"].values()))
        assert seeded.cluster.members[seeded.greatest].tolist() == rows(want["tied_seeds"])
        weighings = [step.parties for step in steps if isinstance(step, Weighed) and step.round == split.round]
        for parties, move in zip(weighings, want["moves"], strict=rule == "average"):
            assert parties.old[parties.movers[:1]].tolist() == rows([move["moved"]] if move["moved"] else [])
            if rule == "average":
                gains = list(move["mean_to_old_minus_mean_to_splinter"].values())
                assert parties.to_old - parties.to_splinter == pytest.approx(gains)
            else:
                assert parties.to_splinter[parties.movers] == pytest.approx([move["nearest_splinter"]])
                assert parties.to_old[parties.movers] == pytest.approx([move["nearest_old"]])
        assert [part.members.tolist() for part in split.fork.parts] == [rows(want["splinter"]), rows(want["old_party"])]
    assert groups(steps[-1].state.labels) == sorted(rows(cluster) for cluster in expect["clusters"])


@pytest.mark.parametrize(
    ("values", "rule", "clusters"),
    [
        ((0, 2, 5, 9, 14), "nearest", [[0, 1, 2, 3], [4]]),
        ((0, 2, 5, 9, 14), "average", [[0, 1, 2], [3, 4]]),
        ((0, 1, 2, 3), "nearest", [[0, 1, 2], [3]]),
    ],
)
def test_the_rules_differ_and_the_last_point_stays(values, rule, clusters):
    assert groups(finish(diana(distance_matrix(line(*values)), 2, RULES[rule])).cut.labels) == clusters


@given(lattices, st.sampled_from(list(RULES)))
def test_every_weighing_follows_the_definition_and_no_part_is_wider_than_its_whole(points, rule):
    distances, measure = distance_matrix(points), {"average": np.mean, "nearest": np.min}[rule]
    steps = list(diana(distances, len(points) + 1, RULES[rule]))
    for p in (step.parties for step in steps if isinstance(step, Weighed) and len(step.parties.old) > 1):
        assert p.to_splinter == pytest.approx([measure(distances[q, p.splinter]) for q in p.old])
        assert p.to_old == pytest.approx([measure(distances[q, p.old[p.old != q]]) for q in p.old])
    for step in only(Split, steps):
        assert all(cluster.height <= step.fork.whole.height for cluster in step.state.clusters)
    assert isinstance(steps[-1], Exhausted)
    assert all(cluster.height == 0 for cluster in steps[-1].state.clusters)
