"""FP-growth's search in words, formulas, tables and questions."""

from collections.abc import Iterable, Sequence
from itertools import combinations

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
)
from dm_core.association.itemsets import Itemset
from dm_core.steps import Step
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Blank, Question
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.views.grid import Cell, Grid, window
from dm_viz.views.shapes import clipped

from ..common.baskets import Names

ROWS = 7


class Working:
    def __init__(self, job: Job, names: Names, min_count: int, built: Built, steps: Sequence[Step]) -> None:
        self.say, self.data, self.names, self.least = job.words, job.baskets, names, min_count
        self.built, self.steps = built, steps
        self.inserted = [step for step in steps if isinstance(step, Inserted)]

    def _each(self, items: Iterable[int]) -> list[str]:
        return [self.names.items[item] for item in items]

    def _path(self, path: Itemset, width: float = 240) -> str:
        return self.names.bare(path, width, " → ")

    def explain(self, step: Step) -> Explanation:
        say, n = self.say, len(self.data.baskets)
        suffix = self.names(step.suffix, 150) if isinstance(step, Mining) else ""
        heading = say(f"heading.{step.kind}", suffix=suffix)
        match step:
            case Started():
                return Explanation(heading, say("started", n=n, items=len(step.counts), least=self.least))
            case Ordered():
                dropped = say("ordered.dropped", count=len(step.dropped)) * bool(step.dropped)
                text = say.sentences(say("ordered"), dropped) if step.header else say("ordered.none")
                return Explanation(heading, text)
            case Inserted():
                shared, new = self._path(step.path[: step.shared], 150), self._path(step.path[step.shared :], 150)
                key = "both" if shared and new else "shared" if shared else "new" if new else "empty"
                text = say(f"inserted.{key}", name=self.data.names[step.basket], shared=shared, new=new)
                return Explanation(heading, text, grid=self._baskets(step.basket) if self.names.are_short else None)
            case Built():
                rest = say("built.rest", count=n - len(self.inserted)) * (0 < len(self.inserted) < n)
                text = say("built", entries=step.entries, nodes=step.nodes) if step.nodes else say("built.none")
                return Explanation(heading, say.sentences(rest, text))
            case Conditioned():
                return Explanation(heading, *self._conditioned(step))
            case Based():
                item = step.suffix[0]
                counts = [str(step.tree.counts[node]) for node in step.tree.links[item]]
                text = say("based", item=self.names.items[item], nodes=len(counts))
                rooted = say("based.rooted") * (len(counts) > len(step.base))
                total = f"{tex.total(counts)} = " * (len(counts) > 1) + str(step.tree.header[item])
                formula = rf"\mathrm{{count}}({self.names.tex(step.suffix, 130)}) = {total}"
                return Explanation(heading, say.sentences(text, rooted), [formula])
            case Grown():
                name = self.names.items[step.suffix[0]]
                top = all(step.tree.parents[node] == 0 for node in step.tree.links[step.suffix[0]])
                key = "grown" if step.patterns else "grown.top" if top else "grown.none"
                text = say(key, suffix=suffix, item=name, count=len(step.patterns))
                return Explanation(heading, text, grid=self.summary(step))
        assert isinstance(step, Swept)
        return Explanation(heading, say("swept", items=len(step.found), count=sum(step.found.values())))

    def summary(self, upto: Step) -> Grid | None:
        """The books' table: each item mined so far, with its pattern base and what is frequent in that."""
        past = self.steps[: self.steps.index(upto)]
        mined = [step for step in past if isinstance(step, Conditioned) and len(step.suffix) == 1][-4:]
        if not mined or not self.names.are_short:
            return None
        rows = [
            [
                self.names.items[step.suffix[0]],
                clipped(", ".join(f"{self.names.bare(path)}: {count}" for path, count in step.base[:9]), 230),
                clipped(", ".join(f"{self.names.items[i]}: {n}" for i, n in step.conditional.header.items()), 130)
                or "—",
            ]
            for step in mined
        ]
        return Grid([self.say(f"column.{key}") for key in ("item", "base", "kept")], rows)

    def _baskets(self, lit: int) -> Grid:
        shown = [self.inserted[at] for at in window(len(self.inserted), lit, ROWS)]
        rows = [
            [clipped(self.names.basket(s.basket), 50), self.names.bare(self.data.baskets[s.basket], 140), path]
            for s in shown
            for path in [self.names.bare(s.path, 150) or "—"]
        ]
        head = [self.say("column.basket"), self.say("basket.given"), self.say("basket.sorted")]
        count = len(self.data.baskets)
        foot = self.say("grid.more", shown=len(rows), count=count) * (len(rows) < count)
        return Grid(head, rows, lit=[at for at, s in enumerate(shown) if s.basket == lit], foot=foot)

    def _conditioned(self, step: Conditioned) -> tuple[str, list[str], Grid | None]:
        say, kept = self.say, step.conditional.header
        rare = [item for item in step.totals if item not in kept]
        item = max(rare or kept, key=step.totals.__getitem__)
        counts = [str(count) for path, count in step.base if item in path]
        total = f"{tex.total(counts, 5)} = " * (len(counts) > 1) + str(step.totals[item])
        verdict = "<" if rare else r"\ge"
        formula = rf"\mathrm{{count}}({self.names.tex((item, *step.suffix), 150)}) = {total} {verdict} {self.least}"
        if not kept:
            return say("conditioned.empty", least=self.least), [formula], None
        dropped = self._each(rare) if len(rare) <= 3 else say("conditioned.many", count=len(rare))
        text = say.sentences(
            say("conditioned.dropped", items=dropped) if rare else say("conditioned.all"),
            say("conditioned.path" if step.combined else "conditioned.branches", suffix=self.names(step.suffix, 120)),
        )
        entries = [(itemset, Cell(count)) for itemset, count in step.combined[:12]]
        grid = self.names.table(say("mining.count"), entries, total=len(step.combined), height=4) if entries else None
        return text, [formula], grid

    def ask(self, step: Step) -> Question | None:
        say = self.say
        rows: list[list[str | Blank]]
        match step:
            case Ordered() if len(step.header) > 1:
                options = self._each(sorted([*step.header, *step.dropped]))
                falling, rising = self._each(step.header), self._each(sorted(step.header, key=step.header.__getitem__))
                rows = [
                    [str(i + 1), Blank(name, options, slips={"rising": rising[i]})] for i, name in enumerate(falling)
                ]
                return Question(say("ask.ordered", least=self.least), rows, say("hint.ordered"))
            case Inserted() if step.basket and step.path:
                new = Blank(len(step.path) - step.shared, slips={"unshared": len(step.path)})
                prompt = say("ask.inserted", items=self.names(self.data.baskets[step.basket]))
                return Question(prompt, [[say("ask.new"), new]], say("hint.inserted"), use="quiz")
            case Built() if step.nodes:
                nodes = Blank(step.nodes, slips={"unshared": step.entries})
                return Question(say("ask.built"), [[say("sizes.nodes"), nodes]], say("hint.inserted"), use="sheet")
            case Conditioned():
                rows = [[self.names.items[item], self._total(step, item)] for item in step.totals]
                prompt = say("ask.conditioned", item=self.names.items[step.suffix[0]])
                return Question(prompt, rows, say("hint.conditioned"), head=[say("column.item"), say("mining.count")])
            case Grown() if step.patterns:
                order = list(step.tree.header)
                above = order[: order.index(step.suffix[0])]
                if len(above) <= 4:
                    parts = (part for size in range(len(above)) for part in combinations(above, size + 1))
                    options = self.names.each(tuple(sorted(part + step.suffix)) for part in parts)
                    found = Blank(frozenset(self.names.each(itemset for itemset, _ in step.patterns)), options)
                    prompt = say("ask.grown", item=self.names.items[step.suffix[0]])
                    return Question(prompt, [[say("mining.frequent"), found]], say("hint.grown"), use="sheet")
        return None

    def _total(self, step: Conditioned, item: int) -> Blank:
        tree = step.tree
        trails = [tree.trail(node) for node in tree.links[step.suffix[0]]]
        own = sum(
            tree.counts[node] for node in {node for trail in trails for node in trail} if tree.items[node] == item
        )
        return Blank(step.totals[item], slips={"once": sum(item in path for path, _ in step.base), "own-count": own})
