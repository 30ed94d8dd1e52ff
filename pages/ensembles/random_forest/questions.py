"""What a random forest asks besides bagging's questions: the Gini index of drawn features, and their importance."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from dm_core.ensembles.bagging import Offered, Trained
from dm_core.ensembles.forest import Shuffled
from dm_core.steps import Step
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.lesson.questions import FIRST_ROUNDS, Blank, Bound, Question, Row, Use
from dm_viz.text.numbers import num

from ..common.questions import TALLIED, as_good, unique
from ..common.questions_bag import BagQuestions
from ..common.view import name_of
from .view import ForestView

OFFERS = 4
"""A root has a table of its own when it chooses among so many features at most."""


class ForestQuestions(BagQuestions[ForestView]):
    def set_up(self) -> None:
        splits = sum(member.tree.leaf_count - 1 for member in self.view.trained.members)
        self.is_stated = self.view.is_small and len(self.view.offers) >= splits
        super().set_up()
        self.rising = [step for step in self.view.every(Shuffled) if step.rises[0]]

    def bounds(self) -> list[Bound]:
        """On many rows, each table gives the counts that it needs."""
        return [Bound("classes", len(self.classes), TALLIED)] if self.is_large else []

    def statement(self) -> Explanation:
        task = super().statement()
        return replace(task, text=self.say.sentences(task.text, self.say("counts"))) if self.is_large else task

    def draws(self) -> str:
        drawn = []
        for member, steps in groupby(self.view.offers, lambda step: step.member):
            nodes = (f"{{{', '.join(self.view.titled(step.split.features))}}}" for step in steps)
            drawn.append(f"{name_of(member)}: {', '.join(nodes)}")
        return self.say("roots", drawn="; ".join(drawn)) if drawn and self.is_stated else ""

    def has_own_table(self, step: Trained | Offered) -> bool:
        return self.is_stated and step.split is not None and not step.split.path and len(step.split.offers) <= OFFERS

    @for_step
    def trained(self, step: Trained) -> None:
        """A root is asked for when its features are offered."""

    @for_step
    def offered(self, step: Offered) -> Question | None:
        if self.has_own_table(step):
            return self._root(step)
        return self._gini(step) if len(self.classes) <= TALLIED else None

    @for_step
    def shuffled(self, step: Shuffled) -> Question | None:
        if not step.rises[0]:
            return None
        say, (_, size, before, after) = self.say, step.counts[0].tolist()
        prompt = say("ask.rise", feature=self.view.titles[step.feature], size=size, before=before, after=after)
        worked = Hand().copy([after / size, before / size]) @ np.array([1, -1])
        blank = Blank(step.rises[0], slips={"no-baseline": after / size}, worked=worked)
        return Question(prompt, [[say("rise"), blank]], say("hint.rise"), use=self._use(step, self.rising))

    def _root(self, step: Offered) -> Question:
        say, split, candidates = self.say, step.split, self.candidates(step.member, step.split)
        offered = self.view.titled(one.feature for one in candidates)
        rows: list[Row] = [
            [name, replace(self.score(one, [one]), answer=score)]
            for name, one, (_, score) in zip(offered, candidates, split.offers, strict=True)
        ]
        chosen = self.view.titles[split.winner.feature]
        ties = [offered[at] for at in as_good(candidates, offered.index(chosen))]
        rows.append([say("chosen"), Blank(chosen, unique(offered), ties=unique(ties))])
        return Question(say("ask.root", t=step.round, drawn=offered), rows, self.split_hint, use="sheet")

    def _gini(self, step: Offered) -> Question:
        winner = step.split.winner
        yes, no = (" : ".join(map(num, side)) for side in winner.table.tolist())
        prompt = self.say("ask.gini", test=self.view.naming.test(winner.test), yes=yes, no=no)
        rows: list[Row] = [["Gini", self.score(winner, [])]]
        return Question(prompt, rows, self.split_hint, use=self._use(step, self.view.offers))

    def _use(self, step: Step, of_its_kind: Sequence[Step]) -> Use:
        return "both" if self.is_large and step in of_its_kind[:FIRST_ROUNDS] else "quiz"
