"""Comparing, sharing and lectures, on the page."""
