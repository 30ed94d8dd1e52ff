"""How well a classifier does: the step that ends its training."""

from collections.abc import Callable

import numpy as np

from dm_core.steps import Facts, Floats, Grain, Ints, Step


class Labelled(Facts):
    """Rows x (n, d) and their classes y (n,), numbered from 0."""

    x: Floats
    y: Ints


class Score(Facts):
    """The predicted class of each row, and the counts confusion[actual, predicted]."""

    predicted: Ints
    confusion: Ints

    @property
    def right(self) -> int:
        return int(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return self.right / len(self.predicted)


class Evaluated(Step):
    """The finished model on the training rows, and on the test rows if there are any."""

    grain = Grain.KEY
    train: Score
    test: Score | None


def score(predicted: Ints, actual: Ints, classes: int) -> Score:
    counts = np.bincount(actual * classes + predicted, minlength=classes * classes)
    return Score(predicted, counts.reshape(classes, classes))


def evaluate(predict: Callable[[Floats], Ints], train: Labelled, test: Labelled, classes: int) -> Evaluated:
    held_out = score(predict(test.x), test.y, classes) if len(test.y) else None
    return Evaluated(score(predict(train.x), train.y, classes), held_out)
