"""HITS in words, formulas and tables."""

from collections.abc import Sequence

import numpy as np

from dm_core.links.flow import SHOWN_ROUNDS
from dm_core.links.hits import (
    NORMS,
    Converged,
    Expanded,
    Rooted,
    Scaled,
    Scores,
    Scoring,
    Started,
    Summed,
    Unlinked,
    Updated,
)
from dm_core.steps import Bools, Floats, Ints, Step
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice
from dm_viz.text import tex
from dm_viz.views.grid import Grid

from ..common.web import ROWS, Pages, term

NORM = Choice("norm", "l2", tuple(NORMS), where="headline")
SUMS = {"authority": r"a({0}) = \sum_{{q \to {0}}} h(q)", "hub": r"h({0}) = \sum_{{{0} \to q}} a(q)"}


def side_of(step: Step) -> str:
    """Which of the two scores a step changes, if only one."""
    return "hub" if step.kind.startswith("hub") else "authority" if step.kind.startswith("authorit") else ""


def own_and_other(scores: Scores, side: str) -> tuple[Floats, Floats]:
    return (scores.hubs, scores.authorities) if side == "hub" else (scores.authorities, scores.hubs)


class Working:
    def __init__(self, job: Job, pages: Pages, steps: Sequence[Step], links: Ints) -> None:
        """`links` are those within the base set."""
        self.job, self.say, self.pages, self.links, self.steps = job, job.words, pages, links, steps
        self.before = {
            step.round + 1: step.scores
            for step in steps
            if type(step) in (Started, Updated) and isinstance(step, Scoring)
        }
        self.base = np.flatnonzero(self.before[1].base)

    def explain(self, step: Step) -> Explanation:
        say, side = self.say, side_of(step)
        heading = say(f"heading.{step.kind}", t=step.round)
        match step:
            case Expanded():
                text = say("expanded", cited=self.named(step.cited), citing=self.named(step.citing))
                sizes = say("expanded.size", size=len(self.base), left=self.pages.n - len(self.base))
                return Explanation(heading, say.sentences(text, sizes))
            case Rooted():
                return Explanation(heading, say("rooted", names=self.named(step.root)))
            case Started():
                text = say("started", size=len(self.base), links=step.links)
                return Explanation(heading, text, [formula.format("p") for formula in SUMS.values()])
            case Unlinked():
                return Explanation(heading, say("unlinked"))
            case Summed():
                return Explanation(heading, *self._summed(step, side))
            case Scaled():
                return Explanation(heading, *self._scaled(step, side))
            case Updated():
                return Explanation(heading, *self._updated(step))
        assert isinstance(step, Scoring)
        own, other = own_and_other(step.scores, side)
        columns = {"a": other, say("column.hub"): own} if side == "hub" else {"h": other, say("column.authority"): own}
        text = say(f"all.{side}", names=self.pages.leaders(own), top=own.max())
        return Explanation(heading, text, [SUMS[side].format("p")], self.pages.table(self.base, own, columns))

    def named(self, pages: Bools) -> list[str]:
        return self.pages.names(np.flatnonzero(pages))

    def _summed(self, step: Summed, side: str) -> tuple[str, list[str], Grid | None]:
        (own, other), others, name = own_and_other(step.scores, side), step.neighbours, self.pages.name(step.page)
        formula, letter = SUMS[side].format(tex.text(name) if len(name) <= 5 else "p"), "a" if side == "hub" else "h"
        if not len(others):
            return self.say(f"summed.{side}.none", name=name), [formula + " = 0"], None
        total = term(own[step.page])
        text = self.say(f"summed.{side}", name=name, names=self.pages.names(others))
        if len(others) > 7:
            return text, [f"{formula} = {total}"], self.pages.table(others, other, {f"{letter}(q)": other})
        numbers = " = " + " + ".join(term(value) for value in other[others])
        return text, [formula + numbers + f" = {total}" * (len(others) > 1)], None

    def _scaled(self, step: Scaled, side: str) -> tuple[str, list[str], Grid]:
        norm, letter, (own, _) = self.job[NORM], side[0], own_and_other(step.scores, side)
        sums = step.raw[step.raw > 0]
        shown = [*sums[:5], sums[-1]] if len(sums) > 5 else sums
        size = {
            "l2": rf"\sqrt{{\sum {letter}^2}} = \sqrt{{{tex.total([f'{tex.term(value)}^2' for value in shown], 5)}}}",
            "max": rf"\max {letter}",
            "sum": rf"\sum {letter} = {tex.total([term(value) for value in shown], 5)}",
        }[norm]
        columns = {self.say(f"column.{side}"): step.raw, self.say("column.scaled"): own}
        text = self.say(f"scaled.{norm}", norm=step.norm)
        return text, [f"{size} = {term(step.norm)}"], self.pages.table(self.base, own, columns)

    def _updated(self, step: Updated) -> tuple[str, list[str], Grid]:
        say, a, h = self.say, step.scores.authorities, step.scores.hubs
        leaders = say("leaders", authorities=self.pages.leaders(a), hubs=self.pages.leaders(h))
        change = rf"\sum |\Delta a| + \sum |\Delta h| = {tex.n(step.change)}"
        if isinstance(step, Converged):
            grid = self.pages.table(self.base, a + h, {say("as.authority"): a, say("as.hub"): h}, rows=ROWS + 1)
            return say.sentences(say(step.kind, t=step.rounds), leaders), [change], grid
        columns = {say("column.authority"): step.raw[0], "a": a, say("column.hub"): step.raw[1], "h": h}
        text = say("updated", a=step.norms[0], h=step.norms[1])
        aside = say("web.skipped") if step.round > SHOWN_ROUNDS else leaders
        return say.sentences(text, aside), [change], self.pages.table(self.base, a + h, columns)
