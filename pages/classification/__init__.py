"""Classifiers other than trees: the lessons."""
