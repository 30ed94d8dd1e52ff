"""EM with coins: a ledger that splits each row's tosses between the coins, and the climb up the likelihood."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from dm_core.clustering.em_coins import Estimated, Guess, Maximised, Started, Weighed, landscape
from dm_core.steps import Floats, Step
from dm_viz.lesson.results import Rows, by_row, figures
from dm_viz.lesson.view import View
from dm_viz.text.numbers import fixed, num, point
from dm_viz.views.chart import Progress, round_name
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import Areas, Axis, Box, Labels, Lines, Mark, Panel, Plot, Points
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import boxes, clipped

from ..common.soft import leaders
from .questions import Questions
from .settings import UPDATE_MIX, counts
from .working import COINS, Working

LEDGER, MAP = Box(0, 0, 660, 300), Box(0, 304, 290, 246)
ESTIMATES, LIKELIHOOD = Box(300, 304, 360, 128), Box(300, 434, 360, 116)
LINES = 10
DRAWN = 12
"""Up to this many tosses in a row are drawn as coins."""
BAR = (268, 408)
COLUMNS = np.array([478, 598])
"""Where each coin's credits are centred."""
VARIED = 100
"""With more different rows than this, the map is drawn once, for the final π."""


class Chances(Mesh):
    """A grid over all pairs of chances, closer near 0 and 1, where the likelihood is steepest."""

    def __init__(self) -> None:
        self.x = self.y = 0.5 - 0.499 * np.cos(np.linspace(0, np.pi, 45))
        self._across, self._up = np.meshgrid(self.x, self.y)


