"""The stage, with rankings beside the graph and the run's history under it."""

import math
from collections.abc import Mapping, Sequence

from dm_core.steps import Floats, Ints, Model
from dm_viz.views.chart import Progress, round_name
from dm_viz.views.grid import Cell, Grid
from dm_viz.views.marks import STRIP, Box, Plot

from .run import SHOWN_ROUNDS
from .view import LinkView, decimals

GRAPH = Box(0, 0, 412, 430)
BESIDE = Box(416, 0, 244, 430)
SCORES, SETTLING = STRIP._replace(width=GRAPH.width), STRIP._replace(x=BESIDE.x, width=BESIDE.width)


def ranking(view: LinkView[Model], top: Ints, scores: Floats, links_title: str, links: Ints) -> Grid:
    """The `top` pages, with their numbers of links."""
    figures = [Cell(text, bold=True) for text in decimals(scores[top])]
    rows = list(zip(view.labels(top, 100), links[top].tolist(), figures, strict=True))
    return Grid([view.say("web.page"), links_title, view.say("web.score")], rows)


class ScoreHistory:
    """Scores by round, and how fast they settle. The first rounds have the charts to themselves until they are past."""

    def __init__(
        self, view: LinkView[Model], pages: Sequence[int], scores: Mapping[int, Floats], changes: Mapping[int, float]
    ) -> None:
        def charts(last: float) -> tuple[Progress, Progress]:
            say, name_x, rounds = view.say, round_name(view.say), [t for t in scores if t <= last]
            series = {view.label(page, 70): [scores[t][page] for t in rounds] for page in pages}
            # In decimal places, as the change falls by a steady factor. A float has no more than 16.
            settling = [t for t in changes if t <= last]
            places = [-math.log10(max(changes[t], 1e-16)) for t in settling]
            return (
                Progress(say("history"), rounds, series, SCORES, latest=False, name_x=name_x),
                Progress(say("web.settling"), settling, places, SETTLING, latest=False, id="settling", name_x=name_x),
            )

        self.early, self.whole = charts(SHOWN_ROUNDS), charts(math.inf)

    def plots(self, upto: int) -> list[Plot]:
        return [chart.plot(upto) for chart in (self.early if upto <= SHOWN_ROUNDS else self.whole)]
