"""What every ensemble lesson asks about the finished vote, and what their statements share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dm_core.ensembles.committee import Answered, Member, leading
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Step
from dm_viz.lesson.hand import ROUNDERS, Hand, alike
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import MOST_ROUNDS, Blank, Question
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import num

from .common import FEW_ROWS, MAX_DEPTH
from .split_questions import SplitQuestions, unique
from .view import EnsembleView

TALLIED = 4
"""Votes are asked for class by class up to this many."""
SOME_ROWS = 10
"""Of many rows, so many are classified."""


class Questions(ABC):
    def __init__(self, view: EnsembleView[Any], is_stated: bool = True) -> None:
        """`is_stated` is false if the run makes random choices that no statement lists."""
        self.view, self.job, self.say, self.samples = view, view.job, view.say, view.samples
        self.classes, self.members, self.tests = view.classes, view.committee.members, SplitQuestions(view.splits)
        self.has_tables = len(self.samples.y) <= BY_HAND
        self.is_whole = is_stated and view.is_small and len(view.trained) <= MOST_ROUNDS
        """A student can work out every member, and so the vote. Otherwise the last table gives the votes."""
        answer = view.answer
        self.asks_query = bool(
            answer
            and 0 < len(answer.answers) <= MOST_ROUNDS
            and np.isfinite(answer.votes).all()
            and len(self.classes) <= TALLIED
        )
        self.has_result = self.asks_query and self.is_whole
        """Another table already asks how the vote ends."""

    @abstractmethod
    def statement(self) -> Explanation: ...

    @abstractmethod
    def training(self, step: Step) -> Question | None: ...

    def says(self) -> Floats:
        """Each member's say (students, members), as the students have it."""
        return Hand().copy([member.say for member in self.members])

    def ask(self, step: Step) -> Question | None:
        if isinstance(step, Answered):
            return self._query(step) if self.asks_query else None
        if isinstance(step, Evaluated):
            return self._fitted() if self.has_tables and self.members and not self.has_result else None
        return self.training(step)

    def _query(self, step: Answered) -> Question:
        say, cast = self.say, np.eye(len(self.classes))[step.answers]
        counts = np.bincount(step.answers, minlength=len(self.classes)).tolist()
        votes, hint = list(map(Blank, counts)), say("query.hint")
        elected = self.elected(step.votes)
        if self.view.stage.weighted:
            totals = self.says() @ cast
            leaders = (self.classes[c] for c in np.nan_to_num(totals[:ROUNDERS]).argmax(axis=1))
            elected = replace(elected, ties=sorted({*elected.ties, *leaders} - {str(elected.answer)}))
            columns = zip(step.votes.tolist(), counts, totals.T, strict=True)
            votes = [Blank(total, slips={"counted": count}, worked=worked) for total, count, worked in columns]
            hint = say("query.hint.weighted")
        head = [*(say("query.for", label=name) for name in self.classes), say("query.class")]
        prompt, row = say("query.ask", at=self._new_row()), [*votes, elected]
        return Question(prompt, [row], hint, head=head, use="both" if self.is_whole else "quiz", is_result=True)

    def _fitted(self) -> Question:
        say, names, tally = self.say, self.samples.names, self.view.committee.tally
        listed = range(len(names) if len(names) <= FEW_ROWS else SOME_ROWS)
        rows: list[list[str | Blank]] = []
        for row in listed:
            given = [] if self.is_whole else [self._votes(tally.votes[row])]
            rows.append([names[row], self.classes[self.samples.y[row]], *given, self.elected(tally.votes[row])])
        head = [say("vote.row"), say("vote.actual"), *([] if self.is_whole else [say("fitted.votes")])]
        error = float((tally.predicted != self.samples.y)[listed].mean())
        rows.append([say("fitted.error"), *[""] * (len(head) - 1), Blank(error, slips={"accuracy": 1 - error})])
        prompt = say("fitted" if self.is_whole else "fitted.given", count=len(self.members))
        hint = say("query.hint.weighted" if self.view.stage.weighted else "query.hint") if self.is_whole else ""
        hint = say.sentences(hint, say("fitted.hint"))
        return Question(prompt, rows, hint, head=[*head, say("bag.everyone")], use="sheet", is_result=True)

    def _votes(self, votes: Floats) -> str:
        return "; ".join(f"{self.classes[c]}: {num(votes[c])}" for c in np.flatnonzero(votes))

    def elected(self, votes: Floats) -> Blank:
        """The class with the most votes (classes,)."""
        first = int(leading(votes).argmax())
        return Blank(self.classes[first], unique(self.classes), ties=[self.classes[c] for c in alike(votes, first)])

    def conventions(self, sampled: Sequence[Member]) -> str:
        """The base learner, the ties, and these members' samples if they are few enough to print."""
        say, splits = self.say, self.view.splits
        if splits.measure == "stump":
            learner = say("statement.stump")
        else:
            depth = self.job[MAX_DEPTH]
            limit = say("statement.full") if depth is None else say("statement.depth", depth=depth)
            learner = say("statement.tree", measure=splits.title, limit=limit)
        samples = ""
        if sampled and len(self.samples.y) <= BY_HAND:
            samples = say("statement.samples", samples="; ".join(map(self._sample, sampled)))
        nominal = say("statement.nominal.stump" if splits.measure == "stump" else "statement.nominal")
        has_categories = any(feature.levels for feature in self.samples.features)
        used = say("statement.used", features=[feature.title for feature in self.samples.features])
        ties = say("statement.ties", first=self.classes[0])
        return say.sentences(learner, used, nominal * has_categories, ties, samples)

    def _sample(self, member: Member) -> str:
        rows = np.repeat(np.arange(len(member.weights)), member.weights.astype(int))
        return f"D{member.number}: {{{', '.join(self.view.named(rows))}}}"

    def last_task(self, worked: int) -> str:
        """For the end of a statement, after so many rounds have been worked."""
        if self.is_whole:
            return self.say("statement.query", at=self._new_row()) if self.asks_query else ""
        return self.say("statement.first", count=worked) if len(self.samples.y) <= BY_HAND else ""

    def _new_row(self) -> str:
        assert self.samples.query is not None
        values = zip(self.samples.features, self.samples.query, strict=True)
        return ", ".join(f"{feature.title} = {feature.show(value)}" for feature, value in values)
