"""FP-growth's search: the tree over the basket that goes into it, or over the paths that come out of it."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial

import numpy as np

from dm_core.association.fp_growth import Based, Built, Conditioned, Grown, InBase, Inserted, Ordered, Started, Swept
from dm_core.association.itemsets import Itemset
from dm_viz.lesson.parts import for_step
from dm_viz.views.chart import bars
from dm_viz.views.colours import tint
from dm_viz.views.marks import HEAD, Labels, Lines, Panel, Plot
from dm_viz.views.shapes import clipped, segments, spots

from ..common.picture import LEFT, RIGHT, TOP, MiningPicture
from .picture_tree import CHIPS, Chips, FpTreeLayout
from .view import FpGrowthView

BASKETS, PATHS = 10, 6


class FpGrowthPicture(MiningPicture[FpGrowthView]):
    def set_up(self) -> None:
        super().set_up()
        self.chips = Chips(self.items, self.view.built.tree.header)
        self.layout = cache(partial(FpTreeLayout, self.chips, self.say))

    @for_step
    def started(self, step: Started) -> Sequence[Panel]:
        return self._baskets("baskets"), self.all_baskets, self._counts(step.counts, "counts")

    @for_step
    def ordered(self, step: Ordered) -> Sequence[Panel]:
        counts = {**step.header, **step.dropped} if len(step.header) < BASKETS else step.header
        return self._baskets("baskets.sorted", step), self.all_baskets, self._counts(counts, "header")

    @for_step
    def inserted(self, step: Inserted) -> Sequence[Panel]:
        layout, new = self.layout(self.view.inserted[-1].tree, cut=False), step.tree.trail(step.end)[step.shared :]
        tree = layout.plot(self.say("tree"), step.tree, step.end, new)
        return tree, self._basket(step), self._sizes(sum(step.tree.counts), len(step.tree.items) - 1)

    @for_step
    def built(self, step: Built) -> Sequence[Panel]:
        tree, sizes = self.searched()
        return tree, self.all_baskets, sizes

    @for_step
    def based(self, step: Based) -> Sequence[Panel]:
        """The totals wait for the next step, which is about them."""
        return self._linked(step), self._base(step), self._totals(step, dict.fromkeys(step.totals, np.nan))

    @for_step
    def conditioned(self, step: Conditioned) -> Sequence[Panel]:
        kept = step.conditional.header
        tree = self.layout(step.conditional).plot(self._title(step.suffix)) if kept else self._linked(step)
        return tree, self._base(step, rare=step.totals.keys() - kept), self._totals(step, step.totals)

    @for_step
    def grown(self, step: Grown) -> Sequence[Panel]:
        title = self.say("patterns", suffix=self.items.braced(step.suffix, 200))
        found = dict([(tuple(sorted(step.suffix)), step.tree.header[step.suffix[0]]), *step.patterns])
        return self._after(step, step.suffix), self.itemsets(title, found), self._yield(step)

    @for_step
    def swept(self, step: Swept) -> Sequence[Panel]:
        return self._after(step, (list(step.found)[-1],)), self.all_baskets, self._yield(step)

    def searched(self) -> tuple[Plot, Plot]:
        built = self.view.built
        return self.layout(built.tree).plot(self.say("tree")), self._sizes(built.entries, built.nodes)

    def _title(self, suffix: Itemset) -> str:
        return self.say("tree.conditional", suffix=self.items.braced(suffix, 200)) if suffix else self.say("tree")

    def _part(self, title: str, shown: int, count: int) -> str:
        return f"{title} · {self.say('header.more', shown=shown, count=count)}" if shown < count else title

    def _linked(self, step: InBase) -> Plot:
        return self.layout(step.tree, step.suffix[0]).plot(self._title(step.suffix[1:]))

    def _after(self, step: Grown | Swept, suffix: Itemset) -> Plot:
        """The tree again, with the items that are finished greyed."""
        order = list(step.tree.header)
        return self.layout(step.tree).plot(self._title(suffix[1:]), done=set(order[order.index(suffix[0]) :]))

    def _baskets(self, key: str, ordered: Ordered | None = None) -> Plot:
        """The first baskets as they came, and once ordered, beside them the paths that they will be."""
        inserted = self.view.inserted[:BASKETS]
        baskets = self.view.baskets[: len(inserted) or BASKETS]
        longest = max(1, min(CHIPS, max(map(len, baskets))))
        width = self.chips.width({i for basket in baskets for i in basket}, (270 if ordered else 590) / longest - 4)
        y = HEAD + 18 + min(34, 300 / len(baskets)) * np.arange(len(baskets))
        rows = [(52, y[row], basket) for row, basket in enumerate(baskets)]
        if ordered:
            rows += [(372, y[row], step.path) for row, step in enumerate(inserted)]
        notes = [(24.0, high, clipped(self.names[row], 46, 12)) for row, high in enumerate(y)]
        notes += [(left + (width + 4) * CHIPS + 6, high, "…") for left, high, items in rows if len(items) > CHIPS]
        notes += [(352, high, "→") for _, high, _ in rows[len(baskets) :]]
        labels = Labels("notes", np.array([note[:2] for note in notes]), [note[2] for note in notes], "soft", size=12)
        marks = [*self.chips.marks(rows, width, 4, ordered.dropped if ordered else ()), labels]
        return Plot("given", TOP, marks, title=self._part(self.say(key), len(baskets), self.view.n))

    def _basket(self, step: Inserted) -> Plot:
        """The basket as it came, over the path that it becomes, with what happens at each node."""
        say, basket, path = self.say, self.view.baskets[step.basket], step.path[:CHIPS]
        rare = [item for item in basket if item not in step.path]
        given = sorted([*path, *rare][:CHIPS])
        width = self.chips.width(given, (LEFT.width - 76) / max(len(given), 1) - 6)
        x, high, low = 76 + width / 2 + (width + 6) * np.arange(len(given)), HEAD + 26, HEAD + 106
        chips = self.chips.marks([(76, high, given), (76, low, path)], width, rare=rare)
        starts = spots([x[given.index(item)] for item in path], high + 10)
        moves = Lines("sorting", segments(starts, spots(x[: len(path)], low - 10)), "faint")
        places = np.array([(36, high), (36, low), *spots(x[: len(path)], low + 24)])
        texts = [say("basket.given"), say("basket.sorted")]
        texts += ["+1" if at < step.shared else say("basket.new") for at in range(len(path))]
        notes = Labels("notes", places, texts, ["soft"] * 2 + ["ink"] * len(path))
        title = say("basket", name=clipped(self.names[step.basket], 120))
        return Plot("paths", LEFT, [moves, *chips, notes], title=self._part(title, CHIPS, len(basket)))

    def _base(self, step: InBase, rare: Collection[int] = ()) -> Plot:
        """The heaviest paths, with the rare items struck out."""
        shown = step.base if len(step.base) <= PATHS else sorted(step.base, key=lambda entry: -entry[1])[:PATHS]
        longest = min(CHIPS, max(len(path) for path, _ in shown))
        width = self.chips.width({i for path, _ in shown for i in path}, (LEFT.width - 76) / longest - 6)
        y = HEAD + 18 + 28 * np.arange(len(shown))
        chips = self.chips.marks([(6, y[row], path) for row, (path, _) in enumerate(shown)], width, rare=rare)
        texts = [f"… × {count:,}" if len(path) > CHIPS else f"× {count:,}" for path, count in shown]
        counts = Labels("counts", spots(12 + (width + 6) * longest, y), texts, bold=True, align="left")
        title = self._part(self.say("base", suffix=self.items.braced(step.suffix, 130)), PATHS, len(step.base))
        return Plot("paths", LEFT, [*chips, counts], title=title)

    def _sizes(self, entries: int, nodes: int) -> Plot:
        names, tones = [self.say("sizes.entries"), self.say("sizes.nodes")], [tint("soft", 0.5), "accent"]
        top = self.view.built.entries if len(self.view.inserted) == self.view.n else entries
        return bars(RIGHT, names, [entries, nodes], title=self.say("sizes"), tones=tones, top=top, id="beside")

    def _counts(self, counts: Mapping[int, int], key: str) -> Plot:
        return self._item_bars(self._part(self.say(key), BASKETS, len(counts)), list(counts)[:BASKETS], counts)

    def _totals(self, step: InBase, values: Mapping[int, float]) -> Plot:
        least, shown = self.view.min_count, sorted(step.totals, key=lambda item: -step.totals[item])[:PATHS]
        rare = [item for item in shown if step.totals[item] < least]
        return self._item_bars(self.say("totals", least=least), shown, values, rare)

    def _yield(self, step: Grown | Swept) -> Plot:
        """How many longer itemsets each item has given so far."""
        found: dict[int, int] = {}
        for past in self.steps[: self.view.index[step] + 1]:
            if isinstance(past, Swept):
                found |= past.found
            elif isinstance(past, Grown) and len(past.suffix) == 1:
                found[past.suffix[0]] = len(past.patterns)
        return self._item_bars(self.say("yield"), list(found)[-PATHS:], found)

    def _item_bars(self, title: str, shown: list[int], values: Mapping[int, float], rare: Collection[int] = ()) -> Plot:
        tones = [tint("faint" if item in rare else self.chips.tones.get(item, "faint"), 0.6) for item in shown]
        return bars(RIGHT, self.items.of(shown), [values[i] for i in shown], title=title, tones=tones, id="beside")
