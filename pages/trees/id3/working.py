"""ID3's bins in words."""

from dm_core.trees.bins import Binned
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.views.grid import Grid
from dm_viz.views.shapes import clipped, clipped_list

from ..common.working import DecisionTreeWorking


class Id3Working(DecisionTreeWorking):
    @for_step
    def binned(self, step: Binned) -> Explanation:
        view, shown = self.view, list(step.edges)[:5]
        rows = [[clipped(view.title(at), 120), clipped_list(view.features[at].labels, 300, " | ")] for at in shown]
        return Explanation(self.heading(step), self.say("binned"), grid=Grid([], rows))
