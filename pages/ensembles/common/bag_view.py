"""Bagging as samples, the members that they give, and a vote that settles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dm_core.ensembles.bagging import Bag, Checked, Drew, Picked, Started, Trained, Voted
from dm_core.ensembles.committee import Voting
from dm_core.steps import Model, Step
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.results import Rows, figures
from dm_viz.text import tex
from dm_viz.text.numbers import percent
from dm_viz.views.marks import Panel
from dm_viz.views.shapes import text_width

from .stage import name_of
from .view import ROWS, EnsembleView


class BagView(EnsembleView[Model]):
    def fill(self, bag: Bag, kept: Bag, measure: str) -> None:
        """`bag` is the one whose training is shown."""
        self.bag, self.kept = bag, kept
        self.seat(kept, measure, weighted=False)
        self.trained = bag.members
        voted = [step for step in self.steps if isinstance(step, Voted)]
        errors = {
            "oob": [step.out_of_bag.error for step in voted],
            "train": [step.tally.train_error for step in voted],
            "test": [step.tally.test_error for step in voted],
            "alone": [step.tally.alone for step in voted],
        }
        self.follow([step.round for step in voted], errors)

    def training_picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Voting)
        stage, tally, seated = self.stage, step.tally, self.bag.members[: step.tally.size]
        progress = self.progress.plot(tally.size)
        match step:
            case Picked():
                rows = stage.rows(counts=step.counts)
                ring = None if isinstance(step, Drew) else stage.ringed(rows, step.draws[-1:], "focus")
                plane = stage.plot(self.say("stage.sample", t=step.round), *rows, ring)
                return plane, stage.members(seated, tally), progress
            case Trained():
                charts = self.splits.charts(step.split) if step.split else [progress]
                plane = self.alone(step.member, *stage.rows(counts=step.member.weights))
                return plane, stage.members(seated, tally, step.member), *charts
            case Voted():
                rows = stage.rows(counts=step.member.weights)
                plane = self.voting(seated, *rows, stage.ringed(rows, self.wrong(tally)))
                return plane, stage.members(seated, tally, step.member), progress
        rows = stage.rows()
        ring = stage.ringed(rows, step.out_of_bag.wrong) if isinstance(step, Checked) else None
        return self.voting(seated, *rows, ring), stage.members(seated, tally), progress

    def training_words(self, step: Step) -> Explanation:
        say, n = self.say, len(self.samples.y)
        heading = say(f"heading.{step.kind}", t=step.round)
        match step:
            case Drew():
                out = self.named(step.out)
                left = say("bag.out.named" if self.is_small and out else "bag.out", rows=out, count=len(out))
                chance = rf"P({tex.text(say('bag.left'))}) = \left(1 - {tex.frac(1, n)}\right)^{{{len(step.draws)}}}"
                share = rf"{tex.text(say('bag.here'))}\ {tex.frac(len(out), n)} = {tex.n(len(out) / n)}"
                text = say.sentences(say("bag.drew", count=len(step.draws)), left)
                return Explanation(heading, text, [*self._sample(step), f"{chance} = {tex.n(step.chance)}", share])
            case Picked():
                row = step.draws[-1]
                key = "bag.again" if step.counts[row] > 1 else "bag.picked"
                text = say(key, i=len(step.draws), name=self.samples.names[row], n=n, count=int(step.counts[row]))
                return Explanation(heading, text, self._sample(step))
            case Trained():
                return Explanation(heading, *self.splits.explain(step.member, step.split))
            case Voted():
                text = say.sentences(
                    say("bag.voted", name=name_of(step.member)), self.standing(step.tally, step.changed)
                )
                return Explanation(heading, text, self._oob(step), self.votes_of(step.tally, step.changed))
            case Checked():
                return self._checked(heading, step)
        assert isinstance(step, Started)
        return Explanation(heading, say.sentences(say("started", n=n, d=len(self.samples.features)), self.sliced()))

    def _sample(self, step: Picked) -> list[str]:
        """A finished sample in order, and an unfinished one as it was drawn."""
        done = isinstance(step, Drew)
        listed = ", ".join(self.named(np.sort(step.draws) if done else step.draws) + ["…"] * (not done))
        return [rf"D_{{{step.round}}} = \{{{tex.text(listed)}\}}"] if text_width(listed) < 380 else []

    def _oob(self, step: Voted | Checked) -> list[str]:
        unseen = step.out_of_bag
        share = f"{tex.frac(len(unseen.wrong), len(unseen.judged))} = {tex.n(unseen.error)}"
        return [f"{tex.text(self.say('bag.oob'))} = {share}"] if len(unseen.judged) else []

    def _checked(self, heading: str, step: Checked) -> Explanation:
        unseen = step.out_of_bag
        if not len(unseen.judged):
            return Explanation(heading, self.say("bag.unchecked"))
        rows = np.sort(list(dict.fromkeys([*unseen.wrong[: ROWS // 2], *unseen.judged[:ROWS]]))[:ROWS])
        grid = self.tallies(self.named(rows), unseen.votes[rows], self.samples.y[rows])
        grid = replace(grid, foot=self.say("bag.foot", shown=len(rows), count=len(unseen.judged)))
        text = self.say("bag.checked", judged=len(unseen.judged), wrong=len(unseen.wrong))
        return Explanation(heading, text, self._oob(step), grid)

    def result(self) -> Mapping[str, object]:
        return {**super().result(), "votes": self.kept.tally.votes, "oob_error": self.kept.out_of_bag.error}

    def tables(self) -> list[Rows]:
        return [*super().tables(), figures(self.job, oob_error=self.kept.out_of_bag.error)]

    def scores(self) -> Mapping[str, str]:
        unseen = self.kept.out_of_bag
        return {**super().scores(), **({self.say("bag.oob"): percent(unseen.error)} if len(unseen.judged) else {})}
