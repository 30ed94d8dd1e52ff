"""The bagging lesson."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.ensembles.bagging import Bag, Detail, Trained, bagging, bootstraps, times_drawn
from dm_core.ensembles.committee import leading
from dm_core.ensembles.learners import stumps
from dm_core.steps import Ints, Step, Steps
from dm_viz.data.kinds import Table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Try
from dm_viz.spec.job import Job

from ..common import common as common
from ..common.bag_questions import BagQuestions
from ..common.bag_view import BagView

ROUNDS = common.count_of("rounds", 15)
MAX_DEPTH = common.depth_of(lambda job: 1 if len(job.samples.features) == 1 else "none")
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
    samples = bootstraps(n, n, rounds, job.rng(), common.given_samples(job, rounds))
    detail = Detail(common.worked_rounds(job), draws=4)
    bag = yield from bagging(
        job.samples.problem, job.samples.test, common.learner(job, job[MAX_DEPTH]), samples, detail
    )
    yield from common.put_to_use(job, bag)
    return bag


class BaggingView(BagView[Bag]):
    def set_up(self) -> None:
        self.fill(self.model, self.model, self.job[common.LEARNER])
        self.questions = BagQuestions(self, self.model)


def draw(rng: np.random.Generator, large: bool) -> tuple[Table, Mapping[str, object]]:
    n = 9 if large else 6
    data, query = common.striped(rng, n)
    problem = common.on_a_line(data)

    def usable(draws: Ints) -> bool:
        return any(map(common.clear_cut, stumps(problem, times_drawn(draws, n)).splits))

    samples = sorted(bootstraps(n, n, 7, rng), key=usable)[-3:]
    return data, {"samples": common.spelt(samples), "learner": "stump", "query": query}


def good(steps: Sequence[Step], bag: Bag) -> bool:
    """No choice or vote is tied, the stumps disagree, and some rows but not all have an out-of-bag vote."""
    splits, unseen = [step.split for step in steps if isinstance(step, Trained)], bag.out_of_bag
    differ = len({member.predicted.tobytes() for member in bag.members}) > 1
    untied = leading(unseen.votes[unseen.judged]).sum() == len(unseen.judged)
    return all(map(common.clear_cut, splits)) and differ and untied and 2 < len(unseen.judged) < len(unseen.votes)


LESSON = Lesson(
    rank=1,
    task="classify",
    takes=common.TAKES,
    settings=(common.SAMPLES, common.LEARNER, ROUNDS, MAX_DEPTH),
    examples=(
        Example("tan-bagging-boosting", samples=TAN, query=0.65),
        Example("lihang-adaboost", samples=FIVE, query=4.5),
        Example("watermelon-3", features="密度,含糖率", rounds=11, max_depth=2),
        common.IRIS,
        *map(Example, ("moons", "diagonal", "circles", "blobs", "xor", "spiral")),
    ),
    tries=(
        Try("variance", "spiral", noise=0.8, n=200, rounds=30, seed=1),
        Try("stable", "moons", max_depth=1, rounds=30, n=300),
    ),
    run=run,
    view=BaggingView,
    exercise=Exercise(draw, good),
    contrast={"rounds": 1},
    cover="variance",
)
