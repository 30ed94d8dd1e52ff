"""A diagram with room to spare is laid out in a smaller box and then enlarged, type and all."""

from dataclasses import replace

from dm_viz.views.marks import HEAD, Box, Labels, Lines, Mark, Plot, Points


def shrunk(box: Box, zoom: float) -> Box:
    """The box in which to lay out what will fill `box`. The heading keeps its size."""
    return box._replace(width=round(box.width / zoom), height=HEAD + round((box.height - HEAD) / zoom))


def magnified(plot: Plot, box: Box, zoom: float) -> Plot:
    """A plot without axes, drawn for `shrunk(box, zoom)`, as it looks in `box`."""

    def enlarged(mark: Mark) -> Mark:
        xy = mark.xy * zoom + [0, HEAD * (1 - zoom)]
        if isinstance(mark, Points):
            return replace(mark, xy=xy, size=mark.size * zoom)
        if isinstance(mark, Labels):
            return replace(mark, xy=xy, size=round(mark.size * zoom, 1))
        return replace(mark, xy=xy, width=mark.width * zoom) if isinstance(mark, Lines) else replace(mark, xy=xy)

    marks = plot.marks if zoom == 1 else [enlarged(mark) for mark in plot.marks if mark and len(mark.xy)]
    return replace(plot, box=box, marks=marks)
