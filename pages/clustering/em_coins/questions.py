"""What the coin lesson asks, and its statement as an exam problem."""

from dataclasses import asdict, astuple
from functools import cached_property

import numpy as np

from dm_core.clustering.em_coins import Estimated, Expected, Guess, Maximised, Mixed, Weighed
from dm_core.steps import Floats
from dm_viz.lesson.arithmetic import compared, drifted, outcomes, shares_of
from dm_viz.lesson.blanks import blanks
from dm_viz.lesson.hand import PLAIN, SETTLED, Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Blank, Question, Row
from dm_viz.spec.sizes import ONE_BY_ONE
from dm_viz.text.numbers import num

from ..common.questions import in_order, long_run
from .settings import UPDATE_MIX
from .view import COINS, CoinsView

LONGEST = 20
"""The player asks about a row of up to this many tosses."""
CHARTS = ("estimates", "progress")
"""Their axes end at the estimates that are still to come."""


class CoinsQuestions(Questions[CoinsView]):
    def set_up(self) -> None:
        self.counts, self.rounds, self.start = self.view.counts, self.view.rounds, self.view.fits[0].coins
        self.is_few = len(self.counts) <= ONE_BY_ONE

    def statement(self) -> Explanation:
        say = self.say
        task = say("statement", t=self.rounds, **{name: num(value, 4) for name, value in asdict(self.start).items()})
        rule = say("statement.update" if self.job[UPDATE_MIX] else "statement.keep")
        return self.pose(say("started"), task, rule, long_run(say, self.rounds), say("tables.small"))

    @for_step
    def weighed(self, step: Weighed) -> Question | None:
        say, hand, (heads, tails) = self.say, Hand(), self.counts[step.row].astype(int).tolist()
        if heads + tails > LONGEST:
            return None
        worked = _shares(hand, self.counts[[step.row]], hand.copy(astuple(step.coins)))[:, 0]
        prompt = say("ask.weighed", name=self.names[step.row], heads=heads, tails=tails, **asdict(step.coins))
        row: Row = ["γ(A)", self._share(step, step.row, worked, step.joint[0])]
        return Question(say.sentences(prompt, say("tables.small")), [row], say("hint.shares"), use="quiz")

    @for_step
    def expected(self, step: Expected) -> Question | None:
        say, t = self.say, step.round
        if not self.has_tables or t > MOST_ROUNDS:
            return None
        worked = drifted(self._by_hand[t - 1][0], t)
        rows = [(name, self._share(step, i, worked[:, i])) for i, name in enumerate(self.names)]
        head = [say("column.row"), "γ(A)"]
        return Question(say("ask.expected", t=t), rows, say("hint.shares"), head=head, use="sheet")

    @for_step
    def estimated(self, step: Estimated) -> Question | None:
        if not step.heads + step.tails:
            return None
        say, j, own = self.say, step.coin, self.counts[step.shares.argmax(axis=1) == step.coin]
        slips = {"all-tosses": step.heads / self.counts.sum()}
        if len(own):
            slips["hard"] = own[:, 0].sum() / own.sum()
        if self.is_few:
            given, worked = self._given(step, j), self._by_hand[step.round - 1][1][:, 1 + j]
        else:
            given = say("ask.credited", heads=step.heads, tails=step.tails)
            worked = _ratio(Hand().copy([step.heads, step.tails]))
        row: Row = ["pq"[j], Blank(step.coins.chance(j), slips=slips, worked=worked)]
        prompt = say.sentences(say("ask.estimated", t=step.round, coin=COINS[j]), given)
        return Question(prompt, [row], say("hint.estimate"), use="both" if self.is_few else "quiz", hide=CHARTS)

    @for_step
    def mixed(self, step: Mixed) -> Question | None:
        if not self.is_few:
            return None
        blank = Blank(step.coins.mix, worked=self._by_hand[step.round - 1][1][:, 0])
        prompt = self.say.sentences(self.say("ask.mixed", t=step.round), self._given(step, 0))
        return Question(prompt, [["π", blank]], self.say("hint.mix"), hide=CHARTS)

    @for_step
    def maximised(self, step: Maximised) -> Question | None:
        """The estimates of a round, or the result."""
        is_one_by_one = self.is_few and (step.round or self.rounds) <= FIRST_ROUNDS
        if not self.has_tables or is_one_by_one or step.round > MOST_ROUNDS or step.round == self.rounds:
            return None
        say, exact, history = self.say, np.array(astuple(step.coins)), [estimates for _, estimates in self._by_hand]
        worked = history[step.round - 1] if step.round else outcomes(history, exact)
        rows = list(zip("πpq", blanks(exact, worked), strict=True))
        hint = say("hint.estimate")
        if self.job[UPDATE_MIX]:
            hint = say.sentences(say("hint.mix"), hint)
        else:
            del rows[0]
        prompt = say("ask.maximised", t=step.round) if step.round else say("ask.result", t=self.rounds)
        return Question(prompt, rows, hint, use="sheet", is_result=not step.round)

    def _share(self, step: Guess, row: int, worked: Floats, joint: float = np.nan) -> Blank:
        (first, second), mix = step.shares[row], step.coins.mix
        without = first * (1 - mix) / (first * (1 - mix) + second * mix or 1)
        return Blank(first, slips={"no-mix": without, "unnormalised": joint}, worked=worked)

    def _given(self, step: Guess, coin: int) -> str:
        """The picture has the shares to two decimals only."""
        return self.say("ask.shares", coin=COINS[coin], shares=in_order(self.say, step.shares[:, coin].round(3)))

    @cached_property
    def _by_hand(self) -> list[tuple[Floats, Floats]]:
        """Coin A's shares (students, n) and the new π, p and q (students, 3) in each round."""
        hand, done = Hand(), []
        estimates = hand.copy(astuple(self.start))
        for _ in hand.rounds(min(self.rounds, SETTLED)):
            shares = _shares(hand, self.counts, estimates)
            credits = hand.write(np.stack([shares, 1 - shares], axis=1)[..., None] * self.counts).sum(axis=2)
            mix = shares.mean(axis=1) if self.job[UPDATE_MIX] else estimates[:, 0]
            estimates = hand.write(np.column_stack([mix, _ratio(credits)]))
            done.append((shares, estimates))
        return done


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
