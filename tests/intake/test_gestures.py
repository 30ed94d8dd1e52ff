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
from tests.lessons.variations import OWN_TABLES


def canvas(job):
    """The first plot that takes new points, and those of its marks that can be dragged."""
    run = solve(job)
    for panel in run.picture(run.steps[0]):
        if isinstance(panel, Plot) and panel.canvas and panel.axes:
            return panel, [mark for mark in panel.marks if isinstance(mark, Points) and mark.drag and len(mark.xy)]
    return None, []


def in_the_plane(lesson):
    jobs = (load_job(RunSpec(lesson, example.name)) for example in catalog.page(lesson).lesson.examples)
    return (job for job in jobs if isinstance(job.data, Table) and len(job.samples.features) == 2)


@pytest.mark.parametrize(
    "lesson", [name for name in catalog.names() if name not in OWN_TABLES and any(in_the_plane(name))]
)
def test_each_gesture_gives_a_run_in_the_same_frame(lesson):
    for job in in_the_plane(lesson):
        plot, marks = canvas(job)
        if plot:
            break
    else:
        pytest.fail("No example with two features can be drawn on.")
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
