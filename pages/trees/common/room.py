"""How the stage is shared out. A small tree and a short table are enlarged to fill it."""

from dm_core.trees.tree import Node
from dm_viz.views.magnify import shrunk
from dm_viz.views.marks import HEAD, STAGE, Box

from .context import Context
from .partitions import LANE

LOW_TOP, PLANE, BESIDE = Box(0, 0, 660, 240), Box(0, 240, 384, 310), Box(388, 240, 272, 310)
UPPER, LOWER = Box(388, 240, 272, 186), Box(388, 428, 272, 122)
FOOT = Box(0, 400, 660, 150)
"""Until the root is split, the plane has the room above this."""
ZOOM = 1.3
COUNTERS = 24
"""The height of the rows that are drawn under the leaves."""


def parted(height: int) -> tuple[Box, Box]:
    return STAGE._replace(height=height), STAGE._replace(y=height + 2, height=STAGE.height - height - 2)


class Room:
    """`top` holds the tree, which is laid out in `inside` and enlarged by `zoom`."""

    def __init__(self, context: Context, outline: Node, is_flat: bool, has_counters: bool) -> None:
        lines = max(outline.leaf_count, (len(context.problem.y) + 1) // 2) + 1
        needed = HEAD + max(LANE * len(context.features), 22 * lines, 176)
        self.top, self.bottom = parted(LOW_TOP.height if is_flat else max(296, STAGE.height - 2 - needed))
        for self.zoom in (1,) if is_flat else (ZOOM, 1.15, 1):
            inside = shrunk(self.top, self.zoom)
            self.inside = inside._replace(height=inside.height - COUNTERS * has_counters)
            layout = context.naming.view(outline, self.inside).whole
            if layout and layout.scale >= 1.2:
                break
        self.root, self.under_root = parted(HEAD + round(104 * self.zoom))
        """Until the root is split, the rows have the room."""
