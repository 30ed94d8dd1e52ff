"""What the PageRank lesson asks, and its statement as an exam problem."""

from functools import cached_property

import numpy as np

from dm_core.links.flow import READABLE, SHOWN_ROUNDS, WORKED_ROUNDS, received
from dm_core.links.pagerank import Converged, Flipped, Flow, GaveUp, Shared, Summed, Updated
from dm_core.steps import Floats, Step
from dm_viz.lesson.hand import SETTLED, Hand, settled
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Blank, Question
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import point

from ..common.web import decimals, link_matrix
from .working import DANGLING, Working, total_rank


class Questions:
    def __init__(self, working: Working, ending: Step) -> None:
        assert isinstance(ending, Converged)
        self.working, self.ending = working, ending
        self.job, self.say, self.pages = working.job, working.say, working.pages

    def statement(self) -> Explanation:
        say, working, start = self.say, self.working, self.working.ranks[0]
        start_text = say("statement.even", rank=start[0]) if np.ptp(start) == 0 else point(start, 4, BY_HAND)
        if isinstance(self.ending, GaveUp | Flipped):
            length = say("statement.rounds", rounds=self.ending.rounds)
        else:
            length = say("statement.settle")
        dead = say(f"statement.{self.job[DANGLING]}") if len(working.dead) else ""
        text = say.sentences(say("statement", d=working.d, start=start_text), length, dead)
        return Explanation(say("title"), text, [working.formula("i")])

    def ask(self, step: Step) -> Question | None:
        say, n = self.say, self.pages.n
        if n > BY_HAND:
            return None
        match step:
            case Shared() if n <= READABLE and step.flow.degrees.any():
                return self._share(step)
            case Summed() if n <= READABLE and step.page < 4 and len(step.sources):
                return self._sum(step)
            case Updated() if step.round <= SHOWN_ROUNDS:
                is_last = step.round == self.ending.rounds and isinstance(self.ending, GaveUp)
                return self._table(say("ask.updated", t=step.round), self._ranks(step.flow, step.round), is_last)
            case GaveUp() if step.rounds > SHOWN_ROUNDS:
                return self._table(say("ask.updated", t=step.rounds), self._result(), True)
            case Converged() if type(step) is Converged and step.rounds > WORKED_ROUNDS:
                return self._table(say("ask.settled"), self._result(), True)
        return None

    def _share(self, step: Shared) -> Question:
        flow, page = step.flow, int(step.flow.degrees.argmax())
        rank = flow.previous[page]
        slips = {"undivided": rank, "by-links-in": rank / (self.working.linked[page] or 1)}
        worked = self._by_hand[step.round - 1][:, page] / flow.degrees[page]
        blank = Blank(flow.shares[page], slips=slips, worked=worked)
        prompt = self.say("ask.shared", name=self.pages.name(page), rank=rank)
        return Question(prompt, [["R / N", blank]], self.say("hint.shared"), use="quiz")

    def _sum(self, step: Summed) -> Question:
        say, pages, working = self.say, self.pages, self.working
        shares = decimals(step.flow.shares[step.sources])
        sent = [f"{name} ({share})" for name, share in zip(pages.names(step.sources), shares, strict=True)]
        prompt = say.sentences(
            say("ask.summed", name=pages.name(step.page), sent=say("list.comma").join(sent), d=working.d, n=pages.n),
            say("ask.stranded", stranded=step.flow.stranded) if working.spreads else "",
        )
        blank = self._ranks(step.flow, step.round)[step.page]
        return Question(prompt, [["R", blank]], say("hint.summed"), use="quiz")

    def _table(self, prompt: str, blanks: list[Blank], is_result: bool) -> Question:
        rows: list[list[str | Blank]] = [[self.pages.name(page), blank] for page, blank in enumerate(blanks)]
        head = [self.say("web.page"), "R"]
        return Question(prompt, rows, self.say("hint.summed"), head=head, use="sheet", is_result=is_result)

    def _ranks(self, flow: Flow, t: int) -> list[Blank]:
        d, n, links = self.working.d, self.pages.n, self.job.graph.links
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
        return [
            Blank(
                rank,
                slips={name: wrong[page] for name, wrong in slips.items()},
                worked=self._by_hand[t][:, page],
                rivals=[flow.previous[page]],
            )
            for page, rank in enumerate(flow.ranks)
        ]

    def _result(self) -> list[Blank]:
        ranks = self.ending.flow.ranks
        return [Blank(rank, worked=worked) for rank, worked in zip(ranks, settled(self._by_hand, ranks).T, strict=True)]

    @cached_property
    def _by_hand(self) -> list[Floats]:
        """The students' ranks (students, n) at the start and after each round."""
        hand, flow, working = Hand(), self.ending.flow, self.working
        matrix, is_dead = link_matrix(self.job.graph.links, self.pages.n), flow.degrees == 0
        parts, escape = hand.copy(1 / flow.degrees.clip(1)), hand.copy([flow.escape])
        ranks = [hand.copy(working.ranks[0])]
        for _ in hand.rounds(min(self.ending.rounds, SETTLED)):
            inflow = hand.write(ranks[-1] * parts) @ matrix
            if working.spreads:
                inflow += hand.write(ranks[-1][:, is_dead].sum(axis=1, keepdims=True) / self.pages.n)
            ranks.append(hand.write(working.d * inflow) + escape)
        return ranks
