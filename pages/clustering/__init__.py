"""Clustering: the lessons."""
