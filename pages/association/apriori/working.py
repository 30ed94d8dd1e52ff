"""The working for each of Apriori's joins, prunes and counts."""

from heapq import nlargest
from math import comb

from dm_core.association.apriori import Checked, Counted, Joined, Kept, Level, Paired, Pruned, Started, Tallied, parents
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.views.grid import Cell, Grid
from dm_viz.views.shapes import clipped

from ..common.working import MiningWorking
from .view import AprioriView

TABLED = 18
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class AprioriWorking(MiningWorking[AprioriView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        text = self.say("started", n=self.n, items=self.view.item_count, least=self.min_count)
        shown = range(self.n if self.n <= 9 else 8)
        rows = [[clipped(self.names[at], 80), self.items.bare(self.view.baskets[at], 320)] for at in shown]
        grid = Grid([self.say("column.basket"), self.say("column.items")], rows).part_of(self.n, self.say)
        return Explanation(self.heading(step), text, [self.threshold()], grid)

    @for_step
    def tallied(self, step: Tallied) -> Explanation:
        level, count, name = step.levels[-1], len(step.holders), self.items.braced(step.candidate)
        key = "tallied" if count else "tallied.none"
        text = self.say(key, itemset=name, count=count, baskets=self.named(step.holders))
        share = rf"\frac{{\mathrm{{count}}}}{{n}} = {tex.quotient(count, self.n)}"
        formula = rf"\mathrm{{support}}({self.items.tex(step.candidate)}) = {share}"
        return Explanation(self.heading(step), text, [formula], self._counts(level, lit=len(level.counts) - 1))

    @for_step
    def counted(self, step: Counted) -> Explanation:
        text = self.say("counted", count=len(step.counts), n=self.n)
        formula = r"\mathrm{count}(c) = |\{\, t : c \subseteq t \,\}|"
        return Explanation(self.heading(step), text, [formula], self._counts(step.levels[-1]))

    @for_step
    def kept(self, step: Kept) -> Explanation:
        k, dropped = step.round, len(step.levels[-1].counts) - len(step.frequent)
        key = "kept" if step.frequent else "kept.none"
        text = self.say(key if dropped else "kept.all", kept=len(step.frequent), dropped=dropped, least=self.min_count)
        formula = rf"F_{{{k}}} = \{{\, c \in C_{{{k}}} : \mathrm{{count}}(c) \ge {self.min_count} \,\}}"
        return Explanation(self.heading(step), text, [formula], self._counts(step.levels[-1]))

    @for_step
    def paired(self, step: Paired) -> Explanation:
        items, (a, b) = self.items, step.parents
        text = self.say("paired", a=items.braced(a), b=items.braced(b), shared=items.braced(a[:-1], 260))
        if items.width(items.braced(a)) > 170:  # the sentence and the picture say it all, and fill the column
            return Explanation(self.heading(step), text)
        formula = rf"{items.tex(a)} \cup {items.tex(b)} = {items.tex(step.candidate, 330)}"
        return Explanation(self.heading(step), text, [formula], self._joins(step, len(step.levels[-1].candidates) - 1))

    @for_step
    def joined(self, step: Joined) -> Explanation:
        k, before, count = step.round, len(step.levels[-2].frequent or ()), len(step.candidates)
        key, formula = "joined", rf"C_{{{k}}} = F_{{{k - 1}}} \bowtie F_{{{k - 1}}}"
        if not count:
            key, formula = "joined.none", formula + r" = \varnothing"
        elif k == 2:
            key = "joined.pairs"
            formula = rf"|C_2| = \binom{{|F_1|}}{{2}} = \frac{{{before} \times {before - 1}}}{{2}} = {count}"
        text = self.say(key, count=count, before=before, k=k - 1)
        return Explanation(self.heading(step), text, [formula], self._joins(step))

    @for_step
    def checked(self, step: Checked) -> Explanation:
        say, items, counts = self.say, self.items, step.levels[-2].counts
        rare, name = step.levels[-1].faults.get(step.candidate, ()), items.braced(step.candidate)
        entries = [
            (s, Cell(counts.get(s, say("state.uncounted")), "bad" if s in rare else "good", s in rare))
            for s in step.subsets
        ]
        grid = self.table(entries, len(entries), height=5, key="column.subset")
        if not rare:
            return Explanation(self.heading(step), say("checked", itemset=name, count=len(entries)), grid=grid)
        known = f" = {counts[rare[0]]}" if rare[0] in counts else ""
        whole, part = (items.tex(step.candidate), items.tex(rare[0])) if items.width(name) < 140 else ("c", "s")
        bound = rf"\mathrm{{count}}({whole}) \le \mathrm{{count}}({part}){known} < {self.min_count}"
        text = say("checked.pruned", itemset=name, subset=items.braced(rare[0]))
        return Explanation(self.heading(step), text, [bound], grid)

    @for_step
    def pruned(self, step: Pruned) -> Explanation:
        level, count = step.levels[-1], len(step.pruned)
        left = len(level.candidates) - count
        key = "pruned" if left else "pruned.all"
        text = self.say(key if count else "pruned.none", count=count, left=left)
        faults = [(c, Cell(self.items.braced(level.faults[c][0], 280), "bad")) for c in step.pruned[:TABLED]]
        formula = r"s \subset c \implies \mathrm{count}(c) \le \mathrm{count}(s)"
        return Explanation(self.heading(step), text, [formula], self.table(faults, count, value="column.fault"))

    def effort(self) -> tuple[str, Grid]:
        say, levels, items = self.say, self.view.levels, self.view.item_count
        rows = []
        for k, level in enumerate(levels[:6], 1):
            sizes = map(len, (level.candidates, level.faults, level.counts, level.frequent or ()))
            rows.append([f"{figure:,}" for figure in (k, comb(items, k), *sizes)])
        possible = f"{2**items - 1:,}" if items < 30 else "2" + str(items).translate(RAISED) + " − 1"
        head = ["k", *(say(f"column.{name}") for name in ("possible", "joined", "pruned", "counted", "frequent"))]
        return say("effort", counted=self.view.counted, possible=possible), Grid(head, rows).part_of(len(levels), say)

    def _counts(self, level: Level, lit: int = -1) -> Grid | None:
        def cell(count: int) -> Cell:
            if level.frequent is None:
                return Cell(count)
            return Cell(count, "good", True) if count >= self.min_count else Cell(count, "bad", struck=True)

        counts = level.counts
        shown = counts if len(counts) <= TABLED else nlargest(TABLED, counts, key=counts.__getitem__)
        return self.table([(c, cell(counts[c])) for c in shown], len(counts), lit)

    def _joins(self, step: Paired | Joined, lit: int = -1) -> Grid | None:
        """The candidates with their parents, where those are worth naming and fit."""
        items, candidates = self.items, step.levels[-1].candidates
        shown = candidates[:TABLED]
        if step.round == 2 or any(items.width(items.braced(c)) >= 150 for c in shown):
            return self.table([(c, Cell("?")) for c in shown], len(candidates), lit)
        entries = [(c, Cell(" + ".join(map(items.braced, parents(c))))) for c in shown]
        return self.table(entries, len(candidates), lit, value="column.parents")
