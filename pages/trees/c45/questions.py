"""What C4.5 asks about its gain ratios and its pruning."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np

from dm_core.trees.c45 import Rated
from dm_core.trees.prune import Estimated
from dm_core.trees.splits import SplitCandidate
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.impurities import impurity_by_hand
from dm_viz.lesson.parts import for_step
from dm_viz.lesson.questions import Blank, Question
from dm_viz.text.numbers import fixed

from ..common.questions import DecisionTreeQuestions
from .settings import CONFIDENCE, CRITERION, J48, PRUNE


class C45Questions(DecisionTreeQuestions):
    def rules(self) -> Sequence[str]:
        job, say = self.job, self.say
        choosing = say("rule.j48" if job[J48] else f"rule.{job[CRITERION]}")
        return choosing, say(f"rule.{job[PRUNE]}", confidence=job[CONFIDENCE])

    @for_step
    def rated(self, step: Rated) -> Question | None:
        say, c = self.say, step.candidate
        head, hint = ["", say("figure.info"), say("figure.ratio")], say("hint.rated")
        if self._is_tabled(step):
            rows = [(self.view.title(each.feature), *self._rating(each)) for each in step.candidates]
            return Question(say("ask.ratios", number=self.numbers[step.round]), rows, hint, head=head, use="sheet")
        if not self._is_quizzed(step):
            return None
        prompt = say("ask.rated", test=self.view.naming.test(c.test), sizes=c.sizes.tolist(), gain=fixed(step.gain))
        info, ratio = self._rating(c)
        ratio = replace(ratio, rivals=[other.ratio for other in step.candidates if other.feature != c.feature])
        return Question(prompt, [[head[1], info], [head[2], ratio]], hint, use="quiz")

    @for_step
    def estimated(self, step: Estimated) -> Question | None:
        if len(step.leaves) > 4 or step.action == "raise":
            return None
        say, hand, leaves = self.say, Hand(), (step.leaf, *step.leaves)
        parts = [say("ask.part", n=leaf.weight, u=fixed(leaf.rate)) for leaf in step.leaves if leaf.weight]
        prompt = say("ask.estimated", n=step.leaf.weight, u=fixed(step.leaf.rate), parts=parts)
        expected = hand.write(hand.copy([leaf.weight for leaf in leaves]) * hand.copy([leaf.rate for leaf in leaves]))
        as_leaf = say("prune.leaf"), Blank(step.leaf.expected, worked=expected[:, 0])
        as_split = say("prune.split"), Blank(step.as_split, worked=expected[:, 1:].sum(axis=1))
        return Question(prompt, [as_leaf, as_split], say("hint.estimated"), use="quiz")

    def _rating(self, c: SplitCandidate) -> tuple[Blank, Blank]:
        """The split information and the gain ratio."""
        hand = Hand()
        worked = impurity_by_hand(hand, np.append(c.sizes, c.missing), "entropy")
        info = Blank(c.split_info, slips={"ln": c.split_info * log(2)}, worked=worked)
        if not (c.separates and worked.all()):
            return info, Blank(c.ratio)
        slips = {"upside-down": 1 / c.ratio} if c.ratio else {}
        return info, Blank(c.ratio, slips=slips, worked=self._gain_by_hand(hand, c) / worked)
