"""FP-growth: pack the baskets into a prefix tree, then find each item's itemsets in a smaller tree of its own.

A path is a tuple of items in the header table's order. A base is paths with their counts. A suffix is the items that
a conditional tree takes for granted, the latest first.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, islice
from math import comb
from typing import TypeAlias

from dm_core.association.itemsets import Counts, Itemset
from dm_core.steps import Facts, Grain, Step, Steps

Path: TypeAlias = tuple[int, ...]
Base: TypeAlias = Sequence[tuple[Path, int]]

INSERTED, FEW = 20, 8
"""Up to INSERTED baskets get a step each. Of more, only the first FEW do."""
ITEMS = 10
"""Up to this many items are mined step by step. Of more, only the two rarest and the four commonest are."""
NESTED = 6
"""This many items of conditional trees are mined step by step."""
VISITS = 20
"""Visiting this many nodes takes as much of the budget as finding an itemset."""


class Tree(Facts):
    """Nodes are numbered as they were made. Node 0 is the root, and has no item."""

    items: Sequence[int]
    parents: Sequence[int]
    counts: Sequence[int]
    header: Mapping[int, int]
    """Each item's count, in the order in which paths hold them."""
    links: Mapping[int, Sequence[int]]
    """Each item's nodes."""

    @property
    def is_path(self) -> bool:
        return all(parent == node for node, parent in enumerate(self.parents[1:]))

    def trail(self, node: int) -> list[int]:
        """The nodes from just under the root down to this one."""
        nodes = []
        while node:
            nodes.append(node)
            node = self.parents[node]
        return nodes[::-1]

    def path(self, node: int) -> Path:
        return tuple(map(self.items.__getitem__, self.trail(node)))


class Started(Step):
    """The first pass counts the items."""

    grain = Grain.KEY
    counts: Mapping[int, int]


class Ordered(Step):
    """The frequent items by falling count; a tie goes to the earlier item."""

    header: Mapping[int, int]
    dropped: Mapping[int, int]


class InTree(Step):
    tree: Tree = field(repr=False)


class Inserted(InTree):
    """A basket became `path`, which ends at node `end`. Its first `shared` nodes were there already."""

    grain = Grain.MOVE
    basket: int
    path: Path
    end: int
    shared: int


class Built(InTree):
    """The tree's `nodes` stand for the baskets' `entries` of frequent items."""

    grain = Grain.KEY
    nodes: int
    entries: int


class Mining(InTree):
    """The first item of the suffix is being mined from the tree."""

    suffix: Path


class Based(Mining):
    """The paths above the item's nodes, each with its node's count, and the totals of the items on them."""

    base: Base = field(repr=False)
    totals: Mapping[int, int]


class Conditioned(Based):
    """The base, without its rare items, made a tree. If that is a single path, its `combined` itemsets follow."""

    conditional: Tree = field(repr=False)
    combined: Sequence[tuple[Itemset, int]] = field(repr=False)


class Grown(Mining):
    """The frequent itemsets that extend the suffix."""

    patterns: Sequence[tuple[Itemset, int]]


class Swept(InTree):
    """These items were mined in the same way, and gave so many itemsets."""

    found: Mapping[int, int]


class OverBudget(Exception):
    pass


