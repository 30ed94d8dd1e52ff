"""FP-growth's search: the tree over the basket that goes into it, or over the paths that come out of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np

from dm_core.association.fp_growth import (
    Based,
    Built,
    Conditioned,
    Grown,
    Inserted,
    Mining,
    Ordered,
    Started,
    Swept,
    Tree,
)
from dm_core.association.itemsets import Itemset
from dm_core.steps import Step
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Question
from dm_viz.spec.sizes import BY_HAND
from dm_viz.views.chart import bars
from dm_viz.views.colours import tint
from dm_viz.views.grid import Grid
from dm_viz.views.marks import HEAD, Labels, Lines, Mark, Panel, Plot
from dm_viz.views.shapes import clipped, segments

from ..common.baskets import LEFT, RIGHT, TOP
from ..common.mining_view import MiningView
from .tree import Chip, Palette, TreePicture
from .working import Working

BASKETS, PATHS, CHIPS = 10, 6, 7


class FpView(MiningView):
    def set_up(self) -> None:
        super().set_up()
        self.built = next(step for step in self.steps if isinstance(step, Built))
        self.inserted = [step for step in self.steps if isinstance(step, Inserted)]
        self.palette = Palette(self.names, self.built.tree.header)
        self.working: Working = Working(self.job, self.names, self.min_count, self.built, self.steps)
        self.drawn = cache(partial(TreePicture, self.palette))

    def search_picture(self, step: Step) -> Sequence[Panel]:
        say = self.say
        match step:
            case Started():
                return self._baskets(ordered=False), self.shelf.plain, self._counts(step.counts, "counts")
            case Ordered():
                counts = {**step.header, **step.dropped} if len(step.header) < BASKETS else step.header
                return self._baskets(ordered=True), self.shelf.plain, self._counts(counts, "header")
            case Inserted():
                new = step.tree.trail(step.end)[step.shared :]
                tree = self.drawn(self.inserted[-1].tree, cut=False).plot(
                    say("tree"), now=step.tree, end=step.end, ringed=new
                )
                return tree, self._basket(step), self._sizes(sum(step.tree.counts), len(step.tree.items) - 1)
            case Conditioned() if step.conditional.header:
                tree = self.drawn(step.conditional).plot(self._title(step.suffix))
                return tree, self._base(step), self._totals(step)
            case Based():
                item = step.suffix[0]
                tree = self.drawn(step.tree, item).plot(self._title(step.suffix[1:]), item=item)
                return tree, self._base(step), self._totals(step)
            case Grown():
                title = say("patterns", suffix=self.names(step.suffix, 200))
                found = dict([(tuple(sorted(step.suffix)), step.tree.header[step.suffix[0]]), *step.patterns])
                return self._after(step.tree, step.suffix), self.sheet(title, found), self._yield(step)
            case Swept():
                return self._after(step.tree, (list(step.found)[-1],)), self.shelf.plain, self._yield(step)
        return self.searched()[0], self.shelf.plain, self.searched()[1]

    def searched(self) -> tuple[Panel, Panel]:
        return self._whole

    @cached_property
    def _whole(self) -> tuple[Panel, Panel]:
        return self.drawn(self.built.tree).plot(self.say("tree")), self._sizes(self.built.entries, self.built.nodes)

    def _title(self, suffix: Itemset) -> str:
        return self.say("tree.conditional", suffix=self.names(suffix, 200)) if suffix else self.say("tree")

    def _after(self, tree: Tree, suffix: Itemset) -> Plot:
        """The tree again, with the items that are finished greyed."""
        order = list(tree.header)
        return self.drawn(tree).plot(self._title(suffix[1:]), done=set(order[order.index(suffix[0]) :]))

    def _baskets(self, ordered: bool) -> Plot:
        """The first baskets as they came, and then beside them as the paths that they will be."""
        data, header = self.job.baskets, self.built.tree.header
        baskets = data.baskets[: min(BASKETS, len(self.inserted) or BASKETS)]
        longest = max(1, min(CHIPS, max(map(len, baskets))))
        width = self.palette.width({i for basket in baskets for i in basket}, (270 if ordered else 590) / longest - 4)
        y = HEAD + 18 + min(34, 300 / len(baskets)) * np.arange(len(baskets))
        rows = [(52, y[row], basket) for row, basket in enumerate(baskets)]
        rows += [(372, at, step.path) for at, step in zip(y, self.inserted, strict=False) if ordered]
        chips = [
            Chip(left + width / 2 + (width + 4) * at, high, width, item, ordered and item not in header)
            for left, high, items in rows
            for at, item in enumerate(items[:CHIPS])
        ]
        notes = [(24.0, at, clipped(data.known(name), 46, 12)) for at, name in zip(y, data.names, strict=False)]
        notes += [(left + (width + 4) * CHIPS + 6, high, "…") for left, high, items in rows if len(items) > CHIPS]
        notes += [(352, high, "→") for _, high, _ in rows[len(baskets) :]]
        labels = Labels("notes", np.array([note[:2] for note in notes]), [note[2] for note in notes], "soft", size=12)
        title = self._part(self.say("baskets.sorted" if ordered else "baskets"), len(baskets), self.n)
        return Plot("given", TOP, [*self.palette.chips(chips), labels], title=title)

    def _part(self, title: str, shown: int, count: int) -> str:
        return f"{title} · {self.say('header.more', shown=shown, count=count)}" if shown < count else title

    def _counts(self, counts: Mapping[int, int], key: str) -> Plot:
        shown = list(counts)[:BASKETS]
        tones = [tint(self.palette.tones.get(item, "faint"), 0.6) for item in shown]
        names, values = [self.names.items[item] for item in shown], [counts[item] for item in shown]
        title = self._part(self.say(key), BASKETS, len(counts))
        return bars(RIGHT, names, values, title=title, tones=tones, id="beside")

    def _sizes(self, entries: int, nodes: int) -> Plot:
        names, tones = [self.say("sizes.entries"), self.say("sizes.nodes")], [tint("soft", 0.5), "accent"]
        top = self.built.entries if len(self.inserted) == self.n else entries
        return bars(RIGHT, names, [entries, nodes], title=self.say("sizes"), tones=tones, top=top, id="beside")

    def _totals(self, step: Based) -> Plot:
        """Each item's total in the base. They wait for the next step, which is about them."""
        shown = sorted(step.totals, key=lambda item: -step.totals[item])[:PATHS]
        values = [step.totals[item] if isinstance(step, Conditioned) else np.nan for item in shown]
        tones = [tint(self.palette.tones[i] if step.totals[i] >= self.min_count else "faint", 0.6) for i in shown]
        names, title = [self.names.items[item] for item in shown], self.say("totals", least=self.min_count)
        return bars(RIGHT, names, values, title=title, tones=tones, id="beside")

    def _yield(self, step: Grown | Swept) -> Plot:
        """How many longer itemsets each item has given so far."""
        found: dict[int, int] = {}
        for past in self.steps[: self.index[step] + 1]:
            if isinstance(past, Swept):
                found |= past.found
            elif isinstance(past, Grown) and len(past.suffix) == 1:
                found[past.suffix[0]] = len(past.patterns)
        shown = list(found)[-PATHS:]
        names, tones = [self.names.items[i] for i in shown], [tint(self.palette.tones[i], 0.6) for i in shown]
        return bars(RIGHT, names, [found[i] for i in shown], title=self.say("yield"), tones=tones, id="beside")

    def _basket(self, step: Inserted) -> Plot:
        """The basket as it came, over the path that it becomes, with what happens at each node."""
        basket, say = self.job.baskets.baskets[step.basket], self.say
        path = step.path[:CHIPS]
        given = sorted([*path, *(item for item in basket if item not in step.path)][:CHIPS])
        width = self.palette.width(given, (LEFT.width - 76) / max(len(given), 1) - 6)
        x = 76 + width / 2 + (width + 6) * np.arange(len(given))
        high, low = HEAD + 26, HEAD + 106
        chips = [Chip(x[at], high, width, item, item not in path) for at, item in enumerate(given)]
        chips += [Chip(x[at], low, width, item) for at, item in enumerate(path)]
        starts, ends = [(x[given.index(item)], high + 10) for item in path], [(at, low - 10) for at in x[: len(path)]]
        places = np.array([(36, high), (36, low), *((at, low + 24) for at in x[: len(path)])])
        texts = [say("basket.given"), say("basket.sorted")]
        texts += ["+1" if at < step.shared else say("basket.new") for at in range(len(path))]
        marks: list[Mark] = [Lines("sorting", segments(starts, ends), "faint"), *self.palette.chips(chips)]
        marks.append(Labels("notes", places, texts, ["soft"] * 2 + ["ink"] * len(path)))
        title = say("basket", name=clipped(self.names.basket(step.basket), 120))
        return Plot("paths", LEFT, marks, title=self._part(title, CHIPS, len(basket)))

    def _base(self, step: Based) -> Plot:
        """The heaviest paths. Once the totals are known, the rare items are struck out."""
        shown = step.base if len(step.base) <= PATHS else sorted(step.base, key=lambda entry: -entry[1])[:PATHS]
        longest = min(CHIPS, max(len(path) for path, _ in shown))
        width = self.palette.width({i for path, _ in shown for i in path}, (LEFT.width - 76) / longest - 6)
        y = HEAD + 18 + 28 * np.arange(len(shown))
        rare = {i for i, total in step.totals.items() if total < self.min_count and isinstance(step, Conditioned)}
        chips = [
            Chip(6 + width / 2 + (width + 6) * at, y[row], width, item, item in rare)
            for row, (path, _) in enumerate(shown)
            for at, item in enumerate(path[:CHIPS])
        ]
        texts = ["… " * (len(path) > CHIPS) + f"× {count:,}" for path, count in shown]
        xy = np.column_stack([0 * y + 12 + (width + 6) * longest, y])
        title = self.say("base", suffix=self.names(step.suffix, 130))
        title = self._part(title, PATHS, len(step.base))
        marks = [*self.palette.chips(chips), Labels("counts", xy, texts, bold=True, align="left")]
        return Plot("paths", LEFT, marks, title=title)

    def effort(self) -> tuple[str, Grid | None]:
        return self.say("effort", nodes=self.built.nodes), self.working.summary(self.steps[-1])

    def search_explain(self, step: Step) -> Explanation:
        explanation = self.working.explain(step)
        return replace(explanation, formulas=[self.threshold()]) if isinstance(step, Started | Ordered) else explanation

    def search_ask(self, step: Step) -> Question | None:
        nested = isinstance(step, Mining) and len(step.suffix) > 1
        return self.working.ask(step) if self.n <= BY_HAND and not nested else None

    def scores(self) -> Mapping[str, str]:
        return {**super().scores(), self.say("score.nodes"): f"{self.built.nodes:,}"}
