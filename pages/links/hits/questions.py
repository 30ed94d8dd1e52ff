"""What the HITS lesson asks, and its statement as an exam problem."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from dm_core.links.flow import READABLE, SHOWN_ROUNDS, WORKED_ROUNDS, received
from dm_core.links.hits import NORMS, Converged, Expanded, GaveUp, Rooted, Scaled, Scoring, Summed, Updated
from dm_core.steps import Bools, Floats, Step
from dm_viz.lesson.hand import SETTLED, Hand, for_all, settled
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Blank, Question
from dm_viz.spec.sizes import BY_HAND

from ..common.web import link_matrix
from .working import NORM, SUMS, Working, own_and_other, side_of


class Worked(NamedTuple):
    """The students' scores (students, n) of one side in one round."""

    sums: Floats
    scaled: Floats


class Questions:
    def __init__(self, working: Working) -> None:
        self.working, self.job, self.say, self.pages = working, working.job, working.say, working.pages
        self.base, self.ending = working.base.tolist(), working.steps[-1]

    def statement(self) -> Explanation:
        say, first = self.say, self.working.steps[0]
        text = say.sentences(
            say("statement.root", names=self.working.named(first.root)) if isinstance(first, Rooted) else "",
            say("statement", norm=say(f"statement.{self.job[NORM]}")),
            say("statement.rounds", rounds=self.ending.rounds)
            if isinstance(self.ending, GaveUp)
            else say("statement.settle"),
        )
        return Explanation(say("title"), text, [formula.format("p") for formula in SUMS.values()])

    def ask(self, step: Step) -> Question | None:
        say, side = self.say, side_of(step)
        if self.pages.n > BY_HAND:
            return None
        match step:
            case Expanded():
                answer, forwards = (frozenset(self._whole(pages)) for pages in (step.cited | step.citing, step.cited))
                blank = Blank(answer, self._whole(~step.root), slips={"forwards-only": forwards})
                return Question(say("ask.expanded"), [[blank]], say("hint.expanded")) if answer else None
            case Summed() if len(self.base) <= READABLE and len(step.neighbours) > 1 and step.page in self.base[:5]:
                blank = self._sums(step, side, own_and_other(step.scores, side)[0])[step.page]
                prompt = say(f"ask.{side}", name=self.pages.name(step.page))
                return Question(prompt, [[say(f"column.{side}"), blank]], say(f"hint.{side}"), use="quiz")
            case Scaled():
                return self._side(step, side)
            case GaveUp():
                return self._both(step, say("ask.round", t=step.rounds), True) if step.rounds > SHOWN_ROUNDS else None
            case Converged():
                return self._both(step, say("ask.settled"), True) if step.rounds > WORKED_ROUNDS else None
            case Updated() if WORKED_ROUNDS < step.round <= SHOWN_ROUNDS:
                is_last = isinstance(self.ending, GaveUp) and step.round == self.ending.rounds
                return self._both(step, say("ask.round", t=step.round), is_last)
        return None

    def _whole(self, pages: Bools) -> list[str]:
        """Names as the picture has them, so that a click on a page can answer."""
        return [self.pages.name(page, 1e9) for page in np.flatnonzero(pages).tolist()]

    def _side(self, step: Scaled, side: str) -> Question:
        say, worked = self.say, self._by_hand[step.round - 1][side]
        sums, scaled = self._sums(step, side, step.raw), own_and_other(step.scores, side)[0]
        slips = {f"by-{name}": step.raw / norm(step.raw) for name, norm in NORMS.items()} | {"raw": step.raw}
        rows: list[list[str | Blank]] = []
        for page in self.base:
            wrong = {name: scores[page] for name, scores in slips.items()}
            blank = Blank(scaled[page], slips=wrong, worked=worked.scaled[:, page])
            rows.append([self.pages.name(page), sums[page], blank])
        head = [say("web.page"), say(f"column.{side}"), say("column.scaled")]
        return Question(say(f"ask.all.{side}", t=step.round), rows, say(f"hint.{side}"), head=head, use="sheet")

    def _sums(self, step: Scoring, side: str, right: Floats) -> dict[int, Blank]:
        links = self.working.links[:, ::-1] if side == "hub" else self.working.links
        slips = {"direction": received(links[:, ::-1], own_and_other(step.scores, side)[1])}
        if side == "hub":
            slips["stale"] = received(links, self.working.before[step.round].authorities)
        worked = self._by_hand[step.round - 1][side].sums
        return {
            page: Blank(right[page], slips={name: wrong[page] for name, wrong in slips.items()}, worked=worked[:, page])
            for page in self.base
        }

    def _both(self, step: Updated, prompt: str, is_result: bool) -> Question:
        """A whole round's normalised scores."""
        say = self.say
        rows: list[list[str | Blank]] = [[self.pages.name(page)] for page in self.base]
        for side, raw in zip(SUMS, step.raw, strict=True):
            scores, rounds = own_and_other(step.scores, side)[0], [one[side].scaled for one in self._by_hand]
            worked = settled(rounds, scores) if isinstance(step, Converged) else rounds[step.round - 1]
            for row, page in zip(rows, self.base, strict=True):
                row.append(Blank(scores[page], slips={"raw": raw[page]}, worked=worked[:, page]))
        head = [say("web.page"), "a", "h"]
        return Question(prompt, rows, say("hint.round"), head=head, use="sheet", is_result=is_result)

    @cached_property
    def _by_hand(self) -> list[dict[str, Worked]]:
        """Round by round, by side."""
        assert isinstance(self.ending, Converged)
        hand, matrix, norm = Hand(), link_matrix(self.working.links, self.pages.n), self.job[NORM]

        def scaled(sums: Floats) -> Worked:
            sizes = {"l2": np.sqrt(hand.write(sums**2).sum(axis=1)), "max": sums.max(axis=1), "sum": sums.sum(axis=1)}
            return Worked(sums, hand.write(sums / hand.write(sizes[norm])[:, None]))

        hubs, rounds = for_all(self.working.before[1].hubs), []
        for _ in hand.rounds(min(self.ending.rounds, SETTLED)):
            authority = scaled(hubs @ matrix)
            hub = scaled(authority.scaled @ matrix.T)
            rounds.append({"authority": authority, "hub": hub})
            hubs = hub.scaled
        return rounds
