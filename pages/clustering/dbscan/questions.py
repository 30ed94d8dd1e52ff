"""What the DBSCAN lesson asks, and its statement as an exam problem."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from dm_core.clustering.dbscan import BORDER, CORE, NEAREST, NOISE, Finished, Founded, Rejected, Visit
from dm_core.numeric import at_most
from dm_core.steps import Step
from dm_viz.lesson.arithmetic import written_matrix
from dm_viz.lesson.blanks import Row
from dm_viz.lesson.distances import distances_of
from dm_viz.lesson.hand import ROUNDERS, Hand
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Blank, Question, within
from dm_viz.spec.sizes import PAIRS_BY_HAND
from dm_viz.text.numbers import num

from ..common.questions import CLUSTERS, limits
from .settings import START
from .working import COLUMNS, Working

EARLY = 8
"""Of large data, the player asks about this many steps, and after them only where a cluster starts."""
CALLS = 10
"""A prompt gives this many of the distances that rounding could put on the wrong side of Eps."""


class Questions:
    def __init__(self, working: Working, index: Mapping[Step, int]) -> None:
        self.working, self.index, self.job, self.say = working, index, working.job, working.say
        self.names, self.roles, self.min_pts = working.names, working.roles, working.min_pts
        self.eps = num(working.eps, 6)
        self.bounds = [] if len(self.names) <= NEAREST else limits(self.job, PAIRS_BY_HAND)

    def statement(self) -> Explanation:
        say, first = self.say, ",".join(self.names[row] for row in self.job[START])
        task = say(f"statement.{self.job.data.kind}", eps=self.eps, min_pts=self.min_pts)
        order = say("statement.first", names=first) if first else say("statement.order")
        return Explanation(say("title"), say.sentences(task, say("statement.rules"), order))

    def ask(self, step: Step) -> Question | None:
        match step:
            case Finished() if within(self.bounds):
                return self._all(step)
            case Visit() if within(self.bounds) and len(step.neighbours) < COLUMNS and step.source < 0:
                return self._neighbours(step)
            case Visit() if self.working.small or self.index[step] < EARLY or isinstance(step, Founded):
                name, others = self.names[step.point], len(step.neighbours) - 1
                key = "ask.scanned" if isinstance(step, Rejected | Founded) else "ask.queued"
                prompt, rows = self.say(key, name=name, others=others, min_pts=self.min_pts), [(name, self._role(step))]
                return Question(prompt, rows, self.say("hint.role"), use="quiz", hide=["k-distance"])
        return None

    def _role(self, step: Visit) -> Blank:
        role = step.state.roles[step.point]
        slips = {"border": self.roles[NOISE]} if role == BORDER else {}
        if len(step.neighbours) == self.min_pts:
            slips = {"itself": self.roles[NOISE if step.source < 0 else BORDER]}
        return Blank(self.roles[role], self.roles[CORE:], slips=slips)

    def _neighbours(self, step: Visit) -> Question:
        say, names = self.say, self.names
        nearby = sorted(zip(step.nearest[:COLUMNS].tolist(), step.distances.tolist(), strict=False))
        name, inside = names[step.point], frozenset(names[row] for row in step.neighbours)
        on_circle = {names[row] for row, gap in nearby if at_most(np.array(self.working.eps), gap)}
        slips = {"itself": inside - {name}, "circle": inside - on_circle}
        facts = "; ".join(f"{names[row]}: {self.working.places[row] or num(gap)}" for row, gap in nearby)
        prompt = say(f"ask.{self.job.data.kind}", name=name, eps=self.eps, min_pts=self.min_pts, facts=facts)
        rows: list[Row] = [
            [f"N({name})", Blank(inside, [names[row] for row, _ in nearby], slips=slips)],
            [say("ask.becomes"), self._role(step)],
        ]
        calls = [call for pair, call in self._calls.items() if step.point in pair]
        prompt = say.sentences(prompt, self._warning(calls))
        return Question(prompt, rows, say("hint.count"), use="quiz", hide=["k-distance"])

    def _all(self, end: Finished) -> Question:
        # The options must not tell how many clusters there are.
        say, offered = self.say, max(3 if len(self.names) <= NEAREST else CLUSTERS, end.clusters)
        clusters = [*(str(j + 1) for j in range(offered)), say("list.none")]
        rows: list[Row] = []
        for name, count, role, label in zip(self.names, end.counts, end.state.roles, end.state.labels, strict=True):
            slips = {"border": self.roles[NOISE]} if role == BORDER else {}
            size = Blank(int(count), slips={"itself": int(count) - 1})
            kind = Blank(self.roles[role], self.roles[CORE:], slips=slips)
            rows.append([name, size, kind, Blank(clusters[label], clusters)])
        head = [say("cluster.point"), "|N(p)|", say("ask.kind"), say("ask.cluster")]
        prompt = say.sentences(say("ask.all"), self._warning(list(self._calls.values())))
        return Question(prompt, rows, say("hint.count"), head=head, use="sheet")

    def _warning(self, calls: list[str]) -> str:
        if len(calls) > CALLS:
            return self.say("ask.crowded")
        return self.say("ask.close", gaps="; ".join(calls)) if calls else ""

    @cached_property
    def _calls(self) -> dict[tuple[int, int], str]:
        """The pairs that rounding can put on the wrong side of Eps, each with its distance. A count has no room."""
        exact, eps = distances_of(self.job), self.working.eps
        misjudged = at_most(written_matrix(Hand(), self.job)[: ROUNDERS + 1], eps) != at_most(exact, eps)
        return {
            (i, j): f"d({self.names[i]}, {self.names[j]}) = {num(exact[i, j], 6)}"
            for i, j in np.argwhere(np.triu(misjudged.any(axis=0), 1)).tolist()
        }
