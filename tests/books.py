"""Textbook tables, and their figures recomputed to ten digits."""

import json
from functools import cache
from pathlib import Path

import pandas as pd

HERE = Path(__file__).parent


def table(name):
    """An example's rows, indexed by their names as text. Graphs have no names."""
    frame = pd.read_csv(HERE.parent / "assets" / "examples" / f"{name}.csv", keep_default_na=False, na_values=[""])
    key = frame.columns[0]
    return frame.set_index(frame.pop(key).astype(str)) if key in ("id", "tid") else frame


@cache
def every_run():
    """By algorithm, each (example, run)."""
    found = {}
    for path in sorted((HERE / "textbook").glob("*.json")):
        for run in json.loads(path.read_text(encoding="utf-8"))["runs"]:
            found.setdefault(run["algorithm"], []).append((path.stem, run))
    return found


def runs(algorithm):
    """Every (example, run) of an algorithm. A run has `settings`, `expect` and `tolerance`."""
    if algorithm not in every_run():
        raise LookupError(f"tests/textbook has no run of {algorithm}. It has: {', '.join(sorted(every_run()))}.")
    return list(every_run()[algorithm])