class CoinsView(View[Guess]):
    def set_up(self) -> None:
        self.counts, self.names = counts(self.job), self.job.samples.names
        self.fits = [self.steps[0], *(step for step in self.steps if isinstance(step, Maximised) and step.round)]
        fits = [step for step in self.fits if isinstance(step, Started | Maximised)]
        rounds, self.likelihood = [fit.round for fit in fits], fits[-1].likelihood
        self.path = np.array([(fit.coins.p, fit.coins.q, fit.coins.mix) for fit in fits])
        series = dict(zip(("p", "q", "π")[: 2 + self.job[UPDATE_MIX]], self.path.T, strict=False))
        chart = partial(Progress, from_zero=False, name_x=round_name(self.say))
        self.charts = (
            chart(self.say("estimates"), rounds, series, ESTIMATES, id="estimates"),
            chart(self.say("likelihood"), rounds, [fit.likelihood for fit in fits], LIKELIHOOD),
        )
        self.working: Working = Working(self.job, self.steps, self.counts)
        self.questions = Questions(self.working)
        self.shown = min(LINES, len(self.counts))
        self.pitch = min(36, 190 / self.shown)
        self.y = 46 + self.pitch * (np.arange(self.shown) + 0.5)
        self.tosses = self._tosses()
        self.is_varied = len(np.unique(self.counts, axis=0)) > VARIED
        self._hills: dict[float, list[Areas]] = {}

    def picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Guess)
        done = sum(self.index[fit] <= self.index[step] for fit in self.fits)
        charts = (chart.plot(self.fits[done - 1].round) for chart in self.charts)
        return self._ledger(step), self._map(step, done), *charts

    def _tosses(self) -> list[Mark]:
        """The table's headings, and each row's name and tosses, heads first."""
        say, places, heads, notes = self.say, [], [], []
        for y, (up, down) in zip(self.y, self.counts.astype(int).tolist(), strict=False):
            drawn = up + down if up + down <= DRAWN else 0
            places += [(160 + min(18.5, 175 / drawn) * (at + 0.5 - drawn / 2), y) for at in range(drawn)]
            heads += [at < up for at in range(drawn)]
            notes.append("" if drawn else say("pair", heads=up, tails=down))
        xy, is_head = np.reshape(places, (-1, 2)), np.array(heads, dtype=bool)
        titles = [say("column.tosses"), say("column.shares"), *(say("column.credit", coin=coin) for coin in COINS)]
        names = [clipped(name, 52) for name in self.names[: self.shown]]
        return [
            Labels(
                "titles", _across([160, sum(BAR) / 2, *COLUMNS], 34), titles, ["soft", "soft", "c0", "c1"], bold=True
            ),
            Labels("names", _down(58, self.y), names, "soft", align="right"),
            Points("tosses", xy, np.where(is_head, "soft", "paper"), size=16, edge="soft"),
            Labels(
                "faces",
                xy,
                np.where(is_head, say("face.head"), say("face.tail")),
                np.where(is_head, "paper", "soft"),
                size=11,
            ),
            Labels("notes", _down(160, self.y), notes),
        ]

    def _ledger(self, step: Guess) -> Plot:
        say, y, half = self.say, self.y, min(11, self.pitch / 2 - 1.5)
        known = np.flatnonzero(step.shares[: self.shown].any(axis=1))
        shares, rows = step.shares[known], y[known]
        cut = BAR[0] + (BAR[1] - BAR[0]) * shares[:, 0]
        marks: list[Mark | None] = [self._lit(step), *self.tosses]
        marks += [
            Areas("slots", boxes(BAR[0], y - half, BAR[1], y + half), "panel"),
            Areas("first", boxes(BAR[0], rows - half, cut, rows + half), tint(colour(0), 0.45), glide=True),
            Areas("second", boxes(cut, rows - half, BAR[1], rows + half), tint(colour(1), 0.45), glide=True),
            Labels(
                "shares",
                _down(sum(BAR) / 2, rows),
                [f"A {a:.2f}      B {b:.2f}".replace(" ", "\u00a0") for a, b in shares],
            ),
            Lines("rule", np.array([(10, 240), (655, 240)]), "line"),
        ]
        for j, x in enumerate(COLUMNS):
            credits = [say("pair", heads=fixed(up, 2), tails=fixed(down, 2)) for up, down in step.credits[known, j]]
            marks.append(Labels(f"credits{j}", _down(x, rows), credits, colour(j)))
        totals = self.working.totals(step)
        sums = (
            ["", ""] if totals is None else [say("pair", heads=_short(up), tails=_short(down)) for up, down in totals]
        )
        coins = step.coins
        estimates = [f"π = {fixed(coins.mix)}", f"p = {fixed(coins.p)}", f"q = {fixed(coins.q)}"]
        n = len(self.counts)
        captions = [say("total.all", count=n) if n > self.shown else say("soft.sum"), say("now")]
        marks += [
            Labels("captions", _down(10, np.array([254, 283])), captions, "soft", align="left"),
            Labels("sums", _across(COLUMNS, 254), sums, ["c0", "c1"], bold=True),
            Labels(
                "estimates", _across([sum(BAR) / 2, *COLUMNS], 283), estimates, ["ink", "c0", "c1"], size=18, bold=True
            ),
        ]
        title = say("ledger.some", shown=self.shown, count=n) if n > self.shown else say("ledger")
        return Plot("ledger", LEDGER, marks, title=title)

    def _lit(self, step: Guess) -> Areas | None:
        if isinstance(step, Weighed):
            sides = 4, self.y[step.row] - self.pitch / 2, 658, self.y[step.row] + self.pitch / 2
        elif isinstance(step, Estimated):
            sides = COLUMNS[step.coin] - 60, 24, COLUMNS[step.coin] + 60, 298
        elif step.kind == "mixed":
            sides = BAR[0] - 6, 24, BAR[1] + 6, 298
        else:
            return None
        return Areas("lit", boxes(*sides, radius=5), "lit")

    def _map(self, step: Guess, done: int) -> Plot:
        """The likelihood of every p and q at this π, with the way that EM has come."""
        mix = round(self.model.coins.mix if self.is_varied else step.coins.mix, 2)
        if mix not in self._hills:
            mesh = Chances()
            heights = landscape(self.counts, mix, mesh.x)
            drops = (heights.max() - np.median(heights)) * np.array([1, 0.5, 0.25, 0.11, 0.04, 0.012])
            self._hills[mix] = mesh.bands(heights, (heights.max() - drops).tolist(), "accent", "hill", 0.11)
        here = np.array([[step.coins.p, step.coins.q]])
        stops = self.path[:done, :2]
        marks: list[Mark] = [
            *self._hills[mix],
            Lines("path", np.vstack([stops, here]), "ink"),
            Points("stops", stops, "ink", size=5, edge_width=0, hover=[point(stop) for stop in stops]),
            Points("here", here, "focus", size=12, edge="ink", glide=True, hover=[point(here[0])]),
        ]
        ticks = {at: num(at) for at in (0, 0.25, 0.5, 0.75, 1)}
        return Plot("map", MAP, marks, (Axis(0, 1, "p", ticks), Axis(0, 1, "q", ticks)), title=self.say("map", mix=mix))

    def result(self) -> Mapping[str, object]:
        coins, shares = self.model.coins, self.model.shares
        estimates = {"pi": coins.mix, "p": coins.p, "q": coins.q}
        return {"labels": leaders(shares), "responsibilities": shares, **estimates, "log_likelihood": self.likelihood}

    def tables(self) -> list[Rows]:
        coins, shares = self.model.coins, self.model.shares
        likelier = self.say("result.coin"), [COINS[j] for j in leaders(shares)]
        return [
            by_row(likelier, *zip((f"γ({coin})" for coin in COINS), shares.T, strict=True)),
            [["π", coins.mix], ["p", coins.p], ["q", coins.q], *figures(self.job, likelihood=self.likelihood).values],
        ]

    def scores(self) -> Mapping[str, str]:
        coins = self.model.coins
        return {"π, p, q": point([coins.mix, coins.p, coins.q]), self.say("likelihood"): num(self.likelihood)}


def _across(x: Sequence[float] | Floats, y: float) -> Floats:
    return np.column_stack([x, np.full(len(x), y)])


def _down(x: float, y: Floats) -> Floats:
    return np.column_stack([np.full(len(y), x), y])


def _short(count: float) -> str:
    return fixed(count, 2 if count < 100 else 0)
