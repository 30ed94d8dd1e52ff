"""Frequent itemsets and rules: the lessons."""
