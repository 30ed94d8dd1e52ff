"""A tree's growth and use in words, formulas and tables."""

import numpy as np

from dm_core.steps import Floats
from dm_core.trees.grow import Branched, Chose, Grown, Leaf, Opened, Scored, Started, Tried
from dm_core.trees.splits import SplitCandidate
from dm_core.trees.use import Answered, Asked, Deepened
from dm_viz.lesson.accuracy import ClassifierWorking
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num, percent
from dm_viz.views.colours import colour
from dm_viz.views.decisions import tally
from dm_viz.views.grid import Cell, Entry, Grid, greatest, keyed, shortened, window
from dm_viz.views.shapes import clipped, clipped_list

from .view import DecisionTreeView

SYMBOLS = {"entropy": "H", "gini": r"\mathrm{Gini}", "error": r"\mathrm{Err}"}
DEFINITIONS = {"entropy": r"-\sum_k p_k \log_2 p_k", "gini": r"1 - \sum_k p_k^2", "error": r"1 - \max_k p_k"}


def spelt_out(impurity: str, counts: Floats) -> str:
    """An impurity's formula with these counts in it."""
    shares = [tex.frac(count, counts.sum()) for count in counts if count > 1e-12]
    if impurity == "entropy":
        return "-" + tex.total([rf"{p} \log_2 {p}" for p in shares], 4, "-")
    if impurity == "gini":
        return "1 - " + tex.total([rf"\left({p}\right)^2" for p in shares], 4, "-")
    return f"1 - {tex.frac(counts.max(), counts.sum())}"


