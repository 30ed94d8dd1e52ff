"""Frequent itemsets and rules."""
