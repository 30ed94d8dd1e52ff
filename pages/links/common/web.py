"""What the link lessons share: settings, the stage, figures as a book prints them, rankings and exercise graphs."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from dm_core.links.flow import SHOWN_ROUNDS
from dm_core.steps import Bools, Floats, Ints
from dm_viz.data.kinds import Graph
from dm_viz.lesson.exercises import lettered
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Number, Whole
from dm_viz.text import tex
from dm_viz.text.numbers import fixed
from dm_viz.text.words import Words
from dm_viz.views.chart import Progress, round_name
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import STRIP, Box, Plot, Sheet
from dm_viz.views.shapes import circles, clipped

MAX_ROUNDS = Whole("max_rounds", 1000, 1, 1000, where="folded", span=(1, 100, 1))
TOLERANCE = Number("tolerance", 1e-8, 1e-12, 0.1, where="folded", stops=(1e-12, 1e-8, 1e-6, 1e-4, 0.001, 0.01, 0.1))
GRAPH = Box(0, 0, 412, 430)
BESIDE = Box(416, 0, 244, 430)
SCORES, SETTLING = STRIP._replace(width=GRAPH.width), STRIP._replace(x=BESIDE.x, width=BESIDE.width)
ROWS = 9
"""Of a table in the side column, under a sentence and a formula."""


def link_matrix(links: Ints, n: int) -> Floats:
    """(n, n) with a 1 where the row's page links to the column's. For small graphs only."""
    matrix = np.zeros((n, n))
    matrix[links[:, 0], links[:, 1]] = 1
    return matrix


def fractions(values: Floats, common: bool = False) -> list[str] | None:
    """The values as fractions, if they all are, with a small `common` denominator or in their lowest terms."""
    near = [Fraction(value).limit_denominator(4500) for value in values.tolist()]
    bottom = math.lcm(*(fraction.denominator for fraction in near))
    if bottom > 4500 or any(abs(fraction - value) > 1e-13 for fraction, value in zip(near, values, strict=True)):
        return None
    return [f"{f * bottom}/{bottom}" if common and f.denominator > 1 else str(f) for f in near]


def decimals(values: Floats) -> list[str]:
    """To three places, or more if all the values are small. Counts stay whole."""
    top = float(values.max(initial=0))
    places = min(7, 2 - math.floor(math.log10(top))) if 1e-9 < top < 0.05 else 3 * bool((values % 1).any())
    return [fixed(value, places) for value in values.tolist()]


def term(value: float) -> str:
    """A number in a formula: a short fraction, or four decimals."""
    return tex.ratio(value, 4, 300) if value > 1e-6 else tex.n(value)


class Pages:
    """The pages as the reader sees them, and tables of their scores."""

    def __init__(self, job: Job) -> None:
        self.say, self.graph, self.n = job.words, job.graph, len(job.graph.names)

    def name(self, page: int, width: float = 170) -> str:
        return clipped(self.graph.shown(self.graph.names[page]), width)

    def names(self, pages: Ints) -> list[str]:
        return [self.name(page) for page in pages.tolist()]

    def leaders(self, scores: Floats) -> list[str]:
        """The pages with the greatest score, as far as iterating can tell them apart."""
        return self.names(np.flatnonzero(scores > scores.max() * (1 - 1e-6)))

    def by_name(self, scores: Floats) -> dict[str, float]:
        return dict(zip(self.graph.names, scores.tolist(), strict=True))

    def more(self, shown: int, count: int) -> str:
        return self.say("web.more", shown=shown, count=count) * (shown < count)

    def table(
        self, pages: Ints, by: Floats, columns: Mapping[str, Floats], common: bool = False, rows: int = ROWS
    ) -> Grid:
        """Columns (n,) for some pages: all of them in order, or else those that are greatest `by` a score."""
        fits = len(pages) <= rows + 1  # a whole table needs no footnote
        shown = pages if fits else pages[best(by[pages], rows)]
        texts = [(fits and fractions(c[shown], common)) or decimals(c[shown]) for c in columns.values()]
        cells: list[list[Entry]] = [
            [self.name(page, 90 if len(columns) > 3 else 160), *row]
            for page, *row in zip(shown.tolist(), *texts, strict=True)
        ]
        return Grid([self.say("web.page"), *columns], cells, foot=self.more(len(shown), len(pages)))

    def ranking(
        self,
        id: str,
        box: Box,
        title: str,
        scores: Floats,
        links: Mapping[str, Ints],
        most: int,
        among: Bools | bool = True,
    ) -> Sheet:
        """The best pages, with their numbers of links."""
        top = best(np.where(among, scores, -1), most)
        top = top[np.broadcast_to(among, scores.shape)[top]]
        rows: list[list[Entry]] = [
            [self.name(page, 100), *(int(column[page]) for column in links.values()), Cell(text, bold=True)]
            for page, text in zip(top.tolist(), decimals(scores[top]), strict=True)
        ]
        return Sheet(id, box, Grid([self.say("web.page"), *links, self.say("web.score")], rows), title)


def best(scores: Floats, most: int) -> Ints:
    """The positions of the greatest scores, in falling order. Those equal but for rounding error keep their order."""
    scores = scores.round(13)
    contenders = np.flatnonzero(scores >= np.partition(scores, -min(most, len(scores)))[-min(most, len(scores))])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:most]]


class History:
    """Scores by round, and how fast they settle. The first rounds have the charts to themselves until they are past."""

    def __init__(
        self, say: Words, rounds: Sequence[int], series: Mapping[str, Floats], changes: Mapping[int, float]
    ) -> None:
        self.say, self.rounds, self.series, self.changes = say, np.array(rounds), series, changes
        self._charts: dict[bool, tuple[Progress, Progress]] = {}

    def plots(self, upto: int) -> tuple[Plot, Plot]:
        is_early = upto <= SHOWN_ROUNDS
        if is_early not in self._charts:
            last = SHOWN_ROUNDS if is_early else math.inf
            self._charts[is_early] = self._scores(last), self._settling(last)
        scores, settling = self._charts[is_early]
        return scores.plot(upto), settling.plot(upto)

    def _scores(self, last: float) -> Progress:
        shown = self.rounds <= last
        series = {name: y[shown] for name, y in self.series.items()}
        title = self.say("history")
        return Progress(title, self.rounds[shown], series, SCORES, latest=False, name_x=round_name(self.say))

    def _settling(self, last: float) -> Progress:
        """In decimal places, as the change falls by a steady factor. A float has no more than 16."""
        places = {t: -math.log10(max(change, 1e-16)) for t, change in self.changes.items() if t <= last}
        title, y = self.say("web.settling"), list(places.values())
        return Progress(title, list(places), y, SETTLING, latest=False, id="settling", name_x=round_name(self.say))


def draw_graph(rng: np.random.Generator, degrees: Sequence[int]) -> Graph:
    """Pages in a circle, with these numbers of links out in some order."""
    n = len(degrees)
    links = [
        (page, (page + 1 + step) % n)
        for page, degree in enumerate(rng.permutation(degrees))
        for step in rng.permutation(n - 1)[:degree]
    ]
    places = 0.5 + circles((0, 0), 0.46, n)[:n, ::-1] * (1, -1)
    return Graph(lettered(n), np.array(sorted(links), dtype=np.intp), places)
