"""The support vector machine lesson."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from dm_core.classification.svm import Converged, GaveUp, Inseparable, Updated, stage_by_stage, svm
from dm_core.classification.svm_model import Kernel, Lifted, Machine, consult, predict
from dm_core.evaluation import evaluate
from dm_core.steps import Step, Steps, narrated
from dm_viz.lesson.exercises import grid_points, table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.common import SCALE
from dm_viz.spec.job import Job
from dm_viz.spec.spelling import number
from dm_viz.spec.takes import PAIRED_ROWS, Takes
from dm_viz.text.words import InputError, Phrase

from ..common.run import check_classes, check_pairs
from .picture import SvmPicture
from .questions import SvmQuestions
from .settings import DEGREE, GAMMA, KERNEL, LIFT, C, announce, can_lift, spoil_margin
from .view import STAGED, SvmView
from .working import SvmWorking

MOST_CLASSES = 10
LARGEST = 1e50
"""Past this size of a kernel value or a finite C, their products would overflow."""
SCALING = (Phrase("fix.scale"), {SCALE.name: "true"})


def run(job: Job) -> Steps[tuple[Machine, ...]]:
    samples, kernel = job.samples, Kernel(job[KERNEL], job[GAMMA], job[DEGREE])
    classes = len(samples.classes)
    check_classes(job, MOST_CLASSES)
    check_pairs(job)
    check_size(job, kernel)
    machines = yield from narrated(svm(samples.train, kernel, job[C], order=class_order(job)), narrator(job))
    if can_lift(job) and not job[LIFT]:
        yield from (Lifted(machines[0], "flat"), Lifted(machines[0], "raised"), Lifted(machines[0], "side"))
    yield evaluate(lambda x: predict(machines, classes, x), samples.train, samples.test, classes)
    if samples.query is not None:
        yield from consult(machines, classes, samples.query)
    if can_lift(job) and job[LIFT]:
        yield from (Lifted(machines[0], "flat"), Lifted(machines[0], "raised"))
    return machines


def check_size(job: Job, kernel: Kernel) -> None:
    samples = job.samples
    rows = np.vstack([samples.x, samples.test.x, samples.x[0] if samples.query is None else samples.query])
    square = (rows**2).sum(axis=1).max()
    too_large = square > LARGEST
    if kernel.name == "poly":
        too_large = kernel.gamma * square + 1 > LARGEST ** (1 / kernel.degree)
    if too_large or LARGEST < job[C] < np.inf:
        raise InputError(Phrase("problem.overflow"), [SCALING])


def class_order(job: Job) -> list[int]:
    """Later classes are +1 against earlier ones: the larger of two numbers, and otherwise the class seen first."""
    labels = range(len(job.samples.classes))
    with suppress(ValueError):
        return sorted(labels, key=lambda label: number(job.samples.class_name(label)))
    return list(reversed(labels))


def narrator(job: Job) -> Callable[[Step], Iterator[Step]]:
    """Late updates barely move the boundary, so ever fewer are shown. The screen says how many were passed over."""
    first_machine, growth = tuple(class_order(job)[:2]), 1 + 0.03 * len(job.samples.classes) ** 2
    due, warned = 0, False

    def narrate(step: Step) -> Iterator[Step]:
        nonlocal due, warned
        if isinstance(step, GaveUp | Inseparable) and not warned:
            warned = True
            warn(job, step)
        if isinstance(step, Updated):
            if step.round <= STAGED and step.machine.problem.classes == first_machine:
                yield from stage_by_stage(step)
            if 1 < step.round < due:
                return
            due = int(step.round * growth)
        yield step

    return narrate


def warn(job: Job, step: GaveUp | Inseparable) -> None:
    fixes = [(Phrase("soften"), {C.name: "1"})] if job[C] > 1 else []
    if isinstance(step, GaveUp) and not job[SCALE]:
        fixes.append(SCALING)
    job.note(Phrase(f"warning.{step.kind}"), *fixes)


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    count = 5 if large else 4
    points = grid_points(rng, count, 5, 4)
    points = points[np.argsort(points @ rng.normal(size=2))]
    order = rng.permutation(count)
    classes = np.where(order < 2, "+1", "-1").tolist()
    x1, x2 = points[order].T.tolist()
    return table({"x1": x1, "x2": x2, "y": classes}, target="y"), {"c": rng.choice([0.5, 1, 2])}


def good(view: SvmView) -> bool:
    """Two updates, or three with one clipped, reach the optimum exactly. No partner is tied, and a free row fixes b."""
    updates, (machine,) = view.every(Updated), view.model
    large = len(machine.alpha) > 4
    exact = any(step.gap < 1e-9 for step in view.every(Converged))
    if not exact or len(updates) != (3 if large else 2):
        return False
    clear = all(len(step.pair.tied_j) == 1 for step in updates) and bool(machine.free.any())
    clipped = any(abs(step.move.wanted - step.move.alpha_j) > 0.02 for step in updates)
    return clear and (clipped or not large) and bool(machine.alpha[machine.support].min() > 0.04)


LESSON = Lesson(
    rank=3,
    task="classify",
    takes=Takes(target="class", rows=PAIRED_ROWS, spoilt_by=spoil_margin, from_zero=True),
    settings=(C, KERNEL, GAMMA, DEGREE, LIFT),
    examples=(
        Example("one-outlier", c=0.1, query="6,3"),
        Example("lihang-svm", c="inf"),
        Example("watermelon-3", features="密度,含糖率", kernel="rbf", gamma=30, c=10),
        Example("xor-table", kernel="poly", gamma=1, c="inf"),
        Example("two-blobs", noise=0.5),
        Example("circles", kernel="rbf", gamma=0.1),
        Example("moons", kernel="rbf", gamma=0.3, c=3, noise=0.6),
        Example("xor", kernel="poly", gamma=0.1),
        Example("spiral", kernel="rbf", gamma=0.3, c=30),
        Example("iris", features="petal_length,petal_width", test=0.3, query="4.8,1.6"),
    ),
    tries=(
        Try("outlier", "one-outlier", c="inf", query=""),
        Try("circles", "circles", kernel="linear"),
        Try("lift", "circles", lift=True),
    ),
    run=run,
    view=SvmView,
    picture=SvmPicture,
    working=SvmWorking,
    questions=SvmQuestions,
    exercise=Exercise(draw, good),
    announce=announce,
    cover="moons",
)
