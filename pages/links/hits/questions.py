"""What the HITS lesson asks, and its statement as an exam problem."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from dm_core.links.flow import received
from dm_core.links.hits import NORMS, Ended, Expanded, Iterated, OneSided, Scaled, Summed, Updated
from dm_core.steps import Bools, Floats
from dm_viz.lesson.blanks import blanks
from dm_viz.lesson.hand import SETTLED, Hand, for_all, settled
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import Blank, Question, Row

from ..common.run import READABLE, SHOWN_ROUNDS, WORKED_ROUNDS
from .settings import NORM
from .view import SUMS, HitsView


class HitsQuestions(Questions[HitsView]):
    def statement(self) -> Explanation:
        view, say = self.view, self.say
        return self.pose(
            say("statement.root", names=view.labels(np.flatnonzero(view.root))) if view.root.any() else "",
            say("statement", norm=say(f"statement.{self.job[NORM]}")),
            say("statement.rounds" if view.is_cut_short else "statement.settle", rounds=view.rounds),
            formulas=[formula.format("p") for formula in SUMS.values()],
        )

    @for_step
    def expanded(self, step: Expanded) -> Question | None:
        if not self.has_tables or not (step.cited | step.citing).any():
            return None
        answer, forwards = frozenset(self._whole(step.cited | step.citing)), frozenset(self._whole(step.cited))
        blank = Blank(answer, self._whole(~step.root), slips={"forwards-only": forwards})
        return Question(self.say("ask.expanded"), [[blank]], self.say("hint.expanded"))

    @for_step
    def summed(self, step: Summed) -> Question | None:
        say, side, base = self.say, step.side, self.view.base
        if not self.has_tables or len(base) > READABLE or len(step.neighbours) < 2 or step.page not in base[:5]:
            return None
        prompt, blank = say(f"ask.{side}", name=self.view.label(step.page)), self._sums(step, step.own)[step.page]
        return Question(prompt, [[say(f"column.{side}"), blank]], say(f"hint.{side}"), use="quiz")

    @for_step
    def scaled(self, step: Scaled) -> Question | None:
        if not self.has_tables:
            return None
        say, side = self.say, step.side
        slips = {f"by-{name}": step.raw / norm(step.raw) for name, norm in NORMS.items()} | {"raw": step.raw}
        rows = self._rows(self._sums(step, step.raw), blanks(step.own, self._by_hand[side][step.round - 1], slips))
        head = [say("web.page"), say(f"column.{side}"), say("column.scaled")]
        return Question(say(f"ask.all.{side}", t=step.round), rows, say(f"hint.{side}"), head=head, use="sheet")

    @for_step
    def updated(self, step: Updated) -> Question | None:
        if not self.has_tables or not WORKED_ROUNDS < step.round <= SHOWN_ROUNDS:
            return None
        is_last = self.view.is_cut_short and step.round == self.view.rounds
        return self._both(step, self.say("ask.round", t=step.round), is_last)

    @for_step
    def ended(self, step: Ended) -> Question | None:
        is_cut_short = self.view.is_cut_short
        if not self.has_tables or step.rounds <= (SHOWN_ROUNDS if is_cut_short else WORKED_ROUNDS):
            return None
        return self._both(step, self.say("ask.round" if is_cut_short else "ask.settled", t=step.rounds), True)

    def _whole(self, pages: Bools) -> list[str]:
        """Names as the picture has them, so that a click on a page can answer."""
        return self.view.labels(np.flatnonzero(pages), 1e9)

    def _rows(self, first: list[Blank], second: list[Blank]) -> list[Row]:
        return [[self.view.label(page), first[page], second[page]] for page in self.view.base.tolist()]

    def _sums(self, step: OneSided, sums: Floats) -> list[Blank]:
        view = self.view
        links = view.links[:, ::-1] if step.side == "hub" else view.links
        slips = {"direction": received(links[:, ::-1], step.other)}
        if step.side == "hub":
            old = view.by_round[step.round - 1].scores.authorities if step.round > 1 else np.ones(view.n)
            slips["stale"] = received(links, old)
        return blanks(sums, self._by_hand[f"{step.side} sums"][step.round - 1], slips)

    def _both(self, step: Iterated, prompt: str, is_result: bool) -> Question:
        """A whole round's normalised scores."""
        columns = []
        for side, scores, raw in zip(SUMS, (step.scores.authorities, step.scores.hubs), step.raw, strict=True):
            rounds = self._by_hand[side]
            worked = rounds[step.round - 1] if step.round else settled(rounds, scores)
            columns.append(blanks(scores, worked, {"raw": raw}))
        head, rows = [self.say("web.page"), "a", "h"], self._rows(*columns)
        return Question(prompt, rows, self.say("hint.round"), head=head, use="sheet", is_result=is_result)

    @cached_property
    def _by_hand(self) -> dict[str, list[Floats]]:
        """For each side, the students' sums and normalised scores (students, n), round by round."""
        hand, matrix = Hand(), self.view.matrix(self.view.links)
        scores, worked = for_all(self.view.model.base), defaultdict(list)
        for _ in hand.rounds(min(self.view.rounds, SETTLED)):
            for side, links in (("authority", matrix), ("hub", matrix.T)):
                sums = scores @ links
                length = np.sqrt(hand.write(sums**2).sum(axis=1))
                sizes = {"l2": length, "max": sums.max(axis=1), "sum": sums.sum(axis=1)}
                scores = hand.write(sums / hand.write(sizes[self.job[NORM]])[:, None])
                worked[f"{side} sums"].append(sums)
                worked[side].append(scores)
        return worked
