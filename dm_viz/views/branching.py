"""Where the nodes of a tree go: a tidy layout, and the part of a large tree that is worth the room."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

Id = TypeVar("Id", bound=Hashable)


def tidy(root: Id, below: Mapping[Id, Sequence[Id]], width: Callable[[Id], float]) -> dict[Id, tuple[float, int]]:
    """Each node's x, from 0 at the left edge, and depth. Subtrees are packed as closely as their outlines allow."""
    order = [root]
    for node in order:
        order += below.get(node, ())
    outlines: dict[Id, list[tuple[float, float]]] = {}
    """A subtree's left and right edge at each depth, from its root."""
    offsets: dict[Id, float] = {}
    for node in reversed(order):
        packed: list[tuple[float, float]] = []
        children = below.get(node, ())
        for child in children:
            outline = outlines.pop(child)
            shift = offsets[child] = max((a[1] - b[0] for a, b in zip(packed, outline, strict=False)), default=0.0)
            moved = [(packed[d][0] if d < len(packed) else a + shift, b + shift) for d, (a, b) in enumerate(outline)]
            packed = moved + packed[len(moved) :]
        middle = offsets[children[-1]] / 2 if children else 0.0
        for child in children:
            offsets[child] -= middle
        outlines[node] = [(-width(node) / 2, width(node) / 2), *((a - middle, b - middle) for a, b in packed)]
    places = {root: (-min(left for left, _ in outlines[root]), 0)}
    for node in order:
        x, depth = places[node]
        places |= {child: (x + offsets[child], depth + 1) for child in below.get(node, ())}
    return places


def unfolded(
    trail: Sequence[Id], children: Callable[[Id], Sequence[Id]], width: Callable[[Id], float], room: float, rows: int
) -> dict[Id, Sequence[Id]]:
    """The children to show under trail[0]: along the trail, then level by level while there is room."""
    below: dict[Id, Sequence[Id]] = {}
    used = width(trail[0])
    for depth, node in reversed(list(enumerate(trail[: rows - 1]))):
        kids = children(node)
        if kids:
            at = kids.index(trail[depth + 1]) if depth + 1 < len(trail) else 0
            free = room - used + width(kids[at])
            count = max(1, int(free // max(map(width, kids[max(0, at - 15) : at + 15]))))
            start = max(0, min(at - at % count, len(kids) - count))
            below[node] = kids[start : start + count]
            used += sum(map(width, below[node])) - width(kids[at])
    waiting = deque((kid, depth + 1) for depth, node in enumerate(trail) for kid in below.get(node, ()))
    while waiting:
        node, depth = waiting.popleft()
        kids = children(node) if node not in below and depth < rows - 1 else ()
        if 0 < len(kids) < 30 and used + (extra := max(0, sum(map(width, kids)) - width(node))) <= room:
            below[node], used = kids, used + extra
            waiting += ((kid, depth + 1) for kid in kids)
    return below
