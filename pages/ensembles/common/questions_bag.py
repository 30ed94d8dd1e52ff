"""What bagging asks: each round's out-of-bag rows and model, and the votes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dm_core.ensembles.bagging import Checked, Drew, Started, Trained
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.lesson.questions import FIRST_ROUNDS, Blank, Question, Row

from .questions import EnsembleQuestions, unique
from .view import Bagged


class BagQuestions(EnsembleQuestions[Bagged]):
    def set_up(self) -> None:
        super().set_up()
        self.bag, self.worked = self.view.trained, self.view.every(Trained)
        self.checks = self.is_whole and bool(len(self.bag.out_of_bag.judged))
        self.has_result = self.has_result or self.checks

    def statement(self) -> Explanation:
        say, worked = self.say, len(self.worked)
        sampled = self.bag.members if self.is_whole else self.bag.members[:worked]
        task = say("task", count=len(self.bag.members))
        return self.pose(task, self.conventions(sampled), say("bag.statement"), self.draws(), self.last_task(worked))

    def draws(self) -> str:
        """Any random choices besides the samples."""
        return ""

    def has_own_table(self, step: Trained) -> bool:
        return self.is_stump(step.member, step.split)

    @for_step
    def started(self, step: Started) -> Question | None:
        """Stored working is found only while the rounds' tables stay together, so roots go before or after them."""
        return self._roots(self.worked) if self.has_result else None

    @for_step
    def trained(self, step: Trained) -> Question | None:
        if step.split and self.has_own_table(step) and not self.is_large:
            return self.stump(step.member, step.split)
        return None

    @for_step
    def drew(self, step: Drew) -> Question | None:
        if self.is_large or not len(step.out) or len(step.draws) > 2 * len(self.names):
            return None
        say, named = self.say, self.named
        prompt = say("bag.ask.out", t=step.round, rows=", ".join(named(np.sort(step.draws))))
        blank = Blank(frozenset(named(step.out)), self.names, slips={"in-bag": frozenset(named(step.draws))})
        return Question(prompt, [[blank]], say("bag.hint.out"), use="both" if self.view.is_small else "sheet")

    @for_step
    def checked(self, step: Checked) -> Question | None:
        if not self.checks:
            return None if self.has_result else self._roots(self.worked[:FIRST_ROUNDS])
        say, unseen, none = self.say, step.out_of_bag, self.say("bag.nobody")
        rows: list[Row] = []
        for name, everyone, strangers in zip(self.names, step.tally.votes, unseen.votes, strict=True):
            elected, options = self.elected(everyone), unique([*self.classes, none])
            own = self.elected(strangers) if strangers.any() else Blank(none)
            rows.append([name, elected, replace(own, options=options, slips={"all-vote": elected.answer})])
        slips = {"all-rows": len(unseen.wrong) / len(rows), "all-vote": step.tally.train_error}
        rows.append([say("bag.oob"), "", Blank(unseen.error, slips=slips)])
        head = [say("vote.row"), say("bag.everyone"), say("bag.strangers")]
        return Question(say("bag.ask.oob"), rows, say("bag.hint.oob"), head=head, use="sheet", is_result=True)

    def _roots(self, steps: Sequence[Trained]) -> Question | None:
        trained = [(step.member, step.split) for step in steps if step.split and not self.has_own_table(step)]
        return self.roots(trained, with_scores=True) if trained and not self.is_large else None
