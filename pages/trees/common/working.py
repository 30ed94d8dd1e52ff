"""A tree's growth in words, formulas and tables."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from dm_core.steps import Floats
from dm_core.trees.c45 import Rated
from dm_core.trees.grow import Branched, Chose, Leaf, Opened, Scored, Started, Tried
from dm_core.trees.splits import Candidate
from dm_viz.lesson.parts import Explanation
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num
from dm_viz.views.colours import colour
from dm_viz.views.decisions import tally
from dm_viz.views.grid import Cell, Entry, Grid, window
from dm_viz.views.shapes import clipped, clipped_list

from .context import Context

Told: TypeAlias = tuple[str, Sequence[str], Grid | None]
SYMBOLS = {"entropy": "H", "gini": r"\mathrm{Gini}", "error": r"\mathrm{Err}"}
DEFINITIONS = {"entropy": r"-\sum_k p_k \log_2 p_k", "gini": r"1 - \sum_k p_k^2", "error": r"1 - \max_k p_k"}
ROWS = 4


def spelt_out(impurity: str, counts: Floats) -> str:
    """An impurity's formula with these counts in it."""
    shares = [tex.frac(tex.n(count), tex.n(counts.sum())) for count in counts if count > 1e-12]
    if impurity == "entropy":
        return "-" + tex.total([rf"{p} \log_2 {p}" for p in shares], 4, "-")
    if impurity == "gini":
        return "1 - " + tex.total([rf"\left({p}\right)^2" for p in shares], 4, "-")
    return f"1 - {tex.frac(tex.n(counts.max()), tex.n(counts.sum()))}"


