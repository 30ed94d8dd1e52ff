"""C4.5's gain ratios and pruning in words and formulas."""

from dataclasses import replace

import numpy as np

from dm_core.evaluation import Evaluated
from dm_core.trees.c45 import Collapsed, Rated
from dm_core.trees.grow import Validated
from dm_core.trees.prune import Estimate, Estimated
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.spec.spelling import spell
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num
from dm_viz.views.grid import Grid

from ..common.working import DecisionTreeWorking, spelt_out
from .settings import CONFIDENCE


class C45Working(DecisionTreeWorking):
    @for_step
    def rated(self, step: Rated) -> Explanation:
        say, c, feature = self.say, step.candidate, self.view.title(step.candidate.feature)
        heading, sizes = self.heading(step, feature=feature), np.append(c.sizes, c.missing)
        text = say("rated" if c.separates else "rated.whole", feature=feature, sizes=sizes[sizes != 0].tolist())
        if not c.separates:
            return Explanation(heading, text)
        formulas = [
            r"\mathrm{SplitInfo} = -\textstyle\sum_v \frac{|D_v|}{|D|} \log_2 \frac{|D_v|}{|D|}",
            f"= {spelt_out('entropy', sizes)} = {fixed(step.split_info)}",
            r"\mathrm{GainRatio} = \frac{\mathrm{Gain}}{\mathrm{SplitInfo}}"
            rf" = {tex.frac(tex.n(step.gain, 4), tex.n(step.split_info, 4))} \approx {fixed(step.ratio)}",
        ]
        return Explanation(heading, say.sentences(text, say("rated.missing") if c.missing else ""), formulas)

    @for_step
    def collapsed(self, step: Collapsed) -> Explanation:
        return Explanation(self.heading(step), self.say("collapsed", count=len(step.paths)))

    @for_step
    def validated(self, step: Validated) -> Explanation:
        say, test = self.say, self.view.test_name(step.split.test, 200)
        text = say.sentences(
            say("validated", test=test, rows=step.rows, leaf=step.as_leaf, split=step.as_split),
            say(f"{step.kind}.{'pruned' if step.pruned else 'kept'}", label=self.view.classes[step.split.label]),
        )
        formulas = [
            f"{tex.text(say(f'prune.{key}.accuracy'))} = {tex.frac(right, step.rows)} = {fixed(right / step.rows)}"
            for key, right in (("leaf", step.as_leaf), ("split", step.as_split))
        ]
        return Explanation(self.heading(step), text, formulas)

    @for_step
    def estimated(self, step: Estimated) -> Explanation:
        say, test, confidence = self.say, self.view.test_name(step.split.test, 200), spell(self.job[CONFIDENCE])
        figures = {"leaf": step.leaf.expected, "split": step.as_split, "branch": step.as_branch}
        slack = say("estimated.slack", slack=step.slack) if step.slack and step.action != "keep" else ""
        text = say.sentences(say(f"estimated.{step.action}", test=test, **figures), slack)
        leaves = [leaf for leaf in step.leaves if leaf.weight]
        rows = [_row(say("prune.leaf"), step.leaf)]
        rows += [_row(say("prune.part", number=at), leaf) for at, leaf in enumerate(leaves[:5], 1)]
        if len(leaves) > 5:
            rest = sum(leaf.expected for leaf in leaves[4:])
            rows[-1] = [say("prune.rest", count=len(leaves) - 4), "", "", "", fixed(rest)]
        grid = Grid(["", "N", "E", "U", "N × U"], rows, foot=say("estimated.foot", confidence=confidence))
        return Explanation(self.heading(step), text, _upper_limit(step.leaf, step.z, tex.text(confidence)), grid)

    @for_step
    def evaluated(self, step: Evaluated) -> Explanation:
        """Without test rows, the validation rows' last decision stands in for them."""
        say, accuracy = self.say, super().evaluated(step)
        if step.test or not self.view.every(Validated):
            return accuracy
        last = self.view.last(Validated)
        trained = say("accuracy.train", right=step.train.right, rows=len(step.train.predicted))
        right = last.as_leaf if last.pruned else last.as_split
        return replace(accuracy, text=say.sentences(trained, say("validated.last", right=right, rows=last.rows)))


def _row(name: str, leaf: Estimate) -> list[str]:
    return [name, num(leaf.weight, 2), num(leaf.errors, 2), fixed(leaf.rate), fixed(leaf.expected)]


def _upper_limit(leaf: Estimate, z: float, confidence: str) -> list[str]:
    """The rule that gave this leaf's U. Fractions of an error and tiny leaves are special cases, given in About."""
    n, e = tex.n(leaf.weight), tex.n(leaf.errors)
    if leaf.errors < 1 or leaf.errors + 0.5 >= leaf.weight:
        return [rf"U_{{{confidence}}}({e}, {n}) = {fixed(leaf.rate)}"]
    limit = r"U = \frac{f + z^2/2N + z \sqrt{f(1 - f)/N + z^2/4N^2}}{1 + z^2/N}"
    return [
        rf"f = \frac{{E + 0.5}}{{N}} = {tex.frac(f'{e} + 0.5', n)},\ z = {tex.n(z)}",
        f"{limit} = {fixed(leaf.rate)}",
    ]
