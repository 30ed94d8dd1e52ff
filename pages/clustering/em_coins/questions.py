"""What the coin lesson asks, and its statement as an exam problem."""

from functools import cached_property

import numpy as np

from dm_core.clustering.em_coins import Coins, Estimated, Expected, Guess, Maximised, Mixed, Weighed
from dm_core.steps import Floats, Step
from dm_viz.lesson.arithmetic import compared, drifted, outcomes, shares_of
from dm_viz.lesson.blanks import Row, blanks
from dm_viz.lesson.hand import PLAIN, SETTLED, Hand
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Blank, Question
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import num

from ..common.questions import long_run
from ..common.soft import WORKED
from .settings import UPDATE_MIX
from .working import COINS, Working, named

LONGEST = 20
"""The player asks about a row of up to this many tosses."""
CHARTS = ("estimates", "progress")
"""Their axes end at the estimates that are still to come."""


class Questions:
    def __init__(self, working: Working) -> None:
        self.working, self.job, self.say = working, working.job, working.say
        self.counts, self.rounds, self.start = working.counts, working.rounds, working.fits[0].coins
        self.is_few = len(self.counts) <= WORKED

    def statement(self) -> Explanation:
        say = self.say
        task = say("statement", t=self.rounds, **{name: num(value, 4) for name, value in named(self.start).items()})
        rule = say("statement.update" if self.job[UPDATE_MIX] else "statement.keep")
        text = say.sentences(say("started"), task, rule, long_run(say, self.rounds), say("tables.small"))
        return Explanation(say("title"), text)

    def ask(self, step: Step) -> Question | None:
        say, t = self.say, step.round
        is_tabled = len(self.counts) <= BY_HAND and t <= MOST_ROUNDS
        is_one_by_one = self.is_few and (t or self.rounds) <= FIRST_ROUNDS
        match step:
            case Weighed() if self.counts[step.row].sum() <= LONGEST:
                return self._one_row(step)
            case Expected() if is_tabled:
                worked = drifted(self._by_hand[t - 1][0], t)
                rows = [(name, self._share(step, i, worked[:, i])) for i, name in enumerate(self.working.names)]
                head = [say("column.row"), "γ(A)"]
                return Question(say("ask.expected", t=t), rows, say("hint.shares"), head=head, use="sheet")
            case Estimated() if step.heads + step.tails:
                return self._chance(step)
            case Mixed() if self.is_few:
                blank = Blank(step.coins.mix, worked=self._by_hand[t - 1][1][:, 0])
                prompt = say.sentences(say("ask.mixed", t=t), self._given(step, 0))
                return Question(prompt, [["π", blank]], say("hint.mix"), hide=CHARTS)
            case Maximised() if is_tabled and not is_one_by_one and t < self.rounds:
                return self._estimates(step)
        return None

    def _one_row(self, step: Weighed) -> Question:
        say, hand, (heads, tails) = self.say, Hand(), self.counts[step.row].astype(int).tolist()
        worked = _shares(hand, self.counts[[step.row]], hand.copy(_figures(step.coins)))[:, 0]
        prompt = say("ask.weighed", name=self.working.names[step.row], heads=heads, tails=tails, **named(step.coins))
        row: Row = ["γ(A)", self._share(step, step.row, worked, step.joint[0])]
        return Question(say.sentences(prompt, say("tables.small")), [row], say("hint.shares"), use="quiz")

    def _share(self, step: Guess, row: int, worked: Floats, joint: float = np.nan) -> Blank:
        (first, second), mix = step.shares[row], step.coins.mix
        without = first * (1 - mix) / (first * (1 - mix) + second * mix or 1)
        return Blank(first, slips={"no-mix": without, "unnormalised": joint}, worked=worked)

    def _given(self, step: Guess, coin: int) -> str:
        """The picture has the shares to two decimals only."""
        listed = self.say("list.comma").join(num(round(share, 3)) for share in step.shares[:, coin])
        return self.say("ask.shares", coin=COINS[coin], shares=listed)

    def _chance(self, step: Estimated) -> Question:
        say, j, own = self.say, step.coin, self.counts[step.shares.argmax(axis=1) == step.coin]
        slips = {"all-tosses": step.heads / self.counts.sum()}
        if len(own):
            slips["hard"] = own[:, 0].sum() / own.sum()
        if self.is_few:
            given, worked = self._given(step, j), self._by_hand[step.round - 1][1][:, 1 + j]
        else:
            given = say("ask.credited", heads=step.heads, tails=step.tails)
            worked = _ratio(Hand().copy([step.heads, step.tails]))
        row: Row = ["pq"[j], Blank((step.coins.p, step.coins.q)[j], slips=slips, worked=worked)]
        prompt = say.sentences(say("ask.estimated", t=step.round, coin=COINS[j]), given)
        return Question(prompt, [row], say("hint.estimate"), use="both" if self.is_few else "quiz", hide=CHARTS)

    def _estimates(self, step: Maximised) -> Question:
        """Those of a round, or the result."""
        say, exact, history = self.say, _figures(step.coins), [estimates for _, estimates in self._by_hand]
        worked = history[step.round - 1] if step.round else outcomes(history, exact)
        rows = list(zip("πpq", blanks(exact, worked), strict=True))
        hint = say("hint.estimate")
        if self.job[UPDATE_MIX]:
            hint = say.sentences(say("hint.mix"), hint)
        else:
            del rows[0]
        prompt = say("ask.maximised", t=step.round) if step.round else say("ask.result", t=self.rounds)
        return Question(prompt, rows, hint, use="sheet", is_result=not step.round)

    @cached_property
    def _by_hand(self) -> list[tuple[Floats, Floats]]:
        """Coin A's shares (students, n) and the new π, p and q (students, 3) in each round."""
        hand, done = Hand(), []
        estimates = hand.copy(_figures(self.start))
        for _ in hand.rounds(min(self.rounds, SETTLED)):
            shares = _shares(hand, self.counts, estimates)
            credits = hand.write(np.stack([shares, 1 - shares], axis=1)[..., None] * self.counts).sum(axis=2)
            mix = shares.mean(axis=1) if self.job[UPDATE_MIX] else estimates[:, 0]
            estimates = hand.write(np.column_stack([mix, _ratio(credits)]))
            done.append((shares, estimates))
        return done


def _figures(coins: Coins) -> Floats:
    return np.array([coins.mix, coins.p, coins.q])


def _shares(hand: Hand, counts: Floats, estimates: Floats) -> Floats:
    """Each power is written down, then their product, then that times the chance of the coin."""
    up, down = (np.log(chances.clip(np.finfo(float).tiny))[:, None] for chances in (estimates, 1 - estimates))
    heads = compared(hand, counts[:, [0]] * up[..., 1:], PLAIN // 4)
    tails = compared(hand, counts[:, [1]] * down[..., 1:], PLAIN // 4)
    picked = np.stack([up[..., 0], down[..., 0]], axis=-1)
    return shares_of(hand, compared(hand, heads + tails, PLAIN // 2) + picked)[..., 0]


def _ratio(credits: Floats) -> Floats:
    """The heads' share of the heads and tails (…, 2). A student who credits a coin with none has no result."""
    tosses = credits.sum(axis=-1)
    return np.where(tosses > 0, credits[..., 0] / tosses.clip(1e-300), np.nan)
