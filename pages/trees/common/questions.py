"""What the tree lessons ask."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np

from dm_core.steps import Step
from dm_core.trees.c45 import Rated
from dm_core.trees.grow import Chose, Opened, Scored, Tried
from dm_core.trees.prune import Estimated, Weighed
from dm_core.trees.use import Answered
from dm_viz.lesson.hand import Hand, alike
from dm_viz.lesson.impurities import impurity_by_hand
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Blank, Bound, Question, Use, within
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import fixed
from dm_viz.views.decisions import tally

from .context import Context
from .exercises import leads
from .growing import MAX_DEPTH
from .pruning import link_name
from .scores import rating, score

MOST = 8
"""The player asks nothing about a node with more features or branches than this."""
MOST_FEATURES, MOST_SPLITS = 16, 12
"""Of a sheet."""
SCORES = ("lanes/bar-soft", "lanes/bar-c5", "lanes/figures", "sweep", "progress")
"""Whatever shows how the features scored."""


class Questions:
    """A sheet numbers the splits in the order that they are made, so that it need not name earlier answers."""

    def __init__(self, context: Context, steps: Sequence[Step]) -> None:
        self.context, self.say, self.style = context, context.say, context.style
        rounds = dict.fromkeys(step.round for step in steps if isinstance(step, Opened))
        self.numbers = {t: number for number, t in enumerate(rounds, 1) if number <= MOST_SPLITS}
        self.worked = {step.round for step in steps if type(step) is Opened}
        """The nodes that have a step for each feature."""
        self.bounds = [
            Bound("table", len(context.problem.y), BY_HAND),
            Bound("features", len(context.features), MOST_FEATURES),
        ]
        self.has_sheet = within(self.bounds)
        self.use: Use = "both" if self.has_sheet else "quiz"

    def statement(self) -> Explanation:
        context, say, limit = self.context, self.say, self.context.job[MAX_DEPTH]
        depth = "" if limit is None else say("statement.depth", depth=limit)
        numeric = say("statement.numeric") if not all(context.problem.levels) else ""
        query = say("statement.query", row=self._query()) if context.samples.query is not None else ""
        task = say("statement.task", measure=context.measure)
        text = say.sentences(task, *self.style.rules, numeric, depth, say("statement.order"), query)
        return Explanation(say("title"), text)

    def ask(self, step: Step) -> Question | None:
        say, context = self.say, self.context
        match step:
            case Opened() if step.round in self.worked and (self.has_sheet or len(step.candidates) <= MOST):
                return self._growing(step, self.numbers[step.round])
            case Chose() if self.has_sheet and step.round in self.numbers and step.winner.feature in step.choice.tied:
                return self._whole_node(step, self.numbers[step.round])
            case Estimated() if len(step.leaves) <= 4 and step.action != "raise":
                return self._estimated(step)
            case Weighed():
                return self._weighed(step)
            case Answered() if self.has_sheet:
                classes = list(dict.fromkeys(context.classes))
                rows: list[list[str | Blank]] = [[say("ask.class"), Blank(context.classes[step.prediction], classes)]]
                return Question(say("ask.answered", row=self._query()), rows, say("hint.answered"), use="sheet")
        return None

    def _growing(self, step: Opened, number: int) -> Question | None:
        say, context = self.say, self.context
        if isinstance(step, Tried):
            return self._one(step) if step.candidate.best == 2 else None
        if isinstance(step, Scored):
            last = step.index == len(step.candidates) - 1
            return self._table(step, number) if last and self.has_sheet else self._one(step)
        if isinstance(step, Chose):
            return self._chose(step, number)
        slips = {"entropy": {"ln": step.impurity * log(2)}, "gini": {"squares": 1 - step.impurity}}
        blank = Blank(
            step.impurity,
            slips=slips.get(self.style.impurity, {"accuracy": 1 - step.impurity}),
            worked=impurity_by_hand(Hand(), step.counts, self.style.impurity),
        )
        prompt = say("ask.opened", number=number, measure=context.measure)
        return Question(prompt, [[context.measure, blank]], say(f"hint.{self.style.impurity}"), use=self.use)

    def _one(self, step: Scored) -> Question | None:
        say, context, candidate = self.say, self.context, step.candidate
        test = candidate.test
        if test.ways > MOST or candidate.missing or candidate.penalty:
            return None
        name, others = context.naming.test(test), [c for c in step.candidates if c.feature != candidate.feature]
        if isinstance(step, Rated):
            prompt = say("ask.rated", test=name, sizes=candidate.sizes.tolist(), gain=fixed(step.gain))
            info, ratio = rating(candidate)
            ratio = replace(ratio, rivals=[other.ratio for other in others])
            return Question(
                prompt, [[say("figure.info"), info], [say("figure.ratio"), ratio]], say("hint.rated"), use="quiz"
            )
        parts = [f"({tally(counts)})" for counts in candidate.table.tolist() if any(counts)]
        prompt = say("ask.scored", test=name, parts=parts, measure=context.measure, before=fixed(candidate.before))
        blank = replace(score(candidate, self.style), rivals=list(map(context.value, others)))
        # After the last threshold has been tried, the sweep's best point is the answer.
        hide = ["progress"] if isinstance(step, Tried) else ["progress", "sweep"]
        return Question(prompt, [[context.figure, blank]], self._hint(), use="quiz", hide=hide)

    def _table(self, step: Opened, number: int) -> Question:
        say, context = self.say, self.context
        by_feature = {c.feature: c for c in step.candidates}
        rows: list[list[str | Blank]]
        if isinstance(step, Rated):
            rows = [[context.title(at), *rating(c)] for at, c in by_feature.items()]
            head = ["", say("figure.info"), say("figure.ratio")]
            return Question(say("ask.ratios", number=number), rows, say("hint.rated"), head=head, use="sheet")
        numeric, rows = not all(context.problem.levels), []
        for at in range(len(context.features)):
            c = by_feature.get(at)
            cut = c.test.cut if c and leads(c.gains.tolist()) else None
            threshold: list[str | Blank] = ["" if cut is None else Blank(cut)]
            rows.append([context.title(at), *threshold * numeric, score(c, self.style) if c else self._idle(step)])
        head = ["", *[say("ask.threshold")] * numeric, context.figure]
        prompt = say("ask.table", number=number, figure=context.figure)
        return Question(prompt, rows, self._hint(), head=head, use="sheet")

    def _idle(self, step: Opened) -> Blank:
        """The score of a feature that is used up. Leaving it out would tell which one was chosen before."""
        if self.style.merit != "after":
            return Blank(0.0)
        return Blank(step.impurity, worked=impurity_by_hand(Hand(), step.counts, self.style.impurity))

    def _chose(self, step: Chose, number: int) -> Question | None:
        # The plane shows one feature's scores at a time, which is too little to choose from.
        use: Use = self.use if any(self.context.problem.levels) else "sheet"
        if len(self.context.features) > MOST_FEATURES or step.winner.feature not in step.choice.tied:
            return None
        if use == "sheet" and not self.has_sheet:
            return None
        prompt, row = self.say("ask.chose", number=number), (self.say("figure.split"), self._winner(step))
        hint = self.say(f"hint.{self.style.merit if step.choice.mean_gain is None else 'filtered'}")
        return Question(prompt, [row], hint, use=use, hide=SCORES)

    def _whole_node(self, step: Chose, number: int) -> Question:
        """The scores and the choice in one table, for a node that is shown in one step."""
        table = self._table(step, number)
        choice: list[str | Blank] = [self.say("figure.split"), *[""] * (len(table.head) - 2), self._winner(step)]
        prompt = self.say.sentences(table.prompt, self.say("ask.then"))
        return replace(table, prompt=prompt, rows=[*table.rows, choice])

    def _winner(self, step: Chose) -> Blank:
        features, tied = self.context.features, list(step.choice.tied)
        rivals = [c for c in step.candidates if c.separates and c.feature in (step.choice.eligible or step.features)]
        merits = np.array([c.ratio if self.style.merit == "ratio" else self.context.value(c) for c in rivals])
        tied += [rivals[at].feature for at in alike(merits, rivals.index(step.winner))]
        winner, names = features[step.winner.feature].title, list(dict.fromkeys(f.title for f in features))
        ties = [name for name in dict.fromkeys(features[at].title for at in tied) if name != winner]
        greedy = features[max(step.candidates, key=lambda c: c.gain).feature].title
        return Blank(winner, names, ties=ties, slips={"by-gain": greedy})

    def _estimated(self, step: Estimated) -> Question:
        say, hand = self.say, Hand()
        parts = [say("ask.part", n=leaf.weight, u=fixed(leaf.rate)) for leaf in step.leaves if leaf.weight]
        prompt = say("ask.estimated", n=step.leaf.weight, u=fixed(step.leaf.rate), parts=parts)
        leaves = (step.leaf, *step.leaves)
        expected = hand.write(hand.copy([leaf.weight for leaf in leaves]) * hand.copy([leaf.rate for leaf in leaves]))
        rows: list[list[str | Blank]] = [
            [say("prune.leaf"), Blank(step.leaf.expected, worked=expected[:, 0])],
            [say("prune.split"), Blank(step.as_split, worked=expected[:, 1:].sum(axis=1))],
        ]
        return Question(prompt, rows, say("hint.estimated"), use="quiz")

    def _weighed(self, step: Weighed) -> Question:
        at, rows, hand = step.weakest[0], step.before.weight, Hand()
        facts = {"leaf": step.as_leaf[at], "split": step.as_split[at], "leaves": step.leaves[at]}
        prompt = self.say("ask.weighed", test=link_name(self.context, step, at), rows=rows, **facts)
        as_leaf, as_split = hand.write(hand.copy([step.as_leaf[at], step.as_split[at]]) / rows).T
        slips = {"all-leaves": step.g[at] * (1 - 1 / step.leaves[at])}
        blank = Blank(step.g[at], slips=slips, worked=(as_leaf - as_split) / (step.leaves[at] - 1))
        return Question(prompt, [["g", blank]], self.say("hint.weighed"), use="quiz")

    def _hint(self) -> str:
        return self.say("hint.weighted" if self.style.merit == "after" else "hint.scored", measure=self.context.measure)

    def _query(self) -> str:
        samples = self.context.samples
        assert samples.query is not None
        pairs = zip(samples.features, samples.query.tolist(), strict=True)
        return self.say("list.comma").join(f"{feature.title} = {feature.show(value)}" for feature, value in pairs)
