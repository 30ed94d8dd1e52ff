"""What bagging says of its samples and its out-of-bag error."""

from dataclasses import replace

import numpy as np

from dm_core.ensembles.bagging import Checked, Drew, OutOfBag, Picked, Started, Trained, Voted
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.views.shapes import text_width

from .view import Bagged, name_of
from .working import ROWS, EnsembleWorking, some_rows


class BagWorking(EnsembleWorking[Bagged]):
    @for_step
    def started(self, step: Started) -> Explanation:
        text = self.say("started", n=len(self.names), d=len(self.view.titles))
        return Explanation(self.heading(step), self.say.sentences(text, self.sliced()))

    @for_step
    def picked(self, step: Picked) -> Explanation:
        row = step.draws[-1]
        key = "bag.again" if step.counts[row] > 1 else "bag.picked"
        text = self.say(key, i=len(step.draws), name=self.names[row], n=len(self.names), count=int(step.counts[row]))
        return Explanation(self.heading(step), text, self._sample(step.round, [*self.named(step.draws), "…"]))

    @for_step
    def drew(self, step: Drew) -> Explanation:
        say, n, out = self.say, len(self.names), self.named(step.out)
        left = say("bag.out.named" if self.view.is_small and out else "bag.out", rows=out, count=len(out))
        chance = rf"P({tex.text(say('bag.left'))}) = \left(1 - {tex.frac(1, n)}\right)^{{{len(step.draws)}}}"
        share = rf"{tex.text(say('bag.here'))}\ {tex.quotient(len(out), n)}"
        text = say.sentences(say("bag.drew", count=len(step.draws)), left)
        sample = self._sample(step.round, self.named(np.sort(step.draws)))
        return Explanation(self.heading(step), text, [*sample, f"{chance} = {tex.n(step.chance)}", share])

    @for_step
    def trained(self, step: Trained) -> Explanation:
        return self.new_member(step, step.member, step.split)

    @for_step
    def voted(self, step: Voted) -> Explanation:
        lead = self.say("bag.voted", name=name_of(step.member))
        return self.new_vote(step, step.tally, step.changed, lead, self._error(step.out_of_bag))

    @for_step
    def checked(self, step: Checked) -> Explanation:
        unseen = step.out_of_bag
        if not len(unseen.judged):
            return Explanation(self.heading(step), self.say("bag.unchecked"))
        rows = some_rows(*unseen.wrong[: ROWS // 2], *unseen.judged[:ROWS])
        grid = self.tallies(self.named(rows), unseen.votes[rows], self.job.samples.y[rows])
        grid = replace(grid, foot=self.say("bag.foot", shown=len(rows), count=len(unseen.judged)))
        text = self.say("bag.checked", judged=len(unseen.judged), wrong=len(unseen.wrong))
        return Explanation(self.heading(step), text, self._error(unseen), grid)

    def _sample(self, t: int, names: list[str]) -> list[str]:
        listed = ", ".join(names)
        return [rf"D_{{{t}}} = \{{{tex.text(listed)}\}}"] if text_width(listed) < 380 else []

    def _error(self, unseen: OutOfBag) -> list[str]:
        share = f"{tex.frac(len(unseen.wrong), len(unseen.judged))} = {tex.n(unseen.error)}"
        return [f"{tex.text(self.say('bag.oob'))} = {share}"] if len(unseen.judged) else []
