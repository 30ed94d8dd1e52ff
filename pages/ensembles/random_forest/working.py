"""What a random forest says of its drawn features, their importance, and the forests grown without the weakest."""

import numpy as np

from dm_core.ensembles.bagging import Offered
from dm_core.ensembles.committee import OutOfWork
from dm_core.ensembles.forest import Compared, Dropped, Kept, Ranked, Regrown, Shuffled
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import fixed
from dm_viz.views.grid import Entry, keyed, window
from dm_viz.views.shapes import clipped_list

from ..common.view import name_of
from ..common.working import ROWS
from ..common.working_bag import BagWorking
from .settings import FEATURE_DRAW
from .view import ForestView


class ForestWorking(BagWorking[ForestView]):
    @for_step
    def offered(self, step: Offered) -> Explanation:
        say, view, split = self.say, self.view, step.split
        drawn, test = view.titled(split.features), view.naming.test(split.winner.test)
        text = say(f"offered.{self.job[FEATURE_DRAW]}", drawn=drawn, test=test)
        idle = view.titled(sorted(set(split.features) - {offer.feature for offer, _ in split.offers}))
        return self.best_test(step, split, text, say("offered.idle", features=idle) if idle else "")

    @for_step
    def shuffled(self, step: Shuffled) -> Explanation:
        number, size, before, after = step.counts[0].tolist()
        feature, name = self.view.titles[step.feature], name_of(self.view.trained.members[number - 1])
        text = self.say("shuffled", feature=feature, name=name, size=size, before=before, after=after)
        terms = [tex.frac(f"{b} - {a}", n) for _, n, a, b in step.counts[:3].tolist()]
        total = tex.total([*terms, r"\cdots"] if len(step.counts) > 3 else terms)
        general = r"I = \frac{1}{T} \sum_t (e_t^{" + tex.text(self.say("shuffled.mark")) + "} - e_t)"
        numbers = rf"= {tex.frac(1, len(step.counts))} \left({total}\right) = {tex.n(step.importance[step.feature])}"
        return Explanation(self.heading(step), text, [general, numbers])

    @for_step
    def ranked(self, step: Ranked) -> Explanation:
        best = self.view.ranking.order[0]
        value = self.view.ranking.importance[best]
        text = self.say("ranked.none" if np.isnan(value) else "ranked", feature=self.view.titles[best], value=value)
        return Explanation(self.heading(step), text)

    @for_step
    def dropped(self, step: Dropped) -> Explanation:
        text = self.say("dropped", count=len(step.rankings[-1].order), dropped=self.view.titled(step.dropped))
        return self._forests(step, text, len(step.rankings) - 1)

    @for_step
    def regrown(self, step: Regrown) -> Explanation:
        last = step.rankings[-1]
        text = self.say("regrown", trees=len(self.view.trained.members), count=len(last.order), error=last.error)
        return self._forests(step, text, len(step.rankings) - 1)

    @for_step
    def kept(self, step: Kept) -> Explanation:
        text = self.say("kept", features=self.view.titled(self.view.kept.order), error=self.view.kept.error)
        tie = self.say("kept.tie") if len(step.tied) > 1 else ""
        return self._forests(step, self.say.sentences(text, tie), step.tied[-1])

    @for_step
    def out_of_work(self, step: OutOfWork) -> Explanation:
        if isinstance(self.steps[self.view.index[step] - 1], Compared):
            return Explanation(self.heading(step), self.say("no-more-forests"))
        return super().out_of_work(step)

    def _forests(self, step: Compared, text: str, lit: int) -> Explanation:
        rows: dict[int, list[Entry]] = {}
        for at in window(len(step.rankings), lit, ROWS):
            ranking = step.rankings[at]
            rows[at] = [clipped_list(self.view.titled(ranking.order), 220), len(ranking.order), fixed(ranking.error)]
        grid = keyed([self.say("features"), self.say("count"), self.say("bag.oob")], rows, lit)
        return Explanation(self.heading(step), text, grid=grid)
