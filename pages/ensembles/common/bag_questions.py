"""What bagging asks: each round's out-of-bag rows and model, and the votes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dm_core.ensembles.bagging import Bag, Checked, Drew, Started, Trained
from dm_core.steps import Step
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import FIRST_ROUNDS, Blank, Question
from dm_viz.spec.sizes import BY_HAND

from .questions import Questions
from .split_questions import unique
from .view import EnsembleView


class BagQuestions(Questions):
    def __init__(self, view: EnsembleView[Any], bag: Bag, is_stated: bool = True) -> None:
        super().__init__(view, is_stated)
        self.bag, self.trained = bag, [step for step in view.steps if isinstance(step, Trained)]
        self.checks = self.is_whole and bool(len(bag.out_of_bag.judged))
        self.has_result = self.has_result or self.checks

    def statement(self) -> Explanation:
        say, worked = self.say, len(self.trained)
        sampled = self.bag.members if self.is_whole else self.bag.members[:worked]
        task = say("task", count=len(self.bag.members))
        parts = task, self.conventions(sampled), say("bag.statement"), self.draws(), self.last_task(worked)
        return Explanation(say("title"), say.sentences(*parts))

    def draws(self) -> str:
        """Any random choices besides the samples."""
        return ""

    def has_own_table(self, step: Trained) -> bool:
        return self.tests.is_stump(step.member, step.split)

    def training(self, step: Step) -> Question | None:
        if len(self.samples.y) > BY_HAND:
            return None
        match step:
            case Drew() if len(step.out) and len(step.draws) <= 2 * len(self.samples.y):
                return self._out_of_bag(step)
            case Trained() if step.split and self.has_own_table(step):
                return self.tests.stump(step.member, step.split)
            case Checked() if self.checks:
                return self._checked(step)
            # Stored working is found only while the rounds' tables stay together, so this goes before or after them.
            case Started() if self.has_result:
                return self._roots(self.trained)
            case Checked() if not self.has_result:
                return self._roots(self.trained[:FIRST_ROUNDS])
        return None

    def _roots(self, steps: Sequence[Trained]) -> Question | None:
        trained = [(step.member, step.split) for step in steps if step.split and not self.has_own_table(step)]
        return self.tests.roots(trained, with_scores=True) if trained else None

    def _out_of_bag(self, step: Drew) -> Question:
        say, named = self.say, self.view.named
        prompt = say("bag.ask.out", t=step.round, rows=", ".join(named(np.sort(step.draws))))
        blank = Blank(frozenset(named(step.out)), self.samples.names, slips={"in-bag": frozenset(named(step.draws))})
        return Question(prompt, [[blank]], say("bag.hint.out"), use="both" if self.view.is_small else "sheet")

    def _checked(self, step: Checked) -> Question:
        say, unseen, none = self.say, step.out_of_bag, self.say("bag.nobody")
        rows: list[list[str | Blank]] = []
        for name, everyone, strangers in zip(self.samples.names, step.tally.votes, unseen.votes, strict=True):
            elected, options = self.elected(everyone), unique([*self.classes, none])
            own = self.elected(strangers) if strangers.any() else Blank(none)
            rows.append([name, elected, replace(own, options=options, slips={"all-vote": elected.answer})])
        slips = {"all-rows": len(unseen.wrong) / len(rows), "all-vote": step.tally.train_error}
        rows.append([say("bag.oob"), "", Blank(unseen.error, slips=slips)])
        head = [say("vote.row"), say("bag.everyone"), say("bag.strangers")]
        return Question(say("bag.ask.oob"), rows, say("bag.hint.oob"), head=head, use="sheet", is_result=True)
