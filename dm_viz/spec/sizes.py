"""What is small enough to work by hand, in rows, objects, baskets or pages."""

ONE_BY_ONE = 10
"""Where a single row takes a page of arithmetic, up to this many are each worked through."""
FEW_ROWS = 20
"""The size of an exam problem. All of it is drawn and asked for, on the numbers as they stand."""
BY_HAND = 60
"""A run has tables for up to this many."""
PAIRS_BY_HAND = 30
"""The same, where the tables go through all pairs of rows."""
