"""Apriori's search: the lattice over the baskets, with the working for each join, prune and count."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from heapq import nlargest
from math import comb

import numpy as np

from dm_core.association.apriori import (
    Checked,
    Counted,
    Joined,
    Kept,
    Level,
    Paired,
    Pruned,
    Searching,
    Started,
    Tallied,
    parents,
)
from dm_core.association.itemsets import Itemset
from dm_core.association.rules import Finished
from dm_core.steps import Step
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Bound, Question
from dm_viz.text import tex
from dm_viz.views.colours import tint
from dm_viz.views.grid import Cell, Grid
from dm_viz.views.marks import HEAD, Areas, Labels, Mark, Panel, Plot
from dm_viz.views.shapes import boxes, clipped

from ..common.baskets import RIGHT
from ..common.mining_view import MiningView
from .lattice import KEYS, Lattice
from .questions import Questions

LEVELS = 6
"""The chart and the table of the work done show this many levels."""
TABLED = 18
FATES = {
    "frequent": KEYS["frequent"][0],
    "infrequent": KEYS["infrequent"][0],
    "open": tint("accent", 0.3),
    "pruned": "faint",
}
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class AprioriView(MiningView):
    def set_up(self) -> None:
        super().set_up()
        self.levels = next(step.levels for step in reversed(self.steps) if isinstance(step, Searching))
        self.lattice = Lattice(self.names, self.levels)
        self.items = len(self.levels[0].candidates)
        self.counted = sum(len(level.counts) for level in self.levels)
        self.search_questions = Questions(self.names, self.shelf, self.min_count, self.levels)

    def search_picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Searching)
        k, hand = len(step.levels), getattr(step, "candidate", ())
        related: Sequence[Itemset] = ()
        if isinstance(step, Paired | Checked):
            related = step.parents if isinstance(step, Paired) else step.subsets
        lattice = self.lattice.plot(step.levels, k - isinstance(step, Paired), hand, related)
        shelf = self.shelf.plot(hand) if isinstance(step, Tallied) else self.shelf.plain
        return lattice, shelf, self._work(step.levels)

    def searched(self) -> tuple[Panel, Panel]:
        settled = self.items if isinstance(self.steps[-1], Finished) else len(self.levels)
        return self.lattice.plot(self.levels, settled), self._work(self.levels)

    def _work(self, levels: Sequence[Level]) -> Plot:
        """For each level so far, a bar of its candidates by what became of them."""
        sizes = list(range(1, len(levels) + 1))[-LEVELS:]
        parts = np.array([fates(levels[k - 1]) for k in sizes])
        edges = 40 + np.cumsum(np.pad(parts, ((0, 0), (1, 0))), axis=1) * 140 / self.most
        pitch = min(40, (RIGHT.height - HEAD - 8) / min(LEVELS, len(self.levels)))
        y = HEAD + 4 + pitch * (np.arange(len(sizes)) + 0.5)
        marks: list[Mark] = [
            Areas(state, boxes(edges[:, at], y - 9, edges[:, at + 1], y + 9), tone, glide=True)
            for at, (state, tone) in enumerate(FATES.items())
        ]
        totals = [f"{total:,}" for total in parts.sum(axis=1)]
        marks += [
            Labels(
                "sizes", np.column_stack([0 * y + 4, y]), [f"k = {k}" for k in sizes], "soft", size=11, align="left"
            ),
            Labels("totals", np.column_stack([edges[:, -1] + 5, y]), totals, size=12, align="left"),
        ]
        return Plot("work", RIGHT, marks, title=self.say("work"))

    @cached_property
    def most(self) -> int:
        return max(1, *(len(level.candidates) for level in self.levels))

    def effort(self) -> tuple[str, Grid]:
        possible = f"{2**self.items - 1:,}" if self.items < 30 else "2" + str(self.items).translate(RAISED) + " − 1"
        head = ["k", *(self.say(f"column.{name}") for name in ("possible", "joined", "pruned", "counted", "frequent"))]
        rows = []
        for k, level in enumerate(self.levels, 1):
            sizes = map(len, (level.candidates, level.faults, level.counts, level.frequent or ()))
            rows.append([f"{figure:,}" for figure in (k, comb(self.items, k), *sizes)])
        foot = self.say("grid.more", shown=LEVELS, count=len(rows)) * (len(rows) > LEVELS)
        return self.say("effort", counted=self.counted, possible=possible), Grid(head, rows[:LEVELS], foot=foot)

    def search_explain(self, step: Step) -> Explanation:
        assert isinstance(step, Searching)
        heading = self.say(f"heading.{step.kind}", k=step.round)
        if isinstance(step, Tallied | Counted | Kept):
            return Explanation(heading, *self._counting(step))
        if isinstance(step, Paired | Joined):
            return Explanation(heading, *self._joining(step))
        if isinstance(step, Checked | Pruned):
            return Explanation(heading, *self._pruning(step))
        assert isinstance(step, Started)
        return Explanation(
            heading,
            self.say("started", n=self.n, items=self.items, least=self.min_count),
            [self.threshold()],
            self._baskets(),
        )

    def _baskets(self) -> Grid:
        data = self.job.baskets
        rows = [
            [clipped(data.known(name), 80), self.names.bare(basket, 320)]
            for name, basket in zip(data.names[:9], data.baskets, strict=False)
        ]
        cut = len(data.baskets) > 9
        foot = self.say("grid.more", shown=8, count=self.n) * cut
        return Grid([self.say("column.basket"), self.say("column.items")], rows[: 9 - cut], foot=foot)

    def _counting(self, step: Tallied | Counted | Kept) -> tuple[str, list[str], Grid]:
        say, level, k = self.say, step.levels[-1], step.round
        lit, counts = -1, list(level.counts.items())
        if len(counts) > TABLED:
            counts = nlargest(TABLED, counts, key=lambda entry: entry[1])
        entries = [(itemset, Cell(count)) for itemset, count in counts]
        if isinstance(step, Tallied):
            count, name, lit = len(step.holders), self.names(step.candidate), len(counts) - 1
            holders = [self.job.baskets.names[row] for row in step.holders]
            text = say("tallied" if count else "tallied.none", itemset=name, count=count, baskets=holders)
            share = rf"\frac{{\mathrm{{count}}}}{{n}} = {tex.frac(count, self.n)} = {tex.n(count / self.n)}"
            formula = rf"\mathrm{{support}}({self.names.tex(step.candidate)}) = {share}"
        elif isinstance(step, Counted):
            text = say("counted", count=len(level.counts), n=self.n)
            formula = r"\mathrm{count}(c) = |\{\, t : c \subseteq t \,\}|"
        else:
            dropped = len(level.counts) - len(step.frequent)
            key = "kept.all" if not dropped else "kept" if step.frequent else "kept.none"
            text = say(key, kept=len(step.frequent), dropped=dropped, least=self.min_count)
            formula = rf"F_{{{k}}} = \{{\, c \in C_{{{k}}} : \mathrm{{count}}(c) \ge {self.min_count} \,\}}"
            entries = [
                (s, Cell(c, "good", True) if c >= self.min_count else Cell(c, "bad", struck=True)) for s, c in counts
            ]
        return text, [formula], self.names.table(say("mining.count"), entries, lit, total=len(level.counts))

    def _joining(self, step: Paired | Joined) -> tuple[str, list[str], Grid | None]:
        say, names, k = self.say, self.names, step.round
        before, candidates = len(step.levels[-2].frequent or ()), step.levels[-1].candidates
        if isinstance(step, Paired):
            a, b = step.parents
            text = say("paired", a=names(a), b=names(b), shared=names(a[:-1], 260))
            if names.width(names(a)) > 170:  # the sentence and the picture say it all, and fill the column
                return text, [], None
            formula = rf"{names.tex(a)} \cup {names.tex(b)} = {names.tex(step.candidate, 330)}"
        elif k == 2 and candidates:
            text = say("joined.pairs", count=len(candidates), before=before)
            formula = rf"|C_2| = \binom{{|F_1|}}{{2}} = \frac{{{before} \times {before - 1}}}{{2}} = {len(candidates)}"
        else:
            text = say("joined" if candidates else "joined.none", count=len(candidates), before=before, k=k - 1)
            formula = rf"C_{{{k}}} = F_{{{k - 1}}} \bowtie F_{{{k - 1}}}" + r" = \varnothing" * (not candidates)
        brief = k > 2 and all(names.width(names(c)) < 150 for c in candidates[:TABLED])
        entries = [(c, Cell(" + ".join(names(s) for s in parents(c)) if brief else "?")) for c in candidates[:TABLED]]
        lit = len(entries) - 1 if isinstance(step, Paired) else -1
        title = say("column.parents" if brief else "mining.count")
        return text, [formula], names.table(title, entries, lit, total=len(candidates)) if entries else None

    def _pruning(self, step: Checked | Pruned) -> tuple[str, list[str], Grid | None]:
        say, names = self.say, self.names
        level, before = step.levels[-1], step.levels[-2]
        if isinstance(step, Pruned):
            left = len(level.candidates) - len(step.pruned)
            key = "pruned.none" if not step.pruned else "pruned" if left else "pruned.all"
            faults = [(c, Cell(names(level.faults[c][0], 280), "bad")) for c in step.pruned[:TABLED]]
            grid = names.table(say("column.fault"), faults, total=len(step.pruned)) if faults else None
            rule = r"s \subset c \implies \mathrm{count}(c) \le \mathrm{count}(s)"
            return say(key, count=len(step.pruned), left=left), [rule], grid
        rare, name = level.faults.get(step.candidate, ()), names(step.candidate)
        entries = [
            (s, Cell(before.counts.get(s, say("state.uncounted")), "bad" if s in rare else "good", s in rare))
            for s in step.subsets
        ]
        grid = names.table(say("mining.count"), entries, height=5, head=say("column.subset"))
        if not rare:
            return say("checked", itemset=name, count=len(entries)), [], grid
        known = f" = {before.counts[rare[0]]}" if rare[0] in before.counts else ""
        whole, part = (names.tex(step.candidate), names.tex(rare[0])) if names.width(name) < 140 else ("c", "s")
        bound = rf"\mathrm{{count}}({whole}) \le \mathrm{{count}}({part})"
        return say("checked.pruned", itemset=name, subset=names(rare[0])), [f"{bound}{known} < {self.min_count}"], grid

    def bounds(self) -> Sequence[Bound]:
        return self.search_questions.bounds

    def search_ask(self, step: Step) -> Question | None:
        assert isinstance(step, Searching)
        return self.search_questions.ask(step)

    def scores(self) -> Mapping[str, str]:
        return {**super().scores(), self.say("score.counted"): f"{self.counted:,}"}


def fates(level: Level) -> tuple[int, int, int, int]:
    """How many of the candidates are in each state of FATES."""
    frequent = len(level.frequent or ())
    infrequent = 0 if level.frequent is None else len(level.counts) - frequent
    return frequent, infrequent, len(level.candidates) - frequent - infrequent - len(level.faults), len(level.faults)
