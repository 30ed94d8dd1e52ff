"""What a basket lesson asks about its rules."""

from dm_core.association.rules import Findings, Mined, Rule, Sifted, Split, Tested
from dm_core.steps import Floats
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.questions import Blank, Question
from dm_viz.spec.sizes import BY_HAND

from .rule_charts import RuleCharts

MOST_RULES = 14
"""Those of four items. Of a longer itemset, only the rules with one item on the right are asked for."""


def rule_question(step: Mined, findings: Findings, charts: RuleCharts) -> Question | None:
    """An exam asks for the rules of one itemset: here the last of the longest."""
    say = charts.say
    if isinstance(step, Tested) and len(step.rules) == 1:
        rule = step.rules[0]
        counts = {"both": rule.both, "x": rule.antecedents, "y": rule.consequents, "n": rule.baskets}
        rows: list[list[str | Blank]] = [[say("rule.confidence"), _confidence(rule)], [say("rule.lift"), _lift(rule)]]
        return Question(say("rule.ask", rule=charts.name(rule), **counts), rows, say("rule.hint"), use="quiz")
    if type(step) not in (Split, Sifted) or len(step.findings.rules) < len(findings.rules):
        return None
    last = findings.rules[-1]
    if last.baskets > BY_HAND:
        return None
    rules = [rule for rule in findings.rules if rule.itemset == last.itemset]
    prompt = say("rule.ask.all" if len(rules) <= MOST_RULES else "rule.ask.some")
    verdicts = [say("rule.weak"), say("rule.strong")]
    rows = [
        [charts.name(rule), _confidence(rule), Blank(verdicts[rule.strong], verdicts)]
        for rule in rules
        if len(rules) <= MOST_RULES or len(rule.consequent) == 1
    ]
    head = [say("rule.rule"), say("rule.confidence"), say("rule.verdict")]
    return Question(prompt, rows, say("rule.hint"), head=head, use="sheet")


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
