"""CART's pruning in words and formulas."""

from dm_core.trees.prune import Spared, Weighed
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num
from dm_viz.views.grid import Grid

from ..common.working import DecisionTreeWorking
from .view import CartView


class CartWorking(DecisionTreeWorking):
    view: CartView

    @for_step
    def weighed(self, step: Weighed) -> Explanation:
        say, links, at, n = self.say, self.view.weakest_links(step, 3), step.weakest[0], tex.n(step.before.weight)
        text = say(step.kind, test=links[at], g=num(step.g[at], 4), alpha=step.alpha)
        if len(step.weakest) > 1 and not isinstance(step, Spared):
            text = say.sentences(text, say("weighed.tie", count=len(step.weakest) - 1))
        numbers = tex.frac(f"{tex.n(step.as_leaf[at])}/{n} - {tex.n(step.as_split[at])}/{n}", f"{step.leaves[at]} - 1")
        formula = rf"g(t) = \frac{{R(t) - R(T_t)}}{{|T_t| - 1}} = {numbers} = {tex.n(step.g[at], 4)}"
        rows = [[links[i], step.as_leaf[i], step.as_split[i], step.leaves[i], fixed(step.g[i], 4)] for i in links]
        head = ["t", say("prune.leaf"), say("prune.split"), say("tree.leaves"), "g"]
        return Explanation(self.heading(step), text, [formula], Grid(head, rows, lit=[0], foot=say("weighed.foot")))
