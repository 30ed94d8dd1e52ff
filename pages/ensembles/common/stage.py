"""The rows, sized by their weights, beside a gallery of the committee's members."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np

from dm_core.ensembles.committee import Member, Tally
from dm_core.steps import Floats, Ints
from dm_core.trees.tree import Node
from dm_viz.lesson.questions import MOST_ROUNDS
from dm_viz.spec.job import Job
from dm_viz.text.numbers import fixed, num, subscript
from dm_viz.views.colours import colour, colours, shapes
from dm_viz.views.decisions import Naming
from dm_viz.views.marks import Box, Key, Labels, Mark, Plot, Points
from dm_viz.views.multiples import Multiples, Tile
from dm_viz.views.plane import Plane
from dm_viz.views.shapes import clipped

from .maps import Maps, skeleton

LEFT, RIGHT = Box(0, 0, 440, 430), Box(444, 0, 216, 430)
LINE, LADDER = Box(0, 0, 660, 166), Box(0, 166, 660, 266)
HOVERED = 300
RINGED = 120


def name_of(member: Member) -> str:
    return f"h{subscript(member.number)}"


def with_new(seated: Sequence[Member], new: Member | None) -> Sequence[Member]:
    """The members who have voted, and the one in hand unless it is the last of them."""
    return [*seated, new] if new and not (seated and seated[-1].number == new.number) else seated


def fraction(value: float) -> str:
    """A weight as a book gives it."""
    near = Fraction(value).limit_denominator(200)
    return str(near) if near and abs(near - value) < 1e-12 else num(value, 2 if value < 0.01 else 3)


class Stage:
    """One feature gives a ladder: the rows on a line, a strip under it for each member, and the vote at the foot."""

    def __init__(self, job: Job, count: int, weighted: bool) -> None:
        """In a `weighted` committee, members have unequal says."""
        self.samples, self.say, self.weighted = job.samples, job.words, weighted
        self.is_line = len(self.samples.features) == 1
        self.plane = Plane(self.samples, self.say, LINE if self.is_line else LEFT, equal=False)
        self.is_crowded = not self.plane.is_whole and len(self.samples.classes) > 2
        """The plane's title and legend must be brief."""
        self.naming = Naming(self.samples.features, self.samples.classes)
        self.maps = Maps(self.plane)
        self.gallery = Multiples(LADDER if self.is_line else RIGHT, count, strips=self.is_line)
        self.say_places = 3 if count <= MOST_ROUNDS else 2
        """A question asks for the sum of a few members' says, which must be read with three decimals."""
        gaps = np.diff(np.sort(self.plane.xy[:, 0])) / self.plane.per_pixel[0]
        self.is_roomy = self.is_line and bool((gaps > 30).all() and np.isfinite(self.plane.xy).all())
        """Each row has room for its figures."""
        self.size = 17 if self.is_roomy else self.plane.size * 0.9
        self.tags = [f"#{name}" if name.isdigit() else clipped(name, 50, 12) for name in self.samples.names[:30]]
        """A bare row number under a point would be read as its x."""
        self._marks = cache(self._miniature)

    def _sizes(self, weights: Floats, size: float) -> Floats:
        """Area follows weight, and an average row has the given size."""
        sizes: Floats = size * np.sqrt(weights / weights.mean()).clip(0.45, 2.2 if self.is_roomy else 3.5)
        return sizes

    def rows(self, weights: Floats | None = None, counts: Floats | None = None) -> list[Mark | None]:
        """The training rows, sized by how often each was drawn, or else by weight. Rows left out are hollow."""
        plane, n = self.plane, len(self.plane.xy)
        sizes, hover, lines = np.full(n, self.size), plane.described, []
        if weights is not None:
            sizes = self._sizes(weights, self.size) * weights.sum() ** 0.5
            lines.append(list(map(fraction if n <= 30 else num, weights.tolist())) if n <= HOVERED else [])
        if counts is not None:
            sizes = self.size * np.where(counts > 0, np.sqrt(counts).clip(0, 2.2), 0.8)
            lines.append([f"×{count:.0f}" * (count > 0) for count in counts.tolist()] if n <= HOVERED else [])
        if lines and n <= HOVERED:
            hover = ["\n".join(filter(None, parts)) for parts in zip(hover, *lines, strict=True)]
        hollow = np.zeros(n, dtype=bool) if counts is None else counts == 0
        points = plane.points(self.samples.y, size=sizes.clip(3).round(1), hollow=hollow, hover=hover, opacity=0.9)
        # A pale edge would wash out small points, but hollow ones are nothing but edge.
        points = replace(points, edge_width=(1.3 if n <= HOVERED else 0.7) if hollow.any() else 0)
        if not self.is_roomy:
            return [points, plane.names]
        names = Labels("names", self._raised(-31), self.tags, "soft", size=12)
        figures = (Labels(f"figures{at}", self._raised(28 + 15 * at), line, halo=True) for at, line in enumerate(lines))
        return [points, names, *figures]

    def _raised(self, pixels: float) -> Floats:
        return np.add(self.plane.xy, [0.0, float(pixels * self.plane.per_pixel[1])], dtype=np.float64)

    def ringed(self, marks: Sequence[Mark | None], rows: Ints, tone: str = "bad") -> Points | None:
        """Rings that fit some of the points that `rows()` gave."""
        points = marks[0]
        assert isinstance(points, Points) and isinstance(points.size, np.ndarray)
        ring = self.plane.ring(points.xy[rows], "ring", tone)
        size = points.size[rows] * 1.25 + (8 if self.is_roomy else 5)
        return replace(ring, size=size, edge_width=2 if len(points.xy) <= 30 else 1.3) if len(rows) <= RINGED else None

    def plot(self, title: str, *marks: Mark | None) -> Plot:
        shown = {mark.id: mark for mark in marks if mark and len(mark.xy)}
        legend = self.plane.legend[: min(len(self.samples.classes), 8) + ("test" in shown and not self.is_crowded)]
        if self.plane.is_whole and any("open" in outline for outline in set(getattr(shown.get("points"), "shape", ()))):
            legend = [*legend, Key(self.say("stage.unseen"), "soft", "circle-open")]
        if "ring" in shown and getattr(shown["ring"], "edge", "") == "bad" and (self.plane.is_whole or len(legend) < 3):
            legend = [*legend, Key(self.say("stage.wrong"), "bad", "circle-open")]
        return self.plane.plot(*marks, title=title, legend=legend)

    def _miniature(self, tree: Node) -> list[Mark]:
        if self.plane.is_whole:
            return self.maps.small(self.maps.alone(tree))
        if not tree.test or any(child.test for child in tree.children):
            return skeleton(tree)
        # All stumps have one shape, so theirs say what they test.
        test = self.samples.features[tree.test.feature].title, self.naming.branch(tree.test, 0)
        lines = [clipped(line, 76, 11) for line in test]
        return [*skeleton(tree), Labels("test", np.array([[0.5, 0.33], [0.5, 0.13]]), lines, size=11)]

    def _tile(self, member: Member, has_say: bool, answer: int) -> Tile:
        marks, caption = list(self._marks(member.tree)), name_of(member)
        if self.weighted and has_say:
            caption = f"{fixed(member.say, self.say_places)} {caption}"
        if self.is_roomy:
            rows, y = np.flatnonzero(member.weights), self.samples.y
            sizes = self._sizes(member.weights, 7 if self.gallery.size > 5 else 12)[rows].round(1)
            marks.append(
                Points("rows", self.maps.unit(self.plane.xy[rows]), colours(y[rows]), shape=shapes(y[rows]), size=sizes)
            )
        if answer >= 0:
            marks.append(self._star(answer))
        return Tile(caption, marks, colour(answer) if answer >= 0 else "soft")

    def _star(self, answer: int) -> Points:
        assert self.samples.query is not None
        at = self.maps.unit(self.plane.at(self.samples.query)) if self.plane.is_whole else np.array([[0.14, 0.84]])
        return Points("query", at, colour(answer), shape="star", size=13, edge="ink")

    def members(self, seated: Sequence[Member], tally: Tally, new: Member | None = None, has_say: bool = True) -> Plot:
        """The gallery of those who have voted, with a `new` member lit."""
        shown = with_new(seated, new)
        places = self.gallery.places(len(shown))
        tiles = {place: self._tile(shown[at], has_say or at < len(seated), -1) for at, place in places.items()}
        return self._gallery(dict(sorted(tiles.items())), places[len(shown) - 1] if new else -1, seated, tally)

    def answers(self, seated: Sequence[Member], tally: Tally, answers: Ints, lit: bool) -> Plot:
        """The gallery with a star for each member's answer to the query. The vote waits until all are asked."""
        first = enumerate(seated[: self.gallery.size])
        tiles = {at: self._tile(member, True, answers[at] if at < len(answers) else -1) for at, member in first}
        return self._gallery(tiles, len(answers) - 1 if lit else -1, () if lit else seated, tally)

    def _gallery(self, tiles: dict[int, Tile], lit: int, seated: Sequence[Member], tally: Tally) -> Plot:
        title = self.say("stage.members.weighted" if self.weighted else "stage.members")
        if not self.is_line:
            return self.gallery.plot(tiles, lit, title=title)
        marks = self.maps.small(self.maps.vote(tuple(seated)))
        if seated and self.is_roomy and len(self.samples.classes) == 2:
            plus = int(self.samples.classes[1] in ("1", "+1"))
            sums = [num(value, 2) for value in (tally.votes[:, plus] - tally.votes[:, 1 - plus]).tolist()]
            marks.append(Labels("sums", self.maps.unit(self.plane.xy), sums, bold=True))
            classes = self.samples.classes
            title += " · " + self.say("stage.sum", plus=classes[plus], minus=classes[1 - plus])
        return self.gallery.plot(tiles, lit, Tile(self.say("stage.vote"), marks, "ink"), title)
