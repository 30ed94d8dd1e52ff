"""Backpropagation's settings, and the task and the starting network that they describe."""

from itertools import pairwise

import numpy as np

from dm_core.classification.backprop import HUGE, Samples, Training
from dm_core.classification.backprop_network import Network, encode, random_network
from dm_core.steps import Floats
from dm_viz.spec.choices import is_chosen
from dm_viz.spec.job import AnySetting, Job
from dm_viz.spec.settings import Choice, Number, Switch, Typed, Whole
from dm_viz.spec.spelling import arrays, numbers, spell
from dm_viz.text.words import InputError, Phrase
from dm_viz.views.network import MOST_UNITS

from ..common.run import check_classes
from . import suited
from .suited import USUAL_EPOCHS, USUAL_RATE

MOST_LAYERS = 3
STARTS = ("random", "zero")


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


def hidden_of(weights: str | list[Floats]) -> str:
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


def plain_output(job: Job) -> str:
    values = job.samples.outputs
    return "logistic" if predicts_classes(job) or values is None or np.abs(values - 0.5).max() <= 0.5 else "linear"


def likely_output(job: Job) -> str:
    output, values = plain_output(job), job.samples.outputs
    if output == "linear" and is_free(job) and values is not None and suited.is_out_of_scale(values):
        return "standardised"
    return output


RATE = Number(
    "rate",
    lambda job: suited.rate(job.samples, job[OUTPUT]) if is_free(job) else USUAL_RATE,
    0,
    1000,
    where="headline",
    stops=(0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.9, 2, 3, 10, 30),
)
EPOCHS = Whole(
    "epochs",
    lambda job: suited.epochs(job.samples) if is_free(job) else USUAL_EPOCHS,
    1,
    5000,
    where="headline",
    stops=suited.EPOCH_STOPS,
)
ACTIVATION = Choice("activation", "logistic", ("logistic", "tanh", "relu"), where="headline")
WEIGHTS: Typed[str | list[Floats]] = Typed("weights", "random", lambda text, _: read_arrays(text, 2), STARTS)
BIASES: Typed[str | list[Floats]] = Typed(
    "biases",
    lambda job: "random" if job[WEIGHTS] == "random" else "zero",
    lambda text, _: read_arrays(text, 1),
    STARTS,
)
HIDDEN = Typed(
    "hidden",
    lambda job: hidden_of(job[WEIGHTS]),
    read_hidden,
    ("none", "2", "4", "8", "4,2", "8,8"),
    writer=lambda sizes, _: sizes or "none",
)
BATCH = Whole("batch", 1, 1, 5000, span=(1, 50, 1))
STANDARDISE = Switch("standardise", lambda job: is_free(job) and suited.is_out_of_scale(job.samples.x))
SHUFFLE = Switch("shuffle", lambda job: is_free(job) and suited.is_sorted(job.samples), where="folded")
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


class Task:
    """The rows as the network sees them, and what each output stands for."""

    def __init__(self, job: Job) -> None:
        samples = job.samples
        self.classifies = predicts_classes(job)
        self.mean, self.deviation = np.zeros(len(samples.features)), np.ones(len(samples.features))
        if job[STANDARDISE]:
            self.mean, self.deviation = _spread(samples.x)
        if self.classifies:
            check_classes(job)
            count = len(samples.classes)
            targets, held = encode(samples.y, count), encode(samples.test.y, count)
            self.outputs = list(samples.classes[count == 2 :])
        else:
            assert samples.outputs is not None
            # Only a target with few values has rows held out, and those values are its class names.
            targets, held = samples.outputs, np.array([[float(samples.class_name(y))] for y in samples.test.y])
            self.outputs = [job.data.shown(name) for name in job.targets]
        self.target_mean, self.target_deviation = np.zeros(targets.shape[1]), np.ones(targets.shape[1])
        if job[OUTPUT] == "standardised" and not self.classifies:
            self.target_mean, self.target_deviation = _spread(targets)
            targets = (targets - self.target_mean) / self.target_deviation
            held = (held.reshape(-1, targets.shape[1]) - self.target_mean) / self.target_deviation
        self.train, self.test = Samples(self.inputs(samples.x), targets), Samples(self.inputs(samples.test.x), held)

    def inputs(self, rows: Floats) -> Floats:
        return (rows - self.mean) / self.deviation

    def answers(self, outputs: Floats) -> Floats:
        """The network's outputs in the targets' own units."""
        return outputs * self.target_deviation + self.target_mean


def _spread(columns: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation, which for a constant column is taken as 1."""
    deviations = columns.std(axis=0)
    return columns.mean(axis=0), np.where((np.ptp(columns, axis=0) > 0) & (deviations > 0), deviations, 1)


def training_of(job: Job) -> Training:
    return Training(job[RATE], job[EPOCHS], job[BATCH], job[UPDATE_BIASES])


def starting_network(job: Job, task: Task) -> Network:
    sizes = (task.train.x.shape[1], *job[HIDDEN], task.train.t.shape[1])
    output = "logistic" if job[OUTPUT] == "logistic" else "linear"
    drawn = random_network(sizes, [job[ACTIVATION]] * len(job[HIDDEN]) + [output], job.rng())
    return Network(
        _start(job, WEIGHTS, drawn.weights, sizes), _start(job, BIASES, drawn.biases, sizes), drawn.activations
    )


def _start(
    job: Job, setting: Typed[str | list[Floats]], drawn: tuple[Floats, ...], sizes: tuple[int, ...]
) -> tuple[Floats, ...]:
    """An example's own values give way when the network changes shape. Values that the user typed do not."""
    given = job[setting]
    if isinstance(given, str):
        return drawn if given == "random" else tuple(map(np.zeros_like, drawn))
    if [layer.shape for layer in given] == [layer.shape for layer in drawn]:
        return tuple(given)
    shapes = [f"{a}×{b}" if setting is WEIGHTS else str(b) for a, b in pairwise(sizes)]
    facts = {"net": "-".join(map(str, sizes)), "what": Phrase(f"shape.{setting.name}", shapes=shapes)}
    if setting.name in job.spec.settings:
        fixes = [(Phrase("shape.random"), {"weights": "random", "biases": "random"})]
        if read_hidden(hidden := hidden_of(job[WEIGHTS]), job) != job[HIDDEN] and setting is WEIGHTS:
            fixes.append((Phrase("shape.hidden", hidden=hidden), {"hidden": hidden}))
        raise InputError(Phrase("shape.wrong", **facts), fixes)
    if setting is WEIGHTS:
        job.note(Phrase("shape.replaced", net=facts["net"]))
    return drawn
