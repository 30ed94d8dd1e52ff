"""EM with coins: a ledger that splits each row's tosses between the coins, and the climb up the likelihood."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from dm_core.clustering.em_coins import Estimated, Expected, Guess, Maximised, Mixed, Started, Weighed, landscape
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import fixed, num, point
from dm_viz.views.chart import Progress, round_name
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import Areas, Axis, Box, Labels, Lines, Mark, Panel, Plot, Points
from dm_viz.views.regions import Contours
from dm_viz.views.shapes import boxes, clipped, midpoints, spots

from .settings import UPDATE_MIX
from .view import COINS, CoinsView

LEDGER, MAP = Box(0, 0, 660, 300), Box(0, 304, 290, 246)
ESTIMATES, LIKELIHOOD = Box(300, 304, 360, 128), Box(300, 434, 360, 116)
LINES = 10
DRAWN = 12
"""Up to this many tosses in a row are drawn as coins."""
BAR = (268, 408)
COLUMNS = np.array([478, 598])
"""Where each coin's credits are centred."""
MIDDLE = sum(BAR) / 2
VARIED = 100
"""With more different rows than this, the map is drawn once, for the final π."""
CHANCES = 0.5 - 0.499 * np.cos(np.linspace(0, np.pi, 45))
"""The map's grid is closer near 0 and 1, where the likelihood is steepest."""


