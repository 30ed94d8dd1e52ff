"""k-medoids in words, formulas and tables."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dm_core.clustering.kmedoids import Compared, Converged, Medoids, Picked, Started, Swapped, Tried
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.distances import distances_of
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.names import Joined
from dm_viz.text.numbers import is_dust, num
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.matrix import SHOWN
from dm_viz.views.shapes import clipped, clipped_list

ROWS = 6


def signed(change: float) -> str:
    return f"+{num(change, 2)}" if change > 0 and not is_dust(change) else num(change, 2)


def tone(change: float) -> str:
    return "good" if change < 0 else "bad" if change > 0 else ""


class Working:
    def __init__(self, job: Job, steps: Sequence[Step]) -> None:
        self.job, self.say, self.names = job, job.words, job.names
        self.start = next(step.state for step in steps if isinstance(step, Started))
        self.rounds = {step.round: step for step in steps if isinstance(step, Compared)}

    @cached_property
    def distances(self) -> Floats:
        """Asked for only when the objects are few."""
        return distances_of(self.job)

    def named(self, rows: Ints) -> list[str]:
        return [self.names[row] for row in rows]

    def explain(self, step: Step) -> Explanation:
        say, heading = self.say, self.say(f"heading.{step.kind}", t=step.round)
        match step:
            case Picked():
                first, name = len(step.state.medoids) == 1, self.names[step.state.medoids[-1]]
                best = [row for row in np.argsort(step.costs, kind="stable")[:ROWS] if np.isfinite(step.costs[row])]
                rows: list[list[Entry]] = [[self.names[row], step.costs[row]] for row in best]
                text = say("picked.first" if first else "picked", name=name, cost=num(step.state.cost, 2))
                return Explanation(heading, text, grid=Grid([say("object"), say("picked.cost")], rows, lit=[0]))
            case Tried():
                return Explanation(heading, *self._tried(step))
            case Compared():
                return Explanation(heading, *self._compared(step))
            case Swapped():
                old, new = (self.names[state.medoids[step.slot]] for state in (step.before, step.state))
                moved = int((step.before.labels != step.state.labels).sum())
                text = say(
                    "swapped",
                    old=old,
                    new=new,
                    moved=moved,
                    before=num(step.before.cost, 2),
                    cost=num(step.state.cost, 2),
                )
            case Converged():
                ending = say("converged", medoids=self.named(step.state.medoids), cost=num(step.state.cost, 2))
                text = say.sentences(ending, say(f"converged.{self.job.data.kind}"))
            case _:
                assert isinstance(step, Started)
                text = say("started", medoids=self.named(step.state.medoids), cost=num(step.state.cost, 2))
        terms = tex.total([tex.n(gap, 2) for gap in step.state.gaps[np.r_[: min(8, len(self.names) - 1), -1]]], 6)
        formulas = [r"E = \sum_o \min_m d(o, m)", f"= {terms} = {tex.n(step.state.cost, 2)}"]
        return Explanation(heading, text, formulas, self._clusters(step.state))

    def _clusters(self, state: Medoids) -> Grid:
        rows: list[list[Entry]] = []
        for j, medoid in enumerate(state.medoids[:ROWS]):
            own = np.flatnonzero(state.labels == j)
            members = clipped_list(self.named(own), 190) if len(self.names) <= 16 else len(own)
            rows.append(
                [Cell(clipped(self.names[medoid], 90), colour(j), True), members, num(state.gaps[own].sum(), 2)]
            )
        foot = self.say("grid.more", shown=ROWS, count=len(state.medoids)) * (len(state.medoids) > ROWS)
        return Grid([self.say("medoid"), self.say("members"), self.say("cost")], rows, foot=foot)

    def _tried(self, step: Tried) -> tuple[str, list[str], Grid]:
        say, states, n = self.say, (step.state, step.after), len(self.names)
        each = step.after.gaps - step.state.gaps
        verdict = "tried.better" if step.change < 0 else "tried.worse" if step.change else "tried.same"
        old, new = self.names[step.state.medoids[step.slot]], self.names[step.new]
        text = say.sentences(say("tried", old=old, new=new), say(verdict, by=num(abs(step.change), 2)))
        worked = tex.total([tex.term(part, 2) for part in each[:5]])
        rule = r"\sum_o \Delta d_o"
        if n > 5:
            rule = f"{tex.text(say('rises'))} - {tex.text(say('falls'))}"
            worked = f"{tex.n(each[each > 0].sum(), 2)} - {tex.n(-each[each < 0].sum(), 2)}"
        formula = rf"\Delta E = {rule} = {worked} = {tex.n(step.change, 2)}"
        shown = np.sort(np.argsort(-np.abs(each), kind="stable")[: SHOWN if n <= SHOWN else ROWS])

        def spoke(state: Medoids, row: int) -> Cell:
            name = clipped(self.names[state.medoids[state.labels[row]]], 50)
            return Cell(say("spoke", gap=num(state.gaps[row], 2), name=name), colour(state.labels[row]))

        rows: list[list[Entry]] = [
            [clipped(self.names[i], 70), *(spoke(s, i) for s in states), Cell(signed(each[i]), tone(each[i]), True)]
            for i in shown
        ]
        head = [say(key) for key in ("object", "column.now", "column.after", "column.change")]
        return text, [formula], Grid(head, rows, foot=say("tried.most", shown=ROWS, count=n) * (n > SHOWN))

    def swap_name(self, state: Medoids, slot: int, new: int) -> str:
        return Joined(self.names[state.medoids[slot]], " → ", self.names[new])

    def _compared(self, step: Compared) -> tuple[str, list[str], Grid]:
        say, (k, n) = self.say, step.changes.shape
        count, least = k * (n - k), float(step.changes.min())
        if step.best:
            facts = {"count": count, "useful": int((step.changes < 0).sum()), "by": num(-least, 2)}
            best = say("compared", swap=self.swap_name(step.state, *step.best[0]), **facts)
            text = say.sentences(best, say("compared.tied", count=len(step.best)) * (len(step.best) > 1))
        else:
            text = say("compared.none", count=count)
        ranked = [divmod(int(at), n) for at in np.argsort(step.changes, axis=None, kind="stable")[: min(count, ROWS)]]
        rows: list[list[Entry]] = [
            [clipped(self.swap_name(step.state, *pair), 200), Cell(signed(d), tone(d)), num(step.state.cost + d, 2)]
            for pair in list(dict.fromkeys([*step.best[:ROWS], *ranked]))[:ROWS]
            for d in [step.changes[pair]]
        ]
        foot = say("compared.best", shown=ROWS, count=count) * (count > ROWS)
        grid = Grid([say("swap"), "ΔE", say("column.cost")], rows, lit=[0] * bool(step.best), foot=foot)
        return text, [rf"\min \Delta E = {tex.n(least, 2)} " + ("< 0" if step.best else r"\ge 0")], grid
