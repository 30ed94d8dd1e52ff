"""The k-nearest neighbours lesson."""

from collections.abc import Iterator

import numpy as np

from dm_core.classification.knn import Neighbours, Sorted, compare, knn, predict, row_by_row
from dm_core.evaluation import evaluate
from dm_core.steps import Floats, Step, Steps, narrated
from dm_viz.lesson.exercises import grid_points, lettered, numeric_table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import PAIRED_ROWS, Takes
from dm_viz.text.words import InputError, Phrase

from ..common.run import check_pairs
from .picture import KnnPicture
from .questions import KnnQuestions
from .settings import COMPARED, METRIC, ORDERS, POWERS, VOTE, K, P, spoil_neighbours
from .view import KnnView
from .working import KnnWorking


def run(job: Job) -> Steps[Neighbours]:
    samples, k = job.samples, job[K]
    n, p = len(samples.x), ORDERS.get(job[METRIC], job[P])
    if k > n:
        raise InputError(Phrase("few", k=k, rows=n), [(Phrase("few.fix", k=n), {K.name: str(n)})])
    check_pairs(job)
    query = samples.x.mean(axis=0) if samples.query is None else samples.query
    check_powers(np.vstack([samples.x, samples.test.x, query]), p)
    model = Neighbours(samples.train, len(samples.classes), k, p, POWERS[job[VOTE]])

    def close_up(step: Step) -> Iterator[Step]:
        """Before the sort, the rows are measured one by one: all of a few, or three of many."""
        if type(step) is Sorted:
            yield from row_by_row(step, samples.x if n <= 15 else samples.x[:3], query)
        yield step

    yield from narrated(knn(model, query), close_up)
    if n > 1:
        yield compare(model, samples.test, min(n - 1, max(k, COMPARED)))
    yield evaluate(lambda x: predict(model, x), samples.train, samples.test, model.classes)
    return model


def check_powers(rows: Floats, p: float) -> None:
    """A distance raises each gap to the power p, and a float holds only so much, or so little."""
    if np.isinf(p):
        return
    widest, scale = np.ptp(rows, axis=0).max(), (Phrase("fix.scale"), {"scale": "true"})
    if widest > 10 ** (300 / max(p, 1)):
        raise InputError(Phrase("problem.overflow"), [scale])
    if 0 < widest < 10 ** (-250 / max(p, 1)):
        raise InputError(Phrase("problem.underflow"), [scale])


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    count = 9 if large else 6
    *points, query = grid_points(rng, count + 1, 8, 8) + 1
    classes = rng.permutation(np.resize(["yes", "no"], count)).tolist()
    settings = {"query": query, "k": 5 if large else 3, "vote": "inverse-square" if large else "majority"}
    return numeric_table(points, lettered(count), classes), settings


def good(view: KnnView) -> bool:
    """No tie in or at the edge of the neighbourhood, and the result is not what a glance would say."""
    step, model = view.voted, view.model
    labels = model.train.y[step.nearest]
    glance = np.bincount(labels).argmax() if model.power else labels[0]
    apart = np.diff(step.distances[step.order[: model.k + 1]]).min() > 0.05
    return bool(apart and abs(step.votes[0] - step.votes[1]) > 0.04 and glance != step.prediction)


LESSON = Lesson(
    rank=1,
    task="classify",
    takes=Takes(target="class", rows=PAIRED_ROWS, spoilt_by=spoil_neighbours),
    settings=(K, METRIC, P, VOTE),
    examples=(
        Example("near-neighbours", query="5,4"),
        Example("height-knn", features="height", query="1.6", k=5),
        Example("fruit", query="150,0.94", scale=True),
        Example("iris", axes="petal_length,petal_width", test=0.3, query="6,3,4.8,1.6", k=5),
        Example("moons", query="5,5.6", k=7, noise=0.8),
        Example("blobs", query="5,4.6", k=9, noise=0.8),
        Example("circles", query="7,7", k=5, noise=0.8),
        Example("spiral", query="6,6.5"),
        Example("xor", query="5.3,6", k=5),
    ),
    tries=(
        Try("disagree", "near-neighbours", k=5),
        Try("unscaled", "fruit", scale=False),
        Try("noise", "blobs", k=1, noise=1, n=200),
    ),
    run=run,
    view=KnnView,
    picture=KnnPicture,
    working=KnnWorking,
    questions=KnnQuestions,
    exercise=Exercise(draw, good),
    contrast={"k": 1},
    cover="moons",
)
