"""Classifiers other than trees."""
