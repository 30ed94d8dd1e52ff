"""The boosting lesson: the general scheme, with a choice of base learner and of how it meets the weights."""

import numpy as np

from dm_core.ensembles.boosting import Perfect, Resampled, Voted, boosting, resampler
from dm_core.ensembles.learners import stumps
from dm_core.evaluation import Labelled
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try

from ..common.exercise import good_boosting, on_a_line, spelt, striped
from ..common.picture import BoostPicture
from ..common.questions_boost import BoostQuestions
from ..common.run import boosted, learner
from ..common.settings import IRIS, TAKES, TAN_EXAMPLES
from ..common.view import BoostView
from ..common.working_boost import BoostWorking
from .settings import MAX_DEPTH, SETTINGS


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    """The samples come from a trial run, so that they follow the weights."""
    data, query = striped(rng, 8 if large else 6)
    problem = on_a_line(data)
    trial = boosting(problem, Labelled(problem.x[:0], problem.y[:0]), stumps, 3 if large else 2, resampler(rng))
    samples = [step.draws for step in trial if isinstance(step, Resampled)]
    return data, {"samples": spelt(samples), "learner": "stump", "query": query}


LESSON = Lesson(
    rank=2,
    task="classify",
    takes=TAKES,
    settings=SETTINGS,
    examples=(
        *TAN_EXAMPLES,
        Example("lihang-adaboost", rounds=3, learner="stump", query=4.5),
        IRIS,
        *map(Example, ("moons", "spiral", "circles", "xor", "diagonal", "blobs")),
    ),
    tries=(
        Try("weights", "moons", at=Voted, max_depth=1, rounds=30),
        Try("resample", "moons", at=Voted, max_depth=1, rounds=30, resample=True),
        Try("depth", "xor", max_depth=2, seed=2),
        Try("too-strong", "moons", at=Perfect, max_depth="none"),
    ),
    run=lambda job: boosted(job, learner(job, job[MAX_DEPTH])),
    view=BoostView,
    picture=BoostPicture,
    working=BoostWorking,
    questions=BoostQuestions,
    exercise=Exercise(draw, good_boosting),
    contrast={"rounds": 1},
    cover="spiral",
)