def fp_growth(
    baskets: Sequence[Itemset], min_count: int, budget: int, max_size: int | None = None
) -> Steps[tuple[Counts, bool]]:
    """The frequent itemsets, and False if the search stopped at its budget."""
    counts = dict(sorted(Counter(chain.from_iterable(baskets)).items()))
    yield Started(counts)
    header = {item: count for item, count in sorted(counts.items(), key=lambda entry: -entry[1]) if count >= min_count}
    yield Ordered(header, {item: count for item, count in counts.items() if item not in header})
    rank = {item: at for at, item in enumerate(header)}
    paths = [(tuple(sorted(filter(rank.__contains__, basket), key=rank.__getitem__)), 1) for basket in baskets]
    size = 1
    for row, (path, _) in enumerate(paths if len(paths) <= INSERTED else paths[:FEW]) if header else ():
        so_far = grow(paths[: row + 1], header)
        end = next(node for node in so_far.links[path[-1]] if so_far.path(node) == path) if path else 0
        yield Inserted(so_far, row, path, end, len(path) - (len(so_far.items) - size))
        size = len(so_far.items)
    tree = grow(paths, header)
    yield Built(tree, len(tree.items) - 1, sum(header.values()))

    miner = Miner(min_count, budget, max_size or len(header), {(item,): count for item, count in header.items()})
    swept: dict[int, int] = {}
    try:
        for t, item in enumerate(reversed(header), 1):
            told = len(header) <= ITEMS or not 2 < t <= len(header) - 4
            if told and swept:
                yield Swept(tree, swept, round=t - 1)
                swept = {}
            found = yield from miner.mine(tree, (item,), t if told else 0)
            if not told:
                swept[item] = found
    except OverBudget:
        return miner.found, False
    return miner.found, True


@dataclass
class Miner:
    min_count: int
    budget: float
    max_size: int
    found: dict[Itemset, int]
    nested: int = 0

    def mine(self, tree: Tree, suffix: Path, t: int) -> Steps[int]:
        """Find and count the frequent itemsets that extend the suffix. With t = 0, it yields no steps."""
        start = len(self.found)
        above = ((tree.path(tree.parents[node]), tree.counts[node]) for node in tree.links[suffix[0]])
        base = [(path, count) for path, count in above if path]
        totals: dict[int, int] = {}
        for path, count in base:
            for item in path:
                totals[item] = totals.get(item, 0) + count
        totals = {item: totals[item] for item in tree.header if item in totals}
        self.spend(1 + (len(tree.header) + sum(len(path) for path, _ in base)) / VISITS, len(suffix))
        header = {item: total for item, total in totals.items() if total >= self.min_count}
        conditional = grow(((filter(header.__contains__, path), count) for path, count in base if header), header)
        combined = self.combine(header, suffix) if conditional.is_path else []
        self.found.update(combined)
        if t and base:
            yield Based(tree, suffix, base, totals, round=t)
            yield Conditioned(tree, suffix, base, totals, conditional, combined, round=t)
        for item in () if conditional.is_path else reversed(header):
            self.found[tuple(sorted((item, *suffix)))] = header[item]
            if len(suffix) + 1 < self.max_size:
                self.nested += bool(t)
                yield from self.mine(conditional, (item, *suffix), t if self.nested <= NESTED else 0)
        if t and (base or len(suffix) == 1):
            yield Grown(tree, suffix, list(islice(self.found.items(), start, None)), round=t)
        return len(self.found) - start

    def combine(self, path: Mapping[int, int], suffix: Path) -> list[tuple[Itemset, int]]:
        """Any choice of a single path's items is frequent, with the count of its lowest node."""
        sizes = range(1, min(len(path), self.max_size - len(suffix)) + 1)
        for size in sizes:
            self.spend(comb(len(path), size), len(suffix))
        choices = chain.from_iterable(combinations(path, size) for size in sizes)
        return [(tuple(sorted(choice + suffix)), path[choice[-1]]) for choice in choices]

    def spend(self, work: float, length: int) -> None:
        """A frequent itemset of this length has 2^length frequent subsets, so a long one need not be waited for."""
        self.budget -= work
        if self.budget < 0 or 2**length > self.budget + len(self.found) + 1:
            raise OverBudget


def grow(base: Iterable[tuple[Iterable[int], int]], header: Mapping[int, int]) -> Tree:
    """Follow each path from the root, adding its count to the nodes that exist and making those that do not."""
    items, parents, counts = [-1], [-1], [0]
    links: dict[int, list[int]] = {item: [] for item in header}
    children: dict[tuple[int, int], int] = {}
    for path, count in base:
        node = 0
        for item in path:
            parent, node = node, children.setdefault((node, item), len(items))
            if node == len(items):
                items.append(item)
                parents.append(parent)
                counts.append(0)
                links[item].append(node)
            counts[node] += count
    return Tree(items, parents, counts, header, links)
