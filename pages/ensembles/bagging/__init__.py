"""The bagging lesson."""

from collections.abc import Iterator

import numpy as np

from dm_core.ensembles.bagging import Bag, Drew, Offered, Trained, bagging, bootstraps, draw_by_draw, times_drawn
from dm_core.ensembles.learners import stumps
from dm_core.steps import Ints, Step, Steps, narrated
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job

from ..common.exercise import clear_cut, is_untied, on_a_line, spelt, striped
from ..common.picture import BagPicture
from ..common.questions_bag import BagQuestions
from ..common.run import given_samples, in_brief, learner, put_to_use, worked_rounds
from ..common.settings import IRIS, LEARNER, SAMPLES, TAKES
from ..common.working_bag import BagWorking
from .settings import MAX_DEPTH, ROUNDS
from .view import BaggingView

TAN = [
    [1, 2, 2, 3, 4, 4, 5, 6, 9, 9],
    [1, 2, 3, 4, 5, 5, 9, 10, 10, 10],
    [1, 2, 3, 4, 4, 5, 7, 7, 8, 9],
    [1, 1, 2, 4, 4, 5, 5, 7, 8, 9],
    [1, 1, 2, 5, 6, 6, 6, 10, 10, 10],
    [2, 4, 5, 6, 7, 7, 7, 8, 9, 10],
    [1, 4, 4, 6, 7, 8, 9, 9, 9, 10],
    [1, 2, 5, 5, 5, 7, 7, 8, 9, 10],
    [1, 3, 4, 4, 6, 7, 7, 8, 10, 10],
    [1, 1, 1, 1, 3, 3, 8, 8, 9, 9],
]
FIVE = [
    [1, 1, 1, 2, 2, 3, 6, 9, 9, 9],
    [1, 2, 2, 3, 4, 5, 5, 7, 7, 8],
    [2, 4, 5, 5, 5, 6, 6, 7, 8, 9],
    [3, 3, 4, 7, 7, 7, 8, 8, 9, 10],
    [1, 1, 1, 2, 3, 4, 9, 10, 10, 10],
]


def run(job: Job) -> Steps[Bag]:
    n, rounds = len(job.samples.y), job[ROUNDS]
    samples = bootstraps(n, n, rounds, job.rng(), given_samples(job, rounds))
    steps = bagging(job.samples.problem, job.samples.test, learner(job, job[MAX_DEPTH]), samples)
    bag = yield from narrated(in_brief(steps, worked_rounds(job)), close_up)
    yield from put_to_use(job, bag)
    return bag


def close_up(step: Step) -> Iterator[Step]:
    """The first sample starts draw by draw, and no tree is shown node by node."""
    if isinstance(step, Drew) and step.round == 1:
        yield from draw_by_draw(step, 4)
    if not isinstance(step, Offered):
        yield step


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    n = 9 if large else 6
    data, query = striped(rng, n)
    problem = on_a_line(data)

    def usable(draws: Ints) -> bool:
        return any(map(clear_cut, stumps(problem, times_drawn(draws, n)).splits))

    samples = sorted(bootstraps(n, n, 7, rng), key=usable)[-3:]
    return data, {"samples": spelt(samples), "learner": "stump", "query": query}


def good(view: BaggingView) -> bool:
    """No choice or vote is tied, the stumps disagree, and some rows but not all have an out-of-bag vote."""
    splits, unseen = [step.split for step in view.every(Trained)], view.trained.out_of_bag
    differ = len({member.predicted.tobytes() for member in view.trained.members}) > 1
    return all(map(clear_cut, splits)) and differ and is_untied(unseen) and 2 < len(unseen.judged) < len(unseen.votes)


LESSON = Lesson(
    rank=1,
    task="classify",
    takes=TAKES,
    settings=(SAMPLES, LEARNER, ROUNDS, MAX_DEPTH),
    examples=(
        Example("tan-bagging-boosting", samples=TAN, query=0.65),
        Example("lihang-adaboost", samples=FIVE, query=4.5),
        Example("watermelon-3", features="密度,含糖率", rounds=11, max_depth=2),
        IRIS,
        *map(Example, ("moons", "diagonal", "circles", "blobs", "xor", "spiral")),
    ),
    tries=(
        Try("variance", "spiral", noise=0.8, n=200, rounds=30, seed=1),
        Try("stable", "moons", max_depth=1, rounds=30, n=300),
    ),
    run=run,
    view=BaggingView,
    picture=BagPicture,
    working=BagWorking,
    questions=BagQuestions,
    exercise=Exercise(draw, good),
    contrast={"rounds": 1},
    cover="variance",
)
