"""Naive Bayes as the students of a `Hand` work it out."""

import numpy as np

from dm_core.classification.naive_bayes import Bayes, Bells, Shares
from dm_core.evaluation import Labelled
from dm_core.steps import Floats
from dm_viz.lesson.hand import HALF, PLAIN, STUDENTS, Hand, three_decimals


def significant(hand: Hand, values: Floats) -> Floats:
    """Figures (students, …) that go on to be multiplied or divided. Under 0.005 they keep two significant digits."""
    top = values[0].max()
    scale = 10.0 ** (np.floor(np.log10(top)) + 2) if 1e-200 < top < 10 * HALF else 1
    written: Floats = hand.write(values / scale) * scale
    # Some keep to three decimals while that leaves anything.
    plain = three_decimals(values[-PLAIN:])
    written[-PLAIN:] = np.where(plain > 0, plain, written[-PLAIN:])
    return written


def each_significant(hand: Hand, values: Floats) -> Floats:
    """The same for (students, classes), where one class's figure may be far smaller than another's."""
    return np.column_stack([significant(hand, column) for column in values.T])


@np.errstate(all="ignore")
def density(hand: Hand, value: float, means: Floats, variances: Floats) -> Floats:
    """From the students' means and variances (students, classes)."""
    gaps = hand.copy([value]) - means
    height = each_significant(hand, np.exp(-hand.write(gaps**2 / (2 * variances))))
    deviations = each_significant(hand, np.sqrt(variances))
    return each_significant(hand, height / (hand.copy([np.sqrt(2 * np.pi)]) * deviations))


class Worked:
    """The whole problem. Each figure is (students, classes)."""

    @np.errstate(all="ignore")
    def __init__(self, model: Bayes, train: Labelled, query: Floats, ddof: int) -> None:
        self.hand, self.train, self.ddof = Hand(), train, ddof
        self.means: dict[int, Floats] = {}
        self.variances: dict[int, Floats] = {}
        factors = [self.hand.copy(model.priors.probabilities[0])]
        for j, (part, value) in enumerate(zip(model.likelihoods, query, strict=True)):
            if isinstance(part, Bells):
                self._fit(j, part)
            if np.isnan(value):
                continue
            if isinstance(part, Shares):
                factors.append(self.hand.copy(part.probabilities[:, int(value)]))
            else:
                factors.append(density(self.hand, value, self.means[j], self.variances[j]))
        self.scores = self._product(np.array(factors))
        written = significant(self.hand, self.scores)
        self.posterior = written / written.sum(axis=1, keepdims=True)

    def _fit(self, j: int, bells: Bells) -> None:
        hand, is_known = self.hand, ~np.isnan(self.train.x[:, j])
        values, y = self.train.x[is_known, j], self.train.y[is_known]
        self.means[j] = hand.copy(bells.means)
        squares = significant(hand, (values - self.means[j][:, y]) ** 2) if len(y) else np.empty((STUDENTS, 0))
        variances = squares @ np.eye(len(bells.sizes))[y] / np.maximum(bells.sizes - self.ddof, 1)
        self.variances[j] = each_significant(hand, np.where(bells.widened, bells.variances, variances))

    def _product(self, factors: Floats) -> Floats:
        """Of (factors, students, classes). Half of the students start from the prior, and half end with it."""
        factors[:, ::2] = np.roll(factors[:, ::2], -1, axis=0)
        product: Floats = factors[0]
        for factor in factors[1:]:
            product = each_significant(self.hand, product * factor)
        return product