class Working:
    def __init__(self, context: Context) -> None:
        self.context, self.say, self.naming = context, context.say, context.naming
        self.impurity, self.merit = context.style.impurity, context.style.merit
        self.symbol = SYMBOLS[self.impurity]

    def explain(self, step: Started | Opened | Branched | Leaf) -> Explanation:
        context, told = self.context, self._told(step)
        feature = context.title(step.candidate.feature) if isinstance(step, Scored) else ""
        heading = self.say(f"heading.{step.kind}", t=step.round, feature=feature, measure=context.measure)
        return Explanation(heading, *told)

    def _told(self, step: Started | Opened | Branched | Leaf) -> Told:
        match step:
            case Rated():
                return self._rated(step)
            case Scored():
                return self._scored(step)
            case Chose():
                return self._chose(step)
            case Opened():
                return self._opened(step)
            case Branched():
                return self._branched(step)
            case Leaf():
                return self._leaf(step)
        features = [self.context.title(at) for at in range(len(self.context.features))]
        mixture = self.context.mixture(step.at.node.counts)
        return self.say("started", count=len(step.at.sample.rows), mixture=mixture, features=features), [], None

    def _opened(self, step: Opened) -> Told:
        context = self.context
        where, mixture = context.where(step.at.tree, step.at.path), context.mixture(step.counts)
        barred = [context.title(at) for at in sorted({*step.features} - {c.feature for c in step.candidates})]
        text = self.say.sentences(
            self.say("opened", where=where, mixture=mixture),
            self.say(f"opened.{self.impurity}", value=fixed(step.impurity)),
            self.say("opened.barred", features=barred) if barred else "",
        )
        numbers = f"= {spelt_out(self.impurity, step.counts)} = {fixed(step.impurity)}"
        return text, [f"{self.symbol}(D) = {DEFINITIONS[self.impurity]}", numbers], None

    def _scored(self, step: Scored) -> Told:
        say, candidate, symbol = self.say, step.candidate, self.symbol
        facts = {
            "test": clipped(self.naming.test(candidate.test), 220),
            "measure": self.context.measure,
            "before": fixed(candidate.before),
            "after": fixed(candidate.after),
            "gain": fixed(candidate.gain),
            "count": candidate.count,
            "number": candidate.best + 1,
        }
        key = "tried" if isinstance(step, Tried) else "scored.best" if candidate.count > 1 else "scored"
        lacking = say("scored.missing", known=candidate.known, rows=step.at.node.weight) if candidate.missing else ""
        fine = say("scored.penalty", count=candidate.count) if candidate.penalty else ""
        text = say.sentences(say(key, **facts), lacking, fine)
        pairs = zip(candidate.sizes.tolist(), candidate.impurities[candidate.best].tolist(), strict=True)
        terms = [
            rf"{tex.frac(tex.n(size), tex.n(candidate.known))} \cdot {tex.n(each)}" for size, each in pairs if size
        ]
        formulas = [
            rf"{symbol}(D \mid A) = \textstyle\sum_v \frac{{|D_v|}}{{|D|}} {symbol}(D_v)",
            f"= {tex.total(terms, 4)} = {fixed(candidate.after)}",
        ]
        mixed = np.flatnonzero(candidate.impurities[candidate.best])
        if len(mixed) and not (candidate.missing or candidate.penalty) and len(self.context.classes) <= 3:
            name = tex.text(clipped(self.naming.branch(candidate.test, mixed[0]), 80))
            numbers, value = (
                spelt_out(self.impurity, candidate.table[mixed[0]]),
                candidate.impurities[candidate.best, mixed[0]],
            )
            formulas.insert(0, f"{symbol}({name}) = {numbers} = {fixed(value)}")
        if self.merit != "after":
            # Four decimals, or 0.940 − 0.694 would seem to make 0.247.
            fall = f"{tex.n(candidate.before, 4)} - {tex.n(candidate.after, 4)}"
            if candidate.missing:
                fall = rf"{tex.frac(tex.n(candidate.known), tex.n(step.at.node.weight))} \cdot ({fall})"
            if candidate.penalty:
                fall += " - " + tex.frac(rf"\log_2 {candidate.count}", tex.n(step.at.node.weight))
            general = "" if candidate.missing or candidate.penalty else rf" = {symbol}(D) - {symbol}(D \mid A)"
            formulas.append(rf"\mathrm{{Gain}}{general} = {fall} \approx {fixed(candidate.gain)}")
        return text, formulas, self._branch_table(candidate)

    def _branch_table(self, candidate: Candidate) -> Grid:
        context, ways = self.context, np.flatnonzero(candidate.sizes).tolist()
        classes = range(len(context.classes) if len(context.classes) <= 4 else 0)
        head: list[Entry] = ["Dᵥ", *(Cell(clipped(context.classes[k], 190 / len(classes)), colour(k)) for k in classes)]
        shown, test = ways[: ROWS - (len(ways) > ROWS)], candidate.test
        rows: list[list[Entry]] = [
            [
                clipped(self.naming.branch(test, way), 130),
                *(candidate.table[way, k] for k in classes),
                candidate.sizes[way],
                fixed(candidate.impurities[candidate.best, way]),
            ]
            for way in shown
        ]
        return Grid([*head, "|Dᵥ|", context.measure], rows, foot=self._more(len(shown), len(ways)))

    def _rated(self, step: Rated) -> Told:
        candidate = step.candidate
        sizes = np.append(candidate.sizes, candidate.missing)
        facts = {"feature": self.context.title(candidate.feature), "sizes": [size for size in sizes.tolist() if size]}
        if not candidate.separates:
            return self.say("rated.whole", **facts), [], None
        formulas = [
            r"\mathrm{SplitInfo} = -\textstyle\sum_v \frac{|D_v|}{|D|} \log_2 \frac{|D_v|}{|D|}",
            f"= {spelt_out('entropy', sizes)} = {fixed(step.split_info)}",
            r"\mathrm{GainRatio} = \frac{\mathrm{Gain}}{\mathrm{SplitInfo}}"
            rf" = {tex.frac(tex.n(step.gain, 4), tex.n(step.split_info, 4))} \approx {fixed(step.ratio)}",
        ]
        lacking = self.say("rated.missing") if candidate.missing else ""
        return self.say.sentences(self.say("rated", **facts), lacking), formulas, None

    def _chose(self, step: Chose) -> Told:
        context, say, winner, choice = self.context, self.say, step.winner, step.choice
        value = winner.ratio if self.merit == "ratio" else context.value(winner)
        key: str = self.merit if choice.mean_gain is None else "filtered"
        if winner.feature not in choice.tied:
            key = "overruled"
        elif not winner.gain:
            key = "nothing"
        tied = [context.title(feature) for feature in choice.tied]
        name, mean = clipped(self.naming.test(winner.test), 220), fixed(choice.mean_gain or 0)
        text = say(f"chose.{key}", test=name, value=fixed(value), mean=mean, best=tied)
        if len(tied) > 1 and winner.feature == choice.tied[0]:
            text = say.sentences(text, say("chose.tie", others=tied[1:]))
        rated, at = self.merit == "ratio", step.candidates.index(winner)
        shown = window(len(step.candidates), at, 6)
        rows: list[list[Entry]] = []
        for c in (step.candidates[i] for i in shown):
            figures = [context.value(c), *[c.split_info, c.ratio] * rated]
            rows.append([clipped(self.naming.test(c.test), 170), *(Cell(fixed(x), bold=c is winner) for x in figures)])
        head = [say("figure.split"), context.figure, *[say("figure.info"), say("figure.ratio")] * rated]
        out = [i - shown.start for i in shown if choice.eligible and step.candidates[i].feature not in choice.eligible]
        foot = self._more(len(shown), len(step.candidates))
        return text, [], Grid(head, rows, lit=[at - shown.start], dim=out, foot=foot)

    def _branched(self, step: Branched) -> Told:
        context, say, node, test = self.context, self.say, step.at.node, step.test
        key = "branched" if test.multiway else "branched.again"
        text = say(key, feature=context.title(test.feature), count=test.ways)
        lacking = np.flatnonzero(np.isnan(context.problem.x[step.at.sample.rows, test.feature]))
        if len(lacking):
            shares = [num(share) for share in node.branch_shares]
            text = say("branched.missing", names=context.named(step.at.sample.rows[lacking]), shares=shares)
        rows: list[list[Entry]] = []
        for way, (child, part) in enumerate(zip(node.children[:5], step.parts, strict=False)):
            members = clipped_list(context.named(part.rows[:20]), 220) if context.small else child.weight
            rows.append(
                [clipped(self.naming.branch(test, way), 120), members, clipped(tally(child.counts.tolist()), 110)]
            )
        head = [clipped(context.title(test.feature), 120), say("tree.rows"), context.class_order(110)]
        return text, [], Grid(head, rows, foot=self._more(len(rows), test.ways))

    def _leaf(self, step: Leaf) -> Told:
        context, say, node = self.context, self.say, step.at.node
        label, where = clipped(context.classes[node.label], 150), context.where(step.at.tree, step.at.path)
        texts = [say(f"leaf.{step.stop}", where=where, label=label, count=node.weight, depth=len(step.at.path))]
        if step.stop not in ("pure", "empty"):
            texts.append(say("leaf.majority", label=label, mixture=context.mixture(node.counts)))
        if len(node.majority) > 1:
            texts.append(say("leaf.tie"))
        return say.sentences(*texts), [], None

    def _more(self, shown: int, count: int) -> str:
        return self.say("grid.more", shown=shown, count=count) if shown < count else ""
