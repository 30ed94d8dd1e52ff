"""Marking where a wrong number lies close to the right one."""

from dm_viz.recording.questions import question
from tests.browser.answering import sent_numbers
from tests.by_hand import asked, numeric, r
from tests.lessons.support import solved


def test_another_pairs_distance_is_a_named_slip_in_agnes(grader):
    run = solved("agnes", "tan-six-points")
    third = next(one for step, one in asked(run).items() if step.kind == "closest" and step.round == 3)
    blank = question(third, run.job.words)["rows"][-1][-1]
    right, wrong = grader("grade", [[blank, "0.148"], [blank, "0.151"]])
    assert right["outcome"] == "right"
    assert (wrong["outcome"], wrong["slip"]) == ("wrong", run.job.words("slip.other-pair"))


def test_natural_logarithms_are_a_named_slip_in_sixty_short_exercises(grader):
    trials = []
    for seed in range(60):
        run = solved("id3", "exercise-small", seed=seed)
        for one in asked(run).values():
            for blank, cell in zip(numeric(one), sent_numbers(run, one), strict=True):
                if abs(blank.slips.get("ln", blank.answer) - blank.answer) > 0.002:
                    trials.append([cell, f"{r(blank.slips['ln']):.3f}"])
    assert len(trials) > 200
    verdicts = grader("grade", trials)
    assert [trial for trial, verdict in zip(trials, verdicts, strict=True) if not verdict.get("slip")] == []
