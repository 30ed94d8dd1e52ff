"""The lesson on EM with coins."""

import numpy as np

from dm_core.clustering.em_coins import Coins, Expected, GaveUp, Maximised, em_coins, row_by_row
from dm_core.steps import Steps
from dm_viz.lesson.exercises import table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes

from ..common.run import detailed, worked_rows
from .picture import CoinsPicture
from .questions import CoinsQuestions
from .settings import MAX_ROUNDS, MIX, START, TOLERANCE, UPDATE_MIX, P, Q, counts
from .view import CoinsView
from .working import CoinsWorking


def run(job: Job) -> Steps[Maximised]:
    rows = counts(job)
    steps = em_coins(rows, Coins(job[MIX], job[P], job[Q]), job[UPDATE_MIX], job[TOLERANCE], job[MAX_ROUNDS])
    return detailed(steps, Expected, lambda step: row_by_row(step, rows, worked_rows(len(rows))), rounds=3)


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    tosses = int(rng.integers(4, 6))
    heads = rng.choice(tosses + 1, 4, replace=False).tolist()
    start = [rng.choice([4, 6, 7]) / 10, rng.integers(6, 9) / 10, rng.integers(3, 6) / 10]
    return table({"heads": heads, "tosses": [tosses] * 4}), {"start": start, "max_rounds": 2 if large else 1}


def good(view: CoinsView) -> bool:
    """Each coin leads in some row, no row is a toss-up, and the estimates really move."""
    first = view.first(Maximised)
    lean = first.shares[:, 0] - 0.5
    is_split = bool(lean.min() < 0 < lean.max() and abs(lean).min() > 0.04)
    return isinstance(view.model, GaveUp) and first.change > 0.08 and is_split


LESSON = Lesson(
    rank=5,
    task="cluster",
    takes=Takes(scalable=False),
    settings=(START, MIX, P, Q, UPDATE_MIX, TOLERANCE, MAX_ROUNDS),
    examples=(
        Example("do-two-coins", start="0.5,0.6,0.5", update_mix=False),
        Example("lihang-three-coins", start="0.4,0.6,0.7"),
        Example("coins", n=60, start="0.5,0.3,0.2"),
    ),
    tries=(
        Try("start", "lihang-three-coins", start="0.46,0.55,0.67"),
        Try("mirror", "do-two-coins", start="0.5,0.15,0.3"),
        Try("twins", "do-two-coins", start="0.5,0.3,0.3"),
    ),
    run=run,
    view=CoinsView,
    picture=CoinsPicture,
    working=CoinsWorking,
    questions=CoinsQuestions,
    exercise=Exercise(draw, good),
)
