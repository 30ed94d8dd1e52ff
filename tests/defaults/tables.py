"""Tables whose units are awkward, and what a run on one tells its user."""

from pathlib import Path

import numpy as np

import dm_viz
from dm_viz.lesson.exercises import numeric_table
from tests.lessons.support import solved

INPUTS = Path(__file__).parent / "inputs"


def from_file(lesson, name):
    return dm_viz.run(lesson, INPUTS / name)._solved


def two_classes(units=(1, 1), offset=0, rows=60, apart=5):
    """The first feature parts the classes, and the second is noise. The rows come class by class."""
    y = np.arange(rows) >= 0.4 * rows
    x = np.random.default_rng(0).normal(size=(rows, 2))
    x[:, 0] += apart * y
    return numeric_table(x * units + (offset, 0), classes=np.where(y, "yes", "no").tolist())


def accuracy(run):
    return run.view.result()["train_accuracy"]


def said(run, key):
    (note,) = (note for note in run.notes if note.message.key == key)
    return note


def clicked(run, key, button=0):
    """The run after a click on a note's button."""
    spec = run.job.spec
    return solved(spec.lesson, spec.data, **{**spec.settings, **said(run, key).fixes[button][1]})
