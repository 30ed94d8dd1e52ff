"""Timings, each beside a baseline in the same run. Run them alone: `python -m benchmarks --help`."""
