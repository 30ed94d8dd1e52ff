"""What the tree lessons ask."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np

from dm_core.steps import Floats
from dm_core.trees.grow import Chose, Opened, Scored, Tried
from dm_core.trees.splits import SplitCandidate
from dm_core.trees.use import Answered
from dm_viz.lesson.hand import Hand, alike
from dm_viz.lesson.impurities import impurity_by_hand, split_by_hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import Blank, Bound, Question, Row, Use
from dm_viz.text.numbers import fixed
from dm_viz.views.decisions import tally

from .exercise import leads
from .settings import MAX_DEPTH
from .view import DecisionTreeView

MOST = 8
"""The player asks nothing about a node with more features or branches than this."""
MOST_FEATURES, MOST_SPLITS = 16, 12
"""Of a sheet."""
SCORES = ("lanes/bar-soft", "lanes/bar-c5", "lanes/figures", "sweep", "progress")
"""Whatever shows how the features scored."""


class DecisionTreeQuestions(Questions[DecisionTreeView]):
    """A sheet numbers the splits in the order that they are made, so that it need not name earlier answers."""

    def set_up(self) -> None:
        rounds = dict.fromkeys(step.round for step in self.view.every(Opened))
        self.numbers = {t: number for number, t in enumerate(rounds, 1) if number <= MOST_SPLITS}
        opened = (step for step in self.steps if type(step) is Opened)
        self.worked = {step.round for step in opened if self.has_tables or len(step.candidates) <= MOST}
        """The nodes that are asked about feature by feature."""
        self.use: Use = "both" if self.has_tables else "quiz"
        hint = "hint.weighted" if self.view.merit == "after" else "hint.scored"
        self.hint = self.say(hint, measure=self.view.measure)

    def bounds(self) -> list[Bound]:
        return [*super().bounds(), Bound("features", len(self.view.features), MOST_FEATURES)]

    def statement(self) -> Explanation:
        say, samples, limit = self.say, self.job.samples, self.job[MAX_DEPTH]
        # A problem prints the whole table, so it must say if the tree may not ask about every column.
        taken = {feature.name for feature in (*samples.features, samples.target) if feature}
        uses_all = all(column.is_label or column.name in taken for column in self.job.table.columns)
        return self.pose(
            say("statement.task", measure=self.view.measure),
            "" if uses_all else say("statement.used", features=say.commas(samples.titles)),
            *self.rules(),
            "" if all(self.view.problem.levels) else say("statement.numeric"),
            "" if limit is None else say("statement.depth", depth=limit),
            say("statement.order"),
            "" if samples.query is None else say("statement.query", row=self._query()),
        )

    def rules(self) -> Sequence[str]:
        """A lesson's own sentences for the statement."""
        return ()

    @for_step
    def opened(self, step: Opened) -> Question | None:
        if step.round not in self.worked:
            return None
        measure, impurity = self.view.measure, self.view.impurity
        slips = {"entropy": {"ln": step.impurity * log(2)}, "gini": {"squares": 1 - step.impurity}}
        blank = replace(self._impurity(step), slips=slips.get(impurity, {"accuracy": 1 - step.impurity}))
        prompt = self.say("ask.opened", number=self.numbers[step.round], measure=measure)
        return Question(prompt, [[measure, blank]], self.say(f"hint.{impurity}"), use=self.use)

    @for_step
    def tried(self, step: Tried) -> Question | None:
        return self._one(step, ["progress"]) if step.candidate.best == 2 and self._is_quizzed(step) else None

    @for_step
    def scored(self, step: Scored) -> Question | None:
        if self._is_tabled(step):
            return self._table(step)
        # After the last threshold has been tried, the sweep's best point is the answer.
        return self._one(step, ["progress", "sweep"]) if self._is_quizzed(step) else None

    @for_step
    def chose(self, step: Chose) -> Question | None:
        view, say = self.view, self.say
        if len(view.features) > MOST_FEATURES or step.winner.feature not in step.choice.tied:
            return None
        if step.round not in self.worked:
            return self._whole_node(step) if self.has_tables and step.round in self.numbers else None
        # The plane shows one feature's scores at a time, which is too little to choose from.
        use: Use = self.use if any(view.problem.levels) else "sheet"
        if use == "sheet" and not self.has_tables:
            return None
        prompt, row = say("ask.chose", number=self.numbers[step.round]), (say("figure.split"), self._winner(step))
        hint = say(f"hint.{view.merit if step.choice.mean_gain is None else 'filtered'}")
        return Question(prompt, [row], hint, use=use, hide=SCORES)

    @for_step
    def answered(self, step: Answered) -> Question | None:
        if not self.has_tables:
            return None
        say, classes = self.say, self.view.classes
        row = say("ask.class"), Blank(classes[step.prediction], list(dict.fromkeys(classes)))
        return Question(say("ask.answered", row=self._query()), [row], say("hint.answered"), use="sheet")

    def _is_tabled(self, step: Scored) -> bool:
        return step.round in self.worked and self.has_tables and step.index == len(step.candidates) - 1

    def _is_quizzed(self, step: Scored) -> bool:
        c = step.candidate
        return step.round in self.worked and c.test.ways <= MOST and not (c.missing or c.penalty)

    def _one(self, step: Scored, hide: Sequence[str]) -> Question:
        view, c = self.view, step.candidate
        name, parts = view.naming.test(c.test), [f"({tally(counts)})" for counts in c.table.tolist() if any(counts)]
        prompt = self.say("ask.scored", test=name, parts=parts, measure=view.measure, before=fixed(c.before))
        rivals = [view.value(other) for other in step.candidates if other.feature != c.feature]
        blank = replace(self._score(c), rivals=rivals)
        return Question(prompt, [[view.figure, blank]], self.hint, use="quiz", hide=hide)

    def _table(self, step: Opened) -> Question:
        view, by_feature = self.view, {c.feature: c for c in step.candidates}
        # A feature that is used up has a score too. Leaving it out would tell which one was chosen before.
        idle = self._impurity(step) if view.merit == "after" else Blank(0.0)
        head = ["", self.say("ask.threshold"), view.figure]
        rows: list[Row] = []
        for at in range(len(view.features)):
            c = by_feature.get(at)
            cut = c.test.cut if c and leads(c.gains.tolist()) else None
            rows.append([view.title(at), "" if cut is None else Blank(cut), self._score(c) if c else idle])
        if all(view.problem.levels):
            head, rows = ["", view.figure], [[title, score] for title, _, score in rows]
        prompt = self.say("ask.table", number=self.numbers[step.round], figure=view.figure)
        return Question(prompt, rows, self.hint, head=head, use="sheet")

    def _whole_node(self, step: Chose) -> Question:
        """The scores and the choice in one table, for a node that is shown in one step."""
        table = self._table(step)
        choice: Row = [self.say("figure.split"), *[""] * (len(table.head) - 2), self._winner(step)]
        return replace(table, prompt=self.say.sentences(table.prompt, self.say("ask.then")), rows=[*table.rows, choice])

    def _impurity(self, step: Opened) -> Blank:
        return Blank(step.impurity, worked=impurity_by_hand(Hand(), step.counts, self.view.impurity))

    def _score(self, c: SplitCandidate) -> Blank:
        """The gain, or for CART the impurity after the split."""
        plain = float(c.impurities[c.best][c.sizes > 0].mean())
        if self.view.merit == "after":
            worked = split_by_hand(Hand(), c.table, self.view.impurity)
            return Blank(c.after, slips={"unweighted": plain, "fall": c.gain}, worked=worked)
        slips = {"unweighted": c.known_share * (c.before - plain), "remainder": c.after}
        if self.view.impurity == "entropy":
            slips["ln"] = c.gain * log(2)
        return Blank(c.gain, slips=slips, worked=self._gain_by_hand(Hand(), c))

    def _gain_by_hand(self, hand: Hand, c: SplitCandidate) -> Floats:
        before = impurity_by_hand(hand, c.table.sum(axis=0), self.view.impurity)
        gain = before - split_by_hand(hand, c.table, self.view.impurity)
        if c.missing:
            gain = hand.write(hand.copy(c.known_share) * gain)
        return gain - hand.copy(c.penalty) if c.penalty else gain

    def _winner(self, step: Chose) -> Blank:
        titles = self.job.samples.titles
        rivals = [c for c in step.candidates if c.separates and c.feature in (step.choice.eligible or step.features)]
        close = alike(np.array([self.view.deciding_value(c) for c in rivals]), rivals.index(step.winner))
        tied = dict.fromkeys(titles[at] for at in (*step.choice.tied, *(rivals[at].feature for at in close)))
        winner, greedy = titles[step.winner.feature], titles[max(step.candidates, key=lambda c: c.gain).feature]
        ties = [title for title in tied if title != winner]
        return Blank(winner, list(dict.fromkeys(titles)), ties=ties, slips={"by-gain": greedy})

    def _query(self) -> str:
        samples = self.job.samples
        assert samples.query is not None
        pairs = zip(samples.features, samples.query.tolist(), strict=True)
        return self.say.commas(f"{feature.title} = {feature.show(value)}" for feature, value in pairs)
