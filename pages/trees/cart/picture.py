"""CART's weakest links as bars."""

from collections.abc import Mapping, Sequence

from dm_core.steps import Step
from dm_core.trees.prune import Weighed
from dm_core.trees.tree import Node
from dm_viz.lesson.parts import for_step
from dm_viz.views.chart import bars
from dm_viz.views.marks import Panel

from ..common.picture import DecisionTreePicture
from .view import CartView


class CartPicture(DecisionTreePicture):
    view: CartView

    def prunings(self) -> Mapping[Step, Node]:
        return {step: step.tree for step in self.view.every(Weighed)}

    @for_step
    def weighed(self, step: Weighed) -> Sequence[Panel]:
        links, ringed = self.view.weakest_links(step, 5), [step.paths[at] for at in step.weakest]
        names, values = [*links.values(), "α"], [*step.g[list(links)].tolist(), step.alpha]
        tones = [*("focus" if at in step.weakest else "accent/0.55" for at in links), "ink"]
        chart = bars(self.for_bars, names, values, title=self.say("chart.links"), tones=tones)
        return *self._pruned(step.tree, step.before, ringed[0], ringed), chart, self._leaves_left(step)
