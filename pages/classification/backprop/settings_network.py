"""The rows and the starting network that the settings describe."""

from itertools import pairwise

import numpy as np

from dm_core.classification.backprop import RowsWithTargets
from dm_core.classification.backprop_network import Network, encode, random_network
from dm_core.steps import Floats
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Typed
from dm_viz.text.words import InputError, Phrase

from ..common.run import check_classes
from .settings import ACTIVATION, BIASES, HIDDEN, OUTPUT, STANDARDISE, WEIGHTS, hidden_of, predicts_classes, read_hidden


class RowEncoding:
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
            self.outputs = list(samples.classes[1:] if count == 2 else samples.classes)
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
        self.train = RowsWithTargets(self.inputs(samples.x), targets)
        self.test = RowsWithTargets(self.inputs(samples.test.x), held)

    def inputs(self, rows: Floats) -> Floats:
        return (rows - self.mean) / self.deviation

    def answers(self, outputs: Floats) -> Floats:
        """The network's outputs in the targets' own units."""
        return outputs * self.target_deviation + self.target_mean


def _spread(columns: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation, which for a constant column is taken as 1."""
    deviations = columns.std(axis=0)
    return columns.mean(axis=0), np.where((np.ptp(columns, axis=0) > 0) & (deviations > 0), deviations, 1)


def starting_network(job: Job, rows: RowsWithTargets) -> Network:
    sizes = (rows.x.shape[1], *job[HIDDEN], rows.t.shape[1])
    output = "logistic" if job[OUTPUT] == "logistic" else "linear"
    drawn = random_network(sizes, [job[ACTIVATION]] * len(job[HIDDEN]) + [output], job.rng())
    weights, biases = _start(job, WEIGHTS, drawn.weights, sizes), _start(job, BIASES, drawn.biases, sizes)
    return Network(weights, biases, drawn.activations)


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
        if read_hidden(hidden := hidden_of(job), job) != job[HIDDEN] and setting is WEIGHTS:
            fixes.append((Phrase("shape.hidden", hidden=hidden), {"hidden": hidden}))
        raise InputError(Phrase("shape.wrong", **facts), fixes)
    if setting is WEIGHTS:
        job.note(Phrase("shape.replaced", net=facts["net"]))
    return drawn
