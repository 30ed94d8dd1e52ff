"""What boosting asks: each round's model, error, say and new weights."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dm_core.ensembles import boosting
from dm_core.ensembles.committee import Answered
from dm_core.steps import Floats, Step
from dm_viz.lesson.blanks import blanks
from dm_viz.lesson.hand import ROUNDERS, STUDENTS, Hand
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Blank, Question, Row, Use
from dm_viz.text.numbers import num

from .questions import EnsembleQuestions
from .settings import BOOST_ROUNDS, RESAMPLE
from .view import BoostView, name_of

WEIGHED = 12
"""Every row's new weight is asked for up to this many rows."""


class HandRound(NamedTuple):
    """The students' ε, α and Z (students,), and their weights (students, n) after the round."""

    error: Floats
    say: Floats
    z: Floats
    weights: Floats


class BoostQuestions(EnsembleQuestions[BoostView]):
    vote_hint = "query.hint.weighted"

    def set_up(self) -> None:
        super().set_up()
        self.k = self.view.k
        self.worked = {step.round: step for step in self.view.every(boosting.Trained)}
        last_of_round = boosting.Voted, boosting.Perfect, boosting.TooWeak, boosting.Reset
        self.ends = [step for step in self.steps if isinstance(step, last_of_round)]

    def statement(self) -> Explanation:
        say, resamples = self.say, self.job[RESAMPLE]
        worked = self.ends if self.is_whole else self.ends[: len(self.worked)]
        return self.pose(
            say("boost.statement.resample" if resamples else "boost.statement", count=self.job[BOOST_ROUNDS]),
            self.conventions([step.member for step in worked if resamples]),
            say("boost.statement.two" if self.k == 2 else "boost.statement.samme"),
            say("boost.over_n") if any(step.wrong.is_over_n for step in self.ends) else "",
            say("boost.statement.reset") if any(isinstance(step, boosting.Reset) for step in worked) else "",
            say("boost.statement.stop") if isinstance(worked[-1], boosting.Perfect | boosting.TooWeak) else "",
            self.last_task(len(worked)),
        )

    @for_step
    def trained(self, step: boosting.Trained) -> Question | None:
        if self.has_tables and step.split and self.is_stump(step.member, step.split):
            return self.stump(step.member, step.split)
        return self.other_roots(step)

    @for_step
    def other_roots(self, step: boosting.Weighted) -> Question | None:
        if not self.has_tables or step not in self._roots:
            return None
        trained = [(one.member, one.split) for one in self._roots[step] if one.split]
        return replace(self.roots(trained, with_scores=False), is_result=step is self.ends[-1])

    @cached_property
    def _roots(self) -> dict[Step, list[boosting.Trained]]:
        """Where the models that are no stumps on a line are asked for.

        Working on few rows is stored under their rounds' tables, so those must stay together with none between.
        """
        others = [one for one in self.worked.values() if one.split and not self.is_stump(one.member, one.split)]
        if not self.view.is_small:
            return {one: [one] for one in others}
        if self.has_result:
            return {one: [one] for one in others if one.round == 1}
        first = [one for one in others if one.round <= FIRST_ROUNDS]
        return {self.ends[-1]: first} if first else {}

    @for_step
    def measured(self, step: boosting.Measured) -> Question | None:
        if not self.has_tables:
            return None
        say, n, split = self.say, len(step.weights), self.worked[step.round].split
        # A stump found on the weights has just had its ε charted, so only a sheet can ask for it.
        is_charted = self.view.measure == "stump" and not self.job[RESAMPLE]
        blank = Blank(
            step.wrong.error,
            slips={"unweighted": len(step.wrong.rows) / n, "over-n": step.wrong.weight / n},
            worked=self._by_hand[step.round].error,
            rivals=split.winner.afters.tolist() if split and is_charted else [],
            never_zero=True,
        )
        prompt = say("boost.ask.error", t=step.round, name=name_of(step.member))
        use: Use = "sheet" if is_charted or not self.view.is_small else "both"
        return Question(prompt, [["ε", blank]], say("boost.hint.error"), use=use, hide=["progress", "curve", "rivals"])

    @for_step
    def trusted(self, step: boosting.Trusted) -> Question:
        say, error = self.say, step.wrong.error
        odds = (1 - error) / error
        slips = {"no-half": np.log(odds), "log10": np.log10(odds) / 2, "log2": np.log2(odds) / 2}
        hand = Hand()
        worked = self._by_hand[step.round].say if self.has_tables else self._say(hand, hand.copy(error))
        blank = Blank(step.member.say, slips=slips if self.k == 2 else {"two-class": np.log(odds) / 2}, worked=worked)
        # Rounding can make a model seem no better than chance, which would end the student's run.
        is_close, is_shown = bool((worked <= 0).any()), self.view.plane.is_whole
        prompt = say.sentences(
            say("boost.ask.alpha", t=step.round, name=name_of(step.member)),
            say("boost.ask.given", error=num(error, 6 if is_close else 3)) if is_close or not is_shown else "",
            self._unasked(self.worked[step.round]),
        )
        hint = say("boost.hint.alpha" if self.k == 2 else "boost.hint.samme")
        return Question(prompt, [["α", blank]], hint, use="both" if self.has_tables else "quiz")

    def _unasked(self, step: boosting.Trained) -> str:
        """The test of a model that no table asks for, so that the student can check it."""
        is_asked = self.is_stump(step.member, step.split) or any(step in some for some in self._roots.values())
        if is_asked or not step.split:
            return ""
        return self.say("boost.ask.root", test=self.view.naming.test(step.split.winner.test))

    @for_step
    def normalised(self, step: boosting.Normalised) -> Question | None:
        if not self.has_tables or (self.view.is_small and len(self.names) > WEIGHED):
            return None
        say, update, worked = self.say, step.update, self._by_hand[step.round]
        swapped = update.previous**2 * update.up * update.down / update.scaled
        listed = np.arange(len(step.weights))
        if len(listed) > WEIGHED:
            listed = np.sort(np.unique(step.weights.round(12), return_index=True)[1])
        slips = {"unnormalised": update.scaled, "swapped": swapped / swapped.sum()}
        weights = blanks(step.weights, worked.weights, slips, before=update.previous)
        rows: list[Row] = [["Z", Blank(update.z, worked=worked.z)]]
        rows += [[f"w({self.names[row]})", weights[row]] for row in listed]
        prompt = say("boost.ask.weights" if len(listed) == len(step.weights) else "boost.ask.some", t=step.round)
        return Question(prompt, rows, say("boost.hint.weights"), use="both" if self.view.is_small else "sheet")

    def query_votes(self, step: Answered) -> list[Blank]:
        """Each student adds up the says as they have them."""
        *counts, elected = super().query_votes(step)
        if self.is_whole:
            says = np.column_stack([self._by_hand[member.number].say for member in self.members])
        else:
            says = Hand().copy([member.say for member in self.members])
        totals = says @ np.eye(len(self.classes))[step.answers]
        leaders = (self.classes[c] for c in np.nan_to_num(totals[:ROUNDERS]).argmax(axis=1))
        columns = zip(step.votes.tolist(), counts, totals.T, strict=True)
        votes = [Blank(total, slips={"counted": count.answer}, worked=worked) for total, count, worked in columns]
        return [*votes, replace(elected, ties=sorted({*elected.ties, *leaders} - {str(elected.answer)}))]

    @cached_property
    @np.errstate(all="ignore")
    def _by_hand(self) -> dict[int, HandRound]:
        """By round. Every student finds the run's models, and carries their own weights."""
        hand, n, rounds = Hand(), len(self.names), {}
        weights = equal = hand.copy(np.full(n, 1 / n))
        ends = self.ends if self.is_whole else self.ends[:MOST_ROUNDS]
        for step in hand.each(ends):
            missed = np.isin(np.arange(n), step.wrong.rows)
            wrong = weights[:, missed].sum(axis=1)
            error = hand.write(wrong / n if step.wrong.is_over_n else wrong)
            say = self._say(hand, error)
            up, down = hand.write(np.exp(say)), hand.write(np.exp(-say)) if self.k == 2 else np.ones(STUDENTS)
            scaled = hand.write(weights * np.where(missed, up[:, None], down[:, None]))
            z = scaled.sum(axis=1)
            # Half of them take Z from ε, as 2√(ε(1 − ε)) does, and never notice that the weights no longer add up.
            z[::2] = hand.write(wrong * up + (1 - wrong) * down)[::2]
            weights = hand.write(scaled / z[:, None]) if isinstance(step, boosting.Voted) else equal
            rounds[step.round] = HandRound(error, say, z, weights)
        return rounds

    @np.errstate(all="ignore")
    def _say(self, hand: Hand, error: Floats) -> Floats:
        log_odds = hand.write(np.log(hand.write((1 - error) / error)))
        return hand.write(log_odds / 2 if self.k == 2 else log_odds + hand.copy(np.log(self.k - 1)))
