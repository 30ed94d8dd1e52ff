"""What the lesson on bisecting k-means asks, and its statement as an exam problem."""

import numpy as np

from dm_core.clustering.bisecting_kmeans import Compared, Split, Tried
from dm_core.steps import Floats, Ints
from dm_viz.lesson.arithmetic import squared_error
from dm_viz.lesson.blanks import least
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import Blank, Bound, Question, Row
from dm_viz.spec.sizes import PAIRS_BY_HAND

from ..common.questions import limits
from ..common.settings_hierarchy import K
from ..common.view_hierarchy import ROWS
from .settings import CHOOSE, START, TRIALS
from .view import SSE, TERM_BY_TERM, BisectingView


class BisectingQuestions(Questions[BisectingView]):
    def set_up(self) -> None:
        self.is_few = len(self.names) <= TERM_BY_TERM

    def bounds(self) -> list[Bound]:
        return [] if self.is_few else limits(self.job, PAIRS_BY_HAND, self.job[K], clusters=TERM_BY_TERM)

    def statement(self) -> Explanation:
        say, job = self.say, self.job
        drawn = [f"({', '.join(self.named(step.trial.seeds))})" for step in self.view.every(Tried)]
        start = say(f"statement.{job[START]}", pairs="; ".join(drawn), trials=job[TRIALS])
        return self.pose(say("statement", k=job[K]), start, say(f"statement.{job[CHOOSE]}"), formulas=[SSE])

    @for_step
    def tried(self, step: Tried) -> Question | None:
        if not self.has_tables:
            return None
        say, trial, named = self.say, step.trial, self.named
        first, second = named(trial.seeds)
        half = Blank(frozenset(named(trial.halves[0])), named(trial.cluster.members))
        rows: list[Row] = [[say("ask.half", name=first), half]]
        for at, key in enumerate(("ask.this", "ask.other")):
            slips = {"mean": trial.squares[at].mean(), "unsquared": np.sqrt(trial.squares[at]).sum()}
            rows.append([say(key), Blank(trial.errors[at], slips=slips, worked=self._sse(trial.halves[at]))])
        prompt = say("ask.tried", t=step.round, first=first, second=second)
        return Question(prompt, rows, say("hint.tried"), use="both" if self.is_few else "sheet", hide=["dendrogram"])

    @for_step
    def compared(self, step: Compared) -> Question | None:
        if len(step.trials) > ROWS:
            return None
        say, hand, names = self.say, Hand(), [self.view.name(trial.cluster) for trial in step.trials]
        before, after = np.array([(trial.cluster.height, trial.errors.sum()) for trial in step.trials]).T
        facts = [say("ask.fact", name=name, before=before[at], after=after[at]) for at, name in enumerate(names)]
        choice = least(names, step.totals, hand.copy(after) - hand.copy(before), {"largest": names[before.argmax()]})
        prompt, rows = say("ask.compared", facts="; ".join(facts)), [(say("hierarchy.cluster"), choice)]
        return Question(prompt, rows, say("hint.compared"), use="quiz", hide=["dendrogram"])

    @for_step
    def split(self, step: Split) -> Question | None:
        if not self.has_tables:
            return None
        worked = np.sum([self._sse(cluster.members) for cluster in step.state.clusters], axis=0)
        blank = Blank(step.sse, slips={"halves": sum(part.height for part in step.fork.parts)}, worked=worked)
        return Question(self.say("ask.split", t=step.round), [["SSE", blank]], self.say("hint.split"), use="sheet")

    def _sse(self, members: Ints) -> Floats:
        hand = Hand()
        points = hand.copy(self.job.samples.x[members])
        return squared_error(hand, points - hand.write(points.mean(axis=1, keepdims=True)))
