"""What naive Bayes asks, and its statement as an exam problem."""

from collections.abc import Callable, Mapping

import numpy as np

from dm_core.classification.naive_bayes import Counted, Decided, Fitted, Multiplied, Shares, Started
from dm_core.steps import Step
from dm_viz.lesson.questions import Blank, Question, Use
from dm_viz.lesson.view import Explanation

from .settings import VARIANCE
from .working import Working, from_log

BY_EYE = 22
"""Rows can be counted on screen up to this many."""
SMALLEST = -20
"""The logarithm of the smallest product worth typing."""


def product(value: float, **slips: float) -> Blank:
    """A product of rounded factors is off by a share of itself, however small it is."""
    return Blank(value, slips=slips)


class Questions:
    def __init__(self, working: Working) -> None:
        self.working, self.say, self.model, self.query = working, working.say, working.model, working.query
        self.classes, self.rows = working.classes, len(working.samples.x)
        self.small = self.rows <= BY_EYE

    def statement(self) -> Explanation:
        say, parts = self.say, self.model.likelihoods
        added = [part.laplace for part in parts if isinstance(part, Shares)]
        sentences = [say("statement", row=", ".join(map(self.working.value, range(len(parts)))))]
        if added:
            sentences.append(say("statement.smoothed", added=added[0]) if added[0] else say("statement.plain"))
        if self.model.priors.laplace or any(added):
            sentences.append(say("statement.prior.smoothed" if self.model.priors.laplace else "statement.prior"))
        if len(added) < len(parts):
            sentences.append(say("statement.normal", divisor=self.working.job[VARIANCE].replace("-", " − ")))
        return Explanation(say("title"), say.sentences(*sentences))

    def _each(self, prompt: str, hint: str, use: Use, columns: Mapping[str, Callable[[int], str | Blank]]) -> Question:
        """A row for each class."""
        rows = [[name, *(cell(c) for cell in columns.values())] for c, name in enumerate(self.classes)]
        return Question(prompt, rows, self.say(f"hint.{hint}"), head=[self.say("column.class"), *columns], use=use)

    def ask(self, step: Step) -> Question | None:
        say = self.say
        if len(self.classes) > 4:
            return None
        match step:
            case Started() if self.small:
                priors = step.priors.probabilities[0]
                return self._each(say("ask.prior"), "prior", "sheet", {"P(c)": lambda c: Blank(priors[c])})
            case Counted() if self.small and not np.isnan(self.query[step.feature]):
                prompt = say("ask.counted", value=self.working.value(step.feature), added=step.shares.laplace)
                return self._each(prompt, "counted", "both", {"P(v | c)": lambda c: self._share(step, c)})
            case Fitted() if self.small and not step.bells.widened.any():
                return self._fitted(step)
            case Multiplied() if not np.isnan(self.query[step.feature]):
                return self._multiplied(step)
            case Decided() if self.small and step.logs.max() > SMALLEST:
                return self._decided(step)
        return None

    def _share(self, step: Counted, c: int) -> Blank:
        shares, level = step.shares, int(self.query[step.feature])
        count, size = shares.counts[c, level], max(shares.counts[c].sum(), 1)
        slips = {"unsmoothed": count / size, "numerator": (count + shares.laplace) / size}
        slips |= {"reversed": count / max(shares.counts[:, level].sum(), 1), "joint": count / self.rows}
        return Blank(shares.probabilities[c, level], slips=slips)

    def _fitted(self, step: Fitted) -> Question:
        bells, divisor = step.bells, self.working.job[VARIANCE]
        other = bells.squares / (bells.sizes - (divisor == "n"))

        def variance(c: int) -> Blank:
            slips = {"divisor": other[c], "deviation": np.sqrt(bells.variances[c])}
            return Blank(bells.variances[c], slips=slips)

        feature = self.working.samples.features[step.feature].title
        prompt = self.say("ask.fitted", feature=feature, divisor=divisor.replace("-", " − "))
        return self._each(prompt, "fitted", "both", {"μ": lambda c: Blank(bells.means[c]), "σ²": variance})

    def _multiplied(self, step: Multiplied) -> Question | None:
        say, likelihood = self.say, self.model.likelihoods[step.feature]
        if not SMALLEST < step.logs.max() < -SMALLEST:
            return None
        scores, priors = np.exp(step.logs).tolist(), self.model.priors.probabilities[0].tolist()
        if self.small and step.feature == len(self.query) - 1:
            ending = {say("score"): lambda c: product(scores[c], prior=scores[c] / priors[c])}
            return self._each(say("ask.scores"), "scores", "sheet", ending)
        prompt = say("ask.multiplied", value=self.working.value(step.feature))
        if isinstance(likelihood, Shares):
            given = {say("so_far"): lambda c: from_log(float(step.before[c]))}
            return self._each(prompt, "multiplied", "quiz", {**given, say("score"): lambda c: product(scores[c])})
        c = int(step.factors.argmax())
        facts = {"mean": likelihood.means[c], "variance": from_log(np.log(likelihood.variances[c]))}
        prompt = say("ask.density", value=self.working.value(step.feature), name=self.classes[c], **facts)
        density = product(np.exp(step.factors[c]))
        return Question(prompt, [["p(x | c)", density]], say("hint.density"), use="quiz")

    def _decided(self, step: Decided) -> Question:
        say, (c, *tied) = self.say, step.winners.tolist()
        rows: list[list[str | Blank]] = [
            [say("prediction"), Blank(self.classes[c], self.classes, ties=[self.classes[at] for at in tied])],
            [say("its_posterior"), Blank(step.posterior[c], slips={"unnormalised": np.exp(step.logs[c])})],
        ]
        return Question(say("ask.decided"), rows, say("hint.decided"), use="sheet")
