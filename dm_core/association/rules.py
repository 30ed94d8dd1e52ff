"""Association rules: split each frequent itemset into X ⇒ Y in every way, and keep the confident rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from dm_core.association.itemsets import Counts, Itemset, exact, maximal
from dm_core.steps import Facts, Grain, Step, Steps

READABLE_RULES, READABLE_ITEMSETS = 24, 16
"""Up to this many get a step each. Of more, only the first FEW do."""
FEW = 6


@dataclass(frozen=True, slots=True)
class Rule:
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


class Mined(Step):
    findings: Findings = field(repr=False)


class Collected(Mined):
    """The search for itemsets is over."""

    grain = Grain.KEY
    maximal: tuple[Itemset, ...]


class Split(Mined):
    """One itemset and the rules made from it."""

    itemset: Itemset
    rules: tuple[Rule, ...]


class Tested(Split):
    """The last of `rules` is in hand."""

    grain = Grain.DETAIL


class Sifted(Mined):
    """The rules of all the remaining itemsets."""

    itemsets: int
    tested: int
    kept: int


class Finished(Mined):
    """The strong rules by falling confidence, then lift, then support."""

    grain = Grain.KEY
    ranked: tuple[Rule, ...]


def rule_count(frequent: Counts) -> int:
    """Each item goes left or right, and neither side may be empty."""
    return sum((1 << len(itemset)) - 2 for itemset in frequent)


def association_rules(frequent: Counts, baskets: int, min_confidence: float) -> Steps[Findings]:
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
    worked = len(itemsets) if len(itemsets) <= READABLE_ITEMSETS else FEW
    singly = READABLE_RULES if rule_count(frequent) <= READABLE_RULES else FEW
    for itemset in itemsets[:worked]:
        rules = tuple(splits(itemset))
        if len(findings.rules) < singly:
            for done in range(1, len(rules) + 1):
                yield Tested(Findings(frequent, findings.rules + rules[:done]), itemset, rules[:done])
        findings = Findings(frequent, findings.rules + rules)
        yield Split(findings, itemset, rules)
    if rest := itemsets[worked:]:
        rules = tuple(rule for itemset in rest for rule in splits(itemset))
        findings = Findings(frequent, findings.rules + rules)
        yield Sifted(findings, len(rest), len(rules), sum(rule.strong for rule in rules))
    ranked = sorted(findings.strong, key=lambda rule: (-rule.confidence, -rule.lift, -rule.both))
    yield Finished(findings, tuple(ranked))
    return findings
