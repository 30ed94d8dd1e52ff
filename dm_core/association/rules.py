"""Association rules: split each frequent itemset into X ⇒ Y in every way, and keep the confident rules."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from dm_core.association.itemsets import Counts, Itemset, exact, maximal
from dm_core.steps import Facts, Grain, Run, Step

WORKED_RULES = 30
"""Rules are tested one by one until this many have been."""
WORKED_ITEMSETS = 24
"""This many itemsets get a step each, and the others share one."""


class Rule(NamedTuple):
    """X ⇒ Y, with the numbers of baskets that hold both, X, Y, and anything at all."""

    antecedent: Itemset
    consequent: Itemset
    both: int
    antecedents: int
    consequents: int
    baskets: int
    strong: bool

    @property
    def itemset(self) -> Itemset:
        return tuple(sorted(self.antecedent + self.consequent))

    @property
    def support(self) -> float:
        return self.both / self.baskets

    @property
    def confidence(self) -> float:
        return self.both / self.antecedents

    @property
    def base_rate(self) -> float:
        """The support of Y, which is what the confidence would be if X told nothing about Y."""
        return self.consequents / self.baskets

    @property
    def lift(self) -> float:
        return self.both * self.baskets / (self.antecedents * self.consequents)


class Findings(Facts):
    frequent: Counts
    rules: tuple[Rule, ...]
    """The rules tested so far, strong or not."""

    @property
    def strong(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.strong]


class Collected(Step):
    """The search for itemsets is over."""

    grain = Grain.KEY
    findings: Findings
    maximal: tuple[Itemset, ...]


class Split(Step):
    """One itemset and the rules made from it."""

    findings: Findings
    itemset: Itemset
    rules: tuple[Rule, ...]


class Tested(Split):
    """The last of `rules` is in hand."""

    grain = Grain.DETAIL


class Sifted(Step):
    """The rules of all the remaining itemsets."""

    findings: Findings
    itemsets: int
    rules: tuple[Rule, ...]


class Finished(Step):
    """The strong rules by falling confidence, then lift, then support."""

    grain = Grain.KEY
    findings: Findings
    ranked: tuple[Rule, ...]


def rule_count(frequent: Counts) -> int:
    """Each item goes left or right, and neither side may be empty."""
    return sum((1 << len(itemset)) - 2 for itemset in frequent)


def association_rules(frequent: Counts, baskets: int, min_confidence: float) -> Run[Findings]:
    """Confidence is compared exactly, so 3/5 meets 60%. Short itemsets and short consequents come first."""
    top, bottom = exact(min_confidence).as_integer_ratio()

    def splits(itemset: Itemset) -> Iterator[Rule]:
        both = frequent[itemset]
        for size in range(len(itemset) - 1, 0, -1):
            # Subsets in dictionary order have their complements in the reverse order.
            complements = reversed(list(combinations(itemset, len(itemset) - size)))
            for x, y in zip(combinations(itemset, size), complements, strict=True):
                yield Rule(x, y, both, frequent[x], frequent[y], baskets, both * bottom >= top * frequent[x])

    frequent = dict(sorted(frequent.items(), key=lambda entry: (len(entry[0]), entry[0])))
    findings = Findings(frequent, ())
    yield Collected(findings, maximal(frequent))
    itemsets = [itemset for itemset in frequent if len(itemset) > 1]
    for itemset in itemsets[:WORKED_ITEMSETS]:
        rules = tuple(splits(itemset))
        if len(findings.rules) < WORKED_RULES:
            for done in range(1, len(rules) + 1):
                yield Tested(Findings(frequent, findings.rules + rules[:done]), itemset, rules[:done])
        findings = Findings(frequent, findings.rules + rules)
        yield Split(findings, itemset, rules)
    if rest := itemsets[WORKED_ITEMSETS:]:
        rules = tuple(rule for itemset in rest for rule in splits(itemset))
        findings = Findings(frequent, findings.rules + rules)
        yield Sifted(findings, len(rest), rules)
    ranked = sorted(findings.strong, key=lambda rule: (-rule.confidence, -rule.lift, -rule.both))
    yield Finished(findings, tuple(ranked))
    return findings
