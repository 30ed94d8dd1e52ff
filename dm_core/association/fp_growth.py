"""FP-growth: pack the baskets into a prefix tree, then find each item's itemsets in a smaller tree of its own.

A path is a tuple of items in the header table's order. A base is paths with their counts. A suffix is the items that
a conditional tree takes for granted, the latest first.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, islice
from math import comb
from typing import TypeAlias

from dm_core.association.itemsets import Counts, Itemset
from dm_core.steps import Facts, Grain, Step, Steps

ItemPath: TypeAlias = tuple[int, ...]
Base: TypeAlias = Sequence[tuple[ItemPath, int]]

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

    def path(self, node: int) -> ItemPath:
        """The trail's items, in one walk, since mining spends much of its time here."""
        items = []
        while node:
            items.append(self.items[node])
            node = self.parents[node]
        return tuple(items[::-1])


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
    path: ItemPath
    end: int
    shared: int


class Built(InTree):
    """The tree's `nodes` stand for the baskets' `entries` of frequent items."""

    grain = Grain.KEY
    nodes: int
    entries: int


class Mining(InTree):
    """The first item of the suffix is being mined from the tree."""

    suffix: ItemPath


class InBase(Mining):
    """The paths above the item's nodes, each with its node's count, and the totals of the items on them."""

    base: Base = field(repr=False)
    totals: Mapping[int, int]


class Based(InBase):
    """The pattern base was read off the tree."""


class Conditioned(InBase):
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
    tree = fp_tree(paths(baskets, header), header)
    yield Built(tree, len(tree.items) - 1, sum(header.values()))
    miner = Miner(min_count, budget, max_size or len(header), {(item,): count for item, count in header.items()})
    try:
        for t, item in enumerate(reversed(header), 1):
            yield from miner.mine(tree, (item,), t)
    except OverBudget:
        return miner.found, False
    return miner.found, True


@dataclass
class Miner:
    min_count: int
    budget: float
    max_size: int
    found: dict[Itemset, int]

    def mine(self, tree: Tree, suffix: ItemPath, t: int) -> Steps[None]:
        """Find the frequent itemsets that extend the suffix, whose first item is in the tree."""
        start = len(self.found)
        base = pattern_base(tree, suffix[0])
        self.spend(1 + (len(tree.header) + sum(len(path) for path, _ in base)) / VISITS, len(suffix))
        totals = item_totals(base, tree.header)
        conditional = conditional_tree(base, totals, self.min_count)
        if conditional.is_path:
            combined = self.combine(conditional.header, suffix)
            self.found.update(combined)
            yield Conditioned(tree, suffix, base, totals, conditional, combined, round=t)
        else:
            yield Conditioned(tree, suffix, base, totals, conditional, [], round=t)
            for item in reversed(list(conditional.header)):
                longer = (item, *suffix)
                self.found[tuple(sorted(longer))] = conditional.header[item]
                if len(longer) < self.max_size:
                    yield from self.mine(conditional, longer, t)
        yield Grown(tree, suffix, self.found_since(start), round=t)

    def combine(self, path: Mapping[int, int], suffix: ItemPath) -> list[tuple[Itemset, int]]:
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

    def found_since(self, start: int) -> list[tuple[Itemset, int]]:
        # From the end, so as not to pass over all the earlier itemsets each time.
        return list(islice(reversed(self.found.items()), len(self.found) - start))[::-1]


def paths(baskets: Sequence[Itemset], header: Mapping[int, int]) -> Base:
    """Each basket's frequent items in the header table's order, with a count of 1."""
    rank = {item: at for at, item in enumerate(header)}
    return [(tuple(sorted(filter(rank.__contains__, basket), key=rank.__getitem__)), 1) for basket in baskets]


def fp_tree(base: Iterable[tuple[Iterable[int], int]], header: Mapping[int, int]) -> Tree:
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


def pattern_base(tree: Tree, item: int) -> Base:
    """The path above each of the item's nodes, with that node's count."""
    return [(tree.path(tree.parents[node]), tree.counts[node]) for node in tree.links[item] if tree.parents[node]]


def item_totals(base: Base, order: Iterable[int]) -> dict[int, int]:
    totals: dict[int, int] = {}
    for path, count in base:
        for item in path:
            totals[item] = totals.get(item, 0) + count
    return {item: totals[item] for item in order if item in totals}


def conditional_tree(base: Base, totals: Mapping[int, int], min_count: int) -> Tree:
    """The tree of the base without its rare items."""
    header = {item: total for item, total in totals.items() if total >= min_count}
    return fp_tree(((filter(header.__contains__, path), count) for path, count in base if header), header)


def insertions(step: Built, baskets: Sequence[Itemset]) -> Iterator[Inserted]:
    """The tree as it was after each of its first baskets."""
    base, size = paths(baskets, step.tree.header), 1
    for row, (path, _) in enumerate(base):
        tree = fp_tree(base[: row + 1], step.tree.header)
        end = next(node for node in tree.links[path[-1]] if tree.path(node) == path) if path else 0
        yield Inserted(tree, row, path, end, len(path) - (len(tree.items) - size))
        size = len(tree.items)


def base_of(step: Conditioned) -> Based:
    """The pattern base alone, before it is made a tree."""
    return Based(step.tree, step.suffix, step.base, step.totals, round=step.round)
