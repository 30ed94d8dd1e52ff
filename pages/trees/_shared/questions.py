"""What the tree lessons ask, and the slips that they know."""

from collections.abc import Sequence
from math import log

from dm_core.steps import Step
from dm_core.trees.c45 import Rated
from dm_core.trees.grow import Chose, Opened, Scored, Tried
from dm_core.trees.prune import Estimated, Weighed
from dm_core.trees.splits import Candidate
from dm_core.trees.use import Answered
from dm_viz.lesson.questions import Blank, Question, Use
from dm_viz.lesson.view import Explanation
from dm_viz.text.numbers import fixed
from dm_viz.views.decisions import tally

from .context import Context
from .exercises import leads
from .growing import MAX_DEPTH
from .pruning import link_name

MOST = 8
"""Nothing is asked about more features or branches than this."""
ROOM = 0.011
"""A gain is a difference of rounded figures, so it can be this far out however small it is."""


class Examiner:
    """A sheet numbers the splits in the order that they are made, so that it need not name earlier answers."""

    def __init__(self, context: Context, steps: Sequence[Step]) -> None:
        self.context, self.say, self.style = context, context.say, context.style
        opened = (step for step in steps if type(step) is Opened)
        self.numbers = {step.round: number for number, step in enumerate(opened, 1)}
        self.use: Use = "both" if context.small else "quiz"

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
            case Opened() if len(step.candidates) <= MOST and step.round in self.numbers:
                return self._growing(step, self.numbers[step.round])
            case Estimated() if len(step.leaves) <= 4 and step.action != "raise":
                parts = [say("ask.part", n=leaf.weight, u=fixed(leaf.rate)) for leaf in step.leaves if leaf.weight]
                prompt = say("ask.estimated", n=step.leaf.weight, u=fixed(step.leaf.rate), parts=parts)
                rows: list[list[str | Blank]] = [
                    [say("prune.leaf"), Blank(step.leaf.expected)],
                    [say("prune.split"), Blank(step.as_split)],
                ]
                return Question(prompt, rows, say("hint.estimated"), use="quiz")
            case Weighed():
                at = step.weakest[0]
                facts = {"leaf": step.as_leaf[at], "split": step.as_split[at], "leaves": step.leaves[at]}
                prompt = say("ask.weighed", test=link_name(context, step, at), rows=step.before.weight, **facts)
                slips = {"all-leaves": step.g[at] * (1 - 1 / step.leaves[at])}
                blank = Blank(step.g[at], slips=slips)
                return Question(prompt, [["g", blank]], say("hint.weighed"), use="quiz")
            case Answered() if context.small:
                classes = list(dict.fromkeys(context.classes))
                rows = [[say("ask.class"), Blank(context.classes[step.prediction], classes)]]
                return Question(say("ask.answered", row=self._query()), rows, say("hint.answered"), use="sheet")
        return None

    def _growing(self, step: Opened, number: int) -> Question | None:
        say, context = self.say, self.context
        if isinstance(step, Tried):
            return self._one(step) if step.candidate.best == 2 else None
        if isinstance(step, Scored):
            last = step.index == len(step.candidates) - 1
            return self._table(step, number) if last and context.small else self._one(step)
        if isinstance(step, Chose):
            names = list(dict.fromkeys(feature.title for feature in context.features))
            winner, *ties = (context.features[at].title for at in (step.winner.feature, *step.choice.tied))
            greedy = context.features[max(step.candidates, key=lambda c: c.gain).feature].title
            blank = Blank(winner, names, ties=[name for name in ties if name != winner], slips={"by-gain": greedy})
            if len(names) > 2 * MOST or step.winner.feature not in step.choice.tied:
                return None
            hint = say(f"hint.{self.style.merit if step.choice.mean_gain is None else 'filtered'}")
            # The plane shows one feature's scores at a time, which is too little to choose from.
            use: Use = self.use if any(context.problem.levels) else "sheet"
            asked = Question(say("ask.chose", number=number), [[say("figure.split"), blank]], hint, use=use)
            return asked if context.small or use == "quiz" else None
        slips = {"entropy": {"ln": step.impurity * log(2)}, "gini": {"squares": 1 - step.impurity}}
        blank = Blank(step.impurity, slips=slips.get(self.style.impurity, {"accuracy": 1 - step.impurity}))
        prompt = say("ask.opened", number=number, measure=context.measure)
        return Question(prompt, [[context.measure, blank]], say(f"hint.{self.style.impurity}"), use=self.use)

    def _one(self, step: Scored) -> Question | None:
        say, context, candidate = self.say, self.context, step.candidate
        test = candidate.test
        if test.ways > MOST or candidate.missing or candidate.penalty:
            return None
        name = context.naming.test(test)
        if isinstance(step, Rated):
            prompt = say("ask.rated", test=name, sizes=candidate.sizes.tolist(), gain=fixed(step.gain))
            info, ratio = self._rating(candidate)
            return Question(
                prompt, [[say("figure.info"), info], [say("figure.ratio"), ratio]], say("hint.rated"), use="quiz"
            )
        parts = [f"({tally(counts)})" for counts in candidate.table.tolist() if any(counts)]
        prompt = say("ask.scored", test=name, parts=parts, measure=context.measure, before=fixed(candidate.before))
        return Question(prompt, [[context.figure, self._score(candidate)]], self._hint(), use="quiz")

    def _table(self, step: Scored, number: int) -> Question:
        say, context = self.say, self.context
        by_feature = {c.feature: c for c in step.candidates}
        rows: list[list[str | Blank]]
        if isinstance(step, Rated):
            rows = [[context.title(at), *self._rating(c)] for at, c in by_feature.items()]
            head = ["", say("figure.info"), say("figure.ratio")]
            return Question(say("ask.ratios", number=number), rows, say("hint.rated"), head=head, use="sheet")
        # Leaving out a feature that is used up would tell which one was chosen before.
        idle = Blank(step.impurity if self.style.merit == "after" else 0.0)
        numeric, rows = not all(context.problem.levels), []
        for at in range(len(context.features)) if len(context.features) <= MOST else by_feature:
            c = by_feature.get(at)
            cut = c.test.cut if c and leads(c.gains.tolist()) else None
            threshold: list[str | Blank] = ["" if cut is None else Blank(cut)]
            rows.append([context.title(at), *threshold * numeric, self._score(c) if c else idle])
        head = ["", *[say("ask.threshold")] * numeric, context.figure]
        prompt = say("ask.table", number=number, figure=context.figure)
        return Question(prompt, rows, self._hint(), head=head, use="sheet")

    def _hint(self) -> str:
        return self.say("hint.weighted" if self.style.merit == "after" else "hint.scored", measure=self.context.measure)

    def _score(self, candidate: Candidate) -> Blank:
        plain = float(candidate.impurities[candidate.best][candidate.sizes > 0].mean())
        if self.style.merit == "after":
            return Blank(candidate.after, slips={"unweighted": plain, "fall": candidate.gain})
        slips = {"unweighted": candidate.known_share * (candidate.before - plain), "remainder": candidate.after}
        if self.style.impurity == "entropy":
            slips["ln"] = candidate.gain * log(2)
        return Blank(candidate.gain, slips=slips)

    def _rating(self, candidate: Candidate) -> tuple[Blank, Blank]:
        slips = {"upside-down": 1 / candidate.ratio} if candidate.ratio else {}
        info = Blank(candidate.split_info, slips={"ln": candidate.split_info * log(2)})
        return info, Blank(candidate.ratio, slips=slips)

    def _query(self) -> str:
        samples = self.context.samples
        assert samples.query is not None
        pairs = zip(samples.features, samples.query.tolist(), strict=True)
        return self.say("list.comma").join(f"{feature.title} = {feature.show(value)}" for feature, value in pairs)
