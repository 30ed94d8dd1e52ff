"""Backpropagation: send rows forward, send their errors backward, move every weight downhill, repeat.

The passes themselves are in backprop_network. A unit is (layer, position), and layer 0 is the input.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dm_core.classification.backprop_network import Errors, Network, Signals, backward, descend, forward, loss
from dm_core.steps import Facts, Floats, Grain, Ints, Step, Steps, frozen

HUGE = 1e9
"""A weight beyond this size means that training has diverged."""


class RowsWithTargets(Facts):
    """Rows x (n, d) and their targets t (n, c)."""

    x: Floats
    t: Floats


class Training(Facts):
    rate: float
    epochs: int
    batch: int = 1
    update_biases: bool = True
    max_updates: int = 60_000
    """No epoch begins that would take the run past this many updates, except the first."""


class Update(Facts):
    """One batch: its rows and targets, both passes through the network `before`, and the network `after`."""

    rows: Ints
    targets: Floats
    before: Network
    signals: Signals
    back: Errors
    after: Network


class Measured(Step):
    """The network's outputs (n, c) and loss on the training rows, and its loss on the test rows if there are any."""

    net: Network
    outputs: Floats
    loss: float
    test_loss: float | None


class Started(Measured):
    grain = Grain.KEY


class Descended(Step):
    """The weights moved downhill for the batch with this `number` in its epoch, from 1."""

    grain = Grain.MOVE
    update: Update
    number: int


class Fed(Step):
    """The first row of a batch stands at the inputs."""

    grain = Grain.DETAIL
    net: Network
    update: Update


class Fired(Fed):
    """A unit summed its inputs and gave its output."""

    layer: int
    unit: int


class Blamed(Fired):
    """A unit got its error."""


class Adjusted(Fired):
    """A unit's incoming weights and then its bias (from + 1,) changed by rate × pull: the batch's mean Err_j O_i."""

    pulls: Floats
    changes: Floats


class Learned(Step):
    """All of one update, and the batch's loss before and after it."""

    grain = Grain.MOVE
    net: Network
    update: Update
    loss_before: float
    loss_after: float


class Swept(Measured):
    """An epoch ended; `previous` is the loss when it was last measured, so many `epochs` earlier."""

    epochs: int
    previous: float


class Ended(Measured):
    grain = Grain.KEY
    epochs: int
    updates: int


class Trained(Ended):
    pass


class GaveUp(Ended):
    """The work budget ran out before the last epoch."""


class Diverged(Ended):
    """The weights blew up in the epoch after `epochs`. The network is the one from before that epoch."""


class Consulted(Step):
    """A query has gone forward as far as this layer."""

    grain = Grain.KEY
    net: Network
    signals: Signals
    layer: int


def backprop(
    net: Network,
    train: RowsWithTargets,
    test: RowsWithTargets,
    training: Training,
    shuffle: np.random.Generator | None = None,
    measured: int | None = None,
) -> Steps[Network]:
    """Gradient descent on half the squared error, taking rows in order unless `shuffle` reorders them each epoch.

    Measuring the loss takes a pass through all the rows, so it may be done after only a number `measured` of epochs.
    """
    starts = range(0, len(train.x), training.batch)
    epochs = min(training.epochs, max(1, training.max_updates // len(starts)))
    marks, last, fit = spaced(epochs, measured or epochs), 0, measure(net, train, test)
    yield Started(net, *fit)
    for epoch in range(1, epochs + 1):
        sound = net
        order = frozen(shuffle.permutation(len(train.x)) if shuffle else np.arange(len(train.x)))
        for number, start in enumerate(starts, 1):
            update = learn(net, train, order[start : start + training.batch], training)
            net = update.after
            yield Descended(update, number, round=epoch)
        if not bounded(net):
            yield Diverged(sound, *measure(sound, train, test), epoch - 1, (epoch - 1) * len(starts))
            return sound
        if epoch in marks:
            previous, fit = fit[1], measure(net, train, test)
            yield Swept(net, *fit, epoch - last, previous, round=epoch)
            last = epoch
    yield (Trained if epochs == training.epochs else GaveUp)(net, *fit, epochs, epochs * len(starts))
    return net


@np.errstate(over="ignore", invalid="ignore")  # Overflow is divergence, which the caller reports.
def learn(net: Network, train: RowsWithTargets, rows: Ints, training: Training) -> Update:
    # `take` is quicker than indexing, which tells over many thousands of small batches.
    x, targets = train.x.take(rows, axis=0), train.t.take(rows, axis=0)
    signals = forward(net, x)
    back = backward(net, signals, targets)
    return Update(rows, targets, net, signals, back, descend(net, signals, back, training.rate, training.update_biases))


def with_losses(step: Descended) -> Learned:
    update = step.update
    before, after = update.signals.outputs[-1], forward(update.after, update.signals.outputs[0]).outputs[-1]
    return Learned(update.after, update, loss(before, update.targets), loss(after, update.targets), round=step.round)


def unit_by_unit(step: Descended, training: Training) -> Iterator[Step]:
    """An update in the order of a hand calculation: all outputs, then all errors, and only then the new weights."""
    update, net, epoch = step.update, step.update.before, step.round
    backwards = sorted(net.units, key=lambda unit: -unit[0])
    yield Fed(net, update, round=epoch)
    for layer, j in net.units:
        yield Fired(net, update, layer, j, round=epoch)
    for layer, j in backwards:
        yield Blamed(net, update, layer, j, round=epoch)
    for layer, j in backwards:
        errors = update.back.errors[layer - 1][:, j]
        pulls = np.append(errors @ update.signals.outputs[layer - 1], errors.sum() * training.update_biases)
        pulls /= len(errors)
        net = with_unit(net, update.after, layer, j)
        yield Adjusted(net, update, layer, j, pulls, training.rate * pulls, round=epoch)


def with_unit(net: Network, source: Network, layer: int, j: int) -> Network:
    """The network, with one unit's incoming weights and bias taken from another."""

    def mixed(ours: tuple[Floats, ...], theirs: tuple[Floats, ...]) -> tuple[Floats, ...]:
        taken = np.where(np.arange(net.sizes[layer]) == j, theirs[layer - 1], ours[layer - 1])
        return (*ours[: layer - 1], taken, *ours[layer:])

    return replace(net, weights=mixed(net.weights, source.weights), biases=mixed(net.biases, source.biases))


def measure(net: Network, train: RowsWithTargets, test: RowsWithTargets) -> tuple[Floats, float, float | None]:
    outputs = forward(net, train.x).outputs[-1]
    return outputs, loss(outputs, train.t), loss(forward(net, test.x).outputs[-1], test.t) if len(test.x) else None


def spaced(epochs: int, count: int) -> set[int]:
    """At most `count` of the epochs, closest together at the start, and always the last."""
    count = min(epochs, count)
    return {at + round((epochs - count) * (at / count) ** 2) for at in range(1, count + 1)}


def bounded(net: Network) -> bool:
    return all(np.abs(values).max() < HUGE for values in net.weights + net.biases)


def consult(net: Network, query: Floats) -> Steps[Floats]:
    """Take one row (d,) through the network a layer at a time, and return its outputs."""
    signals = forward(net, query[None, :])
    for layer in range(1, len(net.sizes)):
        yield Consulted(net, signals, layer)
    outputs: Floats = signals.outputs[-1][0]
    return outputs