class CoinsPicture(Picture[CoinsView]):
    def set_up(self) -> None:
        say, fits, self.counts = self.say, self.view.fits, self.view.counts
        series = {"p": [fit.coins.p for fit in fits], "q": [fit.coins.q for fit in fits]}
        if self.job[UPDATE_MIX]:
            series["π"] = [fit.coins.mix for fit in fits]
        chart, rounds = partial(Progress, from_zero=False, name_x=round_name(say)), [fit.round for fit in fits]
        self.charts = (
            chart(say("estimates"), rounds, series, ESTIMATES, id="estimates"),
            chart(say("likelihood"), rounds, [fit.likelihood for fit in fits], LIKELIHOOD),
        )
        self.shown = min(LINES, len(self.counts))
        self.pitch = min(36, 190 / self.shown)
        self.y = midpoints(46, self.pitch, self.shown)
        self.tosses = self._tosses()
        self.is_varied = len(np.unique(self.counts, axis=0)) > VARIED
        self.hills = cache(self._hills)

    @for_step
    def started(self, step: Started) -> Sequence[Panel]:
        return self._panels(step, has_sums=False)

    @for_step
    def weighed(self, step: Weighed) -> Sequence[Panel]:
        y = self.y[step.row]
        return self._panels(step, _lit(4, y - self.pitch / 2, 658, y + self.pitch / 2), has_sums=False)

    @for_step
    def summed(self, step: Expected | Maximised) -> Sequence[Panel]:
        return self._panels(step)

    @for_step
    def estimated(self, step: Estimated) -> Sequence[Panel]:
        return self._panels(step, _lit(COLUMNS[step.coin] - 60, 24, COLUMNS[step.coin] + 60, 298))

    @for_step
    def mixed(self, step: Mixed) -> Sequence[Panel]:
        return self._panels(step, _lit(BAR[0] - 6, 24, BAR[1] + 6, 298))

    def _panels(self, step: Guess, lit: Areas | None = None, has_sums: bool = True) -> list[Panel]:
        n, done = len(self.counts), self.view.up_to(step, self.view.fits)
        title = self.say("ledger.some", shown=self.shown, count=n) if n > self.shown else self.say("ledger")
        marks = [lit, *self.tosses, *self._shares(step), *self._foot(step, has_sums)]
        ledger = Plot("ledger", LEDGER, marks, title=title)
        return [ledger, self._map(step, done), *(chart.plot(done[-1].round) for chart in self.charts)]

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
        faces = np.where(is_head, say("face.head"), say("face.tail"))
        return [
            Labels("titles", spots([160, MIDDLE, *COLUMNS], 34), titles, ["soft", "soft", "c0", "c1"], bold=True),
            Labels("names", spots(58, self.y), names, "soft", align="right"),
            Points("tosses", xy, np.where(is_head, "soft", "paper"), size=16, edge="soft"),
            Labels("faces", xy, faces, np.where(is_head, "paper", "soft"), size=11),
            Labels("notes", spots(160, self.y), notes),
        ]

    def _shares(self, step: Guess) -> list[Mark]:
        """Each row's bar and its credits, once they are known."""
        say, y, half = self.say, self.y, min(11, self.pitch / 2 - 1.5)
        known = np.flatnonzero(step.shares[: self.shown].any(axis=1))
        shares, rows = step.shares[known], y[known]
        cut = BAR[0] + (BAR[1] - BAR[0]) * shares[:, 0]
        figures = [f"A {a:.2f}      B {b:.2f}".replace(" ", "\u00a0") for a, b in shares]
        marks: list[Mark] = [
            Areas("slots", boxes(BAR[0], y - half, BAR[1], y + half), "panel"),
            Areas("first", boxes(BAR[0], rows - half, cut, rows + half), tint(colour(0), 0.45), glide=True),
            Areas("second", boxes(cut, rows - half, BAR[1], rows + half), tint(colour(1), 0.45), glide=True),
            Labels("shares", spots(MIDDLE, rows), figures),
            Lines("rule", np.array([(10, 240), (655, 240)]), "line"),
        ]
        for j, x in enumerate(COLUMNS):
            credits = [say("pair", heads=fixed(up, 2), tails=fixed(down, 2)) for up, down in step.credits[known, j]]
            marks.append(Labels(f"credits{j}", spots(x, rows), credits, colour(j)))
        return marks

    def _foot(self, step: Guess, has_sums: bool) -> list[Mark]:
        """The sums of the credits, and the estimates."""
        say, coins, n, sums = self.say, step.coins, len(self.counts), ["", ""]
        if has_sums:
            sums = [say("pair", heads=_short(up), tails=_short(down)) for up, down in step.credits.sum(axis=0)]
        estimates = [f"π = {fixed(coins.mix)}", f"p = {fixed(coins.p)}", f"q = {fixed(coins.q)}"]
        captions = [say("total.all", count=n) if n > self.shown else say("soft.sum"), say("now")]
        return [
            Labels("captions", spots(10, [254, 283]), captions, "soft", align="left"),
            Labels("sums", spots(COLUMNS, 254), sums, ["c0", "c1"], bold=True),
            Labels("estimates", spots([MIDDLE, *COLUMNS], 283), estimates, ["ink", "c0", "c1"], size=18, bold=True),
        ]

    def _map(self, step: Guess, done: Sequence[Guess]) -> Plot:
        """The likelihood of every p and q at this π, with the way that EM has come."""
        mix = round(self.view.model.coins.mix if self.is_varied else step.coins.mix, 2)
        here = np.array([[step.coins.p, step.coins.q]])
        stops = np.array([(fit.coins.p, fit.coins.q) for fit in done])
        marks: list[Mark] = [
            *self.hills(mix),
            Lines("path", np.vstack([stops, here]), "ink"),
            Points("stops", stops, "ink", size=5, edge_width=0, hover=[point(stop) for stop in stops]),
            Points("here", here, "focus", size=12, edge="ink", glide=True, hover=[point(here[0])]),
        ]
        ticks = {at: num(at) for at in (0, 0.25, 0.5, 0.75, 1)}
        return Plot("map", MAP, marks, (Axis(0, 1, "p", ticks), Axis(0, 1, "q", ticks)), title=self.say("map", mix=mix))

    def _hills(self, mix: float) -> list[Areas]:
        heights = landscape(self.counts, mix, CHANCES)
        drops = (heights.max() - np.median(heights)) * np.array([1, 0.5, 0.25, 0.11, 0.04, 0.012])
        return Contours(CHANCES, CHANCES).bands(heights, (heights.max() - drops).tolist(), "accent", "hill", 0.11)


def _lit(left: float, top: float, right: float, bottom: float) -> Areas:
    return Areas("lit", boxes(left, top, right, bottom, radius=5), "lit")


def _short(count: float) -> str:
    return fixed(count, 2 if count < 100 else 0)
