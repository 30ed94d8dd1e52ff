"""What a basket lesson asks about its rules, and its statement as an exam problem."""

from dm_core.association.rules import Rule, Sifted, Split, Tested
from dm_core.steps import Floats, Step
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import Blank, Question, Row, Use
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import percent

from .settings import MAX_SIZE
from .view import M

MOST_RULES = 14
"""Those of four items. Of a longer itemset, only the rules with one item on the right are asked for."""


class MiningQuestions(Questions[M]):
    def set_up(self) -> None:
        self.items = self.view.items

    def ask(self, step: Step, rows: list[Row], hint: str, use: Use, **values: object) -> Question:
        """With the words ask.KIND and hint.HINT."""
        return Question(self.say(f"ask.{step.kind}", k=step.round, **values), rows, self.say(f"hint.{hint}"), use=use)

    def statement(self) -> Explanation:
        say, size = self.say, self.job[MAX_SIZE]
        limit = say("mining.up_to", size=size) if size else ""
        rules = say("rule.statement", least=percent(self.view.min_confidence))
        return self.pose(say("statement", count=self.view.min_count), limit, rules)

    @for_step
    def tested(self, step: Tested) -> Question | None:
        if len(step.rules) > 1:
            return None
        say, rule = self.say, step.rules[0]
        counts = {"both": rule.both, "x": rule.antecedents, "y": rule.consequents, "n": rule.baskets}
        rows: list[Row] = [[say("rule.confidence"), _confidence(rule)], [say("rule.lift"), _lift(rule)]]
        return Question(say("rule.ask", rule=self.items.rule(rule), **counts), rows, say("rule.hint"), use="quiz")

    @for_step
    def last_itemset(self, step: Split | Sifted) -> Question | None:
        """An exam asks for the rules of one itemset: here the last of the longest."""
        say, every = self.say, self.view.model.rules
        if len(step.findings.rules) < len(every) or self.view.n > BY_HAND:
            return None
        itemset = every[-1].itemset
        key, rules = "rule.ask.all", [rule for rule in every if rule.itemset == itemset]
        if len(rules) > MOST_RULES:
            key, rules = "rule.ask.some", [rule for rule in rules if len(rule.consequent) == 1]
        verdicts = [say("rule.weak"), say("rule.strong")]
        rows: list[Row] = [[self.items.rule(r), _confidence(r), Blank(verdicts[r.strong], verdicts)] for r in rules]
        head = [say("rule.rule"), say("rule.confidence"), say("rule.verdict")]
        return Question(say(key), rows, say("rule.hint"), head=head, use="sheet")


def _confidence(rule: Rule) -> Blank:
    slips = {"backwards": rule.both / rule.consequents, "support": rule.support}
    return Blank(rule.confidence, slips=slips, worked=_confidence_by_hand(Hand(), rule))


def _lift(rule: Rule) -> Blank:
    hand, slips = Hand(), {"lift-by-x": rule.confidence * rule.baskets / rule.antecedents}
    return Blank(rule.lift, slips=slips, worked=_confidence_by_hand(hand, rule) / hand.copy(rule.base_rate))


def _confidence_by_hand(hand: Hand, rule: Rule) -> Floats:
    """With few baskets, some students divide the two supports that they wrote down, and not the two counts."""
    if rule.baskets > BY_HAND:
        return hand.copy(rule.confidence)
    return hand.write(hand.copy(rule.support) / hand.copy(rule.antecedents / rule.baskets))
