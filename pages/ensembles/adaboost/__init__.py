"""The AdaBoost lesson."""

import numpy as np

from dm_core.ensembles.boosting import Voted
from dm_core.ensembles.learners import stumps
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try

from ..common.exercise import good_boosting, striped
from ..common.picture import BoostPicture
from ..common.questions_boost import BoostQuestions
from ..common.run import boosted
from ..common.settings import IRIS, TAKES, TAN_EXAMPLES
from ..common.view import BoostView
from ..common.working_boost import BoostWorking
from .settings import SETTINGS


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    data, query = striped(rng, 8, 4) if large else striped(rng, 6)
    return data, {"rounds": 3 if large else 2, "query": query}


LESSON = Lesson(
    rank=3,
    task="classify",
    takes=TAKES,
    settings=SETTINGS,
    examples=(
        Example("lihang-adaboost", rounds=3, query=4.5),
        *TAN_EXAMPLES,
        Example("watermelon-3", features="密度,含糖率", rounds=11),
        IRIS,
        *map(Example, ("circles", "moons", "diagonal", "blobs", "xor", "spiral", "mislabelled")),
    ),
    tries=(
        Try("circle", "circles", rounds=40, n=200),
        Try("noise", "mislabelled", at=Voted, rounds=60, n=80, noise=0.6, seed=3),
        Try("xor", "xor", rounds=40),
    ),
    run=lambda job: boosted(job, stumps),
    view=BoostView,
    picture=BoostPicture,
    working=BoostWorking,
    questions=BoostQuestions,
    exercise=Exercise(draw, good_boosting),
    contrast={"rounds": 1},
    cover="circle",
)
