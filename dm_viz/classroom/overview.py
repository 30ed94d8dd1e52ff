"""A run's last picture and its scores, for the overview of all the lessons on one data set."""

from dm_viz.recording.solve import Solved
from dm_viz.views.marks import Plot
from dm_viz.views.svg import svg
from dm_viz.views.traces import Json


def card(run: Solved) -> Json:
    panels = run.picture(run.steps[-1])
    # Where a lesson draws the rows themselves, that panel is the one that can be laid beside the others'.
    shown = next((panel for panel in panels if isinstance(panel, Plot) and panel.canvas), panels[0])
    return {"svg": svg([shown], bare=True), "scores": list(run.view.scores().items())}
