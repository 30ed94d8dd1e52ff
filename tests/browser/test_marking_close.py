"""Marking in the clustering lessons, where a wrong number lies close to the right one."""

from dm_viz.recording.questions import question
from tests.by_hand import asked
from tests.lessons.support import solved


def test_another_pairs_distance_is_a_named_slip_in_agnes(grader):
    run = solved("agnes", "tan-six-points")
    third = next(one for step, one in asked(run).items() if step.kind == "closest" and step.round == 3)
    blank = question(third, run.job.words)["rows"][-1][-1]
    right, wrong = grader("grade", [[blank, "0.148"], [blank, "0.151"]])
    assert right["outcome"] == "right"
    assert (wrong["outcome"], wrong["slip"]) == ("wrong", run.job.words("slip.other-pair"))
