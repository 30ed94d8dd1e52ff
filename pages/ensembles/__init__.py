"""Ensembles of trees: the lessons."""
