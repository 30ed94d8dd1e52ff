"""Association rules: split each frequent itemset into X ⇒ Y in every way, and keep the confident rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, groupby, islice

from dm_core.association.itemsets import Counts, Itemset, exact, maximal
from dm_core.steps import Facts, Grain, Step, Steps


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


class Splitting(Mined):
    """One itemset and the rules made from it so far."""

    itemset: Itemset
    rules: tuple[Rule, ...]


class Tested(Splitting):
    """The last of `rules` is in hand."""

    grain = Grain.DETAIL


class Split(Splitting):
    """The itemset has no more rules."""


class Sifted(Mined):
    """So many itemsets gave so many rules, of which the strong are kept."""

    itemsets: int
    tested: int
    kept: int


class Finished(Mined):
    """The strong rules by falling confidence, then lift, then support."""

    grain = Grain.KEY
    ranked: tuple[Rule, ...]


def association_rules(frequent: Counts, baskets: int, min_confidence: float) -> Steps[Findings]:
    """Confidence is compared exactly, so 3/5 meets 60%. Short itemsets and short consequents come first."""
    frequent = dict(sorted(frequent.items(), key=lambda entry: (len(entry[0]), entry[0])))
    yield Collected(Findings(frequent, ()), maximal(frequent))
    itemsets, least = [itemset for itemset in frequent if len(itemset) > 1], exact(min_confidence)
    rules = tuple(rule for itemset in itemsets for rule in splits(itemset, frequent, baskets, least))
    findings = Findings(frequent, rules)
    strong = findings.strong
    yield Sifted(findings, len(itemsets), len(rules), len(strong))
    yield Finished(findings, tuple(sorted(strong, key=lambda rule: (-rule.confidence, -rule.lift, -rule.both))))
    return findings


def splits(itemset: Itemset, frequent: Counts, baskets: int, min_confidence: Fraction) -> Iterator[Rule]:
    """Every rule X ⇒ Y whose two sides make up the itemset."""
    both, (top, bottom) = frequent[itemset], min_confidence.as_integer_ratio()
    for size in range(len(itemset) - 1, 0, -1):
        # Subsets in dictionary order have their complements in the reverse order.
        complements = reversed(list(combinations(itemset, len(itemset) - size)))
        for x, y in zip(combinations(itemset, size), complements, strict=True):
            yield Rule(x, y, both, frequent[x], frequent[y], baskets, both * bottom >= top * frequent[x])


def rule_count(frequent: Counts) -> int:
    """Each item goes left or right, and neither side may be empty."""
    return sum((1 << len(itemset)) - 2 for itemset in frequent)


def itemset_by_itemset(step: Sifted, count: int) -> Iterator[Split | Sifted]:
    """The first itemsets one at a time, and then any others together."""
    done: tuple[Rule, ...] = ()
    for itemset, group in islice(groupby(step.findings.rules, key=lambda rule: rule.itemset), count):
        rules = tuple(group)
        done += rules
        yield Split(Findings(step.findings.frequent, done), itemset, rules)
    if count < step.itemsets:
        kept = sum(rule.strong for rule in done)
        yield Sifted(step.findings, step.itemsets - count, step.tested - len(done), step.kept - kept)


def rule_by_rule(step: Split) -> Iterator[Tested]:
    before = step.findings.rules[: -len(step.rules)]
    for i in range(1, len(step.rules) + 1):
        yield Tested(Findings(step.findings.frequent, before + step.rules[:i]), step.itemset, step.rules[:i])
