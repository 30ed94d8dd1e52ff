"""The committee's members in miniature."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from dm_core.ensembles.committee import Member, Tally
from dm_core.steps import Floats, Ints
from dm_core.trees.tree import Node
from dm_viz.lesson.questions import MOST_ROUNDS
from dm_viz.text.numbers import fixed, num
from dm_viz.views.branching import tidy
from dm_viz.views.colours import colour, colours, tint
from dm_viz.views.marks import Areas, Box, Labels, Lines, Mark, Plot, Points
from dm_viz.views.multiples import Multiples, Tile
from dm_viz.views.shapes import clipped, segments

from .picture_maps import Maps
from .view import EnsembleView, name_of

RIGHT, LADDER = Box(444, 0, 216, 430), Box(0, 166, 660, 266)
SKETCHED = 5


def sized(weights: Floats, size: float, most: float = 2.2) -> Floats:
    """Area follows weight, and an average row has the given size."""
    sizes: Floats = size * np.sqrt(weights / weights.mean()).clip(0.45, most)
    return sizes


class MemberGallery(Multiples):
    """One feature gives a ladder: under the rows on their line, a strip for each member, and the vote at the foot."""

    def __init__(self, view: EnsembleView, maps: Maps) -> None:
        count = len(view.committee.members)
        super().__init__(LADDER if view.is_line else RIGHT, count, strips=view.is_line)
        self.view, self.maps, self.plane = view, maps, view.plane
        self.say_places = 3 if count <= MOST_ROUNDS else 2
        """A question asks for the sum of a few members' says, which must be read with three decimals."""
        self._marks = cache(self._miniature)

    def members(self, members: tuple[Member, ...], tally: Tally, lit: bool = False, has_say: bool = True) -> Plot:
        """The last may be `lit`, and may not yet have voted or have its say."""
        places = self.places(len(members))
        tiles = {place: self._tile(members[at], has_say or at < tally.size) for at, place in places.items()}
        last = places[len(members) - 1] if lit else -1
        return self._with_vote(dict(sorted(tiles.items())), last, members[: tally.size], tally)

    def answers(self, answers: Ints, is_done: bool) -> Plot:
        """With a star for each member's answer to the query. The vote waits until all are asked."""
        members, tally = self.view.committee.members, self.view.committee.tally
        tiles = {at: self._tile(member, has_say=True) for at, member in enumerate(members[: self.size])}
        for at, answer in enumerate(answers[: self.size]):
            tiles[at] = Tile(tiles[at].caption, [*tiles[at].marks, self._star(answer)], colour(answer))
        if is_done:
            return self._with_vote(tiles, -1, members, tally)
        return self._with_vote(tiles, len(answers) - 1, (), tally)

    def _with_vote(self, tiles: dict[int, Tile], lit: int, voters: tuple[Member, ...], tally: Tally) -> Plot:
        say, classes = self.view.say, self.view.classes
        title = say("stage.members.weighted" if self.view.is_weighted else "stage.members")
        if not self.strips:
            return self.plot(tiles, lit, title=title)
        marks = self._shrunk(self.maps.vote(voters))
        if voters and self.view.is_roomy and len(classes) == 2:
            plus, minus = (1, 0) if classes[1] in ("1", "+1") else (0, 1)
            sums = [num(value, 2) for value in (tally.votes[:, plus] - tally.votes[:, minus]).tolist()]
            marks.append(Labels("sums", self._unit(self.plane.xy), sums, bold=True))
            title += " · " + say("stage.sum", plus=classes[plus], minus=classes[minus])
        return self.plot(tiles, lit, Tile(say("stage.vote"), marks, "ink"), title)

    def _tile(self, member: Member, has_say: bool) -> Tile:
        marks, caption = list(self._marks(member.tree)), name_of(member)
        if self.view.is_weighted and has_say:
            caption = f"{fixed(member.say, self.say_places)} {caption}"
        if self.view.is_roomy:
            rows = np.flatnonzero(member.weights)
            y, sizes = self.view.samples.y[rows], sized(member.weights, 7 if self.size > 5 else 12)[rows].round(1)
            marks.append(Points("rows", self._unit(self.plane.xy[rows]), size=sizes).by_label(y))
        return Tile(caption, marks)

    def _miniature(self, tree: Node) -> list[Mark]:
        if self.plane.is_whole:
            return self._shrunk(self.maps.alone(tree))
        if not tree.test or any(child.test for child in tree.children):
            return skeleton(tree)
        # All stumps have one shape, so theirs say what they test.
        test = self.view.titles[tree.test.feature], self.view.naming.branch(tree.test, 0)
        lines = [clipped(line, 76, 11) for line in test]
        return [*skeleton(tree), Labels("test", np.array([[0.5, 0.33], [0.5, 0.13]]), lines, size=11)]

    def _star(self, answer: int) -> Points:
        query = self.view.samples.query
        assert query is not None
        at = self._unit(self.plane.at(query)) if self.plane.is_whole else np.array([[0.14, 0.84]])
        return Points("query", at, colour(answer), shape="star", size=13, edge="ink")

    def _unit(self, xy: Floats) -> Floats:
        """From the plane to a tile's unit square."""
        return (xy - self.plane.low) / (self.plane.high - self.plane.low)

    def _shrunk(self, areas: Sequence[Areas | Lines]) -> list[Mark]:
        regions = (area for area in areas if area.id.startswith("region"))
        return [Areas(a.id, self._unit(a.xy), tint(a.colour.partition("/")[0], 0.3)) for a in regions]


def skeleton(tree: Node) -> list[Mark]:
    """The top of a tree in a tile's unit square, with its leaves in their classes' colours."""
    order, below = [(tree, 0)], {}
    for node, depth in order:
        below[node] = node.children if depth < SKETCHED else ()
        order += [(child, depth + 1) for child in below[node]]
    places = tidy(tree, below, lambda _: 1)
    grid = np.array(list(places.values()), dtype=float)
    xy = np.column_stack([grid[:, 0] / (grid[:, 0].max() + 0.5), 1 - grid[:, 1] / max(grid[:, 1].max(), 2)])
    at = dict(zip(places, xy * 0.8 + 0.1, strict=True))
    ends = np.reshape([(at[node], at[child]) for node in below for child in below[node]], (-1, 2, 2))
    tips = [node for node in places if not below[node]]
    labels = np.array([-1 if node.children else node.label for node in tips])
    return [
        Lines("twigs", segments(ends[:, 0], ends[:, 1]), "soft", width=1),
        Points("leaves", np.array([at[node] for node in tips]), colours(labels), size=6, edge_width=0),
    ]
