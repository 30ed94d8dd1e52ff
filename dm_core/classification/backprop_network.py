"""A fully connected network, and the three passes that train it: outputs forward, errors backward, weights downhill.

Layer 0 is the input. weights[l] (from, to) and biases[l] (to,) lead from layer l into layer l + 1.
x (m, d) are rows and t (m, c) their targets. A unit has a net input I, an output O = f(I) and an error Err = -∂E/∂I.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dm_core.numeric import first_least
from dm_core.steps import Facts, Floats, Ints, frozen


class Activation(NamedTuple):
    """f(I), and its slope f'(I) written in terms of O = f(I)."""

    apply: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]


ACTIVATIONS = {
    # The same function as 1 / (1 + exp(-I)), in a form that cannot overflow.
    "logistic": Activation(lambda i: 0.5 + 0.5 * np.tanh(0.5 * i), lambda o: o * (1 - o)),
    "tanh": Activation(np.tanh, lambda o: 1 - o * o),
    "relu": Activation(lambda i: np.maximum(i, 0.0), np.sign),
    "linear": Activation(lambda i: i, np.ones_like),
}


class Network(Facts):
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]
    activations: tuple[str, ...]
    """One name for each layer after the input."""

    @property
    def sizes(self) -> tuple[int, ...]:
        return (len(self.weights[0]), *map(len, self.biases))

    @property
    def units(self) -> list[tuple[int, int]]:
        """The layer and position of each unit after the inputs."""
        return [(layer, j) for layer, biases in enumerate(self.biases, 1) for j in range(len(biases))]

    def into(self, layer: int, j: int) -> Floats:
        """A unit's incoming weights, and then its bias."""
        return np.append(self.weights[layer - 1][:, j], self.biases[layer - 1][j])


class FreshArrays(Facts):
    """Arrays that `forward` or `backward` has just made. No one else holds them, so they are spared a copy."""

    def __post_init__(self) -> None:
        for arrays in self.__dict__.values():
            for array in arrays:
                array.setflags(write=False)


class Signals(FreshArrays):
    """The net inputs and the outputs (m, units) of every layer. An input unit passes its value on unchanged."""

    nets: tuple[Floats, ...]
    outputs: tuple[Floats, ...]


class Errors(FreshArrays):
    """For each layer after the input, (m, units): what came back to a unit, its slope, and their product Err."""

    received: tuple[Floats, ...]
    slopes: tuple[Floats, ...]
    errors: tuple[Floats, ...]


def random_network(sizes: Sequence[int], activations: Sequence[str], rng: np.random.Generator) -> Network:
    """Weights from -1 to 1 and biases from -0.5 to 0.5, with two decimals so that they can be copied by hand."""
    weights = tuple(rng.uniform(-1, 1, shape).round(2) for shape in pairwise(sizes))
    biases = tuple(rng.uniform(-0.5, 0.5, size).round(2) for size in sizes[1:])
    return Network(weights, biases, tuple(activations))


def forward(net: Network, x: Floats) -> Signals:
    """I_j = Σ w_ij O_i + θ_j and O_j = f(I_j), layer by layer."""
    x = frozen(x)
    nets, outputs = [x], [x]
    for weights, biases, name in zip(net.weights, net.biases, net.activations, strict=True):
        nets.append(outputs[-1] @ weights + biases)
        outputs.append(ACTIVATIONS[name].apply(nets[-1]))
    return Signals(tuple(nets), tuple(outputs))


def backward(net: Network, signals: Signals, t: Floats) -> Errors:
    """Err_j = f'(I_j) (T_j - O_j) at the output, and f'(I_j) Σ w_jk Err_k before it. No weight has changed yet."""
    received: list[Floats] = []
    slopes: list[Floats] = []
    errors: list[Floats] = []
    for layer in range(len(net.weights), 0, -1):
        output = signals.outputs[layer]
        received.append(errors[-1] @ net.weights[layer].T if errors else t - output)
        slopes.append(ACTIVATIONS[net.activations[layer - 1]].slope(output))
        errors.append(slopes[-1] * received[-1])
    return Errors(tuple(received[::-1]), tuple(slopes[::-1]), tuple(errors[::-1]))


def descend(net: Network, signals: Signals, back: Errors, rate: float, update_biases: bool) -> Network:
    """w_ij += l Err_j O_i and θ_j += l Err_j, averaged over the rows of the batch."""
    share = rate / len(signals.outputs[0])
    layers = zip(net.weights, signals.outputs, back.errors, strict=False)
    weights = tuple(w + share * (o.T @ err) for w, o, err in layers)
    if not update_biases:
        return Network(weights, net.biases, net.activations)
    biases = tuple(b + share * err.sum(axis=0) for b, err in zip(net.biases, back.errors, strict=True))
    return Network(weights, biases, net.activations)


def loss(outputs: Floats, t: Floats) -> float:
    """E = ½ Σ (T_j - O_j)², averaged over the rows."""
    return float(((t - outputs) ** 2).sum() / (2 * len(t)))


def encode(y: Ints, classes: int) -> Floats:
    """Targets for classes: one output that is 0 or 1 for two classes, and an output for each class beyond that."""
    return np.eye(classes)[y] if classes > 2 else y[:, None].astype(float)


def decode(outputs: Floats) -> Ints:
    """The class of each row of outputs. A tie, or a single output of exactly ½, goes to the earlier class."""
    return first_least(-(outputs if outputs.shape[1] > 1 else np.hstack([1 - outputs, outputs])))


def predict(net: Network, x: Floats) -> Ints:
    return decode(forward(net, x).outputs[-1])
