"""A finished run of HITS, and its outcome."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.links.hits import Ended, GaveUp, Iterated, Rooted, Scores, Updated, links_within
from dm_viz.lesson.results import Listing, ResultTable, figures, heads, yes_or_no

from ..common.view import LinkView

SUMS = {"authority": r"a({0}) = \sum_{{q \to {0}}} h(q)", "hub": r"h({0}) = \sum_{{{0} \to q}} a(q)"}


class HitsView(LinkView[Scores]):
    def set_up(self) -> None:
        super().set_up()
        first, last = self.steps[0], self.steps[-1]
        self.root = first.root if isinstance(first, Rooted) else np.zeros(self.n, dtype=bool)
        self.base, self.links = np.flatnonzero(self.model.base), links_within(self.graph.links, self.model.base)
        self.by_round: dict[int, Iterated] = {step.round: step for step in self.every(Updated)}
        if isinstance(last, Ended):
            self.by_round[last.rounds] = last
        self.rounds, self.is_cut_short = max(self.by_round, default=0), isinstance(last, GaveUp)

    def result(self) -> Mapping[str, object]:
        return {
            "hubs": self.by_name(self.model.hubs),
            "authorities": self.by_name(self.model.authorities),
            "base": [self.graph.names[page] for page in self.base],
            "rounds": self.rounds,
        }

    def tables(self) -> Sequence[ResultTable]:
        job, end = self.job, self.model
        pages, base = map(job.data.shown, job.graph.names), [yes_or_no(job, inside) for inside in end.base]
        rows = list(zip(pages, end.authorities, end.hubs, base, strict=True))
        return [Listing(heads(job, "page", "authority", "hub", "base"), rows), figures(job, rounds=self.rounds)]

    def scores(self) -> Mapping[str, str]:
        return {
            self.say("score.authority"): self.say.listed(self.leaders(self.model.authorities)),
            self.say("score.hub"): self.say.listed(self.leaders(self.model.hubs)),
            self.say("web.rounds"): str(self.rounds),
        }
