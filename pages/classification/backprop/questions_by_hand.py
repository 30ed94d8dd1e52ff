"""Backpropagation as the students of a `Hand` work it out. Lists run over the layers after the input."""

from typing import NamedTuple

import numpy as np

from dm_core.classification.backprop import Training
from dm_core.classification.backprop_network import ACTIVATIONS, Network
from dm_core.steps import Floats
from dm_viz.lesson.hand import Hand


class HandPasses(NamedTuple):
    """The net inputs, outputs and errors of a batch, each (students, rows, units)."""

    nets: list[Floats]
    outputs: list[Floats]
    errors: list[Floats]


class HandNetwork:
    """The students' copies of a network, which they carry from update to update."""

    def __init__(self, net: Network) -> None:
        self.hand, self.activations = Hand(), [ACTIVATIONS[name] for name in net.activations]
        self.layers = [self.hand.copy(np.vstack(both)) for both in zip(net.weights, net.biases, strict=True)]
        """Each (students, from + 1, to), with the biases last."""

    @np.errstate(all="ignore")
    def forward(self, x: Floats) -> HandPasses:
        """From the students' inputs (students, rows, d)."""
        worked = HandPasses([], [], [])
        for layer, activation in zip(self.layers, self.activations, strict=True):
            worked.nets.append(self.hand.write(_with_one(x)[..., None] * layer[:, None]).sum(axis=2))
            x = self.hand.write(activation.apply(worked.nets[-1]))
            worked.outputs.append(x)
        return worked

    @np.errstate(all="ignore")
    def learn(self, rows: Floats, targets: Floats, training: Training) -> HandPasses:
        """One update, which leaves new `layers`."""
        hand, x = self.hand, self.hand.copy(rows)
        worked = self.forward(x)
        received = hand.copy(targets) - worked.outputs[-1]
        layers: list[Floats] = []
        for at in reversed(range(len(self.layers))):
            errors = hand.write(hand.write(self.activations[at].slope(worked.outputs[at])) * received)
            received = hand.write(errors[:, :, None] * self.layers[at][:, None, :-1]).sum(axis=3)
            inputs = _with_one(worked.outputs[at - 1] if at else x)
            changes = hand.write(training.rate * hand.write(inputs[..., None] * errors[:, :, None]).mean(axis=1))
            changes[:, -1] *= training.update_biases
            worked.errors.insert(0, errors)
            layers.insert(0, hand.write(self.layers[at] + changes))
        self.layers = layers
        return worked


def _with_one(outputs: Floats) -> Floats:
    """A bias is a weight whose input is 1."""
    return np.concatenate([outputs, np.ones((*outputs.shape[:2], 1))], axis=2)
