"""What the k-means lesson asks."""

import numpy as np

from dm_core.clustering.kmeans import Absorbed, Assigned, Averaged, Measured, Moved
from dm_core.numeric import tied_least
from dm_core.steps import Floats, Step
from dm_viz.lesson.questions import Blank, Question, Use
from dm_viz.text.numbers import point

from .working import COLUMNS, Working

BY_HAND = 20
"""Whole tables are asked for up to this many points."""
ASKED_ROUNDS = 3
"""Larger data is asked about in its first few rounds."""


def ask(working: Working, step: Step) -> Question | None:
    say, (n, d), k = working.say, working.points.shape, len(working.centres)
    small, early = n <= BY_HAND and k <= COLUMNS, step.round <= ASKED_ROUNDS
    match step:
        case Measured() if k <= COLUMNS:
            return _one_point(working, step.point, step.state.centres, step.distances, "quiz")
        case Absorbed() if k <= COLUMNS:
            return _one_point(working, step.point, step.previous, step.distances, "both" if small else "quiz")
        case Assigned() if small:
            rows = [_row(working, i, step.state.centres, step.distances[i]) for i in range(n)]
            prompt = say("ask.assigned", t=step.round)
            return Question(prompt, rows, say("hint.distance"), head=_head(working), use="sheet")
        case Assigned() if step.round > 1 and early and len(step.changed) and max(k, d) <= COLUMNS:
            row = int(step.changed[0])
            return _one_point(working, row, step.state.centres, step.distances[row], "quiz")
        case Averaged() if len(step.members) and d <= COLUMNS and (small or (early and step.cluster == 0)):
            return _mean(working, step, small)
        case Moved() if small and not step.round:
            blank = Blank(step.sse)
            return Question(say("ask.sse"), [["SSE", blank]], say("hint.sse"))
    return None


def _one_point(working: Working, row: int, centres: Floats, distances: Floats, use: Use) -> Question:
    """A sheet must not print the centres, which are earlier answers."""
    say = working.say
    prompt = say("ask.measured", name=working.names[row], at=point(working.points[row]))
    if use == "quiz":
        prompt = say.sentences(say("ask.centres", centres=working.positions(centres)), prompt)
    return Question(
        prompt, [_row(working, row, centres, distances)], say("hint.distance"), head=_head(working), use=use
    )


def _mean(working: Working, step: Averaged, small: bool) -> Question:
    """Nobody would add up a large cluster by hand, so its sum is given."""
    say, name, count = working.say, working.centres[step.cluster], len(step.members)
    blanks = [
        Blank(mean, slips={"sum": total, "old-centre": (total + old) / (count + 1)})
        for mean, total, old in zip(step.state.centres[step.cluster], step.total, step.previous, strict=True)
    ]
    given = "" if small else say("ask.total", j=step.cluster + 1, count=count, total=point(step.total))
    prompt = say.sentences(say("ask.averaged", t=step.round, centre=name), given)
    head = ["", *(feature.title for feature in working.job.samples.features)]
    return Question(prompt, [[name, *blanks]], say("hint.mean"), head=head, use="both" if small else "quiz")


def _head(working: Working) -> list[str]:
    say = working.say
    return [say("cluster.point"), *(say("to", centre=name) for name in working.centres), say("nearest")]


def _row(working: Working, row: int, centres: Floats, distances: Floats) -> list[str | Blank]:
    blocks = np.abs(centres - working.points[row]).sum(axis=1)
    gaps = [Blank(d, slips={"squared": d**2, "manhattan": block}) for d, block in zip(distances, blocks, strict=True)]
    first, *ties = (working.centres[j] for j in tied_least(distances))
    return [working.names[row], *gaps, Blank(first, working.centres, ties=ties)]
