"""The rows lifted off their plane, where a flat sheet parts them: three dimensions, projected onto the stage."""

import numpy as np

from dm_core.classification.svm_model import Lifted
from dm_core.steps import Floats
from dm_viz.text.numbers import num
from dm_viz.views.colours import colour, colours, shapes, tint
from dm_viz.views.marks import STAGE, Areas, Labels, Lines, Mark, Plot, Points
from dm_viz.views.plane import Plane
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import segments, stacked

CAMERAS = {"flat": (-0.45, 0.75, 0), "raised": (-0.45, 0.33, 165), "side": (0, 0, 245)}
"""For each stage: the turn and the tilt in radians, and the pixels of the greatest height."""
WIRES = 43
STEMS = 200


def lift(step: Lifted, plane: Plane, mesh: Mesh) -> Plot:
    """Every mark has the same points at each stage, so the player glides from one to the next."""
    say, machine, samples = plane.say, step.machine, plane.samples
    turn, tilt, rise = CAMERAS[step.stage]
    heights = machine.values
    pad = 14 * plane.per_pixel
    low, high = plane.xy.min(axis=0) - pad, plane.xy.max(axis=0) + pad
    grid = np.stack(np.meshgrid(*np.linspace(low, high, WIRES).T), axis=2)
    wires = stacked(np.concatenate([grid[::3], grid.transpose(1, 0, 2)[::3]]))
    surface = machine.decide(plane.lift(np.nan_to_num(wires)))
    # A polynomial soars in the corners, so the surface may set the scale only up to a point.
    tallest = np.clip(np.abs(surface).max(), np.abs(heights).max(), 1.6 * np.abs(heights).max()) or 1

    def seen(xy: Floats, height: Floats | float = 0) -> Floats:
        x, y = (220 * (2 * (xy - low) / (high - low) - 1)).T
        across, away = x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)
        return np.column_stack([330 + across, 290 - away * np.sin(tilt) - rise * height / tallest])

    corners = np.array([low, (high[0], low[1]), high, (low[0], high[1]), low])
    sheet = Areas("sheet", seen(corners), tint("faint", 0.28), edge="soft", edge_width=1.5, glide=True)
    rows = seen(plane.xy, heights)
    layers: list[list[Mark]] = []
    for name, sign, label in (("under", -1, machine.problem.classes[0]), ("over", 1, machine.problem.classes[1])):
        these = (heights >= 0) == (sign > 0)
        layer: list[Mark] = []
        if plane.is_whole:
            own = np.maximum(sign * surface, 0)
            shown = (np.convolve(own, np.ones(3), "same") > 0) & (own <= tallest)
            xy = seen(wires, np.where(shown, sign * own, np.nan))
            layer.append(Lines(f"{name}-wires", xy, tint(colour(label), 0.35 * bool(rise)), width=1, glide=True))
        elif len(rows) <= STEMS:
            layer.append(
                Lines(f"{name}-stems", segments(seen(plane.xy[these]), rows[these]), "faint", width=1, glide=True)
            )
        y, names = samples.y[these], np.array(samples.names, dtype=object)[these]
        hover = [f"f = {num(height)}" for height in heights[these].tolist()]
        layer.append(
            Points(
                name, rows[these], colours(y), shape=shapes(y), size=plane.size, names=names, hover=hover, glide=True
            )
        )
        layers.append(layer)
    cut = mesh.contour(machine.decide(mesh.points))
    cut = np.where(((cut >= low) & (cut <= high)).all(axis=1, keepdims=True), cut, np.nan)
    marks = [*layers[0], sheet, Lines("cut", seen(cut), tint("ink", bool(rise)), width=2, glide=True), *layers[1]]
    levels = np.array([1, 0, -1] if step.stage == "side" and tallest >= 1 else [0])
    ends = seen(np.tile(corners[1], (len(levels), 1)), levels.astype(float))
    if len(levels) > 1:
        marks.append(Lines("margins", segments(ends[::2] - [440, 0], ends[::2]), "soft", dash="dash"))
    if rise:
        texts = [f"f = {num(level)}" for level in levels]
        marks.append(Labels("levels", ends + np.array([8, 0]), texts, "soft", align="left", halo=True))
    return Plot("lift", STAGE, marks, title=say(f"lift.{step.stage}"), legend=plane.legend[:2])