class DecisionTreeWorking(ClassifierWorking[DecisionTreeView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        features = [self.view.title(at) for at in range(len(self.view.features))]
        mixture = self._mixture(step.at.node.counts)
        text = self.say("started", count=len(step.at.sample.rows), mixture=mixture, features=features)
        return Explanation(self.heading(step), text)

    @for_step
    def opened(self, step: Opened) -> Explanation:
        view, say, impurity = self.view, self.say, self.view.impurity
        barred = [view.title(at) for at in sorted({*step.features} - {c.feature for c in step.candidates})]
        text = say.sentences(
            say("opened", where=view.where(step.at.tree, step.at.path), mixture=self._mixture(step.counts)),
            say(f"opened.{impurity}", value=fixed(step.impurity)),
            say("opened.barred", features=barred) if barred else "",
        )
        numbers = f"= {spelt_out(impurity, step.counts)} = {fixed(step.impurity)}"
        formulas = [f"{SYMBOLS[impurity]}(D) = {DEFINITIONS[impurity]}", numbers]
        return Explanation(self.heading(step, measure=view.measure), text, formulas)

    @for_step
    def tried(self, step: Tried) -> Explanation:
        return self._split(step, "tried")

    @for_step
    def scored(self, step: Scored) -> Explanation:
        return self._split(step, "scored.best" if step.candidate.count > 1 else "scored")

    @for_step
    def chose(self, step: Chose) -> Explanation:
        view, say, winner, choice = self.view, self.say, step.winner, step.choice
        key: str = view.merit if choice.mean_gain is None else "filtered"
        if winner.feature not in choice.tied:
            key = "overruled"
        elif not winner.gain:
            key = "nothing"
        tied, mean = [view.title(feature) for feature in choice.tied], fixed(choice.mean_gain or 0)
        value = fixed(view.deciding_value(winner))
        text = say(f"chose.{key}", test=view.test_name(winner.test), value=value, mean=mean, best=tied)
        if len(tied) > 1 and winner.feature == choice.tied[0]:
            text = say.sentences(text, say("chose.tie", others=tied[1:]))
        return Explanation(self.heading(step), text, grid=self._candidates(step))

    @for_step
    def branched(self, step: Branched) -> Explanation:
        view, say, node, test, here = self.view, self.say, step.at.node, step.test, step.at.sample.rows
        text = say("branched" if test.multiway else "branched.again", feature=view.title(test.feature), count=test.ways)
        if len(lacking := here[np.isnan(view.problem.x[here, test.feature])]):
            text = say("branched.missing", names=self.named(lacking), shares=list(map(num, node.branch_shares)))
        rows: list[list[Entry]] = []
        for way, (child, part) in enumerate(zip(node.children[:5], step.parts, strict=False)):
            members = clipped_list(self.named(part.rows), 220) if view.is_small else child.weight
            counts = clipped(tally(child.counts.tolist()), 110)
            rows.append([clipped(view.naming.branch(test, way), 120), members, counts])
        head = [clipped(view.title(test.feature), 120), say("tree.rows"), view.class_order(110)]
        return Explanation(self.heading(step), text, grid=Grid(head, rows).part_of(test.ways, say))

    @for_step
    def leaf(self, step: Leaf) -> Explanation:
        say, node, is_mixed = self.say, step.at.node, step.stop not in ("pure", "empty")
        label, where = clipped(self.view.classes[node.label], 150), self.view.where(step.at.tree, step.at.path)
        text = say.sentences(
            say(f"leaf.{step.stop}", where=where, label=label, count=node.weight, depth=len(step.at.path)),
            say("leaf.majority", label=label, mixture=self._mixture(node.counts)) if is_mixed else "",
            say("leaf.tie") if len(node.majority) > 1 else "",
        )
        return Explanation(self.heading(step), text)

    @for_step
    def grown(self, step: Grown) -> Explanation:
        tree = step.tree
        text = self.say("grown", count=tree.leaf_count, errors=tree.leaf_errors, rows=tree.weight)
        grid = self.view.rules(tree, 425, 6) if self.view.has_plane else None
        return Explanation(self.heading(step), text, grid=grid)

    @for_step
    def deepened(self, step: Deepened) -> Explanation:
        say, best, last = self.say, int(step.test.argmin()), len(step.test) - 1
        key = "deepened" if step.test[best] < step.test[last] else "deepened.fine"
        text = say(key, best=best, least=percent(step.test[best]), last=last, error=percent(step.test[last]))
        depths = sorted({0, best // 2, best, (best + last) // 2, last})
        rows = {depth: (depth, percent(step.train[depth]), percent(step.test[depth])) for depth in depths}
        head = [say("deepened.depth"), say("deepened.train"), say("deepened.test")]
        return Explanation(self.heading(step), text, grid=keyed(head, rows, best))

    @for_step
    def asked(self, step: Asked) -> Explanation:
        view, node = self.view, step.tree.at(step.path)
        assert node.test
        if step.branch < 0:
            text = self.say("asked.missing", feature=view.title(node.test.feature), shares=node.branch_shares.tolist())
        else:
            text = self.say("asked", condition=view.naming.condition(node.test, step.branch))
        return Explanation(self.heading(step), text, grid=self._query(node.test.feature))

    @for_step
    def answered(self, step: Answered) -> Explanation:
        say, classes, leaves = self.say, self.view.classes, [step.tree.at(path) for path in step.paths]
        label = classes[step.prediction]
        if len(leaves) == 1:
            key = "answered" if leaves[0].weight else "answered.empty"
            text = say(key, label=label, mixture=self._mixture(leaves[0].counts))
            return Explanation(self.heading(step), text, grid=self._query())
        formulas = []
        for k in greatest(step.shares, 2):
            terms = [rf"{tex.n(w)} \cdot {tex.n(leaf.shares[k])}" for w, leaf in zip(step.weights, leaves, strict=True)]
            formulas.append(f"P({tex.text(classes[k])}) = {tex.total(terms, 5)} = {fixed(step.shares[k])}")
        return Explanation(self.heading(step), say("answered.several", label=label, count=len(leaves)), formulas)

    def _mixture(self, counts: Floats) -> list[str]:
        """5 “no”, 9 “yes”."""
        pairs = zip(self.view.classes, counts.tolist(), strict=True)
        return [self.say("tree.count", count=count, name=clipped(name, 120)) for name, count in pairs if count]

    def _split(self, step: Scored, key: str) -> Explanation:
        view, say, c, rows = self.view, self.say, step.candidate, step.at.node.weight
        figures = {"before": fixed(c.before), "after": fixed(c.after), "gain": fixed(c.gain)}
        text = say.sentences(
            say(key, test=view.test_name(c.test), measure=view.measure, count=c.count, number=c.best + 1, **figures),
            say("scored.missing", known=c.known, rows=rows) if c.missing else "",
            say("scored.penalty", count=c.count) if c.penalty else "",
        )
        heading = self.heading(step, feature=view.title(c.feature))
        return Explanation(heading, text, self._formulas(c, rows), self._branches(c))

    def _formulas(self, c: SplitCandidate, rows: float) -> list[str]:
        """The first mixed branch's impurity, the weighted mean of them all, and the gain."""
        view, symbol, impurities = self.view, SYMBOLS[self.view.impurity], c.impurities[c.best].tolist()
        formulas, mixed, is_plain = [], np.flatnonzero(impurities), not (c.missing or c.penalty)
        if len(mixed) and is_plain and len(view.classes) <= 3:
            name = tex.short(view.naming.branch(c.test, mixed[0]), 80)
            numbers = spelt_out(view.impurity, c.table[mixed[0]])
            formulas.append(f"{symbol}({name}) = {numbers} = {fixed(impurities[mixed[0]])}")
        pairs = zip(c.sizes.tolist(), impurities, strict=True)
        terms = [rf"{tex.frac(size, c.known)} \cdot {tex.n(each)}" for size, each in pairs if size]
        formulas.append(rf"{symbol}(D \mid A) = \textstyle\sum_v \frac{{|D_v|}}{{|D|}} {symbol}(D_v)")
        formulas.append(f"= {tex.total(terms, 4)} = {fixed(c.after)}")
        if view.merit == "after":
            return formulas
        # Four decimals, or 0.940 − 0.694 would seem to make 0.247.
        fall = f"{tex.n(c.before, 4)} - {tex.n(c.after, 4)}"
        if c.missing:
            fall = rf"{tex.frac(c.known, rows)} \cdot ({fall})"
        if c.penalty:
            fall += " - " + tex.frac(rf"\log_2 {c.count}", rows)
        general = rf" = {symbol}(D) - {symbol}(D \mid A)" if is_plain else ""
        return [*formulas, rf"\mathrm{{Gain}}{general} = {fall} \approx {fixed(c.gain)}"]

    def _branches(self, c: SplitCandidate) -> Grid:
        view, ways = self.view, np.flatnonzero(c.sizes).tolist()
        classes = view.classes if len(view.classes) <= 4 else ()
        head = [Cell(clipped(name, 190 / len(classes)), colour(k)) for k, name in enumerate(classes)]
        rows = []
        for way in ways if len(ways) <= 4 else ways[:3]:
            name = clipped(view.naming.branch(c.test, way), 130)
            rows.append([name, *c.table[way, : len(classes)], c.sizes[way], fixed(c.impurities[c.best, way])])
        return Grid(["Dᵥ", *head, "|Dᵥ|", view.measure], rows).part_of(len(ways), self.say)

    def _candidates(self, step: Chose) -> Grid:
        view, say, candidates, eligible = self.view, self.say, step.candidates, step.choice.eligible
        head = [say("figure.split"), view.figure]
        if view.merit == "ratio":
            head += [say("figure.info"), say("figure.ratio")]

        def row(at: int) -> list[Entry]:
            c = candidates[at]
            figures = [c.gain, c.split_info, c.ratio] if view.merit == "ratio" else [view.value(c)]
            return [view.test_name(c.test, 170), *(Cell(fixed(x), bold=c is step.winner) for x in figures)]

        out = [at for at, c in enumerate(candidates) if eligible and c.feature not in eligible]
        return shortened(say, head, len(candidates), row, most=6, lit=candidates.index(step.winner), dim=out)

    def _query(self, lit: int = -1) -> Grid:
        query, features = self.job.samples.query, self.job.samples.features
        assert query is not None
        shown = window(len(features), max(lit, 0), 6)
        rows = {at: [self.view.title(at), clipped(features[at].show(query[at]), 180)] for at in shown}
        return keyed([self.say("asked.row"), ""], rows, lit)
