"""What naive Bayes asks, and its statement as an exam problem."""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from dm_core.classification.naive_bayes import Bells, Counted, Decided, Fitted, Multiplied, Shares, Started
from dm_core.steps import Step
from dm_viz.lesson.hand import Hand, alike, for_all
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Blank, Question, Use
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import num

from .by_hand import Worked, density, each_significant
from .settings import VARIANCE
from .working import Working, from_log

BY_EYE = 22
"""Rows can be counted on screen up to this many."""
QUIZZED, MOST_CLASSES = 4, 10
"""So many classes have their figures in the picture, and so many in the tables."""
SMALLEST = -20
"""The logarithm of the smallest product worth typing."""


class Questions:
    def __init__(self, working: Working) -> None:
        self.working, self.say, self.model, self.query = working, working.say, working.model, working.query
        self.classes, self.rows, self.divisor = working.classes, len(working.samples.x), working.job[VARIANCE]
        self.has_tables = self.rows <= BY_HAND and len(self.classes) <= MOST_CLASSES
        self.counting: Use = "both" if self.rows <= BY_EYE and len(self.classes) <= QUIZZED else "sheet"

    def statement(self) -> Explanation:
        say, parts = self.say, self.model.likelihoods
        added = [part.laplace for part in parts if isinstance(part, Shares)]
        sentences = [say("statement", row=", ".join(map(self.working.value, range(len(parts)))))]
        if added:
            sentences.append(say("statement.smoothed", added=added[0]) if added[0] else say("statement.plain"))
        if self.model.priors.laplace or any(added):
            sentences.append(say("statement.prior.smoothed" if self.model.priors.laplace else "statement.prior"))
        if len(added) < len(parts):
            sentences.append(say("statement.normal", divisor=self.divisor.replace("-", " − ")))
        for feature, part in zip(self.working.samples.features, parts, strict=True):
            if isinstance(part, Bells):
                sentences += [self._stand_in(feature.title, part, c) for c in np.flatnonzero(part.widened).tolist()]
        if np.isnan(self.query).any() or np.isnan(self.working.samples.x).any():
            sentences.append(say("statement.missing"))
        return Explanation(say("title"), say.sentences(*sentences))

    def _stand_in(self, feature: str, bells: Bells, c: int) -> str:
        curve = {"mean": bells.means[c], "variance": from_log(np.log(bells.variances[c]))}
        return self.say("statement.widened", feature=feature, name=self.classes[c], **curve)

    def _each(self, prompt: str, hint: str, use: Use, columns: Mapping[str, Callable[[int], str | Blank]]) -> Question:
        """A row for each class."""
        rows = [[name, *(cell(c) for cell in columns.values())] for c, name in enumerate(self.classes)]
        return Question(prompt, rows, self.say(f"hint.{hint}"), head=[self.say("column.class"), *columns], use=use)

    def ask(self, step: Step) -> Question | None:
        say = self.say
        if isinstance(step, Multiplied):
            return self._multiplied(step)
        if not self.has_tables:
            return None
        match step:
            case Started():
                priors = step.priors.probabilities[0]
                return self._each(say("ask.prior"), "prior", "sheet", {"P(c)": lambda c: Blank(priors[c])})
            case Counted() if not np.isnan(self.query[step.feature]):
                prompt = say("ask.counted", value=self.working.value(step.feature), added=step.shares.laplace)
                return self._each(prompt, "counted", self.counting, {"P(v | c)": lambda c: self._share(step, c)})
            case Fitted() if not step.bells.widened.any():
                return self._fitted(step)
            case Decided() if step.posterior.any():
                return self._decided(step)
        return None

    def _share(self, step: Counted, c: int) -> Blank:
        shares, level = step.shares, int(self.query[step.feature])
        count, size = shares.counts[c, level], max(shares.counts[c].sum(), 1)
        slips = {"unsmoothed": count / size, "numerator": (count + shares.laplace) / size}
        slips |= {"reversed": count / max(shares.counts[:, level].sum(), 1), "joint": count / self.rows}
        return Blank(shares.probabilities[c, level], slips=slips)

    def _fitted(self, step: Fitted) -> Question:
        bells, worked = step.bells, self._by_hand.variances[step.feature]
        other = bells.squares / (bells.sizes - (self.divisor == "n"))

        def variance(c: int) -> Blank:
            slips = {"divisor": other[c], "deviation": np.sqrt(bells.variances[c])}
            return Blank(bells.variances[c], slips=slips, worked=worked[:, c], never_zero=True)

        feature = self.working.samples.features[step.feature].title
        prompt = self.say("ask.fitted", feature=feature, divisor=self.divisor.replace("-", " − "))
        return self._each(prompt, "fitted", self.counting, {"μ": lambda c: Blank(bells.means[c]), "σ²": variance})

    def _multiplied(self, step: Multiplied) -> Question | None:
        if np.isnan(self.query[step.feature]) or not SMALLEST < step.logs.max() < -SMALLEST:
            return None
        if self.has_tables and step.feature == len(self.query) - 1:
            return self._scores(step)
        if len(self.classes) > QUIZZED:
            return None
        likelihood = self.model.likelihoods[step.feature]
        return self._density(step, likelihood) if isinstance(likelihood, Bells) else self._product(step)

    def _scores(self, step: Multiplied) -> Question:
        scores, priors = np.exp(step.logs).tolist(), self.model.priors.probabilities[0].tolist()

        def score(c: int) -> Blank:
            slips = {"prior": scores[c] / priors[c]} if priors[c] else {}
            return Blank(scores[c], slips=slips, worked=self._by_hand.scores[:, c], never_zero=True)

        return self._each(self.say("ask.scores"), "scores", "sheet", {self.say("score"): score})

    def _product(self, step: Multiplied) -> Question:
        say, hand, scores, before = self.say, Hand(), np.exp(step.logs), np.exp(step.before)
        worked = each_significant(hand, for_all(before)) * hand.copy(np.exp(step.factors))

        def score(c: int) -> Blank:
            return Blank(scores[c], worked=worked[:, c], rivals=[before[c]], never_zero=True)

        prompt = say("ask.multiplied", value=self.working.value(step.feature))
        given = {say("so_far"): lambda c: from_log(float(step.before[c]))}
        return self._each(prompt, "multiplied", "quiz", {**given, say("score"): score})

    def _density(self, step: Multiplied, bells: Bells) -> Question:
        say, hand, c = self.say, Hand(), int(step.factors.argmax())
        # The prompt's figures are fine enough to leave the rounding to the student.
        facts = {"mean": num(bells.means[c], 4), "variance": num(bells.variances[c], 4)}
        prompt = say("ask.density", value=self.working.value(step.feature), name=self.classes[c], **facts)
        variance = each_significant(hand, for_all(bells.variances[[c]]))
        worked = density(hand, self.query[step.feature], hand.copy(bells.means[[c]]), variance)[:, 0]
        blank = Blank(np.exp(step.factors[c]), worked=worked, never_zero=True)
        return Question(prompt, [["p(x | c)", blank]], say("hint.density"), use="quiz")

    def _decided(self, step: Decided) -> Question:
        say, c = self.say, step.winners[0]
        ties = [self.classes[other] for other in alike(step.posterior, c)]
        slips, worked = {"unnormalised": np.exp(step.logs[c])}, self._by_hand.posterior[:, c]
        posterior = Blank(step.posterior[c], slips=slips, worked=worked, rivals=step.posterior.tolist())
        rows: list[list[str | Blank]] = [
            [say("prediction"), Blank(self.classes[c], self.classes, ties=ties)],
            [say("its_posterior"), posterior],
        ]
        return Question(say("ask.decided"), rows, say("hint.decided"), use="sheet")

    @cached_property
    def _by_hand(self) -> Worked:
        return Worked(self.model, self.working.samples.train, self.query, int(self.divisor == "n-1"))
