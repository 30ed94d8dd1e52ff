"""The AdaBoost lesson."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from dm_core.ensembles.boosting import Voted
from dm_core.ensembles.learners import stumps
from dm_viz.data.kinds import Table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Try

from ..common import common as common
from ..common.boost_view import BoostView
from ..common.boosting import ERROR, RESAMPLE, ROUNDS, TAN, boosted, good


def draw(rng: np.random.Generator, large: bool) -> tuple[Table, Mapping[str, object]]:
    data, query = common.striped(rng, 8, 4) if large else common.striped(rng, 6)
    return data, {"rounds": 3 if large else 2, "query": query}


LESSON = Lesson(
    rank=3,
    task="classify",
    takes=common.TAKES,
    settings=(common.SAMPLES, ROUNDS, replace(RESAMPLE, where="folded"), ERROR),
    examples=(
        Example("lihang-adaboost", rounds=3, query=4.5),
        Example("tan-bagging-boosting", samples=TAN, query=0.65),
        Example("tan-printed", "tan-bagging-boosting", samples=TAN, error="tan", query=0.65),
        Example("watermelon-3", features="密度,含糖率", rounds=11),
        common.IRIS,
        *map(Example, ("circles", "moons", "diagonal", "blobs", "xor", "spiral", "mislabelled")),
    ),
    tries=(
        Try("circle", "circles", rounds=40, n=200),
        Try("noise", "mislabelled", at=Voted, rounds=60, n=80, noise=0.6, seed=3),
        Try("xor", "xor", rounds=40),
    ),
    run=lambda job: boosted(job, stumps),
    view=BoostView,
    exercise=Exercise(draw, good),
    contrast={"rounds": 1},
    cover="circle",
)
