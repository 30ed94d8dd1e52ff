"""The lesson on self-organising maps."""

import numpy as np

from dm_core.clustering.som import BUDGET, NEIGHBOURHOODS, Competed, Ended, Pulled, contest, random_weights, som
from dm_core.steps import Floats, Steps
from dm_viz.lesson.exercises import grid_points, lettered, numeric_table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.sizes import ONE_BY_ONE
from dm_viz.text.words import InputError, Phrase

from ..common.run import detailed
from .picture import MapPicture
from .questions import MapQuestions
from .settings import DECAY, EPOCHS, FENCE, GRID, NEIGHBOURHOOD, RADIUS, RATE, SHUFFLE, WEIGHTS
from .view import MapView
from .working import MapWorking

MOST_WEIGHTS = 4000
"""Units times features: every point shown updates them all."""
GLIMPSES = 48


def first_weights(job: Job) -> Floats:
    points, given, (rows, columns) = job.samples.x, job[WEIGHTS], job[GRID]
    units, d = rows * columns, points.shape[1]
    if units * d > MOST_WEIGHTS:
        raise InputError(Phrase("large", units=units, d=d, limit=MOST_WEIGHTS))
    if isinstance(given, str):
        rng = job.rng()
        if given == "random":
            return random_weights(points, units, rng)
        return points[rng.choice(len(points), units, replace=units > len(points))]
    if given.size != units * d or (given.ndim > 1 and given.shape[-1] != d):
        raise InputError(Phrase("misfit", units=units, d=d), [(Phrase("misfit.fix"), {WEIGHTS.name: "random"})])
    return job.samples.scaled(given.reshape(units, d))


def run(job: Job) -> Steps[Ended]:
    """The first turns are all shown, and later ones ever more rarely, as the map changes ever less."""
    points, n, weights = job.samples.x, len(job.names), first_weights(job)
    turns = min(n * job[EPOCHS], BUDGET)
    worked = 2 * n if n <= ONE_BY_ONE else 4
    watched = set(range(worked))
    if n > ONE_BY_ONE:
        watched.update(int(turn) - 1 for turn in np.geomspace(1, turns, GLIMPSES))
    if turns > len(watched):
        job.note(Phrase("glimpses"))
    shape, rng = NEIGHBOURHOODS[job[NEIGHBOURHOOD]], job.rng(1) if job[SHUFFLE] else None
    training = job[RATE], job[RADIUS], shape, job[DECAY], job[EPOCHS]
    steps = som(points, weights, job[GRID], *training, rng, fenced=job[FENCE], watched=watched)
    return detailed(steps, Pulled, lambda step: [contest(step, points)], rounds=3, count=worked)


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    count = 4 if large else 2
    places = grid_points(rng, count + 3, 9, 9)
    settings = {"grid": [1, 3], "weights": places[count:], "rate": 0.5, "radius": 1, "epochs": 1}
    return numeric_table(places[:count], lettered(count)), settings


def good(view: MapView) -> bool:
    """No contest is close, and more than one unit wins."""
    contests = view.every(Competed)
    margin = min(np.diff(np.sort(step.squares))[0] for step in contests)
    return bool(margin > 2) and len({step.nearest[0] for step in contests}) > 1


LESSON = Lesson(
    rank=6,
    task="cluster",
    settings=(GRID, NEIGHBOURHOOD, RATE, RADIUS, EPOCHS, FENCE, WEIGHTS, DECAY, SHUFFLE),
    examples=(
        Example("blobs"),
        Example(
            "fausett-som",
            grid=[1, 2],
            weights=[[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]],
            rate=0.6,
            neighbourhood="winner",
            decay=0.5,
            epochs=100,
        ),
        Example("mao-8-points", grid=[1, 3], weights=[[1, 4], [2.5, 2.5], [4, 1]], radius=1, decay=1, epochs=2),
        Example("square", n=300),
        Example("iris", shuffle=True, axes="petal_length,petal_width"),
        Example("five-blobs", grid=[8, 8]),
        Example("uneven"),
        Example("stretched"),
        Example("outliers"),
        Example("moons", grid=[1, 24]),
        Example("circles", grid=[1, 40]),
        Example("spiral", grid=[1, 40]),
        Example("xor"),
    ),
    tries=(
        Try("twist", "square", radius=0.8, seed=3),
        Try("chain", "square", play=True, grid=[1, 60], radius=10, epochs=20),
        Try("alone", "blobs", neighbourhood="winner"),
    ),
    run=run,
    view=MapView,
    picture=MapPicture,
    working=MapWorking,
    questions=MapQuestions,
    exercise=Exercise(draw, good),
    contrast={"radius": 0.01},
)
