"""What the DBSCAN lesson asks, and its statement as an exam problem."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from dm_core.clustering.dbscan import BORDER, CORE, NEAREST, NOISE, Finished, Founded, Rejected, Visit
from dm_core.numeric import at_most
from dm_viz.lesson.arithmetic import written_matrix
from dm_viz.lesson.blanks import one_of
from dm_viz.lesson.distances import distances_of
from dm_viz.lesson.hand import ROUNDERS, Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import Blank, Bound, Question, Row
from dm_viz.spec.sizes import PAIRS_BY_HAND
from dm_viz.text.numbers import num

from ..common.questions import CLUSTERS, limits
from .settings import EPS, MIN_PTS, START
from .view import COLUMNS, DbscanView

EARLY = 8
"""Of large data, the player asks about this many steps, and after them only where a cluster starts."""
CALLS = 10
"""A prompt gives this many of the distances that rounding could put on the wrong side of Eps."""


class DbscanQuestions(Questions[DbscanView]):
    def set_up(self) -> None:
        self.roles, self.eps, self.min_pts = self.view.roles, num(self.job[EPS], 6), self.job[MIN_PTS]

    def bounds(self) -> list[Bound]:
        return [] if len(self.names) <= NEAREST else limits(self.job, PAIRS_BY_HAND)

    def statement(self) -> Explanation:
        say, first = self.say, ",".join(self.named(self.job[START]))
        task = say(f"statement.{self.job.data.kind}", eps=self.eps, min_pts=self.min_pts)
        order = say("statement.first", names=first) if first else say("statement.order")
        return self.pose(task, say("statement.rules"), order)

    @for_step
    def scanned(self, step: Rejected | Founded) -> Question | None:
        if self.has_tables and len(step.neighbours) < COLUMNS:
            return self._neighbours(step)
        return self._from_count(step, "ask.scanned") if self._is_early(step) or isinstance(step, Founded) else None

    @for_step
    def queued(self, step: Visit) -> Question | None:
        return self._from_count(step, "ask.queued") if self._is_early(step) else None

    @for_step
    def finished(self, step: Finished) -> Question | None:
        if not self.has_tables:
            return None
        # The options must not tell how many clusters there are.
        say, offered = self.say, max(3 if len(self.names) <= NEAREST else CLUSTERS, step.clusters)
        clusters = [*(str(j + 1) for j in range(offered)), say("list.none")]
        rows: list[Row] = []
        for name, count, role, label in zip(self.names, step.counts, step.state.roles, step.state.labels, strict=True):
            size = Blank(int(count), slips={"itself": int(count) - 1})
            rows.append([name, size, self._role(role), one_of(clusters, label)])
        head = [say("cluster.point"), "|N(p)|", say("ask.kind"), say("ask.cluster")]
        prompt = say.sentences(say("ask.all"), self._warning(list(self._calls.values())))
        return Question(prompt, rows, say("hint.count"), head=head, use="sheet")

    def _is_early(self, step: Visit) -> bool:
        return self.view.is_by_hand or self.view.index[step] < EARLY

    def _from_count(self, step: Visit, key: str) -> Question:
        name = self.names[step.point]
        prompt = self.say(key, name=name, others=len(step.neighbours) - 1, min_pts=self.min_pts)
        return Question(prompt, [(name, self._becomes(step))], self.say("hint.role"), use="quiz", hide=["k-distance"])

    def _role(self, role: int) -> Blank:
        return Blank(self.roles[role], self.roles[CORE:], slips={"border": self.roles[NOISE]} if role == BORDER else {})

    def _becomes(self, step: Visit) -> Blank:
        blank = self._role(step.state.roles[step.point])
        if len(step.neighbours) != self.min_pts:
            return blank
        return replace(blank, slips={"itself": self.roles[NOISE if step.source < 0 else BORDER]})

    def _neighbours(self, step: Visit) -> Question:
        say, names = self.say, self.names
        nearby = sorted(zip(step.nearest[:COLUMNS].tolist(), step.distances.tolist(), strict=False))
        name, inside = names[step.point], frozenset(self.named(step.neighbours))
        on_circle = {names[row] for row, gap in nearby if at_most(np.array(self.job[EPS]), gap)}
        slips = {"itself": inside - {name}, "circle": inside - on_circle}
        facts = "; ".join(f"{names[row]}: {self.view.plane.described[row] or num(gap)}" for row, gap in nearby)
        prompt = say(f"ask.{self.job.data.kind}", name=name, eps=self.eps, min_pts=self.min_pts, facts=facts)
        rows: list[Row] = [
            [f"N({name})", Blank(inside, [names[row] for row, _ in nearby], slips=slips)],
            [say("ask.becomes"), self._becomes(step)],
        ]
        calls = [call for pair, call in self._calls.items() if step.point in pair]
        prompt = say.sentences(prompt, self._warning(calls))
        return Question(prompt, rows, say("hint.count"), use="quiz", hide=["k-distance"])

    def _warning(self, calls: list[str]) -> str:
        if len(calls) > CALLS:
            return self.say("ask.crowded")
        return self.say("ask.close", gaps="; ".join(calls)) if calls else ""

    @cached_property
    def _calls(self) -> dict[tuple[int, int], str]:
        """The pairs that rounding can put on the wrong side of Eps, each with its distance. A count has no room."""
        exact, eps = distances_of(self.job), self.job[EPS]
        misjudged = at_most(written_matrix(Hand(), self.job)[: ROUNDERS + 1], eps) != at_most(exact, eps)
        return {
            (i, j): f"d({self.names[i]}, {self.names[j]}) = {num(exact[i, j], 6)}"
            for i, j in np.argwhere(np.triu(misjudged.any(axis=0), 1)).tolist()
        }
