"""The step that a "Try this" scene opens on."""

from functools import cache

from dm_viz.lesson.catalog import Page
from dm_viz.lesson.lesson import Try
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.tries import try_spec
from dm_viz.recording.solve import solve
from dm_viz.spec.links import Place


@cache
def try_place(page: Page, scene: Try) -> Place:
    if scene.play:
        return 0
    if scene.at is None:
        return "end"
    steps = solve(load_job(try_spec(page, scene, "en"))).steps
    return max(at for at, step in enumerate(steps) if type(step) is scene.at)
