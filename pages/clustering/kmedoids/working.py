"""k-medoids in words, formulas and tables."""

import numpy as np

from dm_core.clustering.kmedoids import Compared, Converged, Medoids, Picked, Standing, Started, Swapped, Tried
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import num
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell, Entry, Grid, greatest, left_out, shortened
from dm_viz.views.shapes import clipped, clipped_list

from .view import KMedoidsView, signed

ROWS = 6


class KMedoidsWorking(Working[KMedoidsView]):
    @for_step
    def picked(self, step: Picked) -> Explanation:
        say, medoids = self.say, self.named(step.state.medoids)
        text = say("picked" if len(medoids) > 1 else "picked.first", name=medoids[-1], cost=num(step.state.cost, 2))
        best = np.argsort(step.costs, kind="stable")[:ROWS]
        rows = [(self.names[row], step.costs[row]) for row in best if np.isfinite(step.costs[row])]
        return Explanation(self.heading(step), text, grid=Grid([say("object"), say("picked.cost")], rows, lit=[0]))

    @for_step
    def started(self, step: Started) -> Explanation:
        text = self.say("started", medoids=self.named(step.state.medoids), cost=num(step.state.cost, 2))
        return self._with_cost(step, text)

    @for_step
    def tried(self, step: Tried) -> Explanation:
        say, n, each = self.say, len(self.names), step.after.gaps - step.state.gaps
        verdict = {-1: "tried.better", 0: "tried.same", 1: "tried.worse"}[np.sign(step.change)]
        old, new = self.named([step.state.medoids[step.slot], step.new])
        text = say.sentences(say("tried", old=old, new=new), say(verdict, by=num(abs(step.change), 2)))
        if n <= 5:
            rule, worked = r"\sum_o \Delta d_o", tex.total([tex.term(part, 2) for part in each])
        else:
            rule = f"{tex.text(say('rises'))} - {tex.text(say('falls'))}"
            worked = f"{tex.n(each[each > 0].sum(), 2)} - {tex.n(-each[each < 0].sum(), 2)}"
        formula = rf"\Delta E = {rule} = {worked} = {tex.n(step.change, 2)}"
        shown = np.sort(greatest(np.abs(each), n if self.view.has_matrix else ROWS))
        rows: list[list[Entry]] = [
            [clipped(self.names[i], 70), self._spoke(step.state, i), self._spoke(step.after, i), signed(each[i], True)]
            for i in shown
        ]
        head = [say(key) for key in ("object", "column.now", "column.after", "column.change")]
        foot = left_out(say, len(shown), n, "tried.most")
        return Explanation(self.heading(step), text, [formula], Grid(head, rows, foot=foot))

    @for_step
    def compared(self, step: Compared) -> Explanation:
        say, state, (k, n) = self.say, step.state, step.changes.shape
        count, least = k * (n - k), float(step.changes.min())
        if step.best:
            facts = {"count": count, "useful": int((step.changes < 0).sum()), "by": num(-least, 2)}
            tied = say("compared.tied", count=len(step.best)) if len(step.best) > 1 else ""
            text = say.sentences(say("compared", swap=self.view.swap_name(state, *step.best[0]), **facts), tied)
        else:
            text = say("compared.none", count=count)
        ranked = [divmod(int(at), n) for at in np.argsort(step.changes, axis=None, kind="stable")[: min(count, ROWS)]]
        rows = []
        for swap in list(dict.fromkeys([*step.best[:ROWS], *ranked]))[:ROWS]:
            name, change = clipped(self.view.swap_name(state, *swap), 200), step.changes[swap]
            rows.append((name, signed(change), num(state.cost + change, 2)))
        foot = left_out(say, ROWS, count, "compared.best")
        grid = Grid([say("swap"), "ΔE", say("column.cost")], rows, lit=[0] if step.best else [], foot=foot)
        formula = rf"\min \Delta E = {tex.n(least, 2)} " + ("< 0" if step.best else r"\ge 0")
        return Explanation(self.heading(step), text, [formula], grid)

    @for_step
    def swapped(self, step: Swapped) -> Explanation:
        old, new = (self.names[state.medoids[step.slot]] for state in (step.before, step.state))
        before, cost = num(step.before.cost, 2), num(step.state.cost, 2)
        moved = int((step.before.labels != step.state.labels).sum())
        return self._with_cost(step, self.say("swapped", old=old, new=new, moved=moved, before=before, cost=cost))

    @for_step
    def converged(self, step: Converged) -> Explanation:
        ending = self.say("converged", medoids=self.named(step.state.medoids), cost=num(step.state.cost, 2))
        return self._with_cost(step, self.say.sentences(ending, self.say(f"converged.{self.job.data.kind}")))

    def _with_cost(self, step: Standing, text: str) -> Explanation:
        say, state = self.say, step.state

        def row(j: int) -> list[Entry]:
            own, medoid = np.flatnonzero(state.labels == j), clipped(self.names[state.medoids[j]], 90)
            members = clipped_list(self.named(own), 190) if len(self.names) <= 16 else len(own)
            return [Cell(medoid, colour(j), True), members, num(state.gaps[own].sum(), 2)]

        terms = tex.added([*state.gaps[:-1][:8], state.gaps[-1]], places=2)
        formulas = [r"E = \sum_o \min_m d(o, m)", f"= {terms} = {tex.n(state.cost, 2)}"]
        grid = shortened(say, [say("medoid"), say("members"), say("cost")], len(state.medoids), row, most=ROWS)
        return Explanation(self.heading(step), text, formulas, grid)

    def _spoke(self, state: Medoids, row: int) -> Cell:
        name = clipped(self.names[state.medoids[state.labels[row]]], 50)
        return Cell(self.say("spoke", gap=num(state.gaps[row], 2), name=name), colour(state.labels[row]))
