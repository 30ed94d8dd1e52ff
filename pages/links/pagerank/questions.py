"""What the PageRank lesson asks, and its statement as an exam problem."""

from functools import cached_property

import numpy as np

from dm_core.links.flow import received
from dm_core.links.pagerank import Converged, Flow, GaveUp, Shared, Summed, Updated
from dm_core.steps import Floats
from dm_viz.lesson.blanks import blanks
from dm_viz.lesson.hand import SETTLED, Hand, settled
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import Blank, Question, Row
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import point

from ..common.run import READABLE, SHOWN_ROUNDS, WORKED_ROUNDS
from ..common.view import decimals
from .settings import DANGLING, total_rank
from .view import PageRankView


class PageRankQuestions(Questions[PageRankView]):
    def statement(self) -> Explanation:
        view, say, ranks = self.view, self.say, self.view.ranks[0]
        start = say("statement.even", rank=ranks[0]) if np.ptp(ranks) == 0 else point(ranks, 4, BY_HAND)
        length = say("statement.settle" if view.has_converged else "statement.rounds", rounds=view.end.rounds)
        dead = say(f"statement.{self.job[DANGLING]}") if len(view.dead) else ""
        return self.pose(say("statement", d=view.d, start=start), length, dead, formulas=[view.formula("i")])

    @for_step
    def shared(self, step: Shared) -> Question | None:
        flow, page = step.flow, int(step.flow.degrees.argmax())
        if self.view.n > READABLE or not flow.degrees.any():
            return None
        rank = flow.previous[page]
        slips = {"undivided": rank, "by-links-in": rank / (self.view.links_in[page] or 1)}
        worked = self._by_hand[step.round - 1][:, page] / flow.degrees[page]
        blank = Blank(flow.shares[page], slips=slips, worked=worked)
        prompt = self.say("ask.shared", name=self.view.label(page), rank=rank)
        return Question(prompt, [["R / N", blank]], self.say("hint.shared"), use="quiz")

    @for_step
    def summed(self, step: Summed) -> Question | None:
        view, say = self.view, self.say
        if view.n > READABLE or step.page >= 4 or not len(step.sources):
            return None
        shares = decimals(step.flow.shares[step.sources])
        sent = [f"{name} ({share})" for name, share in zip(view.labels(step.sources), shares, strict=True)]
        prompt = say.sentences(
            say("ask.summed", name=view.label(step.page), sent=say.commas(sent), d=view.d, n=view.n),
            say("ask.stranded", stranded=step.flow.stranded) if view.spreads else "",
        )
        blank = self._ranks(step.flow, step.round)[step.page]
        return Question(prompt, [["R", blank]], say("hint.summed"), use="quiz")

    @for_step
    def updated(self, step: Updated) -> Question | None:
        if step.round > SHOWN_ROUNDS or not self.has_tables:
            return None
        is_last = isinstance(self.view.end, GaveUp) and step.round == self.view.end.rounds
        return self._table(self.say("ask.updated", t=step.round), self._ranks(step.flow, step.round), is_last)

    @for_step
    def ended(self, step: Converged | GaveUp) -> Question | None:
        view = self.view
        if step.rounds <= (WORKED_ROUNDS if view.has_converged else SHOWN_ROUNDS) or not self.has_tables:
            return None
        prompt = self.say("ask.settled" if view.has_converged else "ask.updated", t=step.rounds)
        return self._table(prompt, blanks(view.model, settled(self._by_hand, view.model)), True)

    def _table(self, prompt: str, ranks: list[Blank], is_result: bool) -> Question:
        rows: list[Row] = [[self.view.label(page), blank] for page, blank in enumerate(ranks)]
        head = [self.say("web.page"), "R"]
        return Question(prompt, rows, self.say("hint.summed"), head=head, use="sheet", is_result=is_result)

    def _ranks(self, flow: Flow, t: int) -> list[Blank]:
        d, n, links = self.view.d, self.view.n, self.view.graph.links
        in_place = flow.previous.copy()
        for page in range(n):
            in_place[page] = d * (received(links, in_place / flow.degrees.clip(1))[page] + flow.spread) + flow.escape
        slips = {
            "undivided": d * (received(links, flow.previous) + flow.spread) + flow.escape,
            "no-escape": flow.ranks - flow.escape,
            "no-dead-ends": flow.ranks - d * flow.spread,
            "reversed": (1 - d) * (flow.inflow + flow.spread) + d * total_rank(self.job) / n,
            "in-place": in_place,
        }
        return blanks(flow.ranks, self._by_hand[t], slips, before=flow.previous)

    @cached_property
    def _by_hand(self) -> list[Floats]:
        """The students' ranks (students, n) at the start and after each round."""
        view, hand = self.view, Hand()
        matrix = view.matrix(view.graph.links)
        parts, escape = hand.copy(1 / view.degrees.clip(1)), hand.copy([view.end.flow.escape])
        ranks = [hand.copy(view.ranks[0])]
        for _ in hand.rounds(min(view.end.rounds, SETTLED)):
            inflow = hand.write(ranks[-1] * parts) @ matrix
            if view.spreads:
                inflow += hand.write(ranks[-1][:, view.dead].sum(axis=1, keepdims=True) / view.n)
            ranks.append(hand.write(view.d * inflow) + escape)
        return ranks
