"""Prints the figures behind docs/performance.md, with a row for every lesson."""

import argparse

from benchmarks import computing, load, painting
from benchmarks.cases import SEED
from dm_viz.lesson import catalog

PARTS = {"browser": painting.run, "python": computing.run, "load": load.run, "strain": load.strain, "memory": load.soak}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="+", choices=PARTS)
parser.add_argument("--lessons", nargs="+", choices=catalog.names(), default=[page.name for page in catalog.pages()])
arguments = parser.parse_args()
print(f"Seed {SEED}")
for part in arguments.parts:
    PARTS[part](arguments.lessons)
