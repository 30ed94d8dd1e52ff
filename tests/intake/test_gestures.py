"""Every lesson's picture can be drawn on, and holds still meanwhile."""

import numpy as np
import pytest

from dm_viz.app.editing import carried
from dm_viz.app.gestures import on_table
from dm_viz.data.kinds import Table
from dm_viz.lesson import catalog
from dm_viz.lesson.loading import load_job
from dm_viz.recording.solve import solve
from dm_viz.spec.request import RunSpec
from dm_viz.views.marks import Plot, Points


def canvas(job):
    """The first plot that takes new points, and those of its marks that can be dragged."""
    run = solve(job)
    for panel in run.picture(run.steps[0]):
        if isinstance(panel, Plot) and panel.canvas and panel.axes:
            return panel, [mark for mark in panel.marks if isinstance(mark, Points) and mark.drag and len(mark.xy)]
    return None, []


@pytest.mark.parametrize("lesson", [page.name for page in catalog.pages() if "table" in page.lesson.takes.kinds])
def test_each_gesture_gives_a_run_in_the_same_frame(lesson):
    for example in catalog.page(lesson).lesson.examples:
        job = load_job(RunSpec(lesson, example.name))
        plot, marks = canvas(job) if isinstance(job.data, Table) and len(job.samples.features) == 2 else (None, [])
        if plot:
            break
    else:
        pytest.skip("The lesson has no example in the plane.")
    frame = np.array([[axis.low for axis in plot.axes], [axis.high for axis in plot.axes]])
    aim = frame[0] + 0.97 * (frame[1] - frame[0])
    gestures = [{"tool": "add", "path": [aim]}, {"tool": "spray", "path": [aim] * 3, "spread": [0.03, 0.03]}]
    gestures += [{"tool": "move", "drag": mark.drag, "index": 0, "path": [mark.xy[0], aim]} for mark in marks]
    for gesture in gestures:
        data, changes = on_table(job, {"id": 1, "frame": frame, "label": 0, **gesture})
        edited = load_job(RunSpec(lesson, data, carried(job)).changed(changes))
        assert edited.samples.test_names == job.samples.test_names
        after, moved = canvas(edited)
        corners = np.array([[axis.low, axis.high] for axis in after.axes]).T
        assert after.box != plot.box or np.allclose(corners, frame), gesture
        gaps = np.abs(np.concatenate([mark.xy for mark in moved]) - aim) / (frame[1] - frame[0])
        assert gaps.max(axis=1).min() < 0.05, gesture
