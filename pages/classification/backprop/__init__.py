"""The backpropagation lesson."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from dm_core.classification.backprop import Blamed, Descended, backprop, bounded, consult, unit_by_unit, with_losses
from dm_core.classification.backprop_network import Network, predict
from dm_core.evaluation import evaluate
from dm_core.steps import Step, Steps, narrated
from dm_viz.lesson.exercises import table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes
from dm_viz.text.words import Phrase

from .picture import BackpropPicture
from .questions import BackpropQuestions
from .settings import SETTINGS, SHUFFLE, STANDARDISE, announce, is_free, is_out_of_scale, training_of
from .settings_network import RowEncoding, starting_network
from .view import BackpropView
from .working import BackpropWorking

FRAMES = 36
"""Epochs that get a picture. They are closest together at the start, where most happens."""
SHOWN_UPDATES = 4
PLAYGROUND: dict[str, Any] = {"activation": "tanh", "standardise": True, "batch": 10, "rate": 0.9, "shuffle": True}


def run(job: Job) -> Steps[Network]:
    samples, encoding = job.samples, RowEncoding(job)
    is_large = is_out_of_scale(samples.x) if is_free(job) else np.abs(samples.x).max() > 5
    if is_large and not job[STANDARDISE]:
        job.note(Phrase("large"), (Phrase("large.fix"), {STANDARDISE.name: "true"}))
    start, shuffle = starting_network(job, encoding.train), job.rng(1) if job[SHUFFLE] else None
    steps = backprop(start, encoding.train, encoding.test, training_of(job), shuffle, FRAMES)
    net = yield from narrated(steps, partial(close_up, job))
    if encoding.classifies:
        yield evaluate(lambda x: predict(net, encoding.inputs(x)), samples.train, samples.test, len(samples.classes))
    if samples.query is not None:
        yield from consult(net, encoding.inputs(samples.query))
    return net


def close_up(job: Job, step: Step) -> Iterator[Step]:
    """Only the first few updates are shown, and the very first goes unit by unit."""
    if not isinstance(step, Descended):
        yield step
    elif step.round == 1 and step.number <= SHOWN_UPDATES and bounded(step.update.after):
        if step.number == 1:
            yield from unit_by_unit(step, training_of(job))
        yield with_losses(step)


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    sizes = (3, 2, 2) if large else (2, 2, 1)
    tenths = np.array([-9, -8, -7, -6, -5, -4, -3, -2, 2, 3, 4, 5, 6, 7, 8, 9]) / 10
    inputs = {f"x{at + 1}": [x] for at, x in enumerate(rng.choice([-2, -1, 1, 2, 3], sizes[0]).tolist())}
    targets = {f"t{at + 1}": [t] for at, t in enumerate(rng.permutation(2).tolist()[: sizes[-1]])}
    return table(inputs | targets, target="t1"), {
        "target": list(targets),
        "weights": [rng.choice(tenths, shape) for shape in pairwise(sizes)],
        "biases": [rng.choice(tenths[5:-5], size) for size in sizes[1:]],
        "rate": rng.choice([0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]),
        "epochs": 1,
    }


def good(view: BackpropView) -> bool:
    """Every error is large enough to show in four decimals and to move its weights."""
    update = view.first(Blamed).update
    return all(np.abs(errors).min() > 0.008 for errors in update.back.errors)


LESSON = Lesson(
    rank=2,
    task="classify",
    takes=Takes(target="class or numbers", distances=False),
    settings=SETTINGS,
    examples=(
        Example("circles", hidden="4,2", epochs=50, **PLAYGROUND),
        Example(
            "han-backprop",
            weights=[[[0.2, -0.3], [0.4, 0.1], [-0.5, 0.2]], [[-0.3], [-0.2]]],
            biases=[[-0.4, 0.2], [0.1]],
            rate=0.9,
            epochs=1,
        ),
        Example("xor-table", hidden=3, activation="tanh", rate=0.9, epochs=200),
        Example("xor", hidden=4, **PLAYGROUND),
        Example("moons", hidden="4,2", epochs=200, **PLAYGROUND),
        Example("spiral", hidden="8,8", epochs=300, **PLAYGROUND),
        Example("blobs", hidden=2, epochs=50, **PLAYGROUND),
        Example("iris", axes="petal_length,petal_width", test=0.3, query="6,3,4.8,1.6", **PLAYGROUND),
    ),
    tries=(
        Try("xor", "xor", hidden="none"),
        Try("rate", "circles", rate=30),
        Try("zero", "circles", weights="zero"),
    ),
    run=run,
    view=BackpropView,
    picture=BackpropPicture,
    working=BackpropWorking,
    questions=BackpropQuestions,
    exercise=Exercise(draw, good),
    announce=announce,
    contrast={"hidden": 1},
    sketch={"epochs": 1},
)
