"""Backpropagation's settings. On the user's own table, the defaults are a training that suits it."""

import numpy as np

from dm_core.classification.backprop import HUGE, Training
from dm_core.steps import Floats
from dm_viz.data.samples import Samples
from dm_viz.spec.choices import is_chosen
from dm_viz.spec.job import AnySetting, Job
from dm_viz.spec.settings import Choice, Number, Switch, Typed, Whole
from dm_viz.spec.sizes import FEW_ROWS
from dm_viz.spec.spelling import arrays, numbers, spell
from dm_viz.text.words import Phrase
from dm_viz.views.network import MOST_UNITS

MOST_LAYERS = 3
STARTS = ("random", "zero")
SHAPES = ("none", "2", "4", "8", "4,2", "8,8")
RATE_STOPS = (0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.9, 2, 3, 10, 30)
EPOCH_STOPS = (1, 2, 5, 10, 20, 50, 100, 200, 300, 500, 1000)
USUAL_RATE, USUAL_EPOCHS = 0.3, 100
LEAST_UPDATES = 4000


def read_arrays(text: str, dimensions: int) -> str | list[Floats]:
    if text in STARTS:
        return text
    layers = arrays(text)
    if not layers or any(a.ndim != dimensions or not a.size or np.abs(a).max() >= HUGE for a in layers):
        raise ValueError(text)
    return layers


def read_hidden(text: str, job: Job) -> tuple[int, ...]:
    if text in ("none", "0", ""):
        return ()
    sizes = numbers(text)
    if sizes.ndim != 1 or len(sizes) > MOST_LAYERS or not np.isin(sizes, range(1, MOST_UNITS + 1)).all():
        raise ValueError(text)
    return tuple(sizes.astype(int).tolist())


def hidden_of(job: Job) -> str:
    weights = job[WEIGHTS]
    if isinstance(weights, str):
        return "4"
    return spell([min(layer.shape[1], MOST_UNITS) for layer in weights[:-1][:MOST_LAYERS]]) or "none"


def has_both_readings(job: Job) -> bool:
    return job.samples.outputs is not None and len(job.samples.classes) > 1


def likely_reading(job: Job) -> str:
    values = job.samples.outputs
    return "classes" if values is None or (has_both_readings(job) and not (values % 1).any()) else "numbers"


def predicts_classes(job: Job) -> bool:
    return job[PREDICT] == "classes" if has_both_readings(job) else job.samples.outputs is None


def is_free(job: Job) -> bool:
    """The user's own data with no typed weights, so there is no hand calculation to match."""
    return not job.example and isinstance(job[WEIGHTS], str)


def is_out_of_scale(columns: Floats) -> bool:
    """Weights start near ±1, so large values pin a unit to the end of its curve, and close ones look alike to it."""
    ranges = np.ptp(columns, axis=0)
    if not ranges.any():
        return False
    largest, narrowest = (10, 0.1) if len(columns) < FEW_ROWS else (5, 0.5)
    return bool(np.abs(columns).max() > largest or ranges[ranges > 0].min() < narrowest)


def is_sorted(samples: Samples) -> bool:
    """The rows come class by class, so each epoch would end by unlearning all but the last."""
    changes = int(np.count_nonzero(np.diff(samples.y)))
    return len(samples.y) >= FEW_ROWS and 0 < changes < 2 * len(samples.classes)


def plain_output(job: Job) -> str:
    values = job.samples.outputs
    return "logistic" if predicts_classes(job) or values is None or np.abs(values - 0.5).max() <= 0.5 else "linear"


def likely_output(job: Job) -> str:
    output, values = plain_output(job), job.samples.outputs
    if output == "linear" and is_free(job) and values is not None and is_out_of_scale(values):
        return "standardised"
    return output


def likely_rate(job: Job) -> float:
    """A linear output has no flat ends to damp its steps. A few rows make few updates, which must be bolder."""
    if not is_free(job):
        return USUAL_RATE
    if job[OUTPUT] != "logistic":
        return 0.03
    return 0.9 if len(job.names) < FEW_ROWS else USUAL_RATE


def likely_epochs(job: Job) -> int:
    """Enough updates to learn from a few rows, and no more than a run may make on many."""
    if not is_free(job):
        return USUAL_EPOCHS
    rows = len(job.names)
    if rows >= FEW_ROWS:
        return max(stop for stop in EPOCH_STOPS if stop <= USUAL_EPOCHS and stop * rows <= Training.max_updates)
    return next((stop for stop in EPOCH_STOPS if stop * rows >= LEAST_UPDATES), EPOCH_STOPS[-1])


RATE = Number("rate", likely_rate, 0, 1000, where="headline", stops=RATE_STOPS)
EPOCHS = Whole("epochs", likely_epochs, 1, 5000, where="headline", stops=EPOCH_STOPS)
ACTIVATION = Choice("activation", "logistic", ("logistic", "tanh", "relu"), where="headline")
WEIGHTS: Typed[str | list[Floats]] = Typed("weights", "random", lambda text, _: read_arrays(text, 2), STARTS)
BIASES: Typed[str | list[Floats]] = Typed(
    "biases", lambda job: "random" if job[WEIGHTS] == "random" else "zero", lambda text, _: read_arrays(text, 1), STARTS
)
HIDDEN = Typed("hidden", hidden_of, read_hidden, SHAPES, writer=lambda sizes, _: sizes or "none")
BATCH = Whole("batch", 1, 1, 5000, span=(1, 50, 1))
STANDARDISE = Switch("standardise", lambda job: is_free(job) and is_out_of_scale(job.samples.x))
SHUFFLE = Switch("shuffle", lambda job: is_free(job) and is_sorted(job.samples), where="folded")
UPDATE_BIASES = Switch("update_biases", True, where="folded")
PREDICT = Choice("predict", likely_reading, ("classes", "numbers"), where="folded", when=has_both_readings)
OUTPUT: Choice = Choice("output", likely_output, ("logistic", "linear", "standardised"), where="folded")
SETTINGS = (
    WEIGHTS,
    PREDICT,
    OUTPUT,
    RATE,
    EPOCHS,
    ACTIVATION,
    BIASES,
    HIDDEN,
    BATCH,
    STANDARDISE,
    SHUFFLE,
    UPDATE_BIASES,
)


def announce(job: Job) -> None:
    """One note for all that differs from the usual training, and one click to go back to that."""
    usual: dict[AnySetting, object] = {
        STANDARDISE: False,
        OUTPUT: plain_output(job),
        SHUFFLE: False,
        RATE: USUAL_RATE,
        EPOCHS: USUAL_EPOCHS,
    }
    chosen = [setting for setting, value in usual.items() if is_chosen(job, setting) and job[setting] != value]
    if chosen:
        choices = [Phrase(f"chosen.{setting.name}", value=job[setting]) for setting in chosen]
        undo = {setting.name: spell(usual[setting]) for setting in chosen}
        job.note(Phrase("chosen", choices=choices), (Phrase("chosen.undo"), undo))


def training_of(job: Job) -> Training:
    return Training(job[RATE], job[EPOCHS], job[BATCH], job[UPDATE_BIASES])
