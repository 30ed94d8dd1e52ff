"""Itemsets and their support. An item is a number; an itemset or a basket is a tuple of items, ascending."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import TypeAlias

Itemset: TypeAlias = tuple[int, ...]
Counts: TypeAlias = Mapping[Itemset, int]
"""How many baskets hold each itemset."""


def exact(share: float) -> Fraction:
    """The fraction that was meant: 7/100 for 0.07, which as a float is slightly more."""
    return Fraction(share).limit_denominator(10**9)


def least_count(min_support: float, baskets: int) -> int:
    """The fewest baskets that make up the share. An itemset in no basket is never frequent."""
    return max(1, math.ceil(exact(min_support) * baskets))


def subsets(itemset: Itemset) -> Iterable[Itemset]:
    """The subsets with one item fewer."""
    return combinations(itemset, len(itemset) - 1)


def maximal(frequent: Counts) -> tuple[Itemset, ...]:
    """The frequent itemsets that no frequent itemset contains."""
    contained = {subset for itemset in frequent for subset in subsets(itemset)}
    return tuple(itemset for itemset in frequent if itemset not in contained)


class Index:
    """For each item, the baskets that hold it. As bits of an integer, 64 baskets are compared at a time."""

    def __init__(self, baskets: Sequence[Itemset]) -> None:
        self.rows: dict[int, list[int]] = {}
        for row, basket in enumerate(baskets):
            for item in basket:
                self.rows.setdefault(item, []).append(row)
        self._bits: dict[int, int] = {}

    def count(self, itemset: Itemset) -> int:
        if len(itemset) == 1:
            return len(self.rows[itemset[0]])
        common = -1
        for item in itemset:
            common &= self._bits.get(item) or self._pack(item)
        return common.bit_count()

    def holders(self, itemset: Itemset) -> tuple[int, ...]:
        """The positions of the baskets that hold every item."""
        return tuple(sorted(set.intersection(*(set(self.rows[item]) for item in itemset))))

    def _pack(self, item: int) -> int:
        """Only items that reach a pair get bits: most of a large catalogue never does."""
        packed = bytearray(self.rows[item][-1] // 8 + 1)
        for row in self.rows[item]:
            packed[row >> 3] |= 1 << (row & 7)
        self._bits[item] = int.from_bytes(packed, "little")
        return self._bits[item]
