"""What naive Bayes asks, and its statement as an exam problem."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from dm_core.classification.naive_bayes import Bayes, Bells, Counted, Decided, Fitted, Multiplied, Shares, Started
from dm_core.evaluation import Labelled
from dm_core.steps import Floats
from dm_viz.lesson.blanks import blanks, one_of
from dm_viz.lesson.hand import HALF, PLAIN, STUDENTS, Hand, alike, for_all, three_decimals
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import Blank, Bound, Question, Row, Use
from dm_viz.text.numbers import num

from .settings import DDOFS, VARIANCE
from .view import ON_SCREEN, BayesView, from_log

QUIZZED, MOST_CLASSES = 4, 10
"""So many classes have their figures in the picture, and so many in the tables."""
SMALLEST = -20
"""The logarithm of the smallest product worth typing."""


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


class BayesByHand:
    """The whole problem, as the students of a `Hand` work it out. Each figure is (students, classes)."""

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


class BayesQuestions(Questions[BayesView]):
    def set_up(self) -> None:
        self.model, self.query, self.classes = self.view.model, self.view.query, self.view.classes
        self.divisor, self.ddof = self.job[VARIANCE].replace("-", " − "), DDOFS[self.job[VARIANCE]]
        self.counting: Use = "both" if len(self.names) <= ON_SCREEN and len(self.classes) <= QUIZZED else "sheet"

    def bounds(self) -> list[Bound]:
        return [*super().bounds(), Bound("classes", len(self.classes), MOST_CLASSES)]

    def statement(self) -> Explanation:
        say, parts = self.say, self.model.likelihoods
        added = [part.laplace for part in parts if isinstance(part, Shares)]
        sentences = [say("statement", row=", ".join(map(self.view.value, range(len(parts)))))]
        if added:
            sentences.append(say("statement.smoothed", added=added[0]) if added[0] else say("statement.plain"))
        if self.model.priors.laplace or any(added):
            sentences.append(say("statement.prior.smoothed" if self.model.priors.laplace else "statement.prior"))
        if len(added) < len(parts):
            sentences.append(say("statement.normal", divisor=self.divisor))
        for feature, part in zip(self.view.features, parts, strict=True):
            if isinstance(part, Bells):
                sentences += [self._stand_in(feature.title, part, c) for c in np.flatnonzero(part.widened).tolist()]
        if np.isnan(self.query).any() or np.isnan(self.job.samples.x).any():
            sentences.append(say("statement.missing"))
        return self.pose(*sentences)

    @for_step
    def started(self, step: Started) -> Question | None:
        priors = [Blank(prior) for prior in step.priors.probabilities[0]]
        return self._each(self.say("ask.prior"), "prior", "sheet", {"P(c)": priors}) if self.has_tables else None

    @for_step
    def counted(self, step: Counted) -> Question | None:
        value = self.query[step.feature]
        if not self.has_tables or np.isnan(value):
            return None
        prompt = self.say("ask.counted", value=self.view.value(step.feature), added=step.shares.laplace)
        shares = [self._share(step.shares, c, int(value)) for c in range(len(self.classes))]
        return self._each(prompt, "counted", self.counting, {"P(v | c)": shares})

    @for_step
    def fitted(self, step: Fitted) -> Question | None:
        bells = step.bells
        if not self.has_tables or bells.widened.any():
            return None
        slips = {"divisor": bells.squares / (bells.sizes - (1 - self.ddof)), "deviation": np.sqrt(bells.variances)}
        worked = self._by_hand.variances[step.feature]
        variances = [replace(blank, never_zero=True) for blank in blanks(bells.variances, worked, slips)]
        prompt = self.say("ask.fitted", feature=self.view.features[step.feature].title, divisor=self.divisor)
        return self._each(prompt, "fitted", self.counting, {"μ": list(map(Blank, bells.means)), "σ²": variances})

    @for_step
    def multiplied(self, step: Multiplied) -> Question | None:
        if np.isnan(self.query[step.feature]) or not SMALLEST < step.logs.max() < -SMALLEST:
            return None
        if self.has_tables and step.feature == len(self.query) - 1:
            return self._scores(step)
        if len(self.classes) > QUIZZED:
            return None
        likelihood = self.model.likelihoods[step.feature]
        return self._density(step, likelihood) if isinstance(likelihood, Bells) else self._product(step)

    @for_step
    def decided(self, step: Decided) -> Question | None:
        if not self.has_tables or not step.posterior.any():
            return None
        say, c = self.say, step.winners[0]
        slips, worked = {"unnormalised": np.exp(step.logs[c])}, self._by_hand.posterior[:, c]
        posterior = Blank(step.posterior[c], slips=slips, worked=worked, rivals=step.posterior.tolist())
        prediction = one_of(self.classes, c, alike(step.posterior, c))
        rows: list[Row] = [[say("prediction"), prediction], [say("its_posterior"), posterior]]
        return Question(say("ask.decided"), rows, say("hint.decided"), use="sheet")

    def _stand_in(self, feature: str, bells: Bells, c: int) -> str:
        curve = {"mean": bells.means[c], "variance": from_log(np.log(bells.variances[c]))}
        return self.say("statement.widened", feature=feature, name=self.classes[c], **curve)

    def _each(self, prompt: str, hint: str, use: Use, columns: Mapping[str, Sequence[str | Blank]]) -> Question:
        """A row for each class."""
        rows = list(zip(self.classes, *columns.values(), strict=True))
        return Question(prompt, rows, self.say(f"hint.{hint}"), head=[self.say("column.class"), *columns], use=use)

    def _share(self, shares: Shares, c: int, level: int) -> Blank:
        count, size = shares.counts[c, level], max(shares.counts[c].sum(), 1)
        slips = {"unsmoothed": count / size, "numerator": (count + shares.laplace) / size}
        slips |= {"reversed": count / max(shares.counts[:, level].sum(), 1), "joint": count / len(self.names)}
        return Blank(shares.probabilities[c, level], slips=slips)

    def _scores(self, step: Multiplied) -> Question:
        scores, priors = np.exp(step.logs).tolist(), self.model.priors.probabilities[0].tolist()
        column = [
            Blank(score, slips={"prior": score / prior} if prior else {}, worked=worked, never_zero=True)
            for score, prior, worked in zip(scores, priors, self._by_hand.scores.T, strict=True)
        ]
        return self._each(self.say("ask.scores"), "scores", "sheet", {self.say("score"): column})

    def _product(self, step: Multiplied) -> Question:
        say, hand, scores, before = self.say, Hand(), np.exp(step.logs), np.exp(step.before)
        worked = each_significant(hand, for_all(before)) * hand.copy(np.exp(step.factors))
        column = [Blank(new, worked=worked[:, c], rivals=[before[c]], never_zero=True) for c, new in enumerate(scores)]
        prompt, given = say("ask.multiplied", value=self.view.value(step.feature)), list(map(from_log, step.before))
        return self._each(prompt, "multiplied", "quiz", {say("so_far"): given, say("score"): column})

    def _density(self, step: Multiplied, bells: Bells) -> Question:
        say, hand, c = self.say, Hand(), int(step.factors.argmax())
        # The prompt's figures are fine enough to leave the rounding to the student.
        facts = {"mean": num(bells.means[c], 4), "variance": num(bells.variances[c], 4)}
        prompt = say("ask.density", value=self.view.value(step.feature), name=self.classes[c], **facts)
        variance = each_significant(hand, for_all(bells.variances[[c]]))
        worked = density(hand, self.query[step.feature], hand.copy(bells.means[[c]]), variance)[:, 0]
        blank = Blank(np.exp(step.factors[c]), worked=worked, never_zero=True)
        return Question(prompt, [["p(x | c)", blank]], say("hint.density"), use="quiz")

    @cached_property
    def _by_hand(self) -> BayesByHand:
        return BayesByHand(self.model, self.job.samples.train, self.query, self.ddof)
