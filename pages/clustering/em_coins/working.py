"""EM with coins in words and formulas."""

from collections.abc import Sequence

from dm_core.clustering.em_coins import Coins, Estimated, Expected, Guess, Maximised, Mixed, Started, Weighed
from dm_core.steps import Floats, Step
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, percent
from dm_viz.views.grid import Entry, Grid

from .settings import TOLERANCE, UPDATE_MIX

COINS = ("A", "B")
SHARE = r"\gamma_A = \frac{\pi\, p^h (1 - p)^t}{\pi\, p^h (1 - p)^t + (1 - \pi)\, q^h (1 - q)^t}"


def named(coins: Coins) -> dict[str, float]:
    return {"mix": coins.mix, "p": coins.p, "q": coins.q}


class Working:
    def __init__(self, job: Job, steps: Sequence[Step], counts: Floats) -> None:
        self.job, self.say, self.counts, self.names = job, job.words, counts, job.samples.names
        self.expected = {step.round: step for step in steps if isinstance(step, Expected)}
        self.fits = [
            step for step in steps if isinstance(step, Started | Maximised) and (step.round or step is steps[0])
        ]
        self.rounds = self.fits[-1].round

    def totals(self, step: Guess) -> Floats | None:
        """Each coin's expected heads and tails, once the E-step is done."""
        if isinstance(step, Maximised):
            return step.totals
        return None if isinstance(step, Started | Weighed) else self.expected[step.round].totals

    def explain(self, step: Step) -> Explanation:
        say = self.say
        heading = say(f"heading.{step.kind}", t=step.round, coin=COINS[getattr(step, "coin", 0)])
        match step:
            case Started():
                likelihood = r"\ln L = \sum \ln[\pi\, p^h (1 - p)^t + (1 - \pi)\, q^h (1 - q)^t]"
                text = say.sentences(say("started"), say("started.guess", **named(step.coins)))
                return Explanation(heading, text, [f"{likelihood} = {tex.n(step.likelihood)}"])
            case Weighed():
                return Explanation(heading, *self._weighed(step))
            case Expected():
                terms = [
                    rf"{tex.n(share)} \times {tex.n(h)}"
                    for share, h in zip(step.shares[:7, 0], self.counts[:7, 0], strict=True)
                ]
                added = tex.total(terms) if len(terms) <= 6 else tex.total([*terms[:3], r"\cdots"])
                return Explanation(
                    heading, say("expected"), [SHARE, rf"H_A = \sum \gamma_A h = {added} = {tex.n(step.totals[0, 0])}"]
                )
            case Estimated():
                coin, chance = COINS[step.coin], (step.coins.p, step.coins.q)[step.coin]
                if not step.heads + step.tails:
                    return Explanation(heading, say("estimated.unused", coin=coin))
                text = say("estimated", coin=coin, heads=step.heads, tails=step.tails, old=step.previous, new=chance)
                return Explanation(heading, text, [_ratio(step.coin, step.heads, step.tails, chance)])
            case Mixed():
                return Explanation(heading, say("mixed", mass=step.mass, n=len(self.counts)), [self._mix(step)])
        assert isinstance(step, Maximised)
        text = say(step.kind, t=self.rounds, gain=step.gain, tolerance=self.job[TOLERANCE], **named(step.coins))
        formulas = [
            _ratio(j, heads, tails, chance)
            for j, ((heads, tails), chance) in enumerate(zip(step.totals, (step.coins.p, step.coins.q), strict=True))
            if heads + tails
        ]
        formulas += [self._mix(step)] * self.job[UPDATE_MIX]
        return Explanation(heading, text, formulas, self._history(step.round or self.rounds))

    def _weighed(self, step: Weighed) -> tuple[str, list[str]]:
        (heads, tails), coins, shares = self.counts[step.row], step.coins, step.shares[step.row]
        products = [
            rf"{coin}:\ {tex.n(weight)} \times {tex.term(chance)}^{{{tex.n(heads)}}}"
            + rf" \times {tex.term(1 - chance)}^{{{tex.n(tails)}}}"
            + (f" = {tex.n(joint, 4)}" if joint > 1e-12 else r" \approx 0")
            for coin, weight, chance, joint in zip(
                COINS, (coins.mix, 1 - coins.mix), (coins.p, coins.q), step.joint, strict=True
            )
        ]
        first, second = (tex.n(joint, 4) for joint in step.joint)
        fraction = f"{tex.frac(first, f'{first} + {second}')} = " if step.joint.max() > 1e-12 else ""
        facts = {"name": self.names[step.row], "heads": int(heads), "tails": int(tails)}
        text = self.say("weighed", first=percent(shares[0]), second=percent(shares[1]), **facts)
        return text, [SHARE, *products, rf"\gamma_A = {fraction}{tex.n(shares[0])}"]

    def _mix(self, step: Guess) -> str:
        n = len(self.counts)
        return rf"\pi = \frac{{\sum \gamma_A}}{{n}} = {tex.frac(step.coins.mix * n, n)} = {tex.n(step.coins.mix, 4)}"

    def _history(self, t: int) -> Grid:
        """The start and the last few rounds."""
        past = [fit for fit in self.fits if fit.round <= t]
        rows: list[list[Entry]] = [
            [
                fit.round or self.say("heading.started"),
                *(fixed(value, 4) for value in (*named(fit.coins).values(), fit.likelihood)),
            ]
            for fit in [past[0], *past[1:][-3:]]
        ]
        return Grid([self.say("column.round"), "π", "p", "q", "ln L"], rows, lit=[len(rows) - 1])


def _ratio(coin: int, heads: float, tails: float, chance: float) -> str:
    name, numbers = COINS[coin], tex.frac(heads, f"{tex.n(heads)} + {tex.n(tails)}")
    return rf"{'pq'[coin]} = \frac{{H_{name}}}{{H_{name} + T_{name}}} = {numbers} = {tex.n(chance, 4)}"
