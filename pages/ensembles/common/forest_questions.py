"""What a random forest asks besides bagging's questions: the Gini index of drawn features, and their importance."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from dm_core.ensembles.bagging import Offered, Trained
from dm_core.ensembles.forest import Forests, Shuffled
from dm_core.steps import Step
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import FIRST_ROUNDS, Blank, Bound, Question, Use, within
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import num

from .bag_questions import BagQuestions
from .questions import TALLIED
from .split_questions import as_good, unique
from .stage import name_of
from .view import EnsembleView

OFFERS = 4
"""A root has a table of its own when it chooses among so many features at most."""


class ForestQuestions(BagQuestions):
    def __init__(self, view: EnsembleView[Forests], offers: Sequence[Offered]) -> None:
        bag = view.model.bags[0]
        self.is_stated = view.is_small and len(offers) >= sum(member.tree.leaf_count - 1 for member in bag.members)
        """The features drawn at every node are known."""
        super().__init__(view, bag, self.is_stated)
        self.offers, self.titles = offers, [feature.title for feature in self.samples.features]
        self.is_large = len(self.samples.y) > BY_HAND
        """Then each table gives the counts that it needs."""
        self.bounds = [Bound("classes", len(self.classes), TALLIED)] if self.is_large else []
        self.has_tables = within(self.bounds)
        self.rising = [step for step in view.steps if isinstance(step, Shuffled) and step.rises[0]]

    def statement(self) -> Explanation:
        told = super().statement()
        return replace(told, text=self.say.sentences(told.text, self.say("counts") if self.is_large else ""))

    def draws(self) -> str:
        drawn = []
        for member, steps in groupby(self.offers, lambda step: step.member):
            nodes = (f"{{{', '.join(self.titles[at] for at in step.split.features)}}}" for step in steps)
            drawn.append(f"{name_of(member)}: {', '.join(nodes)}")
        return self.say("roots", drawn="; ".join(drawn)) if drawn and self.is_stated else ""

    def has_own_table(self, step: Trained | Offered) -> bool:
        return self.is_stated and step.split is not None and not step.split.path and len(step.split.offers) <= OFFERS

    def training(self, step: Step) -> Question | None:
        match step:
            case Offered() if self.has_own_table(step):
                return self._root(step)
            case Offered() if len(self.classes) <= TALLIED:
                return self._gini(step)
            case Shuffled() if step.rises[0]:
                return self._rise(step)
            case Trained():
                return None
        return super().training(step)

    def _root(self, step: Offered) -> Question:
        say, split, candidates = self.say, step.split, self.tests.candidates(step.member, step.split)
        offered = [self.titles[one.feature] for one in candidates]
        rows: list[list[str | Blank]] = [
            [name, replace(self.tests.score(one, [one]), answer=score)]
            for name, one, (_, score) in zip(offered, candidates, split.offers, strict=True)
        ]
        chosen = self.titles[split.winner.feature]
        ties = [offered[at] for at in as_good(candidates, offered.index(chosen))]
        rows.append([say("chosen"), Blank(chosen, unique(offered), ties=unique(ties))])
        return Question(say("ask.root", t=step.round, drawn=offered), rows, self.tests.hint, use="sheet")

    def _gini(self, step: Offered) -> Question:
        winner = step.split.winner
        yes, no = (" : ".join(map(num, side)) for side in winner.table.tolist())
        prompt = self.say("ask.gini", test=self.view.splits.naming.test(winner.test), yes=yes, no=no)
        rows: list[list[str | Blank]] = [["Gini", self.tests.score(winner, [])]]
        return Question(prompt, rows, self.tests.hint, use=self._use(step, self.offers))

    def _rise(self, step: Shuffled) -> Question:
        say, (_, size, before, after) = self.say, step.counts[0].tolist()
        prompt = say("ask.rise", feature=self.titles[step.feature], size=size, before=before, after=after)
        worked = Hand().copy([after / size, before / size]) @ np.array([1, -1])
        blank = Blank(step.rises[0], slips={"no-baseline": after / size}, worked=worked)
        return Question(prompt, [[say("rise"), blank]], say("hint.rise"), use=self._use(step, self.rising))

    def _use(self, step: Step, of_its_kind: Sequence[Step]) -> Use:
        return "both" if self.is_large and step in of_its_kind[:FIRST_ROUNDS] else "quiz"
