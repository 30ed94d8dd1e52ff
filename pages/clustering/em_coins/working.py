"""EM with coins in words and formulas."""

from dataclasses import asdict, astuple

from dm_core.clustering.em_coins import Estimated, Expected, Guess, Maximised, Mixed, Started, Weighed
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, percent
from dm_viz.views.grid import Entry, Grid

from .settings import TOLERANCE, UPDATE_MIX
from .view import COINS, CoinsView

SHARE = r"\gamma_A = \frac{\pi\, p^h (1 - p)^t}{\pi\, p^h (1 - p)^t + (1 - \pi)\, q^h (1 - q)^t}"
LIKELIHOOD = r"\ln L = \sum \ln[\pi\, p^h (1 - p)^t + (1 - \pi)\, q^h (1 - q)^t]"


class CoinsWorking(Working[CoinsView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        text = self.say.sentences(self.say("started"), self.say("started.guess", **asdict(step.coins)))
        return Explanation(self.heading(step), text, [f"{LIKELIHOOD} = {tex.n(step.likelihood)}"])

    @for_step
    def weighed(self, step: Weighed) -> Explanation:
        (heads, tails), coins, shares = self.view.counts[step.row], step.coins, step.shares[step.row]
        formulas = [SHARE]
        for j, weight in enumerate((coins.mix, 1 - coins.mix)):
            up, down = tex.term(coins.chance(j)), tex.term(1 - coins.chance(j))
            product = rf"{tex.n(weight)} \times {up}^{{{tex.n(heads)}}} \times {down}^{{{tex.n(tails)}}}"
            result = f"= {tex.n(step.joint[j], 4)}" if step.joint[j] > 1e-12 else r"\approx 0"
            formulas.append(rf"{COINS[j]}:\ {product} {result}")
        first, second = (tex.n(joint, 4) for joint in step.joint)
        fraction = f"{tex.frac(first, f'{first} + {second}')} = " if step.joint.max() > 1e-12 else ""
        facts = {"name": self.names[step.row], "heads": int(heads), "tails": int(tails)}
        text = self.say("weighed", first=percent(shares[0]), second=percent(shares[1]), **facts)
        return Explanation(self.heading(step), text, [*formulas, rf"\gamma_A = {fraction}{tex.n(shares[0])}"])

    @for_step
    def expected(self, step: Expected) -> Explanation:
        pairs = zip(step.shares[:7, 0], self.view.counts[:7, 0], strict=True)
        terms = [rf"{tex.n(share)} \times {tex.n(heads)}" for share, heads in pairs]
        added = tex.total(terms if len(terms) <= 6 else [*terms[:3], r"\cdots"])
        formula = rf"H_A = \sum \gamma_A h = {added} = {tex.n(step.totals[0, 0])}"
        return Explanation(self.heading(step), self.say("expected"), [SHARE, formula])

    @for_step
    def estimated(self, step: Estimated) -> Explanation:
        coin, chance = COINS[step.coin], step.coins.chance(step.coin)
        heading = self.heading(step, coin=coin)
        if not step.heads + step.tails:
            return Explanation(heading, self.say("estimated.unused", coin=coin))
        text = self.say("estimated", coin=coin, heads=step.heads, tails=step.tails, old=step.previous, new=chance)
        return Explanation(heading, text, [_ratio(step.coin, step.heads, step.tails, chance)])

    @for_step
    def mixed(self, step: Mixed) -> Explanation:
        return Explanation(self.heading(step), self.say("mixed", mass=step.mass, n=len(self.names)), [self._mix(step)])

    @for_step
    def maximised(self, step: Maximised) -> Explanation:
        coins = step.coins
        text = self.say(step.kind, t=self.view.rounds, gain=step.gain, tolerance=self.job[TOLERANCE], **asdict(coins))
        formulas = [_ratio(j, up, down, coins.chance(j)) for j, (up, down) in enumerate(step.totals) if up + down]
        if self.job[UPDATE_MIX]:
            formulas.append(self._mix(step))
        return Explanation(self.heading(step), text, formulas, self._history(step))

    def _mix(self, step: Guess) -> str:
        n = len(self.names)
        return rf"\pi = \frac{{\sum \gamma_A}}{{n}} = {tex.frac(step.coins.mix * n, n)} = {tex.n(step.coins.mix, 4)}"

    def _history(self, step: Maximised) -> Grid:
        """The start and the last few rounds."""
        start, *later = self.view.up_to(step, self.view.fits)
        rows: list[list[Entry]] = []
        for fit in [start, *later[-3:]]:
            figures = (fixed(value, 4) for value in (*astuple(fit.coins), fit.likelihood))
            rows.append([fit.round or self.say("heading.started"), *figures])
        return Grid([self.say("column.round"), "π", "p", "q", "ln L"], rows, lit=[len(rows) - 1])


def _ratio(coin: int, heads: float, tails: float, chance: float) -> str:
    name, numbers = COINS[coin], tex.frac(heads, f"{tex.n(heads)} + {tex.n(tails)}")
    return rf"{'pq'[coin]} = \frac{{H_{name}}}{{H_{name} + T_{name}}} = {numbers} = {tex.n(chance, 4)}"
