"""FP-growth's search in words, formulas and tables."""

from dm_core.association.fp_growth import Based, Built, Conditioned, Grown, Inserted, Mining, Ordered, Started, Swept
from dm_core.steps import Step
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.views.grid import Cell, Grid, keyed, window
from dm_viz.views.shapes import clipped

from ..common.working import MiningWorking
from .view import FpGrowthView


class FpGrowthWorking(MiningWorking[FpGrowthView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        text = self.say("started", n=self.n, items=len(step.counts), least=self.min_count)
        return Explanation(self.heading(step), text, [self.threshold()])

    @for_step
    def ordered(self, step: Ordered) -> Explanation:
        dropped = self.say("ordered.dropped", count=len(step.dropped)) if step.dropped else ""
        text = self.say.sentences(self.say("ordered"), dropped) if step.header else self.say("ordered.none")
        return Explanation(self.heading(step), text, [self.threshold()])

    @for_step
    def inserted(self, step: Inserted) -> Explanation:
        say, items = self.say, self.items
        shared, new = (items.bare(part, 150, " → ") for part in (step.path[: step.shared], step.path[step.shared :]))
        key = "shared" if shared else "empty"
        if new:
            key = "both" if shared else "new"
        text = say(f"inserted.{key}", name=self.names[step.basket], shared=shared, new=new)
        return Explanation(self.heading(step), text, grid=self._baskets(step.basket) if items.are_short else None)

    @for_step
    def built(self, step: Built) -> Explanation:
        say, shown = self.say, len(self.view.inserted)
        rest = say("built.rest", count=self.n - shown) if 0 < shown < self.n else ""
        text = say("built", entries=step.entries, nodes=step.nodes) if step.nodes else say("built.none")
        return Explanation(self.heading(step), say.sentences(rest, text))

    @for_step
    def based(self, step: Based) -> Explanation:
        say, item = self.say, step.suffix[0]
        counts = [step.tree.counts[node] for node in step.tree.links[item]]
        text = say("based", item=self.items[item], nodes=len(counts))
        rooted = say("based.rooted") if len(counts) > len(step.base) else ""
        formula = rf"\mathrm{{count}}({self.items.tex(step.suffix, 130)}) = {added(counts)}"
        return Explanation(self._heading(step), say.sentences(text, rooted), [formula])

    @for_step
    def conditioned(self, step: Conditioned) -> Explanation:
        say, kept = self.say, step.conditional.header
        rare = [item for item in step.totals if item not in kept]
        item = max(rare or kept, key=step.totals.__getitem__)
        total, verdict = added([count for path, count in step.base if item in path], 5), "<" if rare else r"\ge"
        formula = rf"\mathrm{{count}}({self.items.tex((item, *step.suffix), 150)}) = {total} {verdict} {self.min_count}"
        if not kept:
            return Explanation(self._heading(step), say("conditioned.empty", least=self.min_count), [formula])
        dropped = self.items.of(rare) if len(rare) <= 3 else say("conditioned.many", count=len(rare))
        shape = "conditioned.path" if step.combined else "conditioned.branches"
        text = say.sentences(
            say("conditioned.dropped", items=dropped) if rare else say("conditioned.all"),
            say(shape, suffix=self.items.braced(step.suffix, 120)),
        )
        entries = [(itemset, Cell(count)) for itemset, count in step.combined[:12]]
        return Explanation(self._heading(step), text, [formula], self.table(entries, len(step.combined), height=4))

    @for_step
    def grown(self, step: Grown) -> Explanation:
        item, count, suffix = step.suffix[0], len(step.patterns), self.items.braced(step.suffix, 150)
        barren = "grown.none" if any(step.tree.parents[node] for node in step.tree.links[item]) else "grown.top"
        text = self.say("grown" if count else barren, suffix=suffix, item=self.items[item], count=count)
        return Explanation(self._heading(step), text, grid=self._summary(step))

    @for_step
    def swept(self, step: Swept) -> Explanation:
        return Explanation(self.heading(step), self.say("swept", items=len(step.found), count=sum(step.found.values())))

    def effort(self) -> tuple[str, Grid | None]:
        return self.say("effort", nodes=self.view.built.nodes), self._summary(self.steps[-1])

    def _heading(self, step: Mining) -> str:
        return self.heading(step, suffix=self.items.braced(step.suffix, 150))

    def _baskets(self, lit: int) -> Grid:
        say, bare, inserted = self.say, self.items.bare, self.view.inserted
        rows = {
            at: [clipped(self.names[at], 50), bare(self.view.baskets[at], 140), bare(inserted[at].path, 150) or "—"]
            for at in window(len(inserted), lit, 7)
        }
        return keyed([say("column.basket"), say("basket.given"), say("basket.sorted")], rows, lit).part_of(self.n, say)

    def _summary(self, upto: Step) -> Grid | None:
        """The books' table: each item mined so far, with its pattern base and what is frequent in that."""
        items, past = self.items, self.view.up_to(upto, self.view.every(Conditioned))
        mined = [step for step in past if len(step.suffix) == 1]
        if not mined or not items.are_short:
            return None
        rows = []
        for step in mined[-4:]:
            base = ", ".join(f"{items.bare(path)}: {count}" for path, count in step.base[:9])
            kept = ", ".join(f"{items[item]}: {count}" for item, count in step.conditional.header.items())
            rows.append([items[step.suffix[0]], clipped(base, 230), clipped(kept, 130) or "—"])
        return Grid([self.say(f"column.{key}") for key in ("item", "base", "kept")], rows)


def added(counts: list[int], most: int = 6) -> str:
    """Their sum, after at most so many of its terms."""
    return f"{tex.total(list(map(str, counts)), most)} = {sum(counts)}" if len(counts) > 1 else str(counts[0])
